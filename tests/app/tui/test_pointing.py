"""Tests the mouse, the selection, searching, and what the screen shows after an edit."""

import re

import pytest
from textual import events

from bindscope.app.render.theme import find_theme
from bindscope.app.tui.screens.gallery import Gallery
from bindscope.themes import BUILT_IN

from modules import Shader
from screen import LARGE, contrast, opened


def marked(user):
    return " ".join(line for line in user.lines if "▌" in line)


async def test_a_double_click_at_a_panes_edge_keeps_to_its_row():
    async with opened("sample:heap-counters", size=(80, 19)) as user:
        await user.press("G escape")
        region = user.app.screen.board.panes["sets"].region
        edge = 20, region.bottom - 2
        name = re.search(r"Resource\S+", user.lines[edge[1]])[0]
        await user.click_at(edge, times=2)
        assert user.session.resource.label == name
        assert (
            user.session.view.step
            == user.session.trace.layouts.decided_at[user.session.resource.id]
        )


async def test_a_click_in_stages_selects_in_its_own_column():
    async with opened("sample:stage-collision", size=LARGE) as user:
        await user.click("Camera", "stages")
        assert "› Camera" in user.pane("stages")
        await user.press("e")
        assert "What if Camera, now at 0:0" in user.text
        await user.press("escape")
        await user.click("Picked.counter", "stages")
        assert (user.session.stage, user.session.resource.label) == (1, "Picked.counter")


async def test_a_mark_on_a_ruler_selects_its_own_call(tmp_path):
    shader = Shader()
    for index in (1, 3):
        shader.write(shader.heap(f"i32 {index}"))
    (tmp_path / "a.ll").write_text(shader.text)
    async with opened(tmp_path / "a.ll", size=LARGE) as user:
        x, y = user.where("□──┼", "heap")
        await user.burst((user.lines[y].rindex("□"), y))
        assert "handlefromheap(index: 3)" in marked(user)
        await user.burst((x, y))
        assert "handlefromheap(index: 1)" in marked(user)


@pytest.mark.parametrize(("words", "pane"), [("Sampler heap", "heap"), ("reserved", "sets")])
async def test_the_heaps_own_row_selects_the_heap(words, pane):
    async with opened("sample:heap-textures", size=LARGE) as user:
        await user.press("G")
        await user.click(words, pane)
        await user.press("e")
        assert re.search("What if the (sampler|resource) heap", user.text)[1] == (
            "sampler" if pane == "heap" else "resource"
        )


@pytest.mark.parametrize(("key", "pane", "last"), [("1", "steps", "20 "), ("5", "ir", "!0 = ")])
async def test_the_scroll_bar_scrolls_and_selects_nothing(key, pane, last):
    async with opened("sample:heap-counters") as user:
        await user.press(key)
        region, view = user.app.screen.board.panes[pane].region, user.session.view
        assert last not in user.pane(pane)
        await user.burst((region.right - 1, region.bottom - 2))
        assert last in user.pane(pane)
        user.mouse(events.MouseDown, region.right - 1, region.bottom - 2)
        await user.settle()
        user.mouse(events.MouseMove, region.right - 9, 0)
        user.mouse(events.MouseUp, region.right - 9, 0)
        await user.burst()
        assert last not in user.pane(pane)
        assert user.session.view == view


async def test_a_click_on_more_turns_the_page():
    async with opened("sample:heap-counters") as user:
        await user.press("1")
        await user.click(" more ")
        assert ("as read" in user.pane("steps"), user.session.view.step) == (False, 0)


async def test_a_dialog_is_closed_by_the_mouse():
    targets = [
        ("?", "✕"),
        (":", "go back"),
        (":", "Set 0"),
        ("O", "go back"),
        ("ctrl+p", "go back"),
    ]
    async with opened("sample:counters") as user:
        explorer = user.app.screen
        for key, target in targets:
            await user.press(key)
            assert user.app.screen is not explorer
            await user.click(target)
            assert user.app.screen is explorer, (key, target)


async def test_a_narrow_screen_has_a_way_to_the_gallery_which_keeps_its_cursor():
    async with opened(size=(60, 20)) as user:
        await user.press("down down down down enter")
        title = user.session.trace.file
        await user.click("gallery")
        assert isinstance(user.app.screen, Gallery)
        await user.press("enter")
        assert user.session.trace.file == title


@pytest.mark.parametrize("name", ["implicit-gaps", "duplicate-name"])
async def test_a_second_d_drops_nothing(name):
    async with opened(f"sample:{name}") as user:
        await user.press("2 down d d")
        assert len(user.session.workspace.edits) == 1
        assert "Select a resource first" in user.text


async def test_after_an_edit_all_panes_number_the_lines_alike():
    async with opened("sample:type-collision", size=LARGE) as user:
        lines = {
            resource.label: resource.line for resource in user.session.trace.resources.values()
        }
        await user.press("2 d g")
        assert "as edited" in user.pane("steps")
        assert "as it was read" not in user.text
        await user.press("ctrl+g")
        await user.enter(str(lines["Target"]))
        assert re.search(rf"▌ ?{lines['Target']} +%Target = ", marked(user))
        await user.press("f")
        assert f"{lines['Target']} | %Target = " in user.pane("findings")


async def test_a_click_clears_the_notice():
    async with opened("sample:counters") as user:
        for words in ("Survivors", "Graph", "next"):
            await user.press("u")
            assert "nothing to undo" in user.text
            await user.click(words)
            assert "nothing to undo" not in user.text


async def test_find_reads_what_the_pane_shows():
    async with opened("sample:counters", size=(200, 30)) as user:
        for text in ("binding: 2", "delta: -1", 'name: "Step") : cbuffer', "i32 0, i32 2"):
            await user.burst("escape", "/", *text, "enter")
            assert "is not in the IR" not in user.text
            assert text.replace("i32 0, i32 2", "%Survivors") in marked(user)


async def test_the_palette_finds_a_sample_by_its_name():
    async with opened("sample:counters") as user:
        await user.burst("ctrl+p", *"heap-overlap", "enter")
        assert user.session.trace.file == "sample:heap-overlap"


async def test_the_prompt_takes_its_own_example():
    async with opened("sample:dx-model-6-0") as user:
        for resource in list(user.session.trace.resources.values()):
            await user.press("down e")
            await user.enter(re.search(r"such as (.*?)\)", user.text)[1])
            assert user.session.workspace.edits, resource.label
            await user.press("u 2")


@pytest.mark.parametrize("theme", BUILT_IN)
async def test_line_numbers_in_findings_can_be_read(theme):
    async with opened("sample:stage-collision", theme=theme) as user:
        _, y = user.where("15 | ")
        style = next(segment.style for segment in user.strips[y] if segment.text.strip() == "15")
        assert contrast(style.color.triplet, style.bgcolor.triplet) >= 4.5
        assert user.app.palette is find_theme(theme)
