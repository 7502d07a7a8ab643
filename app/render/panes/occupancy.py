"""Who is on which slot, and from which step to which: an index over a trace, made once."""

from functools import lru_cache
from itertools import compress, count, filterfalse
from typing import NamedTuple

from ....compiler.graph.heap_handles import listed_handles
from ....compiler.model.heap import Heap
from ....compiler.model.place import Place, Register
from ....compiler.model.resource import Resource
from ....compiler.model.step import HeapDecision
from ....compiler.trace import Trace
from ..rows import Pick, PickKind, widest

NEVER = 1 << 62


class Occupant(NamedTuple):
    place: Place
    since: int
    resource: int
    until: int = NEVER
    heap: str = ""
    """For the reservation of a heap, which stands on its slot before its arrays do."""


class Waiter(NamedTuple):
    until: int
    resource: int


class HeapView(NamedTuple):
    heap: str
    resource: int
    name: str
    pick: Pick


class Occupancy(NamedTuple):
    occupants: list[Occupant]
    """In the order of their places."""
    arrivals: list[int]
    """Each occupant's `since`."""
    leavers: list[int]
    """The positions of those that are removed at some step."""
    positions: dict[int, list[int]]
    """By resource."""
    waiters: list[Waiter]
    """Resources that start without a place, in the order in which they get one."""
    heap_views: list[HeapView]
    """What is taken from one of the API's own heaps, which never get one."""
    absent: list[int]
    """Declared, unused, and given none."""
    registers: dict[int, str]
    """As written, where DXC's numbering reads them."""
    counters: dict[int, int]
    number_width: int
    name_width: int
    brief_width: int
    type_width: int
    category_width: int

    def present(self, first: int, last: int) -> list[int]:
        """The positions of the occupants that are there at some time between two steps."""
        arrived = compress(count(), map(last.__ge__, self.arrivals))
        gone = {at for at in self.leavers if self.occupants[at].until <= first}
        return list(filterfalse(gone.__contains__, arrived) if gone else arrived)


def briefly(name: str) -> str:
    """For the column that only repeats what was there before."""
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
            heap_views += _heap_views(trace, resource)
        elif resource.is_absent and trace.program.is_source and id not in layouts.decided_at:
            absent.append(id)
        elif since:
            waiters.append(Waiter(min(since, gone), id))
    for number, step in enumerate(trace.steps[: layouts.last_step], 1):
        if isinstance(step, HeapDecision):
            occupants.append(Occupant(step.place, number, step.resources[0], heap=step.resource))
    resources, waiting = trace.resources.values(), [declarations[id] for _, id in waiters]
    names = ["free", *(own.label for own in resources), *(o.heap for o in occupants if o.heap)]
    names += [f"{own.label} space{own.set}" if own.set else own.label for own in waiting]
    names += [own.name for own in heap_views]
    types = {resource.hlsl_type for resource in resources}
    types |= {"↳ counter of 0:00" for resource in resources if resource.counter_of}
    numbers = ["heap", *(f"D {own.order or 0}" for own in waiting)]
    numbers += [own.place.registers for own in resources if isinstance(own.place, Register)]
    if not trace.program.target.has_ranges:  # A gap is written as a range.
        numbers.append("0" * 2 * len(str(max((o.place.binding for o in occupants), default=0))))
    registers = _registers(trace)
    if trace.program.target.has_ranges:
        numbers += registers.values()
    else:
        numbers += [f"{text} → {trace.resources[id].binding}" for id, text in registers.items()]
    counters = {r.owner: id for id, r in trace.resources.items() if r.owner is not None}
    occupants.sort(key=lambda own: (own.place.rank, own.since, own.resource))
    positions: dict[int, list[int]] = {}
    for at, occupant in enumerate(occupants):
        positions.setdefault(occupant.resource, []).append(at)
    return Occupancy(
        occupants,
        [occupant.since for occupant in occupants],
        [at for at, occupant in enumerate(occupants) if occupant.until != NEVER],
        positions,
        sorted(waiters),
        sorted(heap_views, key=lambda own: own.heap),
        absent,
        registers,
        counters,
        widest(numbers),
        widest(names),
        widest(map(briefly, names)),
        widest(types),
        widest({resource.type.category for resource in trace.resources.values()}),
    )


def _heap_views(trace: Trace, resource: Resource) -> list[HeapView]:
    """A row for each handle. The first stands for the resource as a whole."""
    heap, id = resource.heap or "", resource.id
    others = listed_handles(trace, resource)[1:]
    return [
        HeapView(heap, id, resource.label, Pick(PickKind.RESOURCE, id)),
        *(HeapView(heap, id, own.name, Pick(PickKind.STATEMENT, own.id)) for own in others),
    ]


def _registers(trace: Trace) -> dict[int, str]:
    program = trace.program
    if not (program.compiler and program.compiler.numbers_from_annotations):
        return {}
    written = {id: own.written for id, own in program.declarations.items() if not own.is_counter}
    names = {id: own.annotations.register_name for id, own in written.items() if own}
    return {id: name.partition(" ")[0] for id, name in names.items() if name}


@lru_cache(maxsize=16)
def sets_height(trace: Trace) -> int:
    """About the most rows that the layout takes at any step."""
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
