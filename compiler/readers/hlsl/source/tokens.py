"""Holds the tokens of a preprocessed shader, and says where the user wrote each of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from ....errors import InputError
from ....limits import NESTING
from ....model.span import Span
from .definitions import Macro
from .passage import CLOSERS, STRAY, Extent, MacroCall, Passage
from .text import SourceFile

END = ""
"""This token follows the last token of the shader."""


class PlacedPassage(NamedTuple):
    """A passage, which shaders share, with what is particular to one shader's reading of it."""

    file: SourceFile
    passage: Passage
    macros: Mapping[str, Macro]


class Tokens:
    """All the tokens of a preprocessed shader.

    A token is known by its index in `texts`. A range from `first` to `last` includes both.
    """

    def __init__(
        self,
        passages: Sequence[PlacedPassage],
        main: SourceFile,
        matrix_orders: Sequence[tuple[int, str]],
        defining_files: Mapping[int, SourceFile],
    ):
        """`defining_files` gives the file that defines each macro, by the macro's `id`."""
        self._passages = [placed for placed in passages if placed.passage.texts]
        self._main = main
        self._matrix_orders = matrix_orders
        self._defining_files = defining_files
        self.texts: list[str] = []
        self._firsts: list[int] = []
        """The index of each passage's first token."""
        unmatched = []
        for _, passage, _ in self._passages:
            first = len(self.texts)
            self._firsts.append(first)
            self.texts += passage.texts
            unmatched += [first + index for index in passage.unmatched]
        self.texts.append(END)
        self._far_closers: dict[int, int] = {}
        """For each bracket that closes in another passage, the index of its closer."""
        self._match_brackets(unmatched)

    def file_ends(self) -> Iterator[int]:
        """Yield the index after each run of tokens from one file, if no bracket is open there."""
        far_brackets = sorted(self._far_closers.items(), reverse=True)
        furthest_closer = -1
        for number, (placed, first) in enumerate(zip(self._passages, self._firsts, strict=True)):
            stop = first + len(placed.passage.texts)
            while far_brackets and far_brackets[-1][0] < stop:
                furthest_closer = max(furthest_closer, far_brackets.pop()[1])
            is_last = number + 1 == len(self._passages)
            if furthest_closer < stop and (
                is_last or self._passages[number + 1].file is not placed.file
            ):
                yield stop

    def identity(self, start: int, stop: int) -> Hashable:
        """Return a key that is equal for two shaders only if they share these whole passages."""
        numbers = slice(bisect_left(self._firsts, start), bisect_left(self._firsts, stop))
        passages = tuple((placed.file.name, placed.passage) for placed in self._passages[numbers])
        return passages, tuple(order for order in self._matrix_orders if order[0] < stop)

    def closer(self, at: int) -> int:
        """Return the index of the bracket that closes the token. Other tokens close themselves."""
        if self.texts[at] not in CLOSERS:
            return at
        placed, index = self._locate(at)
        return self._far_closers.get(at) or at - index + placed.passage.closers[index]

    def span(self, first: int, last: int | None = None) -> Span:
        """Return where the user wrote the tokens from `first` to `last`, or the one token `first`.

        If all the tokens come from one argument of a macro, the span is that part of the argument.
        Otherwise the span covers each use of a macro that any of the tokens comes from. Of tokens
        in several files, the span holds those in the file of the first token.
        """
        if not self._passages:
            return self._main.span(0, 0)
        file, extent = self._extent(first, first if last is None else last)
        return file.span(*extent)

    def is_from_macro_body(self, at: int) -> bool:
        placed, index = self._locate(at)
        return index in placed.passage.produced_by

    def is_outside_macros(self, at: int) -> bool:
        """Say whether a token came neither from a macro's body nor from a macro's argument."""
        placed, index = self._locate(at)
        return not self.is_from_macro_body(at) and placed.passage.expansion_at(index) is None

    def starts_its_span(self, at: int) -> bool:
        """Say whether text that is put before the token's span comes directly before the token."""
        placed, index = self._locate(at)
        starts = placed.passage.starts
        if expansion := placed.passage.expansion_at(index):
            first_written = min(call.extent.start for call in expansion.calls)
            return index == expansion.first and starts[index] <= first_written
        return index == 0 or starts[index - 1] < starts[index]

    def spelled_at(self, at: int) -> tuple[SourceFile, int] | None:
        """Return the file and the offset of a token's own characters, which may be in a `#define`.

        A token that `#`, `##` or `-D` made is spelled in no file.
        """
        (file, passage, macros), index = self._locate(at)
        start = passage.starts[index]
        if origin := passage.produced_by.get(index):
            macro = macros.get(origin.macro)
            if macro is None or id(macro) not in self._defining_files:
                return None
            file, start = self._defining_files[id(macro)], macro.tokens[origin.offset].start
        return (file, start) if file.source.joined.startswith(self.texts[at], start) else None

    def are_on_one_line(self, first: int, second: int) -> bool:
        """Say whether the token `second` starts on the line where the token `first` ends."""
        before, after = self.span(first), self.span(second)
        return before.file == after.file and after.line <= before.end_line

    def matrix_order(self, at: int) -> str:
        """Return `row_major` or `column_major` if `#pragma pack_matrix` has set that by a token."""
        after = bisect_right(self._matrix_orders, at, key=itemgetter(0))
        return self._matrix_orders[after - 1][1] if after else ""

    def error(self, at: int, message: str) -> InputError:
        span = self.span(at)
        return InputError(span.file, message, span.line, span.column)

    def _locate(self, at: int) -> tuple[PlacedPassage, int]:
        """Return a token's passage, and its index there. `END` stands where the last token does."""
        at = min(at, len(self.texts) - 2)
        number = bisect_right(self._firsts, at) - 1
        return self._passages[number], at - self._firsts[number]

    def _extent(self, first: int, last: int) -> tuple[SourceFile, Extent]:
        (file, passage, _), index = self._locate(first)
        extent = Extent(passage.starts[index], passage.ends[index])
        calls: list[MacroCall] = []
        for passage, first_index, last_index in self._pieces(file, first, max(first, last)):
            extent = extent.union(passage.extent(first_index, last_index))
            for end_index in {first_index, last_index}:
                if expansion := passage.expansion_at(end_index):
                    calls += expansion.calls
        while cut := next((call for call in calls if call.is_cut_by(extent)), None):
            extent = extent.union(cut.extent)
        return file, extent

    def _pieces(
        self, file: SourceFile, first: int, last: int
    ) -> Iterator[tuple[Passage, int, int]]:
        """Yield the passages of a file that a range of tokens touches, with the range in each."""
        while first <= last:
            placed, index = self._locate(first)
            length = min(len(placed.passage.texts) - index, last - first + 1)
            if placed.file is file:
                yield placed.passage, index, index + length - 1
            first += length

    def _match_brackets(self, unmatched: Sequence[int]) -> None:
        texts, openers = self.texts, list[int]()
        for at in unmatched:
            text = texts[at]
            if text in CLOSERS:
                openers.append(at)
                if len(openers) > NESTING:
                    raise self.error(at, f"brackets are nested more than {NESTING} deep, the limit")
            elif openers and CLOSERS[texts[openers[-1]]] == text:
                self._far_closers[openers.pop()] = at
            elif text in STRAY:
                raise self.error(at, _stray_message(text))
            elif openers:
                where = f" before the '{text}' on line {self.span(at).line}"
                raise self._unclosed(openers[-1], where)
            else:
                raise self.error(at, f"this '{text}' closes nothing")
        if openers:
            raise self._unclosed(openers[-1], "")

    def _unclosed(self, at: int, where: str) -> InputError:
        return self.error(at, f"this '{self.texts[at]}' is not closed{where}")


def _stray_message(text: str) -> str:
    if text == "\ufffd":
        return "a byte that is not UTF-8 stands outside any comment"
    return "this string is not closed" if text == '"' else f"'{text}' has no meaning here"
