"""Tests what counts as an answer in lessons and the quiz, and that no answer is given away."""

import re
from itertools import product

import pytest

from bindscope.app.course.quiz import next_question
from bindscope.app.render.rows import plain
from bindscope.app.state.session import Session
from bindscope.app.state.settings import Settings, settings_path
from bindscope.app.state.workspace import open_workspace
from bindscope.app.tui.pane_kinds import KINDS

from modules import DXC_SAMPLES, SAMPLES, sample
from screen import LARGE, opened


def is_done(key):
    return Settings(settings_path()).progress(key)[1]


async def test_going_back_keeps_an_answer_and_a_fix():
    async with opened("learn", "fix") as user:
        await user.burst(">", *"0:1", "enter", "<", ">")
        assert "Right: Offsets lands on 0:1" in user.text
        await user.burst(">", "a", "enter", "<", ">", ">", "<")
        assert "Solved." in user.text
        await user.burst(">", ">")
        assert "You have finished" in user.text
    assert is_done("fix")


async def test_dropping_the_resources_is_no_fix():
    async with opened("learn", "fix") as user:
        await user.press("greater_than_sign greater_than_sign d 2")
        await user.click("Target", "sets")
        await user.press("d")
        assert "no findings" in user.text
        assert "dropping one is no fix" in user.text
        assert "Solved" not in user.text


async def test_skipping_and_reopening_does_not_finish_a_lesson():
    async with opened("learn", "fix") as user:
        await user.burst(">", *"0:1", "enter", ">", ">")
    async with opened("learn", "fix") as user:
        assert "4/4" in user.text
        await user.press("enter")
        assert "You skipped 1 question" in user.text
    assert not is_done("fix")
    async with opened("learn", "fix") as user:
        await user.burst("a", "enter", "enter", "enter")
    assert is_done("fix")


async def test_enter_alone_does_not_finish_a_lesson_nor_does_being_shown():
    async with opened("learn", "sets") as user:
        await user.burst(*["enter"] * 12)
        assert "Where will Output land?" in user.text
        await user.enter("?")
        assert "The answer: Output lands on 0:5" in user.text
        await user.burst("enter", "enter")
        assert "You skipped 1 question" in user.text
    assert not is_done("sets")


@pytest.mark.parametrize(
    ("key", "pages", "wrong", "why", "declaration"),
    [
        ("sets", 3, "5:0", "The numbers are swapped", "RWBuffer<float4> Output"),
        ("names", 2, "0:0", "0:0 is held by Depth", "namespace Current"),
    ],
)
async def test_a_question_marks_its_declaration_and_outlasts_a_wrong_guess(
    key, pages, wrong, why, declaration
):
    async with opened("learn", key) as user:
        await user.burst(*">" * pages)
        assert declaration in next(line for line in user.lines if "›" in line)
        await user.enter(wrong)
        assert why in user.text
        assert "land? No: " in user.text


async def test_a_directx_answer_is_typed_at_once_and_its_range_must_be_right():
    async with opened("learn", "directx") as user:
        await user.burst(">", *"t0", "enter", "enter")
        right = user.app.screen.state.tutor.question.resource.where
        for wrong in (right.partition("-")[0] + end for end in ("-u99", "+")):
            await user.enter(wrong)
            assert "Probes takes 3 registers" in user.text
        await user.enter(right)
        assert "Right: Probes" in user.text


@pytest.mark.parametrize("name", SAMPLES + DXC_SAMPLES)
def test_no_pane_shows_a_concealed_answer(name):
    session = Session(open_workspace(sample(name)))
    for stage, trace in enumerate(session.whole.traces):
        session.switch(stage)
        step = 0
        while question := next_question(trace, step):
            step = question.step
            session.hide_steps_after({stage: step - 1})
            session.go(len(trace.steps))
            assert session.view.step == step - 1
            assert session.trace.resources[question.resource.id].place is None
            assert not session.workspace.findings
            answering = trace.steps[step - 1]
            for kind in KINDS.values():
                text = " ".join(plain(row.fragments) for row in kind.render(session, 400).rows)
                assert answering.title not in text
                assert answering.reason not in text


