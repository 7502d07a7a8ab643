"""Rules about what a Vulkan device must offer beyond the guaranteed minimum."""

from collections.abc import Iterator
from heapq import nlargest
from operator import attrgetter
from typing import NamedTuple

from ...model.application import Application
from ...model.binding_flags import UPDATE_AFTER_BIND
from ...model.target import SPIRV
from ...model.vulkan import COMBINED
from ...pipeline import Pipeline, StageResource
from ...prose import listed
from ..causes import placement_causes
from ..finding import Finding, Location, Rule, Severity
from ..members import by_slot, labels, locate

RUNTIME_ARRAY_NOT_LAST = Rule(
    "runtime-array-not-last",
    Severity.NOTE,
    "A runtime array cannot have a variable descriptor count.",
    advises_layout=True,
    plural=(
        "the runtime arrays at {places} each lie below another binding of their set",
        "give {places} a fixed descriptorCount in the set layout",
    ),
)
DEVICE_LIMIT = Rule("device-limit", Severity.NOTE, "The shader needs more than Vulkan guarantees.")
RULES = RUNTIME_ARRAY_NOT_LAST, DEVICE_LIMIT


class _Limit(NamedTuple):
    """A limit of a Vulkan device, with the minimum that the specification guarantees."""

    name: str
    guaranteed: int
    types: tuple[str, ...] = ()
    """The descriptor types that count toward the limit."""
    in_vulkan_1_4: int = 0
    """The guarantee of Vulkan 1.4, if that is higher."""
    after_bind: int = 0
    """The guarantee of the limit's counterpart for update-after-bind sets, if that is higher."""
    properties: str = "VkPhysicalDeviceLimits"


_AFTER_BIND = 500_000
_SETS = _Limit("maxBoundDescriptorSets", 4, in_vulkan_1_4=7)
_PUSH_CONSTANTS = _Limit("maxPushConstantsSize", 128, in_vulkan_1_4=256)
_SAMPLED = "SAMPLED_IMAGE", COMBINED, "UNIFORM_TEXEL_BUFFER"
_STORAGE = "STORAGE_IMAGE", "STORAGE_TEXEL_BUFFER"
_RESOURCES = "UNIFORM_BUFFER", "STORAGE_BUFFER", "INPUT_ATTACHMENT", *_SAMPLED, *_STORAGE
_PER_STAGE = (
    _Limit("maxPerStageDescriptorSamplers", 16, ("SAMPLER", COMBINED), after_bind=_AFTER_BIND),
    _Limit("maxPerStageDescriptorUniformBuffers", 12, ("UNIFORM_BUFFER",), in_vulkan_1_4=15),
    _Limit("maxPerStageDescriptorStorageBuffers", 4, ("STORAGE_BUFFER",), after_bind=_AFTER_BIND),
    _Limit("maxPerStageDescriptorSampledImages", 16, _SAMPLED, after_bind=_AFTER_BIND),
    _Limit("maxPerStageDescriptorStorageImages", 4, _STORAGE, after_bind=_AFTER_BIND),
    _Limit("maxPerStageDescriptorInputAttachments", 4, ("INPUT_ATTACHMENT",)),
    _Limit("maxPerStageResources", 128, _RESOURCES, in_vulkan_1_4=200, after_bind=_AFTER_BIND),
    _Limit(
        "maxPerStageDescriptorAccelerationStructures",
        16,
        ("ACCELERATION_STRUCTURE_KHR",),
        after_bind=_AFTER_BIND,
        properties="VkPhysicalDeviceAccelerationStructurePropertiesKHR",
    ),
)
_LARGEST_SHOWN = 3
_count_of = attrgetter("resource.count")
_descriptor_type_of = attrgetter("resource.type.descriptor")


class _Excess(NamedTuple):
    """How much of a limit one stage needs, where that is more than Vulkan guarantees."""

    limit: _Limit
    needed: int
    names: list[str]
    locations: list[Location]


def check_limits(pipeline: Pipeline) -> Iterator[Finding]:
    """Report exceeded device limits, and runtime arrays that are not last in their set.

    A limit that several stages exceed is reported once, with the most that any stage needs.
    """
    excesses = list(_push_constant_excesses(pipeline))
    for stage, entry in pipeline.distinct_entries(SPIRV):
        members = pipeline.live(stage, entry)
        yield from _runtime_arrays(pipeline, members)
        excesses += _descriptor_excesses(members, pipeline.application_of(stage, entry))
    for limit in dict.fromkeys(excess.limit for excess in excesses):
        of_limit = [excess for excess in excesses if excess.limit == limit]
        yield _device_limit(sorted(of_limit, key=lambda excess: -excess.needed))


