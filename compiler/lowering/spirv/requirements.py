"""The capabilities, features and extensions that Vulkan needs for a module's resources."""

from collections.abc import Iterator, Mapping

from ...analysis.intrinsics import Handle
from ...analysis.shader import Shader
from ...ir.calls import integer
from ...model.heap import MUTABLE_EXTENSION
from ...model.resource import Resource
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


def requirements(shader: Shader, resources: Mapping[int, Resource]) -> Requirements:
    capabilities: dict[str, str] = {}
    heap_types: dict[str, set[str]] = {}
    for handle in shader.active:
        if handle.id in shader.live:
            resource = resources[shader.group_of[handle.id].id]
            for capability in _capabilities(shader, handle, resource):
                capabilities.setdefault(capability, resource.label)
            if resource.heap:
                heap_types.setdefault(resource.heap, set()).add(resource.type.category)
    features: dict[str, str] = {}
    extensions: dict[str, str] = {}
    for capability, label in capabilities.items():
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


def _capabilities(shader: Shader, handle: Handle, resource: Resource) -> Iterator[str]:
    type = handle.ir_type
    if type.name.endswith("Image") and type.numbers[:1] in ((0,), (5,)):
        yield _DIMENSION_CAPABILITIES[type.numbers[0]][handle.type.writable]
    if resource.count == 0:
        yield "RuntimeDescriptorArray"
    kind = _ARRAY_KINDS.get(resource.type.category)
    if resource.count == 1 or kind is None:
        return
    indexed = shader.indexed_by(handle)
    flagged = integer(indexed.value("nonuniform"))
    if flagged or shader.operand(indexed, "index") in shader.uniformity.marked:
        yield "ShaderNonUniform"
        yield f"{kind}ArrayNonUniformIndexing"
    elif integer(indexed.value("index")) is None:
        yield f"{kind}ArrayDynamicIndexing"
