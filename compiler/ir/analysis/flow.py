"""Where handles go: through phi, select, calls and memory, to those who read and write."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from ..calls import Call, integer, parse_call, value_of
from ..defuse import DefUse
from ..metadata import named_nodes
from ..module import Module
from ..tokens import references
from .intrinsics import Handle, resource_intrinsic

_JOINS = frozenset({"phi", "select", "freeze", "insertvalue", "extractvalue"})
_OFFSETS = frozenset({"getelementptr", "bitcast", "addrspacecast"})
_POINTER_INTRINSICS = ("getpointer", "getbasepointer")
WRITES = re.compile(r"\.(?:store|atomic|interlocked|updatecounter)")
"""Finds, in an intrinsic's name, that it changes memory."""


class AccessKind(Enum):
    READ = auto()
    WRITE = auto()
    COUNT = auto()
    """Its counter is updated."""
    COUNTER = auto()
    """A counter's handle is made from it."""
    UNKNOWN = auto()
    """It is handed to a function whose body is unknown."""


class Access(NamedTuple):
    statement: int
    kind: AccessKind


class CounterUpdate(NamedTuple):
    id: int
    call: Call
    handle: int | None
    """The value that is counted with."""
    delta: int | None
    """None if it is not a constant."""


class Flow(DefUse):
    def __init__(self, module: Module, handles: dict[int, Handle]):
        super().__init__(module)
        self.handles = handles
        self._sources: dict[int, Sequence[int | None]] = {}
        self._accesses: dict[int, list[Access]] = {}

    def calls_to(self, intrinsic: str) -> list[int]:
        """The calls of a resource intrinsic, in the order of the text."""
        named = [c for name, c in self.callers.items() if resource_intrinsic(name)[1] == intrinsic]
        return sorted(id for calls in named for id in calls)

    @cached_property
    def counter_updates(self) -> list[CounterUpdate]:
        updates = []
        for id in self.calls_to("updatecounter"):
            call = parse_call(self.module.code[id])
            if call and len(call.arguments) == 2:
                handle, operand = map(value_of, call.arguments)
                byte = integer(operand)
                delta = None if byte is None else (byte & 0x7F) - (byte & 0x80)
                updates.append(CounterUpdate(id, call, self.module.resolve(handle, id), delta))
        return updates

    @cached_property
    def members(self) -> dict[int, list[int]]:
        """For the global that holds a cbuffer's handle, the globals that stand for its members."""
        variables = self.module.variables
        nodes = [references(" ".join(node)) for node in named_nodes(self.module, "!hlsl.cbs")]
        known = [[variables[name] for name in node if name in variables] for node in nodes]
        return {node[0]: node[1:] for node in known if node}

    def cell(self, access: int) -> int | None:
        """The global, alloca or other base pointer that a load or store goes to."""
        pointer = next(iter(self.arguments(access)[1:2]), None)
        if pointer is None:  # A constant expression, perhaps over a global.
            return next(filter(self.is_global, self.operands[access]), None)
        seen = set()
        while self.opcodes.get(pointer) in _OFFSETS and self.operands[pointer]:
            if pointer in seen:
                break
            seen.add(pointer)
            pointer = self.operands[pointer][0]
        return pointer

    def global_cell(self, access: int) -> int | None:
        """The same, if it is a global."""
        cell = self.cell(access)
        return cell if cell is not None and self.is_global(cell) else None

    def is_global(self, value: int) -> bool:
        return value >= 0 and value not in self.opcodes

    def stores_handle(self, id: int) -> bool:
        return self.opcodes.get(id) == "store" and "target(" in self.module.code[id]

    @cached_property
    def _handle_stores(self) -> dict[int | None, list[int]]:
        stores: dict[int | None, list[int]] = {}
        for id, opcode in self.opcodes.items():
            if opcode == "store" and self.stores_handle(id):
                stores.setdefault(self.cell(id), []).append(id)
        return stores

    def gives_pointer(self, id: int) -> bool:
        """Whether an instruction makes a pointer from a handle, or from another pointer."""
        callee = self.callees.get(id, "")
        made = (
            resource_intrinsic(callee)[1] in _POINTER_INTRINSICS or "llvm.structured.gep" in callee
        )
        return made or self.opcodes.get(id) == "getelementptr"

    def parameters_of(self, call: int, value: int) -> list[int]:
        """The parameters that take a value at a call of a function with a body."""
        function = self.module.functions.get(self.callees.get(call, ""))
        pairs = zip(self.arguments(call), function.parameters, strict=False) if function else ()
        return [parameter for argument, parameter in pairs if argument == value]

    def arguments_for(self, parameter: int) -> list[int | None]:
        """What each call of its function passes for a parameter; None for a constant."""
        at = self.module.parameters[~parameter].position
        return [v for call in self.callers_of(parameter) for v in self.arguments(call)[at : at + 1]]

    def callers_of(self, statement: int) -> list[int]:
        """The calls of the function that holds a statement or parameter."""
        function = self.module.function_of(statement)
        return self.callers.get(function.name, []) if function else []

    def origins(self, value: int | None, strict: bool = False) -> list[Handle]:
        """The calls that may have made a handle. Like LLVM, `strict` stops at select and load."""
        return sorted(self.nearest_origins(value, strict), key=lambda handle: handle.id)

    def nearest_origins(self, value: int | None, strict: bool = False) -> Iterator[Handle]:
        """The same, one by one, for a caller that needs only a few of what may be thousands."""
        seen: set[int] = set()
        pending: list[Iterable[int | None]] = [[value]]
        for at in chain.from_iterable(pending):
            if at is None or at in seen:
                continue
            seen.add(at)
            if at in self.handles:
                yield self.handles[at]
            elif not (strict and self.opcodes.get(at) in ("select", "load")):
                if at not in self._sources:
                    self._sources[at] = self._find_sources(at)
                pending.append(self._sources[at])

    def _find_sources(self, value: int) -> Sequence[int | None]:
        opcode = self.opcodes.get(value)
        if value < 0:
            return self.arguments_for(value)
        if opcode == "select":
            return self.arguments(value)[1:3]
        if opcode in _JOINS:
            return self.operands[value]
        if opcode == "load":
            stored = [self.arguments(s)[0] for s in self._handle_stores.get(self.cell(value), [])]
            return [v for v in stored if v not in self.handles or self._has_type(value, v)]
        if function := self.module.functions.get(self.callees.get(value, "")):
            returns = [id for id in function.body if self.opcodes.get(id) == "ret"]
            return [operand for id in returns for operand in self.operands[id]]
        return []

    def _has_type(self, load: int, handle: int | None) -> bool:
        """A buffer and its counter may share a cell; the loaded type tells them apart."""
        assert handle is not None
        wanted = self.handles[handle].ir_type.text
        return wanted.replace(" ", "") in "".join(self.module.code[load].split())

    def accesses(self, handle: int) -> list[Access]:
        """Everything that is done through a handle."""
        if handle not in self._accesses:
            found: set[Access] = set()
            seen = {(handle, "handle")}
            pending = list(seen)
            while pending:
                for reached in self._follow(handle, *pending.pop()):
                    if isinstance(reached, Access):
                        found.add(reached)
                    elif reached not in seen:
                        seen.add(reached)
                        pending.append(reached)
            self._accesses[handle] = sorted(found, key=lambda own: (own.statement, own.kind.name))
        return self._accesses[handle]

    def _follow(self, handle: int, value: int, held: str) -> Iterator[Access | tuple[int, str]]:
        """One step on from a value that is the handle, a pointer into it, or a cell holding it."""
        yield from ((member, "pointer") for member in self.members.get(value, ()))
        for user in self.users.get(value, ()):
            yield from self._follow_use(handle, user, value, held)

    def access_through(
        self, handle: int, statement: int, operand: int, is_pointer: bool
    ) -> AccessKind | None:
        """What a statement does through an operand that is a handle, or a pointer into it."""
        reached = self._follow_use(
            handle, statement, operand, "pointer" if is_pointer else "handle"
        )
        return next((own.kind for own in reached if isinstance(own, Access)), None)

    def _follow_use(
        self, handle: int, user: int, value: int, held: str
    ) -> Iterator[Access | tuple[int, str]]:
        opcode = self.opcodes[user]
        if opcode in _JOINS or opcode in _OFFSETS:
            yield user, held
        elif opcode == "ret":
            yield from ((call, held) for call in self.callers_of(user))
        elif opcode == "call":
            yield from self._follow_call(user, value, held)
        elif held == "pointer":
            yield Access(user, AccessKind.READ if opcode == "load" else AccessKind.WRITE)
        elif opcode == "load" and self._has_type(user, handle):
            yield user, "handle"
        elif opcode == "store" and held == "handle" and (cell := self.cell(user)) is not None:
            yield cell, "cell"

    def _follow_call(self, call: int, value: int, held: str) -> Iterator[Access | tuple[int, str]]:
        callee = self.callees[call]
        intrinsic = resource_intrinsic(callee)[1]
        if callee in self.module.functions:
            yield from ((parameter, held) for parameter in self.parameters_of(call, value))
        elif held == "cell" or "llvm.lifetime." in callee:
            return
        elif self.gives_pointer(call):
            yield call, "pointer"
        elif intrinsic == "casthandle":
            yield call, held
        elif call in self.handles:
            yield Access(call, AccessKind.COUNTER)
        elif intrinsic == "updatecounter":
            yield Access(call, AccessKind.COUNT)
        elif "llvm.mem" in callee:
            is_destination = self.arguments(call)[:1] == [value]
            yield Access(call, AccessKind.WRITE if is_destination else AccessKind.READ)
        elif "llvm." in callee:
            yield Access(call, AccessKind.WRITE if WRITES.search(callee) else AccessKind.READ)
        else:
            yield Access(call, AccessKind.UNKNOWN)
