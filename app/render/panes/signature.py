"""Draws a root signature as bars over the registers that the stages use, so that gaps stand out."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from ....compiler.limits import U32
from ....compiler.model.application import EVERY_STAGE
from ....compiler.model.place import NumberSpace, Place
from ....compiler.model.root_signature import RootKind
from ....compiler.model.target import DIRECTX
from ....compiler.pipeline import Pipeline
from ....compiler.prose import listed
from ..rows import Pick, PickKind, Row, fit, folded

_LEAD = 22
_NARROWEST, _WIDEST = 5, 14
_MOST_SPACES, _MOST_PIECES = 16, 60

Faults = Collection[tuple[int, int | None]]
"""The stage and ID of each resource that does not fit the application's layout."""


class RangeBar(NamedTuple):
    place: Place
    label: str
    role: str
    pick: Pick | None = None
    """The resource that a click on the bar selects."""


def signature_rows(
    pipeline: Pipeline, faults: Faults, selected: Pick | None, width: int
) -> list[Row]:
    """Draw each class and space with a lane for each shader visibility, then one for each stage.

    If the selected resource is at fault, the pane scrolls to the bars of its class and space.
    """
    signatures = [
        application for application in pipeline.applications if application.target == DIRECTX
    ]
    if not signatures:
        return []
    used = list(_resource_bars(pipeline, faults))
    spaces: dict[NumberSpace, dict[str, list[RangeBar]]] = defaultdict(lambda: defaultdict(list))
    for slot in (slot for signature in signatures for slot in signature.slots):
        lane = f"signature: {'all' if slot.stages == EVERY_STAGE else listed(slot.stages)}"
        kind = "table" if slot.kind == RootKind.TABLE else slot.kind.partition(" ")[0]
        covered = [bar for _, bar in used if bar.place.overlaps(slot.place)]
        # A range that covers a resource which still does not fit is part of the fault.
        faulty = [bar for bar in covered if bar.role == "bar-collision"]
        pick = next((bar.pick for bar in faulty + covered), None)
        role = "bar-collision" if faulty else "bar-added"
        spaces[slot.place.number_space][lane].append(RangeBar(slot.place, kind, role, pick))
    for lane, bar in used:
        spaces[bar.place.number_space][lane].append(bar)
    ordered = sorted(
        spaces.values(), key=lambda lanes: (not _faulty(lanes), _any_place(lanes).rank)
    )
    rows: list[Row] = []
    for lanes in ordered[:_MOST_SPACES]:
        is_sought = any(bar.pick == selected for bar in _faulty(lanes))
        rows += (row._replace(anchor=is_sought) for row in _space(lanes, width))
    more = [folded(len(ordered) - _MOST_SPACES, "space")] if len(ordered) > _MOST_SPACES else []
    return [Row([("Root signature, over the registers", "title")]), *rows, *more]


def _resource_bars(pipeline: Pipeline, faults: Faults) -> Iterator[tuple[str, RangeBar]]:
    """Yield a bar for each resource that a stage uses, with the name of that stage's lane."""
    for stage, trace in pipeline.stages(DIRECTX):
        lane = f"shader: {trace.program.entries[0].shader_type}"
        for _, _, resource in pipeline.live(stage):
            assert resource.place, "a live resource has a place"
            role = "bar-collision" if (stage, resource.id) in faults else "bar"
            pick = Pick(PickKind.RESOURCE, resource.id, stage)
            yield lane, RangeBar(resource.place, resource.name or "", role, pick)


def _faulty(lanes: Mapping[str, Sequence[RangeBar]]) -> list[RangeBar]:
    return [bar for bars in lanes.values() for bar in bars if bar.role == "bar-collision"]


def _any_place(lanes: Mapping[str, Sequence[RangeBar]]) -> Place:
    return next(iter(lanes.values()))[0].place


def _space(lanes: Mapping[str, Sequence[RangeBar]], width: int) -> Iterator[Row]:
    """Draw one class in one space: a ruler that is cut wherever a bar ends, and then its lanes."""
    places = [bar.place for lane_bars in lanes.values() for bar in lane_bars]
    edges = sorted({edge for place in places for edge in (place.binding, place.last + 1)})
    pieces = list(pairwise(edges))
    first = _any_place(lanes)
    names = [
        replace(first, set=0, binding=low, slots=0 if high > U32 else high - low)
        for low, high in pieces[:_MOST_PIECES]
    ]
    least = max(_NARROWEST, *(len(str(name)) + 1 for name in names))
    cell = max(min((width - _LEAD) // len(names), _WIDEST), least)
    across = max((width - _LEAD) // cell, 1)
    for start in range(0, len(names), across):
        shown = names[start : start + across]
        ruler = [fragment for name in shown for fragment in fit([(str(name), "place")], cell)]
        yield Row([*fit([(f"  space{first.set}", "muted")], _LEAD), *ruler])
        for lane, bars in lanes.items():
            yield _lane(lane, bars, shown, cell)
    if len(pieces) > len(names):
        yield folded(len(pieces) - len(names), "range")


def _lane(name: str, bars: Sequence[RangeBar], pieces: Sequence[Place], cell: int) -> Row:
    def holder(piece: Place) -> RangeBar | None:
        return next(
            (bar for bar in bars if bar.place.binding <= piece.binding <= bar.place.last), None
        )

    fragments, clickable, column = fit([(f"  {name}", "muted")], _LEAD), [], _LEAD
    for bar, run in groupby(pieces, holder):
        room = cell * len(list(run))
        if bar is None:
            fragments += fit([(" ·", "muted")], room)
        else:
            fragments += fit([(f"[{bar.label}", bar.role)], room - 1, ("━", bar.role))
            fragments.append(("▶" if bar.place.slots == 0 else "]", bar.role))
            if bar.pick:
                clickable.append((range(column, column + room), bar.pick))
        column += room
    return Row(fragments, cells=clickable)
