"""Indexes which resource holds which slot during which steps. The index is made once per trace."""

from functools import lru_cache
from itertools import compress, count, filterfalse
from typing import NamedTuple

from ....compiler.model.heap import Heap
from ....compiler.model.place import Place, Register
from ....compiler.model.resource import Resource
from ....compiler.model.step import HeapDecision
from ....compiler.trace import Trace
from ..rows import widest

NEVER = 1 << 62


class Occupant(NamedTuple):
    """A resource that holds a place from step `since` up to, but not including, step `until`."""

    place: Place
    since: int
    resource: int
    until: int = NEVER
    heap: str = ""
    """The heap's name, if this is a heap's reservation, which holds the slot before its arrays."""


class Waiter(NamedTuple):
    """A resource that has no place before step `until`."""

    until: int
    resource: int


class ColumnWidths(NamedTuple):
    """The widest text of each column of the Sets pane, at any step."""

    number: int
    name: int
    brief_name: int
    type: int
    category: int


class Occupancy(NamedTuple):
    """All that the Sets pane needs to know of a trace, whatever the step."""

    occupants: list[Occupant]
    """Every occupant at any step, in the order of their places."""
    arrivals: list[int]
    """The step at which each occupant arrives."""
    leavers: list[int]
    """The positions in `occupants` of the occupants that some step removes."""
    positions: dict[int, list[int]]
    """Maps a resource's ID to its positions in `occupants`."""
    waiters: list[Waiter]
    """The resources that start without a place, in the order in which they get one."""
    heap_views: list[Resource]
    """The types that are taken from the API's descriptor heaps, which never get a place."""
    absent: list[int]
    """The IDs of the resources that are declared but unused, and so get no place."""
    registers: dict[int, str]
    """Maps a resource's ID to its register as written, if the numbering reads registers."""
    counters: dict[int, int]
    """Maps a buffer's ID to the ID of its counter."""
    widths: ColumnWidths

    def present(self, first: int, last: int) -> list[int]:
        """Return the positions of the occupants present at any step from `first` to `last`."""
        arrived = compress(count(), map(last.__ge__, self.arrivals))
        gone = {position for position in self.leavers if self.occupants[position].until <= first}
        return list(filterfalse(gone.__contains__, arrived) if gone else arrived)


def briefly(name: str) -> str:
    """Abbreviate the names of heaps, for the narrow column that shows the state before the step."""
    return name.replace(Heap.RESOURCE, "…Heap").replace(Heap.SAMPLER, "Sampler…Heap")


@lru_cache(maxsize=16)
def occupancy(trace: Trace) -> Occupancy:
    layouts, declarations = trace.layouts, trace.program.declarations
    occupants, waiters, heap_views, absent = [], [], [], []
    for id in declarations:
        resource = trace.resources.get(id) or layouts.resource(id, 0)
        assert resource, "nothing is removed before the first step"
        gone = layouts.removed_at.get(id, NEVER)
        since = 0 if declarations[id].asked else layouts.placed_at.get(id, NEVER)
        if resource.place:
            occupants.append(Occupant(resource.place, since, id, gone))
        if resource.is_heap_view:
            heap_views.append(resource)
        elif resource.is_absent and trace.program.is_source and id not in layouts.decided_at:
            absent.append(id)
        elif since:
            waiters.append(Waiter(min(since, gone), id))
    for number, step in enumerate(trace.steps[: layouts.last_step], 1):
        if isinstance(step, HeapDecision):
            occupants.append(Occupant(step.place, number, step.resources[0], heap=step.resource))
    registers = _registers(trace)
    counters = {
        resource.owner: id for id, resource in trace.resources.items() if resource.owner is not None
    }
    occupants.sort(key=lambda occupant: (occupant.place.rank, occupant.since, occupant.resource))
    positions: dict[int, list[int]] = {}
    for position, occupant in enumerate(occupants):
        positions.setdefault(occupant.resource, []).append(position)
    return Occupancy(
        occupants,
        [occupant.since for occupant in occupants],
        [position for position, occupant in enumerate(occupants) if occupant.until != NEVER],
        positions,
        sorted(waiters),
        sorted(heap_views, key=lambda view: view.heap or ""),
        absent,
        registers,
        counters,
        _column_widths(trace, occupants, waiters, registers),
    )


def _column_widths(
    trace: Trace, occupants: list[Occupant], waiters: list[Waiter], registers: dict[int, str]
) -> ColumnWidths:
    resources = trace.resources.values()
    waiting = [trace.program.declarations[id] for _, id in waiters]
    names = [
        "free",
        *(resource.label for resource in resources if not resource.is_heap_view),
        *(occupant.heap for occupant in occupants if occupant.heap),
    ]
    names += [
        f"{declaration.label} space{declaration.set}" if declaration.set else declaration.label
        for declaration in waiting
    ]
    types = {resource.hlsl_type for resource in resources if not resource.is_heap_view}
    types |= {"↳ counter of 0:00" for resource in resources if resource.counter_of}
    numbers = ["heap", *(f"D {declaration.order or 0}" for declaration in waiting)]
    numbers += [
        resource.place.registers for resource in resources if isinstance(resource.place, Register)
    ]
    if trace.program.target.has_ranges:
        numbers += registers.values()
    else:
        highest = max((occupant.place.binding for occupant in occupants), default=0)
        numbers.append(f"{highest}{highest}")  # A gap is written as a range of two numbers.
        numbers += [f"{text} → {trace.resources[id].binding}" for id, text in registers.items()]
    categories = {resource.type.category for resource in resources}
    return ColumnWidths(*map(widest, (numbers, names, map(briefly, names), types, categories)))


def _registers(trace: Trace) -> dict[int, str]:
    program = trace.program
    if not (program.compiler and program.compiler.numbers_from_annotations):
        return {}
    written = {
        id: declaration.written
        for id, declaration in program.declarations.items()
        if not declaration.is_counter
    }
    names = {id: variable.annotations.register_name for id, variable in written.items() if variable}
    return {id: name.partition(" ")[0] for id, name in names.items() if name}


@lru_cache(maxsize=16)
def sets_height(trace: Trace) -> int:
    """Estimate the most rows that the Sets pane needs at any step."""
    index = occupancy(trace)
    spaces = {occupant.place.number_space for occupant in index.occupants}
    rows = len(index.occupants) + len(spaces) + len({set for _, set in spaces})
    if not trace.program.target.has_ranges:
        rows += 1
    if index.waiters:
        rows += 2
    if index.heap_views:
        rows += len(index.heap_views) + 2
    if blocks := trace.program.push_constants:
        rows += len(blocks) + 1
    if index.absent:
        rows += min(len(index.absent), 4) + 1
    return max(rows, len(index.waiters) + 1)
