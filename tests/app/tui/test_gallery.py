"""Tests the gallery, and that every action in the table has a handler."""

import pytest

from bindscope.app.tui.actions import BY_NAME

from screen import LARGE, opened


async def test_a_first_click_describes_a_sample_and_a_second_opens_it():
    async with opened(size=LARGE) as user:
        await user.click("Several sets")
        assert "bindscope sample:sets" in user.text
        await user.click("  sets  ")
        await user.sees("step 0/")


async def test_keys_pass_over_the_headings():
    async with opened() as user:
        await user.press("L")
        assert "1. Sets and bindings ─" in user.text
        await user.press("k enter")
        assert "step " in user.text


async def test_every_action_has_its_handler():
    async with opened("sample:counters") as user:
        assert user.app.screen.handlers.keys() == BY_NAME.keys()


@pytest.mark.parametrize("width", [80, 50])
async def test_the_footer_leaves_whole_hints_out_and_can_be_clicked(width):
    async with opened("sample:counters", size=(width, 24)) as user:
        await user.press("o")
        assert user.lines[-1].rstrip().endswith("esc back  ? help  q quit")
        await user.press("down")
        await user.click("enter open")
        assert user.session.trace.file == "sample:implicit-gaps"


@pytest.mark.parametrize(
    ("query", "shows"),
    [
        ("lesson non-uniform", "Non-uniform indices · 1/"),
        ("dx-ranges", "DirectX"),
        ("dxc-shifts", "step 0/"),
    ],
)
async def test_a_lesson_or_a_sample_never_takes_the_flags_of_the_open_file(tmp_path, query, shows):
    (tmp_path / "a.hlsl").write_text("[numthreads(1, 1, 1)] void blur() {}")
    async with opened(tmp_path / "a.hlsl", "-spirv", "-E", "blur") as user:
        await user.press("ctrl+p")
        await user.enter(query)
        await user.sees(shows)
        assert user.session.trace.file.startswith("sample:")
        assert user.session.trace.program.options.entry != "blur"
