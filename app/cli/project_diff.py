"""`diff`, where a side has many modules: a project, or several stages against a lock file."""

import os
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence

from ...compiler.diff.projects import Module, ModuleChanges, Pair, diff_pairs, pair_modules
from ...compiler.errors import FlagError, InputError
from ...compiler.formats.project import project_changes, read_lock
from ...compiler.prose import counted, listed
from ...compiler.readers.file import read_file
from ...compiler.readers.read import is_json
from ...compiler.trace import Trace
from ..project.survey import Reading
from ..render.reports.changes import agreement_rows, difference_rows
from ..render.rows import Row
from . import output
from .flags import is_project
from .loading import exit_status, load_pipeline
from .projects import load_project


def run(arguments: Namespace) -> int:
    if arguments.screen:
        raise FlagError("--screen", "it compares one module with another, and not a project")
    old: list[Reading] = []
    new: list[Reading] = []
    if arguments.more:
        pairs = _stages_against_lock(arguments)
    else:
        olds, old = _side(arguments.old, arguments, 0)
        news, new = _side(arguments.new, arguments, 1)
        pairs = pair_modules(olds, news)
    unread = [own for own in (*old, *new) if own.errors]
    changes = diff_pairs(pairs, {own.name for own in unread})
    if arguments.json:
        listing = [*(own for own in old if own.errors), *new] if new else old
        output.show_json(project_changes(changes, listing))
    else:
        output.show(_report(changes, pairs, unread))
    sides = (module.side for pair in pairs for module in pair if module)
    stopped = exit_status([side for side in sides if isinstance(side, Trace)])
    return 2 if unread else int(bool(stopped or changes))


def _side(name: str, arguments: Namespace, side: int) -> tuple[list[Module], list[Reading]]:
    if not is_project(name):
        return _lock(name, "a project is compared with another, or with a lock file"), []
    readings = list(load_project(name, arguments, checks=False, side=side).readings)
    modules = [_module(own.name, trace) for own in readings for trace in own.pipeline.traces]
    for own in readings:
        read = {(trace.file, trace.program.options.entry) for trace in own.pipeline.traces}
        modules += [
            Module(own.name, file, options.entry or "", None)
            for file, options in (own.plan.stages if own.errors else ())
            if (file, options.entry) not in read
        ]
    return modules, readings


def _module(pipeline: str, trace: Trace) -> Module:
    return Module(pipeline, trace.file, trace.program.options.entry or "", trace)


def _lock(name: str, need: str) -> list[Module]:
    if name.startswith("sample:") or is_project(name) or not is_json(file := read_file(name)):
        raise InputError(name, f"{need}, which `bindscope layout --json` writes; this is not one")
    return read_lock(file.data, file.name)


def _stages_against_lock(arguments: Namespace) -> list[Pair]:
    """What else the lock file holds was not asked about."""
    olds = _lock(arguments.old, "several stages are compared with a lock file")
    files = [arguments.new, *arguments.more]
    news = [_module("", own) for own in load_pipeline(Namespace(**vars(arguments), files=files))]
    # A stage may be in several of a project's pipelines: the one with most of these is meant.
    names = {os.path.basename(own.file) for own in news}
    shared = Counter(own.pipeline for own in olds if os.path.basename(own.file) in names)
    pairs = pair_modules(sorted(olds, key=lambda own: -shared[own.pipeline]), news)
    for old, new in pairs:
        if new and not old:
            listing = listed(dict.fromkeys(own.file for own in olds)) or "no modules"
            problem = f"this layout has {listing}, and none is clearly {new.file}"
            raise InputError(arguments.old, problem)
    return [(old, new) for old, new in pairs if new]


def _report(
    changes: Sequence[ModuleChanges], pairs: Sequence[Pair], unread: Sequence[Reading]
) -> list[Row]:
    rows, width = list[Row](), output.width()
    for (pipeline, file, entry, _), remark, differences, _ in changes:
        title = " · ".join(filter(None, [pipeline, f"{file} ({entry})" if entry else file, remark]))
        rows += [
            Row([(title, "title")]),
            *difference_rows(differences, width, most=len(differences)),
        ]
        rows.append(Row())
    compared = sum(all(own.side is not None for own in pair if own) for pair in pairs)
    total = sum(len(own.differences) for own in changes)
    verdict = [
        (counted(total, "change"), "changed") if total else ("no changes", "ok"),
        (f" in {counted(compared, 'shader')}", ""),
    ]
    if files := len({str(error) for own in unread for error in own.errors}):
        verdict += [
            (" · ", "muted"),
            (f"{counted(files, 'file')} not read, and so not compared", "error"),
        ]
    annotations = list(dict.fromkeys(line for own in changes for line in own.annotations))
    return [*rows, Row(verdict), *agreement_rows(annotations, width)]
