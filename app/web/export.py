"""Writes one self-contained HTML page that steps through a trace, using the screen's renderers."""

import base64
import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from string import Template

from ...compiler.errors import InputError
from ...compiler.graph.lookup_groups import is_bindless
from ...compiler.trace import Trace
from ..render.panes.graph import graph
from ..render.panes.heap import heap
from ..render.panes.hlsl import hlsl
from ..render.panes.listing import hunks
from ..render.panes.output import output
from ..render.panes.sets import sets
from ..render.panes.stages import stages
from ..render.panes.why import why
from ..render.reports.findings import finding_rows, tally
from ..render.rows import Content, Row
from ..render.theme import Theme
from ..render.view import View
from ..state.workspace import Workspace, open_workspace
from .figures import flowing, gridded, html_text, theme_styles

MOST_STEPS = 300
_MOST_FINDINGS = 100


def step_ranges(traces: Sequence[Trace], spelled: str | None) -> list[range]:
    """Parse `--steps FIRST:LAST`, and return the steps in that range that each module has."""
    total, file = max(len(trace.steps) for trace in traces), traces[0].file
    bounds = re.fullmatch(r"([0-9]{0,12})[:-]([0-9]{0,12})", spelled or ":")
    steps = range(int(bounds[1] or 0), int(bounds[2] or total) + 1) if bounds else range(0)
    if not steps or steps[-1] > total:
        raise InputError(file, f"--steps takes FIRST:LAST, within 0:{total}")
    ranges = [range(steps.start, min(steps.stop, len(trace.steps) + 1)) for trace in traces]
    if (count := sum(map(len, ranges))) > MOST_STEPS:
        example = f"{steps[0]}:{steps[0] + max(MOST_STEPS // len(traces), 1) - 1}"
        advice = f"choose some, such as --steps {example}"
        raise InputError(file, f"a page holds {MOST_STEPS} steps, not {count:,}; {advice}")
    return ranges


def export_page(traces: Sequence[Trace], steps: Sequence[range], theme: Theme) -> str:
    workspace, several = open_workspace(traces), len(traces) > 1
    options, sections = [], []
    for stage, trace in enumerate(traces):
        for step in steps[stage]:
            view = View(trace, step, severities=workspace.severities[stage])
            title = f"{step}. {view.current.title if view.current else 'as read'}"
            title = html_text(f"{Path(trace.program.title).name} · {title}" if several else title)
            address = f"{stage + 1}.{step}" if several else step
            options.append(f"<option>{title}</option>")
            body = "".join(_step_figures(view))
            sections.append(
                f'<section class="step" data-step="{address}"><h1>{title}</h1>{body}</section>'
            )
    script = _page_file("export.js")
    return Template(_page_file("export.html")).substitute(
        name=html_text(", ".join(trace.file for trace in traces)),
        style=theme_styles(theme) + _page_file("export.css"),
        options="".join(options),
        steps="\n".join(sections),
        findings="".join(_closing_figures(workspace)),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _page_file(name: str) -> str:
    return (Path(__file__).with_name("page") / name).read_text("utf-8")


def _step_figures(view: View) -> Iterator[str]:
    yield flowing(partial(why, view), "prose")
    yield gridded(partial(sets, view))
    if is_bindless(view.trace):
        yield gridded(partial(heap, view))
    if view.current and view.current.excerpt:
        yield flowing(partial(output, view))
    if view.trace.has_graph and view.graph.handles:
        yield gridded(partial(graph, view))
    if view.trace.code and view.code.handles:
        yield flowing(partial(hunks, view))


def _closing_figures(workspace: Workspace) -> Iterator[str]:
    """Yield the figures that stand below every step: the findings, the stages and the sources."""
    traces, findings = workspace.traces, workspace.findings

    def report(width: int) -> Content:
        shown = findings[:_MOST_FINDINGS]
        rows = [row for finding in shown for row in (*finding_rows(finding, width), Row())]
        return Content("Findings", [*rows, Row(tally(findings))])

    def source(trace: Trace, width: int) -> Content:
        content = hlsl(View(trace, 0), width)
        return content._replace(title=f"{content.title} · {trace.program.title}")

    yield flowing(report)
    if workspace.has_sides:
        yield gridded(partial(stages, workspace.pipeline, findings, None, None))
    yield from (flowing(partial(source, trace)) for trace in traces if trace.program.hlsl)
