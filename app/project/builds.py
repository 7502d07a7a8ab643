"""Plans a project from its build: from the compiler's command lines, or from a ShaderMake list."""

from argparse import Namespace
from collections.abc import Iterable, Sequence
from functools import partial

from ...compiler.checks.ignoring import Ignore
from ...compiler.errors import InputError
from ..reading_flags import options_of
from ..render.reports.project import passed_over
from .command_list import CommandList
from .compilations import Compilation, plan_compilations
from .find import axes_of, stages_with, with_command_line
from .plan import ProjectPlan
from .shadermake import read_shadermake


def plan_commands(
    path: str, flags: Namespace, ignores: Sequence[Ignore], layout: str | None
) -> ProjectPlan:
    """Plan a pipeline for each dxc command in a build log or a script."""
    commands = CommandList(path)
    if not (commands.compilations or commands.errors):
        others = f"; passed over {passed_over(commands.skipped)}" if commands.skipped else ""
        raise InputError(commands.name, f"there is no dxc command with a -T profile here{others}")
    project = _plan(commands.name, commands.compilations, flags, ignores, layout, None)
    errors = sorted([*commands.errors, *project.errors], key=lambda error: error.line)
    return project._replace(skipped=commands.skipped, errors=errors)


def plan_shadermake(
    path: str, flags: Namespace, ignores: Sequence[Ignore], layout: str | None, side: int | None
) -> ProjectPlan:
    """Plan a pipeline for each permutation of each line of a ShaderMake list."""
    project = _plan(path, read_shadermake(path, options_of(flags)), flags, ignores, layout, side)
    if not (project.plans or project.errors):
        raise InputError(path, "no line of this ShaderMake list names a shader")
    return project


def _plan(
    path: str,
    compilations: Iterable[Compilation],
    flags: Namespace,
    ignores: Sequence[Ignore],
    layout: str | None,
    side: int | None,
) -> ProjectPlan:
    stages = partial(stages_with, flags, side)
    plans, errors = plan_compilations(path, compilations, stages, axes_of(flags))
    plans = with_command_line(plans, flags, ignores, layout)
    return ProjectPlan(path, plans, errors=errors, files=[path])
