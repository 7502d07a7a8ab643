"""Draws the dataflow graph around the step and the selection: once, or before and after."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

from ....compiler.dataflow.graph import Dataflow
from ....compiler.dataflow.node import Node, Op
from ....compiler.graph.picture import Picture, drawing_order, nodes_between
from ....compiler.graph.slices import slice_around
from ..frame import columns
from ..rows import Content, Fragment, Fragments, Pick, PickKind, Row, fit, paragraph
from ..view import View
from .drawing import Drawing, Marks
from .graph_slice import GraphSlice

_LANDMARKS_PER_DEPTH = 20
_DIVIDER: Fragment = " ┊ ", "border"
_NARROWEST_SIDE = 34
_MOST_SUBJECTS = 200
_NOTHING = "There is nothing to draw here. Select a handle or an instruction."


def graph(view: View, width: int) -> Content:
    """Draw the pane. If the step changes the graph's shape, draw it before and after the step.

    The two drawings stand side by side if they fit, and otherwise one above the other.
    """
    title = f"Def-use · {'exact' if view.exact else f'depth {view.depth}'}"
    cut = _cut(view)
    old, new = cut.picture(view.previous), cut.picture(view.step)
    if not old and not new:
        return Content(title, paragraph(_NOTHING, width, "muted"))
    marks = marks_of(view, cut)

    def drawn(picture: Picture, *along: Picture) -> Drawing:
        order = _order(cut.graph, *along or [picture])
        return Drawing(cut, picture, order, marks, max(width // 5, 2))

    if view.before:
        return Content(f"{title} · before", list(graph_rows(view, cut, [drawn(old)], [width])))
    if old is new or (old.nodes.keys() == new.nodes.keys() and old.edges == new.edges):
        return Content(title, list(graph_rows(view, cut, [drawn(new)], [width], old)))
    before, after = drawn(old, old, new), drawn(new, old, new)
    left = max(before.needed_width, _NARROWEST_SIDE)
    if (spare := width - left - len(_DIVIDER[0]) - after.needed_width) >= 0:
        left = max(left, min(left + spare, (width - len(_DIVIDER[0])) // 2))
        rows = graph_rows(view, cut, [before, after], [left, width - left - len(_DIVIDER[0])])
        return Content(title, list(rows), columns((24, "before"), (left + 5, "after")))
    earlier = graph_rows(view, cut, [drawn(_around(old, marks.changes))], [width], headings=False)
    rows_before = [row._replace(anchor=False, selected=False, pick=None) for row in earlier]
    rows_after = graph_rows(view, cut, [drawn(new)], [width], old)
    return Content(
        title, [_rule("before", width), *rows_before, _rule("after", width), *rows_after]
    )


def toggle_fold(view: View) -> frozenset[int] | None:
    """Return `View.opened` with the selected fold toggled, or None if no fold is selected."""
    folding = _cut(view._replace(opened=frozenset())).folding
    node = view.graph.node(view.selection.statement)
    run = folding.members[folding.drawn_as[node]] if node in folding.drawn_as else ()
    if len(run) < 2 or run[-1].op is Op.OUTPUT:
        return None
    ids = {member.id for member in run}
    return view.opened | ids if view.opened.isdisjoint(ids) else view.opened - ids


def _cut(view: View) -> GraphSlice:
    nodes = _nodes(view.graph, view.graph_seeds, view.depth)
    apart = frozenset(node for node in nodes if node.id in view.opened or _is_edited(view, node))
    return _slice(view.trace, view.graph, nodes, apart, view.exact)


def _is_edited(view: View, node: Node) -> bool:
    """Say whether this step edits a node's statement."""
    code = view.trace.code
    versions = code.history.versions.get(node.statement, ()) if code and node.statement else ()
    return any(step == view.step for step, _ in versions)


