"""Writes the dataflow graph of a whole module, as text or for Graphviz."""

from ....compiler.dataflow.node import HANDLES
from ....compiler.graph.picture import drawing_order
from ....compiler.graph.slices import slice_around
from ....compiler.trace import Trace
from ..panes.drawing import Drawing
from ..panes.graph import graph_rows, marks_of
from ..panes.graph_slice import GraphSlice
from ..rows import Row, plain
from ..view import View

_WIDTH = 600


def _whole(view: View) -> GraphSlice:
    """Return every handle, with where its index comes from and what uses it."""
    graph = view.graph
    return GraphSlice(view.trace, graph, slice_around(graph, graph.handles, 3), (), view.exact)


def graph_text(trace: Trace, step: int, exact: bool) -> list[Row]:
    view = View(trace, min(step, len(trace.steps)), exact=exact)
    cut = _whole(view)
    picture, marks = cut.picture(step), marks_of(view, cut)._replace(subjects=())
    drawing = Drawing(cut, picture, drawing_order(cut.graph, [picture]), marks, _WIDTH // 6)
    return list(graph_rows(view, cut, [drawing], [_WIDTH]))


def graph_dot(trace: Trace, step: int, exact: bool) -> str:
    cut = _whole(View(trace, 0, exact=exact))
    picture = cut.picture(step)
    lines = ["digraph def_use {", '  node [shape=box, fontname="monospace"];']
    for node in picture:
        name, doing, *_ = cut.label(picture, node)
        label = " = ".join(filter(None, (plain([(name, "")]), plain(doing).lstrip("▸ "))))
        quoted = label.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        style = ", style=bold" if node.op in HANDLES else ""
        lines.append(f'  "{node.id}" [label="{quoted}"{style}];')
    for value, user in picture.edges:
        style = "" if picture.edges[value, user]["operand"] else " [style=dashed]"
        lines.append(f'  "{value.id}" -> "{user.id}"{style};')
    return "\n".join([*lines, "}\n"])
