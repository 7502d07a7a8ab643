"""The heaps: each typed array is a ruler over its heap's one index axis."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ....compiler.graph.heap_index import index_text
from ....compiler.lowering.code import Code
from ....compiler.model.declaration import Origin
from ....compiler.model.heap import Heap
from ....compiler.model.resource import Resource
from ....compiler.trace import Trace
from ..rows import (
    Content,
    Fragment,
    Pick,
    PickKind,
    Row,
    fit,
    paragraph,
    widest,
    width_of,
    window,
    wrap,
)
from ..view import View

_MOST_ARRAYS = 16
_MOST_INDICES = 4
_MARKED = re.compile(r"NonUniformResourceIndex\(((?:[^()]|\([^()]*\))*)\)")


_Part = tuple[list[Fragment], int | None]
"""Of a row, with the handle call that it marks, if any."""


class _Ruler(NamedTuple):
    resource: int
    constant: dict[int, int]
    """For each constant index, a handle that takes it."""
    dynamic: list[int]
    """The handles whose index is not a constant."""


class _Heap(NamedTuple):
    rulers: list[_Ruler]
    axis: list[int]


def _read_ruler(code: Code | None, resource: int) -> _Ruler:
    ruler = _Ruler(resource, {}, [])
    if code:
        for handle in code.calls(resource):
            if isinstance(index := code.index(handle), int):
                ruler.constant.setdefault(index, handle)
            else:
                ruler.dynamic.append(handle)
    return ruler


@lru_cache(maxsize=16)
def heaps(trace: Trace) -> dict[Heap, _Heap]:
    rulers: dict[Heap, list[_Ruler]] = {heap: [] for heap in Heap}
    arrays = [(own.id, own.heap) for own in trace.resources.values() if own.heap]
    for id, heap in sorted(
        arrays, key=lambda own: (trace.layouts.placed_at.get(own[0], 0), own[0])
    ):
        rulers[heap].append(_read_ruler(trace.graph, id))
    axes = {
        heap: {index for ruler in own for index in ruler.constant} for heap, own in rulers.items()
    }
    axes[Heap.COUNTER] |= axes[Heap.RESOURCE]
    return {heap: _Heap(own, sorted(axes[heap])) for heap, own in rulers.items() if own}


@lru_cache(maxsize=16)
def heap_height(trace: Trace, width: int) -> int:
    return len(heap(View(trace, 0), width).rows)


def heap(view: View, width: int) -> Content:
    found = heaps(view.trace)
    if not found:
        return Content(
            "Heap", paragraph("This module takes nothing from a descriptor heap.", width, "muted")
        )
    step = view.shown_step
    resources = {
        ruler.resource: view.trace.layouts.resource(ruler.resource, step)
        or view.trace.resources[ruler.resource]
        for own in found.values()
        for ruler in own.rulers
    }
    names = {id: _name(resource, resources) for id, resource in resources.items()}
    margin = max(widest(names.values()) + 3, 23)
    margin = margin if margin <= width * 3 // 5 else 2  # Then each name has a line of its own.
    shown = {name: _near_focus(view, own.rulers) for name, own in found.items()}
    indices = {r.resource: _indices(view, r, step) for own in shown.values() for r in own}
    longest = max(
        (width_of(fragments) for own in indices.values() for fragments, _ in own), default=0
    )
    right = min(max(longest + 2, 9), width * 2 // 5)
    rows: list[Row] = []
    for name, own in found.items():
        ticks = _ticks(view, own, width - margin - right - 2)
        rows += _axis(view, name, own, ticks, margin, step)
        for ruler in shown[name]:
            id = ruler.resource
            placed = view.trace.layouts.placed_at.get(id, 0)
            role = "muted" if placed > step else "counter" if name == Heap.COUNTER else "type"
            is_new = placed == step > 0 and not view.before
            mark = ("+ ", "added") if is_new else ("  ", "")
            above, start = _beside([mark, (names[id], role)], margin)
            line = [(start, None), *_ruler(view, ruler, ticks, step)]
            selected, anchor = id == view.selection.resource, id == view.resource_in_focus
            tint = "added-line" if is_new else ""
            row = Row((), Pick(PickKind.RESOURCE, id), tint, selected, anchor)
            rows += [row._replace(fragments=fragments) for fragments in above]
            rows += [_filled(row, parts) for parts in _flow(line, indices[id], width)]
    legend: list[Fragment] = [
        ("─" * min(width - 40, 8), "border"),
        (" □ heap call  ■ rewritten  ◆ this step ", "muted"),
    ]
    return Content("Heap", rows, legend)


def _near_focus(view: View, rulers: list[_Ruler]) -> list[_Ruler]:
    centre = next((at for at, r in enumerate(rulers) if r.resource == view.resource_in_focus), 0)
    return [rulers[at] for at in window(len(rulers), centre, _MOST_ARRAYS)]


def _flow(ruler: list[_Part], indices: list[_Part], width: int) -> list[list[_Part]]:
    """The indices go on after the ruler, and below each other where they do not fit."""
    lines = [[*ruler]]
    used = indent = sum(width_of(fragments) for fragments, _ in ruler)
    for fragments, handle in indices:
        for piece in wrap(fragments, max(width - indent, 8), 2):
            if used > indent and used + 2 + width_of(piece) > width:
                lines.append([([(" " * indent, "")], None)])
                used = indent
            gap = "  " if used > indent else ""
            lines[-1].append(([(gap, ""), *piece], handle))
            used += len(gap) + width_of(piece)
    return lines


def _filled(row: Row, parts: list[_Part]) -> Row:
    fragments: list[Fragment] = []
    cells = []
    for own, handle in parts:
        start = width_of(fragments)
        fragments += own
        if handle is not None:
            cells.append((range(start, width_of(fragments)), Pick(PickKind.STATEMENT, handle)))
    return row._replace(fragments=fragments, cells=cells)


def _beside(title: list[Fragment], margin: int) -> tuple[list[list[Fragment]], list[Fragment]]:
    """The lines above a ruler, and the start of its own."""
    return ([], fit(title, margin)) if width_of(title) < margin else ([title], fit([], margin))


def _name(resource: Resource, resources: dict[int, Resource]) -> str:
    owner = resources.get(resource.owner) if resource.owner is not None else None
    return f"↳ of {owner.type.hlsl}" if owner else resource.type.hlsl


def _ticks(view: View, own: _Heap, room: int) -> list[str]:
    """The columns of the axis: every index if all fit, else the used ones with `⋯` between."""
    top = max([*own.axis, 3])
    if (top + 1) * (len(str(top)) + 2) <= room:
        return [f"{index:>{len(str(top)) + 1}} " for index in range(top + 1)]
    code, focus = view.trace.graph, view.statement_in_focus
    wanted = code.index(focus) if code and focus is not None and focus in code.handles else None
    centre = own.axis.index(wanted) if isinstance(wanted, int) and wanted in own.axis else 0
    shown = window(len(own.axis), centre, max(room // (len(str(top)) + 3) - 1, 1))
    ticks, last = [], -1
    for index in own.axis[shown.start : shown.stop]:
        ticks += [f" {index} "] if index == last + 1 else ["⋯", f" {index} "]
        last = index
    return [*ticks, "⋯"] if shown.stop < len(own.axis) else ticks


def _axis(
    view: View, heap: Heap, own: _Heap, ticks: list[str], margin: int, step: int
) -> list[Row]:
    first = view.trace.resources[own.rulers[0].resource]
    since = view.trace.layouts.decided_at.get(first.id, 0) if first.origin == Origin.HEAP else 0
    bound = first.place is not None and since <= step
    place = "" if first.is_heap_view else first.where if bound else "unbound"
    title: list[Fragment] = [
        (heap.noun.capitalize(), "title"),
        (f" {place}", "place" if bound else "warning"),
    ]
    above, fragments = _beside(title, margin)
    lines = [*above, [*fragments, (f" {''.join(ticks)}  dynamic", "muted")]]
    pick = Pick(PickKind.RESOURCE, first.id)
    return [Row(line, cells=[(range(width_of(line)), pick)]) for line in lines]


def _ruler(view: View, ruler: _Ruler, ticks: list[str], step: int) -> Iterator[_Part]:
    yield [("├", "border")], None
    for tick in ticks:
        if tick == "⋯":
            yield [("┄", "border")], None
            continue
        handle = ruler.constant.get(int(tick))
        mark = ("┼", "border") if handle is None else _state(view, handle, step)
        yield [("─" * (len(tick) - 2), "border"), mark, ("─", "border")], handle
    yield [("▸ ", "border")], None


def _indices(view: View, ruler: _Ruler, step: int) -> list[_Part]:
    """Those that are not constants. Of many, the few around the one in focus."""
    handles, focus = ruler.dynamic, view.statement_in_focus
    shown = window(len(handles), handles.index(focus) if focus in handles else 0, _MOST_INDICES)
    parts: dict[str, _Part] = {}
    for handle in handles[shown.start : shown.stop]:
        text, (glyph, role) = index_text(view.trace, handle), _state(view, handle, step)
        marked = _MARKED.fullmatch(text)
        fragments = [(f"{glyph} {marked[1] if marked else text}", role)]
        if text not in parts or handle == focus:
            parts[text] = [*fragments, (" non-uniform" if marked else "", "muted")], handle
    rest = len(handles) - len(shown)
    return [*parts.values(), *([([(f"+{rest:,}", "muted")], None)] if rest else [])]


def _state(view: View, handle: int, step: int) -> Fragment:
    glyph, role = _glyph(view, handle, step)
    return glyph, "match" if handle == view.selection.statement else role


def _glyph(view: View, handle: int, step: int) -> Fragment:
    versions = view.code.history.versions.get(handle)
    if not versions:
        return ("□", "warning") if view.code.is_heap_call(handle) else ("■", "heap")
    rewritten = versions[0][0]
    if rewritten == step and not view.before:
        return "◆", "added"
    return ("■", "heap") if rewritten <= step else ("□", "warning")
