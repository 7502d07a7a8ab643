"""The statements that are near some others in the def-use graph."""

from collections.abc import Callable, Iterable
from itertools import islice
from math import inf

from ..lowering.code import Code, remembered
from ..reach import shortest_paths
from .parts import Part, accessed_by, made_for, onward_from, operands_of, part_of

Onward = Callable[[Code, int], Iterable[int]]
_LONGEST_WALK = 150
"""How many statements are searched for each landmark behind arithmetic."""


def slice_around(
    code: Code, seeds: Iterable[int], depth: int, most: int | None = None
) -> list[int]:
    """The seeds, what they come from and what uses them, `depth` landmarks away; the nearest first.

    `most` limits the landmarks, though an access always brings its handles.
    """
    anchors = (seed if seed < 0 else code.history.anchor(seed) for seed in seeds)
    growing = _Slice(code, islice((id for id in anchors if _is_value(code, id)), most), most)
    up = down = list(growing.found)
    nearest = down = growing.grow(down, _takers, depth)
    for level in range(depth):
        up = growing.grow(up, _sources, depth)
        down = growing.grow(down, _takers, depth) if level else down
    if depth > 1:  # The other operands of the nearest users make the joins.
        growing.grow(nearest, _sources, depth - 1)
    for id in list(growing.found):
        growing.bring_handles(id)
    for id in list(growing.found):
        growing.found.update(dict.fromkeys(made_for(code, id)))
    return list(growing.found)


class _Slice:
    def __init__(self, code: Code, seeds: Iterable[int], most: int | None):
        self._code = code
        self.found = dict.fromkeys(seeds)
        self._room = most - len(self.found) if most else inf
        self._seeds = len(self.found) if most else inf

    def grow(self, edge: list[int], onward: Onward, reach: int) -> list[int]:
        """Add the next landmarks and what leads to them, and give those landmarks.

        A running sum leads to every later store, so of the landmarks behind arithmetic only the
        nearest count: `reach` for one seed, and many more for an overview from several.
        """
        most_distant = reach * self._seeds**2
        code, landmarks, distant = self._code, list[int](), 0
        pending, computed = list(edge), set[int]()
        came_from: dict[int, list[int]] = {id: [] for id in edge}
        longest = len(edge) + _LONGEST_WALK * most_distant
        for own, id in ((at, near) for at in pending for near in onward(code, at)):
            if self._room <= 0 or len(pending) > longest:
                break
            if own in computed and distant >= most_distant:
                continue
            if id in came_from:
                came_from[id].append(own)
                continue
            came_from[id] = [own]
            if (part := part_of(code, id)) != Part.LANDMARK:
                pending.append(id)
                if part == Part.ARITHMETIC or own in computed:
                    computed.add(id)
            elif id not in self.found:
                landmarks.append(id)
                self._room -= 1
                if own in computed:
                    distant += 1
        ends = (id for id in came_from if id in self.found or part_of(code, id) == Part.LANDMARK)
        self.found.update(dict.fromkeys(shortest_paths(ends, came_from.__getitem__)))
        return landmarks

    def bring_handles(self, access: int) -> None:
        code = self._code
        if not (handles := [handle for handle, _ in accessed_by(code, access)]):
            return
        pending = [access]
        for id in (id for own in pending for id in operands_of(code, own)):
            if part_of(code, id) == Part.PLUMBING and id not in pending:
                pending.append(id)
                self.found[id] = None
            elif id in handles:
                self.found[id] = None


def _is_value(code: Code, id: int) -> bool:
    flow = code.shader.flow
    return (
        id < 0
        or id in flow.opcodes
        or (id in flow.users and code.shader.module.function_of(id) is None)
    )


@remembered
def _sources(code: Code, id: int) -> list[int]:
    return code.shader.flow.callers_of(id) if id < 0 else list(operands_of(code, id))


@remembered
def _takers(code: Code, id: int) -> list[int]:
    flow = code.shader.flow
    users = flow.users.get(id, [])
    if id >= 0 and id not in flow.opcodes:
        users = [user for user in users if flow.opcodes[user] != "store"]
    return onward_from(code, id) + users
