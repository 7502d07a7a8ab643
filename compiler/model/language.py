"""The languages that shaders are written in, with the words that a fix needs of each."""

from typing import NamedTuple


class Language(NamedTuple):
    binding: str
    """How a declaration asks for a Vulkan `{set}` and `{binding}`."""
    nonuniform: str
    """How an element of an `{array}` is taken by an index that varies."""
    has_registers: bool = False


HLSL = Language(
    "[[vk::binding({binding}, {set})]]", "write {array}[NonUniformResourceIndex(index)]", True
)
"""Also Slang."""
GLSL = Language("layout(set = {set}, binding = {binding})", "write {array}[nonuniformEXT(index)]")
UNKNOWN = Language(
    "DescriptorSet {set} and Binding {binding}",
    "decorate the element of {array}, and what is loaded from it, with NonUniform",
)
WGSL = UNKNOWN._replace(binding="@group({set}) @binding({binding})")
