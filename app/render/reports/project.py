"""What is said of a project as a whole, and of each pipeline in a line."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum
from typing import Protocol

from ....compiler.checks.finding import Finding
from ....compiler.errors import InputError
from ....compiler.pipeline import Pipeline
from ....compiler.prose import counted, listed
from ..rows import Row, Span, paragraph, table, wrap
from .basis import basis, basis_rows
from .findings import finding_rows, tally
from .layout import layout_report

_MARKS = {"error": "✗ ", "warning": "! ", "note": "· ", "ok": "✓ "}


class Reading(Protocol):
    """A pipeline of a project, as far as it could be read."""

    @property
    def name(self) -> str: ...
    @property
    def files(self) -> Sequence[str]: ...
    @property
    def pipeline(self) -> Pipeline: ...
    @property
    def errors(self) -> Sequence[InputError]: ...
    @property
    def findings(self) -> Sequence[Finding]: ...
    @property
    def ignored(self) -> int: ...


def mark(reading: Reading) -> Span:
    if reading.errors:
        return "? ", "error"
    role = reading.findings[0].severity if reading.findings else "ok"
    return _MARKS[role], role


def verdict(readings: Sequence[Reading]) -> list[Span]:
    """It never says "no findings" of what was not read."""
    findings = [finding for own in readings for finding in own.findings]
    unread = len({str(error) for own in readings for error in own.errors})
    parts = [tally(findings)] if findings or not unread else []
    if ignored := sum(own.ignored for own in readings):
        parts.append([(f"{ignored:,} ignored", "muted")])
    if unread:
        parts.append([(f"{counted(unread, 'file')} not read, and so not checked", "error")])
    return [span for part in parts for span in ((" · ", "muted"), *part)][1:]


def passed_over(skipped: Sequence[Enum]) -> str:
    return listed(counted(number, why.value) for why, number in Counter(skipped).items())


def extent_rows(readings: Sequence[Reading], skipped: Sequence[Enum], width: int) -> list[Row]:
    """What was read and how, and what was not."""
    traces = [trace for own in readings for trace in own.pipeline.traces]
    ways = Counter(f"{own.program.target.title} · {basis(own)}" for own in traces if basis(own))
    lines = [f"{counted(number, 'HLSL shader')} · {way}" for way, number in ways.items()]
    whole = f"{counted(len(readings), 'pipeline')} of {counted(len(traces), 'shader')}"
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


def project_report(readings: Sequence[Reading], skipped: Sequence[Enum], width: int) -> list[Row]:
    rows = [
        row
        for own in readings
        if own.findings or own.errors
        for row in (heading(own.name), *basis_rows(own.pipeline.traces), *reading_rows(own, width))
    ]
    return [*rows, *extent_rows(readings, skipped, width), Row(verdict(readings))]


def project_layouts(readings: Sequence[Reading], skipped: Sequence[Enum], width: int) -> list[Row]:
    rows = []
    for own in readings:
        parts = [unread_rows(own, width), *(layout_report(t, None) for t in own.pipeline.traces)]
        rows += [heading(own.name), *(row for part in parts if part for row in (*part, Row()))]
    return rows + extent_rows(readings, skipped, width)


def project_list(readings: Sequence[Reading], skipped: Sequence[Enum], width: int) -> list[Row]:
    lines = table([[(own.name, "name"), (counted(len(own.files), "file"), "")] for own in readings])
    rows = [
        Row([mark(own), *line, *verdict([own])]) for own, line in zip(readings, lines, strict=True)
    ]
    return [*rows, Row(), *extent_rows(readings, skipped, width), Row(verdict(readings))]
