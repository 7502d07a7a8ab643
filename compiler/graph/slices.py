"""Cuts the part of the dataflow graph that is near some nodes."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from itertools import islice
from math import inf

from ..dataflow.accesses import ACTIONS, handles_behind
from ..dataflow.graph import Dataflow
from ..dataflow.node import Node, Op
from ..reach import shortest_paths

MOST_HANDLES = 16
"""This many handles are shown behind one access. A chain of selects can put thousands there."""
_LONGEST_WALK = 150
"""This many nodes are searched for each landmark that lies behind arithmetic."""


class Weight(Enum):
    """How much a node matters in a picture."""

    LANDMARK = auto()
    """The node is a handle, an access, an input, an output, a branch or a call."""
    ARITHMETIC = auto()
    """The node only computes a value from others."""
    PLUMBING = auto()
    """The node has no counterpart in the source, as a pointer has none."""


def weight_of(node: Node) -> Weight:
    if node.op is Op.ADDRESS or (node.op is Op.OUTPUT and not node.has_effect):
        return Weight.PLUMBING
    if node.op is Op.JOIN:
        joins_data = (node.operands or node.quote) and not (node.type or node.has_effect)
        return Weight.ARITHMETIC if joins_data else Weight.LANDMARK
    return Weight.ARITHMETIC if node.op in (Op.ARITHMETIC, Op.WAVE) else Weight.LANDMARK


def accessed_by(node: Node) -> list[Node]:
    """Return the handles that a node reads, writes or counts through, up to `MOST_HANDLES`."""
    return list(islice(handles_behind(node), MOST_HANDLES)) if node.op in ACTIONS else []


def slice_around(
    graph: Dataflow, seeds: Iterable[Node], depth: int, most: int | None = None
) -> list[Node]:
    """Return the seeds, with what they come from and what uses them, up to `depth` landmarks away.

    `most` limits the number of landmarks, though an access always brings its handles along.
    """
    growing = _GrowingSlice(islice(seeds, most), most)
    up = down = list(growing.nodes)
    nearest_users = down = growing.grow(down, graph.users, depth)
    for level in range(depth):
        up = growing.grow(up, _inputs, depth)
        down = growing.grow(down, graph.users, depth) if level else down
    if depth > 1:  # The other operands of the nearest users show where the paths join.
        growing.grow(nearest_users, _inputs, depth - 1)
    for node in list(growing.nodes):
        growing.bring_handles(node)
    return sorted(growing.nodes, key=graph.rank)


def _inputs(node: Node) -> Sequence[Node]:
    return list(node.inputs())


class _GrowingSlice:
    """A set of nodes that grows by one level of landmarks at a time, until it is full."""

    def __init__(self, seeds: Iterable[Node], most: int | None):
        self.nodes = dict.fromkeys(seeds)
        self._room = most - len(self.nodes) if most else inf
        self._seed_count = len(self.nodes) if most else inf

    def grow(
        self, edge: list[Node], neighbours: Callable[[Node], Sequence[Node]], reach: int
    ) -> list[Node]:
        """Add the next landmarks and the nodes that lead to them, and return those landmarks.

        A running sum leads to every later store. So of the landmarks behind arithmetic, only the
        nearest count: `reach` of them for one seed, and many more for an overview from several.
        """
        most_distant = reach * self._seed_count**2
        longest = len(edge) + _LONGEST_WALK * most_distant
        landmarks, distant = list[Node](), 0
        pending, behind_arithmetic = list(edge), set[Node]()
        came_from: dict[Node, list[Node]] = {node: [] for node in edge}
        edges = ((known, near) for known in pending for near in neighbours(known))
        for start, node in edges:
            if self._room <= 0 or len(pending) > longest:
                break
            if start in behind_arithmetic and distant >= most_distant:
                continue
            if node in came_from:
                came_from[node].append(start)
                continue
            came_from[node] = [start]
            if (weight := weight_of(node)) is not Weight.LANDMARK:
                pending.append(node)
                if weight is Weight.ARITHMETIC or start in behind_arithmetic:
                    behind_arithmetic.add(node)
            elif node not in self.nodes:
                landmarks.append(node)
                self._room -= 1
                distant += start in behind_arithmetic
        ends = (
            node for node in came_from if node in self.nodes or weight_of(node) is Weight.LANDMARK
        )
        self.nodes |= dict.fromkeys(shortest_paths(ends, came_from.__getitem__))
        return landmarks

    def bring_handles(self, access: Node) -> None:
        """Add the handles of an access, with the addresses that lead to them."""
        if not (handles := accessed_by(access)):
            return
        pending = [access]
        for node in (node for user in pending for node in user.inputs()):
            if node.op is Op.ADDRESS and node not in pending:
                pending.append(node)
                self.nodes[node] = None
            elif node in handles:
                self.nodes[node] = None
