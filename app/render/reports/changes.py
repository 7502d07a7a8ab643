"""What differs between two layouts, and which findings came and went."""

from collections.abc import Sequence

from ....compiler.checks.finding import Finding
from ....compiler.queries.diff import ChangeKind, Difference
from ..rows import Pick, PickKind, Row, Span, folded, paragraph

_SIGNS = {
    ChangeKind.ADDED: ("+", "added"),
    ChangeKind.REMOVED: ("-", "removed"),
    ChangeKind.MOVED: ("→", "changed"),
    ChangeKind.RETYPED: ("~", "changed"),
}
_MOST = 100


def difference_rows(
    differences: Sequence[Difference],
    width: int,
    stage: int | None = None,
    selected: int | None = None,
    most: int = _MOST,
) -> list[Row]:
    rows = []
    for difference in differences[:most]:
        sign, role = _SIGNS[difference.change]
        lead: list[Span] = [(f"{sign} {difference.change:<8}", role)]
        new = difference.new
        pick, chosen = (
            new and Pick(PickKind.RESOURCE, new.id, stage),
            new is not None and new.id == selected,
        )
        rows += [
            Row(row.spans, pick or None, "", chosen, chosen)
            for row in paragraph(difference.reason, width, "", lead)
        ]
    if len(differences) > most:
        rows.append(folded(len(differences) - most, "change"))
    return rows


def agreement_rows(annotations: Sequence[str], width: int) -> list[Row]:
    rows = [row for line in annotations for row in paragraph(line, width, "", [("  • ", "muted")])]
    return [Row(), Row([("To make the two compilers agree", "title")]), *rows] if rows else []


def finding_changes(before: Sequence[Finding], after: Sequence[Finding], width: int) -> list[Row]:
    old, new = ({(f.code, *sorted(f.resources)): f for f in side} for side in (before, after))
    gone = [("✓ gone    ", "ok", f) for key, f in old.items() if key not in new]
    come = [("✗ new     ", f.severity, f) for key, f in new.items() if key not in old]
    return [
        row
        for word, role, finding in (gone + come)[:_MOST]
        for row in paragraph(
            f"{finding.severity}[{finding.code}]: {finding.summary}", width, "", [(word, role)]
        )
    ]
