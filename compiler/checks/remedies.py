"""Fixes that move a resource. Each stage's numbering says what its source can ask for, and how."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from ..model.change import Bind, Change
from ..model.declaration import Origin
from ..model.hlsl import GLOBALS
from ..model.place import NumberSpace, Place
from ..model.resource import Resource, place_order
from ..numbering.free_places import FreePlaces
from ..numbering.rules import annotation
from ..pipeline import Pipeline, StageResource
from .finding import Remedy
from .members import SHOWN
from .shifts import separating_shifts


def is_movable(member: StageResource) -> bool:
    return member.trace.numbering.can_pin(member.resource)


def combined(remedies: Sequence[Remedy]) -> Remedy:
    texts = list(dict.fromkeys(remedy.text for remedy in remedies))
    if len(texts) > SHOWN:
        texts[SHOWN:] = [f"and so on for {len(texts) - SHOWN:,} more"]
    changes = [change for remedy in remedies for change in remedy.changes]
    return Remedy("\n".join(texts), changes, max((own.alternative for own in remedies), default=""))


class Remedies:
    """One for each run of the checks, so that no two fixes suggest the same place."""

    def __init__(self, pipeline: Pipeline):
        self._pipeline = pipeline
        self._suggested: dict[object, Place] = {}

    @cached_property
    def _everyone(self) -> list[StageResource]:
        pipeline = self._pipeline
        return [member for stage, _ in pipeline.stages() for member in pipeline.members(stage)]

    @cached_property
    def _free(self) -> FreePlaces:
        resources = [member.resource for member in self._everyone]
        taken = [resource.place for resource in resources if resource.place]
        taken += [p for trace in self._pipeline.traces for p in trace.numbering.named_places()]
        return FreePlaces(taken, ((r.register_class, r.set or 0) for r in resources))

    @cached_property
    def _namesakes(self) -> dict[str | None, list[StageResource]]:
        named: dict[str | None, list[StageResource]] = defaultdict(list)
        for member in self._everyone:
            if member.resource.name:
                named[member.resource.name].append(member)
        return named

    @cached_property
    def _implicit(self) -> dict[tuple[int, NumberSpace], list[StageResource]]:
        """The implicit resources of each number space of each stage, in the order of places."""
        found: dict[tuple[int, NumberSpace], list[StageResource]] = defaultdict(list)
        for member in sorted(self._everyone, key=lambda member: place_order(member.resource)):
            if member.resource.origin == Origin.IMPLICIT and member.resource.place:
                found[member.stage, member.resource.number_space].append(member)
        return found

    def _above(self, stage: int, resource: Resource) -> list[StageResource]:
        """The highest of the implicit resources that would slide down if this one left."""
        highest = self._implicit[stage, resource.number_space][-SHOWN - 1 :]
        return [m for m in highest if (m.resource.binding or 0) > (resource.binding or 0)]

    def free_place(self, resource: Resource, own_set: bool = False) -> Place:
        key = resource.name or resource.id, resource.register_class, own_set
        if key not in self._suggested:
            self._suggested[key] = self._free.take(resource, own_set)
        return self._suggested[key]

    def pin(self, member: StageResource, place: Place | None = None) -> Remedy:
        """Give a resource one explicit place, in every stage that has it."""
        stage, trace, resource = member
        place = place or self.free_place(resource)
        others = [other for other in self._namesakes[resource.name] if other.stage != stage]
        text = trace.numbering.pin(resource, place)
        changes = [_bind(own, place) for own in (member, *others)]
        return Remedy(f"{text} in every stage" if others else text, changes)

    def steadied(self, remedy: Remedy, moving: set[tuple[int, int]]) -> Remedy:
        """Implicit resources slide into a slot that a fix frees, so pin them where they are.

        Those in `moving`, by stage and id, get their places from other fixes.
        """
        sliding = {
            member: member.resource.place
            for stage, change in remedy.changes
            if isinstance(change, Bind)
            for member in self._above(stage, self._pipeline.member(stage, change.resource).resource)
            if member.resource.place and (stage, member.resource.id) not in moving
        }
        if len(sliding) > SHOWN or not all(map(is_movable, sliding)):
            return combined([remedy, Remedy("then check again: implicit numbers will move down")])
        pins = [
            Remedy(f"{m.trace.numbering.pin(m.resource, at)}, to keep it there", [_bind(m, at)])
            for m, at in sliding.items()
        ]
        return combined([remedy, *pins])

    def relocate(self, member: StageResource) -> Remedy:
        """Move any resource, even one whose place the source cannot give."""
        stage, trace, resource = member
        if is_movable(member):
            return self.pin(member)
        if resource.is_counter and trace.numbering.pin_counter(resource, resource.at(0, 0)):
            place = self.free_place(resource)
            return Remedy(trace.numbering.pin_counter(resource, place), [_bind(member, place)])
        owner = trace.resources.get(resource.owner or -1)
        if owner and not owner.heap and (why := trace.numbering.pin_through_buffer(resource)):
            place = self.free_place(owner, own_set=True)
            moved = self.pin(StageResource(stage, trace, owner), place)
            return Remedy(f"{moved.text}; {why}", moved.changes)
        place = self.free_place(resource)
        if resource.label == GLOBALS:
            text = f"put the loose variables in a cbuffer, declared {annotation(place)}"
            return Remedy(text, [_bind(member, place)])
        text = (
            f"in the IR, bind {resource.subject} to set {place.set}, binding {place.binding};"
            " HLSL has no way to say so"
        )
        return Remedy(text, [_bind(member, place)])

    def separate(self, members: Sequence[StageResource]) -> Remedy:
        """Leave one name where it is, and move the others."""
        stays = min(members, key=self._ease_of_moving)
        names = {m.resource.heap or m.resource.name or m: m for m in members}
        del names[stays.resource.heap or stays.resource.name or stays]
        moved = combined([self.relocate(member) for member in names.values()])
        return moved._replace(
            alternative=separating_shifts(self._pipeline, members) if names else ""
        )

    def _ease_of_moving(self, member: StageResource) -> tuple[bool, bool, bool]:
        """It is bad to free a slot for a counter, which cannot be pinned, to slide into."""
        others_can_stay = all(map(is_movable, self._above(member.stage, member.resource)))
        return is_movable(member), others_can_stay, member.resource.origin != Origin.EXPLICIT


def _bind(member: StageResource, place: Place) -> tuple[int, Change]:
    return member.stage, Bind(member.resource.id, place.set, place.binding)
