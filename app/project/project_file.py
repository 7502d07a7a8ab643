"""Reads a bindscope.toml. Its flags are spelled as on the command line."""

import glob
import os
from argparse import Namespace
from collections.abc import Sequence

from ...compiler.checks.ignoring import Ignore, parse_ignore
from ...compiler.compilers.options import names_an_output
from ...compiler.errors import FlagError, InputError
from ...compiler.model.permutation import Axes
from ..inputs import SAMPLE
from ..toml_file import Table, read_table
from .permute import count_permutations, parse_axis, require_few_permutations
from .plan import Plan, ProjectFile, Stage
from .stage_flags import StagesOf, parse_stage_flags, path_from, split_words

VERSION = 1


def read_project_file(path: str, stages_of: StagesOf) -> ProjectFile:
    """Read a project file. The paths in the file are relative to the file's folder."""
    table, folder = read_table(path, VERSION), os.path.dirname(path)
    table.allow(("version", "flags", "ignore", "unlisted", "exclude", "permute", "pipeline"))
    flags, ignores, axes = _shared_flags(table, folder), _ignores(table), _axes(table, {})
    plans: dict[str, Plan] = {}
    for pipeline in table.tables("pipeline"):
        pipeline.allow(("name", "stages", "flags", "layout", "ignore", "permute"))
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
            path_from(folder, layout) if layout else None,
            [*ignores, *_ignores(pipeline)],
            project_file=path,
            axes=_axes(pipeline, axes),
        )
    excludes = [path_from(glob.escape(folder), pattern) for pattern in _texts(table, "exclude", [])]
    unlisted = table.choice("unlisted", ("note", "error"), "")
    return ProjectFile(list(plans.values()), unlisted, excludes)


def _texts(table: Table, key: str, default: list[str] | None) -> list[str]:
    """Return the list of strings under a key. A key with no default is required."""
    values = table.get(key, list, default)
    if not all(isinstance(value, str) for value in values):
        raise table.error(key, f"each of '{key}' must be text in quotes")
    return values


def _ignores(table: Table) -> list[Ignore]:
    ignores = []
    for text in _texts(table, "ignore", []):
        try:
            origin = f"{table.file}:{table.line_of('ignore', text)}"
            ignores.append(parse_ignore(text)._replace(origin=origin))
        except ValueError as error:
            raise table.error("ignore", str(error), text) from None
    return ignores


def _shared_flags(table: Table, folder: str) -> Namespace:
    """Parse the `flags` key, which applies to all stages below it and so may name no file."""
    flags = _flags(table, "flags", table.get("flags", str, ""), folder)
    if flags.files:
        raise table.error("flags", f"'{flags.files[0]}' is not a flag; files go in 'stages'")
    return flags


def _stage(
    table: Table, text: str, folder: str, layers: Sequence[Namespace], stages_of: StagesOf
) -> list[Stage]:
    """Parse one entry of `stages`, whose own flags override the `layers` of shared flags."""
    flags = _flags(table, "stages", text, folder)
    if len(flags.files) != 1:
        problem = f"a stage is one file and its flags, and '{text}' has {len(flags.files)} files"
        raise table.error("stages", problem, text)
    (file,) = flags.files
    path = file if file.startswith(SAMPLE) else path_from(folder, file)
    try:
        return stages_of(path, [*layers, flags])
    except InputError as error:
        raise table.error("stages", f"{error.file}: {error.message}", text) from None


def _flags(table: Table, key: str, text: str, folder: str) -> Namespace:
    """Parse the flags in `text`. A project file may name no file to write."""
    try:
        words = split_words(text)
        if output := next(filter(names_an_output, words), None):
            raise FlagError(output, "a project file cannot name an output")
        return parse_stage_flags(words, folder)
    except FlagError as error:
        raise table.error(key, f"{error.file}: {error.message}", text) from None
    except ValueError as error:
        raise table.error(key, f"in '{text}': {error}", text) from None


def _axes(table: Table, inherited: Axes) -> Axes:
    """Add the macros of a `permute` table to those that are inherited."""
    permute, axes = table.table("permute"), dict(inherited)
    for name in permute.values:
        values = permute.get(name, list)
        try:
            if not all(type(value) in (str, int) for value in values):
                raise ValueError(f"each value of {name} must be a whole number or text in quotes")
            axes[name] = parse_axis(name, list(map(str, values)))
            require_few_permutations(count_permutations(axes))
        except ValueError as error:
            raise permute.error(name, str(error)) from None
    return axes
