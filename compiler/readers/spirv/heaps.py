"""The descriptors that a binary takes from the heaps of SPV_EXT_descriptor_heap."""

from collections.abc import Iterator
from typing import NamedTuple

from ...model.heap import Heap
from ...model.resource_type import ResourceType
from .binary import Binary
from .flow import chain_of, follow, is_opaque
from .instructions import Instruction, Storage
from .types import Typed, Types

HEAPS: dict[int | None, Heap] = {5122: Heap.SAMPLER, 5123: Heap.RESOURCE}
"""By the number of their built-in."""
_DATA = Typed(ResourceType("data"), "It is plain data in the heap's memory, not a descriptor.")


class HeapAccess(NamedTuple):
    instruction: Instruction
    """It turns a place in the heap into a descriptor."""
    pointer: int
    typed: Typed
    block: Instruction | None


def heap_accesses(binary: Binary, types: Types, heap: int) -> Iterator[HeapAccess]:
    reached = follow(binary, heap).values
    for pointer in sorted(value for value in reached if _points_at_heap(binary, value)):
        for user in binary.users.get(pointer, ()):
            if user.op == "BufferPointerEXT":
                block = _block(binary, user)
                storage = binary.definitions[user.type].words[0]
                yield HeapAccess(user, pointer, types.buffer(block, storage, user.result), block)
            elif user.op == "UntypedImageTexelPointerEXT":
                image = binary.definitions[user.words[0]]
                yield HeapAccess(user, pointer, types.opaque(image), None)
            elif user.op == "Load" and is_opaque(binary, user.type):
                yield HeapAccess(user, pointer, types.opaque(types.element_of(user.type)[0]), None)
            elif user.op == "Load":
                yield HeapAccess(user, pointer, _DATA, None)


def _points_at_heap(binary: Binary, value: int) -> bool:
    instruction = binary.definitions.get(value)
    type = instruction and binary.definitions.get(instruction.type)
    if type is None or type.op != "TypeUntypedPointerKHR":
        return False
    return type.words[0] == Storage.UNIFORM_CONSTANT


def _block(binary: Binary, buffer: Instruction) -> Instruction | None:
    """From the pointer's type; if it is untyped, from the first access chain through it."""
    type = binary.definitions[buffer.type]
    if type.op == "TypePointer":
        return binary.definitions[type.words[1]]
    chains = filter(None, map(chain_of, binary.users.get(buffer.result, ())))
    return next((binary.definitions[chain.type] for chain in chains if chain.type), None)
