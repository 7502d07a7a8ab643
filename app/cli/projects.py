"""Loads the folder or project file that a command names, with a progress bar and warnings."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ...compiler.errors import FlagError, InputError
from ...compiler.prose import listed
from ...compiler.trace import Trace
from ..project.find import find_project, plan_files
from ..project.load import ReportProgress, load
from ..project.loaded import LoadedProject
from ..project.plan import ProjectPlan
from ..reading_flags import options_of
from ..render.rows import visible
from .flags import SHADERMAKE_SUFFIX, ignores_of, is_capture, is_project
from .output import complain, messages_go_to_terminal


def open_project(path: str, arguments: Namespace, side: int | None = None) -> ProjectPlan:
    """Find the pipelines of a project. In a diff, `side` is 0 for OLD and 1 for NEW."""
    for flag, given in (("--bind", arguments.bind), ("--step", arguments.step is not None)):
        if given:
            raise FlagError(
                flag, "this flag applies to one pipeline; name its files, not a project"
            )
    layout, ignores = arguments.layout, ignores_of(arguments)
    if arguments.commands:
        from ..project.builds import plan_commands

        return plan_commands(path, arguments, ignores, layout)
    if not is_project(path):
        return plan_files(arguments, ignores, layout)
    if path.lower().endswith(SHADERMAKE_SUFFIX) and not os.path.isdir(path):
        from ..project.builds import plan_shadermake

        return plan_shadermake(path, arguments, ignores, layout, side)
    if is_capture(path):
        from ..project.capture import capture_project

        if arguments.permute:
            raise FlagError(
                "--permute", "the shaders of a capture are compiled, and have no macros"
            )
        return capture_project(path, options_of(arguments), ignores, layout)
    return find_project(path, arguments, ignores, layout, side)


def load_project(
    path: str, arguments: Namespace, checks: bool = True, side: int | None = None, jobs: int = 1
) -> LoadedProject:
    """Load a project, and print its warnings and its unreadable files on standard error."""
    project = open_project(path, arguments, side)
    with _progress_bar(len(project.plans)) as report_progress:
        loaded = load(project, report_progress, checks, jobs)
    _announce(loaded)
    if not checks:  # A check reports these among its findings.
        for note in project.notes:
            complain(f"{path}: {note.severity}: {note.summary}")
    return loaded


def load_one_pipeline(path: str, arguments: Namespace, name: str | None) -> Sequence[Trace]:
    """Load the project's pipeline called `name`, or its only pipeline. Raises `InputError`."""
    project = open_project(path, arguments)
    # In a folder, some pipelines get their names only when their files are read.
    plans = [plan for plan in project.plans if plan.name == name] or project.plans
    project = project._replace(plans=plans, notes=())
    with _progress_bar(len(plans)) as report_progress:
        pipelines = load(project, report_progress, checks=False).pipelines
    chosen = [loaded for loaded in pipelines if name in (None, loaded.name)]
    if len(chosen) != 1:
        problem = f"no pipeline is named '{name}'" if name else "a layout is for one pipeline"
        names = listed((loaded.name for loaded in pipelines), 20)
        raise InputError(path, f"{problem}; choose with --pipeline among {names}")
    if chosen[0].errors:
        raise chosen[0].errors[0]
    _announce(LoadedProject(path, chosen))
    return chosen[0].pipeline.traces


def _announce(loaded: LoadedProject) -> None:
    """Print each of the readers' warnings once, and the error of each unreadable file."""
    stages = (stage for pipeline in loaded.pipelines for stage in pipeline.stages)
    for message in dict.fromkeys(message for stage in stages for message in stage.messages):
        complain(*message.split("\n", 1))
    for error in loaded.errors:
        complain(str(error), error.detail)


@contextmanager
def _progress_bar(total: int) -> Iterator[ReportProgress]:
    """Show a bar on standard error if that is a terminal, and yield the function that moves it."""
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
