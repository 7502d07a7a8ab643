"""The descriptor heaps, and the names of the arrays that stand for them on Vulkan."""

import re

from .word import Word

COUNTER_SUFFIX = ".counter"
MUTABLE_EXTENSION = "VK_EXT_mutable_descriptor_type"
"""The extension that lets one Vulkan binding hold descriptors of several types, as a heap does."""


class Heap(Word):
    """A descriptor heap. The members are in the order in which compilers bind the heaps."""

    RESOURCE = "ResourceDescriptorHeap"
    SAMPLER = "SamplerDescriptorHeap"
    COUNTER = "ResourceDescriptorHeap.counter"

    @property
    def noun(self) -> str:
        return f"{self.name.lower()} heap"


_HEAP_ARRAY = re.compile(rf"({Heap.RESOURCE}|{Heap.SAMPLER})(?:\.\d+)?(\.counter)?")


def heap_named(name: str | None, count: int) -> Heap | None:
    """Return the heap that an array stands for, judging by the name that legalization gave it."""
    match = _HEAP_ARRAY.fullmatch(name) if name and count == 0 else None
    if match is None:
        return None
    return Heap.COUNTER if match[2] else Heap(match[1])
