"""Tests the explorer by pressing keys and clicking."""

import asyncio
import os
import re
import sys
from pathlib import Path

import pytest

from bindscope import load
from bindscope.app.tui.actions import BY_NAME
from bindscope.app.tui.explorer import stepper
from bindscope.app.tui.pane_kinds import import_graph_pane

from benchmarks.generate import generate
from binaries import assemble, every_kind
from modules import HOSTILE, Shader, hostile_module, places, sample
from screen import LARGE, SMALL, opened


async def test_stepping_forward_and_back_restores_the_screen():
    async with opened("sample:implicit-gaps") as user:
        await user.press("n n n n")
        assert (
            "0:0 is held by Lights and 0:1 by Output, so the lowest free slot is 0:2" in user.text
        )
        assert "2 free + Probes" in user.text
        there = user.lines[1:]
        await user.press("G")
        assert "step 11/11" in user.text
        await user.press("g right_square_bracket right_square_bracket n n p")
        assert user.lines[1:] == there
        await user.press("colon")
        await user.enter("99")
        assert "There is no step or resource '99'" in user.text
        await user.enter("frame")
        assert "step 5/11" in user.text


async def test_play_and_pause(monkeypatch):
    monkeypatch.setattr(stepper, "_PLAY_SECONDS", 0.05)
    async with opened("sample:explicit") as user:
        await user.burst("space", "space")
        assert "(playing)" not in user.text
        await asyncio.sleep(0.1)
        assert not user.app.screen.state.playing
        assert user.session.view.step < (last := len(user.session.trace.steps))
        await user.press("space")
        await user.sees(f"step {last}/")
        assert "(playing)" not in user.text


async def test_one_selection_links_the_panes():
    async with opened("sample:counters", size=LARGE) as user:
        await user.click("? Survivors.counter")
        assert "What keeps it alive? The statement `Survivors.Append(particle)`" in user.pane("why")
        await user.sees("counts with Survivors.counter")
        marked = " ".join(line for line in user.lines if "▌" in line)
        assert marked.count("Survivors.counter ") == 4  # Sets, Why, the graph and the IR.
        assert "AppendStructuredBuffer<float4>" in marked
        await user.press("enter")
        assert "step 4/12" in user.text
        await user.click("Step → 0:4")
        assert "step 5/12" in user.text
        assert "Survivors.counter counter" in user.pane("why")


async def test_the_graph_is_walked_and_widened():
    async with opened("sample:counters") as user:
        await user.press("n n n 4")
        assert re.search(r"~ ├─+● +Alive.counter", user.text)
        assert "gravity" not in user.text
        await user.press("plus")
        assert "Alive.Consume() + gravity" in user.text
        await user.press("down down")
        assert "counts with Alive.counter" in next(line for line in user.lines if "▌" in line)
        await user.press("b")
        assert "counterhandlefromimplicitbinding" in user.text


async def test_the_graph_is_drawn_once_its_renderer_has_been_imported(monkeypatch):
    import_graph_pane()
    monkeypatch.delitem(sys.modules, "networkx")
    async with opened("sample:counters", size=LARGE) as user:
        await user.sees("Def-use · depth 2")


async def test_the_ir_has_a_diff_labels_search_and_exact_text():
    async with opened("sample:heap-overlap") as user:
        await user.press("n n n n n 5")
        assert "- %mesh = handlefromheap(index: %meshIndex)" in user.text
        assert "+ %mesh = handlefrombinding(set: 0, binding: 2, range: 0, index:" in user.text
        await user.press("slash")
        await user.enter("fmul")
        assert "%product =" in next(line for line in user.lines if "▌" in line)
        await user.press("N")
        assert "%product.1 =" in next(line for line in user.lines if "▌" in line)
        await user.press("x ctrl+g")
        await user.enter("3")
        assert "3   target triple" in next(line for line in user.lines if "▌" in line)
        assert "unnamed_addr" in user.text


async def test_zoom_help_and_palette():
    async with opened("sample:heap-overlap", size=LARGE) as user:
        await user.press("3 z")
        assert list(user.app.screen.board.boxes) == ["heap"]
        await user.press("question_mark")
        assert user.text.index("The Heap pane") < user.text.index("Next step")
        await user.press("escape escape ctrl+p")
        await user.burst(*"last step")
        await user.sees("key: G")
        await user.press("enter")
        await user.sees("step 17/17")
        assert "graph" in user.app.screen.board.boxes


