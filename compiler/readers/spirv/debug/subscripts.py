"""Finds the brackets in the source that an indexing instruction was compiled from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

from ....dataflow.node import CallSite, WrittenIndex
from ....model.span import Span, tidy
from ....reach import reachable_from
from ..binary import Binary
from ..constants import Constants
from ..instructions import Instruction
from ..pointers import chain_of
from .records import DebugInfo, Position
from .text import CompiledSourceText, Range

_MARKED = re.compile(r"(?:nonuniformEXT|NonUniformResourceIndex)\s*\(")
_ASSIGNMENT, _STEP = r"(?:[-+*/%&|^]|<<|>>)?=(?!=)", r"\+\+|--"
_PARAMETER_USE = re.compile(r"(\w+)((?:\.\w+)*)")


@dataclass(frozen=True)
class WrittenLookup:
    span: Span
    """The array with its subscripts."""
    index: WrittenIndex


class _Subscript(NamedTuple):
    start: int
    """Where the name of the array starts."""
    indices: list[Range]


class Subscripts:
    """Matches a binary's access chains with the subscripts in its embedded source."""

    def __init__(self, binary: Binary, constants: Constants, debug: DebugInfo):
        self._binary, self._constants, self._debug = binary, constants, debug

    def find(
        self,
        instruction: Instruction,
        names: Sequence[str],
        is_computed: Sequence[bool],
        calls: Sequence[CallSite],
    ) -> WrittenLookup | None:
        """Find the subscript of an access chain, to which `calls` lead.

        The array has one of `names`, and `is_computed` has an entry for each of its indices.
        """
        position = self._debug.position(instruction)
        text = position and self._debug.texts.get(position.file)
        if not (position and text and text.has_line(position.line)):
            return None
        candidates = [
            subscript
            for name in names
            for subscript in _subscripts_of(text, name, position.line, len(is_computed))
        ]
        subscript = self._choose(text, candidates, instruction, position)
        if subscript is None:
            return None
        computed = list(compress(subscript.indices, is_computed))
        whole = Range(subscript.start, subscript.indices[-1].end + 1)
        if len(computed) > 1:  # No single index stands for the lookup.
            return None
        inside = text.trimmed(*(computed or subscript.indices)[-1])
        return WrittenLookup(text.span(whole), self._in_callers_terms(text, inside, calls))

    def _choose(
        self,
        text: CompiledSourceText,
        candidates: list[_Subscript],
        instruction: Instruction,
        position: Position,
    ) -> _Subscript | None:
        """Choose among a statement's subscripts, by column or else by the words in the index."""
        if len(candidates) < 2:
            return next(iter(candidates), None)
        line_start = text.line_range(position.line).start
        for candidate in candidates:  # Only DXC's columns are those of an expression's start.
            column = len(text.text[line_start : candidate.start].encode()) + 1
            if self._binary.is_from_dxc and column == position.column:
                return candidate
        words = self._words_of(instruction)
        fits = [_likeness(words, _words_in(text, candidate)) for candidate in candidates]
        best = list(compress(candidates, (fit == max(fits) for fit in fits)))
        if len(best) == 1:
            return best[0]
        if len({_index_text(text, candidate) for candidate in best}) > 1:
            return None
        on_line = [
            candidate for candidate in best if text.line_of(candidate.start) == position.line
        ]
        alike = on_line or best
        return alike[min(self._earlier_twins(instruction, position, words), len(alike) - 1)]

    def _earlier_twins(self, instruction: Instruction, position: Position, words: set[str]) -> int:
        """Count the earlier instructions on the line that index the same array in the same way."""
        chain = chain_of(instruction)
        return sum(
            other.at < instruction.at
            and (self._debug.position(other) or ())[:2] == position[:2]
            and self._words_of(other) == words
            for other in (self._binary.users.get(chain.base, ()) if chain else ())
        )

    def _words_of(self, instruction: Instruction) -> set[str]:
        """Return the names and the numbers from which an instruction's first index is computed."""
        binary, words = self._binary, set[str]()

        def operands(id: int) -> Sequence[int]:
            definition = binary.definitions.get(id)
            if definition is None or id in binary.names:
                words.add(binary.spell(id))
                return ()
            if (number := self._constants.literal(id)) is not None:
                words.add(str(number))
            if not (chain := chain_of(definition)):
                return definition.ids
            type, indices = binary.pointee(chain.base), [chain.base]
            for index in chain.indices:
                member = self._constants.literal(index)
                if member is not None and binary.op(type) in ("TypeStruct", "TypeVector"):
                    words.add(binary.member_names.get((type, member)) or "xyzw"[member % 4])
                else:
                    indices.append(index)
                type = binary.part_type(type, member)
            return indices

        chain = chain_of(instruction)
        reachable_from(chain.indices[:1] if chain else (), operands)
        return words

    def _in_callers_terms(
        self, text: CompiledSourceText, inside: Range, calls: Sequence[CallSite]
    ) -> WrittenIndex:
        """Return an index as the source writes it, traced back through the calls that passed it in.

        While the index is only a parameter or a member of one, the caller's argument replaces it.
        """
        subscript, index = text.span(inside), _unmarked(text, inside)
        members, depth = "", len(calls)
        while depth and (use := _PARAMETER_USE.fullmatch(text.code_in(index))):
            number = _parameter_number(text, calls[depth - 1].function, use[1], index.start)
            argument = None if number is None else self._argument(calls[depth - 1], number)
            if argument is None:
                break
            text, members, depth = argument[0], use[2] + members, depth - 1
            inside, index = argument[1], _unmarked(*argument)
        # A mark is written in the brackets, since not every compiler carries it through a call.
        written = tidy(text.span(index).quote) + members
        return WrittenIndex(
            text=written,
            span=text.span(inside),
            via=calls[depth:],
            subscript=subscript,
            argument=subscript,
        )

    def _argument(self, call: CallSite, number: int) -> tuple[CompiledSourceText, Range] | None:
        """Return where a call writes an argument, or None if the call cannot be singled out."""
        if not (call.span and (text := self._debug.texts.get(call.span.file))):
            return None
        name = re.split(r"::|\.", call.function)[-1]
        written = list(text.brackets_after(name, "(", text.statement_from(call.span.line)))
        arguments = text.split(written[0][1]) if len(written) == 1 else []
        return (text, arguments[number]) if number < len(arguments) else None


