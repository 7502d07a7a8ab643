"""Groups a shader's lookups by heap or binding and then by type, and folds the equal ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..dataflow.accesses import Action
from ..dataflow.lookups import Lookup
from ..dataflow.node import Node, Op
from ..model.heap import Heap
from ..model.resource import Resource
from ..trace import Trace
from .wording import handle_name

_LONGEST_ORIGIN = 8


@dataclass(frozen=True, eq=False)
class TypedView:
    """What is taken from one heap, or through one array, as one type."""

    resource: Resource
    type: str
    folds: list[list[Lookup]]
    """The lookups in the order of the code, with equal ones together."""


@dataclass(frozen=True, eq=False)
class LookupGroup:
    """One heap, the arrays that share one binding, or one array that has its place to itself."""

    heap: Heap | None
    views: list[TypedView]

    @property
    def lookups(self) -> list[Lookup]:
        return [lookup for view in self.views for fold in view.folds for lookup in fold]


@lru_cache(maxsize=16)
def is_bindless(trace: Trace) -> bool:
    """Say whether a shader uses a heap, an unbounded array, or arrays that share a binding."""
    arrays = [resource for resource in trace.resources.values() if resource.count != 1]
    places = [array.place for array in arrays if array.used and array.place]
    return len(set(places)) < len(places) or any(
        array.heap or (array.used and array.count == 0) for array in arrays
    )


@lru_cache(maxsize=16)
def lookup_groups(trace: Trace) -> list[LookupGroup]:
    """Return the heaps first, and then the arrays in the order of their places.

    Where no step orders the types of a group, the type with the most lookups comes first.
    """
    folds: dict[int, dict[str, dict[object, list[Lookup]]]] = {}
    for lookup in trace.shown_lookups:
        if resource := trace.resources.get(lookup.resource):
            is_as_written = lookup.handle.index and lookup.handle.type
            type = lookup.handle.type if is_as_written else resource.type.hlsl
            alike = folds.setdefault(resource.id, {}).setdefault(type, {})
            alike.setdefault(_identity(lookup), []).append(lookup)

    def sort_key(resource: Resource) -> tuple[object, ...]:
        rows = sum(map(len, folds.get(resource.id, {}).values()))
        if resource.heap:
            placed_at = trace.layouts.placed_at.get(resource.id, 0)
            return 0, list(Heap).index(resource.heap), placed_at, -rows
        return 1, resource.place is None, resource.place.rank if resource.place else (), -rows

    groups: dict[object, LookupGroup] = {}
    arrays = (
        resource
        for resource in trace.resources.values()
        if resource.id in folds or (resource.heap and resource.heap != Heap.COUNTER)
    )
    for resource in sorted(arrays, key=sort_key):
        group = groups.setdefault(
            resource.heap or resource.place or resource.id, LookupGroup(resource.heap, [])
        )
        for type, alike in folds.get(resource.id, {resource.type.hlsl: {}}).items():
            group.views.append(TypedView(resource, type, list(alike.values())))
    return list(groups.values())


def _identity(lookup: Lookup) -> object:
    """Return a key that two lookups share if one row can show them both."""
    handle = lookup.handle
    if handle.index:
        return lookup.index, lookup.span, lookup.judgement.kind
    return handle.number, *handle.operands, handle.is_marked


def lookup_title(trace: Trace, lookup: Lookup) -> str:
    """Return the index of a lookup. A constant says little, so the handle's variable is added."""
    handle = lookup.handle
    has_variable = handle.name and handle_name(trace.program, handle) == handle.name
    if handle.number is not None and has_variable:
        return f"{lookup.index} ({handle.name})"
    return lookup.index


def actions_of(fold: Sequence[Lookup]) -> list[Action]:
    done = {action for lookup in fold for action in lookup.actions}
    return [action for action in Action if action in done]


def origin_of(lookup: Lookup) -> list[Node]:
    """Return the values that an index is made from, from the index back to where they begin.

    For an index that varies, this is the way to the cause. Otherwise it follows each value's first
    operand, and leaves out what a wrapper only does to the caller's index.
    """
    chain = lookup.judgement.path[::-1] or _first_operands(lookup.handle)
    calls = lookup.handle.calls
    wrappers = calls[: len(calls) - len(lookup.via) + 1] if lookup.via else None
    chain = [
        node
        for node in chain
        if node.op not in (Op.ADDRESS, Op.HANDLE)
        and not (wrappers and node.calls[: len(wrappers)] == wrappers and node.op is not Op.READ)
    ]
    # A variable that takes a function's result says more than the read inside the function.
    chain = [
        node
        for user, node in zip([None, *chain], chain, strict=False)
        if not (user and user.name and not node.name and node.calls and node.op is Op.READ)
    ]
    return chain if len(chain) <= _LONGEST_ORIGIN else [*chain[: _LONGEST_ORIGIN - 2], *chain[-2:]]


def _first_operands(handle: Node) -> list[Node]:
    """Follow a handle's index back through each value's first input, preferring data to handles."""
    chain: list[Node] = []
    node = next(iter(handle.operands), None)
    while node and node not in chain and len(chain) < 4 * _LONGEST_ORIGIN:
        chain.append(node)
        inputs = list(node.inputs())
        data = (value for value in inputs if value.op is not Op.HANDLE)
        node = next(data, None) or next((value for value in inputs if value.is_element), None)
    return chain
