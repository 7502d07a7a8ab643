"""Folds the notes that say the same of several bindings or stages into one note."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter

from ..prose import listed
from .finding import Finding
from .members import SHOWN


def folded(findings: Iterable[Finding]) -> list[Finding]:
    """Fold the notes that have one topic. Errors and warnings always stay apart."""
    groups: dict[object, list[Finding]] = {}
    for number, finding in enumerate(findings):
        topic = finding.code, "" if finding.rule.plural else finding.summary, finding.goal is None
        groups.setdefault(number if finding.is_fault else topic, []).append(finding)
    return [_fold(notes) if len(notes) > 1 else notes[0] for notes in groups.values()]


def _fold(notes: Sequence[Finding]) -> Finding:
    first = notes[0]
    summary, advice = first.summary, first.advice
    places = sorted({note.place for note in notes if note.place}, key=attrgetter("rank"))
    if len(places) > 1 and first.rule.plural:
        summary, *advice = (
            template.format(places=listed(map(str, places))) for template in first.rule.plural
        )
    return replace(
        first,
        summary=summary,
        resources=list(dict.fromkeys(name for note in notes for name in note.resources)),
        locations=list(dict.fromkeys(location for note in notes for location in note.locations)),
        causes=list(dict.fromkeys(cause for note in notes for cause in note.causes))[:SHOWN],
        advice=advice,
        parts=notes,
    )
