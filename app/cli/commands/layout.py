"""`bindscope layout`."""

from argparse import ArgumentParser, Namespace

from ....compiler.formats.layout import layout_document
from ...render.reports.layout import layout_report
from ...render.rows import Row
from .. import output
from ..flags import add_bind, add_files, add_json, add_step
from ..loading import exit_status, load_pipeline

EXAMPLES = (
    "layout shader.hlsl",
    "layout shader.ll --json > bindings.lock",
    "layout sample:implicit-gaps --step 2",
)


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser, "+")
    add_json(parser)
    add_step(parser)
    add_bind(parser)


def run(arguments: Namespace) -> int:
    traces, step = load_pipeline(arguments), arguments.step
    if arguments.json:
        output.show_json(layout_document(traces, step))
    else:
        output.show([row for trace in traces for row in (Row(), *layout_report(trace, step))][1:])
    return exit_status(traces, step)
