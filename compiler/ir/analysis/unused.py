"""Finds the handles that `DXILRemoveUnusedResources` deletes."""

import re

from ...model.declaration import Origin
from ..tokens import skeleton
from .flow import Flow


def unused_handles(flow: Flow) -> dict[int, list[int]]:
    """Return each handle that nothing uses, with the stores of it that nothing reads."""
    unused: dict[int, list[int]] = {}
    for handle in sorted(flow.handles.values(), key=lambda handle: not handle.is_counter):
        users = [user for user in flow.users.get(handle.id, ()) if user not in unused]
        if handle.origin != Origin.HEAP and all(_is_idle_store(flow, user) for user in users):
            unused[handle.id] = users
    return unused


def is_local(variable: str) -> bool:
    """Say whether the definition of a global variable has private or internal linkage."""
    return re.search(r"=\s*(?:private|internal)\b", skeleton(variable)) is not None


def _is_idle_store(flow: Flow, id: int) -> bool:
    """Say whether an instruction is a store to a local global that nothing reads."""
    cell = flow.global_cell(id) if flow.opcodes[id] == "store" else None
    if cell is None:
        return False
    read = any(flow.users.get(member) for member in flow.members.get(cell, ()))
    only_stored = all(flow.opcodes[user] == "store" for user in flow.users[cell])
    return only_stored and not read and is_local(flow.module.code[cell])
