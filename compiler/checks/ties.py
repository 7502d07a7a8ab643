"""What ties resources together when one moves: a name, a sampler, or a compiler's numbering."""

from bisect import bisect_right
from collections import defaultdict
from functools import cached_property

from ..model.declaration import Origin
from ..model.place import NumberSpace, Place
from ..model.resource import place_order
from ..pipeline import Pipeline, StageResource
from .identity import are_one, is_pair
from .pairs import Pairs

Key = tuple[int, int]
"""A stage, and a resource's id in it."""
MOST_TIES = 100
"""How many resources on one slot, or above it, are looked at."""


def key_of(member: StageResource) -> Key:
    return member.stage, member.resource.id


class Ties:
    def __init__(self, pipeline: Pipeline):
        self._pipeline = pipeline
        self.pairs = Pairs(pipeline)
        self._units: dict[Key, list[StageResource]] = {}

    @cached_property
    def everyone(self) -> list[StageResource]:
        pipeline = self._pipeline
        return [member for stage, _ in pipeline.stages() for member in pipeline.members(stage)]

    @cached_property
    def _named(self) -> dict[str | None, list[StageResource]]:
        named: dict[str | None, list[StageResource]] = defaultdict(list)
        for member in self.everyone:
            if name := member.resource.known_as:
                named[name].append(member)
        return named

    @cached_property
    def _slots(self) -> dict[Place | None, list[StageResource]]:
        slots: dict[Place | None, list[StageResource]] = defaultdict(list)
        for member in self.everyone:
            if place := member.resource.place:
                slots[place.start].append(member)
        return slots

    @cached_property
    def _ranges(self) -> list[StageResource]:
        return [own for own in self.everyone if (has := own.resource.place) and has.slots != 1]

    @cached_property
    def _floating(self) -> dict[tuple[int, NumberSpace], list[StageResource]]:
        """What the compiler places, in each number space of each stage, in the order of places."""
        found: dict[tuple[int, NumberSpace], list[StageResource]] = defaultdict(list)
        for member in sorted(self.everyone, key=lambda member: place_order(member.resource)):
            if member.resource.origin != Origin.EXPLICIT and member.resource.place:
                found[member.stage, member.resource.number_space].append(member)
        return found

    @cached_property
    def _counters(self) -> dict[tuple[int, int | None], list[StageResource]]:
        counters: dict[tuple[int, int | None], list[StageResource]] = defaultdict(list)
        for member in self.everyone:
            counters[member.stage, member.resource.owner].append(member)
        return counters

    def namesakes(self, member: StageResource) -> list[StageResource]:
        """In all stages, itself among them. A heap's arrays count as having its name."""
        return self._named[member.resource.known_as]

    def neighbours(self, member: StageResource) -> list[StageResource]:
        """Those that start on its slot, in all stages."""
        place = member.resource.place
        return self._slots[place and place.start][:MOST_TIES]

    def occupants(self, place: Place) -> list[StageResource]:
        """Those that have any of a place's slots, in all stages."""
        near = [*self._slots[place], *self._ranges] if place.slots == 1 else self.everyone
        return [own for own in near if (has := own.resource.place) and has.overlaps(place)]

    def has_strangers(self, member: StageResource) -> bool:
        """Whether a different resource is used on any of its slots."""
        place, unit = member.resource.place, set(map(key_of, self.unit(member)))
        others = self.occupants(place) if place else []
        return any(own.resource.used and key_of(own) not in unit for own in others)

    def counters(self, buffer: StageResource) -> list[StageResource]:
        return self._counters[key_of(buffer)]

    def above(self, member: StageResource) -> list[StageResource]:
        """What may slide down if this one leaves. Of too many, just enough to show that."""
        floating = self._floating[member.stage, member.resource.number_space]
        own = member.resource.binding or 0
        start = bisect_right(floating, own, key=lambda other: other.resource.binding or 0)
        return floating[start : start + MOST_TIES + 1]

    def unit(self, member: StageResource) -> list[StageResource]:
        """What must move as one: the resource in each stage, and an image with its sampler."""
        if key_of(member) not in self._units:
            unit, seen = [member], {key_of(member)}
            for own in unit:
                for other in self._tied_to(own):
                    if key_of(other) not in seen:
                        seen.add(key_of(other))
                        unit.append(other)
            self._units.update(dict.fromkeys(seen, unit))
        return self._units[key_of(member)]

    def _tied_to(self, member: StageResource) -> list[StageResource]:
        stage, _, resource = member
        neighbours = self.neighbours(member)
        tied = [
            other
            for other in (*self.namesakes(member)[:MOST_TIES], *neighbours)
            if (other.stage != stage or resource.heap)
            and self._pipeline.share_layout(stage, other.stage)
            and are_one(member, other)
        ]
        if not resource.used or resource.heap:  # A heap is half of no pair.
            return tied
        partners = (other for other in neighbours if other.resource.used and is_pair(member, other))
        return tied + [
            other
            for other in partners
            if other.stage == stage
            and not other.resource.heap
            and self.pairs.is_meant(member, other)
        ]
