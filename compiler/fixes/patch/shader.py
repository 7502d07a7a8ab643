"""Finds the place in a shader's files where each change is to be written."""

import os
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from ...errors import InputError
from ...model.change import Bind, Change, Drop, MarkNonUniform, Rename
from ...model.hlsl import GLOBALS, Variable
from ...model.place import Register
from ...model.program import Reader
from ...model.resource import Resource
from ...model.span import Span
from ...readers.file import STDIN, InputFile
from ...readers.hlsl.parse import ParsedSource, parse_source
from ...readers.hlsl.parsing.statements import body_of
from ...readers.hlsl.parsing.symbols import VariableSymbol
from ...readers.hlsl.parsing.syntax import Name
from ...readers.hlsl.resources import Globals
from ...readers.hlsl.source.tokens import Tokens
from ...trace import Trace
from .declarations import (
    REGISTER,
    Declarator,
    WrittenDeclaration,
    find_declaration,
    written_by_macro,
)
from .edits import ByteRange, FileBytes, Unpatchable


class AnnotationSite(NamedTuple):
    """One annotation of one declared name, which the source may not have yet."""

    declaration: WrittenDeclaration
    declarator: Declarator
    annotation: str
    """This is `register`, or the name of an attribute in `vk::`."""


class SourceChange(NamedTuple):
    """The text to write at one site of one file."""

    real_path: str
    site: AnnotationSite | ByteRange
    text: str
    """The annotation's arguments, or the text that replaces the bytes."""


