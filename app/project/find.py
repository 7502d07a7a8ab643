"""Finds the pipelines of a project: those that project files list, and those that names suggest."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import product
from typing import NamedTuple

from ...compiler.checks.ignoring import Ignore
from ...compiler.errors import InputError
from ...compiler.model.language import Language
from ...compiler.model.options import Options
from ...compiler.model.permutation import Axes, macros_of
from ..reading_flags import merge_flags, options_of, stages_of
from .load import no_shaders
from .permute import parse_permute, permuted
from .plan import Plan, ProjectPlan, Skip, Skipped, Stage
from .project_file import read_project_file
from .search import SearchResult, left_out, name_within, search
from .stage_flags import StagesOf


class _Contribution(NamedTuple):
    """What one project file adds to a project."""

    file: str
    plans: list[Plan]
    unlisted: list[str]
    """The shaders in and below the file's folder that none of its pipelines lists."""
    forbidden_by: str
    """The project file that makes an unlisted shader an error, or an empty string."""


def find_project(
    path: str,
    flags: Namespace,
    ignores: Sequence[Ignore] = (),
    layout: str | None = None,
    side: int | None = None,
) -> ProjectPlan:
    """Plan the pipelines of a folder or a project file, without loading their shaders.

    `flags`, `ignores` and `layout` come from the command line, and apply to every pipeline. In a
    diff a flag may be given once for each side, and `side` says which side this project is.
    """
    stages = partial(stages_with, flags, side)
    is_folder = os.path.isdir(path)
    can_compile = cache(partial(_can_compile, options=options_of(flags)))
    searched = search(path, can_compile) if is_folder else SearchResult({}, [path], [], [], {})
    # The flags are the same for every file, so they are worked out once.
    all_options = [options for _, options in stages(path, [])] if searched.groups else []
    plans = [
        Plan(name, list(product(files, all_options)), is_guessed=True)
        for name, files in searched.groups.items()
    ]
    root = path if is_folder else os.path.dirname(path) or os.curdir
    project_files: list[str] = []
    required: dict[str, str] = {}
    for top_file in searched.projects:
        for file, listed, unlisted, forbidden_by in _contributions(top_file, stages):
            folder = name_within(root, os.path.dirname(file) or os.curdir)
            prefix = f"{folder}/".removeprefix("./")
            plans += [plan._replace(name=prefix + plan.name) for plan in listed]
            searched.skipped.extend(Skipped(shader, Skip.UNLISTED) for shader in unlisted)
            project_files.append(file)
            if forbidden_by:
                required |= dict.fromkeys(unlisted, forbidden_by)
    if not plans and not searched.errors:
        raise no_shaders(path, searched.skipped)
    plans = permuted(with_command_line(plans, flags, ignores, layout), axes_of(flags))
    return ProjectPlan(path, plans, searched.skipped, searched.errors, project_files, required)


def plan_files(flags: Namespace, ignores: Sequence[Ignore], layout: str | None) -> ProjectPlan:
    """Plan the one pipeline whose files the command line names, in each of its permutations."""
    if "-" in flags.files:
        raise InputError("<stdin>", "--permute reads a shader several times, so name a file")
    name = ", ".join(dict.fromkeys(flags.files))
    plan = Plan(name, stages_of(flags, flags.files), layout, ignores)
    return ProjectPlan(name, permuted([plan], axes_of(flags)))


def axes_of(flags: Namespace) -> Axes:
    """Return the macros that --permute varies, each with its values."""
    return parse_permute(flags.permute)


def with_command_line(
    plans: Sequence[Plan], flags: Namespace, ignores: Sequence[Ignore], layout: str | None
) -> list[Plan]:
    """Apply the command line to each plan. Its -D fixes a macro that a project file permutes."""
    fixed = macros_of(options_of(flags))
    return [
        plan._replace(
            layout=plan.layout or layout,
            ignores=[*plan.ignores, *ignores],
            axes={name: values for name, values in plan.axes.items() if name not in fixed},
        )
        for plan in plans
    ]


def _can_compile(language: Language, options: Options) -> bool:
    from ...compiler.readers.spirv.from_source import can_compile  # It imports `subprocess`.

    return can_compile(language, options)


def stages_with(
    command_line: Namespace, side: int | None, file: str, layers: Sequence[Namespace]
) -> list[Stage]:
    """Give a file its options from `layers` of flags and from the command line, which wins.

    In a diff, `side` chooses among the flags that are given once for each side.
    """
    merged = merge_flags([*layers, command_line])
    return stages_of(merged, [file]) if side is None else [stages_of(merged, [file, file])[side]]


def _contributions(
    file: str,
    stages: StagesOf,
    listed_above: frozenset[str] = frozenset(),
    excluded_above: Sequence[str] = (),
    forbidden_by: str = "",
) -> Iterator[_Contribution]:
    """Read a project file, and then the project files in the folders below it.

    A pipeline is left out if the project files above already list all of its shaders.
    """
    plans, unlisted, excludes = read_project_file(file, stages)
    excludes = [*excluded_above, *excludes]
    if unlisted:
        forbidden_by = file if unlisted == "error" else ""
    listed = {shader for plan in plans for shader, _ in plan.stages}
    rest = left_out(file, listed, excludes)
    new_plans = [plan for plan in plans if not _is_among(plan, listed_above)]
    yield _Contribution(file, new_plans, rest.shaders, forbidden_by)
    if rest.projects:
        listed_above = listed_above.union(map(os.path.realpath, listed))
    for below in rest.projects:
        yield from _contributions(below, stages, listed_above, excludes, forbidden_by)


def _is_among(plan: Plan, files: frozenset[str]) -> bool:
    """Say whether all shaders of a plan are among `files`, which are real paths."""
    return bool(files) and all(os.path.realpath(shader) in files for shader, _ in plan.stages)
