"""Finds an included file as a compiler on Windows would, with either slash and in any case."""

import os
from collections.abc import Iterable

from ....paths import with_slashes


def find_include(name: str, folders: Iterable[str]) -> str | None:
    relative = name.replace("\\", "/")
    for folder in folders:
        path = os.path.normpath(os.path.join(folder, relative))
        if existing := path if os.path.isfile(path) else _in_any_case(path):
            return with_slashes(existing)
    return None


def _in_any_case(path: str) -> str | None:
    """Return the file whose path differs from `path` only in case, if there is one."""
    missing: list[str] = []
    while not os.path.isdir(path or "."):
        path, name = os.path.split(path)
        if not name:
            return None
        missing.append(name.lower())
    for name in reversed(missing):
        try:
            alike = [entry for entry in os.listdir(path or ".") if entry.lower() == name]
        except OSError:
            return None
        if not alike:
            return None
        path = os.path.join(path, min(alike))
    return path if os.path.isfile(path) else None
