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
from ..rows import Fragment, Row, fit, folded

_LEAD = 12
_NARROWEST, _WIDEST = 5, 14
_MOST_SPACES, _MOST_PIECES = 16, 60

Faults = Collection[tuple[int, int | None]]
"""The stage and ID of each resource that does not fit the application's layout."""


class RangeBar(NamedTuple):
    place: Place
    label: str
    role: str


def signature_rows(pipeline: Pipeline, faults: Faults, width: int) -> list[Row]:
    """Draw each class and space with a lane for each shader visibility, then one for each stage."""
    signatures = [
        application for application in pipeline.applications if application.target == DIRECTX
    ]
    if not signatures:
        return []
    spaces: dict[NumberSpace, dict[str, list[RangeBar]]] = defaultdict(lambda: defaultdict(list))
    for slot in (slot for signature in signatures for slot in signature.slots):
        lane = "for all" if slot.stages == EVERY_STAGE else f"for {listed(slot.stages)}"
        kind = "table" if slot.kind == RootKind.TABLE else slot.kind.partition(" ")[0]
        spaces[slot.place.number_space][lane].append(RangeBar(slot.place, kind, "bar-added"))
    for stage, trace in pipeline.stages(DIRECTX):
        for _, _, resource in pipeline.live(stage):
            assert resource.place, "what is live has a place"
            role = "bar-collision" if (stage, resource.id) in faults else "bar"
            lanes = spaces[resource.number_space]
            lanes[trace.program.entries[0].shader_type].append(
                RangeBar(resource.place, resource.name or "", role)
            )
    ordered = sorted(spaces.values(), key=lambda lanes: _any_place(lanes).rank)
    ordered.sort(
        key=lambda lanes: all(
            bar.role != "bar-collision" for lane_bars in lanes.values() for bar in lane_bars
        )
    )
    rows = [row for lanes in ordered[:_MOST_SPACES] for row in _space(lanes, width)]
    more = [folded(len(ordered) - _MOST_SPACES, "space")] if len(ordered) > _MOST_SPACES else []
    return [Row([("Root signature, over the registers", "title")]), *rows, *more]


def _any_place(lanes: Mapping[str, Sequence[RangeBar]]) -> Place:
    return next(iter(lanes.values()))[0].place


def _space(lanes: Mapping[str, Sequence[RangeBar]], width: int) -> Iterator[Row]:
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
            yield Row([*fit([(f"  {lane}", "muted")], _LEAD), *_lane(bars, shown, cell)])
    if len(pieces) > len(names):
        yield folded(len(pieces) - len(names), "range")


def _lane(bars: Sequence[RangeBar], pieces: Sequence[Place], cell: int) -> Iterator[Fragment]:
    def holder(piece: Place) -> RangeBar | None:
        return next(
            (bar for bar in bars if bar.place.binding <= piece.binding <= bar.place.last), None
        )

    for bar, run in groupby(pieces, holder):
        room = cell * len(list(run))
        if bar is None:
            yield from fit([(" ·", "muted")], room)
        else:
            yield from fit([(f"[{bar.label}", bar.role)], room - 1, ("━", bar.role))
            yield "▶" if bar.place.slots == 0 else "]", bar.role
