"""`bindscope diff` says which resources moved between two layouts, and why."""

from argparse import ArgumentParser, Namespace

from ....compiler.diff.agreement import annotations_to_agree
from ....compiler.diff.layouts import Side, diff
from ....compiler.errors import FlagError, InputError
from ....compiler.formats.reports import diff_document
from ....compiler.trace import Trace
from ...inputs import read_side, rebind
from ...reading_flags import stages_of
from ...render.reports.basis import basis_rows
from ...render.reports.changes import agreement_rows, difference_rows
from ...render.rows import Row
from .. import output
from ..flags import add_bind, add_build, add_json, add_theme, is_project
from ..loading import announce, exit_status
from ..screen import Start, open_screen

EXAMPLES = (
    "diff old.ll new.ll",
    "diff bindings.lock shader.hlsl",
    "diff bindings.lock shaders",
    "diff bindings.lock vs.spv ps.spv",
    "diff old.ll new.ll --screen",
    "diff a.hlsl a.hlsl -spirv --compiler dxc --compiler clang",
)


def add_arguments(parser: ArgumentParser) -> None:
    help = "a module, a project or a saved layout"
    parser.add_argument("old", metavar="OLD", help=help)
    parser.add_argument("new", nargs="?", metavar="NEW", help=help)
    help = "more stages, if OLD is a saved layout"
    parser.add_argument("more", nargs="*", default=[], metavar="STAGE", help=help)
    add_build(parser)
    add_json(parser)
    parser.add_argument("--screen", action="store_true", help="show the changes on the screen")
    add_theme(parser)
    add_bind(parser)


def run(arguments: Namespace) -> int:
    if (arguments.new is None) != bool(arguments.commands):
        raise FlagError("NEW", "name it, or give --commands in its place")
    is_build = arguments.commands or arguments.permute
    if is_build or arguments.more or is_project(arguments.old) or is_project(arguments.new):
        from .. import project_diff

        return project_diff.run(arguments)
    if arguments.screen and output.is_terminal():
        return open_screen(arguments, start(arguments))
    old, new = _load_sides(arguments)
    differences = diff(old, new)
    annotations, width = annotations_to_agree(old, new), output.width()
    traces = [side for side in (old, new) if isinstance(side, Trace)]
    announce(traces, None)
    if arguments.json:
        output.show_json(diff_document(differences, annotations))
    else:
        rows = difference_rows(differences, width, most=len(differences))
        rows = rows or [Row([("no changes", "ok")])]
        output.show([*basis_rows(traces), *rows, *agreement_rows(annotations, width)])
    stopped = exit_status(traces)
    return 1 if stopped or differences else 0


def start(arguments: Namespace) -> Start:
    """Read both sides, and return the function that shows NEW against OLD on the screen."""
    from ...state.workspace import open_workspace

    old, new = _load_sides(arguments)
    if not isinstance(new, Trace):
        raise InputError(arguments.new, "on the screen, NEW must be a module")
    workspace = open_workspace([new]).against(0, arguments.old, old)
    return lambda app: app.explore(workspace, new.layouts.last_step)


def _load_sides(arguments: Namespace) -> tuple[Side, Side]:
    (_, old_options), (_, new_options) = stages_of(arguments, [arguments.old, arguments.new])
    old = read_side(arguments.old, arguments.new, old_options)
    new = read_side(arguments.new, arguments.old, new_options)
    if isinstance(new, Trace):
        (new,) = rebind([new], arguments.bind)
    return old, new
