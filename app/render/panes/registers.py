"""Draws one class of DirectX registers in one space as a bar of ranges and gaps."""

from collections.abc import Sequence
from itertools import pairwise

from ....compiler.limits import U32
from ..rows import Fragment, Row, width_of
from .occupancy import Occupant

_CELL = 3
_LONGEST = 6
"""A range or a gap is drawn at most this many registers long."""


def bar(occupants: Sequence[Occupant], step: int, width: int) -> list[Row]:
    ranges = [
        (occupant.place.binding, occupant.place.last, occupant)
        for occupant in occupants
        if occupant.since <= step < occupant.until
    ]
    edges = sorted({0, *(edge for first, last, _ in ranges for edge in (first, last + 1))})
    register_class = occupants[0].place.register_class
    assert register_class, "only registers are drawn as bars"
    lines: list[list[Fragment]] = [[(f"  {register_class.letter} ", "title")]]
    for start, stop in pairwise(edges):
        holders = [occupant for first, last, occupant in ranges if first <= start <= last]
        piece = _piece(start, stop - 1, holders, step)
        if width_of([*lines[-1], piece]) > width - 4:
            lines.append([("    ", "")])
        lines[-1].append(piece)
    lines[-1].append((" · ⋯" if edges[-1] <= U32 else "", "muted"))
    return [Row(line) for line in lines]


def _piece(first: int, last: int, holders: list[Occupant], step: int) -> Fragment:
    """Draw the registers from `first` to `last`, which are free or all have the same holders."""
    length = last - first + 1
    cells = min(length, _LONGEST) * _CELL
    if not holders:
        return " · " * length if length <= _LONGEST else f" · ⋯{length:,}⋯ · ", "muted"
    overlap = len(holders) > 1
    role = (
        "bar-collision" if overlap else "bar-added" if step and holders[0].since == step else "bar"
    )
    end = "▶" if last == U32 and length > 1 else f"{last}]" if length > 1 else "]"
    start = f"[{first}"
    fill = max(cells - len(start) - len(end), int(length > 1 or overlap))
    return start + ("╳" if overlap else "━") * fill + end, role
