"""Edits to the bytes of a file, so that its byte order mark, line ends and encoding survive."""

import codecs
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from ...model.span import Span


class Unpatchable(Exception):
    """A change cannot be written. The message gives the reason, as a clause."""


class ByteRange(NamedTuple):
    start: int
    end: int


class ByteEdit(NamedTuple):
    start: int
    end: int
    replacement: bytes


class FileBytes:
    """The bytes of a file, with the means to find a span in them."""

    def __init__(self, data: bytes):
        self.data = data
        self._lines = data.removeprefix(codecs.BOM_UTF8).split(b"\n")
        first = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
        self._line_starts = list(accumulate((len(line) + 1 for line in self._lines), initial=first))

    def range_of(self, span: Span) -> ByteRange:
        return ByteRange(
            self._offset(span.line, span.column), self._offset(span.end_line, span.end_column)
        )

    def _offset(self, line_number: int, column: int) -> int:
        """Convert a line and a column to a byte offset in the file.

        A column counts characters, each of which may take several bytes.
        """
        line = self._lines[line_number - 1]

        def characters_in(length: int) -> int:
            return len(line[:length].decode(errors="replace"))

        length = bisect_right(range(len(line) + 1), column - 1, key=characters_in) - 1
        return self._line_starts[line_number - 1] + length


def apply_edits(data: bytes, edits: Iterable[ByteEdit]) -> bytes:
    pieces, done = [], 0
    for start, end, replacement in sorted(edits):
        pieces += [data[done:start], replacement]
        done = end
    return b"".join([*pieces, data[done:]])
