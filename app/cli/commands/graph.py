"""`bindscope graph` prints the def-use graph around the handles, as text or as DOT."""

from argparse import ArgumentParser, Namespace

from ...render.reports.graph import graph_dot, graph_text
from ...render.rows import Row
from .. import output
from ..flags import add_bind, add_files, add_step
from ..loading import exit_status, load_stage, require_code

EXAMPLES = ("graph sample:counters", "graph shader.ll --format dot | dot -Tsvg")


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser, 1)
    add_step(parser)
    parser.add_argument("--format", choices=("text", "dot"), default="text")
    help = "show every instruction under its name in the IR, and fold nothing"
    parser.add_argument("--exact", action="store_true", help=help)
    add_bind(parser)


def run(arguments: Namespace) -> int:
    trace = load_stage(arguments)
    if not trace.has_graph:
        require_code(trace)
    step = trace.layouts.last_step + 1 if arguments.step is None else arguments.step
    if arguments.format == "dot":
        output.write(graph_dot(trace, step, arguments.exact))
    else:
        rows = graph_text(trace, step, arguments.exact)
        output.show(rows or [Row([("This module has no resources.", "")])])
    return exit_status([trace], arguments.step)
