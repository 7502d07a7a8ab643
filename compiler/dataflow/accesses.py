"""What is done through each handle, and which handles stand behind each access."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..model.word import Word
from .graph import Dataflow
from .node import HANDLES, Node, Op


class Action(Word):
    """What an access does with a resource."""

    SAMPLE = "sample"
    READ = "read"
    WRITE = "write"
    ATOMIC = "atomic"
    COUNT = "count"
    QUERY = "query"
    PASS = "pass"
    """The resource is handed to something whose body is unknown."""


ACTIONS = {
    Op.SAMPLE: Action.SAMPLE,
    Op.READ: Action.READ,
    Op.WRITE: Action.WRITE,
    Op.ATOMIC: Action.ATOMIC,
    Op.COUNT: Action.COUNT,
    Op.QUERY: Action.QUERY,
    Op.EFFECT: Action.PASS,
}
CHANGING = frozenset({Action.WRITE, Action.ATOMIC, Action.COUNT, Action.PASS})
"""The actions that may change what a resource holds."""


class Access(NamedTuple):
    node: Node
    action: Action


def accesses_through(graph: Dataflow, handle: Node) -> list[Access]:
    """Return everything that is done through one handle or counter, in the graph's order."""
    accesses: dict[Node, Action] = {}
    carriers, seen = [handle], {handle}
    for carrier in carriers:
        for user in graph.users(carrier):
            if user.op in ACTIONS:
                accesses[user] = ACTIONS[user.op]
            elif user not in seen and _carries(user, carrier):
                seen.add(user)
                carriers.append(user)
    return [Access(node, accesses[node]) for node in sorted(accesses, key=graph.rank)]


def accesses_to(graph: Dataflow, resource: int) -> list[Access]:
    """Return everything that is done through any handle of a resource."""
    handles = graph.handles_of(resource)
    accesses = {access for handle in handles for access in accesses_through(graph, handle)}
    return sorted(accesses, key=lambda access: graph.rank(access.node))


def handles_behind(node: Node) -> Iterator[Node]:
    """Yield the handles that a node's inputs stand for or point into, input by input.

    A chain of selects can put thousands of handles behind one input. The nearest come first, so
    take only what you need.
    """
    seen: set[Node] = set()
    for first in _carried(node) if node.op is Op.ADDRESS else node.inputs():
        pending = [first]
        for value in pending:
            if value not in seen:
                seen.add(value)
                if value.op in HANDLES:
                    yield value
                else:
                    pending += _carried(value)


def _carries(user: Node, value: Node) -> bool:
    """Say whether a descriptor passes from `value` through `user` to the users of that node."""
    # A join carries all of its inputs, and may have too many to search.
    return user.op == Op.JOIN or value in _carried(user)


def _carried(node: Node) -> Sequence[Node]:
    """Return the inputs through which a descriptor can pass on to the node's own users."""
    match node.op:
        case Op.JOIN:
            return (*node.operands, *node.sources)
        case Op.ADDRESS:
            return (*node.operands[:1], *node.sources)
        case Op.CALL:
            return node.sources
    return ()
