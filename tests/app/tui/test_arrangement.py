"""Tests that panes get the room that their content needs."""

import pytest

from bindscope.app.tui.arrangement import PaneNeeds, arrange
from bindscope.app.tui.explorer.pane_state import PaneState

from binaries import assemble, every_kind
from screen import SMALL, opened

LAPTOP = 151, 40


async def test_a_pipeline_of_binaries_has_the_whole_width(tmp_path):
    paths = [tmp_path / "a.spv", tmp_path / "b.spv"]
    for path in paths:
        path.write_bytes(assemble(every_kind(0)))
    async with opened(*paths, size=LAPTOP) as user:
        await user.press("9")
        board = user.app.screen.board
        assert {box.width for box in board.boxes.values()} == {LAPTOP[0]}
        whole = "Sky  Texture2D with sampler[9]  COMBINED_IMAGE_SAMPLER"
        assert any(line.count(whole) == 2 for line in user.lines)
        assert not board.panes["stages"].overflows
        assert board.boxes["why"].height < 7


@pytest.mark.parametrize("size", [SMALL, LAPTOP])
async def test_a_finding_between_stages_shows_both_parties(size):
    async with opened("sample:stage-collision", size=size) as user:
        for pane in ("findings", "why"):
            assert "Camera: cbuffer" in user.pane(pane)
            assert "Picked.counter: counter" in user.pane(pane)
            if size == LAPTOP:
                assert "✗ 0:0 Camera" in user.pane("stages")
            await user.press("enter")


@pytest.mark.parametrize("wide", [False, True])
@pytest.mark.parametrize("reports", [[], ["findings"], ["findings", "stages"]])
@pytest.mark.parametrize("more", ["", "steps", "steps lesson", "steps ir output"])
def test_the_pane_in_front_is_on_screen_with_or_without_ir(more, reports, wide):
    offered = ["sets", "graph", "hlsl", *reports, *more.split()]
    for front in set(offered) - {"lesson"}:
        side = "output" if front == "output" else "hlsl"
        needs = PaneNeeds(front, offered, reports, side, lambda name, width: 6, wide=wide)
        assert front in arrange(*LAPTOP, needs)


async def test_the_graph_grows_when_it_comes_to_the_front():
    async with opened("sample:heap-counters", size=LAPTOP) as user:
        board = user.app.screen.board
        beside = board.boxes["graph"].height
        await user.press("4")
        assert board.boxes["graph"].height >= beside + 5


@pytest.mark.parametrize(
    ("front", "reports", "heap", "heights"),
    [
        ("sets", [], 6, {"sets": 6, "heap": 6, "graph": 22, "why": 6}),
        ("graph", [], 30, {"sets": 5, "heap": 6, "graph": 24, "why": 5}),
        ("heap", [], 30, {"sets": 4, "heap": 16, "graph": 10, "why": 10}),
        ("stages", ["stages"], 6, {"stages": 6, "graph": 28, "why": 6}),
        ("sets", ["stages"], 6, {"stages": 6, "sets": 6, "graph": 22, "why": 6}),
    ],
)
def test_the_main_column_is_shared_by_need_and_by_focus(front, reports, heap, heights):
    def height(name, width):
        return heap if name == "heap" else 6

    needs = PaneNeeds(front, ["sets", "heap", "graph", *reports], reports, None, height, wide=True)
    boxes = arrange(*LAPTOP, needs)
    assert [(name, box.height) for name, box in boxes.items()] == list(heights.items())


@pytest.mark.parametrize(
    ("name", "in_lesson", "report"),
    [("graph", False, None), ("hlsl", True, None), ("hlsl", False, "findings"), ("sets", True, "findings")],
)  # fmt: skip
def test_only_a_pane_that_needs_the_room_closes_the_open_report(name, in_lesson, report):
    assert PaneState().showing("findings").showing(name, in_lesson).report == report
