"""The heaps: each typed array is a ruler over its heap's one index axis."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ....compiler.lowering.code import Code
from ....compiler.model.declaration import Origin
from ....compiler.model.heap import Heap
from ....compiler.model.resource import Resource
from ....compiler.trace import Trace
from ..rows import Content, Pick, PickKind, Row, Span, fit, paragraph, widest, width_of, window
from ..view import View

_MOST_ARRAYS = 16


class _Ruler(NamedTuple):
    resource: int
    constant: dict[int, int]
    """For each constant index, a handle that takes it."""
    dynamic: dict[str, int]


class _Heap(NamedTuple):
    rulers: list[_Ruler]
    axis: list[int]


def _read_ruler(code: Code | None, resource: int) -> _Ruler:
    ruler = _Ruler(resource, {}, {})
    if code:
        for handle in code.calls(resource):
            if isinstance(index := code.index(handle), int):
                ruler.constant.setdefault(index, handle)
            else:
                ruler.dynamic.setdefault(index, handle)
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


def heap_height(trace: Trace) -> int:
    return sum(1 + min(len(heap.rulers), _MOST_ARRAYS) for heap in heaps(trace).values())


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
    variables = max(
        widest(" ".join(list(r.dynamic)[:2]) for h in found.values() for r in h.rulers) + 7, 9
    )
    rows: list[Row] = []
    for name, own in found.items():
        ticks = _ticks(view, own, width - margin - min(variables, width // 4) - 2)
        rows += _axis(view, name, own, ticks, margin, step)
        centre = next(
            (at for at, r in enumerate(own.rulers) if r.resource == view.resource_in_focus), 0
        )
        for at in window(len(own.rulers), centre, _MOST_ARRAYS):
            id = own.rulers[at].resource
            placed = view.trace.layouts.placed_at.get(id, 0)
            role = "muted" if placed > step else "counter" if name == Heap.COUNTER else "type"
            mark = ("+ ", "added") if placed == step > 0 and not view.before else ("  ", "")
            above, spans = _beside([mark, (names[id], role)], margin)
            cells = []
            for part, handle in _ruler(view, own.rulers[at], ticks, step):
                start = width_of(spans)
                spans += part
                if handle is not None:
                    cells.append((range(start, width_of(spans)), Pick(PickKind.STATEMENT, handle)))
            selected, anchor = id == view.selection.resource, id == view.resource_in_focus
            row = Row(
                (), Pick(PickKind.RESOURCE, id), "added-line" if mark[1] else "", selected, anchor
            )
            rows += [row._replace(spans=line) for line in above]
            rows.append(row._replace(spans=spans, cells=cells))
    legend: list[Span] = [
        ("─" * min(width - 40, 8), "border"),
        (" □ heap call  ■ rewritten  ◆ this step ", "muted"),
    ]
    return Content("Heap", rows, legend)


def _beside(title: list[Span], margin: int) -> tuple[list[list[Span]], list[Span]]:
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
    title: list[Span] = [
        (heap.noun.capitalize(), "title"),
        (f" {place}", "place" if bound else "warning"),
    ]
    above, spans = _beside(title, margin)
    lines = [*above, [*spans, (f" {''.join(ticks)}  dynamic", "muted")]]
    pick = Pick(PickKind.RESOURCE, first.id)
    return [Row(line, cells=[(range(width_of(line)), pick)]) for line in lines]


def _ruler(
    view: View, ruler: _Ruler, ticks: list[str], step: int
) -> Iterator[tuple[list[Span], int | None]]:
    """Its parts from left to right, each with the handle call that it marks, if any."""
    yield [("├", "border")], None
    for tick in ticks:
        if tick == "⋯":
            yield [("┄", "border")], None
            continue
        handle = ruler.constant.get(int(tick))
        mark = ("┼", "border") if handle is None else _state(view, handle, step)
        yield [("─" * (len(tick) - 2), "border"), mark, ("─", "border")], handle
    yield [("▸ ", "border")], None
    for value, handle in list(ruler.dynamic.items())[:2]:
        glyph, role = _state(view, handle, step)
        yield [(f"{glyph} {value}", role), ("  ", "")], handle
    if len(ruler.dynamic) > 2:
        yield [(f"+{len(ruler.dynamic) - 2}", "muted")], None


def _state(view: View, handle: int, step: int) -> Span:
    glyph, role = _glyph(view, handle, step)
    return glyph, "match" if handle == view.selection.statement else role


def _glyph(view: View, handle: int, step: int) -> Span:
    versions = view.code.history.versions.get(handle)
    if not versions:
        return ("□", "warning") if view.code.is_heap_call(handle) else ("■", "heap")
    rewritten = versions[0][0]
    if rewritten == step and not view.before:
        return "◆", "added"
    return ("■", "heap") if rewritten <= step else ("□", "warning")
