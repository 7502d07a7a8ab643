"""What compiled code does with its resources."""

from collections.abc import Sequence
from typing import NamedTuple

from .word import Word


class Effect(Word):
    READ = "read"
    WRITE = "written"
    QUERY = "queried"
    UNKNOWN = "used"
    """By an instruction that we do not know."""


class Use(NamedTuple):
    effect: Effect
    operation: str
    function: str
    statement: int


class Selection(NamedTuple):
    """An instruction that takes one descriptor out of an array or a heap."""

    resource: int
    statement: int
    element: int | str
    """Its index: a constant, or a value's name."""
    variation: Sequence[tuple[int, str]] = ()
    """If the index varies from lane to lane unmarked, the statements that lead to it, named."""
    is_per_instance: bool = False
    """Whether the index varies only with the instance that is drawn."""
