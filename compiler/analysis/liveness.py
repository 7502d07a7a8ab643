"""Which values reach a side effect. A handle that reaches none gets no variable."""

import re
from functools import lru_cache

from .flow import WRITES, Flow

_EFFECTS = frozenset({"store", "atomicrmw", "cmpxchg", "ret", "br", "switch", "invoke"})
_HINTS = re.compile(r"llvm\.(?:lifetime|assume|experimental\.noalias)")
_VOLATILE = re.compile(r"\bload +(?:atomic +)?volatile\b")
_VOID = re.compile(r"[^@(]*\bvoid\b")


def live_values(flow: Flow) -> dict[int, int]:
    """Each live value, with the next statement on its way to a side effect (or itself)."""
    statements = flow.module.code
    # LLVM reads a cbuffer's members through its handle and erases the store to its global.
    parked: dict[int, int] = {}
    for holder in flow.members:
        stores = [id for id in flow.users.get(holder, ()) if flow.opcodes[id] == "store"]
        parked.update(dict.fromkeys(stores, holder))
    live: dict[int, int] = {}
    roots = [
        id
        for id, opcode in flow.opcodes.items()
        if (opcode in _EFFECTS and id not in parked)
        or (opcode == "call" and _has_effect(flow.callees[id], statements[id]))
        or (opcode == "load" and _VOLATILE.search(statements[id]))
    ]
    _spread(flow, live, [(id, id) for id in roots])
    for store, holder in parked.items():
        reader = next((v for v in (holder, *flow.members[holder]) if v in live), None)
        if reader is not None:
            _spread(flow, live, [(store, reader)])
    return live


def _spread(flow: Flow, live: dict[int, int], seeds: list[tuple[int, int]]) -> None:
    live.update(seeds)
    handles, operands_of = flow.handles, flow.operands.get
    queue = [value for value, _ in seeds]
    for user in queue:
        operands = operands_of(user, ())
        if user in handles and handles[user].is_counter:
            # A counter needs its buffer's index, but not the buffer.
            mains = flow.origins(flow.module.resolve(handles[user].value("main"), user))
            operands = [value for main in mains for value in flow.operands[main.id]]
        for value in operands:
            if value not in live:
                live[value] = user
                queue.append(value)


def _has_effect(callee: str, text: str) -> bool:
    known = _intrinsic_effect(callee)
    return _VOID.match(text) is not None if known is None else known


@lru_cache(maxsize=4096)
def _intrinsic_effect(callee: str) -> bool | None:
    """None for an intrinsic that has an effect only if it returns nothing."""
    if not callee.startswith(("@llvm.", '@"llvm.')) or WRITES.search(callee):
        return True
    return False if _HINTS.search(callee) else None
