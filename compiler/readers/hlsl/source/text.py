"""One file of HLSL: its text, and its lines without comments and continuations."""

import codecs
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from ....errors import InputError
from ....model.span import Span
from ...file import InputFile

_CONTINUATION = re.compile(r"\\[ \t]*\n")
_JOINED = "\0"
"""Stands for a line break that no longer ends a line. No text that we accept has one."""
_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)')
_SHARED_FILES = 64
"""Shaders that include one header share its text and its lines."""


class SourceFile:
    def __init__(self, file: InputFile, included_at: int = 0):
        self.name = file.name
        self.text = _decode(file)
        self.included_at = included_at

    @cached_property
    def _lines(self) -> list[str]:
        return _split(self.text)

    def span(self, line: int) -> Span:
        return Span(self.name, line, self._lines[line - 1], self.included_at)

    def code(self) -> Iterator["Line"]:
        """The lines that have any, each under the number that it starts on."""
        joined = _CONTINUATION.sub(_JOINED, self.text)
        number = 1
        for text in _COMMENT.sub(self._blank, joined).split("\n"):
            if code := text.replace(_JOINED, "").strip():
                yield Line(number, code)
            number += 1 + text.count(_JOINED)

    def _blank(self, match: re.Match[str]) -> str:
        piece, text = match[0], match.string
        if piece[0] == '"':
            return piece
        if piece[1] == "*" and not piece[2:].endswith("*/"):
            line = 1 + sum(text.count(mark, 0, match.start()) for mark in ("\n", _JOINED))
            raise InputError(self.name, "this comment is never closed", line)
        breaks = piece.count("\n")
        start = text.rfind("\n", 0, match.start()) + 1 if breaks else match.start()
        in_directive = text[start : match.start()].lstrip().startswith("#")
        return " " + _JOINED * piece.count(_JOINED) + (_JOINED if in_directive else "\n") * breaks


class Line(NamedTuple):
    number: int
    code: str


@lru_cache(maxsize=_SHARED_FILES)
def _split(text: str) -> list[str]:
    return text.split("\n")


@lru_cache(maxsize=_SHARED_FILES)
def _text_of(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def _decode(file: InputFile) -> str:
    """A byte that is not UTF-8 is harmless in a comment; the tokenizer refuses it elsewhere."""
    if file.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in file.data:
        message = "the file is in UTF-16, or is binary (it has zero bytes); save it as UTF-8"
        raise InputError(file.name, message, file.data.partition(b"\0")[0].count(b"\n") + 1)
    return _text_of(file.data)
