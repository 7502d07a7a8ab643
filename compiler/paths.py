"""One spelling of a path for every system, so that a lock file or a report is the same on each."""

import os


def with_slashes(path: str) -> str:
    """Windows takes either slash. Elsewhere a backslash is part of a name, and stays."""
    return path.replace(os.sep, "/")
