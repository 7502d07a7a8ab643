"""The changes that a what-if or a fix can make to a program."""

from typing import NamedTuple


class Bind(NamedTuple):
    """Give a resource an explicit place. For a heap array, this moves its whole heap."""

    resource: int
    set: int
    binding: int


class Drop(NamedTuple):
    resource: int


class Rename(NamedTuple):
    resource: int
    name: str


class MarkNonUniform(NamedTuple):
    handle: int


Change = Bind | Drop | Rename | MarkNonUniform
