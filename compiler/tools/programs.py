"""Finds a program by its path, or on PATH."""

import os
import shutil


def find_program(name: str) -> str | None:
    """Return the path of a program, or None. The current folder is searched only if PATH names it.

    On Windows `shutil.which` looks there first, and a stranger's project may hold a `clang.bat`.
    """
    folders = [""] if os.path.dirname(name) else filter(None, os.get_exec_path())
    suffixes = [*filter(None, os.environ.get("PATHEXT", "").lower().split(";")), ""]
    paths = (os.path.join(folder, name + suffix) for folder in folders for suffix in suffixes)
    return next(filter(None, map(shutil.which, paths)), None)
