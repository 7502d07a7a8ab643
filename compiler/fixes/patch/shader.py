"""Finds where in a shader's files each change is to be written."""

import os
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from ...errors import InputError
from ...model.change import Bind, Change, Drop, MarkNonUniform, Rename
from ...model.hlsl import GLOBALS
from ...model.place import Register
from ...model.resource import Resource
from ...readers.file import STDIN, InputFile
from ...readers.hlsl.outline import Outline
from ...readers.hlsl.parsing.statements import parse_body
from ...readers.hlsl.parsing.symbols import VariableSymbol
from ...readers.hlsl.parsing.syntax import Name
from ...readers.hlsl.resources import Global
from ...trace import Trace
from .declarations import REGISTER, Declarator, Statement, find_declaration
from .written import Unpatchable, WrittenFile


class Annotate(NamedTuple):
    statement: Statement
    declarator: Declarator
    annotation: str
    """`register`, or the name of a Vulkan attribute."""


class Replace(NamedTuple):
    start: int
    end: int


class SourceChange(NamedTuple):
    path: str
    """The file's real one."""
    target: Annotate | Replace
    text: str
    """The annotation's arguments, or the new text."""


class ShaderSource:
    def __init__(self, trace: Trace, read: Callable[[str], str]):
        """`read` gives the text of a file, by its real path."""
        self._trace = trace
        self._read = read
        self._files: dict[str, WrittenFile] = {}

    @cached_property
    def _outline(self) -> Outline:
        program = self._trace.program
        if not program.is_source or program.file == STDIN or not os.path.isfile(program.file):
            raise Unpatchable(f"{program.file} is not a file of HLSL")
        try:
            data = self._read(os.path.realpath(program.file)).encode(errors="surrogateescape")
            return Outline(InputFile(program.file, data), program.options)
        except InputError as error:
            raise Unpatchable(f"it cannot be read as an outline ({error.message})") from None

    def locate(self, change: Change) -> list[SourceChange]:
        """Raises `Unpatchable`."""
        unit = self._outline.source.unit
        match change:
            case Bind():
                return [self._bind(self._trace.resources[change.resource], change)]
            case Rename():
                symbol = self._global(self._trace.resources[change.resource]).symbol
                if change.name in unit.tokens.texts:
                    raise Unpatchable(f"the name {change.name} is in use")
                return [self._rename(at, change.name) for at in {symbol.at, *self._uses(symbol)}]
            case MarkNonUniform():
                return [own for at in self._subscripts(change.handle) for own in self._mark(at)]
            case Drop():
                label = self._trace.resources[change.resource].label
                raise Unpatchable(f"only you can say what replaces the uses of {label}")

    def _file(self, at: int) -> tuple[str, WrittenFile]:
        tokens = self._outline.source.unit.tokens
        name = tokens.span(at).file
        path = os.path.realpath(name)
        if name not in self._files:
            self._files[name] = WrittenFile(name, self._read(path), tokens)
        return path, self._files[name]

    def _global(self, resource: Resource) -> Global:
        written = self._trace.program.declarations[resource.id].written
        if resource.heap or resource.label == GLOBALS or written is None:
            raise Unpatchable(f"{resource.subject} has no declaration")
        for own in self._outline.globals.resources:
            if own.variable == written:
                return own
        raise Unpatchable(f"{written.span.file} has changed since it was read")

    def _bind(self, resource: Resource, change: Bind) -> SourceChange:
        numbering, place = self._trace.numbering, resource.at(change.set, change.binding)
        declared = self._global(resource)
        if declared.variable.whole:
            raise Unpatchable(f"{resource.label} is placed with all of {declared.symbol.name}")
        if self._trace.program.options.dxc.register_map:
            raise Unpatchable("-fvk-bind-register places every resource")
        if resource.is_counter:
            if not numbering.pin_counter(resource, place):
                raise Unpatchable(f"with {numbering.name}, HLSL cannot place {resource.label}")
            annotation, arguments = "counter_binding", str(place.binding)
        elif isinstance(place, Register):
            annotation, arguments = (
                REGISTER,
                f"{place.register_class.letter}{place.binding}, space{place.set}",
            )
        else:
            annotation, arguments = "binding", f"{place.binding}, {place.set}"
        at, tokens = declared.symbol.at, self._outline.source.unit.tokens
        path, file = self._file(at)
        found = find_declaration(file, tokens, at, declared.variable, annotation)
        return SourceChange(path, Annotate(*found, annotation), arguments)

    def _uses(self, symbol: VariableSymbol) -> Iterator[int]:
        """In every function, called or not, since all must still compile."""
        unit = self._outline.source.unit
        texts = unit.tokens.texts
        pending: list[object] = [
            parse_body(unit, own)
            for own in unit.functions
            if own.body and symbol.name in texts[own.body.start : own.body.stop]
        ]
        pending += [own for own in unit.globals if isinstance(own, VariableSymbol)]
        seen = set()
        while pending:
            node = pending.pop()
            if isinstance(node, Name):
                if node.variable is symbol:
                    yield texts.index(symbol.name, node.at)  # Past any namespaces.
            elif isinstance(node, VariableSymbol) and node not in seen:
                seen.add(node)
                pending.append(node.initializer)
            elif isinstance(node, tuple | list):
                pending += node

    def _rename(self, at: int, name: str) -> SourceChange:
        path, file = self._file(at)
        token = file.tokens[file.find(at, "the name")]
        return SourceChange(path, Replace(token.start, token.end), name)

    def _subscripts(self, handle: int) -> set[int]:
        """The `[` of each unmarked access that a handle's call may stand for."""
        trace, outline = self._trace, self._outline
        assert trace.code, "a handle is a statement of the IR"
        resource = next(
            own for own in trace.resources.values() if handle in trace.code.calls(own.id)
        )
        array = resource.heap or self._global(resource)
        line = trace.program.statement_span(handle)
        unit, found = outline.source.unit, set[int]()
        for entry in outline.entries:
            for node in entry.live:
                is_there = line in (None, unit.tokens.span(node.at))
                if node.resource == array and node.has_unmarked_index and is_there:
                    found.add(node.at)
        if not found:
            raise Unpatchable(f"the outline does not show where {resource.label} is indexed")
        return found

    def _mark(self, at: int) -> list[SourceChange]:
        tokens = self._outline.source.unit.tokens
        if tokens.texts[at] != "[" or tokens.texts[at - 1] == "]":
            span = tokens.span(at)
            raise Unpatchable(f"the index at {span.file}:{span.line} is not a plain one")
        path, file = self._file(at)
        opener = file.find(at, "the index")
        closer = file.closer(opener)
        if closer is None:
            raise file.by_macro(at, "the index")
        start, end = file.tokens[opener + 1].start, file.tokens[closer - 1].end
        return [
            SourceChange(path, Replace(start, start), "NonUniformResourceIndex("),
            SourceChange(path, Replace(end, end), ")"),
        ]
