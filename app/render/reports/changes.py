"""Reports the differences between two layouts, and the findings that came and went."""

from collections.abc import Sequence

from ....compiler.checks.finding import Finding, Severity
from ....compiler.diff.layouts import ChangeKind, Difference
from ....compiler.diff.projects import ModuleChanges, Pair
from ....compiler.prose import counted
from ..rows import Fragment, Pick, PickKind, Row, folded, paragraph
from ..view import MARKS

_SIGNS = {
    ChangeKind.ADDED: ("+", "added"),
    ChangeKind.REMOVED: ("-", "removed"),
    ChangeKind.MOVED: ("→", "changed"),
    ChangeKind.RETYPED: ("~", "changed"),
}
_MOST_CHANGES = 100


def difference_rows(
    differences: Sequence[Difference],
    width: int,
    stage: int | None = None,
    selected: int | None = None,
    most: int = _MOST_CHANGES,
) -> list[Row]:
    rows = []
    for difference in differences[:most]:
        sign, role = _SIGNS[difference.change]
        lead: list[Fragment] = [(f"{sign} {difference.change:<8}", role)]
        new = difference.new
        pick = Pick(PickKind.RESOURCE, new.id, stage) if new else None
        is_selected = new is not None and new.id == selected
        rows += [
            Row(row.fragments, pick, "", is_selected, is_selected)
            for row in paragraph(difference.reason, width, "", lead)
        ]
    if len(differences) > most:
        rows.append(folded(len(differences) - most, "change"))
    return rows


def agreement_rows(annotations: Sequence[str], width: int) -> list[Row]:
    rows = [row for line in annotations for row in paragraph(line, width, "", [("  • ", "muted")])]
    return [Row(), Row([("To make the two compilers agree", "title")]), *rows] if rows else []


def project_changes_report(
    changes: Sequence[ModuleChanges], pairs: Sequence[Pair], unread_files: int, width: int
) -> list[Row]:
    """List the differences of each module that changed, and then count what was compared."""
    rows: list[Row] = []
    for (pipeline, file, entry, _), remark, differences, _ in changes:
        title = " · ".join(filter(None, [pipeline, f"{file} ({entry})" if entry else file, remark]))
        rows.append(Row([(title, "title")]))
        rows += [*difference_rows(differences, width, most=len(differences)), Row()]
    compared = sum(all(module.side is not None for module in pair if module) for pair in pairs)
    total = sum(len(module.differences) for module in changes)
    verdict = [
        (counted(total, "change"), "changed") if total else ("no changes", "ok"),
        (f" in {counted(compared, 'shader')}", ""),
    ]
    if unread_files:
        not_read = f"{counted(unread_files, 'file')} not read, and so not compared"
        verdict += [(" · ", "muted"), (not_read, "error")]
    annotations = list(dict.fromkeys(line for module in changes for line in module.annotations))
    return [*rows, Row(verdict), *agreement_rows(annotations, width)]


def finding_changes(before: Sequence[Finding], after: Sequence[Finding], width: int) -> list[Row]:
    """List the findings that are gone, and then those that are new or now read differently."""
    old, new = (
        {(finding.code, *sorted(finding.resources)): finding for finding in side}
        for side in (before, after)
    )
    gone = [finding for key, finding in old.items() if key not in new][:_MOST_CHANGES]
    entries: list[tuple[Fragment, Finding]] = []
    for finding in [finding for key, finding in new.items() if key not in old][:_MOST_CHANGES]:
        earlier = next((candidate for candidate in gone if _persists(candidate, finding)), None)
        if earlier is None:
            entries.append(((f"{MARKS[finding.severity]} new     ", finding.severity), finding))
            continue
        gone.remove(earlier)
        if earlier.summary != finding.summary:
            entries.append((("~ now     ", "changed"), finding))
    entries[:0] = ((("✓ gone    ", "ok"), finding) for finding in gone)
    return [
        row
        for lead, finding in entries[:_MOST_CHANGES]
        for row in paragraph(
            f"{finding.severity}[{finding.code}]: {finding.summary}", width, "", [lead]
        )
    ]


def _persists(old: Finding, new: Finding) -> bool:
    """Return whether two findings are the same finding, though some of its resources changed.

    They need the same code, and either the same summary or shared resources: one for a note, and
    two for an error or a warning.
    """
    shared = len(set(old.resources) & set(new.resources))
    is_alike = old.summary == new.summary or shared >= (1 if old.severity == Severity.NOTE else 2)
    return old.code == new.code and is_alike
