"""What a Vulkan device must offer beyond the guaranteed minimum."""

from collections.abc import Iterator
from heapq import nlargest
from operator import attrgetter
from typing import NamedTuple

from ...model.target import SPIRV
from ...pipeline import Pipeline, StageResource
from ...prose import listed
from ..finding import Finding, Location, Remedy, Rule, Severity
from ..members import SHOWN, by_slot, histories, labels, locate
from ..remedies import Remedies

RUNTIME_ARRAY_NOT_LAST = Rule(
    "runtime-array-not-last",
    Severity.NOTE,
    "A runtime array cannot have a variable descriptor count.",
)
DEVICE_LIMIT = Rule("device-limit", Severity.NOTE, "The shader needs more than Vulkan guarantees.")
RULES = (RUNTIME_ARRAY_NOT_LAST, DEVICE_LIMIT)

_SETS = 4
_PUSH_LIMIT = "maxPushConstantsSize"
_PUSH_CONSTANT_BYTES = 128
_USUAL_PUSH_BYTES = 256
_PER_STAGE = {
    "maxPerStageDescriptorSamplers": (16, {"SAMPLER", "COMBINED_IMAGE_SAMPLER"}),
    "maxPerStageDescriptorUniformBuffers": (12, {"UNIFORM_BUFFER"}),
    "maxPerStageDescriptorStorageBuffers": (4, {"STORAGE_BUFFER"}),
    "maxPerStageDescriptorSampledImages": (
        16,
        {"SAMPLED_IMAGE", "COMBINED_IMAGE_SAMPLER", "UNIFORM_TEXEL_BUFFER"},
    ),
    "maxPerStageDescriptorStorageImages": (4, {"STORAGE_IMAGE", "STORAGE_TEXEL_BUFFER"}),
    "maxPerStageDescriptorInputAttachments": (4, {"INPUT_ATTACHMENT"}),
}
"""Core Vulkan's minimum for each limit, and the descriptor types that count toward it."""
_PER_STAGE["maxPerStageResources"] = (
    128,
    {t for _, ts in _PER_STAGE.values() for t in ts} - {"SAMPLER"},
)
_ACCELERATION_STRUCTURES = "maxPerStageDescriptorAccelerationStructures"
_PER_STAGE[_ACCELERATION_STRUCTURES] = 16, {"ACCELERATION_STRUCTURE_KHR"}
_PROPERTIES = {_ACCELERATION_STRUCTURES: "VkPhysicalDeviceAccelerationStructurePropertiesKHR"}
"""Where a device gives a limit, if not in `VkPhysicalDeviceLimits`."""
_COUNT = attrgetter("resource.count")
_DESCRIPTOR_TYPE = attrgetter("resource.type.descriptor")


class _Excess(NamedTuple):
    limit: str
    needed: int
    least: int
    names: list[str]
    locations: list[Location]


def check_limits(pipeline: Pipeline, _: Remedies) -> Iterator[Finding]:
    """A limit that several stages pass is given once, with the most that any of them needs."""
    excesses = list(_push_constants(pipeline))
    for stage, entry in pipeline.distinct_entries(SPIRV):
        members = pipeline.live(stage, entry)
        yield from _runtime_arrays(pipeline, members)
        excesses += _descriptor_limits(members)
    for limit in dict.fromkeys(excess.limit for excess in excesses):
        over = [excess for excess in excesses if excess.limit == limit]
        yield _device_limit(sorted(over, key=lambda excess: -excess.needed))


def _push_constants(pipeline: Pipeline) -> Iterator[_Excess]:
    for stage, trace in pipeline.stages(SPIRV):
        for block in trace.program.push_constants:
            if block.used and block.end > _PUSH_CONSTANT_BYTES:
                label = f"{block.label}: push constants up to byte {block.end:,}"
                at = Location(block.span, label, stage)
                yield _Excess(_PUSH_LIMIT, block.end, _PUSH_CONSTANT_BYTES, [block.label], [at])


def _descriptor_limits(members: list[StageResource]) -> Iterator[_Excess]:
    if high := [member for member in members if (member.resource.set or 0) >= _SETS]:
        needed = max(member.resource.set or 0 for member in high) + 1
        yield _over("maxBoundDescriptorSets", needed, _SETS, high)
    by_type: dict[tuple[str | None, ...], list[list[StageResource]]] = {}
    for slot in by_slot(members).values():
        by_type.setdefault(tuple(map(_DESCRIPTOR_TYPE, slot)), []).append(slot)
    for limit, (least, types) in _PER_STAGE.items():
        slots = [slot for held, own in by_type.items() if types.intersection(held) for slot in own]
        # A binding must cover its largest array; a runtime array needs at least one.
        needed = sum(max(map(_COUNT, slot)) or 1 for slot in slots)
        if needed > least:
            yield _over(limit, needed, least, [member for slot in slots for member in slot])


def _over(limit: str, needed: int, least: int, members: list[StageResource]) -> _Excess:
    largest = nlargest(SHOWN // 4, members, key=_COUNT)
    return _Excess(limit, needed, least, labels(members), [locate(member) for member in largest])


def _device_limit(excesses: list[_Excess]) -> Finding:
    limit, needed, least, names, _ = excesses[0]
    causes = [f"Counted: {listed(names)}."]
    fix = Remedy(f"check {_PROPERTIES.get(limit, 'VkPhysicalDeviceLimits')}::{limit}")
    if limit == _PUSH_LIMIT:
        causes.append(f"Vulkan 1.4 guarantees {_USUAL_PUSH_BYTES}, and many devices allow no more.")
        if needed > _USUAL_PUSH_BYTES:
            fix = Remedy(f"move most of {listed(names)} to a uniform buffer", (), f"or {fix.text}")
    return Finding(
        DEVICE_LIMIT,
        f"{limit} must be at least {needed:,}; Vulkan guarantees {least}",
        list(dict.fromkeys(name for excess in excesses for name in excess.names)),
        list(dict.fromkeys(at for excess in excesses for at in excess.locations)),
        causes,
        fix,
    )


def _runtime_arrays(pipeline: Pipeline, members: list[StageResource]) -> Iterator[Finding]:
    unbounded = by_slot(member for member in members if member.resource.count == 0)
    rising = sorted(members, key=attrgetter("resource.binding")) if unbounded else []
    highest = {member.resource.set: member for member in rising}
    for arrays in unbounded.values():
        first, top = arrays[0].resource, highest[arrays[0].resource.set]
        if top.resource.binding != first.binding:
            yield Finding(
                RUNTIME_ARRAY_NOT_LAST,
                (
                    f"the runtime array at {first.place} lies below {top.resource.label} at"
                    f" {top.resource.place}"
                ),
                labels([*arrays, top]),
                [locate(arrays[0]), locate(top)],
                [
                    *histories(pipeline, arrays[:1]),
                    "Only a set's highest binding can have a variable descriptor count.",
                ],
                Remedy(f"give {first.place} a fixed descriptorCount in the set layout"),
                place=first.place,
            )
