"""A passage is the code between two directives, after its macros have been expanded."""

from array import array
from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from ....limits import NESTING
from .lexing import BodyToken, Lexed, Token

CLOSERS = {"(": ")", "[": "]", "{": "}"}
STRAY = frozenset([*"\ufffd#@`\\\x1b\"'", "##"])
"""These tokens have no meaning in HLSL."""
PRAGMA = "#pragma "
"""`_Pragma` expands to one token, whose text is this prefix and then the pragma."""
_BRACKETS_AND_STRAYS = STRAY.union("()[]{}")


class Extent(NamedTuple):
    """The characters of a file from one offset up to another."""

    start: int
    end: int

    def contains(self, other: "Extent") -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Extent") -> bool:
        return self.start < other.end and other.start < self.end

    def union(self, other: "Extent") -> "Extent":
        return Extent(min(self.start, other.start), max(self.end, other.end))


class MacroCall(NamedTuple):
    """A use of a macro whose arguments the user wrote in the file."""

    extent: Extent
    arguments: Sequence[Extent]

    def is_cut_by(self, extent: Extent) -> bool:
        """Say whether the extent has a part of the call, but more than a part of one argument."""
        return (
            self.extent.overlaps(extent)
            and not extent.contains(self.extent)
            and not any(argument.contains(extent) for argument in self.arguments)
        )


class Expansion(NamedTuple):
    """These tokens of a passage came from one outermost use of a macro."""

    first: int
    stop: int
    calls: Sequence[MacroCall]


class Passage:
    """A run of preprocessed tokens from one file.

    A finished passage is shared between shaders, so nothing may change it.
    """

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.starts = array("I")
        self.ends = array("I")
        self.produced_by: dict[int, BodyToken] = {}
        """For each token that a macro's body produced, the token of that body."""
        self.pragmas: list[tuple[int, str]] = []
        """The text of each `_Pragma`, with the index of the token after it."""
        self.closers: dict[int, int] = {}
        """For each bracket that opens and closes within the passage, the index of its closer."""
        self.unmatched: list[int] = []
        """The indices of the other brackets, and of the stray tokens."""
        self._expansions: list[Expansion] = []

    def add_written(self, lexed: Lexed, first: int, stop: int) -> None:
        self.texts += lexed.texts[first:stop]
        self.starts.extend(lexed.starts[first:stop])
        self.ends.extend(lexed.ends[first:stop])

    def add_expansion(self, tokens: Sequence[Token], calls: Sequence[MacroCall]) -> None:
        first = len(self.texts)
        for token in tokens:
            if token.text.startswith(PRAGMA):
                self.pragmas.append((len(self.texts), token.text.removeprefix(PRAGMA)))
                continue
            if token.produced_by:
                self.produced_by[len(self.texts)] = token.produced_by
            self.texts.append(token.text)
            self.starts.append(token.start)
            self.ends.append(token.end)
        if calls:
            self._expansions.append(Expansion(first, len(self.texts), calls))

    def finish(self) -> None:
        """Match the brackets, once for all the shaders that share the passage."""
        texts, unmatched = self.texts, self.unmatched
        for index in [index for index, text in enumerate(texts) if text in _BRACKETS_AND_STRAYS]:
            if 0 < len(unmatched) <= NESTING and CLOSERS.get(texts[unmatched[-1]]) == texts[index]:
                self.closers[unmatched.pop()] = index
            else:
                unmatched.append(index)

    def extent(self, first: int, last: int) -> Extent:
        """Return the least extent that holds the tokens `first` to `last`. It may cut a call."""
        return Extent(min(self.starts[first : last + 1]), max(self.ends[first : last + 1]))

    def expansion_at(self, index: int) -> Expansion | None:
        """Return the expansion that holds a token, if that expansion has a macro call in it."""
        after = bisect_right(self._expansions, index, key=attrgetter("first"))
        if after and index < self._expansions[after - 1].stop:
            return self._expansions[after - 1]
        return None
