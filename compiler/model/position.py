"""A line of the user's files."""

from typing import NamedTuple


class Position(NamedTuple):
    file: str
    line: int
    """From 1; 0 in a binary."""
    text: str = ""
    included_at: int = 0
    """For a line of a header, the line of the main file's `#include` that brings it."""

    @property
    def main_line(self) -> int:
        return self.included_at or self.line
