"""Folds a slice of the dataflow graph, so that its resources are not lost among the arithmetic."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ..dataflow.graph import Dataflow
from ..dataflow.node import HANDLES, Node, Op
from ..reach import reachable
from .slices import Weight, accessed_by, weight_of

_MOST_SINKS = 8
_MOST_INLINE = 3
_PASSES = 3
"""A loop's join learns only in a later pass which landmarks the values below it feed."""


class Folding(NamedTuple):
    """How the nodes of a slice are grouped for drawing."""

    members: dict[Node, tuple[Node, ...]]
    """For each node that is drawn, the nodes that it stands for. It is itself the last of them."""
    drawn_as: dict[Node, Node]
    """For each node, the node that is drawn for it. A hidden node goes with its first user."""
    hidden: frozenset[Node]
    """The nodes that are spelled out within their users: plumbing, and short runs with no name."""


def fold(graph: Dataflow, nodes: Sequence[Node], apart: Collection[Node] = ()) -> Folding:
    """Group the nodes of a slice, so that each group can be drawn as one node.

    Connected arithmetic is grouped if it feeds the same landmarks (see `Weight`), so a path between
    two landmarks is in the picture exactly if it is in the code. Reads of one constant buffer that
    feed the same nodes are grouped too, and so are the parts of one `return`. The nodes in `apart`
    are never grouped. `nodes` is in the graph's order.
    """
    weights = {node: Weight.LANDMARK if node in apart else weight_of(node) for node in nodes}
    users = {node: [user for user in graph.users(node) if user in weights] for node in nodes}
    sinks = _sinks(graph, weights, users)
    members: dict[Node, tuple[Node, ...]] = {}
    drawn_as: dict[Node, Node] = {}
    for node in reversed(nodes):
        if node not in drawn_as and weights[node] is not Weight.PLUMBING:
            is_arithmetic = weights[node] is Weight.ARITHMETIC
            run = _run(node, weights, users, sinks) if is_arithmetic else [node]
            members[node] = tuple(sorted(run, key=graph.rank))
            drawn_as |= dict.fromkeys(run, node)

    hidden = [node for node in reversed(nodes) if weights[node] is Weight.PLUMBING]
    for node in list(members):
        is_arithmetic = weights[node] is Weight.ARITHMETIC
        if is_arithmetic and _reads_best_inline(graph, members[node], sinks[node], apart):
            (sink,) = sinks[node]
            drawn_as |= dict.fromkeys(members[node], sink)
            hidden += members.pop(node)

    foldable = [node for node in nodes if node in members and node not in apart]
    for alike in _alike_landmarks(foldable, users, drawn_as):
        for node in alike:
            del members[node]
        members[alike[-1]] = tuple(alike)
        drawn_as |= dict.fromkeys(alike, alike[-1])
    drawn_as = {node: drawn_as.get(drawn, drawn) for node, drawn in drawn_as.items()}
    for node in (node for node in hidden if node not in drawn_as):
        near = (drawn_as[other] for other in (*users[node], *node.inputs()) if other in drawn_as)
        if drawn := next(near, None):
            drawn_as[node] = drawn
    return Folding(members, drawn_as, frozenset(hidden))


def _run(
    last: Node,
    weights: dict[Node, Weight],
    users: dict[Node, list[Node]],
    sinks: dict[Node, frozenset[Node]],
) -> list[Node]:
    """Return the arithmetic that is connected to `last`, and feeds the same landmarks."""
    run, seen = [last], {last}
    for node in run:
        for near in (*node.inputs(), *users[node]):
            is_free = weights.get(near, Weight.LANDMARK) is not Weight.LANDMARK and near not in seen
            if is_free and sinks[near] == sinks[last]:
                run.append(near)
                seen.add(near)
    return [node for node in run if weights[node] is Weight.ARITHMETIC]


def _reads_best_inline(
    graph: Dataflow, run: Sequence[Node], sinks: frozenset[Node], apart: Collection[Node]
) -> bool:
    """Say whether a run of arithmetic is better written inside its user than drawn as a node.

    Examples are the operands in `if (a < b)` and `Scene.Sample(Linear, uv * 2)`. The index of a
    handle always keeps its node.
    """
    if len(run) > _MOST_INLINE or len(sinks) != 1:
        return False
    (sink,) = sinks
    if sink in run or sink in apart or sink.op in HANDLES:
        return False
    if any(node.name or node.quote for node in run):
        return False
    if any(node.op is Op.JOIN and "?" not in node.form for node in run):
        return False  # Of the joins, only a select can be written as an expression.
    users = {user for node in run for user in graph.users(node)}.difference(run)
    if len(users) != 1:
        return False
    (user,) = users
    return user is sink or (user.op is Op.ADDRESS and list(graph.users(user)) == [sink])


def _alike_landmarks(
    nodes: Sequence[Node], users: dict[Node, list[Node]], drawn_as: dict[Node, Node]
) -> Iterable[list[Node]]:
    """Group the reads at fixed places that feed the same nodes, and the parts of each output."""
    groups: dict[object, list[Node]] = {}
    for node in nodes:
        if node.op is Op.READ and has_fixed_place(node) and (handles := accessed_by(node)):
            fed = frozenset(drawn_as.get(user, user) for user in users[node])
            groups.setdefault((node.function, *handles, fed), []).append(node)
        elif node.op is Op.OUTPUT and (node.quote or node.name):
            groups.setdefault((node.span, node.name), []).append(node)
    return groups.values()


def has_fixed_place(read: Node) -> bool:
    """Say whether the address of a read depends on nothing but a handle."""
    behind = reachable(
        read, lambda node: node.inputs() if node is read or node.op is Op.ADDRESS else ()
    )
    return all(node.op in (Op.HANDLE, Op.ADDRESS) for node in behind - {read})


def _sinks(
    graph: Dataflow, weights: dict[Node, Weight], users: dict[Node, list[Node]]
) -> dict[Node, frozenset[Node]]:
    """Return the landmarks that each node feeds.

    A node that feeds more than `_MOST_SINKS` is treated as a landmark itself.
    """
    sinks = {
        node: frozenset([node] if weight is Weight.LANDMARK else [])
        for node, weight in weights.items()
    }
    others = [node for node in reversed(weights) if weights[node] is not Weight.LANDMARK]
    loops = any(graph.rank(user) <= graph.rank(node) for node in others for user in users[node])
    for _ in range(_PASSES if loops else 1):
        for node in others:
            fed = frozenset[Node]().union(*(sinks[user] for user in users[node]))
            sinks[node] = fed if len(fed) <= _MOST_SINKS else frozenset([node])
    return sinks
