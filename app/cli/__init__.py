"""This package is the command line: it parses arguments, runs a command and prints the result."""

from ..garbage import collect_rarely

collect_rarely()  # This comes before the imports, which are most of a small command's time.

from .main import main  # noqa: E402

__all__ = ["main"]
