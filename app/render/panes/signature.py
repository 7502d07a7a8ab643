"""A root signature as bars over the registers that the stages use, so that a gap stands out."""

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
"""By stage and resource."""


class RangeBar(NamedTuple):
    place: Place
    label: str
    role: str


def signature_rows(pipeline: Pipeline, faults: Faults, width: int) -> list[Row]:
    """For each class and space, a lane for each visibility and then one for each stage."""
    signatures = [own for own in pipeline.applications if own.target == DIRECTX]
    if not signatures:
        return []
    spaces: dict[NumberSpace, dict[str, list[RangeBar]]] = defaultdict(lambda: defaultdict(list))
    for slot in (slot for own in signatures for slot in own.slots):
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
        key=lambda lanes: all(bar.role != "bar-collision" for own in lanes.values() for bar in own)
    )
    rows = [row for lanes in ordered[:_MOST_SPACES] for row in _space(lanes, width)]
    more = [folded(len(ordered) - _MOST_SPACES, "space")] if len(ordered) > _MOST_SPACES else []
    return [Row([("Root signature, over the registers", "title")]), *rows, *more]


def _any_place(lanes: Mapping[str, Sequence[RangeBar]]) -> Place:
    return next(iter(lanes.values()))[0].place


def _space(lanes: Mapping[str, Sequence[RangeBar]], width: int) -> Iterator[Row]:
    places = [bar.place for own in lanes.values() for bar in own]
    edges = sorted({edge for own in places for edge in (own.binding, own.last + 1)})
    pieces = list(pairwise(edges))
    first = _any_place(lanes)
    names = [
        replace(first, set=0, binding=a, slots=0 if b > U32 else b - a)
        for a, b in pieces[:_MOST_PIECES]
    ]
    least = max(_NARROWEST, *(len(str(own)) + 1 for own in names))
    cell = max(min((width - _LEAD) // len(names), _WIDEST), least)
    across = max((width - _LEAD) // cell, 1)
    for start in range(0, len(names), across):
        shown = names[start : start + across]
        ruler = [fragment for own in shown for fragment in fit([(str(own), "place")], cell)]
        yield Row([*fit([(f"  space{first.set}", "muted")], _LEAD), *ruler])
        for lane, bars in lanes.items():
            yield Row([*fit([(f"  {lane}", "muted")], _LEAD), *_lane(bars, shown, cell)])
    if len(pieces) > len(names):
        yield folded(len(pieces) - len(names), "range")


def _lane(bars: Sequence[RangeBar], pieces: Sequence[Place], cell: int) -> Iterator[Fragment]:
    def holder(piece: Place) -> RangeBar | None:
        return next(
            (own for own in bars if own.place.binding <= piece.binding <= own.place.last), None
        )

    for bar, run in groupby(pieces, holder):
        room = cell * len(list(run))
        if bar is None:
            yield from fit([(" ·", "muted")], room)
        else:
            yield from fit([(f"[{bar.label}", bar.role)], room - 1, ("━", bar.role))
            yield "▶" if bar.place.slots == 0 else "]", bar.role
