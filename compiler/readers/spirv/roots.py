"""Where each resource enters the code of a binary."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .instructions import Instruction


class Pick(NamedTuple):
    """A descriptor that is taken out of an array or a heap."""

    instruction: Instruction
    pointer: int
    indices: list[int]
    inside: Sequence[int] = ()
    """The further indices of the same instruction, into the buffer."""


class Root(NamedTuple):
    """Where a resource enters the code."""

    reason: str
    """For its descriptor type."""
    dimensions: int = 0
    """Of its array."""
    heap_picks: Sequence[Pick] = ()
    """For a view of a heap, which has no variable of its own."""


def has_lookups(roots: Iterable[Root]) -> bool:
    """Say whether any of these resources is an array or a heap, without following any code."""
    return any(root.dimensions or root.heap_picks for root in roots)
