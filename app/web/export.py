"""One self-contained page that steps through a trace, drawn by the screen's own renderers."""

import base64
import hashlib
import re
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from string import Template

from ...compiler.errors import InputError
from ...compiler.trace import Trace
from ..render.frame import MARGIN, framed
from ..render.panes.graph import graph
from ..render.panes.heap import heap, heaps
from ..render.panes.hlsl import hlsl
from ..render.panes.listing import hunks
from ..render.panes.output import output
from ..render.panes.sets import sets
from ..render.panes.why import why
from ..render.reports.findings import finding_rows, tally
from ..render.rows import Content, Row, visible
from ..render.theme import Theme
from ..render.view import View
from ..state.workspace import open_workspace

MOST_STEPS = 300
_MOST_FINDINGS = 100
_WIDTH = 132


def step_range(trace: Trace, spelled: str | None) -> range:
    total = len(trace.steps)
    bounds = re.fullmatch(r"([0-9]{0,12})[:-]([0-9]{0,12})", spelled or ":")
    steps = range(int(bounds[1] or 0), int(bounds[2] or total) + 1) if bounds else range(0)
    if not steps or steps[-1] > total:
        raise InputError(trace.file, f"--steps takes FIRST:LAST, within 0:{total}")
    if len(steps) > MOST_STEPS:
        example = f"{steps[0]}:{steps[0] + MOST_STEPS - 1}"
        raise InputError(
            trace.file,
            (
                f"a page holds {MOST_STEPS} steps, not {len(steps):,}; choose some, such"
                f" as --steps {example}"
            ),
        )
    return steps


def export_page(trace: Trace, steps: range, theme: Theme) -> str:
    workspace = open_workspace([trace])
    views = [View(trace, step, severities=workspace.severities[0]) for step in steps]
    titles = [f"{view.step}. {view.current.title if view.current else 'as read'}" for view in views]
    sections = [
        f'<section class="step" data-step="{view.step}">{_boxes(_panes(view))}</section>'
        for view in views
    ]
    rows = [
        row
        for f in workspace.findings[:_MOST_FINDINGS]
        for row in (*finding_rows(f, _WIDTH - MARGIN), Row())
    ]
    closing = [Content("Findings", [*rows, Row(tally(workspace.findings))])]
    closing += [hlsl(View(trace, 0), _WIDTH - MARGIN)] if trace.program.hlsl else []
    script = _page_file("export.js")
    return Template(_page_file("export.html")).substitute(
        name=_text(trace.file),
        style=_page_file("export.css") + _theme_styles(theme),
        options="".join(f"<option>{_text(title)}</option>" for title in titles),
        steps="\n".join(sections),
        findings=_boxes(closing),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _page_file(name: str) -> str:
    return (Path(__file__).with_name("page") / name).read_text("utf-8")


def _panes(view: View) -> Iterator[Content]:
    width = _WIDTH - MARGIN
    yield why(view, width)
    yield sets(view, width)
    if heaps(view.trace):
        yield heap(view, width)
    if view.current and view.current.excerpt:
        yield output(view, width)
    if view.trace.code and view.code.handles:
        yield graph(view, width)
        yield hunks(view, width)


def _boxes(contents: Iterable[Content]) -> str:
    lines = [
        "".join(_span(*cell) for cell in line)
        for content in contents
        if content.rows
        for line in framed(content, content.rows, _WIDTH, len(content.rows) + 2)
    ]
    return "<pre>" + "\n".join(lines) + "</pre>"


def _span(text: str, role: str, tint: str) -> str:
    classes = f"{tint} {role}".strip()
    return f'<span class="{classes}">{_text(text)}</span>' if classes else _text(text)


def _text(text: str) -> str:
    return escape(visible(text))


def _theme_styles(theme: Theme) -> str:
    """Tints come first, so that a role's own background wins."""
    colors = "".join(f" --{name}: {color};" for name, color in theme.colors.items())
    roles = sorted(theme.roles, key=lambda role: not role.endswith("-line"))
    rules = (f".{role} {{ {theme.roles[role].get_html_style()} }}\n" for role in roles)
    return f":root {{{colors} }}\n" + "".join(rules)
