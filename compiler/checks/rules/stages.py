"""Stages of one pipeline that disagree. Each was numbered alone, yet they share one layout."""

from collections.abc import Callable, Iterator
from itertools import combinations, permutations

from ...model.declaration import Origin
from ...model.place import Place
from ...pipeline import Pipeline, StageResource
from ...prose import listed
from ..finding import Finding, Remedy, Rule, Severity
from ..identity import COMBINABLE, are_one, role
from ..members import SHOWN, by_slot, categories, histories, known, labels, locate
from ..remedies import Remedies, combined, is_movable
from ..ties import MOST_TIES
from ..visibility import are_apart, could_be_apart, is_hidden
from .sharing import (
    compatible_alias,
    image_and_sampler,
    is_bindless,
    mixed_bindless,
    mutable_descriptor,
)

STAGE_COLLISION = Rule(
    "stage-collision", Severity.ERROR, "Two modules put different descriptor types on one binding."
)
STAGE_ALIAS = Rule(
    "stage-alias", Severity.WARNING, "Two modules put different names of one type on one binding."
)
STAGE_MISMATCH = Rule(
    "stage-mismatch", Severity.WARNING, "One name, or a heap, has different places in two modules."
)
RULES = (STAGE_COLLISION, STAGE_ALIAS, STAGE_MISMATCH)


def check_stages(pipeline: Pipeline, remedies: Remedies) -> Iterator[Finding]:
    shifts = [trace.numbering.shift_cause(pipeline.titles[at]) for at, trace in pipeline.stages()]
    for members in pipeline.layouts():
        for place, slot in by_slot(known(members)).items():
            if len(slot) > 1:
                yield from _shared_slot(pipeline, remedies, place, shifts, slot)
        for name, same in _resources(members):
            places = [{_start(member) for member in side} for side in _by_stage(same)]
            if any(other != places[0] for other in places) and not _bound_apart(pipeline, same):
                yield _mismatch(pipeline, remedies, name, same, shifts)


def _resources(members: list[StageResource]) -> Iterator[tuple[str, list[StageResource]]]:
    """Each name, with the declarations of it that stand for one resource."""
    named: dict[str, list[list[StageResource]]] = {}
    for member in members:
        if name := member.resource.known_as:
            groups = named.setdefault(name, [])
            same = next((group for group in groups[:SHOWN] if are_one(group[0], member)), None)
            if same is None:
                groups.append(same := [])
            same.append(member)
    return ((name, group) for name, groups in named.items() for group in groups)


def _bound_apart(pipeline: Pipeline, members: list[StageResource]) -> bool:
    """Whether each stage has a parameter of its own for its register of a resource."""
    return all(
        own.resource.place and is_hidden(pipeline, own.resource.place, own.stage, other.stage)
        for own, other in permutations(members[:SHOWN], 2)
        if own.stage != other.stage and _start(own) != _start(other)
    ) and len(_by_stage(members)) == len(members)


