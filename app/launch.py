"""The commands that open the screen. What can be refused is refused before it opens."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from .. import samples
from ..compiler.errors import InputError
from ..compiler.trace import Trace
from . import commands, output
from .arguments import options_of, version
from .opening import read_sources
from .render.rows import Row, table

if TYPE_CHECKING:
    from .settings import Settings
    from .theme import Theme
    from .tui import Bindscope

Start = Callable[["Bindscope"], None]


def launch(arguments: Namespace) -> int:
    if getattr(arguments, "version", False):
        output.write(f"bindscope {version()}\n")
        return 0
    if arguments.command == "serve":
        from .serve import serve

        return serve(arguments)
    on_terminal = sys.stdout.isatty()
    if arguments.command == "learn" and (arguments.list or not on_terminal):
        return _list_lessons(arguments)
    if arguments.command == "diff" and not on_terminal:
        return commands.diff(arguments)
    if not arguments.command and (arguments.samples or not on_terminal):
        return (
            commands.layout(arguments)
            if arguments.files and not arguments.samples
            else _list_samples()
        )
    return _run(arguments, STARTS[arguments.command](arguments))


def _list_samples() -> int:
    lines = [
        [(f"sample:{name}", "accent"), (own.title, "")] for name, own in samples.catalog().items()
    ]
    output.show(map(Row, table(lines)))
    return 0


def _list_lessons(arguments: Namespace) -> int:
    """Given a lesson and no terminal, this checks it."""
    from .lesson import course, find_lesson

    if arguments.lesson:
        lesson = find_lesson(arguments.lesson, options_of(arguments))
        output.show(
            [Row([(lesson.title, "title"), (f": {len(lesson.pages)} pages, no mistakes", "")])]
        )
    else:
        lines = [
            [(str(n), "muted"), (own.key, "accent"), (own.title, "")]
            for n, own in enumerate(course(), 1)
        ]
        output.show(map(Row, table(lines)))
    return 0


def _explore(arguments: Namespace) -> Start:
    from .workspace import LARGE, open_workspace

    if not arguments.files:
        return lambda app: app.show_gallery()
    sources = read_sources(arguments.files, options_of(arguments))
    step = arguments.step or 0
    if sum(len(source.ir) for source in sources) > LARGE:
        return lambda app: app.open_sources(
            sources[0].file, lambda: sources, True, arguments.bind, step
        )
    workspace = open_workspace(commands.load(arguments, sources)).rebound(arguments.bind)
    return lambda app: app.explore(workspace, step)


def _learn(arguments: Namespace) -> Start:
    from .lesson import find_lesson

    if not arguments.lesson:
        return lambda app: app.show_gallery(at_lessons=True)
    lesson = find_lesson(arguments.lesson, options_of(arguments))
    return lambda app: app.teach(lesson)


def _diff(arguments: Namespace) -> Start:
    from .workspace import open_workspace

    old, new = commands.load_sides(arguments)
    if not isinstance(new, Trace):
        raise InputError(arguments.new, "on the screen, NEW must be a module")
    workspace = open_workspace([new]).against(0, arguments.old, old)
    return lambda app: app.explore(workspace, len(new.rewrites))


STARTS = {"learn": _learn, "diff": _diff, "": _explore}
"""For each command, what reads its arguments and gives the first thing to show."""


def _theme(name: str | None, settings: "Settings") -> "Theme":
    from .theme import find_theme

    if name:
        theme = find_theme(name)
        settings.remember_theme(theme.name)
        return theme
    try:
        return find_theme(settings.theme)
    except InputError as error:
        output.complain(f"{error}".replace(": error: ", ": warning: ", 1))
        return find_theme("dark")


def _run(arguments: Namespace, start: Start) -> int:
    from .library import Library
    from .settings import Settings, settings_path
    from .tui import Bindscope

    if not sys.stdin.isatty():
        # The module came down a pipe, so the keys must come from the terminal itself.
        try:
            os.dup2(os.open(os.ttyname(sys.stdout.fileno()), os.O_RDONLY), 0)
        except (OSError, AttributeError):
            raise InputError("<stdin>", "the screen needs a terminal for its keys") from None
    settings = Settings(settings_path())
    theme = _theme(arguments.theme, settings)
    app = Bindscope(
        start, Library(options_of(arguments)), settings, theme, getattr(arguments, "present", False)
    )
    app.run()
    return app.return_code or 0