def _subscripts_of(
    text: CompiledSourceText, array: str, line: int, dimensions: int
) -> list[_Subscript]:
    """Return the subscripts of an array in the statements that start on a line."""
    subscripts = []
    for start, first in text.brackets_after(array, "[", text.statement_from(line)):
        indices = [first]
        while len(indices) < dimensions:
            opener = re.compile(r"\s*\[").match(text.code, indices[-1].end + 1)
            if not opener or opener.end() - 1 not in text.closers:
                break
            indices.append(Range(opener.end(), text.closers[opener.end() - 1]))
        is_declaration = any(name.name.start == start for name in text.global_names.get(array, ()))
        if len(indices) == dimensions and not is_declaration:
            subscripts.append(_Subscript(start, indices))
    return subscripts


def _index_text(text: CompiledSourceText, subscript: _Subscript) -> str:
    all_indices = Range(subscript.indices[0].start, subscript.indices[-1].end)
    return "".join(text.code_in(all_indices).split())


def _words_in(text: CompiledSourceText, subscript: _Subscript) -> set[str]:
    return set(re.findall(r"\d+|\w+", text.code_in(_unmarked(text, subscript.indices[0]))))


def _likeness(first: set[str], second: set[str]) -> float:
    """Return the share of all the words that both sets have."""
    return len(first & second) / (len(first | second) or 1)


def _unmarked(text: CompiledSourceText, index: Range) -> Range:
    """Return what stands inside a mark that encloses a whole index, or else the index."""
    index = text.trimmed(*index)
    mark = _MARKED.match(text.code, *index)
    is_whole = mark and text.closers.get(mark.end() - 1) == index.end - 1
    return text.trimmed(mark.end(), index.end - 1) if mark and is_whole else index


def _parameter_number(text: CompiledSourceText, function: str, name: str, use: int) -> int | None:
    """Return the position of a parameter of the function around `use`, if it is never assigned."""
    headers = text.brackets_after(re.split(r"::|\.", function)[-1], "(", Range(0, use))
    for _, parameters in reversed(list(headers)):
        body = re.compile(r"\)[\s\w:]*\{").match(text.code, parameters.end)
        if body and (end := text.closers.get(body.end() - 1, 0)) > use:
            changed = rf"\b{name}\b[\w.]*\s*(?:{_ASSIGNMENT}|{_STEP})|(?:{_STEP})\s*{name}\b"
            if re.compile(changed).search(text.code, body.end(), end):
                return None
            names = [
                re.findall(r"\w+", re.split(r"[=:\[]", text.code_in(parameter))[0])[-1:]
                for parameter in text.split(parameters)
            ]
            return names.index([name]) if [name] in names else None
    return None
