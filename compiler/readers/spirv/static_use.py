"""Which resources each entry point uses, by Vulkan's rule of static use.

An entry point uses every variable in its interface, and every id that its call tree names.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from ...reach import reachable_from
from .binary import Binary, EntryPoint
from .instructions import Instruction


class Root(NamedTuple):
    """How a resource enters the code: through its variable, or through loads from a heap."""

    dimensions: int = 0
    """How many indices it takes to pick one descriptor out of the resource's variable."""
    heap_loads: Sequence[Instruction] = ()
    """For a view of a heap, which has no variable, the instructions that take its descriptors."""


class StaticUse:
    """The globals that each function names, and the resources that each entry point reaches."""

    def __init__(self, binary: Binary, roots: Mapping[int, Root]):
        global_ids = binary.variables.keys() | binary.functions.keys()
        named = {
            function: global_ids.intersection(chain.from_iterable(map(attrgetter("ids"), code)))
            for function, code in binary.functions.items()
        }
        for id, root in roots.items():
            for load in root.heap_loads:
                named[load.function].add(id)
        starts = [entry.function for entry in binary.entry_points] or list(named)
        self.reached = reachable_from(starts, lambda id: named.get(id, ()))
        """The functions and variables that an entry point uses, or in a library any function."""
        self.reached.update(*(entry.interface for entry in binary.entry_points))
        self._functions, self._starts = binary.functions, starts
        self._named, self._roots = named, roots
        self._has_several_entries = len(binary.entry_points) > 1
        self._resources = list(roots)
        self._masks = self._resource_masks() if self._has_several_entries else {}

    def resources(self, entry: EntryPoint | None) -> frozenset[int]:
        """Return the resources that an entry point uses. None stands for a whole library."""
        if entry is None or not self._has_several_entries:
            return frozenset(self.reached & self._roots.keys())
        called = (self._resources[bit] for bit in _bits(self._masks[entry.function]))
        return frozenset([*called, *self._roots.keys() & entry.interface])

    def expanded_length(self) -> int:
        """Return how many instructions the entry points have, if each call is expanded in place."""
        lengths: dict[int, int] = {}
        for function in _callees_first(self._named):
            code = self._functions[function]
            callees = (call.ids[0] for call in code if call.op == "FunctionCall" and call.ids)
            lengths[function] = len(code) + sum(lengths.get(callee, 0) for callee in callees)
        return sum(lengths[function] for function in self._starts)

    def _resource_masks(self) -> dict[int, int]:
        """Return a mask for each function, with a bit for each resource in its call tree.

        Masks let many entry points share a function without walking that function again.
        """
        masks = dict.fromkeys(self._named, 0)
        masks |= {id: 1 << bit for bit, id in enumerate(self._resources)}
        order, before = list(_callees_first(self._named)), None
        while masks != before:  # Only recursion, which no valid module has, needs another pass.
            before = dict(masks)
            for function in order:
                for id in self._named[function]:
                    masks[function] |= masks.get(id, 0)
        return masks


def _callees_first(named: Mapping[int, Collection[int]]) -> Iterator[int]:
    """Yield the functions in postorder, so that a callee comes before its callers."""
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
