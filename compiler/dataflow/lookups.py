"""Lookups: which descriptors a shader takes from its heaps and arrays, and by which index."""

from collections.abc import Sequence
from functools import cached_property

from ..model.span import Span
from .accesses import Access, Action, accesses_through
from .graph import Dataflow
from .node import CallSite, Node, Op
from .spelling import index_text
from .uniformity import Judgement, Uniformity


class Lookup:
    """One indexing of a heap or an array of descriptors, reached along one chain of calls."""

    def __init__(self, graph: Dataflow, uniformity: Uniformity, handle: Node):
        assert handle.resource is not None, "a handle in a graph has its resource"
        self._graph = graph
        self._uniformity = uniformity
        self.handle = handle
        self.resource = handle.resource

    @cached_property
    def index(self) -> str:
        """The index as the caller wrote it."""
        return index_text(self.handle)

    @property
    def span(self) -> Span | None:
        """Where the caller wrote the index."""
        return self.handle.index.span if self.handle.index else self.handle.span

    @property
    def via(self) -> Sequence[CallSite]:
        """The calls between `span` and the indexing, outermost first."""
        return self.handle.index.via if self.handle.index else ()

    @cached_property
    def judgement(self) -> Judgement:
        return self._uniformity.judge(self.handle)

    @cached_property
    def counters(self) -> list[Node]:
        return [user for user in self._graph.users(self.handle) if user.op is Op.COUNTER]

    @cached_property
    def accesses(self) -> list[Access]:
        """Everything that is done with the descriptor and with its counter."""
        handles = [self.handle, *self.counters]
        accesses = [
            access for handle in handles for access in accesses_through(self._graph, handle)
        ]
        return sorted(accesses, key=lambda access: self._graph.rank(access.node))

    @property
    def actions(self) -> list[Action]:
        done = {access.action for access in self.accesses}
        return [action for action in Action if action in done]


def lookups_in(graph: Dataflow, uniformity: Uniformity) -> list[Lookup]:
    elements = (handle for handle in graph.handles if handle.op is Op.HANDLE and handle.is_element)
    return [Lookup(graph, uniformity, handle) for handle in elements]
