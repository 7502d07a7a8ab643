"""The dataflow graph of one program."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from .liveness import Liveness
from .node import HANDLES, Node

WITHOUT_STATEMENT = 1 << 32
"""The first id for nodes that have no statement of the IR. No statement has an id so high."""


class Dataflow:
    def __init__(
        self, nodes: Sequence[Node], entries: Sequence[Collection[Node]], has_source: bool = False
    ):
        self.nodes = nodes
        """The nodes of callers come first. A function's are in an order in which they could run."""
        self.entries = entries
        """For each entry point, the live handles that it reaches."""
        self.has_source = has_source
        """Whether the spans of the nodes are in source code, and not in IR."""

    def node(self, id: int | None) -> Node | None:
        return None if id is None else self._by_id.get(id)

    def nodes_for(self, ids: Iterable[int]) -> list[Node]:
        """Return the nodes with these ids, and pass over each id that has none."""
        return [self._by_id[id] for id in ids if id in self._by_id]

    def users(self, node: Node) -> Sequence[Node]:
        """Return the nodes that take the value of `node`."""
        return self._users.get(node, ())

    def rank(self, node: Node) -> int:
        """Return a number that orders the nodes as `nodes` does."""
        return self._ranks[node]

    @cached_property
    def handles(self) -> list[Node]:
        """The handles and the counters, whether or not anything uses them."""
        return [node for node in self.nodes if node.op in HANDLES]

    @cached_property
    def liveness(self) -> Liveness:
        return Liveness(self.nodes)

    def handles_of(self, resource: int) -> Sequence[Node]:
        return self._handles_by_resource.get(resource, ())

    @cached_property
    def _by_id(self) -> dict[int, Node]:
        return {node.id: node for node in self.nodes}

    @cached_property
    def _ranks(self) -> dict[Node, int]:
        return {node: rank for rank, node in enumerate(self.nodes)}

    @cached_property
    def _users(self) -> dict[Node, list[Node]]:
        users: dict[Node, list[Node]] = {}
        for user in self.nodes:
            for value in (*user.operands, *user.sources):
                users.setdefault(value, []).append(user)
        return users

    @cached_property
    def _handles_by_resource(self) -> dict[int | None, list[Node]]:
        handles: dict[int | None, list[Node]] = {}
        for handle in self.handles:
            handles.setdefault(handle.resource, []).append(handle)
        return handles
