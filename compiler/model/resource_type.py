"""A resource's type as people know it: the HLSL name, the descriptor type, the register class."""

import re
from enum import IntEnum
from typing import NamedTuple

from .place import RegisterClass

IMAGE_FORMATS = (  # noqa: SIM905
    "Unknown Rgba32f Rgba16f R32f Rgba8 Rgba8Snorm Rg32f Rg16f R11fG11fB10f R16f "
    "Rgba16 Rgb10A2 Rg16 Rg8 R16 R8 Rgba16Snorm Rg16Snorm Rg8Snorm R16Snorm "
    "R8Snorm Rgba32i Rgba16i Rgba8i R32i Rg32i Rg16i Rg8i R16i R8i "
    "Rgba32ui Rgba16ui Rgba8ui R32ui Rgb10a2ui Rg32ui Rg16ui Rg8ui R16ui R8ui R64ui R64i"
).split()
DIMENSIONS = ("1D", "2D", "3D", "Cube", "Rect", "Buffer", "SubpassData")
UNKNOWN_TYPE = "unknown type"
"""The type name of a descriptor from a heap whose type an outline cannot work out."""
_WIDTHS = {"Rgba": "4", "Rgb10": "4", "R11": "3", "Rg": "2", "R": ""}


class ResourceKind(IntEnum):
    """The resource kinds of DXIL, with its names and numbers."""

    Invalid = 0
    Texture1D = 1
    Texture2D = 2
    Texture2DMS = 3
    Texture3D = 4
    TextureCube = 5
    Texture1DArray = 6
    Texture2DArray = 7
    Texture2DMSArray = 8
    TextureCubeArray = 9
    TypedBuffer = 10
    RawBuffer = 11
    StructuredBuffer = 12
    CBuffer = 13
    Sampler = 14
    TBuffer = 15
    RTAccelerationStructure = 16
    FeedbackTexture2D = 17
    FeedbackTexture2DArray = 18


class ResourceType(NamedTuple):
    """The type of a resource. It has a descriptor type for Vulkan, or a class for DirectX."""

    hlsl: str
    descriptor: str | None = None
    """The name of the VkDescriptorType, without its prefix."""
    register_class: RegisterClass | None = None
    kind: ResourceKind = ResourceKind.Invalid
    writable: bool = False
    ir: str | None = None
    """The type as the compiler's IR spells it, if that is known."""

    @property
    def category(self) -> str:
        """What the application must bind: the descriptor type or the register class."""
        return self.descriptor or self.register_class or "unknown"

    @property
    def is_sampler(self) -> bool:
        return self.descriptor == "SAMPLER" or self.register_class == RegisterClass.SAMPLER


def image_type(scalar: str, numbers: tuple[int, ...]) -> ResourceType:
    """Return the type of an image from its sampled type and the later operands of `OpTypeImage`."""
    dim, _, arrayed, multisampled, sampled, format = numbers[:6]
    writable = sampled == 2
    prefix = "RW" if writable else ""
    samples = "MS" if multisampled else ""
    if dim == 6:
        return ResourceType(f"SubpassInput{samples}", "INPUT_ATTACHMENT")
    # Only a known format says how many components a texel has.
    format_name = IMAGE_FORMATS[format] if format < len(IMAGE_FORMATS) else ""
    channels = re.match("|".join(_WIDTHS), format_name)
    element = f"<{scalar}{_WIDTHS[channels[0]] if channels else 'N'}>"
    if dim == 5:
        descriptor = "STORAGE_TEXEL_BUFFER" if writable else "UNIFORM_TEXEL_BUFFER"
        return ResourceType(f"{prefix}Buffer{element}", descriptor, writable=writable)
    shape = DIMENSIONS[dim] if dim < len(DIMENSIONS) else ""
    name = f"{prefix}Texture{shape}{samples}{'Array' if arrayed else ''}"
    descriptor = "STORAGE_IMAGE" if writable else "SAMPLED_IMAGE"
    return ResourceType(name + element.replace("<floatN>", ""), descriptor, writable=writable)
