"""The handles that a shader takes from its heaps, by the names that HLSL gives them.

A layout has one resource for each type that is taken from a heap, however many handles that is.
"""

from typing import NamedTuple

from ..model.resource import Resource
from ..trace import Trace


class HeapHandle(NamedTuple):
    id: int
    """Of the call that creates it."""
    name: str
    """Its value's, such as `%albedo`."""


def heap_handles(trace: Trace, resource: Resource) -> list[HeapHandle]:
    if not resource.heap or (code := trace.graph) is None:
        return []
    handles = code.shader.handles
    return [
        HeapHandle(id, handles[id].call.result or "(unnamed)") for id in code.calls(resource.id)
    ]


def listed_handles(trace: Trace, resource: Resource) -> list[HeapHandle]:
    """What a list shows of a resource that is no more than its handles, as on DirectX."""
    is_only_handles = resource.is_heap_view and resource.name is None
    return heap_handles(trace, resource) if is_only_handles else []
