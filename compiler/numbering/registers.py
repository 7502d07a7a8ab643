"""The allocator for DirectX, which hands out ranges of registers of one class in one space."""

from bisect import bisect_left, insort
from collections.abc import Sequence
from typing import NamedTuple

from ..limits import U32
from ..model.place import Place, Register, RegisterClass
from ..model.step import Decision, Step, step_class
from ..prose import counted, listed, sentences

_EVIDENCE = 6
"""How many of the ranges and gaps below a chosen register a step names as evidence."""


class HeldRange(NamedTuple):
    """The registers that one resource holds, from `first` to `last` inclusive."""

    first: int
    last: int
    holder: str


class Gap(NamedTuple):
    """A run of free registers, from `first` to `last` inclusive."""

    first: int
    last: int

    def holds(self, count: int) -> bool:
        """Say whether `count` registers fit. A count of 0 is unbounded, and needs the top gap."""
        return self.last - self.first + 1 >= count if count else self.first <= self.last == U32


class Search(NamedTuple):
    """The outcome of a search for a gap, with the nearest ranges and gaps that it passed."""

    first: int | None
    """The first register that was taken, or None if no gap is large enough."""
    taken: list[HeldRange]
    gaps_tried: list[Gap]


class Registers:
    """The registers of one class in one space.

    Call `reserve` for every explicit range before the first call of `take`.
    """

    def __init__(self) -> None:
        self._held: list[HeldRange] = []
        self._gaps: list[Gap] | None = None
        self._first_fit: dict[int, int] = {}

    def reserve(self, place: Place, holder: str) -> None:
        insort(self._held, HeldRange(place.binding, place.last, holder))

    def take(self, count: int, holder: str) -> Search:
        """Take the start of the lowest gap that holds `count` registers.

        This follows LLVM's `findAvailableBinding`.
        """
        if self._gaps is None:
            self._gaps = self._find_gaps()
        gaps = self._gaps
        # Gaps only shrink, so the search for a size goes on from where it last ended.
        position = self._first_fit.get(count, 0)
        while position < len(gaps) and not gaps[position].holds(count):
            position += 1
        self._first_fit[count] = position
        first = gaps[position].first if position < len(gaps) else None
        end = len(self._held) if first is None else bisect_left(self._held, (first,))
        taken = self._held[max(end - _EVIDENCE, 0) : end]
        passed = [gap for gap in gaps[max(position - 8 * _EVIDENCE, 0) : position] if gap.holds(1)]
        if first is not None:
            last = first + count - 1 if count else U32
            gaps[position] = Gap(last + 1, gaps[position].last)
            insort(self._held, HeldRange(first, last, holder))
        return Search(first, taken, passed[-_EVIDENCE:])

    def _find_gaps(self) -> list[Gap]:
        gaps, free = [], 0
        for first, last, _ in self._held:
            if first > free:
                gaps.append(Gap(free, first - 1))
            free = max(free, last + 1)
        return [*gaps, Gap(free, U32)]


def need(label: str, register_class: RegisterClass, space: int, count: int) -> str:
    """Return a sentence that says which registers a resource needs."""
    letter = register_class.letter
    if count == 0:
        return (
            f"{label} is unbounded, so it needs all {letter} registers of space{space} from some"
            " point up."
        )
    in_a_row = " in a row" if count > 1 else ""
    return f"{label} needs {counted(count, f'{letter} register')}{in_a_row} in space{space}."


def obstacles(
    register_class: RegisterClass, taken: Sequence[HeldRange], gaps: Sequence[Gap]
) -> str:
    """Return sentences that say who holds the lower registers, and which gaps were too small."""

    def spell(span: HeldRange | Gap) -> str:
        count = 0 if span.last == U32 else span.last - span.first + 1
        return Register(0, span.first, register_class, count).registers

    noun = "gap" if len(gaps) == 1 else "gaps"
    return sentences(
        taken and f"Taken: {listed(f'{spell(span)} by {span.holder}' for span in taken)}.",
        gaps and f"Too small: the {noun} at {listed(map(spell, gaps))}.",
    )


@step_class
class NoRoom(Step):
    """An implicit resource fits in no gap. Each compiler has its own message for that."""

    rule = "register-exhausted"
    phase = "Implicit"

    resource: str
    register_class: RegisterClass
    set: int
    count: int
    taken: list[HeldRange]
    gaps_tried: list[Gap]

    @property
    def title(self) -> str:
        return f"{self.resource} fits nowhere"

    @property
    def reason(self) -> str:
        return sentences(
            need(self.resource, self.register_class, self.set, self.count),
            obstacles(self.register_class, self.taken, self.gaps_tried),
            "No gap is left that holds it.",
        )


@step_class
class ReserveRange(Decision):
    rule = "reserve"
    phase = "Reserve"

    resource: str
    place: Place

    @property
    def reason(self) -> str:
        count = self.place.slots
        return sentences(
            f"{self.resource} asks for {self.place} itself. Each class (t, u, b, s) of each space",
            "has registers of its own, and explicit ranges are reserved first.",
            count > 1 and f"An array takes a register for each of its {count} elements.",
            count == 0 and "An unbounded array takes every register from there to the top.",
        )
