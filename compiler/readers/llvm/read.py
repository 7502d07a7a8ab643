"""Reads LLVM IR, and has LLVM optimize it first if its bindings are not constants yet."""

from ...analysis.shader import read_shader
from ...model.options import Options
from ..file import InputFile, Progress, decode, quietly
from .program import IrProgram


def read_ir(file: InputFile, options: Options, progress: Progress = quietly) -> IrProgram:
    program = read_ir_text(decode(file), file.name, options, progress)
    if not file.hlsl:
        return program
    from ..hlsl.companion import with_companion

    return with_companion(program, file)


def read_ir_text(text: str, name: str, options: Options, progress: Progress = quietly) -> IrProgram:
    progress("Reading the IR")
    shader = read_shader(text, name, options)
    if shader.is_unoptimized:
        progress("Optimizing with LLVM")
        from .optimized import optimized_program

        if program := optimized_program(text, name, options):
            return program
    return IrProgram(file=name, options=options, shader=shader, text=text)
