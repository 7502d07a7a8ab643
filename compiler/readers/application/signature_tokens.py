"""Splits the text of a root signature into words, and keeps where the user wrote each word."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ...errors import InputError
from ...model.span import Span
from ..hlsl.source.text import SourceFile

_WORD = re.compile(r"[\w.+-]+|\S")


class TextPiece(NamedTuple):
    """A part of a root signature's text, such as the contents of one string literal."""

    text: str
    file: SourceFile | None
    """The file that has the text at `offset`. Text that `#` or `-D` made is in no file."""
    offset: int = 0


class SignatureWords:
    """A cursor over the words of a root signature.

    `used_at` is the location that is reported for text which is in no file.
    """

    def __init__(self, pieces: Sequence[TextPiece], used_at: Span):
        self._pieces = pieces
        self._piece_starts = list(accumulate((len(piece.text) for piece in pieces), initial=0))
        self._words = list(_WORD.finditer("".join(piece.text for piece in pieces)))
        self._used_at = used_at
        self.index = 0

    def peek(self, ahead: int = 0) -> str:
        """Return a word that has not been taken yet, or an empty string past the end."""
        index = self.index + ahead
        return self._words[index][0] if index < len(self._words) else ""

    def take(self) -> str:
        self.index += 1
        return self.peek(-1)

    def taken_since(self, first: int) -> str:
        return " ".join(word[0] for word in self._words[first : self.index])

    def accept(self, word: str) -> bool:
        return self.peek() == word and bool(self.take())

    def expect(self, word: str) -> None:
        if not self.accept(word):
            raise self.unexpected(f"'{word}'")

    def span(self, first: int, last: int) -> Span:
        """Return the span of some words. It ends where the piece of the first word ends."""
        if not self._words:
            return self._used_at
        start = self._words[min(first, len(self._words) - 1)].start()
        end = self._words[min(last, len(self._words) - 1)].end()
        number = bisect_right(self._piece_starts, start) - 1
        text, file, offset = self._pieces[number]
        if file is None:
            return self._used_at
        shift = offset - self._piece_starts[number]
        return file.span(start + shift, min(end + shift, offset + len(text.rstrip())))

    def error(self, message: str, index: int | None = None) -> InputError:
        """Return an error at the word `index`, or else at the next word."""
        index = self.index if index is None else index
        span = self.span(index, index)
        return InputError(span.file, f"in the root signature: {message}", span.line, span.column)

    def unexpected(self, wanted: str) -> InputError:
        shown = f"{self.peek()!r:.40}" if self.peek() else "the end"
        return self.error(f"expected {wanted}, found {shown}")
