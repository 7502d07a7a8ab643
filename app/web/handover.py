"""Writes the catalog that the server has loaded to a file, for each visitor's process to read.

A program holds closures, which compute its slow parts on first use. The standard pickler cannot
write a closure, so cloudpickle writes the file. `pickle.loads` reads it.
"""

from functools import cache
from pathlib import Path
from typing import Any

import cloudpickle

from ..course.catalog import Catalog
from ..render.theme import Theme

_CACHED_FUNCTION = type(cache(print))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        """Write a cached function without its results, which the visitor computes again."""
        if isinstance(value, _CACHED_FUNCTION):
            return cache, (value.__wrapped__,)
        return super().reducer_override(value)


def write_handover(path: Path, catalog: Catalog, theme: Theme) -> None:
    with path.open("wb") as file:
        _Pickler(file).dump((catalog, theme))
