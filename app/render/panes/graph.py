"""The def-use graph around the step and the selection: once, or before and after."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

from ....compiler.graph.def_use import Graph, drawing_order
from ....compiler.graph.slices import slice_around
from ....compiler.lowering.code import Code
from ..frame import columns
from ..rows import Content, Fragment, Pick, PickKind, Row, fit, paragraph
from ..view import View
from .drawing import Drawing, Marks, Slice

_LANDMARKS_PER_DEPTH = 20
_DIVIDER: Fragment = " ┊ ", "border"
_NARROWEST_SIDE = 34
_NOTHING = "There is nothing to draw here. Select a handle or an instruction."


def graph(view: View, width: int) -> Content:
    title = f"Def-use · {'exact' if view.exact else f'depth {view.depth}'}"
    cut = _cut(view)
    old, new = cut.graph(view.previous), cut.graph(view.step)
    if not old and not new:
        return Content(title, paragraph(_NOTHING, width, "muted"))
    marks = marks_of(view, cut)

    def drawn(own: Graph, *along: Graph) -> Drawing:
        return Drawing(cut, own, _order(view.code, *along or [own]), marks, max(width // 5, 2))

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
    excerpt = _around(old, marks.changes)
    earlier = graph_rows(view, cut, [drawn(excerpt)], [width], headings=False)
    rows_before = [row._replace(anchor=False, selected=False, pick=None) for row in earlier]
    rows_after = graph_rows(view, cut, [drawn(new)], [width], old)
    return Content(
        title, [_rule("before", width), *rows_before, _rule("after", width), *rows_after]
    )


def toggle_fold(view: View) -> frozenset[int] | None:
    """What is open once the selected fold is opened or closed. None if no fold is selected."""
    id, folding = view.selection.statement, _cut(view._replace(opened=frozenset())).folding
    run = folding.members[folding.node_of[id]] if id is not None and id in folding.node_of else ()
    if len(run) < 2:
        return None
    return view.opened.union(run) if view.opened.isdisjoint(run) else view.opened.difference(run)


def _cut(view: View) -> Slice:
    nodes = _nodes(view.code, view.graph_seeds, view.depth)
    apart = frozenset(id for id in nodes if id in view.opened or _is_edited(view, id))
    return _slice(view.trace, nodes, apart, view.exact)


def _is_edited(view: View, id: int) -> bool:
    return any(step == view.step for step, _ in view.code.history.versions.get(id, ()))


@lru_cache(maxsize=64)
def _nodes(code: Code, seeds: tuple[int, ...], depth: int) -> tuple[int, ...]:
    return tuple(slice_around(code, seeds, depth, _LANDMARKS_PER_DEPTH * depth))


_slice = lru_cache(maxsize=64)(Slice)


@lru_cache(maxsize=64)
def _order(code: Code, *graphs: Graph) -> list[int]:
    return drawing_order(code, graphs)


def _around(graph: Graph, ids: Iterable[int]) -> Graph:
    """Some nodes and their neighbours."""
    own = [id for id in ids if id in graph]
    return graph.subgraph([v for id in own for v in (id, *graph.pred[id], *graph.succ[id])]).copy()


def _rule(word: str, width: int) -> Row:
    return Row(fit([("┈┈ ", "border"), (word, "muted"), (" ", "")], width, ("┈", "border")))


def marks_of(view: View, cut: Slice) -> Marks:
    history, node_of = view.code.history, cut.folding.node_of
    changes: dict[int, Fragment] = {}
    for id in cut.folding.members.keys() & history.versions.keys():
        old, new = history.text(id, view.previous), history.text(id, view.step)
        if old != new:
            sign = ("+", "added") if not old else ("-", "removed") if not new else ("~", "changed")
            changes[id] = sign
    path = (*view.selection.path, *(view.current.path if view.current else ()))
    subjects = () if view.current and view.current.path else view.subjects[:200]
    lit, own = ({node_of[id] for id in ids if id in node_of} for ids in (path, subjects))
    return Marks(changes, lit, own)


def graph_rows(
    view: View,
    cut: Slice,
    sides: Sequence[Drawing],
    widths: Sequence[int],
    earlier: Graph | None = None,
    headings: bool = True,
) -> Iterator[Row]:
    """Drawings of one order, side by side. With `earlier`, a rewritten node tells what it was."""

    def joined(cells: Sequence[list[Fragment]]) -> list[Fragment]:
        return [*fit(cells[0], widths[0]), _DIVIDER, *cells[1]] if cells[1:] else cells[0]

    marks, node_of = sides[0].marks, cut.folding.node_of
    chosen, focus = (
        None if id is None else node_of.get(id)
        for id in (view.selection.statement, view.statement_in_focus)
    )
    starts = sides[0].function_starts() if headings else {}
    is_tight = False
    for row, id in enumerate(sides[0].order):
        if row in starts:
            yield Row(joined([side.heading(row, starts[row]) for side in sides]))
        elif headings and is_tight and any(side.needs_link(row) for side in sides):
            yield Row(joined([side.link(row) for side in sides]))
        was = (
            cut.label(earlier, id).doing
            if id in marks.changes and earlier and id in earlier
            else ()
        )
        tint = "changed-line" if id in marks.changes or id in marks.subjects else ""
        anchor = id == focus or (view.following and id in marks.changes)
        lines = [side.node(row, width, was) for side, width in zip(sides, widths, strict=True)]
        is_tight = max(map(len, lines)) == 1
        for cells in zip_longest(*lines, fillvalue=list[Fragment]()):
            yield Row(joined(cells), Pick(PickKind.STATEMENT, id), tint, id == chosen, anchor)
