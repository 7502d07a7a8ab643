"""Decides which panes are on screen, and where. On a small screen most panes become tabs."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from ..render.rows import shares

REPORTS = ("findings", "stages", "changes")
_WIDE = 120, 33
_LEAST_PANE = 4
_LEAST_GRAPH = 9
_LEAST_EXTRA = 6
"""A pane that is only there to use spare room is left out if it would be cut to fewer rows."""
_FILLERS = ("graph", "ir", "hlsl")
"""These panes have a use for any height."""
_LEAST_WHY = 7
"""Most reasons fit in this many rows, so the panes do not move from step to step."""

_Heights = dict[str, int | None]
"""The height of each pane in a column, from the top. None stands for the rows that are left."""


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class PaneNeeds(NamedTuple):
    """What the arrangement needs to know about the explorer's panes."""

    front: str
    """The pane that has the focus, and so must be on screen."""
    offered: Collection[str]
    reports: Sequence[str]
    """The report panes that stay open while other panes have the focus."""
    side: str | None
    """The pane that stands beside the IR."""
    height: Callable[[str, int], int]
    """Gives the height that the named pane would like at a given width."""
    zoomed: bool = False
    wide: bool = False
    tall: bool = False
    """Whether a narrow screen fills its spare rows with more panes."""


def is_wide(width: int, height: int) -> bool:
    """Return whether the screen has room for several panes.

    This takes the size of the whole screen, so that a passing message does not rearrange the panes.
    """
    return width >= _WIDE[0] and height >= _WIDE[1]


def is_tall(height: int) -> bool:
    return height >= _WIDE[1]


def arrange(width: int, height: int, needs: PaneNeeds) -> dict[str, Box]:
    """Return the box of each pane that is on screen."""
    whole = Box(0, 0, width, height)
    if needs.zoomed:
        return {needs.front: whole}
    if not needs.wide:
        return _narrow(whole, needs)
    return _wide(whole, needs)


