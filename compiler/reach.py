"""Searches graphs for the code that every command runs, where networkx is too slow to import."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import TypeVar

T = TypeVar("T")


def reachable(root: T, successors: Callable[[T], Iterable[T]]) -> set[T]:
    """Return the root and every node that it leads to."""
    return reachable_from([root], successors)


def reachable_from(roots: Iterable[T], successors: Callable[[T], Iterable[T]]) -> set[T]:
    """Return the roots and every node that they lead to."""
    reached = fresh = set(roots)
    while fresh := set(chain.from_iterable(map(successors, fresh))) - reached:
        reached |= fresh
    return reached


def shortest_paths(roots: Iterable[T], successors: Callable[[T], Iterable[T]]) -> dict[T, T]:
    """Map each reachable node to its predecessor on a shortest path. A root maps to itself."""
    parents = {root: root for root in roots}
    queue = list(parents)
    for node in queue:
        for successor in successors(node):
            if successor not in parents:
                parents[successor] = node
                queue.append(successor)
    return parents


def path_to(node: T, parents: dict[T, T]) -> list[T]:
    """Return the path from a root to `node`. `parents` is the result of `shortest_paths`."""
    path = [node]
    while parents[path[-1]] != path[-1]:
        path.append(parents[path[-1]])
    return path[::-1]
