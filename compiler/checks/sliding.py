"""Completes the fixes of a pipeline, so that nothing slides into the slots that they free.

Sliding does no harm within a stage, but it sets one stage against another.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..model.change import Bind
from ..model.declaration import Origin
from ..model.place import Place
from ..pipeline import Pipeline, StageResource
from .finding import Finding, Remedy
from .remedies import Remedies, bind, combined, instruction, is_movable
from .ties import MOST_TIES, Key, key_of
from .visibility import are_apart

_TOO_MANY = "first give each implicit resource its present place, or it will move down"


def steadied(pipeline: Pipeline, remedies: Remedies, findings: Sequence[Finding]) -> list[Finding]:
    planned: dict[Key, Place] = {}
    for finding in reversed(findings):
        for key, place in destinations(pipeline, finding.remedy).items():
            if remedies.offers.holds(pipeline.member(*key), place):
                planned[key] = place
    return [
        replace(own, remedy=_Completion(pipeline, remedies, planned, own.remedy).whole())
        for own in findings
    ]


def destinations(pipeline: Pipeline, remedy: Remedy) -> dict[Key, Place]:
    moves = ((stage, own) for stage, own in remedy.changes if isinstance(own, Bind))
    return {
        (stage, id): pipeline.member(stage, id).resource.at(set, binding)
        for stage, (id, set, binding, _) in moves
    }


class _Completion:
    """What another fix has planned to move goes there at once, so that all the fixes agree."""

    def __init__(
        self, pipeline: Pipeline, remedies: Remedies, planned: Mapping[Key, Place], remedy: Remedy
    ):
        self._pipeline = pipeline
        self._remedies = remedies
        self._ties = remedies.ties
        self._planned = planned
        self._remedy = remedy
        self._parts: list[Remedy] = []
        self._bound: dict[Key, Place] = {}
        self._leaving: list[StageResource] = []
        """It grows while it is gone through."""
        self._move(remedy)

    def whole(self) -> Remedy:
        for member in self._leaving:
            for other in self._displaced(member):
                purpose = f", to make room for {member.resource.label}"
                self._move(self._remedies.pin(other, purpose=purpose))
                if not self._parts[-1].changes:
                    return combined(self._parts)._replace(changes=())
            for counter in self._followers(member):
                self._bound[key_of(counter)] = self._bound[key_of(member)]
                self._leaving.append(counter)
            sliding = self._ties.above(member) if self._frees_its_slot(member) else []
            if max(len(sliding), len(self._parts)) > MOST_TIES:
                return self._remedy._replace(text=f"{_TOO_MANY}\n{self._remedy.text}", changes=())
            for other in sliding:
                if key_of(other) not in self._bound:
                    self._hold(other, member)
        if len(self._parts) == 1:
            return self._remedy
        return combined(self._parts)._replace(lowers=self._remedy.lowers)

    def _move(self, part: Remedy) -> None:
        moves = destinations(self._pipeline, part)
        self._parts.append(part)
        self._bound |= moves
        self._leaving += [self._pipeline.member(*key) for key in moves]

    def _hold(self, member: StageResource, leaver: StageResource) -> None:
        """Stop a resource from sliding into the slot of one that leaves."""
        place, lowers = member.resource.place, self._remedy.lowers
        assert place, "only what has a place can slide"
        if lowers and lowers[0] == member.resource.heap:
            place = lowers[1]
            if (leaver.resource.binding or 0) >= place.binding:
                return
        planned = self._planned.get(key_of(member))
        if planned and not self._arrivals(member, planned):
            part = self._remedies.pin(member, planned, ", or it would slide down")
            if part.changes:
                self._move(part)
                return
        if any(own.resource.place != place for own in self._arrivals(member, place)):
            return  # It makes room when the turn of that arrival comes.
        arrays = self._ties.namesakes(member) if member.resource.heap else [member]
        changes = [bind(own, place) for own in arrays if own.stage == member.stage]
        self._parts.append(Remedy(instruction(member, place, ", to keep it there"), changes))
        self._bound |= destinations(self._pipeline, self._parts[-1])

    def _arrivals(self, member: StageResource, place: Place) -> list[StageResource]:
        """The others that this fix puts on a place. Only an application's can be contested."""
        if not self._pipeline.applications:
            return []
        unit = set(map(key_of, self._ties.unit(member)))
        return [
            self._pipeline.member(*key)
            for key, own in self._bound.items()
            if own.overlaps(place)
            and key not in unit
            and not are_apart(self._pipeline, place, member.stage, key[0])
        ]

    def _displaced(self, member: StageResource) -> Iterator[StageResource]:
        """The implicit resources on the place that the application has for this one."""
        place = self._bound[key_of(member)]
        for own in self._ties.occupants(place) if self._pipeline.applications else ():
            if (
                key_of(own) not in self._bound
                and own.resource.origin == Origin.IMPLICIT
                and is_movable(own)
                and not are_apart(self._pipeline, place, member.stage, own.stage)
            ):
                yield own

    def _followers(self, buffer: StageResource) -> list[StageResource]:
        """The implicit counter that goes with its buffer to another set."""
        set, numbering = self._bound[key_of(buffer)].set, buffer.trace.numbering
        return [
            own
            for own in self._ties.counters(buffer)
            if key_of(own) not in self._bound
            and own.resource.set != set
            and numbering.pin_through_buffer(own.resource)
        ]

    def _frees_its_slot(self, member: StageResource) -> bool:
        return not any(
            own.stage == member.stage
            and own.resource.place == member.resource.place
            and key_of(own) not in self._bound
            for own in self._ties.neighbours(member)
        )
