"""The allocator for Vulkan, where all kinds of resource share the bindings of a set."""

from collections.abc import Sequence
from typing import NamedTuple

from ..model.declaration import Origin
from ..model.place import Binding, Place
from ..prose import listed, sentences

EVIDENCE_SLOTS = 8
"""How many of the taken slots below a chosen binding a step names as evidence."""


class HeldSlot(NamedTuple):
    binding: int
    holder: str
    origin: Origin


class Slots:
    """The bindings that are taken in each set, with the first holder of each."""

    def __init__(self) -> None:
        self._sets: dict[int, dict[int, HeldSlot]] = {}
        self._lowest: dict[tuple[int, int, int], int] = {}
        """Where each kind of search last ended. No slot is freed, so the next goes on there."""

    def reserve(self, set: int, binding: int, holder: str, origin: Origin) -> str | None:
        """Reserve a slot, and return the name of the resource that already holds it, if any."""
        slot = HeldSlot(binding, holder, origin)
        first = self._sets.setdefault(set, {}).setdefault(binding, slot)
        return None if first is slot else first.holder

    def take(
        self, set: int, holder: str, origin: Origin, start: int = 0, count: int = 1
    ) -> tuple[Binding, list[HeldSlot]]:
        """Reserve the lowest free run of slots from `start` up.

        Return its first binding, and the nearest taken slots below that binding.
        """
        taken = self._sets.setdefault(set, {})
        binding = end = self._lowest.get((set, start, count), start)
        while end < binding + count:
            end += 1
            if end - 1 in taken:
                binding = end
        self._lowest[set, start, count] = binding
        for number in range(binding, end):
            self.reserve(set, number, holder, origin)
        lower = range(max(binding - EVIDENCE_SLOTS, start), binding)
        return Binding(set, binding), [taken[number] for number in lower if number in taken]


def lowest_free(place: Place, taken: Sequence[HeldSlot]) -> str:
    """Return a sentence that says why a slot was the lowest free one."""
    if not taken:
        return f"Nothing holds {place}, the lowest slot of set {place.set}."
    first, *rest = taken
    held = [f"{place.set}:{first.binding} is held by {first.holder}"]
    held += [f"{place.set}:{slot.binding} by {slot.holder}" for slot in rest]
    hidden = place.binding - len(taken)
    first_ones = "slot of the set is" if hidden == 1 else f"{hidden:,} slots of the set are"
    return sentences(
        hidden and f"The first {first_ones} taken;",
        f"{listed(held)}, so the lowest free slot is {place}.",
    )
