"""LLVM's numbering for Vulkan, after `SPIRVLegalizeResourceBinding`.

It serves the explicit bindings first, then the implicit resources, and last the heaps.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...model.declaration import Declaration, Origin
from ...model.heap import Heap
from ...model.place import Place
from ...model.step import Choice, Decision, HeapDecision, Placement, Step, step_class
from ...numbering.slots import HeldSlot, Slots, lowest_free
from ...prose import counted, listed, sentences
from .numbering import LlvmNumbering, by_order


class LlvmVulkan(LlvmNumbering):
    merges_namesakes = True
    lowest = "lowest slot free"
    lower = "slot is free"

    def number(self, declarations: Sequence[Declaration]) -> Iterator[Step]:
        slots = Slots()
        yield from _reserve(slots, declarations)
        for step in _assign(slots, declarations):
            yield step
            if step.error:
                return
        yield from _bind_heaps(slots, [view for view in declarations if view.origin == Origin.HEAP])


def _reserve(slots: Slots, declarations: Sequence[Declaration]) -> Iterator[Step]:
    for declaration in declarations:
        if place := declaration.asked:
            yield Reserve(
                declaration.label,
                place,
                declaration.length,
                slots.reserve(place.set, place.binding, declaration.label, Origin.EXPLICIT),
                declaration.counter_order,
                resources=(declaration.id,),
                placements=(Placement(declaration.id, place),),
            )


def _assign(slots: Slots, declarations: Sequence[Declaration]) -> Iterator[Step]:
    previous = -1
    for order, sharing in by_order(declarations):
        first, *others = sharing
        ids = [sharer.id for sharer in sharing]
        assert first.set is not None, "an implicit resource names its set"
        if others and any(sharer.set != first.set for sharer in others):
            yield OrderConflict(
                order, [Claim(sharer.label, sharer.set) for sharer in sharing], resources=ids
            )
            return
        place, taken = slots.take(first.set, first.label, Origin.IMPLICIT)
        yield Assign(
            place,
            taken,
            first.label,
            order,
            skipped=order - previous - 1,
            count=first.length,
            counter=first.is_counter,
            shared_with=[sharer.label for sharer in others],
            resources=ids,
            placements=[Placement(id, place) for id in ids],
        )
        previous = order


def _bind_heaps(slots: Slots, views: Sequence[Declaration]) -> Iterator[Step]:
    for heap in Heap:
        if ids := [view.id for view in views if view.heap == heap]:
            place, taken = slots.take(0, f"the {heap.noun}", Origin.HEAP)
            placements = [Placement(id, place) for id in ids]
            yield BindHeap(place, taken, heap, heap.noun, resources=ids, placements=placements)


@step_class
class Reserve(Decision):
    rule = "reserve"
    phase = "Reserve"

    resource: str
    place: Place
    count: int
    shared_with: str | None
    counter_order: str | None

    @property
    def reason(self) -> str:
        return sentences(
            f"{self.resource} asks for {self.place} itself.",
            "Explicit bindings are reserved first, so that nothing implicit lands on them.",
            self.count != 1 and "An array takes one binding, however long it is.",
            self.shared_with
            and f"{self.shared_with} is there already, and LLVM says nothing: in a Vulkan set all"
            " kinds of resource share one run of numbers.",
            self.counter_order and f"The call's operands are read in {self.counter_order} order.",
        )


@step_class
class Assign(Choice):
    rule = "implicit"
    phase = "Implicit"

    place: Place
    taken: list[HeldSlot]
    resource: str
    order: int
    skipped: int
    """The number of order IDs just below this one that no call has."""
    count: int
    counter: bool
    shared_with: list[str]

    @property
    def reason(self) -> str:
        return sentences(
            f"{self.resource} is a hidden buffer that needs a binding of its own."
            if self.counter
            else f"{self.resource} names no binding.",
            f"Implicit resources are served in order of ID, and ID {self.order} is next.",
            lowest_free(self.place, self.taken),
            self.counter and "Where its buffer is plays no part.",
            self.count != 1 and "The whole array takes this one binding.",
            self.shared_with and f"The same ID gives {listed(self.shared_with)} the same binding.",
            self.skipped
            and f"No call has the {counted(self.skipped, 'ID')} just below: what is optimized away"
            " as unused, or has since been pinned, takes no turn.",
        )


class Claim(NamedTuple):
    """The set that one of the calls with a shared order ID asks for."""

    resource: str
    set: int | None


@step_class
class OrderConflict(Step):
    rule = "order-id-conflict"
    phase = "Implicit"
    error = "Implicit binding calls with the same order ID must have the same descriptor set"

    order: int
    calls: list[Claim]

    @property
    def title(self) -> str:
        return f"ID {self.order} is in two sets"

    @property
    def reason(self) -> str:
        claims = listed(f"{call.resource} in set {call.set}" for call in self.calls)
        return (
            f"Order ID {self.order} belongs to {claims}. Calls with one ID share one binding, which"
            f" cannot be in two sets. LLVM stops here: “{self.error}”."
        )


_HEAP_INTRODUCTIONS = {
    Heap.RESOURCE: "Vulkan has no ResourceDescriptorHeap, so LLVM makes it from runtime arrays on"
    " one binding. Heaps are served last, and always in set 0.",
    Heap.SAMPLER: "Samplers have a heap of their own, served after the resource heap, in set 0.",
    Heap.COUNTER: "The counters of heap buffers form a third heap, served last, in set 0.",
}


@step_class
class BindHeap(HeapDecision, Choice):
    rule = "heap"
    phase = "Heap"

    place: Place
    taken: list[HeldSlot]
    heap: Heap
    resource: str

    @property
    def reason(self) -> str:
        return sentences(_HEAP_INTRODUCTIONS[self.heap], lowest_free(self.place, self.taken))
