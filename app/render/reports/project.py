"""What is said of a project as a whole, and of each pipeline in a line."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum

from ....compiler.formats.survey import Reading, Survey
from ....compiler.prose import counted, listed
from ..rows import Fragment, Row, paragraph, table, wrap
from .basis import basis, basis_rows
from .findings import finding_rows, tally
from .layout import layout_report

_MARKS = {"error": "✗ ", "warning": "! ", "note": "· ", "ok": "✓ "}
_NAMED = 5
"""How many files a note names. JSON has them all."""
_HINTS = {"UNLISTED": '; to fail on these, put unlisted = "error" in bindscope.toml'}


def mark(reading: Reading) -> Fragment:
    if reading.errors:
        return "? ", "error"
    role = reading.findings[0].severity if reading.findings else "ok"
    return _MARKS[role], role


def verdict(readings: Sequence[Reading]) -> list[Fragment]:
    """It never says "no findings" of what was not read."""
    findings = [finding for own in readings for finding in own.findings]
    unread = len({str(error) for own in readings for error in own.errors})
    parts = [tally(findings)] if findings or not unread else []
    if ignored := sum(len(own.ignored) for own in readings):
        parts.append([(f"{ignored:,} ignored", "muted")])
    if unread:
        parts.append([(f"{counted(unread, 'file')} not read, and so not checked", "error")])
    return [fragment for part in parts for fragment in ((" · ", "muted"), *part)][1:]


def passed_over(skipped: Sequence[tuple[str, Enum]]) -> str:
    numbers = Counter(why for _, why in skipped)
    return listed(counted(number, why.value) for why, number in numbers.items())


def note_rows(survey: Survey, width: int) -> list[Row]:
    """Names what a clean verdict does not vouch for."""
    skipped: dict[Enum, list[str]] = {}
    for file, why in survey.skipped:
        skipped.setdefault(why, []).append(file)
    notes = [
        f"passed over {counted(len(files), why.value)}: {listed(files, _NAMED)}"
        + _HINTS.get(why.name, "")
        for why, files in skipped.items()
    ]
    if unpaired := survey.unpaired:
        notes.append(
            f"checked {counted(len(unpaired), 'graphics stage')} against no other:"
            f" {listed(unpaired, _NAMED)}; a bindscope.toml can pair them"
        )
    notes += [f"{own.origin}: ignoring {own} matches no finding" for own in survey.idle_ignores]
    return [row for note in notes for row in paragraph(note, width, "", [("note: ", "note")])]


def scope_rows(survey: Survey, width: int) -> list[Row]:
    return [*note_rows(survey, width), *extent_rows(survey, width)]


def extent_rows(survey: Survey, width: int) -> list[Row]:
    """How much was read and how, and how much was not."""
    readings, skipped = survey.readings, survey.skipped
    traces = [trace for own in readings for trace in own.pipeline.traces]
    ways = Counter(f"{own.program.target.title} · {basis(own)}" for own in traces if basis(own))
    lines = [f"{counted(number, 'HLSL shader')} · {way}" for way, number in ways.items()]
    pipelines = sum(bool(own.files) for own in readings)
    whole = f"{counted(pipelines, 'pipeline')} of {counted(len(traces), 'shader')}"
    lines.append(f"{whole} · passed over {passed_over(skipped)}" if skipped else whole)
    return [Row(part) for line in lines for part in wrap([(line, "muted")], width, 2)]


def heading(name: str) -> Row:
    return Row([("pipeline ", "muted"), (name, "title")])


def unread_rows(reading: Reading, width: int) -> list[Row]:
    lead = [("not read: ", "error")]
    return [row for error in reading.errors for row in paragraph(str(error), width, "", lead)]


def reading_rows(reading: Reading, width: int) -> list[Row]:
    """Each part ends in an empty row."""
    parts = [unread_rows(reading, width), *(finding_rows(own, width) for own in reading.findings)]
    return [row for part in parts if part for row in (*part, Row())]


def project_report(survey: Survey, width: int) -> list[Row]:
    rows = [
        row
        for own in survey.readings
        if own.findings or own.errors
        for row in (heading(own.name), *basis_rows(own.pipeline.traces), *reading_rows(own, width))
    ]
    return [*rows, *scope_rows(survey, width), Row(verdict(survey.readings))]


def project_layouts(survey: Survey, width: int) -> list[Row]:
    rows = []
    for own in survey.readings:
        parts = [unread_rows(own, width), *(layout_report(t, None) for t in own.pipeline.traces)]
        rows += [heading(own.name), *(row for part in parts if part for row in (*part, Row()))]
    return rows + scope_rows(survey, width)


def project_list(survey: Survey, width: int) -> list[Row]:
    readings = survey.readings
    lines = table([[(own.name, "name"), (counted(len(own.files), "file"), "")] for own in readings])
    rows = [
        Row([mark(own), *line, *verdict([own])]) for own, line in zip(readings, lines, strict=True)
    ]
    return [*rows, Row(), *scope_rows(survey, width), Row(verdict(readings))]
