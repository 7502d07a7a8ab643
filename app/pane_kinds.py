"""The panes: what each is called, what it shows, and when it is on offer."""

from collections.abc import Callable
from typing import NamedTuple

from .render import beside, changes, findings, heap, layout, pipeline, timeline, why
from .render.listing import hunks
from .render.rows import Content, Row, paragraph
from .session import Session


class PaneKind(NamedTuple):
    tab: str
    digit: str
    help: str
    actions: tuple[str, ...]
    """For the footer."""
    render: Callable[[Session, int], Content]
    offered: Callable[[Session], object] = lambda session: True


def _graph(session: Session, width: int) -> Content:
    from .render.graph import graph  # Importing networkx takes as long as starting Textual.

    return graph(session.view, width)


def _stages(session: Session, width: int) -> Content:
    traces, found = session.workspace.traces, session.workspace.findings
    return pipeline.pipeline(traces, found, session.module, session.view.resource_in_focus, width)


def _changes(session: Session, width: int) -> Content:
    workspace = session.workspace
    if workspace.comparison is None:
        return Content("Changes", paragraph("Nothing has changed.", width, "muted"))
    rows = [
        row
        for edit in workspace.edits
        for row in paragraph(edit, width, "", [("✎ edit    ", "accent")])
    ]
    for module, differences in enumerate(workspace.differences):
        if differences and len(workspace.traces) > 1:
            rows.append(Row([(workspace.traces[module].file, "title")]))
        selected = session.view.selection.resource if module == session.module else None
        rows += changes.difference_rows(differences, width, module, selected)
    rows += (
        [] if any(workspace.differences) else paragraph("The layout is the same.", width, "muted")
    )
    if workspace.comparison.findings is not None:
        rows += changes.finding_changes(workspace.comparison.findings, workspace.findings, width)
    return Content(f"Changes · {workspace.comparison.title}", rows)


def _has_ir(session: Session) -> bool:
    return not session.trace.source.reflection


_STEPPING = ("next", "previous")
KINDS = {
    "steps": PaneKind(
        "Steps",
        "1",
        "Every step of the passes, under its phase. A long trace folds to the steps near this one.",
        (*_STEPPING, "play", "cycle(1)", "findings", "app.gallery"),
        lambda session, width: timeline.timeline(session.view, width),
        _has_ir,
    ),
    "sets": PaneKind(
        "Sets",
        "2",
        "Who holds each binding or register, before and after the step. +"
        " arrives in this step, ✓ is"
        " reserved by it, › is its subject, ○ is explicit but not reserved yet, and ? still waits."
        " A bracket joins those that share a slot; ✗ and ! mark errors and warnings. Select a"
        " resource to learn why it has its number and what keeps it alive. In a type,"
        " floatN means that the IR does not say how wide a texel is.",
        (*_STEPPING, "play", "cycle(1)", "findings", "bind", "before", "zoom", "app.gallery"),
        lambda session, width: layout.layout(session.view, width),
    ),
    "heap": PaneKind(
        "Heap",
        "3",
        "Each typed array of a heap is a ruler over the heap's one index axis. □ is a heap call, ■"
        " one that has been rewritten and ◆ this step's. Indices that are not"
        " constants stand to the right.",
        (*_STEPPING, "enter", "cycle(1)", "bind", "zoom"),
        lambda session, width: heap.heap(session.view, width),
        lambda session: heap.heaps(session.trace),
    ),
    "graph": PaneKind(
        "Graph",
        "4",
        "The def-use graph around the step or the selection. Each ● is a value, and its lane runs"
        " down to its users: ├ forks, ╯ and ╰ join, and an unbroken │ only"
        " passes by. ~ is rewritten"
        " by this step, + added, - erased, and * on the lit path. Enter cuts the slice anew around"
        " the selected node.",
        (*_STEPPING, "depth(1)", "depth(-1)", "before", "zoom"),
        _graph,
        _has_ir,
    ),
    "ir": PaneKind(
        "IR",
        "5",
        "The module at this step, with the step's diff. Calls are shortened and their operands"
        " labelled. Edits that are out of sight are pinned below, with an arrow.",
        (*_STEPPING, "find", "exact", "before", "zoom"),
        lambda session, width: hunks(session.view, width),
        _has_ir,
    ),
    "output": PaneKind(
        "Output",
        "6",
        "What the backend makes of the step: an excerpt of SPIR-V assembly, or DirectX's flags and"
        " ResourceProperties field by field.",
        (*_STEPPING, "cycle(1)", "zoom"),
        lambda session, width: beside.output(session.view, width),
        _has_ir,
    ),
    "hlsl": PaneKind(
        "HLSL",
        "7",
        "The source of the module. › marks the declaration of the resource in question.",
        (*_STEPPING, "enter", "cycle(1)", "zoom"),
        lambda session, width: beside.hlsl(session.view, width),
        lambda session: session.trace.source.hlsl,
    ),
    "findings": PaneKind(
        "Findings",
        "8",
        "Errors, warnings and notes, as `bindscope check` prints them. Enter goes to the step that"
        " caused one, and a applies its fix as a what-if.",
        ("enter", "fix", "undo", "findings", "cycle(1)", "zoom"),
        lambda session, width: findings.findings_list(
            session.workspace.findings, session.chosen, width
        ),
    ),
    "stages": PaneKind(
        "Stages",
        "9",
        "The final layout of the whole pipeline, with a column for each module. ▶ marks the module"
        " that the other panes step through.",
        ("module", "enter", "findings", "bind", "cycle(1)"),
        _stages,
        lambda session: len(session.workspace.traces) > 1,
    ),
    "changes": PaneKind(
        "Changes",
        "0",
        "What moved and why, and which findings came and went: since your what-if edits, since the"
        " file changed on disk, or against another file.",
        ("undo", "redo", "save", "findings", "enter", "cycle(1)"),
        _changes,
        lambda session: session.workspace.comparison,
    ),
    "why": PaneKind(
        "Why",
        "w",
        (
            "The reason for this step; and for a selected resource, why it has its number"
            " and what keeps it alive."
        ),
        (*_STEPPING, "cycle(1)", "zoom"),
        lambda session, width: why.why(session.view, width, session.followed),
    ),
}
