"""Reads a container's resources, from the part `PSV0` of a shader or `RDAT` of a library."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from ...limits import U32
from ...model.place import RegisterClass
from ...model.program import Entry
from ...model.resource_type import UNKNOWN_TYPE, ResourceKind
from .container import Blob

SHADER_KINDS = (
    *("pixel", "vertex", "geometry", "hull", "domain", "compute", "library", "raygeneration"),
    *("intersection", "anyhit", "closesthit", "miss", "callable", "mesh", "amplification", "node"),
)
_KIND_NAMES = {
    ResourceKind.Invalid: UNKNOWN_TYPE,
    ResourceKind.TypedBuffer: "Buffer",
    ResourceKind.RawBuffer: "ByteAddressBuffer",
    ResourceKind.CBuffer: "cbuffer",
    ResourceKind.TBuffer: "tbuffer",
    ResourceKind.Sampler: "SamplerState",
    ResourceKind.RTAccelerationStructure: "RaytracingAccelerationStructure",
}
_PSV_TYPES = {
    1: (RegisterClass.SAMPLER, ResourceKind.Sampler),
    2: (RegisterClass.CBV, ResourceKind.CBuffer),
    3: (RegisterClass.SRV, ResourceKind.Invalid),
    4: (RegisterClass.SRV, ResourceKind.RawBuffer),
    5: (RegisterClass.SRV, ResourceKind.StructuredBuffer),
    6: (RegisterClass.UAV, ResourceKind.Invalid),
    7: (RegisterClass.UAV, ResourceKind.RawBuffer),
    8: (RegisterClass.UAV, ResourceKind.StructuredBuffer),
    9: (RegisterClass.UAV, ResourceKind.StructuredBuffer),
}
"""Textures and typed buffers are `Invalid` here, since only newer records give their kinds."""
_PSV_WITH_COUNTER = 9
_RDAT_HAS_COUNTER = 2
_STRINGS, _INDICES, _RESOURCES, _FUNCTIONS = 1, 2, 3, 4
"""The types of the tables in `RDAT`."""


class ContainerResource(NamedTuple):
    """One resource, as either `PSV0` or `RDAT` records it."""

    name: str | None
    register_class: RegisterClass
    kind: ResourceKind
    space: int
    lower: int
    upper: int
    has_counter: bool


def kind_name(kind: ResourceKind) -> str:
    """Return HLSL's name for a kind of resource, without a prefix such as `RW`."""
    return _KIND_NAMES.get(kind, kind.name)


def shader_kind(blob: Blob, number: int) -> str:
    if number >= len(SHADER_KINDS):
        raise blob.error(f"names the shader kind {number}, which is not known here")
    return SHADER_KINDS[number]


def shader_resources(blob: Blob) -> list[ContainerResource]:
    """Read the resources of a `PSV0` part, which has no names."""
    start = 4 + blob.word(0)
    count = blob.word(start)
    stride = blob.word(start + 4) if count else 0
    resources = []
    for type, space, lower, upper, *more in blob.records(start + 8, count, stride, 4):
        if type not in _PSV_TYPES:
            raise blob.error(f"has a resource of type {type}, which is not known here")
        register_class, kind = _PSV_TYPES[type]
        kind = _kind(more[0]) if more else kind
        has_counter = type == _PSV_WITH_COUNTER
        resources.append(
            ContainerResource(None, register_class, kind, space, lower, upper, has_counter)
        )
    return resources


def library_resources(blob: Blob) -> tuple[list[ContainerResource], list[Entry]]:
    """Read the resources and the functions of an `RDAT` part. A missing table is empty."""
    parts: dict[int, Blob] = defaultdict(lambda: Blob(blob.file, blob.name, memoryview(bytes(8))))
    for (offset,) in blob.records(8, blob.word(4), 4, 1):
        parts[blob.word(offset)] = blob.part(blob.name, offset + 8, blob.word(offset + 4))

    def table(type: int, least: int) -> list[tuple[int, ...]]:
        return parts[type].records(8, parts[type].word(0), parts[type].word(4), least)

    def string(offset: int) -> str:
        text = bytes(parts[_STRINGS].data[offset : offset + 1024]).partition(b"\0")[0]
        return text.decode(errors="replace")

    @cache
    def indices(offset: int) -> frozenset[int]:
        if offset == U32:
            return frozenset()
        arrays = parts[_INDICES]
        listed = arrays.words(4 * offset + 4, min(arrays.word(4 * offset), len(resources)))
        return frozenset(index for index in listed if index < len(resources))

    resources = []
    for number, kind, _, space, lower, upper, name, flags, *_ in table(_RESOURCES, 8):
        if number >= len(RegisterClass):
            raise blob.error(f"has a resource of class {number}, which does not exist")
        register_class, has_counter = list(RegisterClass)[number], bool(flags & _RDAT_HAS_COUNTER)
        resources.append(
            ContainerResource(
                string(name), register_class, _kind(kind), space, lower, upper, has_counter
            )
        )
    entries = [
        Entry(string(name), shader_kind(blob, kind), indices(used))
        for _, name, used, _, kind, *_ in table(_FUNCTIONS, 5)
    ]
    return resources, entries


def _kind(number: int) -> ResourceKind:
    return ResourceKind(number if number < len(ResourceKind) else 0)
