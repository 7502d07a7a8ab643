"""Turns the words of a compiler's command line into options."""

from argparse import ArgumentError, ArgumentParser
from collections.abc import Sequence

from ..errors import FlagError
from ..model.compiler import Compiler
from ..model.dxc_flags import DxcFlags
from ..model.options import Options
from ..model.target import DIRECTX
from .table import COMPILERS


def split_flags(words: Sequence[str]) -> tuple[DxcFlags, list[str]]:
    """Return what the compilers' flags say, and the other words. Raise `FlagError` for a bad flag.

    A command line belongs to one compiler: the first in the table that recognizes a word of it.
    """
    others = list(words)
    for compiler in COMPILERS.values():
        if compiler.command_line:
            flags, others = compiler.command_line.split(others)
            if flags != DxcFlags():
                return flags._replace(compiler_name=compiler.name), others
    return DxcFlags(), others


def names_an_output(word: str) -> bool:
    """Return whether some compiler would take the word as an order to write a file."""
    command_lines = filter(None, (compiler.command_line for compiler in COMPILERS.values()))
    return any(command_line.names_an_output(word) for command_line in command_lines)


def default_compiler(dxc: DxcFlags, triple: str | None) -> Compiler | None:
    """Return the compiler that the flags select, if any. Raise `FlagError` on a contradiction."""
    if dxc.spirv and not (triple or "spirv").startswith("spirv"):
        raise FlagError(f"--triple {triple}", "it contradicts -spirv and the -fvk flags")
    return COMPILERS[dxc.compiler_name] if dxc.choose_dxc else None


def prefers_directx(chosen: Sequence[Compiler | None], dxc: DxcFlags) -> bool:
    """Return whether HLSL is for DirectX when no triple is given.

    `chosen` has the compiler of each side of a diff, and either side can decide.
    """
    targets = [compiler.default_target for compiler in chosen if compiler]
    return DIRECTX in targets and not dxc.spirv


def with_flags(options: Options, words: Sequence[str]) -> Options:
    """Return the options with the flags of one stage applied. Raise `FlagError` for a bad flag."""
    dxc, others = split_flags(words)
    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    for flag in ("-T", "-E", "-D", "-I"):
        parser.add_argument(flag, action="append", default=[])
    try:
        given, unknown = parser.parse_known_args(others)
    except ArgumentError as error:
        raise FlagError(error.argument_name or "flags", error.message) from None
    if unknown:
        raise FlagError(unknown[0], "this is not a flag of dxc")
    for flag, values in (("-T", given.T), ("-E", given.E)):
        if len(values) > 1:
            raise FlagError(flag, "give it once; each stage is loaded by itself")
    default = default_compiler(dxc, options.triple)
    compiler = options.compiler or default
    return options._replace(
        profile=next(iter(given.T), None),
        entry=next(iter(given.E), None),
        defines=given.D,
        includes=given.I,
        compiler=compiler,
        prefers_directx=prefers_directx([compiler], dxc),
        dxc=dxc,
    )
