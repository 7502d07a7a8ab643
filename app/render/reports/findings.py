"""Findings in the manner of rustc: the verdict, the lines concerned, the cause and the fix."""

import re
from collections.abc import Sequence

from ....compiler.checks.codes import Severity
from ....compiler.checks.finding import Finding, Location
from ....compiler.checks.members import SHOWN
from ....compiler.prose import counted
from ..ir_text import one_line
from ..rows import (
    Row,
    Span,
    fit,
    folded,
    paragraph,
    prose,
    width_of,
    wrap,
)

_LONGEST_SOURCE = 200
_RESOURCE_IR = re.compile(r'@"?(?:llvm|dx\.op)\.|\btarget\("')


def tally(findings: Sequence[Finding]) -> list[Span]:
    severities = [finding.severity for finding in findings]
    spans = [
        span
        for severity in Severity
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
    lead: list[Span] = [(" " * margin + "= " if margin else "", "border"), ("fix: ", "ok")]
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
    notes = [("why", cause) for cause in finding.causes if cause]
    if finding.quote:
        notes.append(finding.quote)
    for name, text in notes:
        rows += paragraph(
            text, width, "", [(" " * margin + "= ", "border"), (f"{name}: ", "accent")]
        )
    return rows + fix_rows(finding, width, margin)


def _excerpt(location: Location, severity: str, margin: int, width: int) -> list[Row]:
    gutter: Span = (" " * margin + "| ", "border")
    source: list[Span] = [(location.source.strip(), "")]
    if _RESOURCE_IR.search(location.source):
        source = one_line(location.source)
    source = fit(source, min(width_of(source), _LONGEST_SOURCE))
    first, *rest = wrap(source, width - margin - 2, 4)
    number: Span = f"{location.line:>{margin - 1}} ", "muted"
    quoted = [Row([number, ("| ", "border"), *first])] if location.line else []
    label = wrap(
        [("^ " if location.line else "", severity), (location.label, severity)],
        width - margin - 2,
        2,
    )
    return quoted + [Row([gutter, *line]) for line in (*rest, *label)]


def findings_report(findings: Sequence[Finding], width: int) -> list[Row]:
    rows = [row for finding in findings for row in (*finding_rows(finding, width), Row())]
    return [*rows, Row(tally(findings))]
