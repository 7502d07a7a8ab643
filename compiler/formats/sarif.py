"""Writes findings as SARIF, with all that GitHub's code scanning requires."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from ..checks.catalog import RULES
from ..checks.finding import Finding, Location, Rule, Severity
from ..checks.members import SHOWN
from ..errors import InputError
from ..model.span import Span
from ..prose import listed, sentences
from .reports import Document

_CONSEQUENCES = {
    Severity.ERROR: "As it is, the shader cannot work.",
    Severity.WARNING: "The shader may run, but there is evidence of a mistake.",
    Severity.NOTE: "This is legal, and may well be meant.",
}
_MOST_RELATED = 100
"""How many related locations GitHub shows."""


def sarif_document(findings: Sequence[Finding], version: str) -> Document:
    driver = {"name": "bindscope", "version": version, "rules": list(map(_rule, RULES.values()))}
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


def _rule(rule: Rule) -> Document:
    code, severity, meaning = rule.code, rule.severity, rule.meaning
    described = f"{meaning} {_CONSEQUENCES[severity]}"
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
    """Convert a finding. Its message links to each related location, or GitHub hides those."""
    related = list(enumerate(finding.locations[1 : _MOST_RELATED + 1], 1))
    links = listed((_link(location.label, id) for id, location in related), SHOWN)
    instructions = "; ".join(finding.fix.splitlines())
    fix = instructions and f"Fix: {instructions}."
    text = sentences(_escaped(sentences(finding.message, fix)), links and f"See also {links}.")
    return {
        "ruleId": finding.code,
        "ruleIndex": list(RULES).index(finding.code),
        "level": finding.severity,
        "message": {"text": text},
        "locations": [_location(finding.locations[0])],
        "relatedLocations": [{"id": id, **_location(location)} for id, location in related],
    }


def notification(error: InputError) -> Document:
    """Describe a file that could not be read."""
    location = _location(Location(Span(error.file, error.line), "not read", 0))
    return {"level": "error", "message": {"text": _escaped(error.message)}, "locations": [location]}


def _escaped(text: str) -> str:
    """Escape text, since SARIF reads `[a](b)` as a link and `{0}` as a placeholder."""
    return text.replace("](", "\\](").replace("{", "{{").replace("}", "}}")


def _link(label: str, id: int) -> str:
    text = re.sub(r"[\\\[\]]", r"\\\g<0>", label).replace("{", "{{").replace("}", "}}")
    return f"[{text}]({id})"


def _location(location: Location) -> Document:
    path = Path(location.span.file)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    return {
        "physicalLocation": {"artifactLocation": {"uri": uri}, "region": _region(location.span)},
        "message": {"text": _escaped(location.label)},
    }


def _region(span: Span) -> Document:
    """Convert a span to a SARIF region.

    A span without columns covers its line after the indent. In a binary, the region is the first
    character.
    """
    if span.column:
        return {
            "startLine": span.line,
            "startColumn": span.column,
            "endLine": span.end_line,
            "endColumn": span.end_column,
        }
    line, source = span.line or 1, span.first_line.rstrip()
    start = len(source) - len(source.lstrip()) + 1
    end = max(len(source), start) + 1
    return {"startLine": line, "startColumn": start, "endLine": line, "endColumn": end}
