"""The def-use graph around the step and the selection, drawn before and after."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from ...compiler.graph import Graph, def_use, drawing_order, slice_around
from ...compiler.trace import Trace
from .frame import columns
from .ir_text import shortened, terse
from .lanes import NODE, Cells, draw_lanes, through, touches
from .rows import Content, Pick, Row, Span, fit, paragraph, plain, widest, width_of
from .view import View

_NODES_PER_DEPTH = 16
_SIDE_BY_SIDE = 100
_ROOMY = 130
_PRINTED_WIDTH = 600
_ACCESSES = {"read": "reads", "write": "writes", "count": "counts with"}


def graph(view: View, width: int) -> Content:
    trace = view.trace
    nodes = _slice(trace, view.graph_seeds, view.depth)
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
    graphs = [_graph(trace, _last_edit(trace, nodes, at), nodes) for at in steps]
    order = _order(trace, *graphs)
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
                Pick("statement", id),
                "changed-line" * bool(sides[0].change(id)),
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
def _slice(trace: Trace, seeds: tuple[int, ...], depth: int) -> tuple[int, ...]:
    return tuple(slice_around(trace, seeds, depth, _NODES_PER_DEPTH * depth))


@lru_cache(maxsize=64)
def _graph(trace: Trace, step: int, nodes: tuple[int, ...]) -> Graph:
    return def_use(trace, step, nodes)


def _last_edit(trace: Trace, nodes: Sequence[int], step: int) -> int:
    """Steps that leave a slice alone share its graph."""
    edits = (at for id in nodes for at, _ in trace.history.versions.get(id, ()) if at <= step)
    return max(edits, default=0)


@lru_cache(maxsize=64)
def _order(trace: Trace, *graphs: Graph) -> list[int]:
    return drawing_order(trace, graphs)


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
        if (step := view.current) and (
            step.rule == "nonuniform" or step.evidence.get("nonuniform")
        ):
            self._lit.update(step.statements)
        self._labels = {
            id: _label(view.trace, id, graph.nodes[id]["text"], width < _ROOMY) for id in graph
        }
        self._names = min(widest(name for name, rest in self._labels.values() if rest), 18)
        self._remarks = _remarks(view.trace, graph, order)

    def change(self, id: int) -> Span | None:
        view, history = self._view, self._view.trace.history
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
        is_handle = id in self._view.trace.shader.handles
        mark, role = self.change(id) or (
            ("*", "path") if id in self._lit else (" ", "heap" * is_handle)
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


def _label(trace: Trace, id: int, text: str, cramped: bool) -> tuple[str, Sequence[Span]]:
    if id < 0:
        return text, [
            (f"parameter of {trace.shader.module.parameters[~id].function.name}", "muted")
        ]
    name, rest = (terse if cramped else shortened)(text, trace.shader)
    return (name, []) if name.startswith("@") and cramped else (name, rest)


def _remarks(trace: Trace, graph: Graph, order: Sequence[int]) -> dict[int, str]:
    """Who reads and writes through each handle, and the edges that lanes do not show."""
    shader, remarks = trace.shader, {}
    for id in graph:
        if id in shader.handles:
            group, own = shader.group_of[id], shader.handles[id].call.result
            label = group.label if group.name or not own else own
            if label.lstrip("%") not in own:  # clang numbers most of its handles.
                remarks[id] = label
            for statement, kind in shader.flow.accesses(id):
                if kind in _ACCESSES:
                    remarks[statement] = f"{_ACCESSES[kind]} {label}"
        elif id < 0 and not shader.flow.callers_of(id):
            remarks[id] = "unknown origin"
    rows = {id: row for row, id in enumerate(order)}
    remarks |= {user: "↺ loops back" for value, user in graph.edges if rows[value] >= rows[user]}
    return remarks


def whole_graph(trace: Trace, step: int) -> Graph:
    """Every handle, where its index comes from, and who uses it."""
    return def_use(trace, step, slice_around(trace, trace.shader.handles, 3))


def graph_text(trace: Trace, step: int) -> list[Row]:
    whole = whole_graph(trace, step)
    order = drawing_order(trace, [whole])
    view = View(trace, min(step, len(trace.steps)))
    return [Row(cells[0]) for _, cells in _lines([Drawing(view, whole, order, _PRINTED_WIDTH)])]


def graph_dot(trace: Trace, step: int) -> str:
    whole = whole_graph(trace, step)
    lines = ["digraph def_use {", '  node [shape=box, fontname="monospace"];']
    for id in whole:
        name, rest = _label(trace, id, whole.nodes[id]["text"], False)
        label = plain([(name, ""), (" = " * bool(name and rest), ""), *rest])
        quoted = label.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        lines.append(f'  "{id}" [label="{quoted}"{", style=bold" * (id in trace.shader.handles)}];')
    for value, user in whole.edges:
        operand = whole.edges[value, user]["operand"]
        lines.append(f'  "{value}" -> "{user}"{" [style=dashed]" * (not operand)};')
    return "\n".join([*lines, "}\n"])
