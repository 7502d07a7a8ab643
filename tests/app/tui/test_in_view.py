"""Tests that what matters is on the screen, at the sizes that common browser windows give."""

import pytest

from screen import opened

# These are the cells of windows of 1366x768, 1366x650, 1024x768 and 768x1024 pixels.
pytestmark = pytest.mark.parametrize("size", [(151, 40), (151, 34), (113, 40), (85, 53)])


def is_whole(user, name):
    board = user.app.screen.board
    return name in board.boxes and not board.panes[name].overflows


async def test_a_root_signatures_finding_opens_with_its_fixes_and_its_bars(size):
    async with opened("sample:not-in-root-signature", size=size) as user:
        assert is_whole(user, "findings")
        assert "shader: pixel" in user.pane("stages") and "[Emissive" in user.pane("stages")


async def test_the_fix_comes_before_the_vuid(size):
    async with opened("sample:layout-mismatch", size=size) as user:
        assert is_whole(user, "findings") and is_whole(user, "stages")
        assert user.pane("findings").index("or: ") < user.pane("findings").index("VUID")


async def test_all_of_the_advice_is_shown_after_a_switch_of_compilers(size):
    async with opened("sample:dxc-to-clang", size=size) as user:
        await user.press("C")
        await user.sees("To make the two compilers agree")
        assert is_whole(user, "changes")


async def test_output_shows_the_flag_that_its_step_sets(size):
    async with opened("sample:dx-flags", size=size) as user:
        steps = enumerate(user.session.trace.steps, 1)
        number, step = [pair for pair in steps if pair[1].rule == "function-flag"][-1]
        await user.burst(":", *str(number), "enter", "6")
        assert f"{step.flag} ; bit" in user.pane("output")


async def test_the_resource_of_a_question_is_in_view(size):
    async with opened("sample:heap-counters", size=size) as user:
        await user.press("Q G")
        name = user.text.split("Where will ")[1].split(" land?")[0]
        marked = [line for line in user.lines if "▌" in line and "? " in line]
        assert any(name in line for line in marked)
