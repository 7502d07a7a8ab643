"""Reads LLVM IR or bitcode. If its bindings are not constants yet, LLVM optimizes it first."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from ...errors import InputError
from ...ir.analysis.shader import Shader
from ...ir.module import Module
from ...ir.parse import parse
from ...model.hlsl import Hlsl, Unread
from ...model.options import Options
from ...model.program import Program
from ...prose import counted
from ...shell import command_line
from ..file import InputFile, Progress, decode, quietly
from .parts import ModulePart, choose_part, run_line_triples
from .program import ProgramIr, derive_from_ir, program_of, variables_by_line

if TYPE_CHECKING:
    from ...dataflow.graph import Dataflow


def read_ir(file: InputFile, options: Options, progress: Progress = quietly) -> Program:
    """Read a file of LLVM IR as a program.

    If the file is a sample with HLSL and the options ask for an outline, the HLSL is read instead.
    """
    program = read_ir_text(decode(file), file.name, options, progress)
    if file.hlsl is None:
        return program
    assert program.ir, "the program was read from IR"
    shader = program.ir.shader
    options = options._replace(triple=options.triple or shader.triple.text)
    if not options.outline and options.hlsl_compiler.compile_hlsl:
        return _with_source(program, program.ir, file.hlsl, options)
    from ..hlsl.read import read_hlsl

    return read_hlsl(InputFile(file.name, file.hlsl.text.encode()), options, progress)


def _with_source(program: Program, original: ProgramIr, hlsl: Hlsl, options: Options) -> Program:
    """Attach a sample's HLSL to the program that was read from its IR.

    The HLSL is parsed only when the graph of the source is asked for.
    """
    variables = variables_by_line(original.shader, hlsl.variables)

    def source_dataflow(ir: ProgramIr) -> "Dataflow":
        from ..hlsl.linking import links_by_resource, source_dataflow
        from ..hlsl.outline import Outline

        outline = Outline(InputFile(program.file, hlsl.text.encode()), options)
        return source_dataflow(outline, links_by_resource(outline, original.shader), ir)

    def derive(program: Program, ir: ProgramIr) -> Program:
        program = derive_from_ir(program, ir, variables)
        return replace(program, read_source_dataflow=cache(partial(source_dataflow, ir)))

    program = replace(program, hlsl=hlsl, sources={program.file: hlsl.text})
    return derive(program, replace(original, derive=derive))


def read_ir_text(text: str, name: str, options: Options, progress: Progress = quietly) -> Program:
    """Read the chosen module of a text, as lowered DXIL or as IR for the passes to bind."""
    progress("Reading the IR")
    part = choose_part(text, name, options.part)
    run_triples = run_line_triples(text, part)
    shader = Shader(_parse_part(part, name), options, run_triples)
    notes = _triple_notes(shader, options, run_triples)
    last_line = part.first_line + part.text.count("\n")
    lines = range(part.first_line, last_line + 1) if part.name else ()
    ir = ProgramIr(shader, text, derive_from_ir, lines=lines, part=part.name, notes=notes)
    if shader.is_lowered:
        from ..lowered.read import with_lowered_resources

        return with_lowered_resources(program_of(ir, options), ir)
    if shader.is_unoptimized or shader.has_heap_constructor:
        progress("Optimizing with LLVM")
        if optimized := _optimized(shader):
            text = optimized.module.text
            ir = replace(ir, shader=optimized, text=text, unoptimized=part.text, lines=())
    return program_of(ir, options, unread=_half_lowered(ir))


def _parse_part(part: ModulePart, file: str) -> Module:
    """Parse a module. For a dump of only one function, the error says how to dump them all."""
    try:
        return parse(part.text, file, part.first_line)
    except InputError as error:
        if not part.is_dump or "source_filename" in part.text:
            raise
        advice = "this dump has only one function, so make it again with -print-module-scope"
        raise InputError(file, f"{error.message}; {advice}", error.line, error.column) from None


def _triple_notes(shader: Shader, options: Options, run_triples: Sequence[str]) -> list[str]:
    """Return a note for the user if the triple was taken from a RUN line."""
    module, triple = shader.module, shader.triple.text
    if options.triple or triple == module.target.get("triple") or triple not in run_triples:
        return []
    others = [other for other in run_triples if other != triple]
    note = f"the module has no triple, so {triple} is taken from its RUN line"
    choice = f"; --triple chooses another, such as {others[0]}" if others else ""
    return [f"{module.file}: note: {note}{choice}"]


def _half_lowered(ir: ProgramIr) -> list[Unread]:
    """Report the DXIL operations in a module that has handles of LLVM's too."""
    if not (calls := ir.shader.lowered_handles):
        return []
    return [
        Unread(
            ir.span_or_file(calls[0]),
            f"this module is partly lowered: dx.op calls make {counted(len(calls), 'handle')}",
            "those resources are not listed, and their registers were not checked",
            "open the module as it was before the lowering, or after it",
            may_hide=True,
        )
    ]


def _optimized(shader: Shader) -> Shader | None:
    """Have LLVM optimize the module, so that its sets and bindings become constants.

    Return None if that does not help, so that the fault is shown on the user's lines.
    """
    from ...tools.process import Failed, NoLlvm, ask_llvm  # It imports `subprocess`, which is slow.

    module = shader.module
    try:
        text = ask_llvm("optimize", module.text).get("text")
    except NoLlvm as failure:
        obstacle = (
            "a set or binding is not a constant"
            if shader.is_unoptimized
            else "a heap is indexed in a constructor"
        )
        raise InputError(
            module.file,
            f"{obstacle}, and LLVM 22, which would fold it, {failure}."
            " Compile the module with -O1 or higher",
        ) from None
    except Failed:
        return None
    if text is None:
        return None
    optimized = shader.for_optimized(parse(text, module.file, module.first_line))
    # If every handle is gone, keep the calls of a handwritten module, which has no `llvm.ident`.
    is_emptied = not optimized.handles and "!llvm.ident" not in optimized.module.metadata
    return None if is_emptied or optimized.is_unoptimized else optimized


def read_bitcode(file: InputFile, options: Options, progress: Progress) -> Program:
    """Have LLVM disassemble bitcode, and read the text."""
    from ...tools.process import Failed, NoLlvm, ask_llvm

    command = command_line(["llvm-dis", file.name, "-o", os.path.splitext(file.name)[0] + ".ll"])
    try:
        answer = ask_llvm("disassemble", file.data.hex())
    except NoLlvm as failure:
        problem = f"this is bitcode, and LLVM 22 {failure}. Make text of it: `{command}`"
        raise InputError(file.name, problem) from None
    except Failed as failure:
        answer = {"unreadable": f"it {failure}"}
    if "text" in answer:
        return read_ir_text(answer["text"], file.name, options, progress)
    raise InputError(
        file.name,
        f"LLVM 22 cannot read this bitcode ({answer['unreadable']}). If it is newer, make text with"
        f" the LLVM that wrote it: `{command}`, or compile with -S -emit-llvm",
    )