class ShaderSource:
    """The HLSL of one shader, which is parsed again to find the bytes that a change touches."""

    def __init__(self, trace: Trace, read: Callable[[str], FileBytes]):
        """`read` gives the bytes of a file, by the file's real path."""
        self._trace = trace
        self._read = read

    def locate(self, change: Change) -> list[SourceChange]:
        """Return what must be written to make a change. Raises `Unpatchable`."""
        match change:
            case Bind():
                return [self._bind(change)]
            case Rename():
                return self._rename(change)
            case MarkNonUniform():
                if change.index is None:
                    raise Unpatchable("the source has no subscript of its own for this index")
                return self._mark(change.index)
            case Drop():
                label = self._trace.resources[change.resource].label
                raise Unpatchable(f"only you can say what replaces the uses of {label}")

    @cached_property
    def _input(self) -> InputFile:
        program = self._trace.program
        if program.reader == Reader.BINARY:
            raise Unpatchable(f"{program.file} is a binary; for a patch, check its source")
        if not program.is_source or program.file == STDIN or not os.path.isfile(program.file):
            raise Unpatchable(f"{program.file} is not a file of HLSL")
        return InputFile(program.file, self._read(os.path.realpath(program.file)).data)

    @cached_property
    def _parsed(self) -> ParsedSource:
        try:
            return parse_source(self._input, self._trace.program.options)
        except InputError as error:
            raise Unpatchable(f"it cannot be read as an outline ({error.message})") from None

    @property
    def _tokens(self) -> Tokens:
        return self._parsed.unit.tokens

    @cached_property
    def _symbols(self) -> dict[Variable, VariableSymbol]:
        resources = Globals(self._parsed.unit, self._parsed.triple).resources
        return {resource.variable: resource.symbol for resource in resources}

    def _file_of(self, span: Span) -> tuple[str, FileBytes]:
        """Return the real path and the bytes of the file that a span is in."""
        parsed = next((file for file in self._parsed.files if file.name == span.file), None)
        path = os.path.realpath(span.file)
        is_current = (
            parsed and span.text.split("\n") == parsed.source.lines[span.line - 1 : span.end_line]
        )
        if parsed is None or not is_current or parsed.data != self._read(path).data:
            raise Unpatchable(f"{span.file} has changed since it was read")
        return path, self._read(path)

    def _declaration_of(self, resource: Resource) -> tuple[Variable, VariableSymbol]:
        symbols = self._symbols
        variable = self._trace.program.declarations[resource.id].written
        if resource.heap or resource.label == GLOBALS or variable is None:
            raise Unpatchable(f"{resource.subject} has no declaration")
        if variable not in symbols:
            raise Unpatchable(f"{variable.span.file} has changed since it was read")
        return variable, symbols[variable]

    def _bind(self, change: Bind) -> SourceChange:
        resource = self._trace.resources[change.resource]
        variable, symbol = self._declaration_of(resource)
        if variable.whole:
            raise Unpatchable(f"{resource.label} is placed with all of {symbol.name}")
        if self._trace.program.options.dxc.register_map:
            raise Unpatchable("-fvk-bind-register places every resource")
        annotation, arguments = self._annotation_for(change, resource, variable)
        path, file = self._file_of(variable.span)
        declaration, declarator = find_declaration(file, self._tokens, symbol, annotation)
        return SourceChange(path, AnnotationSite(declaration, declarator, annotation), arguments)

    def _annotation_for(
        self, change: Bind, resource: Resource, variable: Variable
    ) -> tuple[str, str]:
        """Return the name and the arguments of the annotation that moves a resource."""
        numbering, place = self._trace.numbering, resource.at(change.set, change.binding)
        if resource.is_counter:
            if not numbering.pin_counter(resource, place):
                raise Unpatchable(f"with {numbering.name}, HLSL cannot place {resource.label}")
            return "counter_binding", str(place.binding)
        if isinstance(place, Register):
            return REGISTER, f"{place.register_class.letter}{place.binding}, space{place.set}"
        if change.register is None:
            return "binding", f"{place.binding}, {place.set}"
        (number, space), written = change.register, variable.annotations
        register = f"{written.letter or variable.letter}{number}"
        names_space = space or written.space is not None
        return REGISTER, f"{register}, space{space}" if names_space else register

    def _rename(self, change: Rename) -> list[SourceChange]:
        _, symbol = self._declaration_of(self._trace.resources[change.resource])
        tokens = self._tokens
        if change.name in tokens.texts:
            raise Unpatchable(f"the name {change.name} is in use")
        if not tokens.is_outside_macros(symbol.at):  # The macro may paste the name into others.
            raise written_by_macro(tokens, symbol.at, "the name")
        changes = []
        for at in sorted({symbol.at, *self._uses(symbol)}):
            if tokens.is_from_macro_body(at):
                raise written_by_macro(tokens, at, "the name")
            path, file = self._file_of(span := tokens.span(at))
            changes.append(SourceChange(path, file.range_of(span), change.name))
        return changes

    def _uses(self, symbol: VariableSymbol) -> Iterator[int]:
        """Yield the tokens that name a global. Functions that are not called must compile too."""
        unit, texts = self._parsed.unit, self._tokens.texts
        pending: list[object] = [
            body_of(unit, function)
            for function in unit.functions
            if function.body and symbol.name in texts[function.body.start : function.body.stop]
        ]
        pending += [declared for declared in unit.globals if isinstance(declared, VariableSymbol)]
        seen = set()
        while pending:
            node = pending.pop()
            if isinstance(node, Name):
                if node.variable is symbol:
                    yield texts.index(symbol.name, node.written.first)  # A namespace may precede.
            elif isinstance(node, VariableSymbol) and node not in seen:
                seen.add(node)
                pending.append(node.initializer)
            elif isinstance(node, tuple | list):
                pending += node

    @cached_property
    def _macro_subscripts(self) -> list[int]:
        """The index of each `[` that a macro's body produced."""
        tokens = self._tokens
        openers = (at for at, text in enumerate(tokens.texts) if text == "[")
        return list(filter(tokens.is_from_macro_body, openers))

    def _mark(self, index: Span) -> list[SourceChange]:
        path, file = self._file_of(index)
        start, end = file.range_of(index)
        for at in self._macro_subscripts:
            # The span of an index in a macro's body is the macro's whole use, array and all.
            use = self._tokens.span(at)
            if use.file == index.file and file.range_of(use) == (start, end):
                raise written_by_macro(self._tokens, at, "the index")
        return [
            SourceChange(path, ByteRange(start, start), "NonUniformResourceIndex("),
            SourceChange(path, ByteRange(end, end), ")"),
        ]
