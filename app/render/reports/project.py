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


def mark(loaded: Reading) -> Fragment:
    if loaded.errors:
        return "? ", "error"
    role = loaded.findings[0].severity if loaded.findings else "ok"
    return _MARKS[role], role


def verdict(pipelines: Sequence[Reading]) -> list[Fragment]:
    """It never says "no findings" of what was not read."""
    findings = [finding for own in pipelines for finding in own.findings]
    unread = len({str(error) for own in pipelines for error in own.errors})
    parts = [tally(findings)] if findings or not unread else []
    if ignored := sum(len(own.ignored) for own in pipelines):
        parts.append([(f"{ignored:,} ignored", "muted")])
    if unread:
        parts.append([(f"{counted(unread, 'file')} not read, and so not checked", "error")])
    return [fragment for part in parts for fragment in ((" · ", "muted"), *part)][1:]


def passed_over(skipped: Sequence[tuple[str, Enum]]) -> str:
    numbers = Counter(why for _, why in skipped)
    return listed(counted(number, why.value) for why, number in numbers.items())


def note_rows(project: Survey, width: int) -> list[Row]:
    """Names what a clean verdict does not vouch for."""
    skipped: dict[Enum, list[str]] = {}
    for file, why in project.skipped:
        skipped.setdefault(why, []).append(file)
    notes = [
        f"passed over {counted(len(files), why.value)}: {listed(files, _NAMED)}"
        + _HINTS.get(why.name, "")
        for why, files in skipped.items()
    ]
    if unpaired := project.unpaired:
        notes.append(
            f"checked {counted(len(unpaired), 'graphics stage')} against no other:"
            f" {listed(unpaired, _NAMED)}; a bindscope.toml can pair them"
        )
    notes += [f"{own.origin}: ignoring {own} matches no finding" for own in project.idle_ignores]
    return [row for note in notes for row in paragraph(note, width, "", [("note: ", "note")])]


def scope_rows(project: Survey, width: int) -> list[Row]:
    return [*note_rows(project, width), *extent_rows(project, width)]


def extent_rows(project: Survey, width: int) -> list[Row]:
    """How much was read and how, and how much was not."""
    pipelines, skipped = project.readings, project.skipped
    traces = [trace for own in pipelines for trace in own.pipeline.traces]
    ways = Counter(f"{own.program.target.title} · {basis(own)}" for own in traces if basis(own))
    lines = [f"{counted(number, 'HLSL shader')} · {way}" for way, number in ways.items()]
    with_files = sum(bool(own.files) for own in pipelines)
    whole = f"{counted(with_files, 'pipeline')} of {counted(len(traces), 'shader')}"
    lines.append(f"{whole} · passed over {passed_over(skipped)}" if skipped else whole)
    return [Row(part) for line in lines for part in wrap([(line, "muted")], width, 2)]


def heading(name: str) -> Row:
    return Row([("pipeline ", "muted"), (name, "title")])


def unread_rows(loaded: Reading, width: int) -> list[Row]:
    lead = [("not read: ", "error")]
    return [row for error in loaded.errors for row in paragraph(str(error), width, "", lead)]


def pipeline_rows(loaded: Reading, width: int) -> list[Row]:
    """Each part ends in an empty row."""
    parts = [unread_rows(loaded, width), *(finding_rows(own, width) for own in loaded.findings)]
    return [row for part in parts if part for row in (*part, Row())]


def project_report(project: Survey, width: int) -> list[Row]:
    rows = [
        row
        for own in project.readings
        if own.findings or own.errors
        for row in (heading(own.name), *basis_rows(own.pipeline.traces), *pipeline_rows(own, width))
    ]
    return [*rows, *scope_rows(project, width), Row(verdict(project.readings))]


def project_layouts(project: Survey, width: int) -> list[Row]:
    rows = []
    for own in project.readings:
        parts = [unread_rows(own, width), *(layout_report(t, None) for t in own.pipeline.traces)]
        rows += [heading(own.name), *(row for part in parts if part for row in (*part, Row()))]
    return rows + scope_rows(project, width)


def project_list(project: Survey, width: int) -> list[Row]:
    pipelines = project.readings
    lines = table(
        [[(own.name, "name"), (counted(len(own.files), "file"), "")] for own in pipelines]
    )
    rows = [
        Row([mark(own), *line, *verdict([own])]) for own, line in zip(pipelines, lines, strict=True)
    ]
    return [*rows, Row(), *scope_rows(project, width), Row(verdict(pipelines))]
