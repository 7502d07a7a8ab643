"""Fixes that move a resource. Each stage's numbering says what its source can ask for, and how.

A fix must not make another fault. So it moves a resource in every stage that has it, and takes an
image's sampler along. sliding.py then holds in place what would slide into the slots that it frees.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

from ..model.change import Bind, Change
from ..model.declaration import Origin
from ..model.hlsl import GLOBALS
from ..model.place import Place
from ..model.resource import place_order
from ..model.target import SPIRV
from ..numbering.free_places import FreePlaces
from ..numbering.rules import annotation
from ..pipeline import Pipeline, StageResource
from ..prose import listed
from .finding import Remedy
from .identity import is_pair, role
from .members import SHOWN, known, labels
from .offers import Offers
from .shifts import Shifts
from .siblings import Siblings
from .ties import Key, Ties, key_of
from .visibility import are_apart


def is_movable(member: StageResource) -> bool:
    return member.trace.numbering.can_pin(member.resource)


def can_be_told(member: StageResource) -> bool:
    """Whether the source can give it another binding in its set, if only by an attribute."""
    resource, numbering = member.resource, member.trace.numbering
    return is_movable(member) or bool(
        resource.is_counter and numbering.pin_counter(resource, resource.at(0, 0))
    )


def combined(remedies: Sequence[Remedy]) -> Remedy:
    texts = list(dict.fromkeys(line for remedy in remedies for line in remedy.text.splitlines()))
    if len(texts) > SHOWN:
        texts[SHOWN:] = [f"and likewise for {len(texts) - SHOWN:,} more"]
    changes = dict.fromkeys(change for remedy in remedies for change in remedy.changes)
    return Remedy(
        "\n".join(texts), list(changes), max((own.alternative for own in remedies), default="")
    )


class Remedies:
    """One for each run of the checks, so that no two fixes suggest the same place."""

    def __init__(self, pipeline: Pipeline, siblings: Siblings):
        self._pipeline = pipeline
        self._siblings = siblings
        self._suggested: dict[tuple[Key, bool], Place] = {}
        self.ties = Ties(pipeline)
        self.offers = Offers(pipeline, self.ties)
        self.shifts = Shifts(pipeline, self.ties, self.offers, siblings)

    @cached_property
    def _free(self) -> FreePlaces:
        return self._free_besides(())

    def _free_besides(self, others: Iterable[Place]) -> FreePlaces:
        resources = [member.resource for member in self.ties.everyone]
        taken = [resource.place for resource in resources if resource.place]
        taken += [p for trace in self._pipeline.traces for p in trace.numbering.named_places()]
        taken += [slot.place for own in self._pipeline.applications for slot in own.slots]
        taken += filter(None, map(self._siblings.planned, self.ties.everyone))
        taken += [*self._suggested.values(), *others]
        return FreePlaces(taken, ((r.register_class, r.set or 0) for r in resources))

    @cached_property
    def _open_ends(self) -> dict[int | None, int]:
        """For each Vulkan set that ends in a runtime array, which must stay last, its binding."""
        live = (m.resource for m in self.ties.everyone if m.trace.program.target == SPIRV)
        tops = {own.set: own for own in sorted(live, key=place_order) if own.place and own.used}
        return {s: r.binding or 0 for s, r in tops.items() if r.count == 0 and not r.heap}

    def free_place(self, member: StageResource, own_set: bool = False) -> Place:
        """One that the application offers, if there is one."""
        if not own_set and (vacancy := self.offers.vacancy(member)):
            return member.resource.at(vacancy.set, vacancy.binding)
        unit = self.ties.unit(member)
        key = key_of(unit[0]), own_set
        if key not in self._suggested:
            planned = None if own_set else self._planned(unit)
            self._suggested[key] = planned or self._take(unit, own_set)
        return self._suggested[key]

    def _planned(self, unit: Sequence[StageResource]) -> Place | None:
        """Where another pipeline's fix moves it, if that is free in this one too."""
        place = next(filter(None, map(self._siblings.planned, unit)), None)
        return None if place is None or self.ties.occupants(place) else place

    def _take(self, unit: Sequence[StageResource], own_set: bool) -> Place:
        """A place that is free in every pipeline that uses the declaration."""
        elsewhere = self._siblings.taken(self._pipeline, unit)
        free = self._free_besides(elsewhere) if elsewhere else self._free
        widest = max((own.resource for own in unit), key=lambda own: own.count or math.inf)
        # A counter follows its buffer to another set, and is safe only in an empty one.
        crosses = len({own.resource.set for own in unit}) > 1
        place = free.take(widest, own_set or (crosses and any(map(self.ties.counters, unit))))
        if place.binding > self._open_ends.get(place.set, place.binding):
            place = free.take(widest, own_set=True)
        if elsewhere:
            self._free.reserve(place)
        return place

    def move_to_vacancy(self, members: Sequence[StageResource]) -> Remedy | None:
        """All of them, if the application has a place for each."""
        units = {key_of(self.ties.unit(own)[0]): own for own in reversed(members)}
        moving = sorted(units.values(), key=key_of)
        can_move = all(can_be_told(other) for own in moving for other in self.ties.unit(own))
        if can_move and all(map(self.offers.vacancy, moving)):
            return combined([self.pin(own) for own in moving])
        return None

    def pin(self, member: StageResource, place: Place | None = None, purpose: str = "") -> Remedy:
        """Give a resource one explicit place, in every stage that has it."""
        unit = self.ties.unit(member)
        if _would_merge(unit):
            return _one_sampler_each(unit)
        place = place or self.free_place(member)
        told: dict[str, list[StageResource]] = {}
        for own in sorted(unit, key=lambda own: own is not member):
            told.setdefault(instruction(own, place), []).append(own)
        partner = f", to keep it with {member.resource.label}"
        lines = [
            text + self._scope(members) + (partner if is_pair(member, members[0]) else purpose)
            for text, members in told.items()
        ]
        return Remedy("\n".join(lines), [bind(own, place) for own in unit])

    def _scope(self, members: list[StageResource]) -> str:
        """Which of the stages that have the name are meant."""
        stages = {member.stage for member in members}
        if {m.stage for m in self.ties.namesakes(members[0])} == stages:
            return " in every stage" if len(stages) > 1 else ""
        if len(self._pipeline.traces) == 1:
            return ""
        return f" in {listed(self._pipeline.titles[stage] for stage in sorted(stages))}"

    def relocate(self, member: StageResource, purpose: str = "") -> Remedy:
        """Move any resource, even one whose place the source cannot give."""
        stage, trace, resource = member
        owner = trace.resources.get(resource.owner or -1)
        if can_be_told(member) or owner is None or owner.heap:
            return self.pin(member, purpose=purpose)
        if not all(
            own.trace.numbering.pin_through_buffer(own.resource) for own in self.ties.unit(member)
        ):
            return self.pin(member, purpose=purpose)
        buffer = StageResource(stage, trace, owner)
        moved = self.pin(buffer, self.free_place(buffer, own_set=True), purpose)
        return Remedy(
            f"{moved.text}; {trace.numbering.pin_through_buffer(resource)}", moved.changes
        )

    def separate(self, members: Sequence[StageResource]) -> Remedy:
        """Leave one resource on a slot, and move the others, in whichever stage they are."""
        stages, place = {member.stage for member in members}, members[0].resource.place
        assert place, "they are on a slot"
        elsewhere = [
            other
            for other in known(self.ties.neighbours(members[0]))
            if other.resource.used
            and other.stage not in stages
            and self._pipeline.share_layout(members[0].stage, other.stage)
            and not are_apart(self._pipeline, place, members[0].stage, other.stage)
        ]
        units: dict[Key, StageResource] = {}
        for member in (*members, *elsewhere):
            units.setdefault(key_of(self.ties.unit(member)[0]), member)
        stays, *others = sorted(units.values(), key=self._ease_of_moving)
        if not others:
            return _one_sampler_each(self.ties.unit(stays))
        moving = sorted(others, key=lambda own: (own.stage not in stages, key_of(own)))
        also = f", since it is at {place} too, in "
        moves = combined(
            [
                self.relocate(
                    own, "" if own.stage in stages else also + self._pipeline.titles[own.stage]
                )
                for own in moving
            ]
        )
        return moves._replace(alternative=self.shifts.advice(members))

    def _ease_of_moving(self, member: StageResource) -> tuple[object, ...]:
        """What the application expects on the slot stays, and then what other pipelines use.

        It is bad to free a slot for a counter, which cannot be pinned, to slide into.
        """
        unit = self.ties.unit(member)
        return (
            not self.offers.holds(member, member.resource.place),
            not _would_merge(unit),
            all(map(can_be_told, unit)),
            not self._siblings.is_expected(self._pipeline, unit),
            self._planned(unit) is not None,
            not self._siblings.is_shared(self._pipeline, unit),
            all(can_be_told(other) for own in unit for other in self.ties.above(own)),
            len({role(own) for own in unit}) == 1,
            member.resource.origin != Origin.EXPLICIT,
            min(map(key_of, unit)),  # So that all the findings on a slot leave the same one there.
        )


def instruction(member: StageResource, place: Place, purpose: str = "") -> str:
    resource = member.resource
    if is_movable(member):
        return member.trace.numbering.pin(resource, place) + purpose
    if resource.label == GLOBALS:
        return f"put the loose variables in a cbuffer, declared {annotation(place)}{purpose}"
    if can_be_told(member):
        return member.trace.numbering.pin_counter(resource, place) + purpose
    return (
        f"in the IR, bind {resource.subject} to set {place.set}, binding {place.binding}{purpose}"
        " (HLSL has no way to say so)"
    )


def _would_merge(unit: Sequence[StageResource]) -> bool:
    """Whether one sampler ties two images together, or the reverse."""
    if len({role(member) for member in unit}) == 1 or any(m.resource.heap for m in unit):
        return False
    return len({(role(m), m.resource.name) for m in unit if m.resource.name}) > 2


def _one_sampler_each(unit: Sequence[StageResource]) -> Remedy:
    return Remedy(
        f"give each image among {listed(labels(unit))} a sampler of its own, and each such pair"
        " a binding of its own"
    )


def bind(member: StageResource, place: Place) -> tuple[int, Change]:
    return member.stage, Bind(member.resource.id, place.set, place.binding)
