"""Pairs the modules of two projects, and compares each pair."""

import os
import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from ..model.snapshot import Snapshot
from .agreement import annotations_to_agree
from .layouts import Difference, Side, diff


class ProjectModule(NamedTuple):
    """One module of a project or of a lock file, with what identifies it there."""

    pipeline: str
    """The name of the module's pipeline, or "" outside a project."""
    file: str
    entry: str
    """The entry point as -E gave it, or ""."""
    side: Side | None
    """The layout of the module, or None if the module could not be read."""


class ModuleChanges(NamedTuple):
    module: ProjectModule
    """The new module, or the old one if the module was removed."""
    remark: str
    """The word `added` or `removed` if the module is on one side only, and otherwise ""."""
    differences: Sequence[Difference]
    annotations: Sequence[str] = ()


Pair = tuple[ProjectModule | None, ProjectModule | None]
_CALL_NUMBER = re.compile(r" at call \d+( \(\d+\))?$")
_NOTHING = Snapshot([], [])


def _name(module: ProjectModule) -> str:
    return os.path.basename(module.file.replace("\\", "/"))


def _path(module: ProjectModule) -> str:
    return os.path.abspath(module.file.replace("\\", "/"))


_KEYS: tuple[Callable[[ProjectModule], object], ...] = (
    lambda module: (module.pipeline, _path(module), module.entry),
    # Within a pipeline the folder does not count, so that a project may be moved or copied.
    lambda module: module.pipeline and (module.pipeline, _name(module), module.entry),
    lambda module: module.pipeline and (module.pipeline, _name(module)),
    # A captured pipeline without a name is named after its call, whose number varies by run.
    lambda module: module.pipeline and (_CALL_NUMBER.sub("", module.pipeline), _name(module)),
    lambda module: (_path(module), module.entry),
    _path,
)


def pair_modules(olds: Sequence[ProjectModule], news: Sequence[ProjectModule]) -> list[Pair]:
    """Pair each new module with its old self, and then list the old modules that are left."""
    waiting, partners = dict(enumerate(olds)), dict[int, ProjectModule]()
    keys = list(_KEYS)
    if not all(module.pipeline for module in (*olds, *news)):
        keys.append(_name_if_unique(olds))
    for key in keys:
        candidates: dict[object, list[int]] = {}
        for position, old in waiting.items():
            candidates.setdefault(key(old), []).append(position)
        for position, new in enumerate(news):
            if position not in partners and (new_key := key(new)) and candidates.get(new_key):
                partners[position] = waiting.pop(candidates[new_key].pop(0))
    pairs: list[Pair] = [(partners.get(position), new) for position, new in enumerate(news)]
    return pairs + [(old, None) for old in waiting.values()]


def _name_if_unique(modules: Sequence[ProjectModule]) -> Callable[[ProjectModule], object]:
    """Return a key that pairs by file name alone, where only one of the modules has that name."""
    paths: dict[str, set[str]] = {}
    for module in modules:
        paths.setdefault(_name(module), set()).add(_path(module))
    return lambda module: len(paths.get(_name(module), ())) == 1 and _name(module)


def diff_pairs(pairs: Sequence[Pair], unread: Collection[str] = ()) -> list[ModuleChanges]:
    """Return the changes of each module that differs, was added or was removed.

    `unread` names the pipelines with an unreadable module. Their modules are never reported as
    added or removed, since the unreadable module may be the counterpart.
    """
    compared = []
    for old, new in pairs:
        if old and new and old.side is not None and new.side is not None:
            differences = diff(old.side, new.side)
            if differences:
                agree = annotations_to_agree(old.side, new.side)
                compared.append(ModuleChanges(new, "", differences, agree))
        elif new and not old and new.side is not None and new.pipeline not in unread:
            compared.append(ModuleChanges(new, "added", diff(_NOTHING, new.side)))
        elif old and not new and old.side is not None and old.pipeline not in unread:
            compared.append(ModuleChanges(old, "removed", diff(old.side, _NOTHING)))
    return [changes for changes in compared if changes.differences]