def _narrow(whole: Box, needs: PaneNeeds) -> dict[str, Box]:
    """Arrange one column, which has the focused pane above the lesson or Why."""
    text = "lesson" if "lesson" in needs.offered else "why"
    if text == "why" and needs.front == "why":
        return {needs.front: whole}
    if text == "why" and needs.front in REPORTS:
        extras = ["sets", "why", "hlsl"] if needs.tall else []
        return _stack(whole, _by_need(whole, [needs.front, *needs.reports, *extras], needs))
    least = _LEAST_WHY if text == "why" and needs.front != "graph" else _LEAST_PANE
    below = min(max(needs.height(text, whole.width), least), whole.height // 2)
    names = [needs.front]
    if needs.tall and needs.front in ("sets", "heap"):  # Their heights are the same at every step.
        names += [*needs.reports, "sets", "ir", "hlsl"]
    above = _by_need(whole._replace(height=whole.height - below), names, needs)
    return _stack(whole, above | {text: below})


def _by_need(box: Box, names: Sequence[str], needs: PaneNeeds) -> _Heights:
    """Give each pane in turn the height that it needs, until the room runs out.

    The last pane that gets any room also gets the rows that are left over.
    """
    heights: _Heights = {}
    room = box.height
    for name in dict.fromkeys(name for name in names if name in needs.offered):
        is_filler = name in _FILLERS
        wanted = box.height if is_filler else needs.height(name, box.width)
        if heights and room < min(wanted, _LEAST_GRAPH if is_filler else _LEAST_EXTRA):
            continue
        heights[name] = min(wanted, room)
        room -= min(wanted, room)
    last = list(heights)[-1]
    return heights | {last: (heights[last] or 0) + room}


def _wide(whole: Box, needs: PaneNeeds) -> dict[str, Box]:
    """Place two columns above a strip that has the IR, or the source if there is no IR."""
    listing = "ir" if "ir" in needs.offered else "hlsl"
    bottom = 0
    if listing in needs.offered and not (listing == "hlsl" and _fills_lesson(needs)):
        bottom = max(9, whole.height * (2 if needs.front == "graph" else 3) // 10)
    has_left = "lesson" in needs.offered or "steps" in needs.offered
    left = max(38, min(whole.width * 28 // 100, 60)) if has_left else 0
    if needs.front in REPORTS:
        spare = whole.height - sum(needs.height(name, whole.width - left) for name in needs.reports)
        bottom = min(bottom, spare) if spare >= _LEAST_EXTRA else 0
    top = whole.height - bottom
    if has_left:
        boxes = _left_column(Box(0, 0, left, top), needs)
        boxes |= _main(Box(left, 0, whole.width - left, top), needs, has_why=False)
    else:
        boxes = _main(Box(0, 0, whole.width, top), needs, has_why=True)
    if bottom:
        side = needs.side if listing == "ir" and needs.side not in boxes else None
        percent = 58 if needs.front == "heap" else 42  # A lookup is read in the source.
        beside = whole.width * percent // 100 if side else 0
        boxes[listing] = Box(0, top, whole.width - beside, bottom)
        boxes |= {side: Box(whole.width - beside, top, beside, bottom)} if side else {}
    return boxes


def _fills_lesson(needs: PaneNeeds) -> bool:
    """Say whether a lesson shows the source or the output in the main column."""
    return "lesson" in needs.offered and needs.front in ("hlsl", "output") and not needs.reports


def _left_column(box: Box, needs: PaneNeeds) -> dict[str, Box]:
    if "lesson" not in needs.offered:
        steps = min(needs.height("steps", box.width), box.height * 52 // 100)
        return _stack(box, {"steps": steps, "why": None})
    lesson = min(max(needs.height("lesson", box.width), box.height // 2), box.height - 6)
    return _stack(box, {"lesson": lesson, "steps" if needs.front == "steps" else "why": None})


def _main(box: Box, needs: PaneNeeds, has_why: bool) -> dict[str, Box]:
    """Stack the main column's panes. Why goes at the bottom if there is no left column for it."""
    if _fills_lesson(needs):
        sets = min(needs.height("sets", box.width), box.height // 2)
        return _stack(box, {needs.front: None, "sets": sets})
    if needs.front in REPORTS:
        return _stack(box, _report_first(box, needs, has_why))
    if _has_long_heap(box, needs):
        return _stack(box, _heap_first(box, needs, has_why))
    return _stack(box, _tables_and_graph(box, needs, has_why))


def _tables(needs: PaneNeeds) -> list[str]:
    """Return the panes that stand above the graph in the main column."""
    if not needs.reports:
        return ["sets", "heap"] if "heap" in needs.offered else ["sets"]
    # A binary has no steps, so its Sets pane would only repeat a column of Stages.
    if "stages" in needs.reports and "steps" not in needs.offered and needs.front != "sets":
        return list(needs.reports)
    return [*needs.reports, "sets"]


def _report_first(box: Box, needs: PaneNeeds, has_why: bool) -> _Heights:
    """Give the focused report the height that it needs, and the other panes what is left."""
    names = [needs.front, *_tables(needs), "graph"]
    if not has_why:
        return _by_need(box, names, needs)
    why = min(needs.height("why", box.width), box.height // 4)
    return _by_need(box._replace(height=box.height - why), names, needs) | {"why": why}


def _has_long_heap(box: Box, needs: PaneNeeds) -> bool:
    """Say whether the lookups need more than half of the column, as an engine's do."""
    is_shown = "heap" in _tables(needs) and needs.front != "graph"
    return is_shown and needs.height("heap", box.width) > box.height // 2


def _heap_first(box: Box, needs: PaneNeeds, has_why: bool) -> _Heights:
    """Give the lookups all the room that the other panes can spare."""
    most_sets = _LEAST_PANE if needs.front == "heap" else box.height * 3 // 10
    heights: _Heights = {"sets": min(needs.height("sets", box.width), most_sets), "heap": None}
    if "graph" in needs.offered:
        heights["graph"] = box.height // 4
    if has_why:
        heights["why"] = box.height // 4
    return heights


def _tables_and_graph(box: Box, needs: PaneNeeds, has_why: bool) -> _Heights:
    """Keep some rows for one flexible pane, and share the rest among the others by their needs.

    The flexible pane is the graph. If the graph is not shown, it is the first table.
    """
    tables = _tables(needs)
    wishes = {name: needs.height(name, box.width) for name in tables}
    if has_why:
        wishes["why"] = max(needs.height("why", box.width), _LEAST_PANE)
    spare = box.height - sum(wishes.values())
    if "graph" in needs.offered and not needs.reports:
        percent = 60 if needs.front == "graph" else 40
        flexible, kept = "graph", max(spare, box.height * percent // 100)
    elif "graph" in needs.offered and spare >= _LEAST_GRAPH:
        flexible, kept = "graph", spare
    else:
        flexible, kept = tables[0], min(wishes.pop(tables[0]), box.height * 60 // 100)
    room = max(box.height - kept, _LEAST_PANE * len(wishes))
    given = dict(zip(wishes, shares(list(wishes.values()), room), strict=True))
    order = [*tables, flexible, "why"] if has_why else [*tables, flexible]
    return {name: given.get(name) for name in order}


def _stack(box: Box, heights: _Heights) -> dict[str, Box]:
    rest = box.height - sum(height or 0 for height in heights.values())
    boxes, y = {}, box.y
    for name, height in heights.items():
        boxes[name] = Box(box.x, y, box.width, rest if height is None else height)
        y += boxes[name].height
    return boxes
