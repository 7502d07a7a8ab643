"""Reads LLVM IR, and has LLVM optimize it first if its bindings are not constants yet."""

from dataclasses import replace

from ...ir.analysis.shader import read_shader
from ...model.options import Options
from ...model.program import Program
from ..file import InputFile, Progress, decode, quietly
from .program import IrProgram


def read_ir(file: InputFile, options: Options, progress: Progress = quietly) -> Program:
    """A sample's HLSL is read in its place, if the options ask for an outline."""
    program = read_ir_text(decode(file), file.name, options, progress)
    if file.hlsl is None:
        return program
    if not options.outline and options.hlsl_compiler.compile_hlsl:
        return replace(program, hlsl=file.hlsl)
    from ..hlsl.read import read_hlsl

    options = options._replace(triple=options.triple or program.shader.triple.text)
    return read_hlsl(InputFile(file.name, file.hlsl.text.encode()), options, progress)


def read_ir_text(text: str, name: str, options: Options, progress: Progress = quietly) -> IrProgram:
    progress("Reading the IR")
    shader = read_shader(text, name, options)
    if shader.is_unoptimized:
        progress("Optimizing with LLVM")
        from .optimized import optimized_program

        if program := optimized_program(text, name, options):
            return program
    return IrProgram(file=name, options=options, shader=shader, text=text)
