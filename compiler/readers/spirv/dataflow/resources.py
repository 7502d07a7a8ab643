"""The handles of one entry point."""

from collections.abc import Iterable, Mapping, Sequence

from ....dataflow.node import Op
from ..static_use import Root
from .builder import Builder
from .values import (
    UNDEFINED,
    Index,
    Pointer,
    SpirvNode,
    Value,
    variable_indices,
)

_DESCRIPTOR_HEAP = 5128
"""With this capability, an index counts as non-uniform unless it is decorated otherwise."""


class Resources:
    """Makes the handle nodes of one entry point, as its code reaches each resource."""

    def __init__(self, builder: Builder, roots: Mapping[int, Root]):
        self._builder, self._binary = builder, builder.binary
        self._roots = roots
        self._whole: dict[int, SpirvNode] = {}
        self.handles: list[SpirvNode] = []
        self.heap_views = {
            load.at: resource for resource, root in roots.items() for load in root.heap_loads
        }
        """For each instruction that takes a descriptor from a heap, the resource that it gives."""

    def pointer_to(self, variable: int) -> Value:
        """Return the value of a variable that has a binding."""
        type = self._binary.contents(self._binary.variables[variable])
        if self._roots[variable].dimensions:
            return Pointer(variable, UNDEFINED, type)
        return Pointer(0, self.whole(variable), type)

    def is_array(self, value: Value) -> bool:
        """Say whether a value is an array of descriptors, of which none has been picked yet."""
        return isinstance(value, Pointer) and value.variable in self._roots

    def whole(self, resource: int) -> SpirvNode:
        """Return the one handle of a single resource, or a handle for an array as a whole."""
        if resource not in self._whole:
            self._whole[resource] = handle = self._handle(resource, [])
            handle.origin = self._binary.definitions[resource]
        return self._whole[resource]

    def add_untouched(self, used: Iterable[int]) -> None:
        """Give a handle to each resource that counts as used although no code reaches it."""
        for resource in sorted(set(used) - {handle.resource for handle in self.handles}):
            self.whole(resource)

    def index(self, array: Pointer, indices: Sequence[Index]) -> Pointer:
        """Index an array of descriptors.

        Once every dimension has an index, the result has a handle.
        """
        indices = (*array.indices, *indices)
        dimensions, type = self._roots[array.variable].dimensions, array.type
        if len(indices) < dimensions:
            return array._replace(indices=indices)
        for _ in range(dimensions):
            type = self._binary.part_type(type, None)
        handle = self.pick(array.variable, array._replace(indices=indices[:dimensions]))
        return Pointer(0, handle, type, indices[dimensions:])

    def pick(self, resource: int, element: Pointer) -> SpirvNode:
        """Return the handle for one element of an array or a heap."""
        indices = variable_indices(element.indices)
        handle = self._handle(resource, indices)
        handle.is_element, handle.pointer = True, element
        if not indices:
            handle.number = self._flat_index(element)
        handle.is_marked = bool(indices) and _DESCRIPTOR_HEAP in self._binary.capabilities
        return handle

    def _flat_index(self, element: Pointer) -> int:
        """Return the position of an element whose indices are all constants, counted row by row."""
        number, type = 0, element.type
        for index in element.indices:
            assert isinstance(index, int)
            number = number * self._binary.part_count(type, self._builder.constants.number) + index
            type = self._binary.part_type(type, None)
        return number

    def _handle(self, resource: int, indices: list[Value]) -> SpirvNode:
        handle = self._builder.node(Op.HANDLE, indices, 0)
        handle.resource = resource
        self.handles.append(handle)
        return handle

    def __contains__(self, variable: int) -> bool:
        return variable in self._roots