def _meeting(pipeline: Pipeline, slot: Place, members: list[StageResource]) -> list[StageResource]:
    """Less those whose stage the root signature gives a register of its own."""
    if slot.register_class is None or not pipeline.applications:
        return members
    pairs = combinations({member.stage for member in members}, 2)
    meet = {stage for pair in pairs if not are_apart(pipeline, slot, *pair) for stage in pair}
    return [member for member in members if member.stage in meet]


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
    shifts: list[str],
    members: list[StageResource],
) -> Iterator[Finding]:
    members = _meeting(pipeline, slot, members)
    sides = _by_stage(members)
    if len(sides) < 2:
        return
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
    differ = any(own != types[0] for own in types)
    if differ and not COMBINABLE.issuperset(categories(members)):
        if is_bindless(members):
            yield mixed_bindless(pipeline, remedies, members)
            return
        code = STAGE_COLLISION
        summary = _summary(pipeline, place, sides, categories, "descriptor types")
        effect = "A pipeline has one layout, and no binding of it can suit both."
    elif not (strangers := _strangers(members)):
        if differ and all(len(own) == 1 for own in types):
            yield image_and_sampler(pipeline, remedies, members)
        return
    elif kind := _meant_alias(members, strangers):
        yield compatible_alias(pipeline, strangers, kind)
        return
    else:
        code = STAGE_ALIAS
        summary = _summary(pipeline, place, sides, _titled, "resources")
        effect = (
            "The types match, so nothing objects: with one layout, both read the same resource."
        )
    causes = [*_causes(pipeline, members, shifts), effect]
    causes += filter(None, [remedies.shifts.obstacle(members)])
    fix = remedies.separate(members)
    if slot.register_class and could_be_apart(pipeline, (side[0].stage for side in sides)):
        apart = f"or give each stage a root parameter of its own for {slot}, with its visibility"
        fix = fix._replace(alternative=apart)
        if not pipeline.applications:
            causes.append(
                f"It may be meant: a root signature can bind {slot} for each stage apart, by"
                " visibility. If yours does, name it with --layout."
            )
    yield Finding(code, summary, labels(members), locations, causes, fix)


def _summary(
    pipeline: Pipeline,
    place: Place | None,
    sides: list[list[StageResource]],
    describe: Callable[[list[StageResource]], list[str]],
    differing: str,
) -> str:
    """A list of lists cannot be read, so where a stage has several, each stage gets a clause."""
    titles = [pipeline.titles[side[0].stage] for side in sides]
    if all(len(describe(side)) == 1 for side in sides):
        told = (f"{describe(side)[0]} in {at}" for side, at in zip(sides, titles, strict=True))
        return f"{place} is {listed(told)}"
    told = (f"{at} has {listed(_titled(side))}" for side, at in zip(sides, titles, strict=True))
    return f"the stages put different {differing} on {place}: {'; '.join(told)}"


def _titled(side: list[StageResource]) -> list[str]:
    """With GLSL's block name, since blocks often share the name of their instance."""
    blocks = {m.resource.label: m.trace.program.declarations[m.resource.id].block for m in side}
    return [
        f"{block.name} {label}" if block and block.name not in ("", label) else label
        for label, block in blocks.items()
    ]


def _strangers(members: list[StageResource]) -> list[StageResource]:
    """The named members in one role, if two stages have none of them in common."""
    roles: dict[str, list[StageResource]] = {}
    for member in members:
        if member.resource.heap or member.resource.name:
            roles.setdefault(role(member), []).append(member)
    return next((own for own in roles.values() if not all(_agreements(own))), [])


def _agreements(members: list[StageResource]) -> Iterator[bool]:
    """For each two stages, whether they mean one resource.

    In Vulkan, a stage's several names are views of one, so a name in common settles it.
    """
    settles = all if members[0].resource.register_class else any
    for sides in combinations(_by_stage(members), 2):
        few, many = sorted((side[:MOST_TIES] for side in sides), key=len)
        yield settles(any(are_one(own, other) for other in many) for own in few)


def _meant_alias(members: list[StageResource], strangers: list[StageResource]) -> str:
    """What kind of views they are, if there is a sign that the author shares the slot."""
    if is_bindless(members):
        return "bindless"
    # Where two stages agree on an explicit binding, a third name for it is most likely a synonym.
    asked = all(m.resource.origin == Origin.EXPLICIT for m in members)
    if asked and any(_agreements(strangers)):
        return "" if any(m.trace.program.writes(m.resource.id) for m in members) else "read-only"
    return ""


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
        moves = combined([remedies.relocate(member) for member in pushers])
        lowest = sides[-1].resource.place
        fix = moves._replace(lowers=(sides[0].resource.heap, lowest)) if lowest else moves
    else:
        fix = Remedy(f"bind {subject} to one place in all stages")
    summary = f"{subject} is {told}"
    names = list(dict.fromkeys([name, *labels(members)]))
    return Finding(STAGE_MISMATCH, summary, names, [locate(m) for m in sides], causes, fix)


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
