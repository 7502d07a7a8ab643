"""Reads a list of shaders in the format of NVIDIA's ShaderMake, such as `shaders.cfg`."""

import os
import re
from argparse import ArgumentParser
from collections.abc import Iterator
from functools import cache
from itertools import product
from math import prod

from ...compiler.errors import InputError
from ...compiler.model.options import Options
from ...compiler.model.permutation import macros_of
from ...compiler.readers.file import decode, read_file
from .compilations import Compilation
from .permute import require_few_permutations
from .stage_flags import RaisingParser, split_words

_CHOICES = re.compile(r"\{([^{}]*)\}")
_DIRECTIVE = re.compile(r"#(ifdef|if|else|endif)\b\s*(\S*)")
_DEFAULT_MODEL = "6_5"
_DEFAULT_SHIFTS = {"s": 100, "t": 200, "b": 300, "u": 400}
_SHIFTED_SPACES = range(8)


def read_shadermake(path: str, command_line: Options) -> Iterator[Compilation]:
    """Yield the dxc command that ShaderMake would run for each permutation of each line."""
    for number, line in _active_lines(path, command_line):
        try:
            for variant in _variants(line):
                yield Compilation(number, os.path.dirname(path), _dxc_words(variant, command_line))
        except ValueError as error:
            raise InputError(path, str(error), number) from None


def _active_lines(path: str, command_line: Options) -> Iterator[tuple[int, str]]:
    """Yield the lines that the conditionals let through, with their numbers."""
    macros = macros_of(command_line)
    conditionals: list[tuple[int, bool]] = []
    for number, line in enumerate(map(str.strip, decode(read_file(path)).split("\n")), 1):
        if directive := _DIRECTIVE.match(line):
            name, operand = directive.groups()
            if name == "if" and operand not in ("0", "1"):
                raise InputError(path, "ShaderMake knows only #if 0, #if 1 and #ifdef", number)
            if name.startswith("if"):
                conditionals.append((number, operand == "1" if name == "if" else operand in macros))
            elif not conditionals:
                raise InputError(path, f"this #{name} has no #if", number)
            else:
                start, is_taken = conditionals.pop()
                if name == "else":
                    conditionals.append((start, not is_taken))
        elif line and not line.startswith(("//", "#")) and all(taken for _, taken in conditionals):
            yield number, line
    if conditionals:
        raise InputError(path, "this #if has no #endif", conditionals[-1][0])


def _variants(line: str) -> Iterator[str]:
    """Yield the line with each combination of the values that stand in braces."""
    pieces = _CHOICES.split(line)
    if any(brace in text for text in pieces[::2] for brace in "{}"):
        raise ValueError("the braces of this line do not match")
    choices = [
        [value.strip() for value in piece.split(",")] if index % 2 else [piece]
        for index, piece in enumerate(pieces)
    ]
    require_few_permutations(prod(map(len, choices)))
    return map("".join, product(*choices))


def _dxc_words(line: str, command_line: Options) -> list[str]:
    """Translate one line without braces into the flags that ShaderMake would pass to dxc."""
    # The value of --compilerOptions is itself a flag, which argparse takes only after an `=`.
    line = re.sub(r"(--compilerOptions\w+)\s+", r"\1=", line)
    given = _line_parser().parse_args(split_words(line))
    if not (model := re.fullmatch(r"(\d{1,2})_(\d{1,2})", given.shaderModel)):
        raise ValueError(f"'{given.shaderModel}' is not a shader model such as {_DEFAULT_MODEL}")
    words = [given.source, "-T", f"{given.profile}_{given.shaderModel}", "--compiler", "dxc"]
    if given.profile != "lib":
        words += ["-E", given.entryPoint]
    words += [f"-D{define}" for define in given.define]
    if (int(model[1]), int(model[2])) >= (6, 2):
        words.append("-enable-16bit-types")
    dxc = command_line.dxc
    if dxc.spirv:
        words.append("-fspv-target-env=vulkan1.3")
    if dxc.spirv and not (dxc.shifts or dxc.register_map):
        for (letter, amount), space in product(_DEFAULT_SHIFTS.items(), _SHIFTED_SPACES):
            words += [f"-fvk-{letter}-shift", str(amount), str(space)]
    extra = given.compilerOptionsSPIRV if dxc.spirv else given.compilerOptionsDXIL
    return words + " ".join(extra).split()


@cache
def _line_parser() -> ArgumentParser:
    parser = RaisingParser()
    parser.add_argument("source")
    parser.add_argument("-T", "--profile", required=True)
    parser.add_argument("-E", "--entryPoint", default="main")
    parser.add_argument("-m", "--shaderModel", default=_DEFAULT_MODEL)
    for flags in (["-D", "--define"], ["--compilerOptionsDXIL"], ["--compilerOptionsSPIRV"]):
        parser.add_argument(*flags, action="append", default=[])
    for flags in (["-O", "--optimization"], ["-o", "--output"], ["-s", "--outputSuffix"]):
        parser.add_argument(*flags)
    return parser
