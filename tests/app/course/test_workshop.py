"""Tests the lessons, the quiz, the themes, and what is remembered between runs."""

import shutil
from pathlib import Path

import pytest

from bindscope import InputError
from bindscope.app.course.lesson import course, read_lesson
from bindscope.app.render.theme import find_theme
from bindscope.app.state.settings import Settings, settings_path
from bindscope.compiler.compilers.clang.record import CLANG
from bindscope.compiler.model.options import Options

from screen import LARGE, SMALL, opened

STORED = Path(__file__).parents[2] / "formats" / "v1"


@pytest.mark.parametrize("key", [heading.key for heading in course()])
async def test_every_lesson_is_played_to_its_end(key):
    tasks = 0
    async with opened("learn", key, size=SMALL) as user:
        tutor = user.app.screen.state.tutor
        for number, page in enumerate(tutor.lesson.pages):
            assert tutor.number == number
            assert " ".join(page.text.split()) in user.pane("lesson")
            assert page.pane in user.app.screen.board.boxes
            if question := tutor.question:
                await user.press("enter")
                await user.enter("0:77")
                assert "No: " in user.text
                await user.enter(question.resource.where)
                assert "Right: " in user.text
                tasks += 1
            if page.goal:
                await user.press("enter")
                assert tutor.number == number
                await user.apply_best_fix()
                tasks += 1
            await user.press("enter")
        assert "You have finished" in user.text
    assert tasks
    assert Settings(settings_path()).progress(key) == (0, True)


async def test_the_last_lesson_can_be_solved_by_hand():
    async with opened("learn", "fix") as user:
        await user.press("greater_than_sign greater_than_sign")
        for keys, place in (("e", "0:2"), ("2 up up e", "1:0")):
            await user.press(keys)
            await user.enter(place)
        assert "Solved." in user.text
        await user.press("enter")
        assert "no findings" in user.text
        await user.press("enter")
        assert "You skipped 1 question" in user.text


async def test_the_quiz_works_on_any_module_and_gives_nothing_away():
    async with opened("sample:implicit-gaps", size=LARGE) as user:
        await user.press("Q n n")
        assert "Lights → ?" in user.text
        await user.press("n")
        await user.enter("0:1")
        assert "No: 0:1 is held by Output." in user.text
        await user.enter("0:2")
        assert "0:2 is free, but a lower slot is free too" in user.text
        assert "Where will Lights land?" in user.text
        await user.enter("0:0")
        assert "Right: Lights lands on 0:0." in user.text


async def test_presenter_mode():
    async with opened("sample:counters", size=LARGE) as user:
        await user.press("n T")
        assert (list(user.app.screen.board.boxes), user.app.palette.name) == (
            ["sets", "why"],
            "high-contrast",
        )
        await user.press("T")
        assert user.app.palette.name == "dark"


@pytest.mark.parametrize(
    "damage", [b"", b"\xff{", b"[]", b'{"theme": 3, "lessons": {"sets": {"page": "x"}}}']
)
async def test_progress_and_theme_are_remembered_despite_a_damaged_file(damage):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_bytes(damage)
    async with opened("learn", "1") as user:
        await user.press("enter enter t")
    async with opened("learn", "sets") as user:
        assert "Sets and bindings · 3/5" in user.text
    assert Settings(settings_path()).theme == "light"


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('pane = "stages"', 'pane = "stage"', 8, "'pane' cannot be 'stage'"),
        ('ask = "Offsets"', 'ask = "Ofsets"', 16, "has no resource 'Ofsets'"),
        ('step = "last"', "step = 99", 20, "there is no step '99'"),
        ('text = "Two."', 'txet = "Two."', 14, "unknown key 'txet'"),
        ('text = "Three."', "", 18, "'text' is missing"),
        ("module = 2", 'module = "2"', 9, "'module' must be a whole number"),
        ("sample:type-collision", "gone.ll", 15, "gone.ll:1:1: error: cannot read it"),
        ("version = 1", "version = 2", 1, "this bindscope reads version 1"),
        ('"Stored"', '"Stored', 2, "not valid TOML"),
    ],
)
def test_a_mistake_in_a_lesson_has_its_line_and_cause(tmp_path, old, new, line, cause):
    path = tmp_path / "mine.toml"
    path.write_text((STORED / "lesson.toml").read_text().replace(old, new))
    with pytest.raises(InputError) as raised:
        read_lesson(str(path), Options(CLANG))
    assert (raised.value.file, raised.value.line) == (str(path), line)
    assert cause in raised.value.message


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [("#fffff0", "cream", 6), ("bold #", "bolt #", 9), ("added", "add", 9), ("light", "dim", 2)],
)
def test_a_mistake_in_a_theme_has_its_line(tmp_path, old, new, line):
    (tmp_path / "mine.toml").write_text((STORED / "theme.toml").read_text().replace(old, new))
    with pytest.raises(InputError) as raised:
        find_theme(str(tmp_path / "mine.toml"))
    assert raised.value.line == line


def test_the_built_in_themes_name_the_same_roles():
    assert (
        find_theme("dark").roles.keys()
        == find_theme("light").roles.keys()
        == find_theme("high-contrast").roles.keys()
    )


def test_what_version_1_stored_still_opens(run, tmp_path):
    """The files under formats/v1 never change."""
    lesson = read_lesson(str(STORED / "lesson.toml"), Options(CLANG))
    assert [(page.stage, page.step, page.goal) for page in lesson.pages] == [
        (1, 2, False),
        (0, 3, False),
        (0, 9, True),
    ]
    theme = find_theme(str(STORED / "theme.toml"))
    assert (theme.colors["background"], str(theme.roles["added"]), theme.dark) == (
        "#fffff0",
        "bold #006400",
        False,
    )
    settings = Settings(Path(shutil.copy(STORED / "settings.json", tmp_path)))
    assert (settings.theme, settings.progress("sets")) == ("light", (2, True))
    assert [
        run("diff", STORED / "layout.json", f"sample:{name}")[0]
        for name in ("heap-counters", "dx-ranges")
    ] == [0, 0]
