"""Opens the folder or the project file that a command names."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import product

from ...compiler.compilers.dxc.command_line import split_dxc_flags
from ...compiler.errors import FlagError, InputError
from ...compiler.prose import listed
from ...compiler.trace import Trace
from ..project.nesting import parts_from
from ..project.plan import Plan, Project, ProjectFile, Skip, Skipped, Stage
from ..project.search import Found, name_within, search
from ..project.survey import Survey, Tally, no_shaders, survey
from ..render.rows import visible
from .flags import ignores_of, stages_of
from .output import complain, messages_go_to_terminal

_LAST_COUNTS = (
    "triple",
    "counter_order",
    "drop_unused",
    "outline",
    "profiles",
    "entries",
    "compilers",
)


def open_project(path: str, arguments: Namespace, side: int | None = None) -> Project:
    """`side` is the project's place in a diff, where a flag may be given for each side."""
    for flag, given in (("--bind", arguments.bind), ("--step", arguments.step is not None)):
        if given:
            raise FlagError(flag, "it is about one pipeline; name its files, not a project")
    stages = partial(_stages, arguments, side)
    is_folder = os.path.isdir(path)
    found = search(path) if is_folder else Found({}, [path], [], [])
    # The flags are the same for every file, so they are worked out once.
    options = [own for _, own in stages(path, [])] if found.groups else []
    plans = [
        Plan(name, list(product(files, options)), is_guessed=True)
        for name, files in found.groups.items()
    ]
    root = path if is_folder else os.path.dirname(path) or os.curdir
    read = partial(_read_project_file, stages)
    parts = [part for file in found.projects for part in parts_from(file, read)]
    for file, named, unlisted, _ in parts:
        folder = name_within(root, os.path.dirname(file) or os.curdir)
        plans += [own._replace(name=f"{folder}/".removeprefix("./") + own.name) for own in named]
        found.skipped.extend(Skipped(own, Skip.UNLISTED) for own in unlisted)
    if not plans and not found.errors:
        raise no_shaders(path, found.skipped)
    ignores, layout = ignores_of(arguments), getattr(arguments, "layout", None)
    plans = [
        own._replace(layout=own.layout or layout, ignores=[*own.ignores, *ignores]) for own in plans
    ]
    required = {file: by for _, _, unlisted, by in parts if by for file in unlisted}
    return Project(path, plans, found.skipped, found.errors, [own.file for own in parts], required)


def _read_project_file(
    stages: Callable[[str, Sequence[Namespace]], list[Stage]], path: str
) -> ProjectFile:
    from .project_file import read_project_file  # TOML takes long to import.

    return read_project_file(path, stages)


def _stages(
    arguments: Namespace, side: int | None, file: str, layers: Sequence[Namespace]
) -> list[Stage]:
    """The command line has the last word."""
    merged, layers = Namespace(**vars(arguments)), [*layers, arguments]
    for key in _LAST_COUNTS:
        given = (getattr(own, key) for own in reversed(layers))
        setattr(merged, key, next(filter(None, given), getattr(arguments, key)))
    merged.defines = [define for own in layers for define in own.defines]
    merged.includes = [folder for own in reversed(layers) for folder in own.includes]
    dxc, _ = split_dxc_flags([word for own in layers for word in own.dxc.words])
    merged.dxc = dxc._replace(
        choose_dxc=any(own.dxc.choose_dxc for own in layers),
        is_pasted=any(own.dxc.is_pasted for own in layers),
    )
    return stages_of(merged, [file]) if side is None else [stages_of(merged, [file, file])[side]]


def load_project(
    path: str, arguments: Namespace, checks: bool = True, side: int | None = None
) -> Survey:
    """Says on standard error what the readers had to say, and what could not be read."""
    project = open_project(path, arguments, side)
    with _progress_bar(len(project.plans)) as tally:
        surveyed = survey(project, tally, checks)
    _announce(surveyed)
    return surveyed


def load_one_pipeline(path: str, arguments: Namespace, name: str | None) -> Sequence[Trace]:
    """A project's pipeline of that name, or else its only one. Raises `InputError`."""
    project = open_project(path, arguments)
    # In a folder, some pipelines get their names only when their files are read.
    plans = [own for own in project.plans if own.name == name] or project.plans
    with _progress_bar(len(plans)) as tally:
        readings = survey(project._replace(plans=plans), tally, checks=False).readings
    chosen = [own for own in readings if name in (None, own.name)]
    if len(chosen) != 1:
        problem = f"no pipeline is named '{name}'" if name else "a layout is for one pipeline"
        names = listed((own.name for own in readings), 20)
        raise InputError(path, f"{problem}; choose with --pipeline among {names}")
    if chosen[0].errors:
        raise chosen[0].errors[0]
    _announce(Survey(path, chosen))
    return chosen[0].pipeline.traces


def _announce(surveyed: Survey) -> None:
    programs = [trace.program for trace in surveyed.traces]
    for said in dict.fromkeys(text for own in programs for text in (own.warnings, *own.guesses())):
        if said:
            complain(*said.split("\n", 1))
    for error in surveyed.errors:
        complain(str(error), error.detail)


@contextmanager
def _progress_bar(total: int) -> Iterator[Tally]:
    if not messages_go_to_terminal():
        yield lambda done, name: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
    from rich.table import Column

    name_column = TextColumn(
        "{task.description}", markup=False, table_column=Column(no_wrap=True, ratio=1)
    )
    with Progress(
        BarColumn(24),
        MofNCompleteColumn(),
        name_column,
        console=Console(stderr=True),
        transient=True,
        expand=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda done, name: bar.update(task, completed=done, description=visible(name))
