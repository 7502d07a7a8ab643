"""Draws the Heap pane: which descriptors the shader takes, as what type, and by which index."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ....compiler.dataflow.lookups import Lookup
from ....compiler.dataflow.node import Node
from ....compiler.dataflow.uniformity import IndexKind
from ....compiler.graph.lookup_groups import LookupGroup, TypedView, lookup_groups
from ....compiler.model.declaration import Origin
from ....compiler.model.resource import Resource
from ....compiler.trace import Trace
from ..lookup_rows import group_name, location_of, lookup_cells
from ..rows import (
    Content,
    Fragment,
    Pick,
    PickKind,
    Row,
    fit,
    folds,
    paragraph,
    width_of,
    window,
    wrap,
)
from ..view import View
from .lookup_table import lookup_table, ruler, ticks_for

_MOST_VIEWS = 20
_MOST_GROUPS = 16
_MOST_LISTED = 400
"""If a shader has more lookups than this, only those near the selection are listed."""
_NEAR_LOOKUPS = 30
_LEAD = 6
"""The cells before an index: the indent, the warning sign and the state."""


@lru_cache(maxsize=16)
def heap_height(trace: Trace, width: int) -> int:
    return len(heap(View(trace, 0), width).rows)


def heap(view: View, width: int) -> Content:
    groups = lookup_groups(view.trace)
    if not groups:
        nothing = "This module takes nothing from a heap or an array."
        return Content("Heap", paragraph(nothing, width, "muted"))
    drawing = _HeapDrawing(view, width)
    shown = window(len(groups), drawing.group_in_focus, _MOST_GROUPS)
    rows, below = folds(
        shown,
        len(groups),
        "array",
        lambda at: Pick(PickKind.RESOURCE, groups[at].views[0].resource.id),
    )
    rows += [row for at in shown for row in drawing.group_rows(groups[at])]
    rows += below
    is_rewritten = lookup_table(view.trace).rewritten_at
    legend: list[Fragment] = [
        ("─" * min(width - 40, 8), "border"),
        (" □ heap call  ■ rewritten  ◆ this step ", "muted"),
    ]
    return Content("Heap", rows, legend if is_rewritten else ())


def find_lookup(view: View, words: str, direction: int) -> Lookup | None:
    """Return the next lookup whose row holds the words. The search wraps round."""
    rows = [
        fold for group in lookup_groups(view.trace) for typed in group.views for fold in typed.folds
    ]
    selected = (at for at, fold in enumerate(rows) if _has(fold, view.selection.statement))
    start = next(selected, -1 if direction > 0 else 0)
    for offset in range(1, len(rows) + 1):
        fold = rows[(start + offset * direction) % len(rows)]
        if words.lower() in " ".join(text for text, _ in lookup_cells(view.trace, fold)).lower():
            return fold[0]
    return None


def _has(fold: Sequence[Lookup], id: int | None) -> bool:
    return any(lookup.handle.id == id for lookup in fold)


class _HeapDrawing:
    """Draws each heap or array: a heading, then each type with its ruler and its lookups."""

    def __init__(self, view: View, width: int):
        self._view, self._trace, self._width = view, view.trace, width
        self._step = view.shown_step
        node = view.node_in_focus
        is_counter = node is not None and node.resource is not None and not node.is_element
        self._focus = next(iter(node.operands), None) if node and is_counter else node
        """The handle that the step or the selection is about."""
        self._table = lookup_table(view.trace)
        self._positions = self._table.positions
        is_lookup = self._focus in self._positions
        resource = self._focus.resource if self._focus and is_lookup else view.resource_in_focus
        self.group_in_focus = self._table.group_positions.get(resource, 0)

    def group_rows(self, group: LookupGroup) -> Iterator[Row]:
        views = group.views
        in_focus = (at for at, typed in enumerate(views) if self._is_in_focus(typed))
        shown = window(len(views), next(in_focus, 0), _MOST_VIEWS)
        titles = {at: self._type_title(group, views[at]) for at in shown}
        margin = min(max(max(map(width_of, titles.values())) + 1, 24), self._width * 3 // 5)
        wanted = self._focus.number if self._focus else None
        ticks = ticks_for(self._table.axis(group), wanted, self._width - margin - 3)
        yield from self._heading(group, ticks, margin)
        above, below = folds(
            shown, len(views), "type", lambda at: Pick(PickKind.RESOURCE, views[at].resource.id)
        )
        yield from above
        for at in shown:
            yield from self._type_rows(views[at], titles[at], ticks, margin)
            yield from self._lookup_rows(views[at])
        yield from below

    def _is_in_focus(self, typed: TypedView) -> bool:
        if self._focus in self._positions:
            return self._positions[self._focus][0] is typed
        return typed.resource.id == self._view.resource_in_focus

    def _heading(self, group: LookupGroup, ticks: list[str], margin: int) -> Iterator[Row]:
        first = group.views[0].resource
        title = [(group_name(group), "title"), *self._place(first)]
        summary = self._table.summary(group)
        gap = max(self._width - width_of(title) - width_of(summary), 2)
        pick = Pick(PickKind.RESOURCE, first.id)
        for line in wrap([*title, (" " * gap, ""), *summary], self._width):
            yield Row(line, cells=[(range(width_of(title)), pick)])
        if ticks:
            yield Row([(" " * (margin + 1) + "".join(ticks), "muted")])

    def _place(self, resource: Resource) -> list[Fragment]:
        if resource.is_heap_view:
            return []
        is_chosen = resource.origin != Origin.EXPLICIT or self._trace.program.is_source
        since = self._trace.layouts.decided_at.get(resource.id, 0) if is_chosen else 0
        is_bound = resource.place is not None and since <= self._step
        return [(f" {resource.where}", "place") if is_bound else (" unbound", "warning")]

    def _is_new(self, resource: Resource) -> bool:
        return (
            self._trace.layouts.placed_at.get(resource.id) == self._step and not self._view.before
        )

    def _type_title(self, group: LookupGroup, typed: TypedView) -> list[Fragment]:
        is_placed = self._trace.layouts.placed_at.get(typed.resource.id, 0) <= self._step
        sign = ("+ ", "added") if self._is_new(typed.resource) else ("  ", "")
        is_shared = not group.heap and len(group.views) > 1
        name = [(f"  {typed.resource.label}", "name")] if is_shared else []
        return [sign, (typed.type, "type" if is_placed else "muted"), *name]

    def _type_rows(
        self, typed: TypedView, title: list[Fragment], ticks: list[str], margin: int
    ) -> Iterator[Row]:
        id, selection = typed.resource.id, self._view.selection
        is_selected = id == selection.resource and not self._lookup_is_selected()
        is_anchor = id == self._view.resource_in_focus and self._focus not in self._positions
        tint = "added-line" if self._is_new(typed.resource) else ""
        row = Row(title, Pick(PickKind.RESOURCE, id), tint, is_selected, is_anchor)
        if ticks and (constants := self._table.constants(typed)):
            if width_of(title) >= margin:
                yield row
            fragments, cells = ruler(
                fit(title if width_of(title) < margin else [], margin),
                ticks,
                constants,
                self._rewrite_sign,
            )
            yield row._replace(fragments=fragments, cells=cells)
        else:
            yield from (row._replace(fragments=line) for line in wrap(title, self._width, 4))
        if counter := self._table.counters.get(id):
            sign = ("  + ", "added") if self._is_new(counter) else ("    ", "")
            noun = counter.heap.noun if counter.heap else "counter"
            line = [sign, (f"↳ {noun}", "counter"), *self._place(counter)]
            tint = "added-line" if self._is_new(counter) else ""
            yield Row(
                line, Pick(PickKind.RESOURCE, counter.id), tint, counter.id == selection.resource
            )

    def _lookup_is_selected(self) -> bool:
        return (
            self._focus in self._positions
            and not self._view.following
            and self._view.selection.is_direct
        )

    def _lookup_rows(self, typed: TypedView) -> Iterator[Row]:
        position = self._positions.get(self._focus) if self._focus else None
        in_focus = position[1] if position and position[0] is typed else None
        most = _MOST_LISTED
        if len(self._positions) > _MOST_LISTED:
            most = _NEAR_LOOKUPS if self._is_in_focus(typed) else 1
        shown = window(len(typed.folds), in_focus or 0, most)
        above, below = folds(
            shown,
            len(typed.folds),
            "lookup",
            lambda at: Pick(PickKind.STATEMENT, typed.folds[at][0].handle.id),
        )
        yield from above
        for at in shown:
            fold = typed.folds[at]
            handle = self._focus if at == in_focus and self._focus else fold[0].handle
            is_unmarked = fold[0].judgement.kind == IndexKind.UNMARKED
            lead = [
                ("  ! " if is_unmarked else "    ", "warning"),
                self._rewrite_sign(handle),
                (" ", ""),
            ]
            is_chosen = at == in_focus and self._lookup_is_selected()
            depth = self._view.selection.call if is_chosen else None
            is_selected = is_chosen and not depth
            tint = "changed-line" if at == in_focus and self._view.following else ""
            row = Row((), Pick(PickKind.STATEMENT, handle.id), tint, is_selected, at == in_focus)
            first, *rest = self._table.lines(fold, self._width - _LEAD)
            yield row._replace(fragments=[*lead, *first])
            yield from (row._replace(fragments=[(" " * _LEAD, ""), *piece]) for piece in rest)
            if depth is not None:
                yield from self._call_rows(handle, depth)
        yield from below

    def _call_rows(self, handle: Node, selected: int) -> Iterator[Row]:
        """Yield a row for each function on the way to the indexing, with its next call or index."""
        if (index := handle.index) is None:
            return
        spans = [*(call.span for call in index.via[1:]), index.subscript]
        for depth, (call, span) in enumerate(zip(index.via, spans, strict=False), 1):
            indent = " " * (_LEAD + 2 * (depth - 1))
            line = [
                (f"{indent}↳ ", "border"),
                (call.function, "call"),
                (f"  {location_of(self._trace, span)}", "muted"),
                (f"  {span.first_line.strip()}" if span else "", "comment"),
            ]
            yield Row(
                fit(line, self._width), Pick(PickKind.CALL, depth), "", depth == selected, True
            )

    def _rewrite_sign(self, handle: Node) -> Fragment:
        """Return the sign that says whether the passes have rewritten a handle's call yet."""
        if (rewritten := self._table.rewritten_at.get(handle)) is None:
            return "■", "heap"
        if rewritten > self._step:
            return "□", "warning"
        is_new = rewritten == self._step and not self._view.before
        return ("◆", "added") if is_new else ("■", "heap")
