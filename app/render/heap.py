"""The heaps: each typed array is a ruler over its heap's one index axis."""

from functools import lru_cache
from typing import NamedTuple

from ...compiler.bindings.resources import COUNTER_HEAP, HEAP_TITLES, RESOURCE_HEAP, Resource
from ...compiler.bindings.target import SPIRV
from ...compiler.ir.calls import integer
from ...compiler.trace import Trace
from .rows import Content, Pick, Row, Span, fit, paragraph, widest, window
from .view import View

_MOST_ARRAYS = 16


class _Ruler(NamedTuple):
    resource: int
    constant: dict[int, int]
    """For each constant index, a handle that takes it."""
    dynamic: dict[str, int]


class _Heap(NamedTuple):
    rulers: list[_Ruler]
    axis: list[int]


@lru_cache(maxsize=16)
def heaps(trace: Trace) -> dict[str, _Heap]:
    rulers: dict[str, list[_Ruler]] = {heap: [] for heap in HEAP_TITLES}
    for resource in sorted(
        (r for r in trace.resources.values() if r.heap),
        key=lambda r: (trace.placed_at.get(r.id, 0), r.id),
    ):
        ruler = _Ruler(resource.id, {}, {})
        group = trace.shader.groups.get(resource.id)
        for handle in group.handles if group else ():
            index = trace.shader.indexed_by(handle).value("index")
            if (number := integer(index)) is None:
                ruler.dynamic.setdefault(index, handle.id)
            else:
                ruler.constant.setdefault(number, handle.id)
        rulers[resource.heap or ""].append(ruler)
    axes = {
        heap: {index for ruler in own for index in ruler.constant} for heap, own in rulers.items()
    }
    axes[COUNTER_HEAP] |= axes[RESOURCE_HEAP]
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
        ruler.resource: view.trace.resource_at(ruler.resource, step)
        or view.trace.resources[ruler.resource]
        for own in found.values()
        for ruler in own.rulers
    }
    names = {id: _name(resource, resources) for id, resource in resources.items()}
    margin = min(max(widest(names.values()) + 3, 23), width // 2)
    variables = max(
        widest(" ".join(list(r.dynamic)[:2]) for h in found.values() for r in h.rulers) + 7, 9
    )
    rows: list[Row] = []
    for name, own in found.items():
        ticks = _ticks(view, own, width - margin - min(variables, width // 4) - 2)
        rows.append(_axis(view, name, own, ticks, margin, step))
        centre = next(
            (at for at, r in enumerate(own.rulers) if r.resource == view.resource_in_focus), 0
        )
        for at in window(len(own.rulers), centre, _MOST_ARRAYS):
            id = own.rulers[at].resource
            placed = view.trace.placed_at.get(id, 0)
            role = "muted" if placed > step else "counter" if name == COUNTER_HEAP else "type"
            mark = ("+ ", "added") if placed == step > 0 and not view.before else ("  ", "")
            spans = [
                *fit([mark, (names[id], role)], margin),
                *_ruler(view, own.rulers[at], ticks, step),
            ]
            tint = "added-line" if mark[1] else ""
            rows.append(
                Row(
                    spans,
                    Pick("resource", id),
                    tint,
                    id == view.selection.resource,
                    id == view.resource_in_focus,
                )
            )
    legend: list[Span] = [
        ("─" * 8, "border"),
        (" □ heap call  ■ rewritten  ◆ this step ", "muted"),
    ]
    return Content("Heap", rows, legend)


def _name(resource: Resource, resources: dict[int, Resource]) -> str:
    owner = resources.get(resource.owner) if resource.owner is not None else None
    return f"↳ of {owner.type.hlsl}" if owner else resource.type.hlsl


def _ticks(view: View, own: _Heap, room: int) -> list[str]:
    """The columns of the axis: every index if all fit, else the used ones with `⋯` between."""
    top = max([*own.axis, 3])
    if (top + 1) * (len(str(top)) + 2) <= room:
        return [f"{index:>{len(str(top)) + 1}} " for index in range(top + 1)]
    handle = view.trace.shader.handles.get(view.statement_in_focus or -1)
    wanted = integer(view.trace.shader.indexed_by(handle).value("index")) if handle else None
    centre = own.axis.index(wanted) if wanted is not None and wanted in own.axis else 0
    shown = window(len(own.axis), centre, max(room // (len(str(top)) + 3) - 1, 1))
    ticks, last = [], -1
    for index in own.axis[shown.start : shown.stop]:
        ticks += ["⋯"] * (index != last + 1) + [f" {index} "]
        last = index
    return ticks + ["⋯"] * (shown.stop < len(own.axis))


def _axis(view: View, heap: str, own: _Heap, ticks: list[str], margin: int, step: int) -> Row:
    first = view.trace.resources[own.rulers[0].resource]
    bound = (
        first.binding is not None
        and view.trace.decided_at.get(first.id, 0) * (first.origin == "heap") <= step
    )
    place = "" if view.trace.target != SPIRV else first.place if bound else "unbound"
    title: list[Span] = [
        (HEAP_TITLES[heap].capitalize(), "title"),
        (f" {place}", "place" if bound else "warning"),
    ]
    return Row([*fit(title, margin), (f" {''.join(ticks)}  dynamic", "muted")])


def _ruler(view: View, ruler: _Ruler, ticks: list[str], step: int) -> list[Span]:
    spans: list[Span] = [("├", "border")]
    for tick in ticks:
        handle = None if tick == "⋯" else ruler.constant.get(int(tick))
        mark = (
            ("┄" if tick == "⋯" else "┼", "border")
            if handle is None
            else _state(view, handle, step)
        )
        spans += [("─" * (len(tick) - 2), "border"), mark, ("─" * (tick != "⋯"), "border")]
    spans.append(("▸ ", "border"))
    for value, handle in list(ruler.dynamic.items())[:2]:
        glyph, role = _state(view, handle, step)
        spans.append((f"{glyph} {value}  ", role))
    return spans + [(f"+{len(ruler.dynamic) - 2}", "muted")] * (len(ruler.dynamic) > 2)


def _state(view: View, handle: int, step: int) -> Span:
    versions = view.trace.history.versions.get(handle)
    if not versions:
        return (
            ("□", "warning")
            if view.trace.shader.handles[handle].origin == "heap"
            else ("■", "heap")
        )
    rewritten = versions[0][0]
    if rewritten == step and not view.before:
        return "◆", "added"
    return ("■", "heap") if rewritten <= step else ("□", "warning")
