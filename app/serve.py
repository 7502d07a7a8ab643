"""`bindscope serve`: the screen in a browser, with one process for each visitor."""

import pickle
import shlex
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from ..compiler.errors import InputError
from ..compiler.load import trace_source
from .arguments import options_of
from .lesson import read_lesson
from .library import Library
from .opening import read_sources
from .theme import find_theme


def guest_library(arguments: Namespace) -> Library:
    """Everything is read, and any HLSL compiled, before the first visitor comes."""
    options = options_of(arguments)
    lessons = [name for name in arguments.files if name.lower().endswith(".toml")]
    sources = read_sources([name for name in arguments.files if name not in lessons], options)
    modules = [trace_source(source, options).source for source in sources]
    return Library(options, False, modules, [read_lesson(name, options) for name in lessons])


def serve(arguments: Namespace) -> int:
    try:
        from .web import WorkshopServer
    except ImportError:
        raise InputError(
            "serve", "this needs the `serve` extra: pip install textual-serve"
        ) from None
    handover = guest_library(arguments), find_theme(arguments.theme or "dark")
    with tempfile.TemporaryDirectory() as private:
        path = Path(private, "library.pickle")
        path.write_bytes(pickle.dumps(handover))
        command = shlex.join([sys.executable, "-P", "-m", f"{__package__}.guest", str(path)])
        try:
            WorkshopServer(command, arguments.host, arguments.port).serve()
        except (OSError, OverflowError) as error:
            raise InputError(
                "serve", f"cannot listen on {arguments.host}:{arguments.port}: {error}"
            ) from None
    return 0
