"""Spells a command for this system's shell."""

import re
import shlex
import sys
from collections.abc import Iterable


def command_line(words: Iterable[str]) -> str:
    if sys.platform != "win32":
        return shlex.join(words)
    # cmd.exe knows only double quotes, and no file's name has one. `subprocess.list2cmdline`
    # would leave the & of C:\R&D bare.
    return " ".join(word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"' for word in words)
