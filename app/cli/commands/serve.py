"""`bindscope serve` serves the screen to browsers, for a workshop."""

from argparse import ArgumentParser, Namespace

from ....compiler.errors import InputError
from ...course.catalog import Catalog
from ...course.lesson import read_lesson
from ...inputs import read_inputs, trace_inputs
from ...reading_flags import options_of, stages_of
from ...render.theme import find_theme
from .. import output
from ..flags import add_files, add_present, add_theme

EXAMPLES = ("serve", "serve vs.hlsl ps.hlsl my-lesson.toml --port 8080")


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser, "*", "modules and lessons that visitors may open")
    add_theme(parser)
    add_present(parser)
    help = "the address to listen on (default: %(default)s)"
    parser.add_argument("--host", default="127.0.0.1", help=help)
    parser.add_argument("--port", type=int, default=8000, help="(default: %(default)s)")


def run(arguments: Namespace) -> int:
    try:
        from ...web.server import serve
    except ImportError:
        message = "this needs the `serve` extra: pip install cloudpickle textual-serve"
        raise InputError("serve", message) from None
    catalog, theme = guest_catalog(arguments), find_theme(arguments.theme or "dark")
    serve(catalog, theme, arguments.host, arguments.port, output.write)
    return 0


def guest_catalog(arguments: Namespace) -> Catalog:
    """Read all modules and lessons now, so that a visitor never makes the host run clang."""
    options = options_of(arguments)
    lessons = [name for name in arguments.files if name.lower().endswith(".toml")]
    modules = [name for name in arguments.files if name not in lessons]
    traces = trace_inputs(read_inputs(stages_of(arguments, modules)))
    read = [read_lesson(name, options) for name in lessons]
    return Catalog(
        options, on_host=False, traces=traces, lessons=read, for_projector=arguments.present
    )
