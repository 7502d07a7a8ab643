"""The descriptors that a binary takes from the heaps of SPV_EXT_descriptor_heap."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ...model.heap import Heap
from ...model.resource_type import ResourceType
from ...reach import reachable
from .binary import Binary
from .instructions import Instruction, StorageClass
from .pointers import chain_of
from .types import DescriptorType, Types

HEAPS: dict[int | None, Heap] = {5122: Heap.SAMPLER, 5123: Heap.RESOURCE}
"""The heaps by the number of their built-in variable."""
_DATA = DescriptorType(
    ResourceType("data"), "It is plain data in the heap's memory, not a descriptor."
)


class HeapLoad(NamedTuple):
    """An instruction that turns a place in a heap into a descriptor."""

    instruction: Instruction
    descriptor: DescriptorType
    block: Instruction | None = None
    """For a buffer, the struct that it holds, if the binary says."""


def heap_loads(binary: Binary, types: Types, heap: int) -> Iterator[HeapLoad]:
    """Yield each instruction that takes a descriptor, or plain data, from a heap variable."""
    derived = reachable(heap, partial(_derived_pointers, binary))
    for pointer in sorted(id for id in derived if _points_at_heap(binary, id)):
        for user in binary.users.get(pointer, ()):
            if user.op == "BufferPointerEXT":
                block = _block(binary, user)
                storage = binary.definitions[user.type].words[0]
                yield HeapLoad(user, types.buffer(block, storage, user.result), block)
            elif user.op == "UntypedImageTexelPointerEXT":
                yield HeapLoad(user, types.opaque(binary.definitions[user.words[0]]))
            elif user.op == "Load" and binary.is_opaque(user.type):
                yield HeapLoad(user, types.opaque(types.element_of(user.type)[0]))
            elif user.op == "Load":
                yield HeapLoad(user, _DATA)


def _derived_pointers(binary: Binary, pointer: int) -> Iterator[int]:
    """Yield the pointers that are made from a pointer, and the variables that it is stored in."""
    for user in binary.users.get(pointer, ()):
        if user.op == "FunctionCall":
            pairs = zip(user.ids[1:], binary.parameters.get(user.ids[0], ()), strict=False)
            yield from (parameter for argument, parameter in pairs if argument == pointer)
        elif user.op == "ReturnValue":
            yield from (call.result for call in binary.calls_of(user.function))
        elif user.op == "Store":
            yield user.written
        elif _points_at_heap(binary, user.result):
            yield user.result


def _points_at_heap(binary: Binary, value: int) -> bool:
    instruction = binary.definitions.get(value)
    type = instruction and binary.definitions.get(instruction.type)
    if type is None or type.op != "TypeUntypedPointerKHR":
        return False
    return type.words[0] == StorageClass.UNIFORM_CONSTANT


def _block(binary: Binary, buffer: Instruction) -> Instruction | None:
    """Return the struct of a buffer. If its pointer is untyped, the first access chain tells."""
    type = binary.definitions[buffer.type]
    if type.op == "TypePointer":
        return binary.definitions[type.words[1]]
    chains = filter(None, map(chain_of, binary.users.get(buffer.result, ())))
    return next((binary.definitions[chain.type] for chain in chains if chain.type), None)
