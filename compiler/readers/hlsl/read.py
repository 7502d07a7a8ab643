"""Chooses how HLSL is read: by clang where it can be, and else as an outline."""

from ...errors import InputError
from ...model.options import Options
from ...model.program import Program
from ..file import InputFile, Progress
from .outline import Outline
from .outlined import outline_program
from .source.text import SourceFile
from .stack import with_deep_stack


def read_hlsl(file: InputFile, options: Options, progress: Progress) -> Program:
    progress("Reading the HLSL")
    return with_deep_stack(lambda: _read(file, options, progress))


def _read(file: InputFile, options: Options, progress: Progress) -> Program:
    compile_hlsl = options.hlsl_compiler.compile_hlsl
    if options.outline or compile_hlsl is None:
        return outline_program(Outline(file, options), file.name)
    SourceFile(file)  # This refuses a file that is not text, more clearly than clang would.
    outline, refusal = None, None
    try:
        outline = Outline(file, options)
    except InputError as error:
        refusal = error
    try:
        return compile_hlsl(file, options, progress, outline)
    except InputError as error:
        if options.clang:
            raise
        if outline is None:
            raise refusal or error from None
        where = f" at {error.file}:{error.line}" if error.detail and error.line > 1 else ""
        return outline_program(outline, file.name, error.message + where)
