"""Reports on a project: its pipelines, their findings, and what was not read or not checked."""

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
"""The most files that a note names. The JSON report names them all."""
_HINTS = {"UNLISTED": '; to fail on these, put unlisted = "error" in bindscope.toml'}


def mark(loaded: Reading) -> Fragment:
    if loaded.errors:
        return "? ", "error"
    role = loaded.findings[0].severity if loaded.findings else "ok"
    return _MARKS[role], role


def verdict(pipelines: Sequence[Reading]) -> list[Fragment]:
    """Count the findings and unread files. If a file was not read, never say "no findings"."""
    findings = [finding for loaded in pipelines for finding in loaded.findings]
    unread = len({str(error) for loaded in pipelines for error in loaded.errors})
    parts = [tally(findings)] if findings or not unread else []
    if ignored := sum(len(loaded.ignored) for loaded in pipelines):
        parts.append([(f"{ignored:,} ignored", "muted")])
    if unread:
        parts.append([(f"{counted(unread, 'file')} not read, and so not checked", "error")])
    return [fragment for part in parts for fragment in ((" · ", "muted"), *part)][1:]


def passed_over(skipped: Sequence[tuple[str, Enum]]) -> str:
    numbers = Counter(why for _, why in skipped)
    return listed(counted(number, why.value) for why, number in numbers.items())


def note_rows(project: Survey, width: int) -> list[Row]:
    """List what was passed over or left unpaired, which a clean verdict does not cover."""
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
    notes += [
        f"{ignore.origin}: ignoring {ignore} matches no finding" for ignore in project.idle_ignores
    ]
    return [row for note in notes for row in paragraph(note, width, "", [("note: ", "note")])]


def scope_rows(project: Survey, width: int) -> list[Row]:
    return [*note_rows(project, width), *extent_rows(project, width)]


def extent_rows(project: Survey, width: int) -> list[Row]:
    """Say how many shaders were read and how, and how many files were passed over."""
    pipelines, skipped = project.pipelines, project.skipped
    traces = [trace for loaded in pipelines for trace in loaded.pipeline.traces]
    ways = Counter(
        f"{trace.program.target.title} · {basis(trace)}" for trace in traces if basis(trace)
    )
    lines = [f"{counted(number, 'HLSL shader')} · {way}" for way, number in ways.items()]
    with_files = sum(bool(loaded.files) for loaded in pipelines)
    whole = f"{counted(with_files, 'pipeline')} of {counted(len(traces), 'shader')}"
    lines.append(f"{whole} · passed over {passed_over(skipped)}" if skipped else whole)
    return [Row(part) for line in lines for part in wrap([(line, "muted")], width, 2)]


def heading(name: str, noun: str = "pipeline") -> Row:
    return Row([(f"{noun} ", "muted"), (name, "title")])


def unread_rows(loaded: Reading, width: int) -> list[Row]:
    lead = [("not read: ", "error")]
    return [row for error in loaded.errors for row in paragraph(str(error), width, "", lead)]


def pipeline_rows(loaded: Reading, width: int) -> list[Row]:
    """Draw a pipeline's read errors and findings, with an empty row after each."""
    parts = [
        unread_rows(loaded, width),
        *(finding_rows(finding, width) for finding in loaded.findings),
    ]
    return [row for part in parts if part for row in (*part, Row())]


def project_report(project: Survey, width: int) -> list[Row]:
    rows = [
        row
        for loaded in project.pipelines
        if loaded.findings or loaded.errors
        for row in (
            heading(loaded.name, "pipeline" if loaded.files or loaded.errors else "all of"),
            *basis_rows(loaded.pipeline.traces),
            *pipeline_rows(loaded, width),
        )
    ]
    return [*rows, *scope_rows(project, width), Row(verdict(project.pipelines))]


def project_layouts(project: Survey, width: int) -> list[Row]:
    rows = []
    for loaded in project.pipelines:
        parts = [
            unread_rows(loaded, width),
            *(layout_report(trace, None) for trace in loaded.pipeline.traces),
        ]
        rows += [heading(loaded.name), *(row for part in parts if part for row in (*part, Row()))]
    return rows + scope_rows(project, width)


def project_list(project: Survey, width: int) -> list[Row]:
    pipelines = project.pipelines
    lines = table(
        [[(loaded.name, "name"), (counted(len(loaded.files), "file"), "")] for loaded in pipelines]
    )
    rows = [
        Row([mark(loaded), *line, *verdict([loaded])])
        for loaded, line in zip(pipelines, lines, strict=True)
    ]
    return [*rows, Row(), *scope_rows(project, width), Row(verdict(pipelines))]
