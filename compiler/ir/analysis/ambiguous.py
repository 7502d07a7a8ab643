"""Finds the accesses that may go to either of two ranges. `DXILResourceAccess` refuses them."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...model.place import Place
from .intrinsics import resource_intrinsic
from .shader import Shader

_CHOICE = re.compile(r"= (?:phi|select [^,]*,) (?:target\(|ptr\b)")
_POINTER_POSITIONS = {"load": 1, "store": 1, "atomicrmw": 0, "cmpxchg": 0}


class AmbiguousAccess(NamedTuple):
    access: int
    handles: list[int]
    """Two handle calls, of different ranges, that reach the access."""


def ambiguous_accesses(shader: Shader, places: Mapping[int, Place]) -> Iterator[AmbiguousAccess]:
    """Yield the first live access for each pair of ranges. `places` has each resource's range."""
    if not any(_CHOICE.search(function.text) for function in shader.module.functions.values()):
        return
    reported = set[frozenset[Place]]()
    for id, handles in sorted(_reaching_handles(shader, places).items()):
        pair = frozenset(handles)
        if (
            len(pair) > 1
            and pair not in reported
            and not _passes_on(shader, id)
            and id in shader.live
        ):
            reported.add(pair)
            yield AmbiguousAccess(id, sorted(handles.values()))


def _reaching_handles(shader: Shader, places: Mapping[int, Place]) -> dict[int, dict[Place, int]]:
    """For each handle, pointer and access, return a handle call for up to two ranges behind it."""
    flow = shader.flow
    reaching: dict[int, dict[Place, int]] = {}
    pending = [
        (handle.id, places[resource], handle.id)
        for handle in shader.active
        if (resource := shader.group_of[handle.id].id) in places
    ]
    for value, place, handle in pending:
        for user in flow.users.get(value, ()):
            passes_on = _passes_on(shader, user)
            if passes_on or _accesses_through(shader, user, value):
                known = reaching.setdefault(user, {})
                if place not in known and len(known) < 2:
                    known[place] = handle
                    if passes_on:
                        pending.append((user, place, handle))
    return reaching


def _passes_on(shader: Shader, id: int) -> bool:
    """Say whether an instruction gives a handle or a pointer that comes from its operands."""
    return shader.flow.opcodes[id] in ("phi", "select") or shader.flow.gives_pointer(id)


def _accesses_through(shader: Shader, id: int, value: int) -> bool:
    """Say whether an instruction accesses a value, and not merely takes it as a sampler or data."""
    flow = shader.flow
    is_intrinsic = resource_intrinsic(flow.callees.get(id, ""))[1]
    position = 0 if is_intrinsic else _POINTER_POSITIONS.get(flow.opcodes[id])
    return position is not None and flow.arguments(id)[position : position + 1] == [value]
