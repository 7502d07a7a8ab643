"""HLSL whose IR is its outline, so that every statement has its line."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...ir.analysis.shader import Group, read_shader
from ...model.compiler import Compiler
from ...model.declaration import Declaration, Origin
from ...model.hlsl import Variable
from ...model.options import CounterOrder
from ...model.span import Span
from ...model.target import SPIRV
from .outline import Outline
from .program import HlslProgram
from .source.tokens import Tokens
from .writing.listing import IrLine
from .writing.module import write_module
from .writing.requests import Request


@dataclass(frozen=True, eq=False, kw_only=True)
class OutlineProgram(HlslProgram):
    ir_lines: Sequence[IrLine]
    tokens: Tokens
    fallback: str = ""
    """Why clang did not read it, if that was tried."""

    @property
    def reader(self) -> str:
        return "outline"

    @property
    def reading(self) -> str:
        return self.reader

    @property
    def compiler(self) -> Compiler:
        return self.options.hlsl_compiler

    @property
    def is_approximate(self) -> bool:
        return True

    def _declaration(self, group: Group) -> Declaration:
        declaration = super()._declaration(group)
        # clang may spell an element type otherwise, which is no change of type.
        declaration = declaration._replace(type=declaration.type._replace(ir=None))
        written = declaration.written
        if not self.compiler.numbers_from_annotations or not written:
            return declaration
        declaration = self._as_requested(declaration)
        if self._name_counts[written.name] > 1:  # DXC keeps them apart, so we must tell them apart.
            declaration = declaration._replace(label=written.namespace + declaration.label)
        if self._is_pinned(written, declaration):
            return declaration._replace(origin=Origin.EXPLICIT)
        return declaration

    def _as_requested(self, declaration: Declaration) -> Declaration:
        """Leave the binding to the numbering, unless a what-if has pinned the resource.

        A call shows the binding that the source names, and a flag may still move that binding.
        """
        request = self._request(declaration.owner or declaration.id)
        if request is None or self.line_as_read(declaration.id) in self.pinned_lines:
            return declaration
        if declaration.is_counter:
            return declaration._replace(turn=request.counter_turn)
        return declaration._replace(binding=None, order=request.order, turn=request.turn)

    def _request(self, statement: int) -> Request | None:
        return self.ir_lines[self.line_as_read(statement) - 1].request

    @cached_property
    def _name_counts(self) -> Counter[str]:
        return Counter(own.name for own in (self.hlsl.variables if self.hlsl else ()))

    def _is_pinned(self, variable: Variable, declaration: Declaration) -> bool:
        if declaration.is_counter:
            return variable.annotations.counter_binding is not None
        written = (
            variable.whole.annotations
            if variable.whole and self.target == SPIRV
            else variable.annotations
        )
        return written.names_a_place(self.target)

    def variable_of(self, group: Group) -> Variable | None:
        request = self._request(group.id)
        return request.variable if request else None

    def statement_span(self, statement: int) -> Span | None:
        at = self._token(statement)
        return self.tokens.span(at) if at else None

    def _token(self, statement: int) -> int | None:
        return self.ir_lines[self.line_as_read(statement) - 1].at if statement >= 0 else None

    @cached_property
    def written_indices(self) -> Mapping[int, str]:
        shader, found = self.shader, {}
        marks = set(shader.flow.calls_to("nonuniformindex"))
        for id in marks:
            found[id] = self.tokens.bracketed(self._token(id) or 0)
        for id, handle in shader.handles.items():
            if shader.group_of[id].heap and (index := shader.operand(handle, "index")) is not None:
                text = self.tokens.bracketed(self._token(id) or 0)
                is_marked_by_an_edit = index in marks and self._token(index) == self._token(id)
                found[id] = f"NonUniformResourceIndex({text})" if is_marked_by_an_edit else text
        return {id: text for id, text in found.items() if text}

    def guesses(self) -> list[str]:
        own = f"{self.file}: note: read as an outline, since {self.fallback}"
        return [*([own] if self.fallback else []), *super().guesses()]


def outline_program(outline: Outline, file: str, fallback: str = "") -> OutlineProgram:
    options, lines = outline.options, write_module(outline)
    text = "".join(f"{line.text}\n" for line in lines)
    as_written = options._replace(triple=None, counter_order=CounterOrder.SET_BINDING)
    if options.hlsl_compiler.numbers_from_annotations:
        as_written = as_written._replace(drop_unused=False)
    program = OutlineProgram(
        file=file,
        options=options,
        hlsl=outline.hlsl(),
        headers=outline.source.headers,
        shader=read_shader(text, file, as_written),
        text=text,
        ir_lines=lines,
        tokens=outline.source.unit.tokens,
        fallback=fallback,
    )
    return (
        program if options.hlsl_compiler.numbers_from_annotations else program.with_absent(outline)
    )