async def test_llvms_verdict_reaches_the_header():
    async with opened("sample:counters") as user:
        await user.sees("LLVM agrees")
        await user.press("v")
        assert "LLVM's own pass gives 5 calls the same set and binding" in user.text


async def test_from_a_finding_to_its_step_and_its_fix():
    async with opened("sample:stage-collision", size=LARGE) as user:
        assert "error[stage-collision]" in user.pane("findings")
        await user.press("9")
        assert (
            "✗ 0:0 Camera cbuffer UNIFORM_BUFFER › Picked.counter counter STORAGE_BUFFER"
            in user.pane("stages")
        )
        await user.press("m g f enter")
        assert "stage-collision.ps · SPIR-V step 2/5" in user.text
        assert "fix: declare Camera with [[vk::binding(2, 0)]]" in user.pane("why")
        assert sum("▌" in line and "Picked.counter" in line for line in user.lines) >= 2
        await user.press("a")
        assert "✓ gone error[stage-collision]" in user.pane("changes")


async def test_what_if_with_undo_redo_and_save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = sample("implicit-gaps")[0].program.ir.text
    Path("a.ll").write_text(text)
    async with opened("a.ll") as user:
        await user.press("down e")
        await user.enter("0:3")
        assert "Probes moved from 0:2 to 0:1 because Output went from 0:1 to 0:3" in user.text
        assert "✗ new error[type-collision]" in user.text
        await user.press("u")
        assert "no findings" in user.text
        await user.press("U s")
        await user.enter("a.ll")
        assert "bindscope never changes one" in user.text
        await user.enter("b.ll")
        await user.press("d S enter")
        assert "Output was removed" in user.text
    assert Path("a.ll").read_text() == text
    assert places(load("b.ll"))["Output"] == "0:3"
    picture = next(tmp_path.glob("*.svg")).read_text("utf-8")
    assert ("<svg" in picture, "@font-face" in picture) == (True, False)


async def test_reload_keeps_the_step_and_the_selection(tmp_path):
    path, text = tmp_path / "a.ll", sample("implicit-gaps")[0].program.ir.text
    path.write_text(text)
    async with opened(path, size=LARGE) as user:
        await user.press("n n n down down down")
        selected = user.app.screen.state.session.resource.label
        for end in (text.index("define"), text.index("  ret void")):
            path.write_text(text[:end])
            await user.sees("half written" if end < 1200 else "cut short")
            assert "Probes" in user.pane("sets")
        path.write_text(
            "; a new line\n" + text.replace("(i32 0, i32 3, i32 1,", "(i32 0, i32 0, i32 1,")
        )
        await user.sees("Reloaded: 3 changes")
        assert "step 3/11" in user.text
        assert user.app.screen.state.session.resource.label == selected


async def test_bind_on_the_command_line_is_a_first_edit():
    async with opened("sample:counters", "--bind", "Step=0:1") as user:
        assert "✗ new error[type-collision]" in user.text
        await user.press("u")
        assert "no findings" in user.text


async def test_diff_on_screen():
    async with opened(
        "diff", "sample:implicit-gaps", "sample:implicit-gaps", "--screen", "--bind", "Frame=0:0"
    ) as user:
        assert "Lights moved from 0:0 to 0:2 because Frame went from 0:4 to 0:0" in user.text


