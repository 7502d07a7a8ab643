"""Reads LLVM IR, and has LLVM optimize it first if its bindings are not constants yet."""

from ...analysis.shader import read_shader
from ...model.hlsl import Hlsl
from ...model.options import Options
from ..file import InputFile, Progress, decode, quietly
from .program import IrProgram


def read_ir(file: InputFile, options: Options, progress: Progress = quietly) -> IrProgram:
    hlsl = None
    if file.hlsl:
        from ..hlsl.declarations import scan_hlsl

        hlsl = scan_hlsl(file.hlsl, file.name)
    return read_ir_text(decode(file), file.name, options, progress, hlsl)


def read_ir_text(
    text: str, name: str, options: Options, progress: Progress = quietly, hlsl: Hlsl | None = None
) -> IrProgram:
    progress("Reading the IR")
    shader = read_shader(text, name, options)
    if shader.is_unoptimized:
        progress("Optimizing with LLVM")
        from .optimized import optimized_program

        if program := optimized_program(text, name, options):
            return program
    return IrProgram(file=name, options=options, hlsl=hlsl, shader=shader, text=text)
