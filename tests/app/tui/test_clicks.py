"""Tests that a click moves nothing under the pointer, and that a key after Esc is not lost."""

import math
from pathlib import Path
from unittest.mock import patch

import pytest
from hlsl import compute
from textual._xterm_parser import XTermParser
from textual.events import MouseScrollDown

from bindscope.app.tui.escape_key import separate_escape_from_next_key

from screen import LARGE, opened


def body(user, pane):
    """Return the text of a pane's rows, without the frame and the columns of marks."""
    region = user.app.screen.board.panes[pane].region
    lines = user.lines[region.y + 1 : region.bottom - 1]
    return [line[region.x + 2 : region.right - 1].replace("›", " ") for line in lines]


@pytest.mark.parametrize(
    ("key", "pane"), [("7", "hlsl"), ("5", "ir"), ("2", "sets"), ("1", "steps")]
)
@pytest.mark.parametrize("row", [1, -2])
async def test_a_click_in_a_scrolled_pane_does_not_scroll_it(tmp_path, key, pane, row):
    buffers = [f"B{number}" for number in range(30)]
    declarations = "\n".join(f"RWBuffer<float> {name};" for name in buffers)
    (tmp_path / "a.hlsl").write_text(
        compute(declarations, "\n".join(f"{name}[0] = 1;" for name in buffers))
    )
    async with opened(tmp_path / "a.hlsl", "-spirv", "--step", 2) as user:
        await user.press(key)
        widget = user.app.screen.board.panes[pane]
        user.mouse(MouseScrollDown, widget.region.x + 5, widget.region.y + 2)
        await user.settle()
        top, region = widget._top, widget.region
        assert top > 0
        await user.burst((region.x + 12, range(region.y, region.bottom)[row]))
        assert widget._top == top


async def test_a_click_in_a_scrolled_why_does_not_throw_it_back():
    async with opened("sample:not-in-root-signature", size=(151, 40)) as user:
        region = user.app.screen.board.panes["why"].region
        user.mouse(MouseScrollDown, region.x + 5, region.y + 2)
        await user.settle()
        scrolled = body(user, "why")
        assert "error[" not in scrolled[0]
        await user.burst((region.x + 5, region.y + 2))
        assert body(user, "why") == scrolled


async def test_a_click_gives_the_graph_the_focus_but_only_a_key_enlarges_it():
    async with opened("sample:heap-overlap", size=LARGE) as user:
        board = user.app.screen.board
        boxes, (x, y) = board.boxes, user.where("●", "graph")
        await user.burst((x, y))
        assert (user.app.screen.state.panes.front, board.boxes) == ("graph", boxes)
        assert user.lines[y][x] == "●"
        await user.press("4")
        assert board.boxes["graph"].height > boxes["graph"].height


async def test_one_click_on_its_mark_opens_a_fold():
    shader = Path(__file__).parents[2] / "shaders" / "particles.cs.hlsl"
    async with opened(shader, "--outline", size=LARGE) as user:
        await user.press("4 z")
        await user.click("▸", "graph")
        assert "▾" in user.pane("graph")


def keys_from(*reads):
    """Parse the reads from a terminal as Textual does. None stands for a pause."""
    separate_escape_from_next_key()
    parser, events = XTermParser(), []
    for data in (*reads, None):
        if data is None:
            with patch("textual._parser.get_time", return_value=math.inf):
                events += parser.tick()
        else:
            events += parser.feed(data)
    return [event.key for event in events]


@pytest.mark.parametrize(
    ("reads", "keys"),
    [
        (["\x1bn\x1bG\x1bf\x1b4\x1b?"], "escape n escape G escape f escape 4 escape question_mark"),
        (["\x1b", "f", "\x1b", "\r"], "escape f escape enter"),
        (["\x1b", None, "n"], "escape n"),
        (["\x1b[A\x1bOP", "\x1b", "[B", "\x1b[", "C"], "up f1 down right"),
        (["\x1b\x1b[A"], "escape up"),
    ],
)
def test_a_key_just_after_escape_is_a_key_of_its_own(reads, keys):
    assert keys_from(*reads) == keys.split()
