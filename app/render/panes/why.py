"""The reason for the step, and the answers about the selected resource."""

import os
from dataclasses import replace

from ....compiler.checks.finding import Finding
from ....compiler.graph.explain import where_in_heap, why_alive, why_number, why_type
from ....compiler.graph.heap_handles import listed_handles
from ....compiler.model.declaration import Origin
from ....compiler.model.hlsl import GLOBALS
from ....compiler.prose import counted, listed, sentences
from ....compiler.trace import Trace
from ..reports.findings import fix_rows, headline
from ..rows import Content, Row, paragraph, prose, wrap
from ..view import View

_MOST_PARTIES = 4


def introduction(trace: Trace) -> str:
    if trace.program.compiler is None:
        return (
            "A binary has no steps: its compiler chose the numbers of its"
            f" {counted(len(trace.resources), 'resource')} already."
        )
    program = trace.program
    if not program.declarations:
        return "This module has no resources: no call in it creates a handle."
    origins = [declaration.origin for declaration in program.declarations.values()]
    how = "The HLSL as an outline" if program.is_approximate else "The module as it was read"
    if program.is_edited:
        how = "The module with your edits"
    return sentences(
        f"{how}: {counted(len(origins), 'resource')}, of which",
        f"{origins.count(Origin.EXPLICIT):,} explicit,",
        f"{origins.count(Origin.IMPLICIT):,} implicit and",
        f"{origins.count(Origin.HEAP):,} from a heap. {counted(len(trace.steps), 'step')} follow.",
        program.is_source and f"The rules are {trace.numbering.name}'s.",
        next(filter(None, map(trace.numbering.caveat, trace.resources.values())), ""),
    )


def step_rows(view: View, width: int) -> list[Row]:
    if (step := view.current) is None:
        return paragraph(introduction(view.trace), width)
    title = prose(step.title, "error" if step.error else "name")
    heading = wrap([(f"Step {view.step:,}: ", "muted"), *title], width)
    return [*map(Row, heading), *paragraph(step.reason, width)]


def why(view: View, width: int, finding: Finding | None = None) -> Content:
    sections = [step_rows(view, width)]
    if finding:
        told = [*headline(finding, width), *_parties(finding, width), *fix_rows(finding, width)]
        sections.insert(0, told)
    elif view.selection.resource is not None:
        told = _resource_rows(view, view.selection.resource, width)
        sections.insert(1 if view.following else 0, told)
    rows = [row for section in sections if section for row in (Row(), *section)]
    return Content("Why", rows[1:])


def _parties(finding: Finding, width: int) -> list[Row]:
    """The other panes show one stage at a time, so a finding between stages names each here."""
    rows: list[Row] = []
    for at in finding.locations[:_MOST_PARTIES] if finding.has_two_sides else ():
        where = os.path.basename(at.file) + (f":{at.line}" if at.line else "")
        rows += map(Row, wrap([(f"{where}  ", "muted"), *prose(at.label)], width, 2))
    return rows


def _resource_rows(view: View, id: int, width: int) -> list[Row]:
    trace, now = view.trace, view.resource(id)
    resource = trace.resources.get(id)
    if resource is None or now is None:
        return []
    if handle := dict(listed_handles(trace, resource)).get(view.selection.statement or id):
        resource = now = replace(resource, label=handle)
    heading = [
        (now.label, "name"),
        (f"  {resource.hlsl_type}", "type"),
        (f"  {resource.type.category}", "muted"),
    ]
    decided = trace.layouts.decided_at.get(id, 0)
    if decided and decided == view.step:
        number = "This step decides that."
    else:
        number = (f"Step {decided}: " if decided else "") + why_number(trace, resource)
    asked = [("Why this number? ", number), ("What keeps it alive? ", why_alive(trace, resource))]
    if indices := where_in_heap(trace, resource):
        asked.insert(1, ("Where in the heap? ", indices))
    if reason := why_type(trace, resource):
        asked.insert(1, ("Why this type? ", reason))
    if (written := trace.program.declarations[id].written) and resource.label == GLOBALS:
        asked.insert(
            0, ("What is it? ", f"The buffer of the loose variables {listed(written.members)}.")
        )
    lines = [line for q, answer in asked for line in wrap([(q, "accent"), *prose(answer)], width)]
    return [*map(Row, wrap(heading, width, 2)), *map(Row, lines)]
