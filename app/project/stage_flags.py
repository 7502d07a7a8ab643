"""Parses the flags that a file gives a shader: a project file, a build log or a ShaderMake list."""

import os
import shlex
from argparse import ArgumentParser, HelpFormatter, Namespace
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NoReturn

from ...compiler.compilers.options import split_flags
from ...compiler.errors import FlagError
from ...compiler.paths import with_slashes
from ..reading_flags import add_reading_flags
from .plan import Stage

StagesOf = Callable[[str, Sequence[Namespace]], list[Stage]]
"""A function that gives a file its options from several sets of flags, of which later sets win."""

_PROGRAM_FLAGS = {
    "--clang": "clang",
    "--dxc": "dxc_path",
    "--glslang": "glslang",
    "--slangc": "slangc",
    "--llc": "llc",
}
"""The flags that name a program to run, each with the attribute in which argparse stores it."""


class RaisingParser(ArgumentParser):
    """A parser that raises `ValueError` on a bad flag, where argparse would exit."""

    def __init__(self) -> None:
        # With a usage, argparse does not compose one for every parse. With a width, it does not
        # import shutil to find one.
        formatter = partial(HelpFormatter, width=80)
        super().__init__(usage="", formatter_class=formatter, add_help=False, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def split_words(text: str) -> list[str]:
    """Split flags into words. Quotes group a word, and a backslash is no escape."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    return list(lexer)


def parse_stage_flags(words: Sequence[str], folder: str) -> Namespace:
    """Parse flags whose include folders start from `folder`. Raises `ValueError` or `FlagError`.

    The file may come from an untrusted checkout, so it may name no program to run.
    """
    if any("\0" in word for word in words):
        raise ValueError("there is a zero byte")
    dxc, others = split_flags(words)
    flags = _parser().parse_intermixed_args(others, Namespace(dxc=dxc))
    for flag, key in _PROGRAM_FLAGS.items():
        if vars(flags).get(key) is not None:
            problem = "a project file cannot name a program to run; use the command line"
            raise FlagError(flag, problem)
    if max(map(len, (flags.entries, flags.profiles, flags.compilers))) > 1:
        raise ValueError("give -E, -T and --compiler once; list each stage as a separate string")
    flags.includes = [path_from(folder, include) for include in flags.includes]
    return flags


@cache
def _parser() -> ArgumentParser:
    parser = RaisingParser()
    parser.add_argument("files", nargs="*")
    add_reading_flags(parser)
    return parser


def path_from(folder: str, name: str) -> str:
    """Return the path of a name that starts from a folder. The name may have either slash."""
    path = with_slashes(os.path.normpath(os.path.join(folder, name.replace("\\", "/"))))
    return "./-" if path == "-" else path  # A file never names standard input.
