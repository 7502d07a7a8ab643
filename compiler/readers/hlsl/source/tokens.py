"""The tokens of preprocessed HLSL, with their lines and their matching brackets."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ....errors import InputError
from ....limits import NESTING
from ....model.span import Span
from .text import Line, SourceFile

# `>>` is two tokens, since it may close two template argument lists.
_TOKEN = re.compile(
    r"""[^\W\d]\w*|\.?\d(?:[eEpP][-+]|\#INF|[\w.])*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'"""
    r"|<<=?|::|\+\+|--|&&|\|\||[-+*/%&|^<>=!]=|\S"
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_STRAY = frozenset("\ufffd#@`\\\x1b\"'")
_MARKS = _STRAY.union("()[]{}")
_NEEDLESS_SPACE = re.compile(r"(?<=[.(\[!~]) | (?=[.,)\]])|(?<=[\w\]]) (?=[(\[])|(?<=::) | (?=::)")
END = ""
"""The token after the last."""


class Passage(NamedTuple):
    """The tokens of some lines of one file."""

    texts: list[str]
    lines: list[int]
    """The number of each token's line."""
    closers: dict[int, int]
    """For each bracket that opens and closes within it, where it closes."""
    loose: list[int]
    """The other brackets, and the tokens that have no meaning."""
    matrix_order: str = ""
    """`row_major` or `column_major`, if `#pragma pack_matrix` has set that by then."""


def tokenize(lines: Iterable[Line]) -> Passage:
    texts: list[str] = []
    numbers: list[int] = []
    for number, code in lines:
        found = _TOKEN.findall(code)
        texts += found
        numbers += [number] * len(found)
    closers, loose = {}, list[int]()
    for at in [at for at, text in enumerate(texts) if text in _MARKS]:
        if 0 < len(loose) <= NESTING and _CLOSERS.get(texts[loose[-1]]) == texts[at]:
            closers[loose.pop()] = at
        else:
            loose.append(at)
    return Passage(texts, numbers, closers, loose)


class Tokens:
    def __init__(self, passages: Sequence[tuple[SourceFile, Passage]], main: SourceFile):
        self._passages = [(file, own) for file, own in passages if own.texts]
        file, last = self._passages[-1] if self._passages else (main, None)
        self._passages.append((file, Passage([END], [last.lines[-1] if last else 1], {}, [])))
        self.texts: list[str] = []
        self._starts: list[int] = []
        loose = []
        for _, passage in self._passages:
            start = len(self.texts)
            self._starts.append(start)
            self.texts += passage.texts
            loose += [start + at for at in passage.loose]
        self._far_closers: dict[int, int] = {}
        """For the brackets that close in another passage."""
        self._match_brackets(loose)

    def closer(self, at: int) -> int:
        """Where the bracket that opens at a token is closed. Any other token closes itself."""
        if self.texts[at] not in _CLOSERS:
            return at
        index = bisect_right(self._starts, at) - 1
        start, (_, passage) = self._starts[index], self._passages[index]
        return self._far_closers.get(at) or start + passage.closers[at - start]

    def span(self, at: int, last: int | None = None) -> Span:
        """Return where the user wrote the tokens from `at` to `last`, or the one token at `at`."""
        index = bisect_right(self._starts, at) - 1
        file, passage = self._passages[index]
        return file.span(passage.lines[at - self._starts[index]])

    def matrix_order(self, at: int) -> str:
        return self._passages[bisect_right(self._starts, at) - 1][1].matrix_order

    def bracketed(self, at: int) -> str:
        """What stands in the brackets that open at a token, or just after it."""
        start = at if self.texts[at] in (*_CLOSERS, END) else at + 1
        words = self.texts[start + 1 : self.closer(start)]
        return _NEEDLESS_SPACE.sub("", " ".join(words))

    def error(self, at: int, message: str) -> InputError:
        file, line, text, *_ = self.span(at)
        return InputError(file, message, line, max(text.find(self.texts[at]), 0) + 1)

    def _match_brackets(self, loose: list[int]) -> None:
        texts, open = self.texts, list[int]()
        for at in loose:
            text = texts[at]
            if text in _CLOSERS:
                open.append(at)
                if len(open) > NESTING:
                    raise self.error(at, f"brackets are nested more than {NESTING} deep, the limit")
            elif open and _CLOSERS[texts[open[-1]]] == text:
                self._far_closers[open.pop()] = at
            elif text in _STRAY:
                raise self.error(at, _stray(text))
            elif open:
                where = f" before the '{text}' on line {self.span(at).line}"
                raise self._unclosed(open[-1], where)
            else:
                raise self.error(at, f"this '{text}' closes nothing")
        if open:
            raise self._unclosed(open[-1], "")

    def _unclosed(self, at: int, where: str) -> InputError:
        return self.error(at, f"this '{self.texts[at]}' is not closed{where}")


def _stray(character: str) -> str:
    if character == "\ufffd":
        return "a byte that is not UTF-8 stands outside any comment"
    return "this string is not closed" if character == '"' else f"'{character}' has no meaning here"
