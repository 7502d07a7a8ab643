"""The def-use graph around the step and the selection, drawn before and after."""

from collections.abc import Sequence
from functools import lru_cache

from ...compiler.graph import Graph, def_use, drawing_order, slice_around
from ...compiler.trace import Trace
from .frame import columns
from .ir_text import shortened
from .lanes import NODE, draw_lanes
from .rows import Content, Pick, Row, Span, fit, paragraph, plain, widest, width_of
from .view import View

_NODES_PER_DEPTH = 24
_SIDE_BY_SIDE = 100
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
    steps = [view.previous, view.step] if both else [view.previous if view.before else view.step]
    graphs = [_graph(trace, min(at, len(trace.rewrites)), nodes) for at in steps]
    order = drawing_order(trace, graphs)
    half = (width - 3) // 2 if both else width
    sides = [draw(view, at, own, order, half) for at, own in zip(steps, graphs, strict=True)]
    rows = []
    for id, *cells in zip(order, *sides, strict=True):
        spans = [*fit(cells[0], half), (" │ ", "border"), *cells[1]] if both else cells[0]
        changed = id >= 0 and trace.history.text(id, view.previous) != trace.history.text(
            id, view.step
        )
        tint = "changed-line" if changed else ""
        rows.append(
            Row(
                spans,
                Pick("statement", id),
                tint,
                id == view.selection.statement,
                id == view.statement_in_focus,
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


def draw(view: View, step: int, graph: Graph, order: Sequence[int], width: int) -> list[list[Span]]:
    """A line for each node of the order; where this graph lacks the node, only the lanes."""
    trace, history = view.trace, view.trace.history
    most = max(width // 6, 2)
    lanes = draw_lanes(order, lambda id: graph.successors(id) if id in graph else None, most)
    margin = max(map(len, lanes), default=0)
    lit = {*view.selection.path}
    if view.current and (
        view.current.rule == "nonuniform" or view.current.evidence.get("nonuniform")
    ):
        lit.update(view.current.statements)
    texts = {id: _label(trace, id, graph.nodes[id]["text"], width < 70) for id in graph}
    names = min(widest(name for name, _ in texts.values()), 16)
    remarks = _remarks(trace, graph, order)
    lines = []
    for id, cells in zip(order, lanes, strict=True):
        old, new = (
            ("", "") if id < 0 else (history.text(id, view.previous), history.text(id, view.step))
        )
        mark, role = " ", "path" if id in lit else "heap" if id in trace.shader.handles else ""
        if old != new and id in graph:
            mark, role = (
                ("+", "added") if not old else ("-", "removed") if not new else ("~", "changed")
            )
        elif id in lit and id in graph:
            mark = "*"
        spans: list[Span] = [(f"{mark} ", role)]
        for glyph, owner in [*cells, *[(" ", None)] * (margin - len(cells))]:
            shade = role if glyph == NODE else "path" if owner in lit else "lane"
            spans[-1:] = (
                [(spans[-1][0] + glyph, shade)]
                if spans[-1][1] == shade
                else [spans[-1], (glyph, shade)]
            )
        if id in graph:
            name, rest = texts[id]
            spans += [
                (name.ljust(names) + " ", role if role not in ("", "heap") else "value"),
                *rest,
            ]
            remark = [(f"  {remarks[id]}", "comment")] if id in remarks else []
            spans += remark if width_of([*spans, *remark]) <= width else []
        lines.append(spans)
    return lines


def _label(trace: Trace, id: int, text: str, terse: bool) -> tuple[str, Sequence[Span]]:
    if id < 0:
        return text, [
            (f"parameter of {trace.shader.module.parameters[~id].function.name}", "muted")
        ]
    name, rest = shortened(text, trace.shader, terse)
    return (name, []) if name.startswith("@") and id != trace.history.anchor(id) else (name, rest)


def _remarks(trace: Trace, graph: Graph, order: Sequence[int]) -> dict[int, str]:
    """Who reads and writes through each handle, and the edges that lanes do not show."""
    shader, remarks = trace.shader, {}
    for id in graph:
        if id in shader.handles:
            label = shader.group_of[id].label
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
    return [Row(line) for line in draw(view, step, whole, order, _PRINTED_WIDTH)]


def graph_dot(trace: Trace, step: int) -> str:
    whole = whole_graph(trace, step)
    lines = ["digraph def_use {", '  node [shape=box, fontname="monospace"];']
    for id, text in whole.nodes(data="text"):
        name, rest = _label(trace, id, text, False)
        label = plain([(name, ""), (" = " * bool(name and rest), ""), *rest])
        quoted = label.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        lines.append(f'  "{id}" [label="{quoted}"{", style=bold" * (id in trace.shader.handles)}];')
    for value, user, operand in whole.edges(data="operand"):
        lines.append(f'  "{value}" -> "{user}"{" [style=dashed]" * (not operand)};')
    return "\n".join([*lines, "}\n"])
