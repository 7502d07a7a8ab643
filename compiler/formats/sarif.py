"""Findings as SARIF, with all that GitHub's code scanning requires."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from ..checks.codes import CODES, Severity
from ..checks.finding import Finding, Location
from ..checks.members import SHOWN
from ..errors import InputError
from ..prose import listed, sentences
from .reports import Document

_WEIGHTS = {
    Severity.ERROR: "As it is, the shader cannot work.",
    Severity.WARNING: "The shader may run, but there is evidence of a mistake.",
    Severity.NOTE: "This is legal, and may well be meant.",
}
_MOST_RELATED = 100
"""GitHub shows no more."""


def sarif_document(findings: Sequence[Finding], version: str) -> Document:
    driver = {"name": "bindscope", "version": version, "rules": list(map(_rule, CODES))}
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": list(map(_result, findings)),
    }
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }


def _rule(code: str) -> Document:
    severity, meaning = CODES[code]
    described = f"{meaning} {_WEIGHTS[severity]}"
    advice = (
        "The alert names each resource concerned, says how it got its number, and gives a fix."
        f" If this is meant, run `bindscope check --ignore {code}`."
    )
    return {
        "id": code,
        "name": code.title().replace("-", ""),
        "shortDescription": {"text": meaning},
        "fullDescription": {"text": described},
        "help": {"text": f"{described} {advice}", "markdown": f"{described}\n\n{advice}"},
        "defaultConfiguration": {"level": severity},
    }


def _result(finding: Finding) -> Document:
    """GitHub shows a related location only if the message links to it."""
    related = list(enumerate(finding.locations[1 : _MOST_RELATED + 1], 1))
    links = listed((_link(at.label, id) for id, at in related), SHOWN)
    fix = finding.fix and f"Fix: {'; '.join(finding.fix.splitlines())}."
    text = sentences(_escaped(sentences(finding.message, fix)), links and f"See also {links}.")
    return {
        "ruleId": finding.code,
        "ruleIndex": list(CODES).index(finding.code),
        "level": finding.severity,
        "message": {"text": text},
        "locations": [_location(finding.locations[0])],
        "relatedLocations": [{"id": id, **_location(at)} for id, at in related],
    }


def notification(error: InputError) -> Document:
    """Of a file that could not be read."""
    at = _location(Location(error.file, error.line, "not read", "", 0))
    return {"level": "error", "message": {"text": _escaped(error.message)}, "locations": [at]}


def _escaped(text: str) -> str:
    """To SARIF, `[a](b)` is a link and `{0}` a placeholder."""
    return text.replace("](", "\\](").replace("{", "{{").replace("}", "}}")


def _link(label: str, id: int) -> str:
    text = re.sub(r"[\\\[\]]", r"\\\g<0>", label).replace("{", "{{").replace("}", "}}")
    return f"[{text}]({id})"


def _location(location: Location) -> Document:
    path = Path(location.file)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    return {
        "physicalLocation": {"artifactLocation": {"uri": uri}, "region": _region(location)},
        "message": {"text": _escaped(location.label)},
    }


def _region(location: Location) -> Document:
    """The line less its indent. A binary has no lines, so its start stands for it."""
    line, source = location.line or 1, location.source.rstrip()
    start = len(source) - len(source.lstrip()) + 1
    end = max(len(source), start) + 1
    return {"startLine": line, "startColumn": start, "endLine": line, "endColumn": end}
