"""`bindscope steps` prints every step, with its reason and its edits."""

from argparse import ArgumentParser, Namespace

from ....compiler.formats.reports import steps_document
from ...render.reports.basis import basis_rows
from ...render.reports.steps import step_report
from .. import output
from ..flags import add_bind, add_files, add_json
from ..loading import exit_status, load_stage

EXAMPLES = ("steps sample:heap-counters", "steps shader.ll --json")


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser, 1)
    add_json(parser)
    add_bind(parser)


def run(arguments: Namespace) -> int:
    trace = load_stage(arguments)
    if arguments.json:
        output.show_json(steps_document(trace))
    else:
        output.show([*basis_rows([trace]), *step_report(trace, output.width())])
    return exit_status([trace])
