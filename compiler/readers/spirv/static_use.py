"""Vulkan's rule: an entry point uses its interface, and each id operand in its call tree."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from ...reach import reachable_from
from .binary import Binary, EntryPoint
from .roots import Root


class StaticUse:
    def __init__(self, binary: Binary, roots: Mapping[int, Root]):
        globals = binary.variables.keys() | binary.functions.keys()
        named = {
            function: {id for own in code for id in own.ids if id in globals}
            for function, code in binary.functions.items()
        }
        for id, root in roots.items():
            for pick in root.heap_picks:
                named[pick.instruction.function].add(id)
        starts = [own.function for own in binary.entry_points] or list(named)
        self.reached = reachable_from(starts, lambda id: named.get(id, ()))
        """The functions and variables that some entry point uses; in a library, any function."""
        self.reached.update(*(own.interface for own in binary.entry_points))
        self._named, self._roots = named, roots
        self._is_shared = len(binary.entry_points) > 1
        self._resources = list(roots)
        self._masks = self._resource_masks() if self._is_shared else {}

    def resources(self, entry: EntryPoint | None) -> frozenset[int]:
        if entry is None or not self._is_shared:
            return frozenset(self.reached & self._roots.keys())
        called = (self._resources[bit] for bit in _bits(self._masks[entry.function]))
        return frozenset([*called, *self._roots.keys() & entry.interface])

    def _resource_masks(self) -> dict[int, int]:
        """A bit for each resource in a function's call tree, so that a helper is walked once."""
        masks = dict.fromkeys(self._named, 0)
        masks |= {id: 1 << bit for bit, id in enumerate(self._resources)}
        order, before = list(_callees_first(self._named)), None
        while masks != before:  # Only recursion, which no valid module has, takes more turns.
            before = dict(masks)
            for function in order:
                for id in self._named[function]:
                    masks[function] |= masks.get(id, 0)
        return masks


def _callees_first(named: Mapping[int, Collection[int]]) -> Iterator[int]:
    seen, pending = set(), [(function, False) for function in named]
    while pending:
        function, is_finished = pending.pop()
        if is_finished:
            yield function
        elif function in named and function not in seen:
            seen.add(function)
            pending += [(function, True), *((id, False) for id in named[function])]


def _bits(mask: int) -> Iterable[int]:
    while mask:
        bit = mask.bit_length() - 1
        mask ^= 1 << bit
        yield bit
