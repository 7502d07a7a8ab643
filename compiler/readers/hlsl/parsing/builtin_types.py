"""Describes the numeric types of HLSL, and the resource types of shader model 6.8."""

import re
from functools import lru_cache
from typing import NamedTuple

from ....model.resource_type import ResourceKind
from .types import HlslType

_NUMERIC = re.compile(
    r"(bool|int|uint|dword|half|float|double|min1[026](?:float|int|uint)"
    r"|(?:u?int|float)(?:16|32|64)_t|u?int8_t4_packed)(?:([1-4])(?:x([1-4]))?)?"
)
_WHOLE = frozenset({"bool", "int", "uint", "dword", "int32_t", "uint32_t", "int64_t", "uint64_t"})
POINTER = "vk::BufferPointer"
_OTHERS = frozenset(
    {"void", "vector", "matrix", "string", "auto", "RayDesc", "RayQuery", POINTER}
    | {"BuiltInTriangleIntersectionAttributes", "BuiltInTrianglePositions"}
)
_SAME_AS = {
    "dword": "uint",
    "bool": "uint",
    "int32_t": "int",
    "uint32_t": "uint",
    "float32_t": "float",
    "float64_t": "double",
    "int8_t4_packed": "uint",
    "uint8_t4_packed": "uint",
}


class Shape(NamedTuple):
    """The scalar type and the dimensions of a scalar, a vector or a matrix."""

    scalar: str
    rows: int = 1
    columns: int = 0
    """The number of columns is 0 for a scalar or a vector."""


class ResourceClass(NamedTuple):
    """What the name of a resource type says: its kind, its register letter and its counter."""

    kind: ResourceKind
    letter: str
    is_ordered: bool = False
    """Whether the type is rasterizer ordered."""
    has_counter: bool = False
    always_counts: bool = False
    """Whether the type always has a counter, as append and consume buffers do."""


def _resource_classes() -> dict[str, ResourceClass]:
    kind = ResourceKind
    readable = {texture.name: texture for texture in kind if texture.name.startswith("Texture")}
    readable |= {
        "Buffer": kind.TypedBuffer,
        "ByteAddressBuffer": kind.RawBuffer,
        "StructuredBuffer": kind.StructuredBuffer,
    }
    classes = {}
    for name, readable_kind in readable.items():
        counts = readable_kind == kind.StructuredBuffer
        classes[name] = ResourceClass(readable_kind, "t")
        classes[f"RW{name}"] = ResourceClass(readable_kind, "u", has_counter=counts)
        classes[f"RasterizerOrdered{name}"] = ResourceClass(readable_kind, "u", True, counts)
        if name.startswith("Texture"):
            sampled = f"vk::Sampled{name.replace('Cube', 'CUBE')}"
            classes[sampled] = ResourceClass(readable_kind, "t")
    queue = ResourceClass(kind.StructuredBuffer, "u", has_counter=True, always_counts=True)
    for names, shared_class in {
        "AppendStructuredBuffer ConsumeStructuredBuffer": queue,
        "cbuffer ConstantBuffer": ResourceClass(kind.CBuffer, "b"),
        "tbuffer TextureBuffer": ResourceClass(kind.TBuffer, "t"),
        "sampler SamplerState SamplerComparisonState": ResourceClass(kind.Sampler, "s"),
        "RaytracingAccelerationStructure": ResourceClass(kind.RTAccelerationStructure, "t"),
        "FeedbackTexture2D": ResourceClass(kind.FeedbackTexture2D, "u"),
        "FeedbackTexture2DArray": ResourceClass(kind.FeedbackTexture2DArray, "u"),
        "SubpassInput": ResourceClass(kind.Texture2D, "t"),
        "SubpassInputMS": ResourceClass(kind.Texture2DMS, "t"),
    }.items():
        classes |= dict.fromkeys(names.split(), shared_class)
    return classes


RESOURCE_CLASSES = _resource_classes()


def resource_class(type: HlslType) -> ResourceClass | None:
    return None if type.struct else RESOURCE_CLASSES.get(type.name)


@lru_cache(maxsize=1024)
def holds_resources(type: HlslType) -> bool:
    return resource_class(type) is not None or any(
        holds_resources(field_type) for _, field_type in type.fields()
    )


@lru_cache(maxsize=1024)
def holds_data(type: HlslType) -> bool:
    if type.struct:
        return any(holds_data(field_type) for _, field_type in type.fields())
    return resource_class(type) is None


@lru_cache(maxsize=1024)
def is_builtin_type(name: str) -> bool:
    return name in _OTHERS or name in RESOURCE_CLASSES or _NUMERIC.fullmatch(name) is not None


def is_whole_number(type: HlslType) -> bool:
    return type.name in _WHOLE and not type.lengths


def shape_of(type: HlslType) -> Shape | None:
    if type.name in ("vector", "matrix"):
        scalar = shape_of(type.contents) if type.contents else None
        sizes = [argument for argument in type.arguments if isinstance(argument, int)]
        rows, columns, *_ = *sizes, 4, 4  # A size that is left out is 4.
        name = scalar.scalar if scalar else "float"
        return Shape(name, max(rows, 1), max(columns, 1) if type.name == "matrix" else 0)
    return _shape_named(type.name)


def swizzle_type(type: HlslType, letters: str) -> HlslType | None:
    """Return the type of a swizzle such as `.xy` of a scalar or a vector."""
    shape = None if type.lengths or not type.is_concrete else shape_of(type)
    if shape is None or shape.columns or len(letters) > 4:
        return None
    scalar = "bool" if type.name.startswith("bool") else shape.scalar
    return HlslType(f"{scalar}{len(letters)}" if len(letters) > 1 else scalar)


@lru_cache(maxsize=1024)
def _shape_named(name: str) -> Shape | None:
    if match := _NUMERIC.fullmatch(name):
        return Shape(_SAME_AS.get(match[1], match[1]), int(match[2] or 1), int(match[3] or 0))
    return None
