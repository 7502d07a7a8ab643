"""Reads LLVM IR or bitcode. If its bindings are not constants yet, LLVM optimizes it first."""

import os
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from ...errors import InputError
from ...ir.analysis.shader import Shader, read_shader
from ...model.hlsl import Hlsl
from ...model.options import Options
from ...model.program import Program
from ...shell import command_line
from ..file import InputFile, Progress, decode, quietly
from .program import ProgramIr, derive_from_ir, program_of, variables_by_line

if TYPE_CHECKING:
    from ...dataflow.graph import Dataflow


def read_ir(file: InputFile, options: Options, progress: Progress = quietly) -> Program:
    """A sample's HLSL is read in place of its IR, if the options ask for an outline."""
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
    """Return a sample. Its HLSL is parsed only once the graph of the source is asked for."""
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
    progress("Reading the IR")
    shader = read_shader(text, name, options)
    if shader.is_unoptimized:
        progress("Optimizing with LLVM")
        if optimized := _optimized(text, name, options):
            return program_of(
                ProgramIr(optimized, optimized.module.text, derive_from_ir, text), options
            )
    return program_of(ProgramIr(shader, text, derive_from_ir), options)


def _optimized(text: str, name: str, options: Options) -> Shader | None:
    """Return None if optimizing does not help, so that the fault is shown on the user's lines."""
    from ...tools.process import Failed, NoLlvm, ask_llvm  # It imports `subprocess`, which is slow.

    try:
        optimized = ask_llvm("optimize", text).get("text")
    except NoLlvm as failure:
        raise InputError(
            name,
            f"a set or binding is not a constant, and LLVM 22, which would fold it, {failure}."
            " Compile the module with -O1 or higher",
        ) from None
    except Failed:
        return None
    if optimized is None:
        return None
    shader = read_shader(optimized, name, options)
    # A compiler's module may well have only unused resources, but a person meant their calls.
    is_emptied = not shader.handles and "!llvm.ident" not in shader.module.metadata
    return None if is_emptied or shader.is_unoptimized else shader


def read_bitcode(file: InputFile, options: Options, progress: Progress) -> Program:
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
