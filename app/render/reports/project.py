"""Reports on a project: its pipelines, their findings, and what was not read or not checked."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum

from ....compiler.formats.occurrences import Occurrences, SharedError, SharedFinding, unread_files
from ....compiler.formats.reported import ReportedPipeline, ReportedProject
from ....compiler.prose import counted, listed
from ..rows import Fragment, Row, paragraph, table, wrap
from ..view import MARKS
from .findings import finding_rows, tally
from .layout import layout_report

_NAMED = 5
"""The most files that a note names. The JSON report names them all."""
_HINTS = {
    "UNLISTED": '; to fail on these, put unlisted = "error" in bindscope.toml',
    "GLSL": "; such a source is read if it has no binary beside it, and glslang is installed",
    "OTHER": "; Slang is read if it has no binary beside it, and slangc is installed",
}


def mark(loaded: ReportedPipeline) -> Fragment:
    """Return the glyph that stands before a pipeline in a list, which tells its gravest trouble."""
    if loaded.errors:
        return "? ", "error"
    if not loaded.findings:
        return "✓ ", "ok"
    severity = loaded.findings[0].severity
    return f"{MARKS[severity]} ", severity


def verdict(pipelines: Sequence[ReportedPipeline]) -> list[Fragment]:
    """Count the findings and unread files. If a file was not read, never say "no findings"."""
    occurrences = Occurrences(pipelines)
    findings = [shared.finding for shared in occurrences.findings(across_pipelines=True)]
    unread = len(unread_files((loaded, error) for loaded in pipelines for error in loaded.errors))
    parts = [tally(findings)] if findings or not unread else []
    if ignored := len(occurrences.findings(True, lambda loaded: loaded.ignored)):
        parts.append([(f"{ignored:,} ignored", "muted")])
    if unread:
        parts.append([(f"{counted(unread, 'file')} not read, and so not checked", "error")])
    return [fragment for part in parts for fragment in ((" · ", "muted"), *part)][1:]


def passed_over(skipped: Sequence[tuple[str, Enum]]) -> str:
    numbers = Counter(why for _, why in skipped)
    return listed(counted(number, why.value) for why, number in numbers.items())


def note_rows(project: ReportedProject, width: int) -> list[Row]:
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
    if macros := project.idle_macros:
        notes.append(f"no shader consults {listed(macros, _NAMED)}, so permuting changes nothing")
    return [row for note in notes for row in paragraph(note, width, "", [("note: ", "note")])]


def scope_rows(project: ReportedProject, width: int) -> list[Row]:
    return [*note_rows(project, width), *extent_rows(project, width)]


def extent_rows(project: ReportedProject, width: int) -> list[Row]:
    """Say how many shaders were read and how, and how many files were passed over."""
    pipelines, skipped = project.pipelines, project.skipped
    # The permutations of a pipeline have the same shaders.
    families = {loaded.family: loaded for loaded in pipelines if loaded.files}
    families |= {loaded.family: loaded for loaded in pipelines if loaded.stages}
    shaders = [stage for loaded in families.values() for stage in loaded.stages]
    ways = Counter((stage.language, stage.basis) for stage in shaders if stage.basis)
    lines = [
        f"{counted(number, f'{language} shader')} · {way}"
        for (language, way), number in ways.items()
    ]
    whole = f"{counted(len(families), 'pipeline')} of {counted(len(shaders), 'shader')}"
    if any(loaded.permutation for loaded in pipelines):
        whole += f", in {counted(sum(bool(loaded.files) for loaded in pipelines), 'permutation')}"
    lines.append(f"{whole} · passed over {passed_over(skipped)}" if skipped else whole)
    return [Row(part) for line in lines for part in wrap([(line, "muted")], width, 2)]


def heading(name: str, noun: str = "pipeline") -> Row:
    return Row([(f"{noun} ", "muted"), (name, "title")])


def unread_rows(loaded: ReportedPipeline, width: int) -> list[Row]:
    lead = [("not read: ", "error")]
    return [row for error in loaded.errors for row in paragraph(str(error), width, "", lead)]


def pipeline_rows(loaded: ReportedPipeline, width: int) -> list[Row]:
    """Draw a pipeline's read errors and findings, with an empty row after each."""
    parts = [
        unread_rows(loaded, width),
        *(finding_rows(finding, width) for finding in loaded.findings),
    ]
    return [row for part in parts if part for row in (*part, Row())]


