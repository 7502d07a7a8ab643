"""The tokens of preprocessed HLSL, with their lines and their matching brackets."""

import re
from collections.abc import Sequence
from itertools import repeat

from ....errors import InputError
from ....limits import NESTING
from ....model.position import Position
from .text import Line, SourceFile

# `>>` is two tokens, since it may close two template argument lists.
_TOKEN = re.compile(
    r"""[^\W\d]\w*|\.?\d(?:[eEpP][-+]|\#INF|[\w.])*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'"""
    r"|<<=?|::|\+\+|--|&&|\|\||[-+*/%&|^<>=!]=|\S"
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_STRAY = frozenset("\ufffd#@`\\\x1b\"'")
END = ""
"""The token after the last."""


class Tokens:
    def __init__(self, lines: Sequence[Line], main: SourceFile):
        self.texts: list[str] = []
        self._lines: list[Line] = []
        for line in lines:
            found = _TOKEN.findall(line.code)
            self.texts += found
            self._lines += repeat(line, len(found))
        self.texts.append(END)
        self._lines.append(self._lines[-1] if self._lines else Line(main, 1, ""))
        self.closer: dict[int, int] = {}
        """For each opening bracket, where it is closed."""
        self._match_brackets()

    def position(self, at: int) -> Position:
        file, number, _ = self._lines[at]
        return file.position(number)

    def error(self, at: int, message: str) -> InputError:
        file, line, text, _ = self.position(at)
        return InputError(file, message, line, max(text.find(self.texts[at]), 0) + 1)

    def _match_brackets(self) -> None:
        texts, open = self.texts, list[int]()
        for at, text in enumerate(texts):
            if text in _CLOSERS:
                open.append(at)
                if len(open) > NESTING:
                    raise self.error(at, f"brackets are nested more than {NESTING} deep, the limit")
            elif text in (")", "]", "}"):
                if not open:
                    raise self.error(at, f"this '{text}' closes nothing")
                if _CLOSERS[texts[open[-1]]] != text:
                    raise self._unclosed(
                        open[-1], f" before the '{text}' on line {self.position(at).line}"
                    )
                self.closer[open.pop()] = at
            elif text in _STRAY:
                raise self.error(at, _stray(text))
        if open:
            raise self._unclosed(open[-1], "")

    def _unclosed(self, at: int, where: str) -> InputError:
        return self.error(at, f"this '{self.texts[at]}' is not closed{where}")


def _stray(character: str) -> str:
    if character == "\ufffd":
        return "a byte that is not UTF-8 stands outside any comment"
    return "this string is not closed" if character == '"' else f"'{character}' has no meaning here"
