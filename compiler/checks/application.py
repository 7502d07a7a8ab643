"""What shaders ask of a layout or a root signature, and whether a slot gives it to them."""

from typing import NamedTuple

from ..model.application import EVERY_STAGE, Application, Slot
from ..model.place import Place
from ..model.resource_type import ResourceKind
from ..model.root_signature import RootKind
from ..model.target import Target
from ..model.vulkan import INLINE, stage_names, suits
from ..model.word import Word
from ..pipeline import Pipeline, StageResource
from ..prose import listed

_ADDRESSABLE = (
    ResourceKind.RawBuffer,
    ResourceKind.StructuredBuffer,
    ResourceKind.CBuffer,
    ResourceKind.RTAccelerationStructure,
)
"""The kinds of resource that a root descriptor, which is only an address, can stand for."""


class Demand(NamedTuple):
    """A resource that the application must bind for one type of shader."""

    member: StageResource
    shader_type: str


class Misfit(Word):
    """The ways in which a Vulkan binding can fail to suit a resource."""

    MISSING = "missing"
    TYPE = "type"
    COUNT = "count"
    STAGE = "stage"


def demands_by_application(
    pipeline: Pipeline, target: Target | None = None
) -> dict[Application, list[Demand]]:
    """Return the resources that each layout or root signature of a pipeline must bind."""
    demands: dict[Application, dict[tuple[int, int, str], Demand]] = {}
    entries = dict.fromkeys(
        (pipeline.application_of(stage, entry), stage, entry.shader_type, entry.resources)
        for stage, entry in (pipeline.entries(target) if pipeline.applications else ())
    )
    for application, stage, shader_type, resources in entries:
        if application:
            distinct = demands.setdefault(application, {})
            for member in pipeline.members(stage, sorted(resources)):
                distinct[stage, member.resource.id, shader_type] = Demand(member, shader_type)
    return {application: list(distinct.values()) for application, distinct in demands.items()}


def meets(application: Application, demand: Demand, place: Place) -> bool:
    """Say whether the application would bind the resource properly, if it were at `place`."""
    slots = application.covering(place)
    if place.register_class is None:
        return any(not misfits(slot, demand) for slot in slots)
    return any(
        slot.is_visible_to(demand.shader_type) and not why_table_needed(slot, demand.member)
        for slot in slots
    )


def misfits(slot: Slot | None, demand: Demand) -> list[Misfit]:
    """Return each way in which a Vulkan binding fails a demand. `slot` is None if it is missing."""
    if slot is None:
        return [Misfit.MISSING]
    resource = demand.member.resource
    applies = {
        Misfit.TYPE: resource.descriptor_type and not suits(slot, resource.descriptor_type),
        Misfit.COUNT: resource.count > descriptor_count(slot),
        Misfit.STAGE: not slot.is_visible_to(demand.shader_type),
    }
    return list(filter(applies.get, applies))


def descriptor_count(slot: Slot) -> int:
    """Return how many descriptors a slot holds.

    An inline uniform block is one descriptor, and its length counts bytes.
    """
    return 1 if slot.kind == INLINE else slot.length


def why_table_needed(slot: Slot, member: StageResource) -> str:
    """If the slot is a root descriptor that cannot stand for the resource, return the reason."""
    if slot.kind != RootKind.DESCRIPTOR:
        return ""
    if member.trace.counts_with(member.resource.id):
        return "has a counter"
    return "" if member.resource.type.kind in _ADDRESSABLE else "is a texture or a typed buffer"


def describe_type(slot: Slot) -> str:
    return f"{slot.kind} with {listed(slot.mutable_types)}" if slot.mutable_types else slot.kind


def describe_binding(slot: Slot) -> str:
    """Describe a binding of a Vulkan set layout."""
    count = "" if slot.length == 1 else f"{slot.length:,} × "
    stages = listed(stage_names(slot.stages)) or "no stage"
    flags = "".join(f", {flag}" for flag in slot.flags)
    return f"binding {slot.place.binding} ({count}{describe_type(slot)}, for {stages}{flags})"


def describe_parameter(slot: Slot) -> str:
    """Describe a range, a root argument or a static sampler of a root signature."""
    stages = "all stages" if slot.stages == EVERY_STAGE else f"the {listed(slot.stages)} shader"
    return f"{slot.place} ({', '.join(filter(None, [slot.name, slot.kind]))}, for {stages})"
