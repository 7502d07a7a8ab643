"""Gathers a project file and those in the folders below it."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from .plan import Plan, ProjectFile
from .search import left_out


class Part(NamedTuple):
    """What one project file adds to a project."""

    file: str
    plans: list[Plan]
    unlisted: list[str]
    forbidden_by: str
    """The project file that makes errors of those, if one does."""


def parts_from(
    file: str,
    read: Callable[[str], ProjectFile],
    listed_above: frozenset[str] = frozenset(),
    excluded_above: Sequence[str] = (),
    forbidden_by: str = "",
) -> Iterator[Part]:
    """A file above has the last word on a pipeline whose shaders it lists, all of them."""
    plans, unlisted, excludes = read(file)
    excludes = [*excluded_above, *excludes]
    if unlisted:
        forbidden_by = file if unlisted == "error" else ""
    listed = {name for own in plans for name, _ in own.stages}
    rest = left_out(file, listed, excludes)
    new = [own for own in plans if not _is_among(own, listed_above)]
    yield Part(file, new, rest.shaders, forbidden_by)
    if rest.projects:
        listed_above = listed_above.union(map(os.path.realpath, listed))
    for below in rest.projects:
        yield from parts_from(below, read, listed_above, excludes, forbidden_by)


def _is_among(plan: Plan, files: frozenset[str]) -> bool:
    return bool(files) and all(os.path.realpath(name) in files for name, _ in plan.stages)
