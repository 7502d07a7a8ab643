"""Lays out findings as rustc does: the verdict, the lines concerned, the cause and the fix."""

import re
from collections.abc import Sequence

from ....compiler.checks.finding import Finding, Location, Severity
from ....compiler.checks.members import SHOWN
from ....compiler.model.span import Span
from ....compiler.prose import counted
from ..ir_text import one_line
from ..rows import (
    Fragment,
    Row,
    fit,
    folded,
    paragraph,
    prose,
    width_of,
    wrap,
)
from ..side_by_side import side_by_side_rows

_LONGEST_SOURCE = 200
_RESOURCE_IR = re.compile(r'@"?(?:llvm|dx\.op)\.|\btarget\("')


def tally(findings: Sequence[Finding]) -> list[Fragment]:
    """Count the findings by severity, as in "1 error · 2 notes"."""
    severities = [finding.severity for finding in findings]
    fragments = [
        fragment
        for severity in Severity
        if severity in severities
        for fragment in (
            (" · ", "muted"),
            (counted(severities.count(severity), severity), severity),
        )
    ]
    return fragments[1:] or [("no findings", "ok")]


def headline(finding: Finding, width: int) -> list[Row]:
    fragments = [
        (f"{finding.severity}[{finding.code}]", finding.severity),
        (": ", ""),
        *prose(finding.summary, "name"),
    ]
    return [Row(line) for line in wrap(fragments, width, 2)]


def fix_lines(finding: Finding) -> list[tuple[str, str]]:
    """Return each instruction with its word: `and` continues a fix, and `or` starts another."""
    return [
        ("and" if line_number else "or" if fix_number else "fix", instruction)
        for fix_number, fix in enumerate(finding.fixes)
        for line_number, instruction in enumerate(fix.instructions)
    ]


def fix_rows(finding: Finding, width: int, margin: int = 0) -> list[Row]:
    border: Fragment = " " * margin + "= " if margin else "", "border"
    return [
        row
        for word, line in fix_lines(finding)
        for row in paragraph(line, width, "", [border, (f"{word:>3}: ", "ok")])
    ]


def _by_line(locations: Sequence[Location]) -> list[list[Location]]:
    """Group the locations, so that a file is named once and a line is quoted once."""
    files: dict[str, dict[int, list[Location]]] = {}
    for location in locations:
        files.setdefault(location.span.file, {}).setdefault(location.span.line, []).append(location)
    return [
        list({(location.label, location.span.column): location for location in line}.values())
        for lines in files.values()
        for line in lines.values()
    ]


def finding_rows(finding: Finding, width: int) -> list[Row]:
    margin = max(len(str(location.span.line)) for location in finding.locations) + 1
    rows, file = headline(finding, width), None
    for line in _by_line(finding.locations[: 2 * SHOWN]):
        if (first := line[0].span).file != file:
            file, number = first.file, f":{first.line}" if first.line else ""
            number += f" (in {first.binary})" if first.binary else ""
            arrow: Fragment = " " * (margin - 1) + "--> ", "border"
            rows += map(Row, wrap([arrow, (file + number, "")], width, margin + 3))
        rows += _excerpt(line, finding.severity, margin, width)
    if len(finding.locations) > 2 * SHOWN:
        rows.append(folded(len(finding.locations) - 2 * SHOWN, "location"))
    if finding.comparison:
        gutter: Fragment = " " * margin + "| ", "border"
        rows += [
            Row([gutter]),
            *side_by_side_rows(finding.comparison, width, [gutter]),
            Row([gutter]),
        ]
    notes = [("why", cause) for cause in finding.causes if cause]
    if finding.quote:
        notes.append(finding.quote)
    equals: Fragment = " " * margin + "= ", "border"
    for name, text in notes:
        rows += paragraph(text, width, "", [equals, (f"{name}: ", "accent")])
    rows += fix_rows(finding, width, margin)
    if finding.reference:
        rows += paragraph(finding.reference, width, "muted", [equals, ("see: ", "muted")])
    return rows


def _excerpt(line: Sequence[Location], severity: str, margin: int, width: int) -> list[Row]:
    """Quote one line of source, and point at each of the locations on it."""
    gutter: Fragment = " " * margin + "| ", "border"
    room, first = width - margin - 2, line[0].span
    if not first.line:
        labels = (wrap([(location.label, severity)], room, 2) for location in line)
        return [Row([gutter, *fragments]) for label in labels for fragments in label]
    quoted = _quoted_line(first, room)
    rows = [Row([(f"{first.line:>{margin - 1}} ", "muted"), ("| ", "border"), *quoted[0]])]
    rows += [Row([gutter, *fragments]) for fragments in quoted[1:]]
    for location in line:
        indent, length = _underlined(location.span) if len(quoted) == 1 else (0, 1)
        if indent + length > room:
            indent, length = 0, 1
        carets: Fragment = " " * indent + "^" * length, severity
        label: Fragment = location.label, severity
        if width_of([carets, label]) < room or indent + length == 1:
            below = wrap([carets, (" ", ""), label], room, 2)
        else:
            below = [[carets], *wrap([label], room, 2)]
        rows += [Row([gutter, *fragments]) for fragments in below]
    return rows


def _quoted_line(span: Span, room: int) -> list[list[Fragment]]:
    source: list[Fragment] = [(span.first_line.strip(), "")]
    if _RESOURCE_IR.search(span.first_line):
        source = one_line(span.first_line)
    return wrap(fit(source, min(width_of(source), _LONGEST_SOURCE)), room, 4)


def _underlined(span: Span) -> tuple[int, int]:
    """Return the cells before a span on its quoted line, and the cells that it covers there."""
    if not span.column or _RESOURCE_IR.search(span.first_line):  # IR is quoted in short.
        return 0, 1
    before = span.first_line[: span.column - 1].lstrip()
    covered = span.quote.partition("\n")[0].rstrip()
    return width_of([(before, "")]), max(width_of([(covered, "")]), 1)


def findings_report(findings: Sequence[Finding], width: int) -> list[Row]:
    rows = [row for finding in findings for row in (*finding_rows(finding, width), Row())]
    return [*rows, Row(tally(findings))]