def project_report(project: ReportedProject, width: int, shows_notes: bool) -> list[Row]:
    """Draw a project's report. Each error and finding stands once, under its first pipeline."""
    occurrences = Occurrences(project.pipelines)
    sections: dict[str, list[Row]] = {}
    for error in occurrences.errors():
        rows = sections.setdefault(error.pipelines[0].family, [])
        rows += [*_shared_error_rows(error, width), Row()]
    hidden = Counter[str]()
    for shared in occurrences.findings(across_pipelines=True):
        if shows_notes or shared.finding.is_fault:
            rows = sections.setdefault(shared.pipelines[0].family, [])
            rows += [*_shared_finding_rows(shared, width), Row()]
        else:
            hidden[shared.finding.code] += 1
    rows = []
    for loaded in project.pipelines:
        if section := sections.pop(loaded.family, None):
            noun = "pipeline" if loaded.files or loaded.errors else "all of"
            bases = (f"{stage.title} · {stage.basis}" for stage in loaded.stages if stage.basis)
            rows.append(heading(loaded.family, noun))
            rows += [*(Row([(line, "muted")]) for line in dict.fromkeys(bases)), *section]
    if hidden:
        numbers = ", ".join(f"{number:,} {code}" for code, number in hidden.most_common())
        rows += paragraph(f"{numbers}; --notes shows them", width, "", [("notes: ", "note")])
    return [*rows, *scope_rows(project, width), Row(verdict(project.pipelines))]


def _shared_finding_rows(shared: SharedFinding, width: int) -> list[Row]:
    rows = finding_rows(shared.finding, width)
    families = dict.fromkeys(loaded.family for loaded in shared.pipelines)
    if len(families) == 1:
        return rows
    margin = max(len(str(location.span.line)) for location in shared.finding.locations) + 1
    extent = f"{counted(len(shared.shaders), 'shader')} in {counted(len(families), 'pipeline')}"
    lead = [(" " * margin + "= ", "border"), ("affects: ", "accent")]
    return rows + paragraph(f"{extent}: {listed(families, _NAMED)}", width, "", lead)


def _shared_error_rows(shared: SharedError, width: int) -> list[Row]:
    first, *others = shared.errors
    remarks = {
        "also at": listed((f"{error.file}:{error.line}" for error in others), _NAMED),
        "stops": shared.files != [error.file for error in shared.errors]
        and f"{counted(len(shared.files), 'shader')}: {listed(shared.files, _NAMED)}",
        "when": shared.condition and f"It arises {shared.condition}.",
    }
    rows = paragraph(str(first), width, "", [("not read: ", "error")])
    for word, remark in remarks.items():
        if remark:
            rows += paragraph(remark, width, "", [("  = ", "border"), (f"{word}: ", "accent")])
    return rows


def project_layouts(project: ReportedProject, width: int) -> list[Row]:
    rows = []
    for loaded in project.pipelines:
        parts = [
            unread_rows(loaded, width),
            *(layout_report(trace, None) for trace in loaded.pipeline.traces),
        ]
        rows += [heading(loaded.name), *(row for part in parts if part for row in (*part, Row()))]
    return rows + scope_rows(project, width)


def project_list(project: ReportedProject, width: int) -> list[Row]:
    pipelines = project.pipelines
    lines = table(
        [[(loaded.name, "name"), (counted(len(loaded.files), "file"), "")] for loaded in pipelines]
    )
    rows = [
        Row([mark(loaded), *line, *verdict([loaded])])
        for loaded, line in zip(pipelines, lines, strict=True)
    ]
    return [*rows, Row(), *scope_rows(project, width), Row(verdict(pipelines))]
