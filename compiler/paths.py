"""Spells a path the same way on every system, so that lock files and reports are portable."""

import os


def with_slashes(path: str) -> str:
    """Return the path with forward slashes. Outside Windows, a backslash is part of a name."""
    return path.replace(os.sep, "/")
