"""The languages that shaders are written in, and how a fix is spelled in each."""

from typing import NamedTuple


class Language(NamedTuple):
    binding: str
    """The template of the annotation that asks for a Vulkan `{set}` and `{binding}`."""
    nonuniform: str
    """The template of the advice for indexing an `{array}` with a non-uniform value."""
    mark: str = ""
    """The function that marks an index as non-uniform."""
    has_registers: bool = False


HLSL = Language(
    "[[vk::binding({binding}, {set})]]",
    "write {array}[NonUniformResourceIndex(index)]",
    "NonUniformResourceIndex",
    True,
)
"""Slang is spelled the same way."""
GLSL = Language(
    "layout(set = {set}, binding = {binding})",
    "write {array}[nonuniformEXT(index)]",
    "nonuniformEXT",
)
UNKNOWN = Language(
    "DescriptorSet {set} and Binding {binding}",
    "decorate the element of {array}, and what is loaded from it, with NonUniform",
)
WGSL = UNKNOWN._replace(binding="@group({set}) @binding({binding})")
