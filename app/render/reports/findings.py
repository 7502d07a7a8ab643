"""Findings in the manner of rustc: the verdict, the lines concerned, the cause and the fix."""

import re
from collections.abc import Sequence

from ....compiler.checks.codes import Severity
from ....compiler.checks.finding import Finding, Location
from ....compiler.checks.members import SHOWN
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

_LONGEST_SOURCE = 200
_RESOURCE_IR = re.compile(r'@"?(?:llvm|dx\.op)\.|\btarget\("')


def tally(findings: Sequence[Finding]) -> list[Fragment]:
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
    """Each with its word: the parts of one fix are joined by `and`, and `or` starts another."""
    lines = []
    for number, line in enumerate(finding.fix.splitlines()):
        said = re.match(r"(and|or),? ", line)
        word = said[1] if said else "and" if number else "fix"
        lines.append((word, line[said.end() :] if said else line))
    return lines


def fix_rows(finding: Finding, width: int, margin: int = 0) -> list[Row]:
    border: Fragment = " " * margin + "= " if margin else "", "border"
    return [
        row
        for word, line in fix_lines(finding)
        for row in paragraph(line, width, "", [border, (f"{word:>3}: ", "ok")])
    ]


def _by_line(locations: Sequence[Location]) -> list[list[Location]]:
    """So that a line is quoted once, whatever is said of it, and a file is named once."""
    files: dict[str, dict[int, list[Location]]] = {}
    for at in locations:
        files.setdefault(at.file, {}).setdefault(at.line, []).append(at)
    return [
        list({at.label: at for at in line}.values())
        for lines in files.values()
        for line in lines.values()
    ]


def finding_rows(finding: Finding, width: int) -> list[Row]:
    margin = max(len(str(location.line)) for location in finding.locations) + 1
    rows, file = headline(finding, width), None
    for line in _by_line(finding.locations[: 2 * SHOWN]):
        if (first := line[0]).file != file:
            file, number = first.file, f":{first.line}" if first.line else ""
            arrow: Fragment = " " * (margin - 1) + "--> ", "border"
            rows += map(Row, wrap([arrow, (file + number, "")], width, margin + 3))
        rows += _excerpt(line, finding.severity, margin, width)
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


def _excerpt(line: Sequence[Location], severity: str, margin: int, width: int) -> list[Row]:
    location = line[0]
    gutter: Fragment = (" " * margin + "| ", "border")
    source: list[Fragment] = [(location.source.strip(), "")]
    if _RESOURCE_IR.search(location.source):
        source = one_line(location.source)
    source = fit(source, min(width_of(source), _LONGEST_SOURCE))
    first, *rest = wrap(source, width - margin - 2, 4)
    number: Fragment = f"{location.line:>{margin - 1}} ", "muted"
    quoted = [Row([number, ("| ", "border"), *first])] if location.line else []
    caret: Fragment = "^ " if location.line else "", severity
    for at in line:
        rest += wrap([caret, (at.label, severity)], width - margin - 2, 2)
    return quoted + [Row([gutter, *fragments]) for fragments in rest]


def findings_report(findings: Sequence[Finding], width: int) -> list[Row]:
    rows = [row for finding in findings for row in (*finding_rows(finding, width), Row())]
    return [*rows, Row(tally(findings))]
