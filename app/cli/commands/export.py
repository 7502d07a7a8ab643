"""`bindscope export`."""

from argparse import ArgumentParser, Namespace

from ...render.theme import find_theme
from ...state.saving import save
from ...web.export import export_page, step_range
from ..flags import add_bind, add_files, add_theme
from ..loading import load_stage

EXAMPLES = (
    "export sample:heap-overlap -o handout.html",
    "export big.ll --steps 100:150 -o part.html",
)


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser, 1)
    add = parser.add_argument
    add("-o", dest="output", metavar="OUT.html", required=True, help="the page to write")
    add("--steps", metavar="FIRST:LAST", help="only these steps")
    add_theme(parser)
    add_bind(parser)


def run(arguments: Namespace) -> int:
    trace = load_stage(arguments)
    steps, theme = step_range(trace, arguments.steps), find_theme(arguments.theme or "dark")
    save(arguments.output, export_page(trace, steps, theme), trace.program.inputs)
    return 0
