"""A program that has IR. Its declarations and uses are read from the handle calls."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from ...ir.analysis.contents import member_offsets
from ...ir.analysis.flow import AccessKind
from ...ir.analysis.intrinsics import Handle
from ...ir.analysis.push_constants import push_constant_globals
from ...ir.analysis.shader import Group, Shader
from ...ir.parse import parse
from ...ir.tokens import blank_comments
from ...model.application import Application
from ...model.compiler import Compiler
from ...model.declaration import Block, Declaration, Origin
from ...model.hlsl import Variable
from ...model.program import Entry, Program
from ...model.push_constant import PushConstant
from ...model.span import Span
from ...model.target import SPIRV, Target

_CONSTANT_BUFFERS = ("UNIFORM_BUFFER", "CBV")
_CHANGING = (AccessKind.WRITE, AccessKind.COUNT, AccessKind.UNKNOWN)


@dataclass(frozen=True, eq=False, kw_only=True)
class IrProgram(Program):
    """Here the IR is the user's file. Where it is not, a subclass finds the user's lines."""

    shader: Shader
    text: str
    """The IR as it was read, before any what-if."""
    lines: Sequence[int] = ()
    """For each line of edited IR, the line of `text` that it comes from."""
    pinned_lines: frozenset[int] = frozenset()
    """The lines of `text` whose handle calls a what-if has bound."""
    unoptimized: str = ""
    """The file's own text, where `text` is an optimized copy."""

    @property
    def target(self) -> Target:
        return self.shader.triple.target

    @property
    def compiler(self) -> Compiler:
        return self.options.ir_compiler

    @property
    def reader(self) -> str:
        return "ir"

    @property
    def reading(self) -> str:
        return "LLVM IR"

    @property
    def is_library(self) -> bool:
        return self.shader.triple.shader_type == "library"

    @property
    def shader_model(self) -> tuple[int, int]:
        return self.shader.triple.shader_model

    @cached_property
    def declarations(self) -> Mapping[int, Declaration]:
        return {id: self._declaration(group) for id, group in self.shader.groups.items()}

    def _declaration(self, group: Group) -> Declaration:
        first, owner = group.first, group.owner
        type, origin = first.type, first.origin
        written = self.variable_of(owner or group) if self.hlsl else None
        if written and not first.is_counter and origin != Origin.HEAP:
            # The IR cannot tell an append buffer from others, nor a `Buffer<float4>`'s width.
            type = type._replace(hlsl=written.type)
        return Declaration(
            id=group.id,
            name=group.name,
            label=group.label,
            type=type,
            length=group.count,
            origin=origin,
            set=first.set,
            binding=first.binding,
            order=first.order,
            is_counter=first.is_counter,
            owner=owner.id if owner else None,
            counter_of=owner.name if owner else None,
            heap=group.heap,
            symbol=first.operands.get("name", ""),
            counter_order=self.shader.counter_order if first.is_counter else None,
            written=written,
            block=self._block(first, written) if type.category in _CONSTANT_BUFFERS else None,
        )

    def _block(self, handle: Handle, written: Variable | None) -> Block:
        if written:
            return Block("", tuple((name, None) for name in written.fields))
        if (type := handle.ir_type.text) not in self._blocks:
            offsets = member_offsets(self.shader.module, handle.ir_type)
            self._blocks[type] = Block("", tuple(("", offset) for offset in offsets))
        return self._blocks[type]

    @cached_property
    def _blocks(self) -> dict[str, Block]:
        return {}

    def variable_of(self, group: Group) -> Variable | None:
        """By name; among namesakes, in order."""
        # A heap handle has no name; a sample calls the value what its HLSL calls the variable.
        name = group.name or group.first.call.result[1:]
        found = self._variables.get(name) or self._variables.get(name.rpartition(".")[2], [])
        if len(found) > 1:
            twins = [other for other in self.shader.groups.values() if other.name == group.name]
            return found[min(twins.index(group), len(found) - 1)]
        return found[0] if found else None

    @cached_property
    def _variables(self) -> dict[str, list[Variable]]:
        named: dict[str, list[Variable]] = {}
        for variable in self.hlsl.variables if self.hlsl else ():
            named.setdefault(variable.name, []).append(variable)
        return named

    @cached_property
    def entries(self) -> Sequence[Entry]:
        group_of, entries = self.shader.group_of, self.shader.entry_points
        resources = {
            handles: frozenset(group_of[id].id for id in handles)
            for handles in {entry.handles for entry in entries}
        }
        return [Entry(name, type, resources[handles]) for name, type, handles in entries]

    @cached_property
    def used(self) -> Collection[int]:
        shader = self.shader
        return {shader.group_of[h.id].id for h in shader.active if h.id in shader.live}

    @cached_property
    def push_constants(self) -> Sequence[PushConstant]:
        found = push_constant_globals(self.shader) if self.target == SPIRV else ()
        start = Span(self.file, 1)
        return [
            PushConstant(name, 0, size, used, self.statement_span(id) or start)
            for id, name, size, used in found
        ]

    @cached_property
    def root_signatures(self) -> Mapping[str, Application]:
        if self.target == SPIRV:
            return {}
        if self.hlsl and self.hlsl.root_signatures:
            return {name: read() for name, read in self.hlsl.root_signatures.items()}
        from .signatures import read_signatures

        return read_signatures(
            self.shader.module, lambda id: self.statement_span(id) or Span(self.file, 1)
        )

    def has_counter(self, resource: int) -> bool:
        handles = self.shader.groups[resource].handles
        return any(
            own.kind == AccessKind.COUNT for h in handles for own in self.shader.flow.accesses(h.id)
        )

    def writes(self, resource: int) -> bool:
        if (group := self.shader.groups.get(resource)) is None:
            return False
        accesses = (a for handle in group.handles for a in self.shader.flow.accesses(handle.id))
        return group.first.type.writable and any(a.kind in _CHANGING for a in accesses)

    def guesses(self) -> list[str]:
        if (chosen := self.options.hlsl_compiler) is not self.compiler:
            note = f"this is LLVM IR, so LLVM's rules number it, not {chosen.title}'s"
            return [f"{self.file}: note: {note}"]
        return [
            f"{self.file}:{self.line(self.shader.group_of[handle.id].id)}:1: warning: nothing says"
            " which operand is the set; reading set first (see --counter-order)"
            for handle in self.shader.guessed_counters[:1]
        ]

    def line_as_read(self, statement: int) -> int:
        line = self.shader.module.lines[statement]
        return self.lines[line - 1] if self.lines else line

    def span(self, resource: int) -> Span:
        return self._quote(resource)

    def line(self, resource: int) -> int:
        return self.line_as_read(resource)

    def statement_span(self, statement: int) -> Span | None:
        return self._quote(statement) if statement >= 0 else None

    def _quote(self, statement: int) -> Span:
        line = self.line_as_read(statement)
        quoted, whole = self._text_lines[line - 1], self.shader.module.statements[statement]
        if whole.count("\n") > 1 and whole.startswith(quoted):
            quoted = " ".join(blank_comments(whole).split())
        return Span(self.file, line, quoted.rstrip("\r"))

    @cached_property
    def _text_lines(self) -> list[str]:
        return self.text.split("\n")

    def edited(self, ir: str, lines: Sequence[int], pinned: Iterable[int] = ()) -> Self:
        """Return the program with other IR, in which the resources of `pinned` have been bound.

        `lines` gives, for each line of the new IR, the line of `text` that it comes from.
        """
        pinned_lines = self.pinned_lines.union(map(self.line_as_read, pinned))
        shader = self.shader.for_module(parse(ir, self.file))
        return replace(self, shader=shader, lines=lines, pinned_lines=pinned_lines, is_edited=True)
