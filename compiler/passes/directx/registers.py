"""DirectX's allocator: ranges of registers, for one class in one space."""

from bisect import bisect_left, insort
from typing import Any

from ...limits import U32

_EVIDENCE = 6
"""How many of the ranges and gaps below a choice its evidence names."""


def last_register(first: int, count: int) -> int:
    return min(first + count - 1, U32) if count else U32


class Registers:
    """All explicit ranges are reserved before any is taken."""

    def __init__(self) -> None:
        self._held: list[tuple[int, int, str]] = []
        self._gaps: list[list[int]] | None = None
        self._first_fit: dict[int, int] = {}

    def reserve(self, first: int, count: int, holder: str) -> None:
        insort(self._held, (first, last_register(first, count), holder))

    def take(self, count: int, holder: str) -> dict[str, Any]:
        """`findAvailableBinding`. The evidence has the `binding`, which is None if nothing fits."""
        gaps = self._gaps = self._find_gaps() if self._gaps is None else self._gaps
        # Gaps only shrink, so the search for a size goes on from where it last ended.
        at = self._first_fit.get(count, 0)
        while at < len(gaps) and not _fits(gaps[at], count):
            at += 1
        self._first_fit[count] = at
        binding = gaps[at][0] if at < len(gaps) else None
        end = len(self._held) if binding is None else bisect_left(self._held, (binding,))
        below = self._held[max(end - _EVIDENCE, 0) : end]
        passed = [gap for gap in gaps[max(at - 8 * _EVIDENCE, 0) : at] if gap[0] <= gap[1]]
        evidence = {
            "binding": binding,
            "taken": [{"first": first, "last": last, "holder": by} for first, last, by in below],
            "gaps_tried": [{"first": first, "last": last} for first, last in passed[-_EVIDENCE:]],
        }
        if binding is not None:
            gaps[at][0] = last_register(binding, count) + 1
            self.reserve(binding, count, holder)
        return evidence

    def _find_gaps(self) -> list[list[int]]:
        gaps, free = [], 0
        for first, last, _ in self._held:
            if first > free:
                gaps.append([free, first - 1])
            free = max(free, last + 1)
        return [*gaps, [free, U32]]


def _fits(gap: list[int], count: int) -> bool:
    first, last = gap
    return last - first + 1 >= count if count else first <= last == U32
