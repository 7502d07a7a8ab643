"""`bindscope export` writes an HTML page that steps through a trace without bindscope."""

from argparse import ArgumentParser, Namespace

from ...render.theme import find_theme
from ...state.saving import save
from ...web.export import export_page, step_ranges
from ..flags import add_bind, add_files, add_theme
from ..loading import load_pipeline

EXAMPLES = (
    "export sample:heap-overlap -o handout.html",
    "export vs.hlsl ps.hlsl -o pipeline.html",
    "export big.ll --steps 100:150 -o part.html",
)


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser, "+")
    add = parser.add_argument
    add("-o", dest="output", metavar="OUT.html", required=True, help="the page to write")
    add("--steps", metavar="FIRST:LAST", help="export only these steps of each module")
    add_theme(parser)
    add_bind(parser)


def run(arguments: Namespace) -> int:
    traces = load_pipeline(arguments)
    steps, theme = step_ranges(traces, arguments.steps), find_theme(arguments.theme or "dark")
    inputs = [file for trace in traces for file in trace.program.inputs]
    save(arguments.output, export_page(traces, steps, theme), inputs)
    return 0
