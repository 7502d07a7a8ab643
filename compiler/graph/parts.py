"""The part that each statement plays in the story of a shader's resources."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from ..ir.analysis.flow import AccessKind
from ..ir.calls import RETURNS_VOID
from ..ir.tokens import references
from ..lowering.code import Code, remembered
from ..reach import reachable
from .words import SYSTEM_VALUES, short_name

MOST_HANDLES = 16
"""Behind one access. A chain of selects can put thousands behind each of thousands."""
_MEMORY = frozenset({"load", "store", "atomicrmw", "cmpxchg"})
_CONTROL = frozenset({"ret", "br", "switch", "invoke"})
_NOTABLE_CALL = re.compile(
    r'\.resource\.|input|output|outline\.(?:uniform|again)|\.id\b|llvm\.mem|interlocked|^@(?!"?llvm\.)'
)
_GROUPSHARED = "addrspace(3)"
_SPACES = {"addrspace(7)": "input", "addrspace(8)": "output", _GROUPSHARED: "groupshared"}


class Part(Enum):
    LANDMARK = auto()
    """A handle, an access, an input, an output, a branch, or a call of a function."""
    ARITHMETIC = auto()
    """It only computes a value from others."""
    PLUMBING = auto()
    """It has no counterpart in HLSL: a pointer, or a cbuffer's handle parked in its global."""


@remembered
def part_of(code: Code, id: int) -> Part:
    shader, flow = code.shader, code.shader.flow
    opcode = flow.opcodes.get(id)
    if opcode is None or id in shader.handles or opcode in _CONTROL:
        return Part.LANDMARK
    text = shader.module.code[id]
    if flow.gives_pointer(id) or opcode == "addrspacecast":
        return Part.PLUMBING
    if "target(" in text:
        parked = opcode in _MEMORY and flow.cell(id) in flow.members
        return Part.PLUMBING if parked else Part.LANDMARK
    if opcode == "call":
        notable = _NOTABLE_CALL.search(flow.callees[id]) or RETURNS_VOID.match(text)
        return Part.LANDMARK if notable else Part.ARITHMETIC
    if opcode == "load" and _GROUPSHARED in text:
        return Part.ARITHMETIC
    return Part.LANDMARK if opcode in _MEMORY else Part.ARITHMETIC


def operands_of(code: Code, id: int) -> Iterator[int]:
    """The instructions and parameters that a statement reads; for a member, its cbuffer's store.

    Convergence tokens and global variables only clutter a picture.
    """
    flow = code.shader.flow
    for value in flow.operands.get(id, ()):
        if value < 0 or value in flow.opcodes:
            if "convergence" not in flow.callees.get(value, ""):
                yield value
        elif (holder := _holders(code).get(value)) is not None and flow.opcodes[id] != "store":
            yield from (own for own in flow.users.get(holder, ()) if flow.opcodes[own] == "store")


@lru_cache(maxsize=16)
def _holders(code: Code) -> dict[int, int]:
    """For a cbuffer's global, and for each of its members, that global."""
    members = code.shader.flow.members
    return {own: holder for holder in members for own in (holder, *members[holder])}


@remembered
def accessed_by(code: Code, id: int) -> list[tuple[int, AccessKind]]:
    """The handles that a statement reads, writes or counts through: at most `MOST_HANDLES`."""
    may_access = code.shader.flow.opcodes.get(id) in (*_MEMORY, "call")
    if not may_access or part_of(code, id) != Part.LANDMARK:
        return []
    found = list(islice(_accesses(code, id), MOST_HANDLES))
    found.sort(key=lambda own: (own.through_pointer, own.operand, own.handle))
    return [(own.handle, own.kind) for own in found]


class _Access(NamedTuple):
    handle: int
    kind: AccessKind
    operand: int
    """The position of the operand that leads to the handle."""
    through_pointer: bool


def _accesses(code: Code, id: int) -> Iterator[_Access]:
    flow, seen = code.shader.flow, set()
    for at, operand in enumerate(operands_of(code, id)):
        for value in _behind_pointer(code, operand):
            is_pointer = value != operand
            for handle in flow.nearest_origins(value):
                kind = flow.access_through(handle.id, id, operand, is_pointer)
                if kind is None or kind == AccessKind.COUNTER:
                    break
                if (handle.id, kind) not in seen:
                    seen.add((handle.id, kind))
                    yield _Access(handle.id, kind, at, is_pointer)


def _behind_pointer(code: Code, start: int) -> Iterator[int]:
    """A value and, if it is a pointer, what it is made from."""
    seen: set[int] = set()
    pending: list[Iterable[int]] = [[start]]
    for value in chain.from_iterable(pending):
        if value not in seen:
            seen.add(value)
            yield value
            if part_of(code, value) == Part.PLUMBING or _carries_pointer(code, value):
                pending.append(_pointer_sources(code, value))


@remembered
def has_fixed_place(code: Code, id: int) -> bool:
    """Whether it is a load whose address depends on nothing but a handle."""
    if code.shader.flow.opcodes.get(id) != "load":
        return False

    def plumbing(value: int) -> Iterable[int]:
        is_open = value == id or part_of(code, value) == Part.PLUMBING
        return operands_of(code, value) if is_open else ()

    behind = reachable(id, plumbing) - {id}
    return all(own in code.handles or part_of(code, own) == Part.PLUMBING for own in behind)


@remembered
def interface_of(code: Code, id: int) -> str:
    """`input`, `output` or `groupshared`, for a statement that deals with one of those."""
    flow = code.shader.flow
    if (callee := flow.callees.get(id, "")).startswith("@llvm."):
        name = "input" if short_name(callee) in SYSTEM_VALUES else callee
        return next((word for word in ("input", "output") if word in name), "")
    cell = flow.global_cell(id) if flow.opcodes.get(id) in ("load", "store") else None
    if cell is None:
        return ""
    variable = code.shader.module.code[cell]
    return next((word for space, word in _SPACES.items() if space in variable), "")


@remembered
def _carries_pointer(code: Code, id: int) -> bool:
    shader = code.shader
    joins = shader.flow.opcodes.get(id) in ("phi", "select")
    return id < 0 or (joins and " ptr " in shader.module.code[id])


def _pointer_sources(code: Code, id: int) -> Iterator[int]:
    if id >= 0:
        return operands_of(code, id)
    return (value for value in code.shader.flow.arguments_for(id) if value is not None)


def onward_from(code: Code, id: int) -> list[int]:
    """Where a value goes on to without being an operand: into a function, or through a global."""
    flow = code.shader.flow
    opcode = flow.opcodes.get(id)
    if function := code.shader.module.functions.get(flow.callees.get(id, "")):
        return function.parameters
    if opcode == "ret":
        return flow.callers_of(id)
    if flow.stores_handle(id) and (cell := flow.cell(id)) is not None:
        holders = [cell, *flow.members.get(cell, ())]
        return [
            user for v in holders for user in flow.users.get(v, ()) if flow.opcodes[user] != "store"
        ]
    return []


def made_for(code: Code, id: int) -> list[int]:
    """The statements that the passes add for an instruction: beside it, or as its name."""
    history = code.history
    if not code.is_instruction(id):
        return []
    made = [edit.id for edit in history.inserted.get(id, ())]
    names = {name for _, text in history.versions.get(id, ()) for name in references(text)}
    return made + [
        history.new_globals[name] for name in sorted(names) if name in history.new_globals
    ]
