"""The command line."""

from ..garbage import collect_rarely

collect_rarely()  # Before the imports, which are most of a small command's time.

from .main import main  # noqa: E402

__all__ = ["main"]
