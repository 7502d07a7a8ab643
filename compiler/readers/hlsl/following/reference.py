"""What can be read, and perhaps assigned to: a variable, a member, an element."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..parsing.symbols import HlslType
from .values import Handles, Value

Update = Callable[[Value], Value]


class Reference(NamedTuple):
    """An expression that has been evaluated once, and may now be read or assigned to."""

    read: Callable[[], Value]
    update: Callable[[Update], object] = lambda change: None
    type: HlslType | None = None
    name: str = ""
    resource: tuple[Handles, Sequence[Value]] | None = None
    """If it lies inside a resource: which, and at what subscripts."""


def read_only(value: Value) -> Reference:
    return Reference(lambda: value)
