"""What a Vulkan device must offer beyond the guaranteed minimum."""

from collections.abc import Iterator

from ..bindings.target import SPIRV
from ..prose import listed
from .finding import Finding, Remedy
from .remedies import Remedies
from .scope import SHOWN, Party, Scope, by_slot, labels

_SETS = 4
_PER_STAGE = {
    "maxPerStageDescriptorSamplers": (16, {"SAMPLER", "COMBINED_IMAGE_SAMPLER"}),
    "maxPerStageDescriptorUniformBuffers": (12, {"UNIFORM_BUFFER"}),
    "maxPerStageDescriptorStorageBuffers": (4, {"STORAGE_BUFFER"}),
    "maxPerStageDescriptorSampledImages": (
        16,
        {"SAMPLED_IMAGE", "COMBINED_IMAGE_SAMPLER", "UNIFORM_TEXEL_BUFFER"},
    ),
    "maxPerStageDescriptorStorageImages": (4, {"STORAGE_IMAGE", "STORAGE_TEXEL_BUFFER"}),
}
"""Core Vulkan's minimum for each limit, and the descriptor types that count toward it."""
_PER_STAGE["maxPerStageResources"] = (
    128,
    {t for _, ts in _PER_STAGE.values() for t in ts} - {"SAMPLER"},
)


def check_limits(scope: Scope, _: Remedies) -> Iterator[Finding]:
    for module, _trace, entry in scope.entries(SPIRV):
        parties = scope.live(module, entry)
        yield from _runtime_arrays(scope, parties)
        if high := [party for party in parties if (party.resource.set or 0) >= _SETS]:
            needed = max(party.resource.set or 0 for party in high) + 1
            yield _over(scope, "maxBoundDescriptorSets", needed, _SETS, high)
        slots: dict[tuple[str | None, ...], list[list[Party]]] = {}
        for slot in by_slot(parties):
            slots.setdefault(tuple(p.resource.descriptor_type for p in slot), []).append(slot)
        for limit, (least, types) in _PER_STAGE.items():
            counting = [
                slot for held, own in slots.items() if types.intersection(held) for slot in own
            ]
            needed = sum(map(_descriptors, counting))
            if needed > least:
                yield _over(scope, limit, needed, least, [p for slot in counting for p in slot])


def _descriptors(slot: list[Party]) -> int:
    """A binding must cover its largest array; a runtime array needs at least one."""
    return (slot[0].resource.count if len(slot) == 1 else max(p.resource.count for p in slot)) or 1


def _over(scope: Scope, limit: str, needed: int, least: int, parties: list[Party]) -> Finding:
    largest = sorted(parties, key=lambda party: -party.resource.count)[: SHOWN // 4]
    names = labels(parties)
    return Finding(
        "device-limit",
        f"{limit} must be at least {needed:,}; Vulkan guarantees {least}",
        names,
        [scope.locate(party) for party in largest],
        [f"Counted: {listed(names)}. Most desktop devices allow far more."],
        Remedy(f"check VkPhysicalDeviceLimits::{limit}"),
    )


def _runtime_arrays(scope: Scope, parties: list[Party]) -> Iterator[Finding]:
    highest = {p.resource.set: p for p in sorted(parties, key=lambda p: p.resource.binding or 0)}
    for arrays in by_slot(party for party in parties if party.resource.count == 0):
        first, top = arrays[0].resource, highest[arrays[0].resource.set]
        if top.resource.binding != first.binding:
            yield Finding(
                "runtime-array-not-last",
                (
                    f"the runtime array at {first.place} lies below {top.resource.label} at"
                    f" {top.resource.place}"
                ),
                labels([*arrays, top]),
                [scope.locate(arrays[0]), scope.locate(top)],
                [
                    *scope.histories(arrays[:1]),
                    "Only a set's highest binding can have a variable descriptor count.",
                ],
                Remedy(f"give {first.place} a fixed descriptorCount in the set layout"),
            )
