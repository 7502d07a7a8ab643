"""Opens the screen for a command that has already read and accepted its inputs."""

import os
import sys
import threading
import time
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ...compiler.errors import InputError
from ...compiler.tools.process import stop_children
from ..garbage import collect_as_usual
from ..reading_flags import options_of
from .output import complain, messages_go_to_terminal
from .signals import on_termination

if TYPE_CHECKING:
    from ..render.theme import Theme
    from ..state.settings import Settings
    from ..tui.application import Bindscope

Start = Callable[["Bindscope"], None]
"""A function that shows the first screen once the app is running."""

_HUNG_UP = 129
"""The exit status after SIGHUP."""
_TERMINAL_CHECK_SECONDS = 0.25
_GRACE_SECONDS = 2


def open_screen(arguments: Namespace, start: Start) -> int:
    """Run the Textual app until the user quits, and return its exit status."""
    from ..course.catalog import Catalog
    from ..state.settings import Settings, settings_path
    from ..tui.application import Bindscope

    if sys.stdin is None:
        raise InputError("<stdin>", "it is closed, and the screen needs a terminal for its keys")
    try:
        _take_keys_from_terminal()
    except OSError:
        raise InputError("<stdin>", "the screen needs a terminal for its keys") from None
    settings = Settings(settings_path())
    theme = _theme(arguments.theme, settings)

    def begin(app: Bindscope) -> None:
        start(app)
        threading.Thread(target=_exit_without_terminal, args=[app], daemon=True).start()
        app.set_timer(0.5, collect_as_usual)  # The first frame is drawn by then.

    app = Bindscope(begin, Catalog(options_of(arguments)), settings, theme, arguments.present)
    if sys.stderr and not messages_go_to_terminal():  # Textual draws on standard error.
        os.dup2(sys.stdout.fileno(), 2)
    with on_termination(partial(_leave, app)):
        app.run()
    return app.return_code or 0


def _take_keys_from_terminal() -> None:
    """Make the terminal our standard input, in case a module was piped in there."""
    if sys.platform == "win32":
        os.dup2(os.open("CONIN$", os.O_RDWR), 0)
    elif not sys.stdin.isatty():
        os.dup2(os.open(os.ttyname(sys.stdout.fileno()), os.O_RDONLY), 0)


def _leave(app: "Bindscope", status: int) -> None:
    """Exit through the app, which then stops its compilers and restores the terminal."""
    import asyncio

    try:
        asyncio.get_running_loop().call_soon_threadsafe(partial(app.exit, return_code=status))
    except RuntimeError:
        sys.exit(status)


def _exit_without_terminal(app: "Bindscope") -> None:
    """Wait until the terminal goes away, and then end the process.

    Under `setsid` or `timeout` no SIGHUP comes, and Textual would read the dead terminal for ever.
    Textual's own exit may also block on output that nobody takes, so it gets only a moment.
    """
    while os.isatty(0):
        time.sleep(_TERMINAL_CHECK_SECONDS)
    app.call_later(app.exit, return_code=_HUNG_UP)
    time.sleep(_GRACE_SECONDS)
    stop_children()
    os._exit(_HUNG_UP)


def _theme(name: str | None, settings: "Settings") -> "Theme":
    """Return the theme that `--theme` names, or else the remembered theme."""
    from ..render.theme import find_theme

    if name:
        theme = find_theme(name)
        settings.remember_theme(theme.name)
        return theme
    try:
        return find_theme(settings.theme)
    except InputError as error:
        complain(str(error).replace(": error: ", ": warning: ", 1))
        return find_theme("dark")
