"""Draws the Why pane: the reason for the step, and the answers about the selection."""

import os
from collections.abc import Iterator

from ....compiler.checks.finding import Finding
from ....compiler.dataflow.accesses import accesses_to
from ....compiler.dataflow.lookups import Lookup
from ....compiler.graph.explain import indices_into, why_alive, why_number
from ....compiler.graph.wording import handle_name
from ....compiler.model.declaration import Origin
from ....compiler.model.hlsl import GLOBALS
from ....compiler.model.resource import Resource
from ....compiler.prose import counted, listed, sentences
from ....compiler.trace import Trace
from ..reports.findings import fix_rows, headline
from ..rows import Content, Row, paragraph, prose, wrap
from ..view import View
from .uses import answer_rows, index_rows, use_rows

_MOST_PARTIES = 4


def introduction(trace: Trace) -> str:
    """Return the text for step 0, which says what was read and how many steps follow."""
    if (application := trace.program.application) and application.calls:
        steps = counted(len(trace.steps), "step")
        return f"{application.calls.summary} {steps} follow, each a call of the application."
    if trace.program.is_compiled_source:
        return (
            f"{trace.program.reading} has compiled this {trace.program.language.name} and numbered"
            f" its {counted(len(trace.resources), 'resource')}, so there are no steps."
        )
    if trace.program.compiler is None:
        subject = "This lowered DXIL" if trace.code else "A binary"
        return (
            f"{subject} has no steps: its compiler chose the numbers of its"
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
        about_finding = [
            *headline(finding, width),
            *fix_rows(finding, width),
            *_parties(finding, width),
        ]
        sections.insert(0, about_finding)
    elif view.selection.resource is not None:
        about_resource = _resource_rows(view, view.selection.resource, width)
        sections.insert(1 if view.following else 0, about_resource)
    rows = [row for section in sections if section for row in (Row(), *section)]
    return Content("Why", rows[1:])


def _parties(finding: Finding, width: int) -> list[Row]:
    """Draw a row for each side of a finding, since the other panes show one stage at a time."""
    rows: list[Row] = []
    for party in finding.locations[:_MOST_PARTIES] if finding.has_two_sides else ():
        where = os.path.basename(party.file) + (f":{party.line}" if party.line else "")
        rows += map(Row, wrap([(f"{where}  ", "muted"), *prose(party.label)], width, 2))
    return rows


def _resource_rows(view: View, id: int, width: int) -> list[Row]:
    trace, now = view.trace, view.resource(id)
    resource = trace.resources.get(id)
    if resource is None or now is None:
        return []
    rows: list[Row] = []
    lookup = _selected_lookup(view)
    if lookup:
        name, type = handle_name(trace.program, lookup.handle), lookup.handle.type
        rows += _heading(name, type if lookup.handle.index else resource.type.hlsl, resource, width)
        rows += [*index_rows(view, lookup, width), *use_rows(view, lookup.accesses, width)]
    else:
        rows += _heading(now.label, resource.hlsl_type, resource, width)
    for question, answer in _answers(view, resource, is_whole=lookup is None):
        rows += answer_rows(question, answer, width)
    if trace.graph and not lookup:
        rows += use_rows(view, accesses_to(trace.graph, id), width)
    return rows


def _selected_lookup(view: View) -> Lookup | None:
    """Return the lookup that the selection stands for, if any.

    A heap's array that has only one lookup is shown as that lookup.
    """
    trace, selection = view.trace, view.selection
    resource = trace.resources[selection.resource or 0]
    if resource.count == 1 or resource.is_counter or not trace.graph:
        return None
    handle = trace.graph.node(selection.statement)
    is_chosen = selection.is_direct or (
        resource.heap and len(trace.graph.handles_of(resource.id)) == 1
    )
    return trace.lookup_of(handle) if handle and is_chosen else None


def _heading(name: str, type: str, resource: Resource, width: int) -> list[Row]:
    heading = [(name, "name"), (f"  {type}", "type"), (f"  {resource.type.category}", "muted")]
    return [Row(line) for line in wrap(heading, width, 2)]


def _answers(view: View, resource: Resource, is_whole: bool) -> Iterator[tuple[str, str]]:
    """Yield the questions about a resource, each with its answer.

    `is_whole` is False if only one lookup of the resource is selected.
    """
    trace, declaration = view.trace, view.trace.program.declarations[resource.id]
    if declaration.written and resource.label == GLOBALS:
        yield (
            "What is it?",
            f"The buffer of the loose variables {listed(declaration.written.members)}.",
        )
    decided = trace.layouts.decided_at.get(resource.id, 0)
    if decided and decided == view.step:
        yield "Why this number?", "This step decides that."
    else:
        when = f"Step {decided}: " if decided else ""
        yield "Why this number?", when + why_number(trace, resource)
    if declaration.type_reason:
        yield "Why this type?", declaration.type_reason
    if is_whole and (indices := indices_into(trace, resource)):
        yield "Which elements?", indices
    if is_whole or (resource.origin == Origin.HEAP and not resource.used):
        yield "What keeps it alive?", why_alive(trace, resource)
