"""Translates each of LLVM's handle types into the resource type that it stands for."""

import re
from functools import lru_cache

from ...model.place import RegisterClass
from ...model.resource_type import UNKNOWN_TYPE, ResourceKind, ResourceType, image_type
from ..types import Malformed, Type

_INTEGERS = {"i1": "bool", "i8": "uint8_t", "i16": "uint16_t", "i32": "uint", "i64": "uint64_t"}
_UNIFORM_STORAGE_CLASS = 2
_SHAPES = {
    "spirv.Image": (1, 6),
    "spirv.SignedImage": (1, 6),
    "spirv.VulkanBuffer": (1, 2),
    "dx.TypedBuffer": (1, 3),
    "dx.RawBuffer": (1, 2),
    "dx.Texture": (1, 4),
    "dx.MSTexture": (1, 4),
    "dx.FeedbackTexture": (0, 2),
    "dx.CBuffer": (1, 0),
    "dx.Sampler": (0, 1),
}
"""How many types, and how many numbers, each handle type takes at least."""


@lru_cache(maxsize=4096)
def handle_type(type: Type) -> ResourceType:
    """Return the resource type of a `target(...)` type. Raises `Malformed`."""
    if type.kind != "target":
        raise Malformed(f"a handle has a target type, not '{type.text}'")
    types, numbers = _SHAPES.get(type.name, (0, 0))
    if len(type.items) < types or len(type.numbers) < numbers:
        raise Malformed(f"'{type.name}' takes {types} type and {numbers} number parameters")
    known = _directx(type) if type.name.startswith("dx.") else _spirv(type)
    return known._replace(ir=type.text)


def element_name(type: Type, signed: bool = False) -> str:
    """Spell a type as HLSL would. LLVM's integers have no sign, so `signed` gives it."""
    match type.kind:
        case "vector":
            return f"{element_name(type.items[0], signed)}{type.numbers[0]}"
        case "array":
            return f"{element_name(type.items[0], signed)}[{type.numbers[0] or ''}]"
        case "named":
            return re.sub(r"^(struct\.|class\.|__cblayout_)", "", type.name)
        case "struct" | "packed":
            return "{" + ", ".join(map(element_name, type.items)) + "}"
        case "target" if type.items:
            return element_name(type.items[0])
    name = _INTEGERS.get(type.text, type.text)
    return name.removeprefix("u") if signed else name


def _spirv(type: Type) -> ResourceType:
    match type.name:
        case "spirv.Image" | "spirv.SignedImage":
            return image_type(element_name(type.items[0], "Signed" in type.name), type.numbers)
        case "spirv.SampledImage":
            return ResourceType("combined image sampler", "COMBINED_IMAGE_SAMPLER")
        case "spirv.Sampler":
            return ResourceType("SamplerState", "SAMPLER")
        case "spirv.VulkanBuffer":
            return _vulkan_buffer(type.items[0], type.numbers[0], bool(type.numbers[1]))
        case "spirv.AccelerationStructureKHR":
            return ResourceType("RaytracingAccelerationStructure", "ACCELERATION_STRUCTURE_KHR")
        case "spirv.Unknown":
            return ResourceType(UNKNOWN_TYPE)
    return ResourceType(type.name)


def _vulkan_buffer(contents: Type, storage: int, writable: bool) -> ResourceType:
    if storage == _UNIFORM_STORAGE_CLASS:
        return ResourceType(_constant_buffer(contents), "UNIFORM_BUFFER")
    if contents.kind == "array":
        name = ("RW" if writable else "") + _raw_buffer(contents.items[0])
    elif contents.text == "i32":
        name = "counter"
    else:
        name = f"buffer<{element_name(contents)}>" if writable else "tbuffer"
    return ResourceType(name, "STORAGE_BUFFER", writable=writable)


def _raw_buffer(element: Type) -> str:
    raw = element.text in ("i8", "void")
    return "ByteAddressBuffer" if raw else f"StructuredBuffer<{element_name(element)}>"


def _constant_buffer(contents: Type) -> str:
    block = "__cblayout_" in contents.text or contents.kind in ("struct", "packed")
    return "cbuffer" if block else f"ConstantBuffer<{element_name(contents)}>"


def _directx(type: Type) -> ResourceType:
    numbers = type.numbers
    match type.name:
        case "dx.CBuffer":
            name = _constant_buffer(type.items[0])
            return ResourceType(name, None, RegisterClass.CBV, ResourceKind.CBuffer)
        case "dx.TBuffer":
            return ResourceType("tbuffer", None, RegisterClass.SRV, ResourceKind.TBuffer)
        case "dx.RTAccelerationStructure":
            kind = ResourceKind.RTAccelerationStructure
            return ResourceType("RaytracingAccelerationStructure", None, RegisterClass.SRV, kind)
        case "dx.Unknown":
            return ResourceType(UNKNOWN_TYPE, None, RegisterClass.SRV)
        case "dx.Sampler":
            name = "SamplerComparisonState" if numbers[0] == 1 else "SamplerState"
            return ResourceType(name, None, RegisterClass.SAMPLER, ResourceKind.Sampler)
        case "dx.FeedbackTexture":
            kind = _kind(numbers[1])
            return ResourceType(kind.name, None, RegisterClass.UAV, kind, True)
        case "dx.RawBuffer":
            name = _raw_buffer(type.items[0])
            is_raw = name == "ByteAddressBuffer"
            kind = ResourceKind.RawBuffer if is_raw else ResourceKind.StructuredBuffer
        case "dx.TypedBuffer":
            kind = ResourceKind.TypedBuffer
            name = f"Buffer<{element_name(type.items[0], bool(numbers[2]))}>"
        case "dx.Texture" | "dx.MSTexture":
            kind = _kind(numbers[3])
            name = f"{kind.name}<{element_name(type.items[0], bool(numbers[2]))}>"
        case _:
            raise Malformed(f"'{type.name}' is not a handle type of DirectX")
    is_writable = numbers[0]
    if not is_writable:
        return ResourceType(name, None, RegisterClass.SRV, kind)
    prefix = "RasterizerOrdered" if is_rasterizer_ordered(type) else "RW"
    return ResourceType(prefix + name, None, RegisterClass.UAV, kind, True)


def is_rasterizer_ordered(type: Type) -> bool:
    return type.name in ("dx.TypedBuffer", "dx.RawBuffer", "dx.Texture") and all(type.numbers[:2])


def _kind(number: int) -> ResourceKind:
    if not 0 < number < len(ResourceKind):
        raise Malformed(f"{number} is not a resource kind of DirectX")
    return ResourceKind(number)
