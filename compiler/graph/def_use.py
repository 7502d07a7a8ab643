"""The def-use graph at a step, built on demand for a slice, and the order to draw it in."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

import networkx as nx

from ..ir.blocks import head
from ..ir.defuse import operand_names
from ..ir.module import Function
from ..ir.tokens import canonical, references, unspell
from ..lowering.code import Code
from .parts import made_for, onward_from

if TYPE_CHECKING:
    Graph = nx.DiGraph[int]
else:
    Graph = nx.DiGraph


def function_of(code: Code, id: int) -> Function | None:
    """None for a global, also for one that a pass adds."""
    if id < 0:
        return code.shader.module.function_of(id)
    if (versions := code.history.versions.get(id)) and versions[0][1].startswith("@"):
        return None
    return code.shader.module.function_of(code.history.anchor(id))


def def_use(code: Code, step: int, nodes: Iterable[int]) -> Graph:
    """The graph of those nodes that exist after a step. Edges run from a definition to its use.

    A node has its `text`. An edge is no `operand` where the value goes through a call or memory.
    """
    history, module = code.history, code.shader.module
    texts = {id: module.parameters[~id].name if id < 0 else history.text(id, step) for id in nodes}
    graph = Graph()
    graph.add_nodes_from((id, {"text": text}) for id, text in texts.items() if text)
    renamed = {
        (function_of(code, id), defined_name(texts[id])): id
        for id in graph
        if id in history.versions
    }
    uses = [(v, id) for id in graph for v in _operands(code, id, texts[id], renamed)]
    graph.add_edges_from((edge for edge in uses if texts.get(edge[0])), operand=True)
    for id in texts:
        if onward := [v for v in onward_from(code, id) if texts.get(v)]:
            # Once a pass has erased the store that parks a cbuffer's handle, the handle stands in.
            holders = [id] if texts[id] else _stand_ins(code, id, texts)
            graph.add_edges_from(((own, v) for own in holders for v in onward), operand=False)
    unused_names = [id for id in nx.isolates(graph) if function_of(code, id) is None]
    graph.remove_nodes_from(unused_names)
    return graph


def _stand_ins(code: Code, erased: int, texts: dict[int, str]) -> list[int]:
    """For each operand of an erased statement, the last of what has become of it."""
    history, last = code.history, []
    for value in code.shader.flow.operands.get(erased, ()):
        heirs = [id for id in (value, *made_for(code, value)) if texts.get(id)]
        last += sorted(heirs, key=history.positions.__getitem__)[-1:]
    return last


def defined_name(text: str) -> str:
    return references(text)[0] if text.lstrip().startswith("@") else canonical(head(text)[0])


def _operands(
    code: Code, id: int, text: str, renamed: dict[tuple[Function | None, str], int]
) -> Iterable[int]:
    history, own = code.history, code.shader.flow.operands.get(id, ())
    if id not in history.versions and not any(map(history.versions.__contains__, own)):
        return own
    if (function := function_of(code, id)) is None:
        return ()
    names = references(text)[1 if head(text)[0] else 0 :]
    if not code.shader.module.types.keys().isdisjoint(names):
        names = operand_names(text)
    found = (
        renamed.get((function if name[0] == "%" else None, name))
        or code.shader.module.resolve(name, history.anchor(id))
        for name in names
    )
    return [value for value in found if value is not None]


def drawing_order(code: Code, graphs: Iterable[Graph]) -> list[int]:
    """One order for the nodes of several graphs: function by function, callers first.

    Within a function each value stands just above its first use, which keeps the lanes short.
    """
    union = Graph()
    for graph in graphs:
        union.add_nodes_from(graph)
        union.add_edges_from(graph.edges)
    functions = {id: function_of(code, id) for id in union}
    ranks = {id: _rank(code, id, functions[id]) for id in union}
    union.remove_edges_from(
        [(a, b) for a, b in union.edges if functions[a] not in (None, functions[b])]
    )
    # A phi's edge from further down would close a cycle.
    has_back_edge = any(ranks[a] >= ranks[b] for a, b in union.edges)
    for component in list(nx.strongly_connected_components(union)) if has_back_edge else ():
        back = [
            (a, b) for a, b in union.out_edges(component) if b in component and ranks[a] >= ranks[b]
        ]
        union.remove_edges_from(back)
    definitions = {id: list(own) for id, own in union.pred.items()}

    def needs(id: int) -> Iterator[int]:
        return iter(sorted(definitions[id], key=lambda v: (not definitions[v], ranks[v])))

    def turn(id: int) -> tuple[object, ...]:
        """A handle that nothing uses comes last in its function."""
        function = functions[id]
        return ranks[id][0], function.id if function else -1, not definitions[id], ranks[id]

    order: dict[int, None] = {}
    for end in sorted((id for id, users in union.succ.items() if not users), key=turn):
        path = [(end, needs(end))]
        while path:
            if (value := next((v for v in path[-1][1] if v not in order), None)) is None:
                order[path.pop()[0]] = None
            else:
                path.append((value, needs(value)))
    return list(order)


def _rank(code: Code, id: int, function: Function | None) -> tuple[int, int, int]:
    if function is None:
        return -1, code.history.positions[id], 0
    position = code.history.positions[function.id if id < 0 else id]
    return _call_depths(code)[function], position, -id


@lru_cache(maxsize=16)
def _call_depths(code: Code) -> dict[Function, int]:
    """How far below an entry point each function is, by its first caller. Uncalled is deepest."""
    module, callers = code.shader.module, code.shader.flow.callers
    entries = {own.name for own in code.shader.entry_points}
    depths: dict[Function, int] = {}
    for function in module.functions.values():
        chain: dict[Function, None] = {}
        caller: Function | None = function
        while caller and caller not in depths and caller not in chain:
            top = caller
            chain[top] = None
            caller = module.function_of(callers[top.name][0]) if top.name in callers else None
        if caller and caller in depths:
            depth = depths[caller]
        else:
            depth = 0 if unspell(top.name) in entries else len(module.functions)
        depths.update((own, depth + below) for below, own in enumerate(reversed(chain), 1))
    return depths
