"""Which values reach a side effect. A handle that reaches none gets no variable."""

import re
from collections.abc import Iterator
from functools import cached_property

from ..ir.module import Function
from ..reach import path_to, shortest_paths
from .flow import WRITES, Flow

_EFFECTS = frozenset({"store", "atomicrmw", "cmpxchg", "ret", "br", "switch", "invoke"})
_HINTS = re.compile(r"llvm\.(?:lifetime|assume|experimental\.noalias)")
_VOLATILE = re.compile(r"\bload +(?:atomic +)?volatile\b")
_VOID = re.compile(r"[^@(]*\bvoid\b")


class Liveness:
    def __init__(self, flow: Flow):
        self._flow = flow
        self._special: dict[int, list[int]] = {}
        """What a value keeps alive, where that is not its operands."""
        for handle in flow.handles.values():
            if handle.is_counter:  # It needs its buffer's index, but not the buffer.
                buffer = flow.module.resolve(handle.value("main"), handle.id)
                mains = flow.origins(buffer)
                self._special[handle.id] = [v for own in mains for v in flow.operands_of(own.id)]
        # LLVM reads a cbuffer's members through its handle and erases the store to its global.
        parked: set[int] = set()
        for holder, members in flow.members.items():
            stores = [id for id in flow.users.get(holder, ()) if flow.opcodes[id] == "store"]
            self._special.update(dict.fromkeys((holder, *members), stores))
            parked.update(stores)
        self._effects = set(_side_effects(flow)) - parked

    @cached_property
    def values(self) -> set[int]:
        live: set[int] = set()
        functions = self._flow.module.functions.values()
        pending = [value for function in functions for value in self._sweep(function, live)]
        while pending:
            if (value := pending.pop()) not in live:
                live.add(value)
                pending += self._needs(value)
        return live

    def _sweep(self, function: Function, live: set[int]) -> list[int]:
        """Nearly every value stands above its users, so one pass upward finds it, by name alone.

        Give the live values that are left to follow: globals, and what a loop brings back.
        """
        module, names_in = self._flow.module, self._flow.names_reader(function)
        wanted: set[str] = set()
        left = []
        for id in reversed(function.body):
            result = module.leads[id]
            if result in wanted or id in self._effects:
                if id in self._special:
                    left.append(id)
                else:
                    live.add(id)
                    wanted.update(names_in(module.code[id]))
                wanted.discard(result)
        return left + self._flow.values_named(wanted, function)

    def _needs(self, value: int) -> list[int]:
        return self._special[value] if value in self._special else self._flow.operands_of(value)

    @cached_property
    def paths(self) -> dict[int, int]:
        return shortest_paths(sorted(self._effects), self._needs)

    def lifeline(self, value: int) -> list[int]:
        """The shortest chain of statements from a live value to a side effect."""
        return path_to(value, self.paths)[::-1]


def _side_effects(flow: Flow) -> Iterator[int]:
    code = flow.module.code
    yield from flow.instructions(_EFFECTS)
    for callee, calls in flow.callers.items():
        if not callee.startswith(("@llvm.", '@"llvm.')) or WRITES.search(callee):
            yield from calls
        elif not _HINTS.search(callee):
            yield from (id for id in calls if "void" in code[id] and _VOID.match(code[id]))
    if "volatile" in flow.module.text:
        yield from (id for id in flow.instructions(["load"]) if _VOLATILE.search(code[id]))
