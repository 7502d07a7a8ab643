"""Two layouts set against each other, line by line."""

from collections.abc import Sequence
from typing import NamedTuple


class ComparedLine(NamedTuple):
    """One line of a comparison.

    Each side is a list of words, so that differences can be marked.
    """

    key: str
    left: Sequence[str]
    right: Sequence[str]

    @property
    def differs(self) -> bool:
        return list(self.left) != list(self.right)


class SideBySide(NamedTuple):
    left_title: str
    right_title: str
    lines: Sequence[ComparedLine]
