"""What `layout` prints."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice

from ....compiler.model.hlsl import GLOBALS
from ....compiler.model.resource import Resource
from ....compiler.prose import listed
from ....compiler.trace import Trace
from ..rows import Row, Span, table
from .basis import basis


def layout_report(trace: Trace, step: int | None) -> list[Row]:
    resources = trace.layout(step)
    when = "" if step is None else f" · after step {step}"
    note = "" if trace.program.compiler else " · a binary, which has no steps"
    note += f" · {basis(trace)}" if basis(trace) else ""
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
    rows += map(Row, table([titles, *(_cells(trace, own) for own in resources)]))
    if flags := trace.layouts.flags:
        rows.append(Row([("resource flags ", "muted"), (str(flags.module), "number")]))
    return rows + [Row([(line, "muted")]) for line in _remarks(trace, resources)]


def _remarks(trace: Trace, resources: Sequence[Resource]) -> Iterator[str]:
    program = trace.program
    for resource in resources:
        if resource.label == GLOBALS and (written := program.declarations[resource.id].written):
            yield f"{GLOBALS} holds {listed(written.members)}."
    if program.is_source and any(own.is_absent for own in trace.resources.values()):
        yield f"What is unused is deleted before {trace.numbering.name} numbers, and has no place."
    yield from islice(filter(None, map(trace.numbering.caveat, resources)), 1)


def _cells(trace: Trace, resource: Resource) -> list[Span]:
    at = trace.program.position(resource.id) if trace.program.is_source else None
    line = f"{os.path.basename(at.file)}:{at.line}" if at and at.included_at else resource.line
    place = resource.heap if resource.heap and resource.is_heap_view else resource.where
    return [
        (place, "place"),
        (resource.label, "name"),
        (resource.hlsl_type, "type"),
        (resource.type.category, ""),
        (resource.origin, ""),
        (str(line or ""), "muted"),
        ("" if resource.used else "unused", "muted"),
    ]
