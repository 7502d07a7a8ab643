"""Which values reach a side effect. A handle that reaches none gets no variable."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from ..reach import path_to, reachable_from, shortest_paths
from .flow import WRITES, Flow

_EFFECTS = frozenset({"store", "atomicrmw", "cmpxchg", "ret", "br", "switch", "invoke"})
_HINTS = re.compile(r"llvm\.(?:lifetime|assume|experimental\.noalias)")
_VOLATILE = re.compile(r"\bload +(?:atomic +)?volatile\b")
_VOID = re.compile(r"[^@(]*\bvoid\b")


class Liveness:
    def __init__(self, flow: Flow):
        self._needs: dict[int | None, tuple[int | None, ...]] = defaultdict(tuple)
        """What each value keeps alive."""
        self._needs.update(enumerate(flow.mentions))
        for handle in flow.handles.values():
            if handle.is_counter:  # It needs its buffer's index, but not the buffer.
                mains = flow.origins(flow.module.resolve(handle.value("main"), handle.id))
                self._needs[handle.id] = tuple(v for own in mains for v in flow.mentions[own.id])
        # LLVM reads a cbuffer's members through its handle and erases the store to its global.
        parked: set[int] = set()
        for holder, members in flow.members.items():
            stores = tuple(id for id in flow.users.get(holder, ()) if flow.opcodes[id] == "store")
            self._needs.update(dict.fromkeys((holder, *members), stores))
            parked.update(stores)
        self._effects: Sequence[int | None] = sorted(set(_side_effects(flow)) - parked)
        self.values: set[int | None] = reachable_from(self._effects, self._needs.__getitem__)

    @cached_property
    def paths(self) -> dict[int | None, int | None]:
        return shortest_paths(self._effects, self._needs.__getitem__)

    def lifeline(self, value: int) -> list[int]:
        """The shortest chain of statements from a live value to a side effect."""
        return [id for id in reversed(path_to(value, self.paths)) if id is not None]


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
