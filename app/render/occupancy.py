"""Who is on which slot, and from which step to which: an index over a trace, made once."""

from functools import lru_cache
from typing import NamedTuple

from ...compiler.bindings.handle_types import CLASS_RANKS
from ...compiler.bindings.resources import RESOURCE_HEAP, SAMPLER_HEAP
from ...compiler.bindings.target import SPIRV
from ...compiler.trace import Trace
from .rows import widest

NEVER = 1 << 62


class Occupant(NamedTuple):
    set: int
    rank: int
    """Of its register class."""
    binding: int
    since: int
    resource: int
    until: int = NEVER
    heap: str = ""
    """For the reservation of a heap, which stands on its slot before its arrays do."""


class Waiter(NamedTuple):
    until: int
    resource: int


class Occupancy(NamedTuple):
    occupants: list[Occupant]
    """In the order of their places."""
    waiters: list[Waiter]
    """Resources that start without a place, in the order in which they get one."""
    heap_views: list[int]
    """Resources from a DirectX heap, which never get one."""
    counters: dict[int, int]
    number_width: int
    name_width: int
    brief_width: int
    type_width: int
    category_width: int


def briefly(name: str) -> str:
    """For the column that only repeats what was there before."""
    return name.replace(RESOURCE_HEAP, "…Heap").replace(SAMPLER_HEAP, "Sampler…Heap")


@lru_cache(maxsize=16)
def occupancy(trace: Trace) -> Occupancy:
    occupants, waiters, heap_views = [], [], []
    for id in trace.resource_ids:
        resource = trace.resources.get(id) or trace.resource_at(id, 0)
        assert resource, "nothing is dropped before the first step"
        dropped = None if id in trace.resources else trace.dropped_at(trace.shader.groups[id])
        gone = dropped or NEVER
        since = 0 if resource.origin == "explicit" else trace.placed_at.get(id, NEVER)
        if resource.set is not None and resource.binding is not None:
            rank = CLASS_RANKS[resource.register_class]
            occupants.append(Occupant(resource.set, rank, resource.binding, since, id, gone))
        if resource.origin == "heap" and trace.target != SPIRV:
            heap_views.append(id)
        elif since or resource.binding is None:
            waiters.append(Waiter(min(since or NEVER, gone), id))
    names = [resource.label for resource in trace.resources.values()]
    for number, step in enumerate(trace.rewrites, 1):
        if step.rule == "heap":
            e = step.evidence
            occupants.append(
                Occupant(e["set"], 0, e["binding"], number, step.resources[0], heap=e["resource"])
            )
    for _, id in waiters:
        group = trace.shader.groups[id]
        names.append(group.label + f" space{group.first.set}" * bool(group.first.set))
    names += ["free", *(occupant.heap for occupant in occupants if occupant.heap)]
    types = {resource.hlsl_type for resource in trace.resources.values()}
    types |= {"↳ counter of 0:00" for resource in trace.resources.values() if resource.counter_of}
    resources = trace.resources.values()
    numbers = [
        r.place.partition(" ")[0] for r in resources if r.register_class and r.binding is not None
    ]
    numbers += [
        "heap",
        *(f"ID {trace.shader.groups[id].first.order or 0}"[1:] for _, id in waiters),
    ]
    if trace.target == SPIRV:  # A gap is written as a range.
        numbers.append("0" * 2 * len(str(max((o.binding for o in occupants), default=0))))
    counters = {r.owner: id for id, r in trace.resources.items() if r.owner is not None}
    return Occupancy(
        sorted(occupants),
        sorted(waiters),
        heap_views,
        counters,
        widest(numbers),
        widest(names),
        widest(map(briefly, names)),
        widest(types),
        widest({resource.type.category for resource in trace.resources.values()}),
    )


@lru_cache(maxsize=16)
def sets_height(trace: Trace) -> int:
    """About the most rows that the layout takes at any step."""
    index = occupancy(trace)
    runs = {(o.set, o.rank) for o in index.occupants}
    headings = len({set for set, _ in runs}) + bool(index.waiters) + 2 * bool(index.heap_views)
    gaps = len(runs) + 1 if trace.target == SPIRV else len(runs)
    return max(
        len(index.occupants) + len(index.heap_views) + headings + gaps + bool(index.waiters),
        len(index.waiters) + 1,
    )
