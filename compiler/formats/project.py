"""Writes the JSON and SARIF of a project, in which each entry also names its pipeline."""

import json
from collections.abc import Iterable, Sequence

from ..diff.projects import ModuleChanges, ProjectModule
from .layout import SCHEMA, layout_entry, read_modules
from .occurrences import Occurrences, SharedFinding
from .reported import ReportedPipeline, ReportedProject
from .reports import Document, diff_document, finding_entry
from .sarif import notification, sarif_document


def pipelines_entry(pipelines: Iterable[ReportedPipeline]) -> list[Document]:
    return list(map(_pipeline, pipelines))


def _pipeline(loaded: ReportedPipeline) -> Document:
    error = "\n".join(map(str, loaded.errors)) or None
    entry: Document = {"name": loaded.name, "files": loaded.files, "error": error}
    if loaded.permutation:
        entry["permutation"] = dict(loaded.permutation)
    return entry


def _where(shared: SharedFinding) -> Document:
    """Name the pipeline of a finding, and each permutation of that pipeline that has it."""
    permutations = [dict(loaded.permutation) for loaded in shared.pipelines if loaded.permutation]
    where: Document = {"pipeline": shared.pipelines[0].name}
    return where | {"permutations": permutations} if permutations else where


def project_findings(project: ReportedProject) -> Document:
    findings = [
        finding_entry(shared.finding) | _where(shared)
        for shared in Occurrences(project.pipelines).findings(across_pipelines=False)
    ]
    return {
        "schema": SCHEMA,
        "findings": findings,
        "pipelines": pipelines_entry(project.pipelines),
        "skipped": [{"file": file, "reason": why.name.lower()} for file, why in project.skipped],
        "unpaired": project.unpaired,
        "unmatched_ignores": list(map(str, project.idle_ignores)),
        "unconsulted_macros": project.idle_macros,
    }


def project_sarif(pipelines: Sequence[ReportedPipeline], version: str) -> Document:
    """Build the SARIF document for the findings of a whole project.

    A file that could not be read is a notification from the tool, and not a result.
    """
    findings = Occurrences(pipelines).findings(across_pipelines=False)
    document = sarif_document([shared.finding for shared in findings], version)
    (run,) = document["runs"]
    for result, shared in zip(run["results"], findings, strict=True):
        result["properties"] = _where(shared)
    errors = {(loaded.family, str(error)): error for loaded in pipelines for error in loaded.errors}
    failures = list(map(notification, errors.values()))
    run["invocations"] = [
        {"executionSuccessful": not failures, "toolExecutionNotifications": failures}
    ]
    return document


def project_layout(pipelines: Sequence[ReportedPipeline]) -> Document:
    modules = [
        {"pipeline": loaded.name, "entry": trace.program.options.entry} | layout_entry(trace)
        for loaded in pipelines
        for trace in loaded.pipeline.traces
    ]
    return {"schema": SCHEMA, "modules": modules, "pipelines": pipelines_entry(pipelines)}


def read_lock(text: bytes, file: str) -> list[ProjectModule]:
    """Read every module of a saved `layout --json`, whether of a project or of some files."""
    modules = read_modules(text, file)
    return [
        ProjectModule(str(entry.get("pipeline") or ""), name, str(entry.get("entry") or ""), saved)
        for (name, saved), entry in zip(modules, json.loads(text)["modules"], strict=True)
    ]


def project_changes(
    changes: Iterable[ModuleChanges], pipelines: Sequence[ReportedPipeline]
) -> Document:
    entries, annotations = [], list[str]()
    for module, _, differences, to_agree in changes:
        where = {"pipeline": module.pipeline or None, "file": module.file}
        entries += [entry | where for entry in diff_document(differences)["changes"]]
        annotations += to_agree
    document = diff_document([], list(dict.fromkeys(annotations))) | {"changes": entries}
    return document | {"pipelines": pipelines_entry(pipelines)} if pipelines else document
