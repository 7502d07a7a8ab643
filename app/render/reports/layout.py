"""What `layout` prints."""

from ....compiler.model.resource import Resource
from ....compiler.trace import Trace
from ..rows import Row, Span, table


def layout_report(trace: Trace, step: int | None) -> list[Row]:
    resources = trace.layout(step)
    when = "" if step is None else f" · after step {step}"
    note = "" if trace.program.compiler else " · a binary, which has no steps"
    rows = [
        Row(
            [
                (trace.program.title, "title"),
                (f" · {trace.program.target.title}{when}{note}", "muted"),
            ]
        )
    ]
    if not resources:
        return [*rows, Row([("This module has no resources.", "")])]
    kind = trace.program.target.category_noun
    titles = [(title, "muted") for title in ("place", "name", "type", kind, "origin", "line", "")]
    rows += map(Row, table([titles, *map(_cells, resources)]))
    if flags := trace.layouts.flags:
        rows.append(Row([("resource flags ", "muted"), (str(flags.module), "number")]))
    return rows


def _cells(resource: Resource) -> list[Span]:
    place = resource.heap if resource.heap and resource.is_heap_view else resource.where
    return [
        (place, "place"),
        (resource.label, "name"),
        (resource.hlsl_type, "type"),
        (resource.type.category, ""),
        (resource.origin, ""),
        (str(resource.line or ""), "muted"),
        ("" if resource.used else "unused", "muted"),
    ]
