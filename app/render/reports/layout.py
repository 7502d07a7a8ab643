"""What `layout` prints."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice

from ....compiler.graph.heap_handles import listed_handles
from ....compiler.model.hlsl import GLOBALS
from ....compiler.model.push_constant import PushConstant
from ....compiler.model.resource import Resource
from ....compiler.model.span import Span
from ....compiler.prose import listed
from ....compiler.trace import Trace
from ..rows import Fragment, Row, table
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
    blocks = trace.program.push_constants
    if not resources and not blocks:
        none = "No resource was found." if trace.program.unread else "This module has no resources."
        return [*rows, Row([(none, "")])]
    kind = trace.program.target.category_noun
    titles = [(title, "muted") for title in ("place", "name", "type", kind, "origin", "line", "")]
    lines = [cells for own in resources for cells in _lines(trace, own)]
    lines += map(_push_constant_cells, blocks)
    rows += map(Row, table([titles, *lines]))
    if flags := trace.layouts.flags:
        rows.append(Row([("resource flags ", "muted"), (str(flags.module), "number")]))
    return rows + [Row([(line, "muted")]) for line in _remarks(trace, resources)]


def _remarks(trace: Trace, resources: Sequence[Resource]) -> Iterator[str]:
    program = trace.program
    for resource in resources:
        if resource.label == GLOBALS and (written := program.declarations[resource.id].written):
            yield f"{GLOBALS} holds {listed(written.members)}."
    for id, indices in _heap_indices(trace).items():
        resource = trace.resources[id]
        yield f"{resource.label} is taken from its heap at {listed(indices)}."
    if program.is_source and any(own.is_absent for own in trace.resources.values()):
        yield f"What is unused is deleted before {trace.numbering.name} numbers, and has no place."
    yield from islice(filter(None, map(trace.numbering.caveat, resources)), 1)


def _heap_indices(trace: Trace) -> dict[int, dict[str, None]]:
    """A binary's heap accesses. Those of IR are in its steps."""
    found: dict[int, dict[str, None]] = {}
    has_heaps = any(resource.in_vulkan_heap for resource in trace.resources.values())
    for own in trace.program.selections() if has_heaps else ():
        if trace.resources[own.resource].in_vulkan_heap:
            found.setdefault(own.resource, {})[f"index {own.element}"] = None
    return found


def _line(at: Span) -> str:
    return f"{os.path.basename(at.file)}:{at.line}" if at.included_at else str(at.line or "")


def _push_constant_cells(block: PushConstant) -> list[Fragment]:
    return [
        ("push", "place"),
        (block.label, "name"),
        (block.extent, "type"),
        ("push constants", ""),
        ("", ""),
        (_line(block.span), "muted"),
        ("" if block.used else "unused", "muted"),
    ]


def _lines(trace: Trace, resource: Resource) -> Iterator[list[Fragment]]:
    program = trace.program
    line = _line(program.span(resource.id)) if program.is_source else ""
    yield _cells(resource, resource.label, line or str(resource.line or ""))
    for id, name in listed_handles(trace, resource)[1:]:
        span = program.statement_span(id)
        yield _cells(resource, name, _line(span) if span else "")


def _cells(resource: Resource, name: str, line: str) -> list[Fragment]:
    place: str = resource.where
    if resource.heap and resource.is_heap_view:
        place = resource.heap.noun if resource.in_vulkan_heap else resource.heap
    return [
        (place, "place"),
        (name, "name"),
        (resource.hlsl_type, "type"),
        (resource.type.category, ""),
        (resource.origin, ""),
        (line, "muted"),
        ("" if resource.used else "unused", "muted"),
    ]
