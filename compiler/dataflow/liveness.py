"""Which nodes a side effect depends on, and by which chain."""

from collections.abc import Iterable, Sequence

from ..reach import path_to, shortest_paths
from .node import Node, Op


class Liveness:
    """The nodes that some side effect depends on. Ask with `node in liveness`."""

    def __init__(self, nodes: Iterable[Node]):
        effects = (node for node in nodes if node.has_effect)
        self._toward_effect = shortest_paths(effects, _needs)

    def __contains__(self, node: object) -> bool:
        return node in self._toward_effect

    def lifeline(self, node: Node) -> list[Node]:
        """Return the shortest chain from a live node to the side effect that keeps it alive."""
        return path_to(node, self._toward_effect)[::-1]


def _needs(node: Node) -> Sequence[Node]:
    """Return the nodes that are live if this node is."""
    if node.op == Op.COUNTER:  # A counter needs the index of its buffer, but not the buffer.
        return [*_past_handles(node.operands), *node.guards]
    return (*node.operands, *node.sources, *node.guards)


def _past_handles(operands: Sequence[Node]) -> Iterable[Node]:
    for operand in operands:
        yield from operand.operands if operand.op == Op.HANDLE else [operand]