async def test_a_bad_file_leaves_the_app_running(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("[b]ad.ll").write_text("define void @f() {")
    Path("none.ll").write_text(Shader().text)
    async with opened() as user:
        assert "A tone mapper" in user.text
        await user.press("o")
        await user.enter("[b]ad.ll")
        await user.sees("[b]ad.ll:1:1: error: '@f' has no closing")
        await user.press("o")
        await user.enter("none.ll")
        await user.sees("This module has no resources")


async def test_a_long_load_shows_progress_and_can_be_cancelled(tmp_path, monkeypatch):
    import threading

    from bindscope.app.tui import application as tui

    held, real = threading.Event(), tui.open_workspace
    monkeypatch.setattr(
        tui, "open_workspace", lambda *arguments: held.wait(60) and real(*arguments)
    )
    (tmp_path / "big.ll").write_text(generate(700))
    async with opened(tmp_path / "big.ll") as user:
        await user.sees("Running the passes")
        await user.press("escape")
        held.set()
        await user.app.workers.wait_for_complete()
        assert "Cancelled." in user.text


async def test_users_text_stays_text(tmp_path):
    (tmp_path / "a.ll").write_text(hostile_module())
    async with opened(tmp_path / "a.ll", size=LARGE) as user:
        for keys in ("escape", "down", "G", "f", "5 x pagedown", "e"):
            await user.press(keys)
            assert "\x1b" not in user.text
            assert HOSTILE[:30] + "\\1B" in user.text


async def test_without_colour_the_marks_remain(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened("sample:implicit-gaps") as user:
        await user.press("n n n down")
        styles = [segment.style for strip in user.strips for segment in strip]
        assert all(
            color is None or color.is_default
            for style in styles
            if style
            for color in (style.color, style.bgcolor)
        )
        assert "+ Lights" in next(line for line in user.lines if "▌" in line)


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("sample:dx-heaps", SMALL),
        ("sample:dx-heaps", (30, 8)),
        ("sample:stage-collision", LARGE),
        ("a.spv", SMALL),
        ("none.ll", (120, 33)),
    ],
)
async def test_every_key_in_turn_leaves_the_explorer_standing(tmp_path, monkeypatch, name, size):
    monkeypatch.chdir(tmp_path)
    Path("a.spv").write_bytes(assemble(every_kind(0)))
    Path("none.ll").write_text(Shader().text)
    async with opened(name, size=size) as user:
        explorer = user.app.screen
        for action in BY_NAME.values():
            if action.name not in ("leave", "command_palette"):
                await user.press(action.keys.partition(",")[0])
                if user.app.screen is not explorer:
                    await user.press("escape")
        assert user.app.screen is explorer


@pytest.mark.parametrize(
    ("name", "size", "keys"),
    [
        ("heap-counters", LARGE, "n n n n n n n"),
        ("dx-ranges", SMALL, "n n n n n"),
        ("type-collision", SMALL, ""),
    ],
)
async def test_snapshots(name, size, keys):
    """After an intended change, run this with UPDATE_SNAPSHOTS=1 and read the diff."""
    path = Path(__file__).with_name("snapshots") / f"{name}.txt"
    async with opened(f"sample:{name}", size=size) as user:
        await user.press(keys)
        await user.sees("IR valid" if name.startswith("dx") else "LLVM agrees")
        seen = "".join(line.rstrip() + "\n" for line in user.lines)
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(seen)
    assert seen == path.read_text("utf-8")


async def test_every_edited_module_of_a_pipeline_is_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with opened("sample:stage-alias") as user:
        await user.press("2 down e")
        await user.enter("1:0")
        await user.press("m 2 down e")
        await user.enter("2:0")
        await user.press("q")
        assert "The edits are not saved" in user.text
        await user.press("s enter")
        await user.sees("edited IR of sample:stage-alias.ps")
        await user.press("enter")
    assert [places(load(f"stage-alias.{stage}.edited.ll")) for stage in ("vs", "ps")] == [
        {"Morphs": "1:0"},
        {"Swatches": "2:0"},
    ]


@pytest.mark.parametrize(
    ("name", "rule", "line"),
    [
        ("heap-overlap", "requirements", "OpCapability"),
        ("counters", "increment", "OpAtomicIAdd"),
        ("dx-ranges", "lower-binding", "word 0 ="),
        ("dx-model-6-0", "lower-binding", "register ="),
    ],
)
async def test_output_marks_the_steps_own_line(name, rule, line):
    async with opened(f"sample:{name}") as user:
        rules = [step.rule for step in user.session.trace.steps]
        await user.burst(":", *str(rules.index(rule) + 1), "enter", "6")
        x, y = user.where(line, "output")
        (segment,) = user.strips[y].crop(x, x + 1)
        assert segment.style.bgcolor == user.app.palette.roles["changed-line"].bgcolor
