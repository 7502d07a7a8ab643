"""Reads OpSource and OpLine, and the instructions of the DebugInfo sets."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from ....model.span import Span
from ..binary import Binary, decode_string, string_bytes
from ..instructions import Instruction, Words
from .text import CompiledSourceText

_GLSLANG_PREAMBLE = re.compile(r"\A(?:// OpModuleProcessed .*\n)+#line 1\n")
"""For SPIR-V 1.0, glslang puts its options before the text."""
_DEEPEST_INLINING = 64


class _Debug(IntEnum):
    GLOBAL_VARIABLE = 18
    FUNCTION = 20
    LEXICAL_BLOCK = 21
    SCOPE = 23
    NO_SCOPE = 24
    INLINED_AT = 25
    SOURCE = 35
    SOURCE_CONTINUED = 102
    LINE = 103
    NO_LINE = 104


class Position(NamedTuple):
    """A place as a compiler gives it. The column counts bytes, and is 0 if there is none."""

    file: str
    line: int
    column: int = 0


class InlinedCall(NamedTuple):
    function: str
    position: Position | None


class DebugInfo:
    """The source texts and positions that a binary's debug information records.

    A damaged record is skipped, so debug information never makes a binary unreadable.
    """

    def __init__(self, binary: Binary, rename: Callable[[str], str] | None = None):
        """`rename` is given if we compiled the binary, and maps its paths to the user's."""
        self._binary, self._rename = binary, rename
        self._embedded_in = "" if rename else binary.file

    @cached_property
    def texts(self) -> dict[str, CompiledSourceText]:
        """The embedded files by name, with the main file first."""
        pieces: dict[str, list[Words]] = {}
        last: list[Words] = []
        for file, text in self._text_records():
            if file is not None:  # If a file is embedded twice, the second copy is thrown away.
                last = [] if pieces.get(file) else pieces.setdefault(file, [])
            last += [text] if text else []
        texts = {
            file: b"".join(map(string_bytes, parts)).decode(errors="replace")
            for file, parts in pieces.items()
        }
        return {
            file: CompiledSourceText(file, _GLSLANG_PREAMBLE.sub("", text), self._embedded_in)
            for file, text in texts.items()
            if text
        }

    def _text_records(self) -> Iterator[tuple[str | None, Words]]:
        """Yield each piece of text with its file, or with None if it continues the last file."""
        for op, words in self._binary.source_records:
            if op == "SourceContinued":
                yield None, words
            elif len(words) > 3:
                yield self._file(words[2]), words[3:]
        for kind, operands in map(self._record, self._binary.global_debug):
            if kind == _Debug.SOURCE and len(operands) > 1:
                yield self._file(operands[0]), self._string_words(operands[1])
            elif kind == _Debug.SOURCE_CONTINUED and operands:
                yield None, self._string_words(operands[0])

    def span(self, position: Position | None) -> Span | None:
        """Return the span of a whole line."""
        if position is None:
            return None
        if text := self.texts.get(position.file):
            return text.line_span(position.line) if text.has_line(position.line) else None
        return Span(position.file, position.line, binary=self._embedded_in)

    def position(self, instruction: Instruction) -> Position | None:
        """Return where the source has an instruction of a function."""
        record = _in_force(self._lines, instruction)
        return record and self._line_record(record)

    @cached_property
    def declared_at(self) -> dict[int, Position]:
        """Where the compiler says that each global variable is declared."""
        positions = {id: self._line_record(line) for id, line in self._binary.global_lines.items()}
        for instruction in self._binary.global_debug:
            kind, operands = self._record(instruction)
            if kind == _Debug.GLOBAL_VARIABLE and len(operands) > 7:
                positions[operands[7]] = self._position(instruction, *operands[2:5])
        return {variable: position for variable, position in positions.items() if position}

    def inlined_calls(self, instruction: Instruction) -> list[InlinedCall]:
        """Return the calls that the compiler has inlined on the way to an instruction.

        The outermost comes first. DXC's call from its wrapper of the entry point is left out.
        """
        calls: list[InlinedCall] = []
        scope = self._record(_in_force(self._scopes, instruction))[1]
        while len(scope) > 1 and len(calls) < _DEEPEST_INLINING:
            callee, inlined_at = scope[0], self._binary.definitions.get(scope[1])
            kind, operands = self._record(inlined_at)
            if inlined_at is None or kind != _Debug.INLINED_AT or len(operands) < 2:
                break
            scope = operands[1:]
            if self._record(self._binary.definitions.get(scope[0]))[0] == _Debug.LEXICAL_BLOCK:
                position = self._position(inlined_at, self._function(scope[0])[1], operands[0])
                calls.append(InlinedCall(self._function(callee)[0], position))
        return calls[::-1]

    def _function(self, scope: int) -> tuple[str, int]:
        """Return the name and the source of the function that a scope is in."""
        for _ in range(_DEEPEST_INLINING):
            kind, operands = self._record(self._binary.definitions.get(scope))
            if kind == _Debug.FUNCTION and len(operands) > 2:
                return decode_string(self._string_words(operands[0])), operands[2]
            scope = operands[3] if kind == _Debug.LEXICAL_BLOCK and len(operands) > 3 else 0
        return "", 0

    @cached_property
    def _lines(self) -> list[Instruction]:
        kinds = (None, _Debug.LINE, _Debug.NO_LINE)
        return [record for record in self._binary.code_debug if self._record(record)[0] in kinds]

    @cached_property
    def _scopes(self) -> list[Instruction]:
        kinds = (_Debug.SCOPE, _Debug.NO_SCOPE)
        return [record for record in self._binary.code_debug if self._record(record)[0] in kinds]

    def _line_record(self, record: Instruction) -> Position | None:
        if record.op == "Line" and len(record.words) > 2:
            file, line, column = record.words[:3]
            return Position(self._file(file), line, column) if line else None
        kind, operands = self._record(record)
        if kind == _Debug.LINE and len(operands) > 3:
            return self._position(record, operands[0], operands[1], operands[3])
        return None

    def _position(self, record: Instruction, source: int, *numbers: int) -> Position | None:
        """Return the position that a DebugSource, a line and perhaps a column give."""
        kind, operands = self._record(self._binary.definitions.get(source))
        if self._binary.imports[record.words[0]].startswith("NonSemantic"):
            numbers = tuple(map(self._constant, numbers))  # The older sets have literals.
        is_known = kind == _Debug.SOURCE and operands and numbers[0]
        return Position(self._file(operands[0]), *numbers) if is_known else None

    def _constant(self, id: int) -> int:
        is_number = self._binary.op(id) == "Constant" and self._binary.definitions[id].words
        return self._binary.definitions[id].words[0] if is_number else 0

    def _record(self, instruction: Instruction | None) -> tuple[int | None, Words]:
        """Return the number and the operands of an instruction of any version of DebugInfo.

        The number is -1 for an instruction of another extended set, and None for any other.
        """
        if instruction is None or not instruction.op.startswith("ExtInst"):
            return None, ()
        words = instruction.words
        is_debug = len(words) > 1 and "DebugInfo" in self._binary.imports.get(words[0], "")
        return (words[1], words[2:]) if is_debug else (-1, ())

    def _string_words(self, id: int) -> Words:
        return self._binary.definitions[id].words if self._binary.op(id) == "String" else ()

    def _file(self, string: int) -> str:
        name = decode_string(self._string_words(string)).replace("\\", "/")
        name = posixpath.normpath(name) if name else "(source)"
        return self._rename(name) if self._rename else name


def _in_force(records: Sequence[Instruction], instruction: Instruction) -> Instruction | None:
    """Return the last record before an instruction, if the two are in one function."""
    count = bisect_right(records, instruction.at, key=attrgetter("at"))
    last = records[count - 1] if count else None
    return last if last and last.function == instruction.function else None
