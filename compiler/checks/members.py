"""Names, locates and groups the resources that a finding concerns."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import takewhile
from operator import attrgetter

from ..model.hlsl import Annotations
from ..model.place import Place
from ..model.resource_type import UNKNOWN_TYPE
from ..model.target import SPIRV
from ..pipeline import StageResource
from ..prose import listed
from .finding import Location

SHOWN = 12
"""How many resources, accesses or causes a finding spells out."""
MOST_ON_A_SLOT = 100
"""How many of the resources on one slot are compared with each other."""
_MOST_COVERED = 1000
"""How many slots one range is counted on. N ranges that reach the top would make N² pairs."""


def locate(member: StageResource, label: str = "", statement: int | None = None) -> Location:
    """Point at a statement if the user's file has it, and otherwise at the declaration."""
    stage, trace, resource = member
    place = f" at {resource.place}" if resource.place else ""
    label = label or f"{resource.label}: {resource.hlsl_type}, {resource.type.category}{place}"
    if trace.is_rebound(resource):
        label += ", after a what-if; this line is as it was read"
    span = None if statement is None else trace.program.statement_span(statement)
    if statement is None and trace.code:
        statement = next(iter(trace.code.calls(resource.id)), None)
    return Location(span or trace.program.span(resource.id), label, stage, resource.id, statement)


def mention(member: StageResource, statements: Iterable[tuple[int, str]]) -> list[Location]:
    """Point at labelled statements about a resource, less those that the user's file lacks."""
    program = member.trace.program
    written = [(id, label) for id, label in statements if program.statement_span(id)]
    return [locate(member, label, id) for id, label in written[:SHOWN]]


def labels(members: Iterable[StageResource]) -> list[str]:
    return list(dict.fromkeys(map(attrgetter("resource.label"), members)))


def listed_names(members: Sequence[StageResource]) -> str:
    """Name several resources in a sentence. A binary keeps no namespaces, so names may repeat."""
    names = labels(members)
    if len(names) == 1 < len(members):
        return f"{len(members)} resources named {names[0]}"
    return listed(names)


def categories(members: Iterable[StageResource]) -> list[str]:
    """Return the distinct descriptor types or register classes of the members."""
    types = (member.resource.type for member in members)
    return list(dict.fromkeys(type.category for type in types if type.hlsl != UNKNOWN_TYPE))


def known(members: Iterable[StageResource]) -> list[StageResource]:
    """Keep the members whose descriptor type or class is known. No others can be judged."""
    return [
        member
        for member in members
        if member.resource.type.descriptor or member.resource.type.register_class
    ]


def placing_register(member: StageResource) -> Annotations | None:
    """Return the annotations of a resource, if its register is what gives it its Vulkan binding."""
    program, annotations = member.trace.program, member.declaration.annotations
    is_rebound = program.is_edited and member.declaration.asked
    if member.resource.is_counter or program.target != SPIRV or is_rebound:
        return None
    is_by_register = annotations.register is not None and annotations.vk_binding is None
    return annotations if is_by_register else None


def by_slot(members: Iterable[StageResource]) -> dict[Place, list[StageResource]]:
    """Group the members by the slot on which they start. A range also joins the slots it covers."""
    slots: dict[Place, list[StageResource]] = {}
    ranges: list[tuple[Place, StageResource]] = []
    for member in members:
        if place := member.resource.place:
            slots.setdefault(place.start, []).append(member)
            if place.slots != 1:
                ranges.append((place, member))
    starts = sorted(slots, key=attrgetter("rank")) if ranges else []
    for place, member in ranges:
        after = bisect_right(starts, place.rank, key=attrgetter("rank"))
        for start in takewhile(place.overlaps, starts[after : after + _MOST_COVERED]):
            slots[start].append(member)
    return slots
