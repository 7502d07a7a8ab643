"""Finds the values that dead code elimination keeps. A deleted handle gets no variable.

This works on the text, since a layout of 10,000 handles cannot wait for the dataflow graph.
"""

import re
from collections import Counter
from functools import cache, cached_property, lru_cache
from itertools import chain, filterfalse

from ...reach import reachable_from
from ..blocks import head
from ..calls import RETURNS_VOID, callee_of
from .dxil_operations import operation_of
from .flow import Flow

_EFFECTS = frozenset({"store", "atomicrmw", "cmpxchg", "ret", "br", "switch", "invoke"})
_WRITES = re.compile(r"\.(?:store|atomic|interlocked|updatecounter)")
_CHANGING_OPERATIONS = ("atomic", "bufferUpdateCounter", "reportHit", "rayQuery_Proceed", "hitObj")
_HINTS = re.compile(r"llvm\.(?:lifetime|assume|dbg|experimental\.noalias)")
_VOLATILE = re.compile(r"\bload (?:atomic )?volatile\b")


class LiveValues:
    """The values that survive dead code elimination. Ask with `value in live`."""

    def __init__(self, flow: Flow):
        self._flow = flow
        self._indirect_needs: dict[int, list[int]] = {}
        """For some values, what they keep alive in place of their operands."""
        for handle in flow.handles.values():
            if handle.is_counter:  # A counter needs its buffer's index, but not the buffer.
                buffer = flow.module.resolve(handle.value("main"), handle.id)
                mains = flow.origins(buffer)
                self._indirect_needs[handle.id] = [
                    value for main in mains for value in flow.uses(main.id)
                ]
        # LLVM reads a cbuffer's members through its handle and erases the store to its global.
        self._cbuffer_stores: set[int] = set()
        for holder, members in flow.members.items():
            stores = [id for id in flow.users.get(holder, ()) if flow.opcodes[id] == "store"]
            self._indirect_needs.update(dict.fromkeys((holder, *members), stores))
            self._cbuffer_stores.update(stores)

    def __contains__(self, value: object) -> bool:
        return value not in self._dead

    @cached_property
    def _dead(self) -> set[int]:
        """Return the values that no side effect needs.

        Few values are dead, so this counts uses and collects the values that have none.
        """
        module, uses = self._flow.module, self._flow.count_uses()
        for value, needs in self._indirect_needs.items():
            uses.subtract(self._flow.uses(value))
            uses.update(needs)
        bodies = (function.body for function in module.functions.values())
        values = chain(module.variables.values(), range(-len(module.parameters), 0), *bodies)
        pending = list(filterfalse(uses.get, values))
        dead = set()
        while pending:
            value = pending.pop()
            if not self.has_effect(value):
                dead.add(value)
                for needed in self._needs(value):
                    uses[needed] -= 1
                    if not uses[needed]:
                        pending.append(needed)
        return dead | self._dead_cycles(uses, dead)

    def _dead_cycles(self, uses: Counter[int], dead: set[int]) -> set[int]:
        """Return the values that only use each other, through a phi or a cbuffer's store."""
        phis = self._flow.instructions(["phi"]) if "phi" in self._flow.module.text else []
        needs = cache(self._needs)
        suspects = reachable_from({*phis, *self._cbuffer_stores} - dead, needs)
        within = Counter(chain.from_iterable(map(needs, suspects)))
        kept = (
            value for value in suspects if uses[value] > within[value] or self.has_effect(value)
        )
        return suspects - reachable_from(kept, needs)

    def has_effect(self, id: int) -> bool:
        """Say whether an instruction must stay even if nothing uses its result."""
        if id < 0 or id in self._flow.handles:
            return False
        code = self._flow.module.code[id]
        opcode = head(code)[1]
        if opcode == "call":
            is_void = "void" in code and bool(RETURNS_VOID.match(code))
            return _call_has_effect(callee_of(code), is_void)
        if opcode == "load":
            return bool(_VOLATILE.search(code))
        return opcode in _EFFECTS and id not in self._cbuffer_stores

    def _needs(self, value: int) -> list[int]:
        return (
            self._indirect_needs[value] if value in self._indirect_needs else self._flow.uses(value)
        )


@lru_cache(maxsize=4096)
def _call_has_effect(callee: str, is_void: bool) -> bool:
    if operation := operation_of(callee):
        return is_void or operation.startswith(_CHANGING_OPERATIONS)
    if not callee.startswith(("@llvm.", '@"llvm.')) or _WRITES.search(callee):
        return True
    return is_void and not _HINTS.search(callee)
