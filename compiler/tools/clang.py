"""Finds clang, and has it compile HLSL to IR or IR to SPIR-V."""

import os
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..model.options import Options
from ..paths import with_slashes
from .process import Failed, ProcessResult, run_backend, run_capped
from .programs import find_program

OLDEST = 22
HOW_TO_GET = (
    f"install clang {OLDEST} or later (such as `micromamba create -n hlsl -c conda-forge"
    " clang=23`) and put it on PATH, or name it with --clang or BINDSCOPE_CLANG"
)
_ABOUT_THE_STAGE = re.compile(
    r"entry|numthreads|semantic|[Ss]hader [Mm]odel|\bshaders?\b|\bstage\b"
)
_ERROR = re.compile(r"^(.+?):(\d+):(\d+): (?:fatal )?error: (.*)", re.MULTILINE)
_RESOURCE_WARNING = re.compile(
    r"^.*: warning: .*\b(?:regist|bind|resource|[ct]buffer|space|counter|vk::).*\n"
    r"(?:[ \d]+\|.*\n)*",
    re.MULTILINE,
)
_ENTERED = re.compile(rb'^# 1 "(?!<)((?:[^"\\\n]|\\[\\"tn]|\\[0-3][0-7]{2})*)" 1', re.MULTILINE)
"""Matches the preprocessor's marker for entering a file. The name is escaped as in C."""


class Clang(NamedTuple):
    path: str
    version: int


def find_clang(named: str | None) -> Clang:
    """Return the clang to use. If there is none, raise `Failed` with advice on how to get one."""
    named = named or os.environ.get("BINDSCOPE_CLANG")
    versions = range(OLDEST + 8, OLDEST - 1, -1)
    names = [named] if named else ["clang", *(f"clang-{version}" for version in versions)]
    problem = f"'{named}' was not found" if named else "there is no clang on PATH"
    for path in filter(None, map(find_program, names)):
        version = re.search(rb"clang version (\d+)", run_capped([path, "--version"]).output)
        if version and int(version[1]) >= OLDEST:
            return Clang(path, int(version[1]))
        problem = f"{path} is clang {int(version[1])}" if version else f"{path} is not clang"
    raise Failed(f"{problem}; {HOW_TO_GET}")


class Job(NamedTuple):
    file: str
    source: bytes
    triple: str
    entry: str
    macros: Mapping[str, str]


def compile_hlsl(clang: Clang, job: Job, options: Options) -> tuple[str, str]:
    """Return the IR, and the warnings that concern resources. Raise `InputError` if clang fails."""
    file, _, triple, entry, _ = job
    status, ir, messages = _run(clang, job, options, "-O3", "-emit-llvm")
    if status == 0 and not triple.endswith("library") and b'"hlsl.shader"' not in ir:
        raise InputError(file, f"there is no entry point '{entry}' in it; name one with -E")
    if status == 0:
        text = ir.decode(errors="replace").replace("\r\n", "\n")
        return text, "".join(_RESOURCE_WARNING.findall(messages))
    summary = f"clang cannot compile {entry} as a {triple.rpartition('-')[2]} shader"
    if first := _ERROR.search(messages):
        summary += " (see -E and -T)" if _ABOUT_THE_STAGE.search(first[4]) else ""
        where = with_slashes(first[1]) if os.path.isfile(first[1]) else file
        raise InputError(where, f"{summary}: {first[4]}", int(first[2]), int(first[3]), messages)
    raise InputError(file, summary, detail=messages)


def included_headers(clang: Clang, job: Job, options: Options) -> list[str]:
    """Return the files that the preprocessor enters for a shader."""
    names = dict.fromkeys(_ENTERED.findall(_run(clang, job, options, "-E").output))
    unescaped = (name.decode("unicode_escape").encode("latin-1") for name in names)
    return [with_slashes(os.path.normpath(os.fsdecode(name))) for name in unescaped]


def _run(clang: Clang, job: Job, options: Options, *action: str) -> ProcessResult:
    command = [clang.path, "-cc1", "-x", "hlsl", "-std=hlsl202x", *action, "-o", "-"]
    command += ["-triple", job.triple, "-hlsl-entry", job.entry]
    command += [f"-I{os.path.abspath(folder)}" for folder in options.includes]
    if options.dxc.has_16bit_types:
        command += ["-fnative-half-type", "-fnative-int16-type"]
    # To clang, a leading - starts an option and a leading @ names a file of options.
    path = f"./{job.file}" if job.file.startswith(("-", "@")) else job.file
    try:
        with tempfile.TemporaryDirectory() as scratch:
            command += _headers(clang.path, Path(scratch), job.macros)
            return run_capped([*command, path if os.path.isfile(path) else "-"], job.source)
    except Failed as failure:
        raise InputError(job.file, f"clang {failure}", detail=failure.output) from None


def _headers(clang: str, scratch: Path, macros: Mapping[str, str]) -> list[str]:
    """Return the flags that include HLSL's built-in header, and then the user's macros."""
    resources = os.fsdecode(run_capped([clang, "-print-resource-dir"]).output).strip()
    include = Path(resources, "include")
    flags = ["-resource-dir", resources, "-internal-isystem", str(include)]
    if (include / "hlsl.h").exists():
        flags.append("-finclude-default-header")
    else:
        flags += ["-include", str(Path(__file__).with_name("prelude.hlsl"))]
    # Defined after the headers, so that -D N=4 does not reach their template parameters.
    lines = [
        f"#undef {name.partition('(')[0]}\n#define {name} {value}\n"
        for name, value in macros.items()
    ]
    (scratch / "defines.hlsl").write_bytes(os.fsencode("".join(lines)))
    return [*flags, "-include", str(scratch / "defines.hlsl")]


def compile_to_spirv_listing(clang: Clang, ir: str, triple: str) -> bytes:
    """Return the SPIR-V text that clang's backend makes of IR. Raise `Failed` if it cannot.

    The text is used because clang 23 fails to write an object file for many modules.
    """
    command = [clang.path, "-cc1", "-x", "ir", "-triple", triple, "-O0", "-disable-llvm-passes"]
    return run_backend([*command, "-S", "-o", "-", "-"], ir)
