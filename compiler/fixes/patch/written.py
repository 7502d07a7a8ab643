"""A file as it was written, before the preprocessor: its tokens, and where each one stands."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...readers.hlsl.source.tokens import Tokens

_PIECE = re.compile(
    r"(?P<joined>\\[ \t]*\r?\n)|(?P<newline>\n)"
    r"|(?P<comment>//(?:\\[ \t]*\r?\n|[^\n])*|/\*(?s:.*?)\*/)"
    r"""|"(?:[^"\\\n]|\\.)*"|\w+|::|[^\s\ufeff]"""
)


class Unpatchable(Exception):
    """Why a change cannot be written, as a clause."""


class Token(NamedTuple):
    text: str
    start: int
    line: int
    """Of a continued line, the first."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edited(text: str, edits: Iterable[Edit]) -> str:
    pieces, done = [], 0
    for start, end, new in sorted(edits):
        pieces += [text[done:start], new]
        done = end
    return "".join(pieces) + text[done:]


def tokens_of(text: str) -> Iterator[Token]:
    """Without comments and directives."""
    line, joined, first = 1, 0, ""
    for piece in _PIECE.finditer(text):
        breaks = piece[0].count("\n")
        if piece.lastgroup is None:
            first = first or piece[0]
            if first != "#":
                yield Token(piece[0], piece.start(), line + joined)
        elif piece.lastgroup == "newline" or (breaks and piece[0][1] == "*" and first != "#"):
            line, joined, first = line + joined + breaks, 0, ""
        else:
            joined += breaks


class WrittenFile:
    """One shader's view of a file: the lines that its conditionals leave out have no tokens."""

    def __init__(self, name: str, text: str, parsed: Tokens):
        self.text = text
        self._parsed = parsed
        self._parsed_on: dict[int, list[int]] = {}
        for at in range(len(parsed.texts) - 1):
            if (span := parsed.span(at)).file == name:
                self._parsed_on.setdefault(span.line, []).append(at)
        self.tokens = [own for own in tokens_of(text) if own.line in self._parsed_on]
        self._written_on: dict[int, list[int]] = {}
        for at, token in enumerate(self.tokens):
            self._written_on.setdefault(token.line, []).append(at)

    def find(self, at: int, what: str) -> int:
        """Which of `tokens` a token of the parser is. A macro may have made it."""
        span, text = self._parsed.span(at), self._parsed.texts[at]
        parsed = [own for own in self._parsed_on[span.line] if self._parsed.texts[own] == text]
        on_line = self._written_on.get(span.line, ())
        written = [own for own in on_line if self.tokens[own].text == text]
        if len(parsed) != len(written):
            raise self.by_macro(at, what)
        return written[parsed.index(at)]

    def by_macro(self, at: int, what: str) -> Unpatchable:
        file, line, *_ = self._parsed.span(at)
        return Unpatchable(f"a macro writes {what} at {file}:{line}")

    def text_at(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def closer(self, at: int) -> int | None:
        """Of the bracket that opens there."""
        depth = 0
        for own in range(at, len(self.tokens)):
            text = self.tokens[own].text
            depth += (text in ("(", "[", "{")) - (text in (")", "]", "}"))
            if depth == 0:
                return own
        return None
