"""Draws the Findings pane."""

from collections.abc import Sequence
from functools import partial

from ....compiler.checks.finding import Finding
from ..reports.findings import finding_rows, headline
from ..rows import Content, Pick, PickKind, Row, folds, paragraph, window

_MOST_LISTED = 60
_MEASURED = 4
"""The pane is as tall as the tallest of this many findings needs, so that it holds its height."""


def findings_height(findings: Sequence[Finding], selected: int | None, width: int) -> int:
    """Return the rows that show any of the first findings, or the selected finding, whole."""
    first = findings[:_MEASURED]
    heights = [len(findings_list(first, whole, width).rows) for whole in range(len(first) or 1)]
    if selected is not None and selected >= _MEASURED:
        heights.append(len(finding_rows(findings[selected], width)))
    return max(heights)


def findings_list(findings: Sequence[Finding], selected: int | None, width: int) -> Content:
    """List the headline of each finding. Show the selected finding whole, or else the first."""
    if not findings:
        return Content("Findings", paragraph("No findings.", width, "ok"))
    whole, is_marked = selected or 0, selected is not None
    shown = window(len(findings), whole, _MOST_LISTED)
    above, below = folds(shown, len(findings), "finding", partial(Pick, PickKind.FINDING))
    rows: list[Row] = []
    for position in shown:
        finding, pick = findings[position], Pick(PickKind.FINDING, position)
        if position != whole:
            rows += [Row(row.fragments, pick) for row in headline(finding, width)]
            continue
        rows += [
            Row(row.fragments, pick, "plain-line" if number else "", is_marked, anchor=True)
            for number, row in enumerate(finding_rows(finding, width))
        ]
        if position != shown[-1]:
            rows.append(Row())
    return Content("Findings", [*above, *rows, *below])
