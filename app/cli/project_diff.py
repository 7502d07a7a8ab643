"""Runs `bindscope diff` when a side has many modules: a project, or several stages and a lock."""

from argparse import Namespace
from collections.abc import Sequence

from ...compiler.diff.projects import ProjectModule, diff_pairs, pair_modules
from ...compiler.errors import FlagError
from ...compiler.formats.project import project_changes
from ...compiler.trace import Trace
from ..project.compare import lock_modules, pair_with_lock, project_modules
from ..project.loaded import LoadedPipeline
from ..render.reports.changes import project_changes_report
from . import output
from .flags import is_project
from .loading import exit_status, load_pipeline
from .projects import load_project


def run(arguments: Namespace) -> int:
    if arguments.screen:
        raise FlagError("--screen", "this flag compares two modules, and cannot show a project")
    old: Sequence[LoadedPipeline] = []
    new: Sequence[LoadedPipeline] = []
    if arguments.commands or (arguments.permute and not is_project(arguments.new)):
        locked = lock_modules(arguments.old, "a build is compared with a lock file")
        flags = Namespace(**vars(arguments), files=[arguments.new, *arguments.more])
        new = load_project(arguments.commands or arguments.new, flags, checks=False).pipelines
        pairs = pair_modules(locked, project_modules(new))
    elif arguments.more:
        locked = lock_modules(arguments.old, "several stages are compared with a lock file")
        traces = load_pipeline(Namespace(**vars(arguments), files=[arguments.new, *arguments.more]))
        pairs = pair_with_lock(arguments.old, locked, traces)
    else:
        old_modules, old = _load_side(arguments.old, arguments, 0)
        new_modules, new = _load_side(arguments.new, arguments, 1)
        pairs = pair_modules(old_modules, new_modules)
    unread = [loaded for loaded in (*old, *new) if loaded.errors]
    changes = diff_pairs(pairs, {loaded.name for loaded in unread})
    if arguments.json:
        pipelines = [*(loaded for loaded in old if loaded.errors), *new] if new else old
        output.show_json(project_changes(changes, pipelines))
    else:
        unread_files = len({str(error) for loaded in unread for error in loaded.errors})
        output.show(project_changes_report(changes, pairs, unread_files, output.width()))
    sides = (module.side for pair in pairs for module in pair if module)
    stopped = exit_status([side for side in sides if isinstance(side, Trace)])
    return 2 if unread else int(bool(stopped or changes))


def _load_side(
    name: str, arguments: Namespace, side: int
) -> tuple[list[ProjectModule], Sequence[LoadedPipeline]]:
    """Return the modules of one side and, if that side is a project, its pipelines."""
    if not is_project(name):
        return lock_modules(name, "a project is compared with another, or with a lock file"), []
    pipelines = load_project(name, arguments, checks=False, side=side).pipelines
    return project_modules(pipelines), pipelines
