"""Lists the panes, each with its name, its help, its renderer and the condition for offering it."""

from collections.abc import Callable
from typing import NamedTuple

from ...compiler.graph.lookup_groups import is_bindless
from ..render.panes.application import edit_rows
from ..render.panes.findings import findings_list
from ..render.panes.heap import heap
from ..render.panes.hlsl import hlsl
from ..render.panes.listing import hunks
from ..render.panes.output import output
from ..render.panes.sets import sets
from ..render.panes.stages import stages
from ..render.panes.timeline import timeline
from ..render.panes.why import why
from ..render.rows import Content, Row, paragraph
from ..render.view import View
from ..state.session import Session


class PaneKind(NamedTuple):
    tab: str
    digit: str
    help: str
    actions: tuple[str, ...]
    """The actions that the footer offers while this pane has the focus."""
    render: Callable[[Session, int], Content]
    offered: Callable[[Session], object] = lambda session: True


def import_graph_pane() -> Callable[[View, int], Content]:
    """Import the graph's renderer. It needs networkx, which loads as slowly as Textual."""
    from ..render.panes.graph import graph

    return graph


def _sets(session: Session, width: int) -> Content:
    workspace = session.workspace
    return sets(session.view, width, list(zip(workspace.traces, workspace.severities, strict=True)))


def _graph(session: Session, width: int) -> Content:
    return import_graph_pane()(session.view, width)


def _findings(session: Session, width: int) -> Content:
    return findings_list(session.workspace.findings, session.selection.finding, width)


def _stages(session: Session, width: int) -> Content:
    workspace, selected = session.workspace, session.selection.resource
    pane = stages(workspace.pipeline, workspace.findings, session.stage, selected, width)
    edits = edit_rows(workspace.edited_applications, workspace.edited_flags, width)
    return pane._replace(rows=[*pane.rows, *edits])


def _changes(session: Session, width: int) -> Content:
    from ..render.reports.changes import agreement_rows, difference_rows, finding_changes

    workspace = session.workspace
    if workspace.comparison is None:
        return Content("Changes", paragraph("Nothing has changed.", width, "muted"))
    rows = [
        row
        for edit in workspace.edits
        for row in paragraph(edit, width, "", [("✎ edit    ", "accent")])
    ]
    for cause in workspace.comparison.causes:
        rows += paragraph(cause, width, "", [("? why     ", "accent")])
    for stage, differences in enumerate(workspace.differences):
        if differences and len(workspace.traces) > 1:
            rows.append(Row([(workspace.traces[stage].file, "title")]))
        selected = session.selection.resource if stage == session.stage else None
        rows += difference_rows(differences, width, stage, selected)
    if not any(workspace.differences):
        same = "No resource moved." if workspace.edited_applications else "The layout is the same."
        rows += paragraph(same, width, "muted")
    if workspace.comparison.findings is not None:
        rows += finding_changes(workspace.comparison.findings, workspace.findings, width)
    rows += agreement_rows(workspace.annotations, width)
    return Content(f"Changes · {workspace.comparison.title}", rows)


def _has_ir(session: Session) -> bool:
    return session.trace.code is not None


_STEPPING = ("next", "previous")
KINDS = {
    "steps": PaneKind(
        "Steps",
        "1",
        "Every step of the passes, under its phase. A long trace folds to the steps near this one."
        " In a capture, the steps are the application's calls.",
        (*_STEPPING, "play", "next_pane", "findings", "gallery"),
        lambda session, width: timeline(session.view, width),
        lambda session: _has_ir(session) or session.trace.steps,
    ),
    "sets": PaneKind(
        "Sets",
        "2",
        "Who holds each binding or register, before and after the step. + arrives in this step, ✓"
        " is reserved by it, › is its subject, ○ is explicit but not reserved yet, and ? still"
        " waits. A bracket joins those that share a slot; ✗ and ! mark errors and warnings. Select"
        " a resource to learn why it has its number and what keeps it alive. In a type, floatN"
        " means that the IR does not say how wide a texel is. In a capture, each set has the layout"
        " that the pipeline needs and what is bound: + is bound by this call, and - is disturbed.",
        (*_STEPPING, "play", "next_pane", "findings", "bind", "before", "zoom", "gallery"),
        _sets,
    ),
    "heap": PaneKind(
        "Heap",
        "3",
        "Every lookup: a descriptor that the shader takes from a heap or an array, by type, with"
        " its index as the caller wrote it. ! marks an index that varies and has no mark. □ is a"
        " heap call, ■ one that has been rewritten and ◆ this step's. A ruler shows the constant"
        " indices. Enter unfolds the calls that lead to a lookup, and / finds one.",
        (*_STEPPING, "find", "enter", "next_pane", "bind", "zoom"),
        lambda session, width: heap(session.view, width),
        lambda session: is_bindless(session.trace),
    ),
    "graph": PaneKind(
        "Graph",
        "4",
        "The def-use graph around the step or the selection, in HLSL's terms. Each ● is a value,"
        " and its lane runs down to its users: ├ forks, ╯ and ╰ join, and an unbroken │ only"
        " passes by. ~ is rewritten by this step, + added, - erased, › its subject, and * on the"
        " lit path. Enter opens or closes a fold, marked ▸; on another node it cuts the slice"
        " anew.",
        (*_STEPPING, "wider", "narrower", "exact", "before", "zoom"),
        _graph,
        lambda session: session.trace.has_graph,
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
        (*_STEPPING, "next_pane", "zoom"),
        lambda session, width: output(session.view, width),
        _has_ir,
    ),
    "hlsl": PaneKind(
        "HLSL",
        "7",
        "The source file that the step or the selection is in, which may be a header. › marks its"
        " line. A click selects the resource or the lookup on a line.",
        (*_STEPPING, "enter", "next_pane", "zoom"),
        lambda session, width: hlsl(session.view, width),
        lambda session: session.trace.program.sources,
    ),
    "findings": PaneKind(
        "Findings",
        "8",
        "Errors, warnings and notes, as `bindscope check` prints them. Enter goes to the step that"
        " caused one, and a tries its fix as a what-if. If it has several, you choose.",
        ("enter", "fix", "undo", "findings", "next_pane", "zoom"),
        _findings,
        lambda session: not session.horizons,
    ),
    "stages": PaneKind(
        "Stages",
        "9",
        "The final layout of the whole pipeline, with a column for each module and for what the"
        " application binds. ▶ marks the module that the other panes step through. A root signature"
        " is also drawn as bars over the registers.",
        ("enter", "findings", "bind", "next_pane"),
        _stages,
        lambda session: session.workspace.has_sides or session.workspace.edited_flags,
    ),
    "changes": PaneKind(
        "Changes",
        "0",
        "What moved and why, and which findings came and went: since your what-if edits, since the"
        " file changed on disk, or against another file. After C, a tries the advice that makes"
        " the two compilers agree.",
        ("undo", "redo", "save", "findings", "enter", "next_pane"),
        _changes,
        lambda session: session.workspace.comparison,
    ),
    "why": PaneKind(
        "Why",
        "w",
        "The reason for this step; and for a selected resource, why it has its number and what"
        " keeps it alive.",
        (*_STEPPING, "next_pane", "zoom"),
        lambda session, width: why(session.view, width, session.followed),
    ),
}