def _push_constant_excesses(pipeline: Pipeline) -> Iterator[_Excess]:
    for stage, trace in pipeline.stages(SPIRV):
        for block in trace.program.push_constants:
            if block.used and block.end > _PUSH_CONSTANTS.guaranteed:
                label = f"{block.label}: push constants up to byte {block.end:,}"
                location = Location(block.span, label, stage)
                yield _Excess(_PUSH_CONSTANTS, block.end, [block.label], [location])


def _descriptor_excesses(
    members: list[StageResource], layout: Application | None
) -> Iterator[_Excess]:
    if high := [member for member in members if (member.resource.set or 0) >= _SETS.guaranteed]:
        yield _excess(_SETS, max(member.resource.set or 0 for member in high) + 1, high)
    slots_by_types: dict[tuple[str | None, ...], list[list[StageResource]]] = {}
    # A set that is updated after it is bound counts toward other limits, which are far higher.
    bindings = layout.slots if layout else ()
    exempt_sets = {binding.place.set for binding in bindings if UPDATE_AFTER_BIND in binding.flags}
    counted_members = (member for member in members if member.resource.set not in exempt_sets)
    for slot in by_slot(counted_members).values():
        slots_by_types.setdefault(tuple(map(_descriptor_type_of, slot)), []).append(slot)
    for limit in _PER_STAGE:
        counted = [
            slot
            for types, slots in slots_by_types.items()
            if any(type in limit.types for type in types)
            for slot in slots
        ]
        # A binding must cover its largest array, and a runtime array needs at least one descriptor.
        needed = sum(max(map(_count_of, slot)) or 1 for slot in counted)
        if needed > limit.guaranteed:
            yield _excess(limit, needed, [member for slot in counted for member in slot])


def _excess(limit: _Limit, needed: int, members: list[StageResource]) -> _Excess:
    largest = nlargest(_LARGEST_SHOWN, members, key=_count_of)
    return _Excess(limit, needed, labels(members), [locate(member) for member in largest])


def _device_limit(greatest_first: list[_Excess]) -> Finding:
    limit, needed, names, _ = greatest_first[0]
    causes, advice = [f"Counted: {listed(names)}."], [f"check {limit.properties}::{limit.name}"]
    if limit == _PUSH_CONSTANTS:
        causes.append(
            f"Vulkan 1.4 guarantees {limit.in_vulkan_1_4}, and many devices allow no more."
        )
        if needed > limit.in_vulkan_1_4:
            advice.insert(0, f"move most of {listed(names)} to a uniform buffer")
    if needed <= limit.in_vulkan_1_4:
        advice.append(f"require Vulkan 1.4, which guarantees {limit.in_vulkan_1_4}")
    if needed <= limit.after_bind:
        advice.append(
            "create the set layouts with UPDATE_AFTER_BIND_POOL, for which a device with"
            f" descriptorIndexing guarantees {limit.after_bind:,}"
        )
    return Finding(
        DEVICE_LIMIT,
        f"{limit.name} must be at least {needed:,}; Vulkan guarantees {limit.guaranteed}",
        list(dict.fromkeys(name for excess in greatest_first for name in excess.names)),
        list(dict.fromkeys(location for excess in greatest_first for location in excess.locations)),
        causes,
        advice=advice,
    )


def _runtime_arrays(pipeline: Pipeline, members: list[StageResource]) -> Iterator[Finding]:
    unbounded = by_slot(member for member in members if member.resource.count == 0)
    rising = sorted(members, key=attrgetter("resource.binding")) if unbounded else []
    highest_in_set = {member.resource.set: member for member in rising}
    for place, arrays in unbounded.items():
        top = highest_in_set[place.set]
        if top.resource.binding != place.binding:
            yield Finding(
                RUNTIME_ARRAY_NOT_LAST,
                f"the runtime array at {place} lies below {top.resource.label} at"
                f" {top.resource.place}",
                labels([*arrays, top]),
                [locate(arrays[0]), locate(top)],
                [
                    *placement_causes(pipeline, arrays[:1]),
                    "Only a set's highest binding can have a variable descriptor count.",
                ],
                advice=[f"give {place} a fixed descriptorCount in the set layout"],
                place=place,
            )
