"""One self-contained page that steps through a trace, drawn by the screen's own renderers."""

import base64
import hashlib
import re
from collections.abc import Iterator, Sequence
from html import escape

from ..compiler.errors import InputError
from ..compiler.trace import Trace
from .render import beside, graph, heap, layout, why
from .render.findings import finding_rows, tally
from .render.frame import MARGIN, framed
from .render.listing import hunks
from .render.rows import Content, Row, visible
from .render.view import View
from .theme import Theme
from .workspace import open_workspace

MOST_STEPS = 300
_MOST_FINDINGS = 100
_WIDTH = 132
_SCRIPT = """
const steps = [...document.querySelectorAll("section.step")];
const menu = document.querySelector("select");
function show(at) {
  at = Math.max(0, Math.min(at, steps.length - 1));
  steps.forEach((step, n) => step.hidden = n !== at);
  menu.selectedIndex = at;
  history.replaceState(null, "", "#" + steps[at].dataset.step);
}
const moves = {ArrowRight: 1, n: 1, ArrowLeft: -1, p: -1, End: Infinity, Home: -Infinity};
addEventListener("keydown", event => {
  if (event.key in moves && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    show(menu.selectedIndex + moves[event.key]);
  }
});
menu.onchange = () => show(menu.selectedIndex);
for (const button of document.querySelectorAll("button"))
  button.onclick = () => show(menu.selectedIndex + Number(button.value));
show(steps.findIndex(step => "#" + step.dataset.step === location.hash));
"""
_STYLE = """
body {{ margin: 0; background: {background}; color: {text}; print-color-adjust: exact; }}
body, pre, select, button {{ font: min(15px, 1.2vw)/1.17 "DejaVu Sans Mono", Menlo, Consolas, monospace; }}
nav {{ position: sticky; top: 0; padding: .6em 1em; background: {panel}; display: flex; gap: 1em; align-items: baseline; }}
select, button {{ background: {background}; color: inherit; border: 1px solid {accent}; padding: .2em .8em; }}
section {{ margin: .6em 1em; }}
pre {{ margin: 0; }}
@media print {{ nav {{ position: static; }} section[hidden] {{ display: block; }} section {{ break-inside: avoid; }} }}
"""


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
            f"a page holds {MOST_STEPS} steps, not {len(steps):,}; choose some, such as --steps {example}",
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
    closing += [beside.hlsl(View(trace, 0), _WIDTH - MARGIN)] if trace.source.hlsl else []
    digest = base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()
    name = _text(trace.file)
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<link rel="icon" href="data:,"><title>{name} · bindscope</title>
<style>{_STYLE.format(**theme.colors)}{_role_styles(theme)}</style></head>
<body><nav><b class="brand"> bindscope </b><b>{name}</b>
<button value="-1" aria-label="Previous step">←</button>
<select aria-label="Step">{"".join(f"<option>{_text(title)}</option>" for title in titles)}</select>
<button value="1" aria-label="Next step">→</button><span class="muted">The arrow keys step.</span></nav>
{chr(10).join(sections)}
<section id="findings">{_boxes(closing)}</section>
<script>{_SCRIPT}</script></body></html>
"""


def _panes(view: View) -> Iterator[Content]:
    width = _WIDTH - MARGIN
    yield why.why(view, width)
    yield layout.layout(view, width)
    if heap.heaps(view.trace):
        yield heap.heap(view, width)
    if view.current and view.current.applied.excerpt:
        yield beside.output(view, width)
    if view.trace.shader.handles:
        yield graph.graph(view, width)
        yield hunks(view, width)


def _boxes(contents: Iterator[Content] | Sequence[Content]) -> str:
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


def _role_styles(theme: Theme) -> str:
    """Tints come first, so that a role's own background wins."""
    roles = sorted(theme.roles, key=lambda role: not role.endswith("-line"))
    return "".join(f".{role} {{ {theme.roles[role].get_html_style()} }}\n" for role in roles)
