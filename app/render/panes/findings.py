"""The Findings pane."""

from collections.abc import Sequence

from ....compiler.checks.finding import Finding
from ..reports.findings import finding_rows, headline
from ..rows import Content, Pick, PickKind, Row, folds, paragraph, window

_MOST = 60


def findings_list(findings: Sequence[Finding], chosen: int | None, width: int) -> Content:
    """Every finding's first line, and the whole of the chosen one."""
    if not findings:
        return Content("Findings", paragraph("No findings.", width, "ok"))
    shown = window(len(findings), chosen or 0, _MOST)
    above, below = folds(shown, len(findings), "finding", lambda at: Pick(PickKind.FINDING, at))
    rows: list[Row] = []
    for at in shown:
        own = finding_rows(findings[at], width) if at == chosen else headline(findings[at], width)
        rows += [
            Row(
                row.fragments,
                Pick(PickKind.FINDING, at),
                "plain-line" if n and at == chosen else "",
                at == chosen,
                at == chosen,
            )
            for n, row in enumerate(own)
        ]
        if at == chosen and at != shown[-1]:
            rows.append(Row())
    return Content("Findings", [*above, *rows, *below])
