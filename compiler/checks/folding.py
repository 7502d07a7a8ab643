"""Folds the notes that say the same of several bindings or stages into one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..prose import listed
from .finding import Finding, Remedy, Severity
from .members import SHOWN
from .remedies import combined

_PLURALS = {
    "combined-image-sampler": (
        "{places} each hold an image and a sampler",
        "give {places} the type VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER",
    ),
    "compatible-alias": (
        "{places} each hold several views of one resource",
        "nothing, if the names on each binding are meant to see one resource",
    ),
    "runtime-array-not-last": (
        "the runtime arrays at {places} each lie below another binding of their set",
        "give {places} a fixed descriptorCount in the set layout",
    ),
}
"""The summary and the fix of a note that is about several places."""


def folded(findings: Iterable[Finding]) -> list[Finding]:
    groups: dict[object, list[Finding]] = {}
    for number, finding in enumerate(findings):
        topic = "" if finding.code in _PLURALS else finding.summary
        kind = finding.code, topic, bool(finding.remedy.changes)
        key = kind if finding.severity == Severity.NOTE else number
        groups.setdefault(key, []).append(finding)
    return [_fold(notes) if len(notes) > 1 else notes[0] for notes in groups.values()]


def _fold(notes: Sequence[Finding]) -> Finding:
    first = notes[0]
    summary, remedy = first.summary, combined([note.remedy for note in notes])
    places = sorted({note.place for note in notes if note.place}, key=lambda place: place.rank)
    if len(places) > 1:
        summary, fix = (
            text.format(places=listed(map(str, places))) for text in _PLURALS[first.code]
        )
        remedy = remedy if remedy.changes else Remedy(fix)
    return replace(
        first,
        summary=summary,
        resources=list(dict.fromkeys(name for note in notes for name in note.resources)),
        locations=list(dict.fromkeys(at for note in notes for at in note.locations)),
        causes=list(dict.fromkeys(cause for note in notes for cause in note.causes))[:SHOWN],
        remedy=remedy,
    )
