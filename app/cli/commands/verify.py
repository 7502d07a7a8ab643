"""`bindscope verify` has the real compilers check each module and the numbers that we gave."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from ....compiler.formats.layout import SCHEMA
from ....compiler.trace import Trace
from ....compiler.verify.crosscheck import crosscheck
from ....compiler.verify.verdict import Part, Verdict
from ...render.reports.basis import basis
from ...render.reports.verdict import verdict_rows
from ...render.rows import Row
from .. import output
from ..flags import PROJECT_HELP, add_bind, add_files, add_json, project_of
from ..loading import load_pipeline

EXAMPLES = (
    "verify sample:implicit-gaps",
    "verify shader.ll --clang clang-23",
    "verify shader.ll --llc build/bin/llc",
    "verify shaders --dxc dxc",
)


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser, "+", PROJECT_HELP)
    add_json(parser)
    add_bind(parser)


def run(arguments: Namespace) -> int:
    if project := project_of(arguments):
        return _run_project(project, arguments)
    results = [_verify(trace, arguments) for trace in load_pipeline(arguments)]
    if arguments.json:
        output.show_json({"schema": SCHEMA, "modules": [_entry(*result) for result in results]})
    return _status(results)


def _run_project(path: str, arguments: Namespace) -> int:
    from ....compiler.formats.project import pipelines_entry
    from ...render.reports.project import heading, scope_rows
    from ..projects import load_project

    project = load_project(path, arguments, checks=False)
    results, modules = [], []
    for loaded in project.pipelines:
        if not arguments.json:
            output.show([heading(loaded.name)])
        verified = [_verify(trace, arguments) for trace in loaded.pipeline.traces]
        modules += [_entry(*result) | {"pipeline": loaded.name} for result in verified]
        results += verified
    if arguments.json:
        pipelines = pipelines_entry(project.pipelines)
        output.show_json({"schema": SCHEMA, "modules": modules, "pipelines": pipelines})
    else:
        output.show([Row(), *scope_rows(project, output.width())])
    return 2 if project.errors else _status(results)


def _verify(trace: Trace, arguments: Namespace) -> tuple[Trace, Sequence[Part]]:
    """Cross-check one trace. A text report is printed at once, because the compilers are slow."""
    parts = crosscheck(trace)
    if not arguments.json:
        title = [(trace.program.title, "title"), (basis(trace) and f" · {basis(trace)}", "muted")]
        output.show([Row(title), *verdict_rows(parts, output.width())])
    return trace, parts


def _entry(trace: Trace, parts: Sequence[Part]) -> dict[str, object]:
    return {"file": trace.file, "parts": [part._asdict() for part in parts]}


def _status(results: Sequence[tuple[Trace, Sequence[Part]]]) -> int:
    return int(any(part.verdict == Verdict.DISAGREES for _, parts in results for part in parts))
