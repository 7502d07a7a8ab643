"""`bindscope steps` prints every step, with its reason and its edits."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from ....compiler.errors import FlagError
from ....compiler.formats.reports import steps_document
from ....compiler.pipeline import Pipeline
from ....compiler.trace import Trace
from ...render.reports.basis import basis_rows
from ...render.reports.steps import step_report
from .. import output
from ..flags import add_bind, add_files, add_json, is_capture
from ..loading import exit_status, load_pipeline, only_stage

EXAMPLES = ("steps sample:heap-counters", "steps shader.ll --json")


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser, 1)
    help = "the pipeline to step through, if a capture has several"
    parser.add_argument("--pipeline", metavar="NAME", help=help)
    add_json(parser)
    add_bind(parser)


def run(arguments: Namespace) -> int:
    traces = _load(arguments)
    # The stages of a captured pipeline all have the same steps.
    trace = traces[0] if Pipeline(traces).calls else only_stage(traces, arguments)
    if arguments.json:
        output.show_json(steps_document(trace))
    else:
        output.show([*basis_rows([trace]), *step_report(trace, output.width())])
    return exit_status([trace])


def _load(arguments: Namespace) -> Sequence[Trace]:
    if is_capture(path := arguments.files[0]):
        from ..projects import load_one_pipeline

        return load_one_pipeline(path, arguments, arguments.pipeline)
    if arguments.pipeline:
        raise FlagError("--pipeline", "this flag chooses among the pipelines of a capture")
    return load_pipeline(arguments)
