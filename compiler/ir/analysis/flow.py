"""Follows a handle back to its calls as LLVM's passes do, through phis, calls and memory."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from ...reach import shortest_paths
from ..calls import Call, integer, parse_call, value_of
from ..defuse import DefUse
from ..metadata import named_nodes
from ..module import Module
from ..tokens import references
from .intrinsics import Handle, resource_intrinsic

_JOINS = frozenset({"phi", "select", "freeze", "insertvalue", "extractvalue"})
_OFFSETS = frozenset({"getelementptr", "bitcast", "addrspacecast"})
_POINTER_INTRINSICS = ("getpointer", "getbasepointer")


class CounterUpdate(NamedTuple):
    """One call of `updatecounter`."""

    id: int
    call: Call
    handle: int | None
    """The value that holds the handle whose counter moves."""
    delta: int | None
    """The amount by which the counter moves, or None if that is not a constant."""


class Flow(DefUse):
    """The def-use chains of a module, with what is known about its handles and their memory."""

    def __init__(self, module: Module, handles: dict[int, Handle]):
        super().__init__(module)
        self.handles = handles
        self._sources: dict[int, Sequence[int | None]] = {}

    def calls_to(self, intrinsic: str) -> list[int]:
        """Return the calls of a resource intrinsic, in the order of the text."""
        named = [
            calls
            for name, calls in self.callers.items()
            if resource_intrinsic(name)[1] == intrinsic
        ]
        return sorted(id for calls in named for id in calls)

    @cached_property
    def counter_updates(self) -> list[CounterUpdate]:
        updates = []
        for id in self.calls_to("updatecounter"):
            call = parse_call(self.module.code[id])
            if call and len(call.arguments) == 2:
                handle, operand = map(value_of, call.arguments)
                byte = integer(operand)
                delta = None if byte is None else (byte & 0x7F) - (byte & 0x80)  # A signed i8.
                updates.append(CounterUpdate(id, call, self.module.resolve(handle, id), delta))
        return updates

    @cached_property
    def marked(self) -> dict[int, int]:
        """The values that derive from a `nonuniformindex` call, through any operands.

        Each maps to its operand on the shortest way back to the call, and the call maps to itself.
        """
        return shortest_paths(
            self.calls_to("nonuniformindex"), lambda value: self.users.get(value, ())
        )

    @cached_property
    def members(self) -> dict[int, list[int]]:
        """For the global that holds a cbuffer's handle, the globals that stand for its members."""
        variables = self.module.variables
        nodes = [references(" ".join(node)) for node in named_nodes(self.module, "!hlsl.cbs")]
        known = [[variables[name] for name in node if name in variables] for node in nodes]
        return {node[0]: node[1:] for node in known if node}

    def cell(self, access: int) -> int | None:
        """Return the global, the alloca or the other base pointer that a load or store goes to."""
        pointer = next(iter(self.arguments(access)[1:2]), None)
        if pointer is None:  # A constant expression, perhaps over a global.
            return next(filter(self.is_global, self.operands[access]), None)
        seen = set()
        while self.opcodes.get(pointer) in _OFFSETS and self.operands[pointer]:
            if pointer in seen:  # In an unreachable block, an instruction may use its own result.
                break
            seen.add(pointer)
            pointer = self.operands[pointer][0]
        return pointer

    def global_cell(self, access: int) -> int | None:
        """Return the global that a load or store goes to, or None if it goes elsewhere."""
        cell = self.cell(access)
        return cell if cell is not None and self.is_global(cell) else None

    def is_global(self, value: int) -> bool:
        return value >= 0 and value not in self.opcodes

    def stores_handle(self, id: int) -> bool:
        return self.opcodes.get(id) == "store" and "target(" in self.module.code[id]

    @cached_property
    def handle_stores(self) -> dict[int | None, list[int]]:
        """The stores of a handle, by the cell that they go to."""
        stores: dict[int | None, list[int]] = {}
        for id, opcode in self.opcodes.items():
            if opcode == "store" and self.stores_handle(id):
                stores.setdefault(self.cell(id), []).append(id)
        return stores

    def gives_pointer(self, id: int) -> bool:
        """Say whether an instruction makes a pointer from a handle, or from another pointer."""
        callee = self.callees.get(id, "")
        return (
            resource_intrinsic(callee)[1] in _POINTER_INTRINSICS
            or "llvm.structured.gep" in callee
            or self.opcodes.get(id) == "getelementptr"
        )

    def arguments_for(self, parameter: int) -> list[int | None]:
        """Return what each call of a function passes for a parameter. A constant is None."""
        position = self.module.parameters[~parameter].position
        return [
            value
            for call in self.callers_of(parameter)
            for value in self.arguments(call)[position : position + 1]
        ]

    def callers_of(self, statement: int) -> list[int]:
        """Return the calls of the function that holds a statement or parameter."""
        function = self.module.function_of(statement)
        return self.callers.get(function.name, []) if function else []

    def origins(self, value: int | None, strict: bool = False) -> list[Handle]:
        """Return the calls that may have made a handle. `strict` stops at a select or a load."""
        origins: list[Handle] = []
        seen: set[int] = set()
        pending: list[Iterable[int | None]] = [[value]]
        for source in chain.from_iterable(pending):
            if source is None or source in seen:
                continue
            seen.add(source)
            if source in self.handles:
                origins.append(self.handles[source])
            elif not (strict and self.opcodes.get(source) in ("select", "load")):
                if source not in self._sources:
                    self._sources[source] = self._find_sources(source)
                pending.append(self._sources[source])
        return sorted(origins, key=lambda handle: handle.id)

    def _find_sources(self, value: int) -> Sequence[int | None]:
        """Return the values that a handle may have been copied from, one step back."""
        opcode = self.opcodes.get(value)
        if value < 0:
            return self.arguments_for(value)
        if opcode == "select":
            return self.arguments(value)[1:3]
        if opcode in _JOINS:
            return self.operands[value]
        if opcode == "load":
            return [self.arguments(store)[0] for store in self.stores_for(value)]
        if function := self.module.functions.get(self.callees.get(value, "")):
            returns = [id for id in function.body if self.opcodes.get(id) == "ret"]
            return [operand for id in returns for operand in self.operands[id]]
        return []

    def stores_for(self, load: int) -> list[int]:
        """Return the stores whose handle a load may get."""
        stores = self.handle_stores.get(self.cell(load), [])
        return [store for store in stores if self._may_load(load, self.arguments(store)[0])]

    def _may_load(self, load: int, handle: int | None) -> bool:
        """Say whether a load may yield this handle, judging by the loaded type.

        A buffer and its counter may share a cell, and then the loaded type tells them apart.
        """
        if handle not in self.handles:
            return True
        wanted = self.handles[handle].ir_type.text
        return wanted.replace(" ", "") in "".join(self.module.code[load].split())
