"""The text of one source file, and the few constructs that are looked for in it.

GLSL, HLSL and Slang share C's comments, brackets and statements, and nothing more is assumed.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from ....model.span import Span

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|"[^"\n]*"')
_DIRECTIVE = re.compile(r"^[ \t]*#(?:\\\n|[^\n])*", re.MULTILINE)
_BRACKET = re.compile(r"(\bnamespace\s+[\w:.]+\s*\{)|[][(){}]")
_DECLARED_NAME = re.compile(r"(?<!\w)(\w+)(?=\s*[\[;,:={])")
_LINE_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*line\b", re.MULTILINE)


class Range(NamedTuple):
    start: int
    end: int


class GlobalName(NamedTuple):
    """A name that is declared outside every function."""

    name: Range
    statement: Range
    """The whole declaration, with its qualifiers and attributes."""


def _blank(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])


class CompiledSourceText:
    """A source file that a compiler embedded in a binary. A `Range` counts its characters."""

    def __init__(self, name: str, text: str, binary: str = ""):
        """`binary` names the binary that has the text embedded, if the user opened a binary."""
        self.name, self._binary = name, binary
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n")

    @cached_property
    def without_comments(self) -> str:
        """The text with spaces in place of its comments and strings."""
        return _COMMENT_OR_STRING.sub(_blank, self.text)

    @cached_property
    def code(self) -> str:
        """The text with spaces in place of its comments, strings and directives."""
        return _DIRECTIVE.sub(_blank, self.without_comments)

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self._lines), initial=0))

    def has_line(self, line: int) -> bool:
        """Say whether a compiler's line number is a line of this text. With `#line`, none is."""
        return 0 < line <= len(self._lines) and not self._is_renumbered

    @cached_property
    def _is_renumbered(self) -> bool:
        return bool(_LINE_DIRECTIVE.search(self.text))

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_range(self, line: int) -> Range:
        return Range(self._line_starts[line - 1], self._line_starts[line] - 1)

    def line_span(self, line: int) -> Span:
        return Span(self.name, line, self._lines[line - 1], binary=self._binary)

    def span(self, range: Range) -> Span:
        first, last = self.line_of(range.start), self.line_of(range.end)
        return Span(
            self.name,
            first,
            "\n".join(self._lines[first - 1 : last]),
            column=range.start - self._line_starts[first - 1] + 1,
            end_line=last,
            end_column=range.end - self._line_starts[last - 1] + 1,
            binary=self._binary,
        )

    def range_of(self, span: Span) -> Range:
        start = self._line_starts[span.line - 1] + span.column - 1
        return Range(start, self._line_starts[span.end_line - 1] + span.end_column - 1)

    def code_in(self, range: Range) -> str:
        return self.code[range.start : range.end]

    def trimmed(self, start: int, end: int) -> Range:
        """Return a range without the white space and the comments at its ends."""
        code = self.code[start:end]
        start += len(code) - len(code.lstrip())
        return Range(start, start + len(code.strip()))

    @cached_property
    def closers(self) -> dict[int, int]:
        """For each opening bracket, where it is closed. A namespace's braces do not count."""
        closers: dict[int, int] = {}
        open_brackets: list[int | None] = []
        for match in _BRACKET.finditer(self.code):
            if match[1] or match[0] in "([{":
                open_brackets.append(None if match[1] else match.start())
            elif open_brackets and (opener := open_brackets.pop()) is not None:
                closers[opener] = match.start()
        return dict(sorted(closers.items()))

    def statement_from(self, line: int) -> Range:
        """Return the text from the start of a line to the end of the last statement on it."""
        start, end = self.line_range(line)
        last = max(self.trimmed(start, end).end - 1, start)
        stop = re.compile(r"[;{}]").search(self.code, last)
        return Range(start, stop.end() if stop else end)

    def brackets_after(self, name: str, opener: str, within: Range) -> Iterator[tuple[int, Range]]:
        """Yield where each `name[` or `name(` starts, with what stands between its brackets."""
        pattern = re.compile(rf"(?<!\w){re.escape(name)}\s*{re.escape(opener)}")
        for match in pattern.finditer(self.code, *within):
            if (closer := self.closers.get(match.end() - 1)) is not None:
                yield match.start(), Range(match.end(), closer)

    def split(self, inside: Range) -> list[Range]:
        """Divide what stands between brackets at its commas."""
        parts, start, offset = [], inside.start, inside.start
        while offset < inside.end:
            if self.code[offset] == ",":
                parts.append(self.trimmed(start, offset))
                start = offset + 1
            offset = self.closers.get(offset, offset) + 1
        return [*parts, self.trimmed(start, inside.end)]

    @cached_property
    def global_names(self) -> dict[str, list[GlobalName]]:
        """The global declarations by name. Conditional compilation may give a name several."""
        names: dict[str, list[GlobalName]] = {}
        for statement in self._statements():
            code = self._top_level[statement.start : statement.end]
            for match in () if re.match(r"struct\b", code) else _DECLARED_NAME.finditer(code):
                if match.start():
                    name = Range(statement.start + match.start(), statement.start + match.end())
                    names.setdefault(match[1], []).append(GlobalName(name, statement))
        return names

    def declares_several(self, statement: Range) -> bool:
        """Say whether a global statement declares more than one name."""
        return "," in re.sub(r"<.*>", "", self._top_level[statement.start : statement.end])

    def _statements(self) -> Iterator[Range]:
        """Yield the range of each top-level statement.

        A closing brace ends a statement, unless the name of a block's instance follows it.
        """
        start = 0
        ends = r";|\}(?!\s*(?:\w+\s*(?:\[\s*\]\s*)*)?;)|\bnamespace\s+[\w:.]+\s*\{"
        for end in re.finditer(ends, self._top_level):
            yield self.trimmed(start, end.end())
            start = end.end()

    @cached_property
    def _top_level(self) -> str:
        """The code with spaces in place of all that stands in brackets."""
        pieces, done = [], 0
        for opener, closer in self.closers.items():
            if opener >= done:
                pieces += [self.code[done : opener + 1], " " * (closer - opener - 1)]
                done = closer
        return "".join([*pieces, self.code[done:]])
