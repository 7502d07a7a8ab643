"""Chooses how HLSL is read: by clang where it can be, and else as an outline."""

from ...errors import InputError
from ...model.options import Compiler, Options
from ...tools.clang import find_clang
from ...tools.process import Failed
from ..file import InputFile, Progress
from ..llvm.program import IrProgram
from .outline import Outline
from .outlined import outline_program
from .source.text import SourceFile


def read_hlsl(file: InputFile, options: Options, progress: Progress) -> IrProgram:
    progress("Reading the HLSL")
    if options.outline or options.compiler == Compiler.DXC:
        return outline_program(Outline(file, options), file.name)
    SourceFile(file)  # What is not text is refused here, in our words.
    outline, refusal = None, None
    try:
        outline = Outline(file, options)
    except InputError as error:
        refusal = error
    try:
        return _compile(file, options, progress, outline)
    except InputError as error:
        if options.clang:
            raise
        if outline is None:
            raise refusal or error from None
        where = f" at {error.file}:{error.line}" if error.detail and error.line > 1 else ""
        return outline_program(outline, file.name, error.message + where)


def _compile(
    file: InputFile, options: Options, progress: Progress, outline: Outline | None
) -> IrProgram:
    from .compiled import compiled_program

    try:
        clang = find_clang(options.clang)
    except Failed as failure:
        problem = str(failure) if options.clang else str(failure).partition(";")[0]
        raise InputError(file.name, problem) from None
    progress("Compiling with clang")
    return compiled_program(file, options, clang, outline)
