"""The def-use graph at a step, built on demand for the slice around some statements."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from math import inf
from typing import TYPE_CHECKING

import networkx as nx

from ..ir.blocks import head
from ..ir.defuse import value_names
from ..ir.module import Function
from ..ir.tokens import canonical, references, unspell
from ..lowering.code import Code
from .parts import Part, accessed_by, operands_of, part_of

if TYPE_CHECKING:
    Graph = nx.DiGraph[int]
else:
    Graph = nx.DiGraph

Onward = Callable[[Code, int], Iterable[int]]
_LONGEST_WALK = 150
"""How many statements are searched for each landmark behind arithmetic."""


def slice_around(
    code: Code, seeds: Iterable[int], depth: int, most: int | None = None
) -> list[int]:
    """The seeds, what they come from and what uses them, `depth` landmarks away; the nearest first.

    `most` limits the landmarks, though an access always brings its handles.
    """
    anchors = (seed if seed < 0 else code.history.anchor(seed) for seed in seeds)
    growing = _Slice(code, islice((id for id in anchors if _is_value(code, id)), most), most)
    up = down = list(growing.found)
    nearest = down = growing.grow(down, _takers, depth)
    for level in range(depth):
        up = growing.grow(up, _sources, depth)
        down = growing.grow(down, _takers, depth) if level else down
    if depth > 1:  # The other operands of the nearest users make the joins.
        growing.grow(nearest, _sources, depth - 1)
    for id in list(growing.found):
        growing.bring_handles(id)
    for id in list(growing.found):
        growing.found.update(dict.fromkeys(_made_for(code, id)))
    return list(growing.found)


class _Slice:
    def __init__(self, code: Code, seeds: Iterable[int], most: int | None):
        self._code = code
        self.found = dict.fromkeys(seeds)
        self._room = most - len(self.found) if most else inf
        self._seeds = len(self.found) if most else inf

    def grow(self, edge: list[int], onward: Onward, reach: int) -> list[int]:
        """Add the next landmarks and what leads to them, and give those landmarks.

        A running sum leads to every later store, so of the landmarks behind arithmetic only the
        nearest count: `reach` for one seed, and many more for an overview from several.
        """
        most_distant = reach * self._seeds**2
        code, landmarks, distant = self._code, list[int](), 0
        pending, computed = list(edge), set[int]()
        came_from: dict[int, list[int]] = {id: [] for id in edge}
        longest = len(edge) + _LONGEST_WALK * most_distant
        for own, id in ((at, near) for at in pending for near in onward(code, at)):
            if self._room <= 0 or len(pending) > longest:
                break
            if own in computed and distant >= most_distant:
                continue
            is_new, part = id not in came_from, part_of(code, id)
            came_from.setdefault(id, []).append(own)
            if is_new and part != Part.LANDMARK:
                pending.append(id)
                if part == Part.ARITHMETIC or own in computed:
                    computed.add(id)
            elif is_new and id not in self.found:
                landmarks.append(id)
                self._room -= 1
                distant += own in computed
        ends = (id for id in came_from if part_of(code, id) == Part.LANDMARK or id in self.found)
        self.found.update(dict.fromkeys(_behind(list(ends), came_from)))
        return landmarks

    def bring_handles(self, access: int) -> None:
        code = self._code
        if not (handles := [handle for handle, _ in accessed_by(code, access)]):
            return
        pending = [access]
        for id in (id for own in pending for id in operands_of(code, own)):
            if part_of(code, id) == Part.PLUMBING and id not in pending:
                pending.append(id)
                self.found[id] = None
            elif id in handles:
                self.found[id] = None


def _behind(ends: list[int], came_from: dict[int, list[int]]) -> list[int]:
    seen = set(ends)
    for id in (id for end in ends for id in came_from[end]):
        if id not in seen:
            seen.add(id)
            ends.append(id)
    return ends


def _is_value(code: Code, id: int) -> bool:
    flow = code.shader.flow
    return (
        id < 0
        or id in flow.opcodes
        or (id in flow.users and code.shader.module.function_of(id) is None)
    )


def _sources(code: Code, id: int) -> Iterable[int]:
    return code.shader.flow.callers_of(id) if id < 0 else operands_of(code, id)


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
    if not code.is_instruction(id):
        return []
    made = [edit.id for edit in history.inserted.get(id, ())]
    names = {name for _, text in history.versions.get(id, ()) for name in references(text)}
    return made + [
        history.new_globals[name] for name in sorted(names) if name in history.new_globals
    ]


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
    for id in graph:
        operands = _operands(code, id, texts[id], renamed)
        graph.add_edges_from(((v, id) for v in operands if texts.get(v)), operand=True)
    for id in texts:
        # Once a pass has erased the store that parks a cbuffer's handle, the handle stands in.
        holders = [id] if texts[id] else _stand_ins(code, id, texts)
        onward = [v for v in _beyond(code, id) if texts.get(v)]
        graph.add_edges_from(((own, v) for own in holders for v in onward), operand=False)
    globals = [id for id in nx.isolates(graph) if function_of(code, id) is None]
    graph.remove_nodes_from(globals)
    return graph


def _stand_ins(code: Code, erased: int, texts: dict[int, str]) -> list[int]:
    """For each operand of an erased statement, the last of what has become of it."""
    history, last = code.history, []
    for value in code.shader.flow.operands.get(erased, ()):
        heirs = [id for id in (value, *_made_for(code, value)) if texts.get(id)]
        last += sorted(heirs, key=history.positions.__getitem__)[-1:]
    return last


def defined_name(text: str) -> str:
    return references(text)[0] if text.lstrip().startswith("@") else canonical(head(text)[0])


def _operands(
    code: Code, id: int, text: str, renamed: dict[tuple[Function | None, str], int]
) -> Iterable[int]:
    history, own = code.history, code.shader.flow.operands.get(id, ())
    if id not in history.versions and history.versions.keys().isdisjoint(own):
        return own
    if (function := function_of(code, id)) is None:
        return ()
    found = (
        renamed.get((function if name[0] == "%" else None, name))
        or code.shader.module.resolve(name, history.anchor(id))
        for name in _operand_names(text)
    )
    return [value for value in found if value is not None]


@lru_cache(maxsize=4096)
def _operand_names(text: str) -> list[str]:
    return value_names(text)[bool(head(text)[0]) :]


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
    return _call_depth(code, function), position, -id


@lru_cache(maxsize=1024)
def _call_depth(code: Code, function: Function) -> int:
    """How far below an entry point a function is. What none calls comes last."""
    callers = [function]
    while calls := code.shader.flow.callers.get(callers[-1].name):
        if (caller := code.shader.module.function_of(calls[0])) is None or caller in callers:
            break
        callers.append(caller)
    is_entry = any(own.name == unspell(callers[-1].name) for own in code.shader.entry_points)
    return len(callers) + (0 if is_entry else len(code.shader.module.functions))
