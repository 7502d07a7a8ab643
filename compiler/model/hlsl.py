"""What HLSL source says of its resources, before any compiler has its say."""

from collections.abc import Sequence
from typing import NamedTuple

from .position import Position


class Annotations(NamedTuple):
    """As written. Which of them count is the numbering's business."""

    letter: str = ""
    register: int | None = None
    space: int | None = None
    vk_binding: int | None = None
    vk_set: int | None = None


class Variable(NamedTuple):
    """The declaration of a resource."""

    name: str
    type: str
    position: Position
    annotations: Annotations


class Hlsl(NamedTuple):
    text: str
    """Of the main file."""
    variables: Sequence[Variable]
