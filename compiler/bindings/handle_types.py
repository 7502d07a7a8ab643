"""Handle types as people know them: the HLSL name, the descriptor type, the register class."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..ir.types import Malformed, Type

IMAGE_FORMATS = (  # noqa: SIM905
    "Unknown Rgba32f Rgba16f R32f Rgba8 Rgba8Snorm Rg32f Rg16f R11fG11fB10f R16f "
    "Rgba16 Rgb10A2 Rg16 Rg8 R16 R8 Rgba16Snorm Rg16Snorm Rg8Snorm R16Snorm "
    "R8Snorm Rgba32i Rgba16i Rgba8i R32i Rg32i Rg16i Rg8i R16i R8i "
    "Rgba32ui Rgba16ui Rgba8ui R32ui Rgb10a2ui Rg32ui Rg16ui Rg8ui R16ui R8ui R64ui R64i"
).split()
DIMENSIONS = ("1D", "2D", "3D", "Cube", "Rect", "Buffer", "SubpassData")
REGISTER_LETTERS = {"SRV": "t", "UAV": "u", "CBV": "b", "Sampler": "s"}
"""In the order of DXIL's class numbers."""
REGISTER_CLASSES = {letter: name for name, letter in REGISTER_LETTERS.items()}
CLASS_RANKS = {None: 0} | {name: rank for rank, name in enumerate(REGISTER_LETTERS)}
"""For sorting places. Vulkan's have no class."""
RESOURCE_KINDS = (  # noqa: SIM905
    "Invalid Texture1D Texture2D Texture2DMS Texture3D TextureCube Texture1DArray Texture2DArray "
    "Texture2DMSArray TextureCubeArray TypedBuffer RawBuffer StructuredBuffer CBuffer Sampler "
    "TBuffer RTAccelerationStructure FeedbackTexture2D FeedbackTexture2DArray"
).split()

_INTEGERS = {"i1": "bool", "i8": "uint8_t", "i16": "uint16_t", "i32": "uint", "i64": "uint64_t"}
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


class HandleType(NamedTuple):
    hlsl: str
    descriptor: str | None = None
    """VkDescriptorType less its prefix."""
    register_class: str | None = None
    kind: int = 0
    """DXIL's resource kind."""
    writable: bool = False
    ir: Type | None = None
    """None for a resource that comes from a binary or a saved layout."""

    @property
    def category(self) -> str:
        """What the application must bind: the descriptor type or the register class."""
        return self.descriptor or self.register_class or "unknown"

    @property
    def is_sampler(self) -> bool:
        return self.category in ("SAMPLER", "Sampler")


@lru_cache(maxsize=4096)
def handle_type(type: Type) -> HandleType:
    if type.kind != "target":
        raise Malformed(f"a handle has a target type, not '{type.text}'")
    types, numbers = _SHAPES.get(type.name, (0, 0))
    if len(type.items) < types or len(type.numbers) < numbers:
        raise Malformed(f"'{type.name}' takes {types} type and {numbers} number parameters")
    known = _directx(type) if type.name.startswith("dx.") else _spirv(type)
    return known._replace(ir=type)


def element_name(type: Type, signed: bool = False) -> str:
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


def image_type(scalar: str, numbers: tuple[int, ...]) -> HandleType:
    """An image, from its texel's scalar and the operands of `OpTypeImage` that follow it."""
    dim, _, arrayed, multisampled, sampled, format = numbers[:6]
    writable = sampled == 2
    if dim == 6:
        return HandleType("SubpassInput" + "MS" * bool(multisampled), "INPUT_ATTACHMENT")
    # Only a known format says how many components a texel has.
    channels = re.match("Rgba|Rgb10|Rg|R11|R", IMAGE_FORMATS[format]) if format < 42 else None
    widths = {"Rgba": "4", "Rgb10": "4", "R11": "3", "Rg": "2", "R": ""}
    element = f"<{scalar}{widths[channels[0]] if channels else 'N'}>"
    if dim == 5:
        descriptor = "STORAGE_TEXEL_BUFFER" if writable else "UNIFORM_TEXEL_BUFFER"
        return HandleType(f"{'RW' * writable}Buffer{element}", descriptor, writable=writable)
    shape = DIMENSIONS[dim] if dim < len(DIMENSIONS) else ""
    name = f"{'RW' * writable}Texture{shape}{'MS' * bool(multisampled)}{'Array' * bool(arrayed)}"
    descriptor = "STORAGE_IMAGE" if writable else "SAMPLED_IMAGE"
    return HandleType(name + element.replace("<floatN>", ""), descriptor, writable=writable)


