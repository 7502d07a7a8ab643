"""Draws the report of `bindscope layout`: a table of the resources, and then the lookups."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice

from ....compiler.graph.lookup_groups import is_bindless, lookup_groups
from ....compiler.model.hlsl import GLOBALS
from ....compiler.model.push_constant import PushConstant
from ....compiler.model.resource import Resource
from ....compiler.model.span import Span
from ....compiler.prose import counted, listed
from ....compiler.trace import Trace
from ..lookup_rows import group_name, group_summary, lookup_cells
from ..rows import Fragment, Row, table
from .basis import basis

_MOST_ABSENT = 8
"""More unused resources than this are folded into one line."""


def layout_report(trace: Trace, step: int | None) -> list[Row]:
    resources = trace.layout(step)
    when = "" if step is None else f" · after step {step}"
    is_binary = not (trace.program.compiler or trace.program.is_compiled_source)
    note = f" · {basis(trace)}" if basis(trace) else ""
    if is_binary:
        note = f" · {'lowered DXIL' if trace.code else 'a binary'}, which has no steps{note}"
    about = f" · {trace.program.target.title}{when}{note}"
    rows = [Row([(trace.program.title, "title"), (about, "muted")])]
    blocks = trace.program.push_constants
    if not resources and not blocks:
        none = "No resource was found." if trace.program.unread else "This module has no resources."
        return [*rows, Row([(none, "")])]
    kind = trace.program.target.category_noun
    titles = [(title, "muted") for title in ("place", "name", "type", kind, "origin", "line", "")]
    absent = [resource for resource in resources if resource.is_absent]
    folds_absent = len(absent) > _MOST_ABSENT
    listed_resources = (
        resource for resource in resources if not (folds_absent and resource.is_absent)
    )
    lines = [_cells(trace, resource) for resource in listed_resources]
    lines += map(_push_constant_cells, blocks)
    rows += map(Row, table([titles, *lines]))
    if folds_absent:
        names = listed((resource.label for resource in absent), 3)
        rows.append(
            Row([(f"{counted(len(absent), 'more resource')} are unused: {names}.", "muted")])
        )
    if flags := trace.layouts.flags:
        rows.append(Row([("resource flags ", "muted"), (str(flags.module), "number")]))
    rows += [Row([(line, "muted")]) for line in _remarks(trace, resources)]
    # For IR, `graph` and `steps` show the indices, and a large module's layout stays quick.
    has_lookups = (trace.program.is_source or trace.program.compiler is None) and is_bindless(trace)
    return [*rows, *_lookup_rows(trace)] if has_lookups else rows


def _lookup_rows(trace: Trace) -> Iterator[Row]:
    """Yield the lookups of each heap, by type."""
    groups = lookup_groups(trace)
    folds = (fold for group in groups for typed in group.views for fold in typed.folds)
    lines = iter(table([lookup_cells(trace, fold) for fold in folds]))
    for group in (group for group in groups if group.lookups):
        first = group.views[0].resource
        place = "" if first.is_heap_view else f" {first.where}"
        yield Row()
        title = [(group_name(group), "title"), (place, "place"), (" · ", "muted")]
        yield Row([*title, *group_summary(group)])
        for typed in group.views:
            name = f"  {typed.resource.label}" if not group.heap and len(group.views) > 1 else ""
            count = counted(sum(map(len, typed.folds)), "lookup")
            yield Row([(f"  {typed.type}", "type"), (name, "name"), (f" · {count}", "muted")])
            yield from (Row([("    ", ""), *next(lines)]) for _ in typed.folds)


def _remarks(trace: Trace, resources: Sequence[Resource]) -> Iterator[str]:
    program = trace.program
    for resource in resources:
        if resource.label == GLOBALS and (written := program.declarations[resource.id].written):
            yield f"{GLOBALS} holds {listed(written.members)}."
    if program.is_source and any(resource.is_absent for resource in trace.resources.values()):
        yield f"What is unused is deleted before {trace.numbering.name} numbers, and has no place."
    yield from islice(filter(None, map(trace.numbering.caveat, resources)), 1)


def _line(span: Span) -> str:
    return (
        f"{os.path.basename(span.file)}:{span.line}" if span.included_at else str(span.line or "")
    )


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


def _cells(trace: Trace, resource: Resource) -> list[Fragment]:
    name, line = resource.label, _line(trace.program.span(resource.id))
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
