"""Makes a program from a module of IR. Its declarations and uses come from the handle calls."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from ...ir.analysis.contents import member_offsets
from ...ir.analysis.push_constants import push_constant_globals
from ...ir.analysis.shader import Group, Shader
from ...ir.parse import parse
from ...ir.tokens import blank_comments, escape
from ...ir.types import Type
from ...model.application import Application
from ...model.declaration import Block, Declaration, Origin
from ...model.hlsl import Variable
from ...model.options import Options
from ...model.program import Entry, Program, Reader, Usage
from ...model.push_constant import PushConstant
from ...model.span import Span
from ...model.target import SPIRV

if TYPE_CHECKING:
    from ...dataflow.graph import Dataflow

_CONSTANT_BUFFERS = ("UNIFORM_BUFFER", "CBV")


class SourceWords(NamedTuple):
    """What a person who wrote HLSL calls the value of a statement, and its index if it has one."""

    value: str
    subscript: str = ""


@dataclass(frozen=True, eq=False)
class ProgramIr:
    """A program's IR, with the mapping from its lines to those of the IR as it was first read."""

    shader: Shader
    text: str
    """The IR as it was read, before any what-if."""
    derive: Callable[[Program, ProgramIr], Program]
    """Gives a program this IR, with the declarations, the usage and the graph that follow."""
    unoptimized: str = ""
    """The file's own text, if `text` is an optimized copy."""
    words_by_line: Callable[[int], SourceWords | None] = lambda line: None
    """Gives the source's words for the statement on a line of `text`."""
    lines: Sequence[int] = ()
    """If the module is edited or is a part of the file, this maps its lines to those of `text`."""
    part: str = ""
    """The name of the module, if the file has several."""
    notes: Sequence[str] = ()
    """Notes for the user on what was taken from outside the module, such as a RUN line's triple."""
    pinned_lines: frozenset[int] = frozenset()
    """The lines of `text` whose handle calls a what-if has bound."""
    marked_lines: frozenset[int] = frozenset()
    """The lines of `text` whose handle calls a what-if has marked as non-uniform."""

    def line_as_read(self, statement: int) -> int:
        """Return the line of `text` that a statement comes from."""
        line = self.shader.module.lines[statement]
        return self.lines[line - 1] if self.lines else line

    def value_words(self, statement: int, in_ir: str) -> str:
        """Return what the user calls a statement's value. `in_ir` serves a user who wrote IR."""
        words = self.words_by_line(self.line_as_read(statement))
        return (words and words.value) or in_ir

    def index_words(self, statement: int, in_ir: str) -> str:
        """Return what the user calls the index of a handle call, or the operand of a mark."""
        words = self.words_by_line(self.line_as_read(statement))
        return (words and words.subscript) or in_ir

    def span(self, statement: int) -> Span | None:
        """Return the location of a statement in the file, or None if the IR has been optimized."""
        if self.unoptimized or not 0 <= statement < len(self.shader.module.statements):
            return None
        line, whole = self.line_as_read(statement), self.shader.module.statements[statement]
        text = self._first_line(statement).rstrip("\r")
        if whole.count("\n") > 1 and whole.startswith(text):
            return Span(self.shader.module.file, line, " ".join(blank_comments(whole).split()))
        start, end = len(text) - len(text.lstrip()), len(text.rstrip())
        return Span(self.shader.module.file, line, text, 0, start + 1, line, end + 1)

    def span_or_file(self, statement: int) -> Span:
        """Return the location of a statement, or the file's first line if it has none."""
        return self.span(statement) or Span(self.shader.module.file, 1)

    def _first_line(self, statement: int) -> str:
        """Return the line of `text` on which a statement starts. Most statements are that line."""
        statements = self.shader.module.statements
        starts_line = statement == 0 or statements[statement - 1].endswith("\n")
        line, newline, _ = statements[statement].partition("\n")
        if starts_line and newline and not self.lines:
            return line
        return self._text_lines[self.line_as_read(statement) - 1]

    @cached_property
    def _text_lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def dataflow(self) -> Dataflow:
        """The graph of the IR itself, with a node for each instruction."""
        from .dataflow import GraphReader  # `layout` and `legalize` do without the graph.

        return GraphReader(self.shader, self.span).read()


def edited_program(
    program: Program, text: str, lines: Sequence[int], pinned: Iterable[int], marked: Iterable[int]
) -> Program:
    """Return the program with other IR, in which some handle calls have been bound or marked.

    `lines` gives, for each line of the new IR, the line as first read that it comes from.
    """
    ir = program.ir
    assert ir, "only IR can be edited as text"
    ir = replace(
        ir,
        shader=ir.shader.for_module(parse(text, program.file)),
        lines=lines,
        pinned_lines=ir.pinned_lines.union(map(ir.line_as_read, pinned)),
        marked_lines=ir.marked_lines.union(map(ir.line_as_read, marked)),
    )
    return ir.derive(replace(program, is_edited=True), ir)


def program_of(ir: ProgramIr, options: Options, **fields: object) -> Program:
    """Return the program of some IR. `fields` are those that differ from a file of plain IR."""
    triple = ir.shader.triple
    plain = Program(
        file=ir.shader.module.file,
        options=options,
        target=triple.target,
        compiler=options.ir_compiler,
        reader=Reader.IR,
        reading="LLVM IR",
        declarations={},
        find_usage=partial(Usage, [], ()),
        shader_model=triple.shader_model,
        is_library=triple.shader_type == "library",
    )
    return ir.derive(replace(plain, **fields), ir)  # type: ignore[arg-type]