def _spirv(type: Type) -> HandleType:
    match type.name:
        case "spirv.Image" | "spirv.SignedImage":
            return image_type(element_name(type.items[0], "Signed" in type.name), type.numbers)
        case "spirv.SampledImage":
            return HandleType("combined image sampler", "COMBINED_IMAGE_SAMPLER")
        case "spirv.Sampler":
            return HandleType("SamplerState", "SAMPLER")
        case "spirv.VulkanBuffer":
            return _vulkan_buffer(type.items[0], type.numbers[0], bool(type.numbers[1]))
        case "spirv.AccelerationStructureKHR":
            return HandleType("RaytracingAccelerationStructure", "ACCELERATION_STRUCTURE_KHR")
    return HandleType(type.name)


def _vulkan_buffer(contents: Type, storage: int, writable: bool) -> HandleType:
    if storage == 2:
        return HandleType(_constant_buffer(contents), "UNIFORM_BUFFER")
    if contents.kind == "array":
        name = "RW" * writable + _raw_buffer(contents.items[0])
    elif contents.text == "i32":
        name = "counter"
    else:
        name = f"buffer<{element_name(contents)}>" if writable else "tbuffer"
    return HandleType(name, "STORAGE_BUFFER", writable=writable)


def _raw_buffer(element: Type) -> str:
    raw = element.text in ("i8", "void")
    return "ByteAddressBuffer" if raw else f"StructuredBuffer<{element_name(element)}>"


def _constant_buffer(contents: Type) -> str:
    block = "__cblayout_" in contents.text or contents.kind in ("struct", "packed")
    return "cbuffer" if block else f"ConstantBuffer<{element_name(contents)}>"


def _directx(type: Type) -> HandleType:
    numbers = type.numbers
    match type.name:
        case "dx.CBuffer":
            return HandleType(_constant_buffer(type.items[0]), None, "CBV", 13)
        case "dx.Sampler":
            name = "SamplerComparisonState" if numbers[0] == 1 else "SamplerState"
            return HandleType(name, None, "Sampler", 14)
        case "dx.FeedbackTexture":
            return HandleType(_kind_name(numbers[1]), None, "UAV", numbers[1], True)
        case "dx.RawBuffer":
            name = _raw_buffer(type.items[0])
            kind = 11 if name == "ByteAddressBuffer" else 12
        case "dx.TypedBuffer":
            name, kind = f"Buffer<{element_name(type.items[0], bool(numbers[2]))}>", 10
        case "dx.Texture" | "dx.MSTexture":
            kind = numbers[3]
            name = f"{_kind_name(kind)}<{element_name(type.items[0], bool(numbers[2]))}>"
        case _:
            raise Malformed(f"'{type.name}' is not a handle type of DirectX")
    writable = bool(numbers[0])
    prefix = "RasterizerOrdered" if is_rasterizer_ordered(type) else "RW" * writable
    return HandleType(prefix + name, None, "UAV" if writable else "SRV", kind, writable)


def is_rasterizer_ordered(type: Type) -> bool:
    return type.name in ("dx.TypedBuffer", "dx.RawBuffer", "dx.Texture") and all(type.numbers[:2])


def _kind_name(kind: int) -> str:
    if not 0 < kind < len(RESOURCE_KINDS):
        raise Malformed(f"{kind} is not a resource kind of DirectX")
    return RESOURCE_KINDS[kind]
