"""Findings as SARIF, for code scanning."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from ..checks.codes import CODES
from ..checks.finding import Finding, Location
from ..prose import sentences
from .reports import Document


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