def derive_from_ir(
    program: Program, ir: ProgramIr, variables: Mapping[int, Variable] | None = None
) -> Program:
    """Return the program with its declarations, usage and dataflow taken from `ir`.

    `variables` has the declarations in HLSL, by the line of each resource's first call.
    """
    blocks = cache(partial(_block_of_type, ir.shader))
    declarations = {}
    for id, group in ir.shader.groups.items():
        written = variables.get(ir.line_as_read((group.owner or group).id)) if variables else None
        declarations[id] = _declaration(ir, group, written, blocks)
    return replace(
        program,
        ir=ir,
        declarations=declarations,
        find_usage=cache(partial(usage_in_ir, ir)),
        read_dataflow=lambda: ir.dataflow,
        read_root_signatures=cache(partial(_root_signatures, ir)),
        notes=[*_notes(program, ir), *ir.notes],
    )


def _declaration(
    ir: ProgramIr, group: Group, written: Variable | None, block_of: Callable[..., Block]
) -> Declaration:
    first, owner = group.first, group.owner
    type, block = first.type, None
    if written and not first.is_counter and first.origin != Origin.HEAP:
        # The IR cannot tell an append buffer from others, nor a `Buffer<float4>`'s width.
        type = type._replace(hlsl=written.type)
    if type.category in _CONSTANT_BUFFERS:
        block = (
            Block("", tuple((name, None) for name in written.fields))
            if written
            else block_of(first.ir_type)
        )
    return Declaration(
        id=group.id,
        name=group.name,
        label=group.label,
        type=type,
        length=group.count,
        origin=first.origin,
        set=first.set,
        binding=first.binding,
        order=first.order,
        is_counter=first.is_counter,
        owner=owner.id if owner else None,
        counter_of=owner.name if owner else None,
        heap=group.heap,
        symbol=first.operands.get("name", ""),
        counter_order=ir.shader.counter_order if first.is_counter else None,
        written=written,
        block=block,
        span=ir.span(group.id) or _span_of_name(ir, group),
    )


def _block_of_type(shader: Shader, type: Type) -> Block:
    return Block("", tuple(("", offset) for offset in member_offsets(shader.module, type)))


def _span_of_name(ir: ProgramIr, group: Group) -> Span:
    """Return the line of the unoptimized file that holds a resource's name.

    That line stands for the resource, since optimizing loses the lines of instructions. A handle
    from a heap has no name, so it gets the first call of its intrinsic.
    """
    name, text = (group.owner or group).name or "", ir.unoptimized
    module = ir.shader.module
    sought = f'c"{escape(name)}\\00"' if name else f".{group.first.intrinsic}"
    offset = max(text.find(sought), 0)
    line = text[text.rfind("\n", 0, offset) + 1 :].partition("\n")[0]
    return Span(module.file, text.count("\n", 0, offset) + module.first_line, line.rstrip("\r"))


def usage_in_ir(ir: ProgramIr) -> Usage:
    """Work out which resources and push constants each entry point uses."""
    shader = ir.shader
    group_of = shader.group_of
    resources = {
        handles: frozenset(group_of[id].id for id in handles)
        for handles in {entry.handles for entry in shader.entry_points}
    }
    blocks = push_constant_globals(shader) if shader.triple.target == SPIRV else ()
    push_constants = [
        PushConstant(name, 0, size, is_used, ir.span_or_file(id))
        for id, name, size, is_used in blocks
    ]
    return Usage(
        [Entry(name, type, resources[handles]) for name, type, handles in shader.entry_points],
        {group_of[handle.id].id for handle in shader.active if handle.id in shader.live},
        push_constants,
    )


def _root_signatures(ir: ProgramIr) -> Mapping[str, Application]:
    if ir.shader.triple.target == SPIRV:
        return {}
    from .signatures import read_signatures

    return read_signatures(ir.shader.module, ir.span_or_file)


def _notes(program: Program, ir: ProgramIr) -> Sequence[str]:
    if program.is_source:
        return program.notes
    if (chosen := program.options.hlsl_compiler) is not program.compiler:
        note = f"this is LLVM IR, so LLVM's rules number it, not {chosen.title}'s"
        return [f"{program.file}: note: {note}"]
    if not (guessed := ir.shader.guessed_counters):
        return []
    line = ir.line_as_read(ir.shader.group_of[guessed[0].id].id)
    warning = "nothing says which operand is the set; reading set first (see --counter-order)"
    return [f"{program.file}:{line}:1: warning: {warning}"]


def variables_by_line(shader: Shader, variables: Collection[Variable]) -> dict[int, Variable]:
    """Map the line of each handle call to the HLSL variable that it stands for.

    Calls and variables are matched by name. Those that share a name are matched in order.
    """
    named: dict[str, list[Variable]] = {}
    for variable in variables:
        named.setdefault(variable.name, []).append(variable)
    matched: dict[int, Variable] = {}
    seen = Counter[str]()
    for group in shader.groups.values():
        name = group.name or ""
        namesakes = named.get(name) or named.get(name.rpartition(".")[2])
        if namesakes and group.owner is None:
            variable = namesakes[min(seen[name], len(namesakes) - 1)]
            seen[name] += 1
            for handle in group.handles:
                matched[shader.module.lines[handle.id]] = variable
    return matched
