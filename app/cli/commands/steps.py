"""`bindscope steps` prints every step, with its reason and its edits."""

from argparse import ArgumentParser, Namespace

from ....compiler.formats.reports import steps_document
from ....compiler.pipeline import Pipeline
from ...render.reports.basis import basis_rows
from ...render.reports.steps import step_report
from .. import output
from ..flags import add_bind, add_files, add_json
from ..loading import exit_status, load_pipeline, only_stage

EXAMPLES = ("steps sample:heap-counters", "steps shader.ll --json")


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser, 1)
    add_json(parser)
    add_bind(parser)


def run(arguments: Namespace) -> int:
    traces = load_pipeline(arguments)
    # The stages of a captured pipeline all have the same steps.
    trace = traces[0] if Pipeline(traces).calls else only_stage(traces, arguments)
    if arguments.json:
        output.show_json(steps_document(trace))
    else:
        output.show([*basis_rows([trace]), *step_report(trace, output.width())])
    return exit_status([trace])
