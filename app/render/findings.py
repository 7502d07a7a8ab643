"""Findings in the manner of rustc: the verdict, each party's line, the cause and the fix."""

from collections.abc import Sequence

from ...compiler.checks.finding import Finding, Location
from ...compiler.checks.scope import SHOWN
from ...compiler.prose import counted
from .ir_text import one_line
from .rows import (
    Content,
    Pick,
    Row,
    Span,
    fit,
    folded,
    folds,
    paragraph,
    prose,
    width_of,
    window,
    wrap,
)
from .view import MARKS

_MOST = 60
_LONGEST_SOURCE = 600


def tally(findings: Sequence[Finding]) -> list[Span]:
    severities = [finding.severity for finding in findings]
    spans = [
        span
        for severity in MARKS
        if severity in severities
        for span in ((" · ", "muted"), (counted(severities.count(severity), severity), severity))
    ]
    return spans[1:] or [("no findings", "ok")]


def headline(finding: Finding, width: int) -> list[Row]:
    spans = [
        (f"{finding.severity}[{finding.code}]", finding.severity),
        (": ", ""),
        *prose(finding.summary, "name"),
    ]
    return [Row(line) for line in wrap(spans, width, 2)]


def fix_rows(finding: Finding, width: int, margin: int = 0) -> list[Row]:
    lead: list[Span] = [(" " * margin + "= " * bool(margin), "border"), ("fix: ", "ok")]
    return [
        row for line in finding.fix.split("\n") if line for row in paragraph(line, width, "", lead)
    ]


def finding_rows(finding: Finding, width: int) -> list[Row]:
    margin = max(len(str(location.line)) for location in finding.locations) + 1
    rows, file = headline(finding, width), None
    for location in finding.locations[: 2 * SHOWN]:
        if location.file != file:
            file, line = location.file, f":{location.line}" if location.line else ""
            rows += map(
                Row,
                wrap(
                    [(" " * (margin - 1) + "--> ", "border"), (file + line, "")], width, margin + 3
                ),
            )
        rows += _excerpt(location, finding.severity, margin, width)
    if len(finding.locations) > 2 * SHOWN:
        rows.append(folded(len(finding.locations) - 2 * SHOWN, "location"))
    notes = [("why", cause) for cause in finding.causes if cause] + [
        ("LLVM", finding.llvm_says)
    ] * bool(finding.llvm_says)
    for name, text in notes:
        rows += paragraph(
            text, width, "", [(" " * margin + "= ", "border"), (f"{name}: ", "accent")]
        )
    return rows + fix_rows(finding, width, margin)


def _excerpt(location: Location, severity: str, margin: int, width: int) -> list[Row]:
    gutter: Span = (" " * margin + "| ", "border")
    source: list[Span] = [(location.source.strip(), "")]
    if width_of(source) > width - margin - 2 and "@" in location.source:
        source = one_line(location.source)
    source = fit(source, min(width_of(source), _LONGEST_SOURCE))
    first, *rest = wrap(source, width - margin - 2, 4)
    quoted = [Row([(f"{location.line:>{margin - 1}} | ", "border"), *first])] * bool(location.line)
    label = wrap(
        [("^ " if location.line else "", severity), (location.label, severity)],
        width - margin - 2,
        2,
    )
    return quoted + [Row([gutter, *line]) for line in (*rest, *label)]


def findings_list(findings: Sequence[Finding], chosen: int | None, width: int) -> Content:
    """Every finding's first line, and the whole of the chosen one."""
    if not findings:
        return Content("Findings", paragraph("No findings.", width, "ok"))
    shown = window(len(findings), chosen or 0, _MOST)
    above, below = folds(shown, len(findings), "finding", lambda at: Pick("finding", at))
    rows: list[Row] = []
    for at in shown:
        own = finding_rows(findings[at], width) if at == chosen else headline(findings[at], width)
        rows += [
            Row(
                row.spans,
                Pick("finding", at),
                "plain-line" if n and at == chosen else "",
                at == chosen,
                at == chosen,
            )
            for n, row in enumerate(own)
        ]
        rows += [Row()] * (at == chosen)
    return Content("Findings", [*above, *rows, *below])
