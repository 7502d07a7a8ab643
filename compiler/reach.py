"""Reachability, for the paths that every command takes and that cannot wait for networkx."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def reachable(root: T, successors: Callable[[T], Iterable[T]]) -> set[T]:
    """The root and all that it leads to."""
    return reachable_from([root], successors)


def reachable_from(roots: Iterable[T], successors: Callable[[T], Iterable[T]]) -> set[T]:
    reached = set(roots)
    pending = list(reached)
    while pending:
        fresh = set(successors(pending.pop())) - reached
        reached |= fresh
        pending += fresh
    return reached
