"""Steps, findings and differences as JSON, and findings as SARIF."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..compiler.checks.codes import CODES
from ..compiler.checks.finding import Finding, Location
from ..compiler.diff import Difference
from ..compiler.documents import SCHEMA
from ..compiler.prose import sentences
from ..compiler.trace import Trace

Document = dict[str, Any]


def steps_document(trace: Trace) -> Document:
    steps = [
        {
            "number": number,
            "phase": step.phase,
            "rule": step.rule,
            "title": step.title,
            "reason": step.reason,
            "evidence": step.evidence,
            "edits": [
                {
                    "line": trace.shader.module.lines[edit.anchor],
                    "old": edit.old or None,
                    "new": edit.new or None,
                }
                for edit in step.edits
            ],
            "output": [code + f"  ; {note}" * bool(note) for code, note in excerpt.lines]
            if (excerpt := step.excerpt)
            else [],
        }
        for number, step in enumerate(trace.steps, 1)
    ]
    return {
        "schema": SCHEMA,
        "file": trace.file,
        "target": trace.target,
        "error": trace.error,
        "steps": steps,
    }


def findings_document(findings: Sequence[Finding]) -> Document:
    entries = [
        {
            "code": finding.code,
            "severity": finding.severity,
            "message": finding.message,
            "resources": list(finding.resources),
            "locations": [
                {"file": at.file, "line": at.line or None, "label": at.label}
                for at in finding.locations
            ],
            "fix": finding.fix,
        }
        for finding in findings
    ]
    return {"schema": SCHEMA, "findings": entries}


def diff_document(differences: Sequence[Difference]) -> Document:
    changes = [
        {
            "name": d.name,
            "change": d.change,
            "reason": d.reason,
            "old": d.old and d.old.place,
            "new": d.new and d.new.place,
        }
        for d in differences
    ]
    return {"schema": SCHEMA, "changes": changes}


def sarif_document(findings: Sequence[Finding], version: str) -> Document:
    rules = [
        {
            "id": code,
            "shortDescription": {"text": meaning},
            "defaultConfiguration": {"level": severity},
        }
        for code, (severity, meaning) in CODES.items()
    ]
    results = [
        {
            "ruleId": finding.code,
            "ruleIndex": list(CODES).index(finding.code),
            "level": finding.severity,
            "message": _message(sentences(finding.message, finding.fix and f"Fix: {finding.fix}")),
            "locations": [_location(finding.locations[0])],
            "relatedLocations": [
                {"id": id, **_location(at)} for id, at in enumerate(finding.locations[1:], 1)
            ],
        }
        for finding in findings
    ]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [
            {
                "tool": {"driver": {"name": "bindscope", "version": version, "rules": rules}},
                "results": results,
            }
        ],
    }


def _message(text: str) -> Document:
    """To SARIF, `[a](b)` is a link and `{0}` a placeholder."""
    return {"text": text.replace("](", "\\](").replace("{", "{{").replace("}", "}}")}


def _location(location: Location) -> Document:
    path = Path(location.file)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    region = {"region": {"startLine": location.line}} if location.line else {}
    return {
        "physicalLocation": {"artifactLocation": {"uri": uri}, **region},
        "message": _message(location.label),
    }
