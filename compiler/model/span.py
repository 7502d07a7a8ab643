"""A stretch of text in one of the user's files."""

import re
from typing import NamedTuple

_COMMENT = re.compile(r"//.*|/\*(?s:.*?)\*/|\\$", re.MULTILINE)


class Span(NamedTuple):
    """A range of text in one of the user's files.

    Lines and columns count from 1, and a column counts characters.

    Where a macro produced the text, the span is the place where the user wrote it: the macro's
    argument if the text came from one, and otherwise the whole use of the macro.
    """

    file: str
    line: int
    """The first line, or 0 in a binary."""
    text: str = ""
    """The whole of the lines that the span touches, joined by line feeds."""
    included_at: int = 0
    """For a span in a header, the line of the `#include` in the main file that brings it in."""
    column: int = 0
    """The column of the first character, or 0 if only the line is known."""
    end_line: int = 0
    end_column: int = 0
    """The column just after the last character, on `end_line`."""
    binary: str = ""
    """The binary whose debug information names `file`, which may then not exist here."""

    @property
    def main_line(self) -> int:
        """The line that stands for this span in the main file. A binary has no lines."""
        return 0 if self.binary else self.included_at or self.line

    @property
    def first_line(self) -> str:
        """The whole text of the line on which the span starts."""
        return self.text.partition("\n")[0]

    @property
    def quote(self) -> str:
        """The text from the start of the span to its end. Without columns, the whole line."""
        if not self.column:
            return self.text.strip()
        last_line_start = self.text.rfind("\n") + 1
        return self.text[self.column - 1 : last_line_start + self.end_column - 1]

    def offset_of(self, inner: "Span") -> int | None:
        """Return where another span starts within `quote`, or None if it does not lie within."""
        starts_inside = (self.line, self.column) <= (inner.line, inner.column)
        ends_inside = (inner.end_line, inner.end_column) <= (self.end_line, self.end_column)
        if inner.file != self.file or not (starts_inside and ends_inside):
            return None
        lines_before = self.text.split("\n")[: inner.line - self.line]
        return sum(len(line) + 1 for line in lines_before) + inner.column - self.column


def tidy(quote: str) -> str:
    """Return source text on one line, without its comments, and with single spaces."""
    return " ".join(_COMMENT.sub(" ", quote).split())
