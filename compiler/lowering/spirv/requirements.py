"""Lists the capabilities, features and extensions that Vulkan needs for a module's resources."""

from collections.abc import Iterator, Mapping

from ...dataflow.accesses import Action, accesses_through
from ...ir.analysis.intrinsics import Handle
from ...ir.calls import integer
from ...model.heap import MUTABLE_EXTENSION
from ...model.resource import Resource
from ...model.resource_type import IMAGE_FORMATS
from ...readers.llvm.program import ProgramIr
from .selection_steps import Requirements

_ARRAY_KINDS = {
    "UNIFORM_TEXEL_BUFFER": "UniformTexelBuffer",
    "STORAGE_TEXEL_BUFFER": "StorageTexelBuffer",
    "SAMPLED_IMAGE": "SampledImage",
    "STORAGE_IMAGE": "StorageImage",
    "INPUT_ATTACHMENT": "InputAttachment",
    "COMBINED_IMAGE_SAMPLER": "SampledImage",
    "SAMPLER": "SampledImage",
    "STORAGE_BUFFER": "StorageBuffer",
    "UNIFORM_BUFFER": "UniformBuffer",
}
_DIMENSION_CAPABILITIES = {5: ("SampledBuffer", "ImageBuffer"), 0: ("Sampled1D", "Image1D")}
_VULKAN_1_0 = {
    f"{kind}ArrayDynamicIndexing"
    for kind in ("UniformBuffer", "SampledImage", "StorageBuffer", "StorageImage")
}
_BASIC_FORMATS = {
    *("Unknown", "Rgba32f", "Rgba16f", "R32f", "Rgba8", "Rgba8Snorm"),
    *("Rgba32i", "Rgba16i", "Rgba8i", "R32i", "Rgba32ui", "Rgba16ui", "Rgba8ui", "R32ui"),
}
"""The image formats that every shader may name."""
_WITHOUT_FORMAT = {
    Action.READ: "StorageImageReadWithoutFormat",
    Action.WRITE: "StorageImageWriteWithoutFormat",
    Action.ATOMIC: "StorageImageWriteWithoutFormat",
}
_FORMAT_FEATURES = {
    "Int64ImageEXT": "shaderImageInt64Atomics",
    **{
        name: f"shader{name}" for name in ("StorageImageExtendedFormats", *_WITHOUT_FORMAT.values())
    },
}


def requirements(ir: ProgramIr, resources: Mapping[int, Resource]) -> Requirements:
    """Return the step that lists what the live handles need of Vulkan."""
    shader = ir.shader
    capabilities: dict[str, str] = {}
    heap_types: dict[str, set[str]] = {}
    for handle in shader.active:
        if handle.id in shader.live:
            resource = resources[shader.group_of[handle.id].id]
            for capability in _capabilities(ir, handle, resource):
                capabilities.setdefault(capability, resource.label)
            if resource.heap:
                heap_types.setdefault(resource.heap, set()).add(resource.type.category)
    features: dict[str, str] = {}
    extensions: dict[str, str] = {}
    for capability, label in capabilities.items():
        if capability in _FORMAT_FEATURES:
            features[_FORMAT_FEATURES[capability]] = label
            if capability == "Int64ImageEXT":
                extensions["SPV_EXT_shader_image_int64"] = label
                extensions["VK_EXT_shader_image_atomic_int64"] = label
            continue
        if capability.endswith("Indexing"):
            features[f"shader{capability}"] = label
        elif capability == "RuntimeDescriptorArray":
            features["runtimeDescriptorArray"] = label
        else:
            continue
        if capability not in _VULKAN_1_0:
            extensions.setdefault("SPV_EXT_descriptor_indexing", label)
            extensions.setdefault("VK_EXT_descriptor_indexing", label)
    for heap, types in heap_types.items():
        if len(types) > 1:
            features["mutableDescriptorType"] = extensions[MUTABLE_EXTENSION] = heap
    return Requirements(capabilities, features, extensions)


def _format_capabilities(ir: ProgramIr, handle: Handle) -> Iterator[str]:
    """Yield the capabilities that an image needs for its format, or for having none."""
    number = handle.ir_type.numbers[5]
    format = IMAGE_FORMATS[number] if number < len(IMAGE_FORMATS) else "Unknown"
    if format.startswith("R64"):
        yield "Int64ImageEXT"
    elif format not in _BASIC_FORMATS:
        yield "StorageImageExtendedFormats"
    elif format == "Unknown" and handle.type.writable:
        for node in ir.dataflow.nodes_for([handle.id]):
            for _, action in accesses_through(ir.dataflow, node):
                if action in _WITHOUT_FORMAT:
                    yield _WITHOUT_FORMAT[action]


def _capabilities(ir: ProgramIr, handle: Handle, resource: Resource) -> Iterator[str]:
    """Yield the capabilities that one handle needs, for its type and for its index."""
    shader, type = ir.shader, handle.ir_type
    if type.name.endswith("Image") and type.numbers and type.numbers[0] in _DIMENSION_CAPABILITIES:
        sampled, storage = _DIMENSION_CAPABILITIES[type.numbers[0]]
        yield storage if handle.type.writable else sampled
    if type.name in ("spirv.Image", "spirv.SignedImage"):
        yield from _format_capabilities(ir, handle)
    if resource.count == 0:
        yield "RuntimeDescriptorArray"
    kind = _ARRAY_KINDS.get(resource.type.category)
    if resource.count == 1 or kind is None:
        return
    indexed = shader.indexed_by(handle)
    flagged = integer(indexed.value("nonuniform"))
    if flagged or shader.operand(indexed, "index") in shader.flow.marked:
        yield "ShaderNonUniform"
        yield f"{kind}ArrayNonUniformIndexing"
    elif integer(indexed.value("index")) is None:
        yield f"{kind}ArrayDynamicIndexing"
