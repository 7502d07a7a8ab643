"""`bindscope layout` prints the descriptor sets or the registers of each module."""

from argparse import ArgumentParser, Namespace

from ...render.reports.layout import layout_report
from ...render.rows import Row
from .. import output
from ..flags import (
    PROJECT_HELP,
    add_bind,
    add_build,
    add_files,
    add_json,
    add_step,
    project_of,
    require_input,
)
from ..loading import exit_status, load_pipeline

EXAMPLES = (
    "layout shader.hlsl",
    "layout shader.ll --json > bindings.lock",
    "layout shaders --json > bindings.lock",
    "layout sample:implicit-gaps --step 2",
)


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser, "*", PROJECT_HELP)
    add_build(parser)
    add_json(parser)
    add_step(parser)
    add_bind(parser)


def run(arguments: Namespace) -> int:
    require_input(arguments)
    if project := project_of(arguments):
        return _run_project(project, arguments)
    traces, step = load_pipeline(arguments), arguments.step
    if arguments.json:
        from ....compiler.formats.layout import layout_document

        output.show_json(layout_document(traces, step))
    else:
        rows = [row for trace in traces for row in (Row(), *layout_report(trace, step))]
        output.show(rows[1:])  # A blank row stands only between two modules.
    return exit_status(traces, step)


def _run_project(path: str, arguments: Namespace) -> int:
    from ....compiler.formats.project import project_layout
    from ...render.reports.project import project_layouts
    from ..projects import load_project

    project = load_project(path, arguments, checks=False)
    if arguments.json:
        output.show_json(project_layout(project.pipelines))
    else:
        output.show(project_layouts(project, output.width()))
    stopped = exit_status(project.traces)
    return 2 if project.errors else stopped
