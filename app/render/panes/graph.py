"""The def-use graph around the step and the selection, drawn before and after."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from ....compiler.lowering.code import Code
from ....compiler.queries.graph import Graph, def_use, drawing_order, remarks, slice_around
from ....compiler.trace import Trace
from ..frame import columns
from ..ir_text import shortened, terse
from ..rows import Content, Pick, PickKind, Row, Span, fit, paragraph, plain, widest, width_of
from ..view import View
from .lanes import NODE, Cells, draw_lanes, through, touches

_NODES_PER_DEPTH = 16
_SIDE_BY_SIDE = 100
_ROOMY = 130
_PRINTED_WIDTH = 600


def graph(view: View, width: int) -> Content:
    code = view.code
    nodes = _slice(code, view.graph_seeds, view.depth)
    title = f"Def-use · depth {view.depth}"
    if not nodes:
        return Content(
            title,
            paragraph(
                "There is nothing to draw here. Select a handle or an instruction.", width, "muted"
            ),
        )
    both = width >= _SIDE_BY_SIDE and not view.before
    steps = [view.previous, view.step] if both else [view.shown_step]
    graphs = [_graph(code, _last_edit(code, nodes, at), nodes) for at in steps]
    order = _order(code, *graphs)
    half = (width - 3) // 2 if both else width
    sides = [Drawing(view, own, order, half) for own in graphs]
    rows = []
    for id, cells in _lines(sides):
        spans = [*fit(cells[0], half), (" ┊ ", "border"), *cells[1]] if both else cells[0]
        if id is None:
            rows.append(Row(spans))
            continue
        selected, anchor = id == view.selection.statement, id == view.statement_in_focus
        rows.append(
            Row(
                spans,
                Pick(PickKind.STATEMENT, id),
                "changed-line" if sides[0].change(id) else "",
                selected,
                anchor,
            )
        )
    heading = (
        [(24, "before"), (half + 5, "after")]
        if both
        else [(24, "before" if view.before else "after")]
    )
    return Content(title, rows, columns(*heading))


@lru_cache(maxsize=64)
def _slice(code: Code, seeds: tuple[int, ...], depth: int) -> tuple[int, ...]:
    return tuple(slice_around(code, seeds, depth, _NODES_PER_DEPTH * depth))


@lru_cache(maxsize=64)
def _graph(code: Code, step: int, nodes: tuple[int, ...]) -> Graph:
    return def_use(code, step, nodes)


def _last_edit(code: Code, nodes: Sequence[int], step: int) -> int:
    """Steps that leave a slice alone share its graph."""
    edits = (at for id in nodes for at, _ in code.history.versions.get(id, ()) if at <= step)
    return max(edits, default=0)


@lru_cache(maxsize=64)
def _order(code: Code, *graphs: Graph) -> list[int]:
    return drawing_order(code, graphs)


class Drawing:
    """One graph along an order of nodes. Where it lacks a node, the row has only its lanes."""

    def __init__(self, view: View, graph: Graph, order: Sequence[int], width: int):
        self._view, self._graph, self._width = view, graph, width
        self.order = order
        self.lanes = draw_lanes(
            order, lambda id: graph.successors(id) if id in graph else None, max(width // 6, 2)
        )
        self._margin = max(map(len, self.lanes), default=0)
        self._lit = set(view.selection.path)
        if view.current:
            self._lit.update(view.current.path)
        self._labels = {
            id: _label(view.code, id, graph.nodes[id]["text"], width < _ROOMY) for id in graph
        }
        self._names = min(widest(name for name, rest in self._labels.values() if rest), 18)
        self._remarks = _remarks(view.code, graph, order)

    def change(self, id: int) -> Span | None:
        view, history = self._view, self._view.code.history
        old, new = (
            ("", "") if id < 0 else (history.text(id, view.previous), history.text(id, view.step))
        )
        if old == new:
            return None
        return ("+", "added") if not old else ("-", "removed") if not new else ("~", "changed")

    def link(self, row: int) -> list[Span]:
        """The lanes between a row and the one above."""
        return [("  ", ""), *self._shaded(through(self.lanes[row - 1], self.lanes[row]), "")]

    def node(self, row: int) -> list[Span]:
        id = self.order[row]
        if id not in self._graph:
            return [("  ", ""), *self._shaded(self.lanes[row], "")]
        is_handle = id in self._view.code.handles
        mark, role = self.change(id) or (
            ("*", "path") if id in self._lit else (" ", "heap" if is_handle else "")
        )
        name, rest = self._labels[id]
        spans = [(f"{mark} ", role), *self._shaded(self.lanes[row], role)]
        spans += [(name and name.ljust(self._names) + " ", role or "value"), *rest]
        remark = [(f"  {self._remarks[id]}", "comment")] if id in self._remarks else []
        return spans + remark if width_of([*spans, *remark]) <= self._width else spans

    def _shaded(self, cells: Cells, node_role: str) -> list[Span]:
        shades = (
            (glyph, node_role if glyph == NODE else "path" if owner in self._lit else "lane")
            for glyph, owner in [*cells, *[(" ", None)] * (self._margin - len(cells))]
        )
        return [
            ("".join(glyph for glyph, _ in run), role)
            for role, run in groupby(shades, itemgetter(1))
        ]


def _lines(sides: Sequence[Drawing]) -> Iterator[tuple[int | None, list[list[Span]]]]:
    """Each line of the drawings side by side, with its node if it has one."""
    for row, id in enumerate(sides[0].order):
        if row and any(touches(side.lanes[row - 1], side.lanes[row]) for side in sides):
            yield None, [side.link(row) for side in sides]
        yield id, [side.node(row) for side in sides]


def _label(code: Code, id: int, text: str, cramped: bool) -> tuple[str, Sequence[Span]]:
    if id < 0:
        return text, [
            (f"parameter of {code.history.module.parameters[~id].function.name}", "muted")
        ]
    name, rest = (terse if cramped else shortened)(text, code)
    return (name, []) if name.startswith("@") and cramped else (name, rest)


def _remarks(code: Code, graph: Graph, order: Sequence[int]) -> dict[int, str]:
    """Who reads and writes through each handle, and the edges that lanes do not show."""
    found = remarks(code, graph)
    rows = {id: row for row, id in enumerate(order)}
    return found | {
        user: "↺ loops back" for value, user in graph.edges if rows[value] >= rows[user]
    }


def whole_graph(code: Code, step: int) -> Graph:
    """Every handle, where its index comes from, and who uses it."""
    return def_use(code, step, slice_around(code, code.handles, 3))


def graph_text(trace: Trace, step: int) -> list[Row]:
    view = View(trace, min(step, len(trace.steps)))
    code = view.code
    whole = whole_graph(code, step)
    order = drawing_order(code, [whole])
    return [Row(cells[0]) for _, cells in _lines([Drawing(view, whole, order, _PRINTED_WIDTH)])]


def graph_dot(code: Code, step: int) -> str:
    whole = whole_graph(code, step)
    lines = ["digraph def_use {", '  node [shape=box, fontname="monospace"];']
    for id in whole:
        name, rest = _label(code, id, whole.nodes[id]["text"], False)
        label = plain([(name, ""), (" = " if name and rest else "", ""), *rest])
        quoted = label.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        style = ", style=bold" if id in code.handles else ""
        lines.append(f'  "{id}" [label="{quoted}"{style}];')
    for value, user in whole.edges:
        style = "" if whole.edges[value, user]["operand"] else " [style=dashed]"
        lines.append(f'  "{value}" -> "{user}"{style};')
    return "\n".join([*lines, "}\n"])
