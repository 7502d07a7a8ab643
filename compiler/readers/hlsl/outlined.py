"""Builds a program of HLSL whose IR is its outline, with a source location for each statement."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import groupby

from ...dataflow.graph import Dataflow
from ...dataflow.node import Node, Op
from ...ir.analysis.shader import Shader
from ...ir.module import Module
from ...model.declaration import Declaration, Origin
from ...model.heap import COUNTER_SUFFIX, Heap
from ...model.hlsl import Hlsl, Variable
from ...model.options import CounterOrder
from ...model.program import Entry, Program, Reader, Usage, usage_of
from ...model.target import SPIRV
from ..llvm.program import ProgramIr, SourceWords, derive_from_ir, program_of
from .following.recording import SourceNode
from .linking import source_dataflow
from .outline import Outline
from .source_program import absent_resources, notes_on_options, unused_heap_handles, with_source
from .writing.listing import IrLine
from .writing.module import write_module


def outline_program(outline: Outline, file: str, fallback: str = "") -> Program:
    """Build a program from an outline, by writing IR for the outline and reading that IR.

    `fallback` says why clang did not read the file, if that was tried.
    """
    options, compiler = outline.options, outline.options.hlsl_compiler
    hlsl = outline.hlsl()._replace(consults_macro=cache(outline.source.preprocessor.has_consulted))
    written = _WrittenOutline(outline, write_module(outline), hlsl)
    text = "".join(f"{line.text}\n" for line in written.lines)
    as_written = options._replace(
        triple=None,
        counter_order=CounterOrder.SET_BINDING,
        drop_unused=options.drop_unused and not compiler.numbers_from_annotations,
    )
    shader = Shader(Module(text, file, _statements(written.lines)), as_written)
    notes = [f"{file}: note: read as an outline, since {fallback}"] if fallback else []
    return program_of(
        ProgramIr(shader, text, written.derive, words_by_line=written.words),
        options,
        compiler=compiler,
        reader=Reader.OUTLINE,
        reading="outline",
        hlsl=hlsl,
        headers=outline.source.headers,
        notes=notes + notes_on_options(file, options, shader.triple.target, hlsl),
    )


def _statements(lines: Sequence[IrLine]) -> list[str]:
    """Return the statements of an outline: each line of code, and each run of other lines."""
    statements: list[str] = []
    for is_code, run in groupby(lines, lambda line: line.text[:1] not in ("", ";")):
        texts = [f"{line.text}\n" for line in run]
        statements += texts if is_code else ["".join(texts)]
    return statements


class _WrittenOutline:
    """An outline with its IR. It keeps what each line was written for, through any what-if."""

    def __init__(self, outline: Outline, lines: Sequence[IrLine], hlsl: Hlsl):
        self._outline, self.lines, self._hlsl = outline, lines, hlsl
        self._is_annotated = outline.options.hlsl_compiler.numbers_from_annotations
        self._name_counts = Counter(variable.name for variable in hlsl.variables)
        self._variables: dict[int, Variable] = {}
        self._links: dict[Node, list[int]] = {}
        for number, line in enumerate(lines, 1):
            if line.request:
                self._variables[number] = line.request.variable
            for node in line.nodes:
                self._links.setdefault(node, []).append(number)

    def derive(self, program: Program, ir: ProgramIr) -> Program:
        """Fill a program in from the IR, which a what-if may have changed, and from the source."""
        program = derive_from_ir(program, ir, self._variables)
        declarations = [
            self._declaration(ir, declaration) for declaration in program.declarations.values()
        ]
        if not self._is_annotated:
            called = {self._variables.get(ir.line_as_read(id)) for id in ir.shader.handles}
            declarations += absent_resources(self._outline, called, program.target)
        elif program.target not in program.options.hlsl_compiler.keeps_unused_heap_handles:
            declarations += unused_heap_handles(self._outline, program.target)
        dataflow = cache(partial(source_dataflow, self._outline, self._links, ir))
        return replace(
            with_source(program, self._hlsl, self._outline),
            declarations={declaration.id: declaration for declaration in declarations},
            find_usage=cache(lambda: self._usage(ir, dataflow())),
            read_dataflow=dataflow,
        )

    def words(self, line: int) -> SourceWords | None:
        """Return what the source calls the value on a line of the IR, and its index."""
        node = next(iter(self.lines[line - 1].nodes), None)
        if node is None:
            return None
        if node.op is Op.MARK:
            return SourceWords(node.quote, node.operands[0].name or node.operands[0].quote)
        handle = node.operands[0] if node.op is Op.COUNTER else node
        index = handle.index.text if handle.index else ""
        if not isinstance(handle.declared, Heap):
            name = handle.name or handle.quote
        elif handle.number is None:
            name = index
        else:
            name = handle.name or f"{handle.declared}[{index}]"
        return SourceWords(name + COUNTER_SUFFIX if node.op is Op.COUNTER else name, index)

    def _usage(self, ir: ProgramIr, graph: Dataflow) -> Usage:
        triple, functions = ir.shader.triple, ir.shader.entry_functions
        entries = [
            Entry(name, shader_type, frozenset(handle.resource or 0 for handle in handles))
            for (_, name, shader_type), handles in zip(functions, graph.entries, strict=True)
        ]
        push_constants = self._hlsl.push_constants if triple.target == SPIRV else ()
        return usage_of(entries or [Entry("", triple.shader_type, frozenset())], push_constants)

    def _declaration(self, ir: ProgramIr, declaration: Declaration) -> Declaration:
        """Add what the source says of a resource to the declaration that the IR gives."""
        # clang may spell an element type otherwise, which is no change of type.
        declaration = declaration._replace(type=declaration.type._replace(ir=None))
        if (written := declaration.written) is None:
            return self._from_heap(ir, declaration)
        declaration = declaration._replace(span=written.span)
        if not self._is_annotated:
            return declaration
        declaration = self._as_requested(ir, declaration)
        if self._name_counts[written.name] > 1:  # DXC keeps them apart, so we must tell them apart.
            declaration = declaration._replace(label=written.namespace + declaration.label)
        if declaration.is_counter:
            is_pinned = written.annotations.counter_binding is not None
        else:
            target = ir.shader.triple.target
            annotated = written.whole if written.whole and target == SPIRV else written
            is_pinned = annotated.annotations.names_a_place(target)
        return declaration._replace(origin=Origin.EXPLICIT) if is_pinned else declaration

    def _as_requested(self, ir: ProgramIr, declaration: Declaration) -> Declaration:
        """Leave the binding to the numbering, unless a what-if has pinned the resource.

        A call shows the binding that the source names, and a flag may still move that binding.
        """
        request = self.lines[ir.line_as_read(declaration.owner or declaration.id) - 1].request
        if request is None or ir.line_as_read(declaration.id) in ir.pinned_lines:
            return declaration
        if declaration.is_counter:
            return declaration._replace(turn=request.counter_turn)
        return declaration._replace(binding=None, order=request.order, turn=request.turn)

    def _from_heap(self, ir: ProgramIr, declaration: Declaration) -> Declaration:
        """Describe the handles of one type from one heap in the terms of the source."""
        calls = ir.shader.groups[declaration.owner or declaration.id].handles
        lines = [ir.line_as_read(call.id) for call in calls]
        handles: list[SourceNode] = [node for line in lines for node in self.lines[line - 1].nodes]
        first, types = handles[0], {handle.type for handle in handles}
        type = declaration.type
        if len(types) == 1 and first.type and not declaration.is_counter:
            type = type._replace(hlsl=first.type)
        label = declaration.label
        if declaration.name is None:
            # A variable inside a wrapper says nothing about what the caller takes.
            is_named = len(handles) == 1 and first.name and not (first.index and first.index.via)
            label = first.name if is_named else f"{first.declared}<{first.type or type.hlsl}>"
            label += COUNTER_SUFFIX * declaration.is_counter
        heap = declaration.heap
        # DXC goes by the heap that is named, even if a descriptor of that type cannot be in it.
        goes_by_name = self._is_annotated and not (declaration.is_counter or type.register_class)
        if goes_by_name and isinstance(first.declared, Heap):
            heap = first.declared
        return declaration._replace(
            type=type,
            label=label,
            label_in_ir=declaration.label if declaration.name is None else "",
            heap=heap,
            span=first.span,
            find_first_lookup=lambda: first.index.span if first.index else None,
        )
