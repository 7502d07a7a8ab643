"""What differs between two sets of modules: which is which, and then how each has changed."""

import os
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from ..model.snapshot import Snapshot
from .agreement import annotations_to_agree
from .layouts import Difference, Side, diff


class Module(NamedTuple):
    pipeline: str
    """Empty outside a project."""
    file: str
    entry: str
    """As -E gave it, or empty."""
    side: Side | None
    """None if it could not be read."""


class ModuleChanges(NamedTuple):
    module: Module
    """The new one, if there is one."""
    remark: str
    """`added` or `removed`, if it is on one side only."""
    differences: Sequence[Difference]
    annotations: Sequence[str] = ()


Pair = tuple[Module | None, Module | None]
_NOTHING = Snapshot([], [])


def _name(module: Module) -> str:
    return os.path.basename(module.file.replace("\\", "/"))


def _path(module: Module) -> str:
    return os.path.abspath(module.file.replace("\\", "/"))


_KEYS: tuple[Callable[[Module], object], ...] = (
    lambda own: (own.pipeline, _path(own), own.entry),
    # Within a pipeline the folder does not count, so that a project may be moved or copied.
    lambda own: own.pipeline and (own.pipeline, _name(own), own.entry),
    lambda own: own.pipeline and (own.pipeline, _name(own)),
    lambda own: (_path(own), own.entry),
    _path,
)


def pair_modules(olds: Sequence[Module], news: Sequence[Module]) -> list[Pair]:
    """Each new module with its old self, and then the old ones that are left."""
    waiting, partners = dict(enumerate(olds)), dict[int, Module]()
    keys = list(_KEYS)
    if not all(own.pipeline for own in (*olds, *news)):
        keys.append(_name_if_unique(olds))
    for key in keys:
        candidates: dict[object, list[int]] = {}
        for at, old in waiting.items():
            candidates.setdefault(key(old), []).append(at)
        for at, new in enumerate(news):
            if at not in partners and (own := key(new)) and candidates.get(own):
                partners[at] = waiting.pop(candidates[own].pop(0))
    pairs: list[Pair] = [(partners.get(at), new) for at, new in enumerate(news)]
    return pairs + [(old, None) for old in waiting.values()]


def _name_if_unique(modules: Sequence[Module]) -> Callable[[Module], object]:
    paths: dict[str, set[str]] = {}
    for own in modules:
        paths.setdefault(_name(own), set()).add(_path(own))
    return lambda own: len(paths.get(_name(own), ())) == 1 and _name(own)


def diff_pairs(pairs: Sequence[Pair], unread: Collection[str] = ()) -> list[ModuleChanges]:
    """What could not be read is not compared. `unread` names the pipelines that have such."""
    found = []
    for old, new in pairs:
        if old and new and old.side is not None and new.side is not None:
            differences = diff(old.side, new.side)
            if differences:
                agree = annotations_to_agree(old.side, new.side)
                found.append(ModuleChanges(new, "", differences, agree))
        elif new and not old and new.side is not None and new.pipeline not in unread:
            found.append(ModuleChanges(new, "added", diff(_NOTHING, new.side)))
        elif old and not new and old.side is not None and old.pipeline not in unread:
            found.append(ModuleChanges(old, "removed", diff(old.side, _NOTHING)))
    return [own for own in found if own.differences]
