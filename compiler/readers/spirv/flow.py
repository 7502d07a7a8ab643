"""Where a binary's descriptors go: through pointers, selects, calls and variables, to accesses."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from ...limits import TYPE_DEPTH
from .binary import Binary
from .instructions import UNKNOWN, VARIABLES, Instruction, Storage
from .types import ARRAYS

_POINTERS = ("TypePointer", "TypeUntypedPointerKHR")
_OPAQUE = (
    "TypeImage",
    "TypeSampler",
    "TypeSampledImage",
    "TypeAccelerationStructureKHR",
    "TypeTensorARM",
    UNKNOWN,
)
_QUERIES = ("Query", "ArrayLength", "PtrEqual", "PtrNotEqual", "PtrDiff", "Prefetch")


Effect = Enum("Effect", "READ WRITE QUERY UNKNOWN")


class Chain(NamedTuple):
    """An access chain of any kind."""

    base: int
    indices: list[int]
    type: int = 0
    """What an untyped one takes its base to be."""


def chain_of(instruction: Instruction) -> Chain | None:
    op, words = instruction.op, list(instruction.words)
    if "AccessChain" not in op:
        return None
    type = words.pop(0) if op.startswith("Untyped") and words else 0
    return Chain(words[0], words[1:], type) if words else None


def base_of(binary: Binary, pointer: int) -> tuple[int, list[int]]:
    """The pointer that access chains and copies start from, and all their indices."""
    indices: list[int] = []
    for _ in range(TYPE_DEPTH):
        instruction = binary.definitions.get(pointer)
        if instruction and (chain := chain_of(instruction)):
            pointer, indices = chain.base, chain.indices + indices
        elif instruction and instruction.op == "CopyObject" and instruction.ids:
            pointer = instruction.ids[0]
        else:
            break
    return pointer, indices


def is_opaque(binary: Binary, type: int) -> bool:
    """Whether a value of the type is a descriptor, or an array of them."""
    for _ in range(TYPE_DEPTH):
        if binary.op(type) not in ARRAYS or not binary.definitions[type].words:
            break
        type = binary.definitions[type].words[0]
    return binary.op(type) in _OPAQUE


class Reach(NamedTuple):
    values: set[int]
    """All that stand for the descriptor, or point into its memory."""
    accesses: list[tuple[Instruction, Effect]]


def follow(binary: Binary, start: int) -> Reach:
    """Everything that is done through a variable, or through a descriptor taken from one."""
    seen, accesses = {(start, False)}, set()
    pending = list(seen)
    by_place: dict[int, Instruction] = {}
    while pending:
        value, is_holder = pending.pop()
        for user in binary.users.get(value, ()):
            for outcome in _step(binary, user, value, is_holder):
                if isinstance(outcome, Effect):
                    accesses.add((user.at, outcome))
                    by_place[user.at] = user
                elif outcome not in seen:
                    seen.add(outcome)
                    pending.append(outcome)
    values = {value for value, is_holder in seen if not is_holder}
    return Reach(values, [(by_place[at], effect) for at, effect in accesses])


def _step(
    binary: Binary, user: Instruction, value: int, is_holder: bool
) -> Iterator[Effect | tuple[int, bool]]:
    """A holder is a variable in which the descriptor, or a pointer into it, has been stored."""
    if user.op == "FunctionCall":
        parameters = binary.parameters.get(user.ids[0], ())
        pairs = zip(user.ids[1:], parameters, strict=False)
        yield from ((parameter, is_holder) for argument, parameter in pairs if argument == value)
    elif user.op == "ReturnValue":
        yield from ((call.result, is_holder) for call in binary.calls_of(user.function))
    elif user.op == UNKNOWN:
        yield Effect.UNKNOWN
        yield user.result, is_holder
    elif user.written == value:
        if not is_holder:
            yield Effect.WRITE
    elif user.op == "Store" or (user.op.startswith("CopyMemory") and is_holder):
        yield from ((holder, True) for holder in _holders(binary, user.written))
    elif user.op in VARIABLES:
        yield user.result, True
    elif _carries(binary, user.type):
        yield user.result, is_holder and user.op != "Load"
    elif not is_holder:
        is_query = any(word in user.op for word in _QUERIES) and "RayQuery" not in user.op
        yield Effect.QUERY if is_query else Effect.READ


def _holders(binary: Binary, pointer: int) -> list[int]:
    """The variable behind a pointer; for a parameter, also those that its callers pass."""
    base = base_of(binary, pointer)[0]
    parameter = binary.definitions.get(base)
    if parameter is None or base not in binary.parameters.get(parameter.function, ()):
        return [base]
    at = binary.parameters[parameter.function].index(base) + 1
    passed = (id for call in binary.calls_of(parameter.function) for id in call.ids[at : at + 1])
    return [base, *(base_of(binary, id)[0] for id in passed)]


def _carries(binary: Binary, type: int) -> bool:
    """A device address that is loaded from a buffer points elsewhere."""
    if binary.op(type) in _POINTERS:
        return Storage.PHYSICAL_STORAGE_BUFFER not in binary.definitions[type].words[:1]
    return is_opaque(binary, type)
