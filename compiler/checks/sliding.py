"""Completes the fixes of a pipeline, so that nothing slides into the slots that they free.

Sliding does no harm within a stage, but it sets one stage against another.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..model.change import Bind
from ..model.place import Place
from ..pipeline import Pipeline, StageResource
from .finding import Finding, Remedy
from .remedies import Remedies, bind, combined, instruction
from .ties import MOST_TIES, Key, Ties, key_of

_TOO_MANY = "first give each implicit resource its present place, or it will move down"


def steadied(pipeline: Pipeline, remedies: Remedies, findings: Sequence[Finding]) -> list[Finding]:
    planned: dict[Key, Bind] = {}
    for finding in reversed(findings):
        planned |= _destinations(finding.remedy)
    return [
        replace(own, remedy=_steady(pipeline, remedies, own.remedy, planned)) for own in findings
    ]


def _steady(
    pipeline: Pipeline, remedies: Remedies, remedy: Remedy, planned: Mapping[Key, Bind]
) -> Remedy:
    """What another fix has planned to move goes there at once, so that all the fixes agree."""
    ties, parts, bound = remedies.ties, [remedy], _destinations(remedy)
    leaving = [pipeline.member(*key) for key in bound]
    for member in leaving:
        followers = _followers(ties, member, bound)
        bound |= {key_of(own): bound[key_of(member)] for own in followers}
        leaving += followers
        sliding = ties.above(member) if _frees_its_slot(ties, member, bound) else []
        if max(len(sliding), len(parts)) > MOST_TIES:
            return remedy._replace(text=f"{_TOO_MANY}\n{remedy.text}", changes=())
        for other in sliding:
            if key_of(other) in bound:
                continue
            place = other.resource.place
            assert place, "only what has a place can slide"
            if remedy.lowers and remedy.lowers[0] == other.resource.heap:
                place = remedy.lowers[1]
                if (member.resource.binding or 0) >= place.binding:
                    continue
            move = planned.get(key_of(other))
            part = move and remedies.pin(other, other.resource.at(move.set, move.binding))
            if part and part.changes:
                leaving += [pipeline.member(*key) for key in _destinations(part)]
            else:
                part = _keep(ties, other, place)
            parts.append(part)
            bound |= _destinations(part)
    return combined(parts) if len(parts) > 1 else remedy


def _destinations(remedy: Remedy) -> dict[Key, Bind]:
    return {(stage, own.resource): own for stage, own in remedy.changes if isinstance(own, Bind)}


def _followers(ties: Ties, buffer: StageResource, bound: Mapping[Key, Bind]) -> list[StageResource]:
    """The implicit counter that goes with its buffer to another set."""
    set, numbering = bound[key_of(buffer)].set, buffer.trace.numbering
    return [
        own
        for own in ties.counters(buffer)
        if key_of(own) not in bound
        and own.resource.set != set
        and numbering.pin_through_buffer(own.resource)
    ]


def _frees_its_slot(ties: Ties, member: StageResource, bound: Mapping[Key, Bind]) -> bool:
    holders = (other for other in ties.neighbours(member) if other.stage == member.stage)
    place = member.resource.place
    return not any(key_of(own) not in bound and own.resource.place == place for own in holders)


def _keep(ties: Ties, member: StageResource, place: Place) -> Remedy:
    arrays = ties.namesakes(member) if member.resource.heap else [member]
    changes = [bind(own, place) for own in arrays if own.stage == member.stage]
    return Remedy(instruction(member, place, ", to keep it there"), changes)
