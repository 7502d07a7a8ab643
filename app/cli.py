"""The `bindscope` command: dispatch and exit codes."""

import gc
import os
import sys
from collections.abc import Sequence

from ..compiler.errors import InputError
from . import commands
from .arguments import parse
from .output import complain


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(sys.argv[1:] if argv is None else argv)
    # A module is a great many small objects and no garbage; the default spends a third on them.
    gc.set_threshold(2_000_000, 20, 20)
    try:
        if arguments.command in commands.HEADLESS and not getattr(arguments, "screen", False):
            return commands.HEADLESS[arguments.command](arguments)
        from .launch import launch

        return launch(arguments)
    except InputError as error:
        complain(str(error), error.detail)
        return 2
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
