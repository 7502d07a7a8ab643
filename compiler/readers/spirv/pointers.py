"""Takes the access chains of a binary apart."""

from typing import NamedTuple

from ...limits import TYPE_DEPTH
from .binary import Binary
from .instructions import Instruction


class AccessChain(NamedTuple):
    """The operands of an access chain, whichever of the instructions for one it is."""

    base: int
    indices: list[int]
    type: int = 0
    """For an untyped access chain, the type that it takes its base to point at."""


def chain_of(instruction: Instruction) -> AccessChain | None:
    """Return the operands of an access chain, or None for any other instruction."""
    if "AccessChain" not in instruction.op:
        return None
    words = list(instruction.words)
    type = words.pop(0) if instruction.op.startswith("Untyped") and words else 0
    return AccessChain(words[0], words[1:], type) if words else None


def base_of(binary: Binary, pointer: int) -> int:
    """Return the pointer from which access chains and copies have derived `pointer`."""
    for _ in range(TYPE_DEPTH):
        instruction = binary.definitions.get(pointer)
        if instruction and (chain := chain_of(instruction)):
            pointer = chain.base
        elif instruction and instruction.op == "CopyObject" and instruction.ids:
            pointer = instruction.ids[0]
        else:
            break
    return pointer
