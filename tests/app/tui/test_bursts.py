"""Tests keys and clicks that arrive together, as they do over a slow link."""

import random

import pytest
from textual import events
from textual.geometry import Size

from bindscope.app.course.lesson import course
from bindscope.app.tui.actions import BY_NAME
from bindscope.app.tui.application import Bindscope
from bindscope.app.tui.explorer.screen import Explorer

from modules import SAMPLES
from screen import LARGE, opened

ENTERS = ["enter"] * 4


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ([":", "2", *ENTERS], "step 2/12"),
        (["/", *"fadd", *ENTERS], "%sum = fadd"),
        (["down", "e", *"1:7", *ENTERS], "(edited)"),
        (["ctrl+p", *"last step", *ENTERS], "step 12/12"),
        (["ctrl+p", (2, 22), (2, 22)], "step 0/12"),
        (["?", "escape", "escape", "n"], "step 1/12"),
        (["O", "escape", "escape", "n"], "step 1/12"),
    ],
)
async def test_each_key_of_a_burst_goes_where_it_would_alone(inputs, words):
    async with opened("sample:counters") as user:
        explorer = user.app.screen
        await user.burst(*inputs)
        assert user.app.screen is explorer
        assert words in user.text


async def test_a_click_on_a_finding_that_a_key_has_just_fixed():
    async with opened("sample:type-collision") as user:
        await user.burst("a", "enter", user.where("error[type-collision]"))
        assert "no findings" in user.text


@pytest.mark.parametrize("start", [["ctrl+p"], ["o"], ["O", "down"]])
async def test_paging_a_list_that_has_no_room(start):
    async with opened("sample:counters", size=(100, 4)) as user:
        await user.burst(*start, "down", "pageup", "pagedown", "escape", "n")
        assert "step 1/12" in user.text


KEYS = [
    *(key for action in BY_NAME.values() if action.name != "leave" and not action.on_host for key in action.keys.split(",")[:1]),
    *"0123456789:?", *["enter", "escape", "n", "down"] * 4,
]  # fmt: skip
SIZES = [(80, 24), (151, 40), LARGE, (100, 4), (20, 12), (120, 33)]


@pytest.mark.parametrize("seed", range(4))
async def test_mashing_keys_clicks_and_resizes(seed, monkeypatch):
    monkeypatch.setattr(Bindscope, "leave", lambda app: None)  # A click may hit "quit".
    rng = random.Random(seed)
    start = ["learn", rng.choice(course()).key] if seed % 2 else [f"sample:{rng.choice(SAMPLES)}"]
    async with opened(*start, size=rng.choice(SIZES)) as user:
        user.allows_cross_check = True
        for _ in range(10):
            if rng.random() < 0.3:
                size = Size(*rng.choice(SIZES))
                user.app.post_message(events.Resize(size, size))
            width, height = user.app.size
            click = rng.randrange(width), rng.randrange(height)
            await user.burst(*(rng.choice([rng.choice(KEYS)] * 3 + [click]) for _ in range(8)))
        await user.pilot.resize_terminal(80, 24)
        await user.burst("escape", "escape", "ctrl+p", *"sample counters", "enter", "n")
        assert isinstance(user.app.screen, Explorer)
        assert "step 1/" in user.text
