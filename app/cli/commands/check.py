"""`bindscope check` reports the findings of some shaders or of a project."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from ....compiler.checks.finding import Finding, Severity
from ....compiler.errors import FlagError
from ....compiler.fixes.review import check
from ....compiler.formats.reports import findings_document
from ....compiler.pipeline import Pipeline
from ...render.reports.basis import basis_rows
from ...render.reports.findings import findings_report
from .. import output
from ..flags import (
    PROJECT_HELP,
    add_bind,
    add_build,
    add_files,
    add_layout,
    application_of,
    ignores_of,
    is_capture,
    is_project,
    project_of,
    require_input,
)
from ..loading import load_pipeline
from ..version import version

EXAMPLES = (
    "check sample:type-collision",
    "check vs.spv ps.spv --strict",
    "check shader.hlsl --format sarif",
    "check shaders --ignore stage-alias:Noise",
    "check blur.hlsl --permute MODE=0,1,2 --permute SHADOWS",
    "check --commands build.log",
    "check shaders --patch | git apply --allow-empty",
)


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser, "*", PROJECT_HELP)
    add_build(parser)
    add = parser.add_argument
    add("--format", choices=("text", "json", "sarif"), default="text")
    add("--strict", action="store_true", help="exit 1 on a warning too")
    add("--patch", action="store_true", help="print the fixes as a diff of the source")
    help = "leave out findings with this code; with CODE:Resource, those that one resource causes"
    add("--ignore", action="append", default=[], metavar="CODE", help=help)
    add("--notes", action="store_true", help="print a project's notes, and not just their number")
    add("--jobs", type=int, metavar="N", help="check a project in N processes (default: each core)")
    add_layout(parser)
    add_bind(parser)
    parser.set_defaults(needs_ir=False)


def run(arguments: Namespace) -> int:
    require_input(arguments)
    ignores = ignores_of(arguments)
    if arguments.jobs is not None and arguments.jobs < 1:
        raise FlagError("--jobs", "give a number from 1 up")
    if arguments.patch and (arguments.bind or arguments.format != "text"):
        raise FlagError("--patch", "it prints a patch of the files as they are, and nothing else")
    if project := project_of(arguments):
        return _run_project(project, arguments)
    traces = load_pipeline(arguments)
    pipeline = Pipeline(traces, application_of(arguments))
    findings = check(pipeline, ignores)
    if arguments.patch:
        from ....compiler.fixes.patch.project import PipelineToPatch
        from ..patching import print_patch

        print_patch([PipelineToPatch("", pipeline, findings, ignores)])
    elif arguments.format == "json":
        output.show_json(findings_document(findings))
    elif arguments.format == "sarif":
        from ....compiler.formats.sarif import sarif_document

        output.show_json(sarif_document(findings, version()))
    else:
        output.show([*basis_rows(traces), *findings_report(findings, output.width())])
    return _status(findings, arguments.strict)


def _run_project(path: str, arguments: Namespace) -> int:
    from ...render.reports.project import project_report
    from ..projects import load_project

    # A patch is written from the traces, which a worker does not send back.
    jobs = 1 if arguments.patch else arguments.jobs or _cores()
    project = load_project(path, arguments, jobs=jobs)
    if arguments.patch:
        from ....compiler.fixes.patch.project import PipelineToPatch
        from ..patching import print_patch

        print_patch(
            [
                PipelineToPatch(loaded.name, loaded.pipeline, loaded.findings, loaded.plan.ignores)
                for loaded in project.pipelines
            ]
        )
    elif arguments.format == "json":
        from ....compiler.formats.project import project_findings

        output.show_json(project_findings(project))
    elif arguments.format == "sarif":
        from ....compiler.formats.project import project_sarif

        output.show_json(project_sarif(project.pipelines, version()))
    else:
        # The notes of a single pipeline are few, and those of a capture say what it lacks.
        is_large = arguments.commands or (is_project(path) and not is_capture(path))
        output.show(project_report(project, output.width(), arguments.notes or not is_large))
    return 2 if project.errors else _status(project.findings, arguments.strict)


def _cores() -> int:
    """Count the cores that this process may use, up to the most that a pool takes on Windows."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 61)


def _status(findings: Sequence[Finding], strict: bool) -> int:
    failing = (Severity.ERROR, Severity.WARNING) if strict else (Severity.ERROR,)
    return int(any(finding.severity in failing for finding in findings))
