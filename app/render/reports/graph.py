"""The def-use graph of a whole module, as text or for Graphviz."""

from ....compiler.graph.def_use import drawing_order
from ....compiler.graph.slices import slice_around
from ....compiler.trace import Trace
from ..panes.drawing import Drawing, Slice
from ..panes.graph import graph_rows, marks_of
from ..rows import Row, plain
from ..view import View

_WIDTH = 600


def _whole(view: View, exact: bool) -> Slice:
    """Every handle, where its index comes from, and who uses it."""
    return Slice(view.trace, slice_around(view.code, view.code.handles, 3), (), exact)


def graph_text(trace: Trace, step: int, exact: bool) -> list[Row]:
    view = View(trace, min(step, len(trace.steps)))
    cut = _whole(view, exact)
    graph, marks = cut.graph(step), marks_of(view, cut)._replace(subjects=())
    drawing = Drawing(cut, graph, drawing_order(view.code, [graph]), marks, _WIDTH // 6)
    return list(graph_rows(view, cut, [drawing], [_WIDTH]))


def graph_dot(trace: Trace, step: int, exact: bool) -> str:
    cut = _whole(View(trace, 0), exact)
    graph = cut.graph(step)
    lines = ["digraph def_use {", '  node [shape=box, fontname="monospace"];']
    for id in graph:
        name, doing, *_ = cut.label(graph, id)
        label = " = ".join(filter(None, (plain([(name, "")]), plain(doing).lstrip("▸ "))))
        quoted = label.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        style = ", style=bold" if id in cut.code.handles else ""
        lines.append(f'  "{id}" [label="{quoted}"{style}];')
    for value, user in graph.edges:
        style = "" if graph.edges[value, user]["operand"] else " [style=dashed]"
        lines.append(f'  "{value}" -> "{user}"{style};')
    return "\n".join([*lines, "}\n"])
