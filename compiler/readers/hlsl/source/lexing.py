"""Splits a file into directives and the code between them, and splits code into tokens.

Every offset in this package counts the characters of a file's text after its line continuations
have been removed. `SourceFile.span` turns offsets back into lines and columns.
"""

import re
from array import array
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

# `>>` is two tokens, since it may close two template argument lists.
_TOKEN = re.compile(
    r"""(?=\S)([^\W\d]\w*|[(),;\[\]{}]|\.?\d(?>(?:[eEpP][-+]|\#INF|[\w.])*)"""
    r"""|"(?>(?:[^"\\\n]|\\.)*)"|'(?>(?:[^'\\\n]|\\.)*)'"""
    r"|<<=?|::|\+\+|--|&&|\|\||\#\#|\.\.\.|[-+*/%&|^<>=!]=|\S)"
)
_COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*(?s:.*?)(\*/|\Z)|"(?>(?:[^"\\\n]|\\.)*)("?)|'(?>(?:[^'\\\n]|\\.)*)('?)"""
)
_DIRECTIVE = re.compile(r"\n[^\S\n]*+(#)(?!#)[^\S\n]*(\w*)[^\n]*")


class PreprocessingError(Exception):
    """The user made a mistake at an offset in the file that is being read."""

    def __init__(self, offset: int, message: str):
        super().__init__(message)
        self.offset = offset


class BodyToken(NamedTuple):
    """This names one token in the definition of a macro."""

    macro: str
    offset: int
    """The token's position among the tokens that follow `#define`."""


class Token(NamedTuple):
    """A token that takes part in a directive or in the expansion of a macro."""

    text: str
    start: int
    end: int
    """For a token that a macro's body produced, `start` and `end` enclose the macro's use."""
    follows_space: bool = False
    produced_by: BodyToken | None = None
    is_final: bool = False
    """Whether the token named a macro within that macro's expansion, and so is never expanded."""


class Lexed(NamedTuple):
    """The tokens of some code, in parallel sequences, which take less time than an object each."""

    texts: list[str]
    starts: Sequence[int]
    ends: Sequence[int]

    def token(self, index: int) -> Token:
        start = self.starts[index]
        follows_space = index == 0 or self.ends[index - 1] < start
        return Token(self.texts[index], start, self.ends[index], follows_space)


class CodeStretch:
    """A stretch of a file. It is split into tokens on first use, so skipped code costs nothing."""

    def __init__(self, text: str, start: int = 0):
        self.text = text
        self.start = start

    @cached_property
    def lexed(self) -> Lexed:
        pieces = _TOKEN.split(self.text)  # White space and tokens take turns.
        offsets = array("I", accumulate(map(len, pieces), initial=self.start))
        return Lexed(pieces[1::2], offsets[1:-1:2], offsets[2::2])

    def tokens(self) -> list[Token]:
        return [self.lexed.token(index) for index in range(len(self.lexed.texts))]


class Directive(NamedTuple):
    name: str
    operands: CodeStretch
    start: int
    """The offset of the `#`."""


def token_texts(code: str) -> list[str]:
    return _TOKEN.findall(code)


def spell(tokens: Sequence[Token]) -> str:
    """Return the tokens as text, with one space wherever white space stood between them."""
    return "".join(" " * token.follows_space + token.text for token in tokens).lstrip()


def blank_comments(text: str) -> str:
    """Replace each comment by as many spaces, so that all offsets stay the same."""
    return _COMMENT_OR_LITERAL.sub(_blank, text)


def _blank(match: re.Match[str]) -> str:
    piece = match[0]
    if piece[0] != "/":
        # A literal that is not closed takes the rest of its line, and leaves a stray quote.
        return piece if match[2] or match[3] else piece[0].ljust(len(piece))
    if match[1] == "":
        raise PreprocessingError(match.start(), "this comment is never closed")
    return " " * len(piece)


def split_sections(text: str) -> Iterator[CodeStretch | Directive]:
    """Yield the directives of a text that has no comments, and the code between them."""
    done = 0
    # The added line feed lets a directive stand on the first line, and adds 1 to each offset.
    for match in _DIRECTIVE.finditer("\n" + text):
        start, operands_start, end = match.start(1) - 1, match.end(2) - 1, match.end() - 1
        if text[done:start].strip():
            yield CodeStretch(text[done:start], done)
        yield Directive(match[2], CodeStretch(text[operands_start:end], operands_start), start)
        done = end
    if text[done:].strip():
        yield CodeStretch(text[done:], done)
