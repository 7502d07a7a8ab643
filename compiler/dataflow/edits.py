"""Makes the graph of a program that a what-if has changed, from the graph before the change."""

from collections.abc import Callable, Collection, Container, Sequence

from .accesses import ACTIONS
from .graph import Dataflow
from .node import HANDLES, Node, Op


def rewired(
    nodes: Sequence[Node], replace: Callable[[Node], Sequence[Node]]
) -> dict[Node, Sequence[Node]]:
    """Return what stands for each node, with every edge leading to those replacements.

    `replace` gives copies of a node, or none if it is left out. An edge to a node that is not among
    `nodes` is dropped.
    """
    replacements = {node: replace(node) for node in nodes}

    def follow(edges: Sequence[Node]) -> list[Node]:
        return [new for old in edges for new in replacements.get(old, ())]

    for old, copies in replacements.items():
        for new in copies:
            new.operands = follow(old.operands)
            if old.sources or old.guards:
                new.sources, new.guards = follow(old.sources), follow(old.guards)
    return replacements


def edited(graph: Dataflow, resources: Container[int], marked: Collection[int]) -> Dataflow:
    """Keep only the handles of `resources`, and mark the handles whose ids are in `marked`."""
    gone = {handle for handle in graph.handles if handle.resource not in resources}
    for node in graph.nodes:
        is_access = node.op in ACTIONS or node.op is Op.ADDRESS
        if is_access and not gone.isdisjoint(node.operands):
            gone.add(node)

    def replace(node: Node) -> list[Node]:
        if node in gone:
            return []
        new = node.copy()
        if node.op in HANDLES and node.id in marked:
            new.is_marked = True
        return [new]

    replacements = rewired(graph.nodes, replace)
    return Dataflow(
        [new for copies in replacements.values() for new in copies],
        [[new for old in entry for new in replacements[old]] for entry in graph.entries],
        graph.has_source,
    )
