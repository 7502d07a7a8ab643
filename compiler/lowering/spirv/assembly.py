"""Spells a resource's type and name in SPIR-V assembly."""

import re
from functools import lru_cache

from ...ir.analysis.handle_types import element_name
from ...ir.types import Type
from ...model.resource_type import DIMENSIONS, IMAGE_FORMATS

EXCERPT_TITLE = "SPIR-V excerpt, resources only"


def storage_class(type: Type) -> str:
    if type.name != "spirv.VulkanBuffer":
        return "UniformConstant"
    return "Uniform" if type.numbers[0] == 2 else "StorageBuffer"


@lru_cache(maxsize=4096)
def element_types(type: Type) -> tuple[str, ...]:
    """Return the instructions that declare a descriptor's type. The last one defines `%type`."""
    if type.name == "spirv.VulkanBuffer":
        contents = type.items[0]
        if contents.kind == "array" and contents.numbers[0] == 0:
            element = spirv_id(element_name(contents.items[0]))
            return f"%items = OpTypeRuntimeArray {element}", "%type = OpTypeStruct %items"
        return (f"%type = OpTypeStruct {spirv_id(element_name(contents))}",)
    if type.name in ("spirv.Image", "spirv.SignedImage"):
        dim, *flags, format = type.numbers[:6]
        operands = [
            spirv_id(element_name(type.items[0], "Signed" in type.name)),
            DIMENSIONS[dim] if dim < len(DIMENSIONS) else dim,
            *flags,
            IMAGE_FORMATS[format] if format < len(IMAGE_FORMATS) else format,
        ]
        return (f"%type = OpTypeImage {' '.join(map(str, operands))}",)
    return (f"%type = OpType{type.name.removeprefix('spirv.')}",)


def spirv_id(name: str) -> str:
    return "%" + re.sub(r"\W+", "_", name.removeprefix("%")).strip("_")
