"""The changes that a what-if or a fix can make to a program."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .span import Span


class Bind(NamedTuple):
    """Give a resource an explicit place. For a heap array, this moves its whole heap."""

    resource: int
    set: int
    binding: int
    register: tuple[int, int] | None = None
    """The number and space of a register that gives this Vulkan place under the shifts in force.

    If it is given, the source should name that register in place of its present one, with the same
    letter. Otherwise the source needs `vk::binding`.
    """


class Drop(NamedTuple):
    resource: int


class Rename(NamedTuple):
    resource: int
    name: str


@dataclass(frozen=True)
class MarkNonUniform:
    """Mark the index of a handle as non-uniform."""

    handle: int
    index: Span | None = None
    """Where the source has the index, if that is known."""


Change = Bind | Drop | Rename | MarkNonUniform


class Fix(NamedTuple):
    """One way to remove a finding."""

    instructions: Sequence[str]
    """What the user must do, all of it."""
    changes: Sequence[tuple[int, Change]] = ()
    """Each change comes with its stage."""
