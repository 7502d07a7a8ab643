"""Finds the compilers of GLSL and Slang, and has them compile a shader with debug information."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..model.options import Options
from .process import Failed, run_capped
from .programs import find_program

_GLSL_ERROR = re.compile(
    r"^(?:ERROR: (?P<file>.+?):(?P<line>\d+):(?:(?P<column>\d+):)?"
    r"|(?P<file2>.+?):(?P<line2>\d+): error:) (?P<message>.*)",
    re.MULTILINE,
)
"""Matches an error as glslang prints it, or as glslc does."""
_SLANG_ERROR = re.compile(
    r"^(?:(?P<file2>.+?)\((?P<line2>\d+)\): )?(?:fatal )?error(?:\[\w+\]| \d+): (?P<message>.*)"
    r"(?:\n *--> (?P<file>.+?):(?P<line>\d+):(?P<column>\d+)"
    r"(?:\n.*\n.*\n *\| *\^+ (?P<label>.+))?)?",
    re.MULTILINE,
)
"""Matches an error as slangc prints it since 2026, or as it did before."""
_ENVIRONMENTS = ("vulkan1.0", "vulkan1.3")
"""The oldest is tried first, as glslang's default. For later ones glslang lists every resource in
the entry point's interface, so that none would count as unused."""


class SourceJob(NamedTuple):
    path: str
    """The absolute path of the main file."""
    includes: Sequence[str]
    stage: str
    """The stage in the compiler's own word, or an empty string if the source names it."""
    options: Options
    scratch: Path
    """A folder for what the compiler writes."""


class Compiled(NamedTuple):
    binary: bytes
    files: list[str]
    """Every file that the compiler has read."""


class Rejected(Exception):
    """The compiler has found an error in the source."""

    def __init__(self, output: str, pattern: re.Pattern[str]):
        super().__init__(output)
        errors = [match.groupdict() for match in pattern.finditer(output)]
        located = (parts for parts in errors if parts["file"] or parts["file2"])
        parts = next(located, errors[0] if errors else {})
        unlocated = re.findall(r"(?im)error\b[^:\n]*: *(.+)", output)
        last_line = output.strip().splitlines()[-1:]
        fallback = next(iter(unlocated or last_line), "")
        self.output = output
        self.message = (parts.get("label") or parts.get("message") or fallback).strip()
        self.file = parts.get("file") or parts.get("file2") or ""
        self.line = int(parts.get("line") or parts.get("line2") or 1)
        self.column = int(parts.get("column") or 1)


class SourceCompiler(NamedTuple):
    programs: tuple[str, ...]
    """The names under which the compiler is installed, the best first."""
    how_to_get: str
    named_in: Callable[[Options], str | None]
    run: Callable[[str, SourceJob], Compiled]
    """Runs the program at a path. It raises `Rejected` or `Failed`."""

    def find(self, options: Options) -> str:
        """Return the program's path. If there is none, raise `Failed` with how to get it."""
        flag, variable = f"--{self.programs[0]}", f"BINDSCOPE_{self.programs[0].upper()}"
        named = self.named_in(options) or os.environ.get(variable)
        names = [named] if named else self._usual_names()
        if path := next(filter(None, map(find_program, names)), None):
            return path
        problem = f"'{named}' was not found" if named else f"there is no {self.programs[0]} on PATH"
        raise Failed(f"{problem}; {self.how_to_get}, or name it with {flag} or {variable}")

    def _usual_names(self) -> Iterator[str]:
        yield from self.programs
        if sdk := os.environ.get("VULKAN_SDK"):
            for folder in ("bin", "Bin"):
                yield from (os.path.join(sdk, folder, program) for program in self.programs)


def _run_glsl(program: str, job: SourceJob) -> Compiled:
    is_glslc = "glslc" in os.path.basename(program).lower()
    command = _glslc_command if is_glslc else _glslang_command
    try:
        return _compile([program, *command(job, _ENVIRONMENTS[0])], job, _GLSL_ERROR)
    except Rejected:
        return _compile([program, *command(job, _ENVIRONMENTS[1])], job, _GLSL_ERROR)


def _glslang_command(job: SourceJob, environment: str) -> list[str]:
    includes = "-P#extension GL_GOOGLE_include_directive : enable"  # glslc does this unasked.
    flags = ["-V", "--quiet", "-gVS", "--target-env", environment, "-S", job.stage, includes]
    return [*flags, "--depfile", str(job.scratch / "files")]


def _glslc_command(job: SourceJob, environment: str) -> list[str]:
    flags = ["-g", f"--target-env={environment}", f"-fshader-stage={job.stage}"]
    return [*flags, "-MD", "-MF", str(job.scratch / "files")]


def _run_slangc(program: str, job: SourceJob) -> Compiled:
    command = [program, "-lang", "slang", "-target", "spirv", "-O0", "-g2"]
    command += ["-fvk-use-entrypoint-name", "-depfile", str(job.scratch / "files")]
    command += [word for shift in job.options.dxc.shifts for word in str(shift).split()]
    entry = job.options.entry or (job.stage and "main")
    selection = ["-entry", entry] if entry else []
    selection += ["-stage", job.stage] if job.stage else []
    return _compile(command, job, _SLANG_ERROR, selection)


def _compile(
    command: list[str], job: SourceJob, errors: re.Pattern[str], after_file: Sequence[str] = ()
) -> Compiled:
    output, listing = job.scratch / "output.spv", job.scratch / "files"
    command += [f"-D{define}" for define in job.options.defines if define]
    command += [f"-I{folder}" for folder in job.includes]
    status, printed, messages = run_capped([*command, job.path, *after_file, "-o", str(output)])
    if status or not output.exists():
        raise Rejected(printed.decode(errors="replace").replace("\r\n", "\n") + messages, errors)
    return Compiled(output.read_bytes(), _prerequisites(listing) if listing.exists() else [])


def _prerequisites(listing: Path) -> list[str]:
    """Return the files on the right of a rule in make's syntax."""
    rule = os.fsdecode(listing.read_bytes()).partition(": ")[2].replace("$$", "$")
    return [
        re.sub(r"\\([ #:\\\[\]])", r"\1", word) for word in re.findall(r"(?:\\.|[^\s\\])+", rule)
    ]


GLSLANG = SourceCompiler(
    ("glslang", "glslangValidator", "glslc"),
    "install glslang or glslc (the Vulkan SDK has both, and Debian has glslang-tools)",
    lambda options: options.glslang,
    _run_glsl,
)
SLANGC = SourceCompiler(
    ("slangc",),
    "install the Vulkan SDK or a release from shader-slang.org",
    lambda options: options.slangc,
    _run_slangc,
)
