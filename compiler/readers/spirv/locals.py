"""Which stores each load of a function's own variable may see, as in building SSA form."""

from collections.abc import Callable

from .binary import Binary
from .control import Control
from .flow import base_of, chain_of
from .instructions import Instruction

Members = tuple[int | None, ...]
"""A way into a composite. None is an index that is not a constant."""


def overlap(a: Members, b: Members) -> bool:
    return all(x == y or x is None or y is None for x, y in zip(a, b, strict=False))


def covers(stored: Members, loaded: Members) -> bool:
    return None not in stored and loaded[: len(stored)] == stored


class Locals:
    def __init__(self, binary: Binary, literal: Callable[[int], int | None]):
        self._binary, self._literal = binary, literal
        self._control = Control(binary)

    def accesses(self, variable: Instruction) -> list[Instruction] | None:
        """Its access chains, loads and stores. None if its address goes anywhere else."""
        found, pointers = [], [variable.result]
        for pointer in pointers:
            for user in self._binary.users.get(pointer, ()):
                is_stored_to = user.op == "Store" and len(user.ids) > 1 and user.ids[1] != pointer
                if (chain := chain_of(user)) and chain.base == pointer:
                    if user.at > self._at(pointer):  # A malformed binary may have a cycle.
                        pointers.append(user.result)
                elif user.op != "Load" and not is_stored_to:
                    return None
                found.append(user)
        return None if variable.ids else found

    def _at(self, id: int) -> int:
        return self._binary.definitions[id].at

    def members(self, access: Instruction) -> Members:
        return tuple(map(self._literal, base_of(self._binary, access.ids[0])[1]))

    def reaching(self, load: Instruction) -> list[Instruction]:
        """In the order of the code."""
        control, loaded = self._control, self.members(load)
        variable = base_of(self._binary, load.ids[0])[0]
        stores: dict[int, Instruction] = {}
        points, seen = [load.at], set()
        while points:
            point = points.pop()
            if point in seen:
                continue
            seen.add(point)
            if not (last := control.last_writers(variable, point)):
                points += control.predecessors(point) or ()
                continue
            store = last[0].instruction
            stored = self.members(store)
            if overlap(stored, loaded):
                stores[store.at] = store
            if not covers(stored, loaded):
                points.append(store.at)
        return [stores[at] for at in sorted(stores)]

    def only_read_by(self, call: Instruction, variable: int) -> bool:
        """Whether a call takes a variable's address, and stores nothing through it."""
        if call.op != "FunctionCall" or not call.ids:
            return False
        pairs = zip(call.ids[1:], self._binary.parameters.get(call.ids[0], ()), strict=False)
        return not any(own in self._control.writers for given, own in pairs if given == variable)
