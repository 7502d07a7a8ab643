"""The SPIR-V assembly that instruction selection writes for resources."""

import re
from functools import lru_cache

from ...bindings.handle_types import DIMENSIONS, IMAGE_FORMATS, element_name
from ...ir.tokens import escape
from ...ir.types import Type
from ..step import Evidence, Excerpt

_TITLE = "SPIR-V excerpt, resources only"
_CORE_SINCE = {
    "SPV_EXT_descriptor_indexing": "core in SPIR-V 1.5",
    "VK_EXT_descriptor_indexing": "core in Vulkan 1.2",
}


def storage_class(type: Type) -> str:
    if type.name != "spirv.VulkanBuffer":
        return "UniformConstant"
    return "Uniform" if type.numbers[0] == 2 else "StorageBuffer"


@lru_cache(maxsize=4096)
def element_types(type: Type) -> tuple[str, ...]:
    """The instructions that declare one descriptor's type; the last of them defines `%type`."""
    if type.name == "spirv.VulkanBuffer":
        contents = type.items[0]
        if contents.kind == "array" and contents.numbers[0] == 0:
            element = _id(element_name(contents.items[0]))
            return f"%items = OpTypeRuntimeArray {element}", "%type = OpTypeStruct %items"
        return (f"%type = OpTypeStruct {_id(element_name(contents))}",)
    if type.name in ("spirv.Image", "spirv.SignedImage"):
        dim, *flags, format = type.numbers[:6]
        operands = [
            _id(element_name(type.items[0], "Signed" in type.name)),
            DIMENSIONS[dim] if dim < len(DIMENSIONS) else dim,
            *flags,
            IMAGE_FORMATS[format] if format < len(IMAGE_FORMATS) else format,
        ]
        return (f"%type = OpTypeImage {' '.join(map(str, operands))}",)
    return (f"%type = OpType{type.name.removeprefix('spirv.')}",)


def _id(name: str) -> str:
    return "%" + re.sub(r"\W+", "_", name.removeprefix("%")).strip("_")


def variable(e: Evidence) -> Excerpt:
    storage, length = e["storage_class"], e["length"]
    lines = [f'OpName %var "{escape(e["name"] or "")}"']
    lines += [
        f"OpDecorate %var DescriptorSet {e['set']}",
        f"OpDecorate %var Binding {e['binding']}",
    ]
    lines += e["element"]
    if length != 1:
        array = f"OpTypeArray %type %uint_{length}" if length else "OpTypeRuntimeArray %type"
        lines.append(f"%array = {array}")
    lines.append(f"%ptr = OpTypePointer {storage} {'%type' if length == 1 else '%array'}")
    lines.append(f"%var = OpVariable %ptr {storage}")
    return Excerpt(_TITLE, [(line, "") for line in lines])


def counter_update(e: Evidence) -> Excerpt:
    base, lines = _id(e["resource"]), []
    if (index := e["index"]) is not None:
        element = _id(index) if index.startswith("%") else f"%uint_{index}"
        lines.append((f"%own = OpAccessChain %ptr {base} {element}", "the buffer's index"))
        base = "%own"
    delta = f"%int_{e['delta']}".replace("-", "n")
    lines.append((f"%count = OpAccessChain %ptr_uint {base} %uint_0", "member 0"))
    lines.append((f"%old = OpAtomicIAdd %uint %count %uint_1 %uint_0 {delta}", "Device, relaxed"))
    if e["delta"] < 0:
        lines.append((f"%new = OpIAdd %uint %old {delta}", "what is left"))
    return Excerpt(_TITLE, lines)


def nonuniform(e: Evidence) -> Excerpt:
    index = _id(e["value"])
    lines = [(f"OpDecorate {index} NonUniform", "")]
    if e["indirect"]:
        index = "%index"
        lines.append((f"OpDecorate {index} NonUniform", "computed from it"))
    for array in e["arrays"][:4]:
        element = _id(array) + "_i"
        lines.append((f"OpDecorate {element} NonUniform", "and what is loaded from it"))
        lines.append((f"{element} = OpAccessChain %ptr {_id(array)} {index}", ""))
    return Excerpt(_TITLE, lines)


def needs(e: Evidence) -> Excerpt:
    lines = [(f"OpCapability {name}", label) for name, label in e["capabilities"].items()]
    for name, label in e["extensions"].items():
        code = f'OpExtension "{name}"' if name.startswith("SPV") else f"; extension {name}"
        lines.append((code, _CORE_SINCE.get(name, label)))
    lines += [(f"; feature {name}", "") for name in e["features"]]
    return Excerpt(_TITLE, lines)
