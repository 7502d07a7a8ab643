"""What a finding says of the resources that it concerns: their names, lines and histories."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import takewhile
from operator import attrgetter

from ..model.declaration import Origin
from ..model.hlsl import Annotations
from ..model.place import Place
from ..model.resource_type import UNKNOWN_TYPE
from ..model.target import SPIRV
from ..pipeline import Pipeline, StageResource
from ..prose import listed
from .finding import Location

SHOWN = 12
"""How many resources, accesses or causes a finding spells out."""


def locate(member: StageResource, label: str = "", statement: int | None = None) -> Location:
    """A resource's declaration, or one of its statements where the user's file has that."""
    stage, trace, resource = member
    place = f" at {resource.place}" if resource.place else ""
    label = label or f"{resource.label}: {resource.hlsl_type}, {resource.type.category}{place}"
    own = None if statement is None else trace.program.statement_span(statement)
    span = own or trace.program.span(resource.id)
    if statement is None and trace.code:
        statement = next(iter(trace.code.calls(resource.id)), None)
    return Location(span, label, stage, resource.id, statement)


def mention(member: StageResource, statements: Iterable[tuple[int, str]]) -> list[Location]:
    """Labelled instructions that concern a resource, where the user's file has them."""
    program = member.trace.program
    known = [(id, label) for id, label in statements if program.statement_span(id)]
    return [locate(member, label, id) for id, label in known[:SHOWN]]


def histories(pipeline: Pipeline, members: Sequence[StageResource]) -> list[str]:
    """How each got its number."""
    several = len({member.stage for member in members}) > 1
    place = members[0].resource.place
    same_request = all(
        own.origin == Origin.EXPLICIT and own.place == place for _, _, own in members
    )
    if len(labels(members)) > 1 and not several and same_request:
        return [f"{listed(labels(members))} each ask for {place}."]
    told = (
        trace.numbering.summary(resource, pipeline.titles[stage] if several else "")
        for stage, trace, resource in members[:SHOWN]
    )
    return list(dict.fromkeys(told))


def labels(members: Iterable[StageResource]) -> list[str]:
    return list(dict.fromkeys(map(attrgetter("resource.label"), members)))


def categories(members: Iterable[StageResource]) -> list[str]:
    types = (member.resource.type for member in members)
    return list(dict.fromkeys(type.category for type in types if type.hlsl != UNKNOWN_TYPE))


def known(members: Iterable[StageResource]) -> list[StageResource]:
    """Those whose descriptor type or class we know, and so can judge."""
    return [m for m in members if m.resource.type.descriptor or m.resource.type.register_class]


def register_of(member: StageResource) -> Annotations | None:
    """Its annotations, if its register is what places it on Vulkan."""
    program, resource = member.trace.program, member.resource
    written = program.declarations[resource.id].written
    if written is None or resource.is_counter or program.target != SPIRV or program.is_edited:
        return None
    own = written.annotations
    return own if own.register is not None and own.vk_binding is None else None


def by_slot(members: Iterable[StageResource]) -> dict[Place, list[StageResource]]:
    """For each slot on which a resource starts, all that are on it: ranges from below too."""
    slots: dict[Place, list[StageResource]] = {}
    ranges: list[tuple[Place, StageResource]] = []
    for member in members:
        if place := member.resource.place:
            slots.setdefault(place.start, []).append(member)
            if place.slots != 1:
                ranges.append((place, member))
    starts = sorted(slots, key=attrgetter("rank")) if ranges else []
    for place, member in ranges:
        # N ranges that reach the top would make N² pairs.
        after = bisect_right(starts, place.rank, key=attrgetter("rank"))
        for start in takewhile(place.overlaps, starts[after : after + _MOST_COVERED]):
            slots[start].append(member)
    return slots


_MOST_COVERED = 1000
