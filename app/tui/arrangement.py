"""Which panes are on screen, and where. Where room is short, all but one become tabs."""

from collections.abc import Callable, Collection
from typing import NamedTuple

REPORTS = ("findings", "stages", "changes")
_WIDE = 120, 33


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class PaneNeeds(NamedTuple):
    front: str
    """The pane that must be seen."""
    offered: Collection[str]
    report: str | None
    """The report that stays open while other panes have the focus."""
    side: str | None
    """What stands beside the IR."""
    sets_height: int
    heap_height: int
    text_height: Callable[[str, int], int]
    """How tall the Why or the lesson would like to be at a width."""
    zoomed: bool = False
    wide: bool = False


def is_wide(width: int, height: int) -> bool:
    """Of the whole screen, so that a passing message does not rearrange it."""
    return width >= _WIDE[0] and height >= _WIDE[1]


def arrange(width: int, height: int, needs: PaneNeeds) -> dict[str, Box]:
    whole = Box(0, 0, width, height)
    if needs.zoomed:
        return {needs.front: whole}
    if not needs.wide:
        return _narrow(whole, needs)
    return _wide(whole, needs)


def _narrow(whole: Box, needs: PaneNeeds) -> dict[str, Box]:
    text = "lesson" if "lesson" in needs.offered else "why"
    if text == "why" and needs.front in (*REPORTS, "why"):
        return {needs.front: whole}
    wanted = max(needs.text_height(text, whole.width), 7 if text == "why" else 4)
    return _stack(whole, {needs.front: None, text: min(wanted, whole.height // 2)})


def _wide(whole: Box, needs: PaneNeeds) -> dict[str, Box]:
    left = max(38, min(whole.width * 28 // 100, 60))
    bottom = max(9, whole.height * 3 // 10) if "ir" in needs.offered else 0
    top = whole.height - bottom
    if "lesson" in needs.offered:
        lesson = min(max(needs.text_height("lesson", left), top // 2), top - 6)
        column = {"lesson": lesson, "steps" if needs.front == "steps" else "why": None}
    else:
        column = (
            {"steps": top * 52 // 100, "why": None} if "steps" in needs.offered else {"why": None}
        )
    boxes = _stack(Box(0, 0, left, top), column)
    main: dict[str, int | None]
    if needs.report:
        main = {needs.report: None, "sets": min(needs.sets_height, top // 3)}
    elif "lesson" in needs.offered and needs.front in ("hlsl", "output"):
        main = {needs.front: None, "sets": min(needs.sets_height, top // 2)}
    else:
        heap = {"heap": min(needs.heap_height, top // 4 + 1)} if "heap" in needs.offered else {}
        share = top * (2 if heap else 3) // 5
        main = (
            {"sets": min(needs.sets_height, share), **heap, "graph": None}
            if bottom
            else {"sets": None, **heap}
        )
    boxes |= _stack(Box(left, 0, whole.width - left, top), main)
    if bottom:
        side = needs.side if needs.side not in boxes else None
        beside = whole.width * 42 // 100 if side else 0
        boxes["ir"] = Box(0, top, whole.width - beside, bottom)
        boxes |= {side: Box(whole.width - beside, top, beside, bottom)} if side else {}
    return boxes


def _stack(box: Box, heights: dict[str, int | None]) -> dict[str, Box]:
    """Top to bottom. The one pane without a height takes what is left."""
    rest = box.height - sum(height or 0 for height in heights.values())
    boxes, y = {}, box.y
    for name, height in heights.items():
        boxes[name] = Box(box.x, y, box.width, rest if height is None else height)
        y += boxes[name].height
    return boxes
