"""Finds a program by its path, or on PATH."""

import os
import shutil


def find_program(name: str) -> str | None:
    """Never in the current folder unasked, where `shutil.which` looks first on Windows.

    That folder may be a stranger's project, with a `clang.bat` in it.
    """
    folders = [""] if os.path.dirname(name) else filter(None, os.get_exec_path())
    suffixes = [*filter(None, os.environ.get("PATHEXT", "").lower().split(";")), ""]
    paths = (os.path.join(folder, name + suffix) for folder in folders for suffix in suffixes)
    return next(filter(None, map(shutil.which, paths)), None)
