"""The documents of a whole project: each is a pipeline's, with the pipeline named in it."""

import json
from collections.abc import Iterable, Sequence

from ..diff.projects import Module, ModuleChanges
from .layout import SCHEMA, layout_entry, read_modules
from .reports import Document, diff_document, findings_document
from .sarif import notification, sarif_document
from .survey import Reading, Survey


def pipelines_entry(readings: Iterable[Reading]) -> list[Document]:
    return [
        {"name": own.name, "files": own.files, "error": "\n".join(map(str, own.errors)) or None}
        for own in readings
    ]


def project_findings(survey: Survey) -> Document:
    findings = [
        entry | {"pipeline": own.name}
        for own in survey.readings
        for entry in findings_document(own.findings)["findings"]
    ]
    return {
        "schema": SCHEMA,
        "findings": findings,
        "pipelines": pipelines_entry(survey.readings),
        "skipped": [{"file": file, "reason": why.name.lower()} for file, why in survey.skipped],
        "unpaired": survey.unpaired,
        "unmatched_ignores": list(map(str, survey.idle_ignores)),
    }


def project_sarif(readings: Sequence[Reading], version: str) -> Document:
    """A file that was not read is the tool's failure, and no result."""
    found = [(own.name, finding) for own in readings for finding in own.findings]
    document = sarif_document([finding for _, finding in found], version)
    (run,) = document["runs"]
    for result, (name, _) in zip(run["results"], found, strict=True):
        result["properties"] = {"pipeline": name}
    failures = [notification(error) for own in readings for error in own.errors]
    run["invocations"] = [
        {"executionSuccessful": not failures, "toolExecutionNotifications": failures}
    ]
    return document


def project_layout(readings: Sequence[Reading]) -> Document:
    modules = [
        {"pipeline": own.name, "entry": trace.program.options.entry} | layout_entry(trace)
        for own in readings
        for trace in own.pipeline.traces
    ]
    return {"schema": SCHEMA, "modules": modules, "pipelines": pipelines_entry(readings)}


def read_lock(text: bytes, file: str) -> list[Module]:
    """Every module of a saved `layout --json`, be it of a project or of some files."""
    modules = read_modules(text, file)
    return [
        Module(str(entry.get("pipeline") or ""), name, str(entry.get("entry") or ""), saved)
        for (name, saved), entry in zip(modules, json.loads(text)["modules"], strict=True)
    ]


def project_changes(changes: Iterable[ModuleChanges], readings: Sequence[Reading]) -> Document:
    entries, annotations = [], list[str]()
    for module, _, differences, to_agree in changes:
        where = {"pipeline": module.pipeline or None, "file": module.file}
        entries += [entry | where for entry in diff_document(differences)["changes"]]
        annotations += to_agree
    document = diff_document([], list(dict.fromkeys(annotations))) | {"changes": entries}
    return document | {"pipelines": pipelines_entry(readings)} if readings else document