async def test_the_quiz_cannot_be_got_round_and_ends_with_a_score():
    async with opened("sample:stage-collision", size=LARGE) as user:
        await user.press("g Q 9")
        assert "Picked.counter" not in user.pane("stages")
        assert "error" not in user.text
        assert "no findings" not in user.text
        for key in "f8eaCM":
            await user.press(key)
            assert "would give the answers away" in user.text
        for keys in (["G"], [":", "5", "enter"], ["g", "n", " "], ["n"]):
            await user.burst(*keys)
            assert "Where will Picked.counter land?" in user.text
            await user.press("escape")
            assert (user.session.view.step, user.app.screen.state.playing) == (1, False)
        await user.burst("n", *"0:2", "enter", *"0:0", "enter")
        assert "Your score: 0 of 1 right at the first try. 1 more at a later try." in user.text
        assert "1 error" in user.text


async def test_presenter_mode_outlasts_the_sample_and_gives_the_theme_back():
    async with opened("sample:counters", "--present", size=LARGE, theme="light") as user:
        await user.press("o enter")
        assert (len(user.app.screen.board.boxes), user.app.palette.name) == (2, "high-contrast")
        await user.press("T")
        assert ("graph" in user.app.screen.board.boxes, user.app.palette.name) == (True, "light")


@pytest.mark.parametrize("name", SAMPLES + DXC_SAMPLES)
def test_no_hint_holds_the_answer(name):
    for trace in sample(name):
        step = 0
        while question := next_question(trace, step):
            step, resource = question.step, question.resource
            answer = re.compile(rf"(?<![\w:]){re.escape(str(resource.place.start))}(?!\w| space)")
            assert not answer.search(question.form)
            for set, binding in product(range(3), (*range(8), 13, 40)):
                guess = resource.at(set, binding)
                hint = question.judge(guess, str(guess.start))
                assert (hint is None) == (guess == resource.place)
                assert not answer.search(hint or "")


async def test_the_quiz_starts_at_the_first_question_shows_the_flags_and_keeps_a_score():
    async with opened("sample:dxc-shifts", "--step", 2) as user:
        trace = user.session.trace
        first = next_question(trace, 0)
        await user.burst("Q", "G")
        assert f"Where will {first.subject} land?" in user.text
        assert f"Flags: {' '.join(trace.program.options.dxc.words)}" in user.text
        await user.enter(first.resource.where)
        assert "(quiz 1/1)" in user.text
        await user.burst("G", "?", "enter")
        assert "(quiz 1/2)" in user.text


async def test_only_the_source_shows_while_a_lesson_asks_for_a_place_that_it_states():
    async with opened("learn", "sets", size=LARGE) as user:
        await user.burst(*">>>")
        await user.press("tab w")
        assert set(user.app.screen.board.boxes) == {"hlsl", "lesson"}
        await user.enter("0:5")
        assert "sets" in user.app.screen.board.boxes


async def test_a_question_mark_shows_the_answer_and_f1_still_opens_the_help():
    async with opened("learn", "fix") as user:
        await user.burst(">")
        assert "f1 help" in user.text
        await user.press("f1")
        assert "Help" in user.text
        await user.press("escape ?")
        assert "The answer: Offsets lands on 0:1" in user.text


async def test_a_goal_stays_solved_after_leaving_for_the_gallery():
    async with opened("learn", "fix") as user:
        await user.burst(">", *"0:1", "enter", ">", "a", "enter")
        await user.press("o")
    async with opened("learn", "fix") as user:
        assert "You solved this earlier. Enter goes on." in user.text
        await user.press("enter enter")
        assert "You have finished" in user.text


@pytest.mark.parametrize("leaving", ["enter", "o"])
async def test_a_finished_lesson_reopens_on_its_first_page(leaving):
    async with opened("learn", "fix") as user:
        await user.burst(">", *"0:1", "enter", ">", "a", "enter", "enter")
        assert "4/4" in user.pane("lesson")
        await user.press(leaving)
        await user.burst("ctrl+p", *"lesson 10.", "enter")
        assert "1/4" in user.pane("lesson")
        await user.burst(*">>>", "ctrl+p", *"lesson 10.", "enter")
        assert "1/4" in user.pane("lesson"), "leafing through a finished lesson leaves no bookmark"
    assert is_done("fix")
