"""Turns a project or a lock file into the modules that `diff` pairs up and compares."""

import os
from collections import Counter
from collections.abc import Sequence

from ...compiler.diff.projects import Pair, ProjectModule, pair_modules
from ...compiler.errors import InputError
from ...compiler.formats.project import read_lock
from ...compiler.prose import listed
from ...compiler.readers.file import read_file
from ...compiler.readers.read import is_json
from ...compiler.trace import Trace
from ..inputs import SAMPLE
from .loaded import LoadedPipeline


def project_modules(pipelines: Sequence[LoadedPipeline]) -> list[ProjectModule]:
    """List every stage of a project. A stage that could not be read has no layout to compare."""
    modules = [
        _module(loaded.name, trace) for loaded in pipelines for trace in loaded.pipeline.traces
    ]
    for loaded in pipelines:
        read = {(trace.file, trace.program.options.entry) for trace in loaded.pipeline.traces}
        modules += [
            ProjectModule(loaded.name, file, options.entry or "", None)
            for file, options in (loaded.plan.stages if loaded.errors else ())
            if (file, options.entry) not in read
        ]
    return modules


def lock_modules(name: str, why_needed: str) -> list[ProjectModule]:
    """Read a lock file. If `name` is something else, the error starts with `why_needed`."""
    if name.startswith(SAMPLE) or os.path.isdir(name) or not is_json(file := read_file(name)):
        problem = f"{why_needed}, which `bindscope layout --json` writes; this is no lock file"
        raise InputError(name, problem)
    return read_lock(file.data, file.name)


def pair_with_lock(
    lock_file: str, locked: Sequence[ProjectModule], traces: Sequence[Trace]
) -> list[Pair]:
    """Pair each trace with its module in a lock file, and ignore the file's other modules."""
    current = [_module("", trace) for trace in traces]
    # A shader may be in several pipelines. Prefer the pipeline that has most of these shaders.
    names = {os.path.basename(module.file) for module in current}
    shared = Counter(module.pipeline for module in locked if os.path.basename(module.file) in names)
    pairs = pair_modules(sorted(locked, key=lambda module: -shared[module.pipeline]), current)
    for old, new in pairs:
        if new and not old:
            files = listed(dict.fromkeys(module.file for module in locked)) or "no modules"
            raise InputError(lock_file, f"this layout has {files}, and none is clearly {new.file}")
    return [(old, new) for old, new in pairs if new]


def _module(pipeline: str, trace: Trace) -> ProjectModule:
    return ProjectModule(pipeline, trace.file, trace.program.options.entry or "", trace)
