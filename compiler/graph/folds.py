"""Folds a slice of the def-use graph, so that its resources are not lost among the arithmetic."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..lowering.code import Code
from .def_use import Graph
from .parts import Part, accessed_by, has_fixed_place, part_of
from .words import name_in

_MOST_SINKS = 8
_MOST_INLINE = 3
_PASSES = 3
"""A loop's phi learns only in a later pass what the values below it feed."""


class Folding(NamedTuple):
    members: dict[int, tuple[int, ...]]
    """For each node of the picture, the statements that it stands for. The last is its id."""
    node_of: dict[int, int]
    """For each statement, its node. A hidden one belongs to the first that uses it."""
    hidden: frozenset[int]
    """Those that are spelled out within their users: plumbing, and short runs without a name."""


def fold(code: Code, nodes: Sequence[int], apart: Collection[int] = ()) -> Folding:
    """Connected arithmetic that feeds the same landmarks becomes one node.

    So a path between two landmarks is in the picture exactly if it is in the code. Reads of one
    cbuffer that feed the same nodes are folded too. Statements that are `apart` keep a node each.
    """
    flow = code.shader.flow
    parts = {id: Part.LANDMARK if id in apart else part_of(code, id) for id in sorted(nodes)}
    users = {id: [v for v in flow.users.get(id, ()) if v in parts] for id in parts}
    sinks = _sinks(parts, users)
    members: dict[int, tuple[int, ...]] = {}
    node_of: dict[int, int] = {}
    for id in reversed(parts):
        if id in node_of or parts[id] == Part.PLUMBING:
            continue
        run = _run(code, id, parts, users, sinks) if parts[id] == Part.ARITHMETIC else [id]
        members[id] = tuple(sorted(run))
        node_of.update(dict.fromkeys(run, id))
    hidden = [id for id in reversed(parts) if parts[id] == Part.PLUMBING]
    for id in list(members):
        if parts[id] == Part.ARITHMETIC and _reads_best_inline(code, members[id], sinks[id], apart):
            node_of.update(dict.fromkeys(members[id], min(sinks[id])))
            hidden += members.pop(id)
    for reads in _constant_reads(code, [id for id in members if id not in apart], users, node_of):
        for id in reads:
            node_of[id] = reads[-1]
            del members[id]
        members[reads[-1]] = tuple(reads)
    for id in (id for id in hidden if id not in node_of):
        near = (node_of[v] for v in (*users[id], *flow.operands[id]) if v in node_of)
        if (node := next(near, None)) is not None:
            node_of[id] = node
    return Folding(members, node_of, frozenset(hidden))


def _run(
    code: Code,
    last: int,
    parts: dict[int, Part],
    users: dict[int, list[int]],
    sinks: dict[int, frozenset[int]],
) -> list[int]:
    run, seen = [last], {last}
    for id in run:
        for near in (*code.shader.flow.operands[id], *users[id]):
            is_free = parts.get(near, Part.LANDMARK) != Part.LANDMARK and near not in seen
            if is_free and sinks[near] == sinks[last]:
                run.append(near)
                seen.add(near)
    return [id for id in run if parts[id] == Part.ARITHMETIC]


def _reads_best_inline(
    code: Code, run: Sequence[int], sinks: frozenset[int], apart: Collection[int]
) -> bool:
    """As in `if (a < b)` or `Scene.Sample(Linear, uv * 2)`. A handle's index keeps its node."""
    flow, statements = code.shader.flow, code.shader.module.code
    if len(run) > _MOST_INLINE or len(sinks) != 1:
        return False
    (sink,) = sinks
    if sink in run or sink in apart or sink in code.handles or sink in code.history.versions:
        return False
    users = {user for id in run for user in flow.users.get(id, ())}.difference(run)
    is_private = len(users) == 1 and (sink in users or flow.users.get(min(users)) == [sink])
    if any(flow.callees.get(id, "").startswith("@llvm.outline.") for id in (*run, sink)):
        return False  # Each is quoted from its own line of HLSL.
    is_named = any(flow.opcodes[id] == "phi" or name_in(statements[id]) for id in run)
    return is_private and not is_named and part_of(code, min(users)) != Part.ARITHMETIC


def _constant_reads(
    code: Code, nodes: Sequence[int], users: dict[int, list[int]], node_of: dict[int, int]
) -> Iterable[list[int]]:
    """Loads at fixed places of one resource that feed the same nodes, such as a matrix's rows."""
    alike: dict[object, list[int]] = {}
    for id in sorted(nodes):
        if has_fixed_place(code, id) and (handles := accessed_by(code, id)):
            fed = frozenset(node_of.get(user, user) for user in users[id])
            alike.setdefault((code.shader.module.function_of(id), *handles, fed), []).append(id)
    return alike.values()


def _sinks(parts: dict[int, Part], users: dict[int, list[int]]) -> dict[int, frozenset[int]]:
    """The landmarks that each statement feeds. One that feeds very many counts as one itself."""
    sinks = {id: frozenset([id] if part == Part.LANDMARK else []) for id, part in parts.items()}
    others = [id for id in reversed(parts) if parts[id] != Part.LANDMARK]
    loops = any(user <= id for id in others for user in users[id])
    for _ in range(_PASSES if loops else 1):
        for id in others:
            fed = frozenset[int]().union(*(sinks[user] for user in users[id]))
            sinks[id] = fed if len(fed) <= _MOST_SINKS else frozenset([id])
    return sinks


def folded(graph: Graph, folding: Folding) -> Graph:
    """A graph of `def_use`, with a node for each fold and edges that pass through the plumbing."""
    result = Graph()
    result.add_nodes_from((id, own) for id, own in graph.nodes(data=True) if id in folding.members)
    for id in graph:
        if id not in folding.hidden:
            node = folding.node_of[id]
            for value, is_operand in _visible_sources(graph, id, folding.hidden):
                if (source := folding.node_of[value]) != node:
                    result.add_edge(source, node, operand=is_operand)
    return result


def _visible_sources(graph: Graph, id: int, hidden: frozenset[int]) -> Iterator[tuple[int, bool]]:
    pending = [id]
    for user in pending:
        for value, edge in graph.pred[user].items():
            if value not in hidden:
                yield value, edge["operand"]
            elif value not in pending:
                pending.append(value)
