"""`bindscope [FILE...]` opens the screen. If the output is not a terminal, it prints the layout."""

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import TYPE_CHECKING

from .... import samples
from ....compiler.errors import NoPartChosen
from ....compiler.readers.file import STDIN
from ...inputs import trace_inputs
from ...render.rows import Row, table
from .. import output
from ..flags import (
    PROJECT_HELP,
    add_bind,
    add_build,
    add_files,
    add_layout,
    add_present,
    add_step,
    add_theme,
    application_of,
    project_of,
)
from ..loading import announce, read_stages
from ..screen import Start, open_screen
from ..version import version

if TYPE_CHECKING:
    from ...tui.application import Bindscope

EXAMPLES = ("", "sample:heap-overlap", "shader.hlsl", "vs.ll ps.ll", "shaders")


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser, "*", f"{PROJECT_HELP}. Several files are one pipeline; with none, a gallery")
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument("--samples", action="store_true", help="list the samples")
    add_build(parser)
    add_step(parser)
    add_theme(parser)
    add_present(parser)
    add_layout(parser)
    add_bind(parser)
    parser.set_defaults(json=False)  # `layout.run` reads this.


def run(arguments: Namespace) -> int:
    if arguments.version:
        output.write(f"bindscope {version()}\n")
        return 0
    if arguments.samples:
        return _list_samples()
    if output.is_terminal():
        return open_screen(arguments, start(arguments))
    if project := project_of(arguments):
        return _list_project(project, arguments)
    if arguments.files:
        from . import layout

        return layout.run(arguments)
    return _list_samples()


def _list_samples() -> int:
    catalog = samples.catalog().items()
    lines = [[(f"sample:{name}", "accent"), (sample.title, "")] for name, sample in catalog]
    output.show(map(Row, table(lines)))
    return 0


def _list_project(path: str, arguments: Namespace) -> int:
    from ...render.reports.project import project_list
    from ..projects import load_project

    project = load_project(path, arguments)
    output.show(project_list(project, output.width()))
    return 2 if project.errors else 0


def _ask_for_part(error: NoPartChosen, app: "Bindscope") -> None:
    """Open the gallery, and let the user choose among the modules of a file that has several."""
    app.show_gallery()
    app.report(error)


def start(arguments: Namespace) -> Start:
    """Read the inputs, and return the function that shows them when the screen opens."""
    from ...state.workspace import LARGE, open_workspace

    if not (arguments.files or arguments.commands):
        return lambda app: app.show_gallery()
    if project := project_of(arguments):
        from ..projects import open_project

        find = partial(open_project, project, arguments)
        find()  # Report a mistake in the project file now, before the screen opens.
        return lambda app: app.open_project(find)
    inputs, step = read_stages(arguments), arguments.step or 0
    application = application_of(arguments)
    if sum(len(stage.file.data) for stage in inputs) > LARGE:
        title, read = inputs[0].file.name, partial(trace_inputs, inputs)
        return lambda app: app.open_traces(
            title, read, slow=True, binds=arguments.bind, step=step, application=application
        )
    try:
        traces = trace_inputs(inputs)
    except NoPartChosen as error:
        if len(inputs) > 1 or error.file == STDIN:
            raise
        return partial(_ask_for_part, error)
    announce(traces, arguments.step)
    workspace = open_workspace(traces, application=application).rebound(arguments.bind)
    return lambda app: app.explore(workspace, step)
