"""Stages of one pipeline that disagree. Each was numbered alone, yet they share one layout."""

from collections.abc import Iterator
from dataclasses import replace

from ..model.change import Bind
from ..model.declaration import Origin
from ..model.place import Place
from ..pipeline import Pipeline, StageResource
from ..prose import listed
from .finding import Finding, Remedy
from .members import SHOWN, by_slot, categories, histories, labels, locate
from .remedies import Remedies, combined, is_movable
from .sharing import COMBINABLE, mutable_descriptor


def check_stages(pipeline: Pipeline, remedies: Remedies) -> Iterator[Finding]:
    found = list(_disagreements(pipeline, remedies)) if len(pipeline.traces) > 1 else []
    changes = [change for finding in found for change in finding.remedy.changes]
    moving = {(stage, change.resource) for stage, change in changes if isinstance(change, Bind)}
    return (replace(f, remedy=remedies.steadied(f.remedy, moving)) for f in found)


def _disagreements(pipeline: Pipeline, remedies: Remedies) -> Iterator[Finding]:
    members = [member for stage, _ in pipeline.stages() for member in pipeline.live(stage)]
    named: dict[tuple[str, str], list[StageResource]] = {}
    for member in members:
        if name := member.resource.heap or member.resource.name:
            named.setdefault((member.trace.target, name), []).append(member)
    shifts = [trace.numbering.shift_cause(pipeline.titles[at]) for at, trace in pipeline.stages()]
    for place, slot in by_slot(members).items():
        if len(_by_stage(slot)) > 1:
            yield from _shared_slot(pipeline, remedies, place, slot, shifts)
    for (_, name), same in named.items():
        places = [{_start(member) for member in side} for side in _by_stage(same)]
        if any(other != places[0] for other in places):
            yield _mismatch(pipeline, remedies, name, same, shifts)


def _start(member: StageResource) -> Place | None:
    return member.resource.place and member.resource.place.start


def _by_stage(members: list[StageResource]) -> list[list[StageResource]]:
    sides: dict[int, list[StageResource]] = {}
    for member in members:
        sides.setdefault(member.stage, []).append(member)
    return list(sides.values())


def _causes(pipeline: Pipeline, members: list[StageResource], shifts: list[str]) -> list[str]:
    shifted = {
        m.stage: shifts[m.stage]
        for m in members
        if m.resource.origin == Origin.IMPLICIT and is_movable(m)
    }
    return [*histories(pipeline, members), *filter(None, shifted.values())]


def _shared_slot(
    pipeline: Pipeline,
    remedies: Remedies,
    slot: Place,
    members: list[StageResource],
    shifts: list[str],
) -> Iterator[Finding]:
    sides = _by_stage(members)
    # The resource that chose no number of its own comes first: its step is the cause.
    members = sorted(members, key=lambda member: member.resource.origin == Origin.EXPLICIT)
    places = {member.resource.place for member in members}
    place = places.pop() if len(places) == 1 else slot
    types = [set(categories(side)) for side in sides]
    locations = [locate(member) for member in members]
    heaps = {member.resource.heap for member in members}
    if len(heaps) == 1 and None not in heaps:
        if all(len(own) == 1 for own in types) and len(categories(members)) > 1:
            yield mutable_descriptor(members, locations)
        return
    paired = COMBINABLE.issuperset(categories(members)) and any(
        len(own) > 1 or "COMBINED_IMAGE_SAMPLER" in own for own in types
    )
    names = [{m.resource.heap or m.resource.name for m in side} - {None} for side in sides]
    if not paired and any(own != types[0] for own in types):
        code = "stage-collision"
        told = [f"{listed(categories(side))} in {pipeline.titles[side[0].stage]}" for side in sides]
        effect = "A pipeline has one layout, and no binding of it can suit both."
    elif not paired and any(own and other and not own & other for own in names for other in names):
        code = "stage-alias"
        told = [f"{listed(labels(side))} in {pipeline.titles[side[0].stage]}" for side in sides]
        effect = (
            "The types match, so nothing objects: with one layout, both read the same resource."
        )
    else:
        return
    fix = remedies.separate(members)
    if not fix.text:
        fix = Remedy(
            f"give {members[0].resource.label} one type in all stages, or two"
            " names and two bindings"
        )
    causes = [*_causes(pipeline, members, shifts), effect]
    yield Finding(code, f"{place} is {listed(told)}", labels(members), locations, causes, fix)


def _mismatch(
    pipeline: Pipeline,
    remedies: Remedies,
    name: str,
    members: list[StageResource],
    shifts: list[str],
) -> Finding:
    sides = [side[0] for side in _by_stage(members)]
    told = listed(f"{member.resource.place} in {pipeline.titles[member.stage]}" for member in sides)
    sides.sort(key=lambda member: -(member.resource.binding or 0))
    causes = _causes(pipeline, sides, shifts)
    subject = sides[0].resource.subject
    if not sides[0].resource.heap:
        fix = remedies.relocate(sides[0])
    elif pushers := _pushers(sides):
        causes += [
            f"In {pipeline.titles[m.stage]}, {m.resource.label} at {m.resource.place} pushes it up."
            for m in pushers[:SHOWN]
        ]
        fix = combined([remedies.relocate(member) for member in pushers])
    else:
        fix = Remedy(f"bind {subject} to one place in all stages")
    summary = f"{subject} is {told}"
    names = list(dict.fromkeys([name, *labels(members)]))
    return Finding("stage-mismatch", summary, names, [locate(m) for m in sides], causes, fix)


def _pushers(sides: list[StageResource]) -> list[StageResource]:
    """What lies between the lowest place of a heap and its place in each other stage."""
    lowest = sides[-1].resource.binding or 0
    return [
        StageResource(stage, trace, resource)
        for stage, trace, heap in sides
        if heap.origin == Origin.HEAP
        for resource in trace.resources.values()
        if resource.set == 0
        and not resource.heap
        and lowest <= (resource.binding or 0) < (heap.binding or 0)
    ]
