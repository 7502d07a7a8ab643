"""The def-use graph at a step, built on demand for the slice around some statements."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

import networkx as nx

from ..analysis.flow import AccessKind
from ..ir.blocks import head
from ..ir.defuse import value_names
from ..ir.tokens import canonical, references
from ..lowering.code import Code

if TYPE_CHECKING:
    Graph = nx.DiGraph[int]
else:
    Graph = nx.DiGraph


_VERBS = {AccessKind.READ: "reads", AccessKind.WRITE: "writes", AccessKind.COUNT: "counts with"}


def slice_around(
    code: Code, seeds: Iterable[int], depth: int, most: int | None = None
) -> list[int]:
    """The seeds, what they come from and what uses them, `depth` edges away; the nearest first."""
    history, flow = code.history, code.shader.flow
    anchors = (seed if seed < 0 else history.anchor(seed) for seed in seeds)
    found = dict.fromkeys(islice((id for id in anchors if _is_value(code, id)), most))
    up, down = list(found), list(found)
    nearest = down = _grow(found, (v for id in down for v in _takers(code, id)), most)
    for level in range(depth):
        up = _grow(found, (v for id in up for v in _sources(code, id)), most)
        down = _grow(found, (v for id in down for v in _takers(code, id)), most) if level else down
    if depth > 1:  # The other operands of the nearest users make the joins.
        _grow(found, (v for id in nearest for v in _sources(code, id)), most)
    for id in list(found):
        if id in flow.opcodes:
            found.update(dict.fromkeys(_made_for(code, id)))
    return list(found)


def _is_value(code: Code, id: int) -> bool:
    flow = code.shader.flow
    return (
        id < 0
        or id in flow.opcodes
        or (id in flow.users and code.shader.module.function_of(id) is None)
    )


def _grow(found: dict[int, None], candidates: Iterable[int], most: int | None) -> list[int]:
    fresh = []
    for id in candidates:
        if most is not None and len(found) >= most:
            break
        if id not in found:
            found[id] = None
            fresh.append(id)
    return fresh


def _sources(code: Code, id: int) -> Iterable[int]:
    """Convergence tokens and the names that a module came with only clutter the picture."""
    flow = code.shader.flow
    for value in flow.operands.get(id, ()):
        is_name = id in flow.handles and value >= 0 and value not in flow.opcodes
        if not is_name and "convergence" not in flow.callees.get(value, ""):
            yield value
    if id < 0:
        yield from flow.callers_of(id)


def _takers(code: Code, id: int) -> Iterable[int]:
    flow = code.shader.flow
    yield from _beyond(code, id)
    for user in flow.users.get(id, ()):
        if flow.opcodes[user] != "store" or id in flow.opcodes or id < 0:
            yield user


def _beyond(code: Code, id: int) -> list[int]:
    """Where a value goes on to without being an operand: into a function, or through a global."""
    flow = code.shader.flow
    opcode = flow.opcodes.get(id)
    if function := code.shader.module.functions.get(flow.callees.get(id, "")):
        return function.parameters
    if opcode == "ret":
        return flow.callers_of(id)
    if (
        opcode == "store"
        and "target(" in code.shader.module.statements[id]
        and (cell := flow.cell(id)) is not None
    ):
        holders = [cell, *flow.members.get(cell, ())]
        return [
            user for v in holders for user in flow.users.get(v, ()) if flow.opcodes[user] != "store"
        ]
    return []


def _made_for(code: Code, id: int) -> list[int]:
    """The statements that the passes add for an instruction: beside it, or as its name."""
    history = code.history
    made = [edit.id for edit in history.inserted.get(id, ())]
    names = {name for _, text in history.versions.get(id, ()) for name in references(text)}
    return made + [
        history.new_globals[name] for name in sorted(names) if name in history.new_globals
    ]


def def_use(code: Code, step: int, nodes: Iterable[int]) -> Graph:
    """The graph of those nodes that exist after a step. Edges run from a definition to its use.

    A node has its `text`. An edge is no `operand` where the value goes through a call or memory.
    """
    history, module = code.history, code.shader.module
    graph = Graph()
    definitions: dict[tuple[object, str], int] = {}
    scopes = {}
    for id in nodes:
        text = module.parameters[~id].name if id < 0 else history.text(id, step)
        if text:
            graph.add_node(id, text=text)
            is_global = text.lstrip().startswith("@")
            scopes[id] = (
                None if is_global else module.function_of(id if id < 0 else history.anchor(id))
            )
            name = (
                text if id < 0 else references(text)[0] if is_global else canonical(head(text)[0])
            )
            definitions[scopes[id], name] = id
    for id, text in graph.nodes(data="text"):
        if id >= 0 and scopes[id]:
            for name in _operand_names(text):
                source = definitions.get((scopes[id] if name[0] == "%" else None, name))
                if source is not None:
                    graph.add_edge(source, id, operand=True)
            graph.add_edges_from(((id, v) for v in _beyond(code, id) if v in graph), operand=False)
    unused_names = [id for id in nx.isolates(graph) if id >= 0 and not scopes[id]]
    graph.remove_nodes_from(unused_names)
    return graph


@lru_cache(maxsize=4096)
def _operand_names(text: str) -> list[str]:
    return value_names(text)[bool(head(text)[0]) :]


def drawing_order(code: Code, graphs: Iterable[Graph]) -> list[int]:
    """One order for the nodes of several graphs: definitions above uses, else as in the text."""
    union = Graph()
    for graph in graphs:
        union.add_nodes_from(graph)
        union.add_edges_from(graph.edges)
    history, module = code.history, code.shader.module

    def position(id: int) -> float:
        return history.positions[id if id >= 0 else module.parameters[~id].function.id]

    ranks = {id: position(id) for id in union}
    # A phi's edge from further down would close a cycle.
    has_back_edge = any(ranks[a] >= ranks[b] for a, b in union.edges)
    for component in list(nx.strongly_connected_components(union)) if has_back_edge else ():
        back = [
            (a, b) for a, b in union.out_edges(component) if b in component and ranks[a] >= ranks[b]
        ]
        union.remove_edges_from(back)
    for id in union:
        if not union.in_degree(id) and union.out_degree(id) and id not in code.shader.handles:
            ranks[id] = min(map(position, union.successors(id))) - 0.5
    return list(nx.lexicographical_topological_sort(union, key=lambda id: (ranks[id], id)))


def remarks(code: Code, graph: Graph) -> dict[int, str]:
    """Which resource each handle is of, and who reads and writes through it."""
    shader, found = code.shader, {}
    for id in graph:
        if id in shader.handles:
            group, own = shader.group_of[id], shader.handles[id].call.result
            label = group.label if group.name or not own else own
            if label.lstrip("%") not in own:  # clang numbers most of its handles.
                found[id] = label
            for statement, kind in shader.flow.accesses(id):
                if kind in _VERBS:
                    found[statement] = f"{_VERBS[kind]} {label}"
        elif id < 0 and not shader.flow.callers_of(id):
            found[id] = "unknown origin"
    return found