@lru_cache(maxsize=64)
def _nodes(graph: Dataflow, seeds: tuple[int, ...], depth: int) -> tuple[Node, ...]:
    return tuple(slice_around(graph, graph.nodes_for(seeds), depth, _LANDMARKS_PER_DEPTH * depth))


_slice = lru_cache(maxsize=64)(GraphSlice)


@lru_cache(maxsize=64)
def _order(graph: Dataflow, *pictures: Picture) -> list[Node]:
    return drawing_order(graph, pictures)


def _around(picture: Picture, nodes: Iterable[Node]) -> Picture:
    """Return the part of a picture that has some nodes and their neighbours."""
    present = [node for node in nodes if node in picture]
    near = [other for node in present for other in (node, *picture.pred[node], *picture.succ[node])]
    return picture.subgraph(near).copy()


def _rule(word: str, width: int) -> Row:
    return Row(fit([("┈┈ ", "border"), (word, "muted"), (" ", "")], width, ("┈", "border")))


def marks_of(view: View, cut: GraphSlice) -> Marks:
    """Find the nodes that the step changes or is about, and the nodes on the lit path."""
    old, new = cut.picture(view.previous), cut.picture(view.step)
    changes: dict[Node, Fragment] = {}
    for node in (*old, *new) if old is not new else ():
        if node not in old or node not in new:
            changes[node] = ("+", "added") if node in new else ("-", "removed")
        elif old.nodes[node]["text"] != new.nodes[node]["text"]:
            changes[node] = "~", "changed"
    step_path = view.current.path if view.current else ()
    # A sample's graph has no nodes for the IR between the two ends of a step's path.
    lit = _drawn(cut, view.selection.path) | nodes_between(new, _drawn(cut, step_path))
    return Marks(changes, lit, _drawn(cut, () if step_path else view.subjects[:_MOST_SUBJECTS]))


def _drawn(cut: GraphSlice, ids: Iterable[int]) -> set[Node]:
    """Return the nodes that are drawn for some ids. A folded node is drawn as its fold."""
    drawn_as = cut.folding.drawn_as
    return {drawn_as[node] for node in cut.graph.nodes_for(ids) if node in drawn_as}


def graph_rows(
    view: View,
    cut: GraphSlice,
    sides: Sequence[Drawing],
    widths: Sequence[int],
    earlier: Picture | None = None,
    headings: bool = True,
) -> Iterator[Row]:
    """Yield the rows of drawings that have one order, side by side.

    If `earlier` is given, a node that has been rewritten since then also tells what it was.
    """

    def joined(cells: Sequence[list[Fragment]]) -> list[Fragment]:
        return [*fit(cells[0], widths[0]), _DIVIDER, *cells[1]] if cells[1:] else cells[0]

    def stands_for(node: Node, id: int | None) -> bool:
        return id is not None and (node.id == id or node in _drawn(cut, [id]))

    marks = sides[0].marks
    starts = sides[0].function_starts() if headings else {}
    is_tight = False
    for row, node in enumerate(sides[0].order):
        if row in starts:
            yield Row(joined([side.heading(row, starts[row]) for side in sides]))
        elif headings and is_tight and any(side.needs_link(row) for side in sides):
            yield Row(joined([side.link(row) for side in sides]))
        was: Fragments = ()
        if node in marks.changes and earlier and node in earlier:
            was = cut.label(earlier, node).doing
        tint = "changed-line" if node in marks.changes or node in marks.subjects else ""
        is_selected = stands_for(node, view.selection.statement)
        anchor = stands_for(node, view.statement_in_focus) or (
            view.following and node in marks.changes
        )
        lines = [side.node(row, width, was) for side, width in zip(sides, widths, strict=True)]
        is_tight = max(map(len, lines)) == 1
        for cells in zip_longest(*lines, fillvalue=list[Fragment]()):
            yield Row(joined(cells), Pick(PickKind.STATEMENT, node.id), tint, is_selected, anchor)
