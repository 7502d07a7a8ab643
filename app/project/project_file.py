"""Reads a bindscope.toml. Its flags are spelled as on the command line."""

import glob
import os
import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from functools import cache
from typing import NoReturn

from ...compiler.checks.ignoring import Ignore, parse_ignore
from ...compiler.compilers.options import names_an_output, split_flags
from ...compiler.errors import FlagError, InputError
from ...compiler.paths import with_slashes
from ..inputs import SAMPLE
from ..reading_flags import add_reading_flags
from ..toml_file import Table, read_table
from .plan import Plan, ProjectFile, Stage

VERSION = 1

StagesOf = Callable[[str, Sequence[Namespace]], list[Stage]]
"""A function that gives a file its options from several sets of flags, of which later sets win."""


class _FlagParser(ArgumentParser):
    """A parser that raises on a bad flag, where argparse would print its usage and exit."""

    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def read_project_file(path: str, stages_of: StagesOf) -> ProjectFile:
    """Read a project file. The paths in the file are relative to the file's folder."""
    table, folder = read_table(path, VERSION), os.path.dirname(path)
    table.allow(("version", "flags", "ignore", "unlisted", "exclude", "pipeline"))
    flags, ignores = _shared_flags(table, folder), _ignores(table)
    plans: dict[str, Plan] = {}
    for pipeline in table.tables("pipeline"):
        pipeline.allow(("name", "stages", "flags", "layout", "ignore"))
        name, layers = pipeline.get("name", str), [flags, _shared_flags(pipeline, folder)]
        if not name.strip():
            raise pipeline.error("name", "'name' is empty")
        if name in plans:
            raise pipeline.error("name", f"another pipeline is named '{name}'")
        texts, layout = _texts(pipeline, "stages", None), pipeline.get("layout", str, "")
        if not texts:
            raise pipeline.error("stages", "'stages' must name at least one shader")
        stages = [
            stage for text in texts for stage in _stage(pipeline, text, folder, layers, stages_of)
        ]
        plans[name] = Plan(
            name,
            stages,
            _path(folder, layout) if layout else None,
            [*ignores, *_ignores(pipeline)],
            project_file=path,
        )
    excludes = [_path(glob.escape(folder), pattern) for pattern in _texts(table, "exclude", [])]
    unlisted = table.choice("unlisted", ("note", "error"), "")
    return ProjectFile(list(plans.values()), unlisted, excludes)


def _texts(table: Table, key: str, default: list[str] | None) -> list[str]:
    values = table.get(key, list, default)
    if not all(isinstance(value, str) for value in values):
        raise table.error(key, f"each of '{key}' must be text in quotes")
    return values


def _ignores(table: Table) -> list[Ignore]:
    ignores = []
    for text in _texts(table, "ignore", []):
        try:
            origin = f"{table.file}:{table.error('ignore', '', text).line}"
            ignores.append(parse_ignore(text)._replace(origin=origin))
        except ValueError as error:
            raise table.error("ignore", str(error), text) from None
    return ignores


def _shared_flags(table: Table, folder: str) -> Namespace:
    flags = _flags(table, "flags", table.get("flags", str, ""), folder)
    if flags.files:
        raise table.error("flags", f"'{flags.files[0]}' is not a flag; files go in 'stages'")
    return flags


def _stage(
    table: Table, text: str, folder: str, layers: Sequence[Namespace], stages_of: StagesOf
) -> list[Stage]:
    flags = _flags(table, "stages", text, folder)
    if len(flags.files) != 1:
        problem = f"a stage is one file and its flags, and '{text}' has {len(flags.files)} files"
        raise table.error("stages", problem, text)
    (file,) = flags.files
    try:
        return stages_of(file if file.startswith(SAMPLE) else _path(folder, file), [*layers, flags])
    except InputError as error:
        raise table.error("stages", f"{error.file}: {error.message}", text) from None


def _flags(table: Table, key: str, text: str, folder: str) -> Namespace:
    """Parse the flags in `text`.

    A project file may come from an untrusted checkout, so it may name no program to run and no file
    to write.
    """
    try:
        words = _words(text)
        if output := next(filter(names_an_output, words), None):
            raise FlagError(output, "a project file cannot name an output")
        dxc, others = split_flags(words)
        flags = _parser().parse_intermixed_args(others, Namespace(dxc=dxc))
        for flag, program in (
            ("--clang", flags.clang),
            ("--dxc", flags.dxc_path),
            ("--llc", flags.llc),
        ):
            if program is not None:
                problem = "a project file cannot name a program to run; use the command line"
                raise FlagError(flag, problem)
        if max(map(len, (flags.entries, flags.profiles, flags.compilers))) > 1:
            raise ValueError(
                "give -E, -T and --compiler once; list each stage as a separate string"
            )
    except FlagError as error:
        raise table.error(key, f"{error.file}: {error.message}", text) from None
    except ValueError as error:
        raise table.error(key, f"in '{text}': {error}", text) from None
    flags.includes = [_path(folder, include) for include in flags.includes]
    return flags


def _words(text: str) -> list[str]:
    """Split flags into words.

    Quotes group a word, and a backslash is a path separator, not an escape.
    """
    if "\0" in text:
        raise ValueError("there is a zero byte")
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    return list(lexer)


@cache
def _parser() -> ArgumentParser:
    parser = _FlagParser(add_help=False, allow_abbrev=False)
    parser.add_argument("files", nargs="*")
    add_reading_flags(parser)
    return parser


def _path(folder: str, name: str) -> str:
    path = with_slashes(os.path.normpath(os.path.join(folder, name.replace("\\", "/"))))
    return "./-" if path == "-" else path  # A project file never names standard input.
