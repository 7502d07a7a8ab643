"""The languages that shaders are written in, and how a fix is spelled in each."""

from typing import NamedTuple


class Language(NamedTuple):
    """A source language, with the words that a fix needs in it."""

    name: str
    binding: str
    """The template of the annotation that asks for a Vulkan `{set}` and `{binding}`."""
    nonuniform: str
    """The template of the advice for indexing an `{array}` with a non-uniform value."""
    mark: str = ""
    """The function that marks an index as non-uniform."""
    has_registers: bool = False


HLSL = Language(
    "HLSL",
    "[[vk::binding({binding}, {set})]]",
    "write {array}[NonUniformResourceIndex({index})]",
    "NonUniformResourceIndex",
    True,
)
SLANG = HLSL._replace(name="Slang")
GLSL = Language(
    "GLSL",
    "layout(set = {set}, binding = {binding})",
    "write {array}[nonuniformEXT({index})]",
    "nonuniformEXT",
)
UNKNOWN = Language(
    "Source",
    "DescriptorSet {set} and Binding {binding}",
    "decorate the element of {array}, and what is loaded from it, with NonUniform",
)
WGSL = UNKNOWN._replace(name="WGSL", binding="@group({set}) @binding({binding})")
