"""Opens the folder or the project file that a command names."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import product

from ...compiler.errors import FlagError
from ...compiler.readers.dxc_command import split_dxc_flags
from ..render.rows import visible
from ..state.project.plan import PROJECT_FILE, Plan, Project, Stage
from ..state.project.search import name_within, search
from ..state.project.survey import Survey, Tally, no_shaders, survey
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
    if os.path.isdir(path):
        found = search(path)
        # The flags are the same for every file, so they are worked out once.
        options = [own for _, own in stages(path, [])] if found.groups else []
        plans = [
            Plan(name, list(product(files, options)), is_guessed=True)
            for name, files in found.groups.items()
        ]
        for folder in found.projects:
            prefix = f"{name_within(path, folder)}/".removeprefix("./")
            named = _read_project_file(os.path.normpath(os.path.join(folder, PROJECT_FILE)), stages)
            plans += [own._replace(name=prefix + own.name) for own in named]
        project = Project(path, plans, found.skipped, found.unlisted)
    else:
        project = Project(path, _read_project_file(path, stages))
    if not project.plans and not project.unlisted:
        raise no_shaders(path, project.skipped)
    ignores, layout = ignores_of(arguments), getattr(arguments, "layout", None)
    return project._replace(
        plans=[
            own._replace(layout=own.layout or layout, ignores=[*own.ignores, *ignores])
            for own in project.plans
        ]
    )


def _read_project_file(
    path: str, stages: Callable[[str, Sequence[Namespace]], list[Stage]]
) -> Sequence[Plan]:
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
    programs = [trace.program for trace in surveyed.traces]
    for said in dict.fromkeys(text for own in programs for text in (own.warnings, *own.guesses())):
        if said:
            complain(*said.split("\n", 1))
    for error in surveyed.errors:
        complain(str(error), error.detail)
    return surveyed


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
