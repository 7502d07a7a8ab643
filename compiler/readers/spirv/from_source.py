"""Reads GLSL and Slang, by running the language's own compiler and reading the binary."""

import os
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from ...errors import InputError, NoEntryPoint
from ...model.language import GLSL, SLANG, Language
from ...model.options import Options
from ...model.profile import asked_shader_type
from ...model.program import Program, Reader
from ...model.span import Span
from ...model.target import DIRECTX
from ...model.triple import given_triple
from ...paths import with_slashes
from ...tools.process import Failed
from ...tools.spirv_compilers import GLSLANG, SLANGC, Rejected, SourceCompiler, SourceJob
from ..file import STDIN, InputFile, Progress, quietly
from ..languages import GLSL_STAGES, glsl_stage, has_entry_point
from .binary import Binary
from .debug.records import DebugInfo
from .reflect import program_of

COMPILERS = {GLSL: GLSLANG, SLANG: SLANGC}
_INCLUDE = re.compile(r"\s*(?:#\s*include|__include|import)\b")


def read_glsl(file: InputFile, options: Options, progress: Progress = quietly) -> Program:
    asked = asked_shader_type(file.name, options)
    stages = (word for word, type in GLSL_STAGES.items() if type == asked)
    if stage := glsl_stage(file) or next(stages, ""):
        return _compile_and_read(file, GLSL, stage, options, progress)
    if not has_entry_point(file):
        raise NoEntryPoint(file.name, "this GLSL has no main; open a shader that includes it")
    raise InputError(
        file.name,
        "this is GLSL, but nothing says which stage it is; end its name with .vert, .frag, .comp"
        " or the like, or pass a profile such as -T ps_6_0",
    )


def read_slang(file: InputFile, options: Options, progress: Progress = quietly) -> Program:
    stage = asked_shader_type(file.name, options) or ""
    no_entry_point = NoEntryPoint(
        file.name,
        'slangc finds no entry point in it; mark one with [shader("...")], or pass -E and -T',
    )
    try:
        program = _compile_and_read(
            file, SLANG, "" if stage == "library" else stage, options, progress
        )
    except InputError as error:
        raise no_entry_point if "no exported symbols" in error.message else error from None
    if not any(entry.name for entry in program.entries):
        raise no_entry_point
    return program


def can_compile(language: Language, options: Options) -> bool:
    """Say whether a language's compiler is installed, and the options ask for Vulkan."""
    try:
        return bool(COMPILERS[language].find(options)) and not _is_for_directx("", options)
    except Failed:
        return False


def _is_for_directx(file: str, options: Options) -> bool:
    return bool(options.triple) and given_triple(options.triple or "", file).target == DIRECTX


def _compile_and_read(
    file: InputFile, language: Language, stage: str, options: Options, progress: Progress
) -> Program:
    if _is_for_directx(file.name, options):
        advice = "for DirectX, open the compiled shader"
        raise InputError(file.name, f"bindscope compiles {language.name} for Vulkan only; {advice}")
    compiler = COMPILERS[language]
    try:
        path = compiler.find(options)
    except Failed as failure:
        raise InputError(file.name, f"this is {language.name}, and {failure}") from None
    tool = Path(path).stem
    progress(f"Compiling with {tool}")
    with tempfile.TemporaryDirectory() as scratch:
        files = _CompilerFiles(file, options, Path(scratch))
        data, read_files = _compile(compiler, path, files, stage)
    binary = Binary(data, file.name)
    program = program_of(binary, DebugInfo(binary, files.users_name), options)
    names = dict.fromkeys([*program.sources, *map(files.users_name, read_files)])
    headers = [name for name in names if name != file.name and os.path.isfile(name)]
    main_text = file.data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    declarations = {
        id: declaration._replace(span=_with_include_line(declaration.span, file.name, main_text))
        for id, declaration in program.declarations.items()
    }
    return replace(
        program,
        reader=Reader.GLSL if language == GLSL else Reader.SLANG,
        reading=tool,
        language=language,
        sources={file.name: main_text, **program.sources},
        headers=headers,
        declarations=declarations,
    )


def _with_include_line(span: Span | None, main: str, main_text: str) -> Span | None:
    """Give a span in a header the line that brings the header in, or else the first such line."""
    if span is None or span.file == main:
        return span
    lines = enumerate(main_text.split("\n"), 1)
    includes = {number: line for number, line in lines if _INCLUDE.match(line)}
    direct = (number for number, line in includes.items() if Path(span.file).stem in line)
    return span._replace(included_at=next(direct, min(includes, default=1)))


def _compile(
    compiler: SourceCompiler, path: str, files: "_CompilerFiles", stage: str
) -> tuple[bytes, list[str]]:
    """Return the binary and the files that the compiler has read. Raises `InputError`."""
    file, tool = files.main, Path(path).stem
    try:
        return compiler.run(path, files.job(stage))
    except Failed as failure:
        raise InputError(file.name, f"{tool} {failure}", detail=failure.output) from None
    except Rejected as error:
        where = files.users_name(error.file) if os.path.isfile(error.file) else file.name
        message = f"{tool} cannot compile it: {error.message or 'no reason given'}"
        raise InputError(where, message, error.line, error.column, error.output) from None


class _CompilerFiles:
    """The files of a shader as its compiler gets them.

    Text that is not on disk is copied to a scratch folder. Such text is standard input, or patched
    files, which `options.headers` holds along with every file that they include.
    """

    def __init__(self, main: InputFile, options: Options, scratch: Path):
        self.main, self.options, self._scratch = main, options, scratch
        self._real_names: dict[str, str] = {}
        """For each copy, the path of the file that it stands for."""
        path = os.path.abspath("stdin" if main.name == STDIN else main.name)
        self._includes = [os.path.abspath(folder) for folder in options.includes]
        if options.headers or not os.path.isfile(main.name):
            for header, data in options.headers.items():
                self._copy(header, data)
            mirrored = [str(self._mirror(os.path.realpath(folder))) for folder in self._includes]
            self._includes = [*mirrored, os.path.dirname(path), *self._includes]
            path = self._copy(os.path.realpath(path), main.data)
        self._path = path

    def _mirror(self, path: str) -> Path:
        return self._scratch / "copies" / Path(path).relative_to(Path(path).anchor)

    def _copy(self, path: str, data: bytes) -> str:
        copy = self._mirror(path)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(data)
        self._real_names[os.path.realpath(copy)] = path
        return str(copy)

    def job(self, stage: str) -> SourceJob:
        return SourceJob(self._path, self._includes, stage, self.options, self._scratch)

    def users_name(self, name: str) -> str:
        """Spell a path that the compiler gives in the way in which the user named the main file."""
        if os.path.realpath(name) == os.path.realpath(self._path):
            return self.main.name
        path = Path(self._real_names.get(os.path.realpath(name), os.path.abspath(name)))
        if not os.path.isabs(self.main.name) and path.anchor == Path.cwd().anchor:
            return with_slashes(os.path.relpath(path))
        return with_slashes(str(path))
