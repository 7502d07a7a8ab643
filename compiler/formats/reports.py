"""Writes steps, findings and differences as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..checks.finding import Finding, Location
from ..lowering.code import Code
from ..model.span import Span
from ..model.step import Step
from ..trace import Trace
from .layout import SCHEMA

if TYPE_CHECKING:
    from ..diff.layouts import Difference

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
            "edits": _edits(trace.code, number) if trace.code else [],
            "output": _output(step),
        }
        for number, step in enumerate(trace.steps, 1)
    ]
    return {
        "schema": SCHEMA,
        "file": trace.file,
        "target": trace.target,
        "reader": trace.program.reader,
        "compiler": trace.program.compiler and trace.program.compiler.name,
        "error": trace.error,
        "steps": steps,
    }


def _edits(code: Code, step: int) -> list[Document]:
    lines = code.history.module.lines
    return [
        {"line": lines[edit.anchor], "old": edit.old or None, "new": edit.new or None}
        for edit in code.edits(step)
    ]


def _output(step: Step) -> list[str]:
    excerpt = step.excerpt
    lines = excerpt.lines if excerpt else []
    return [f"{code}  ; {remark}" if remark else code for code, remark in lines]


def findings_document(findings: Sequence[Finding]) -> Document:
    return {"schema": SCHEMA, "findings": list(map(finding_entry, findings))}


def finding_entry(finding: Finding) -> Document:
    return {
        "code": finding.code,
        "severity": finding.severity,
        "message": finding.message,
        "resources": list(finding.resources),
        "locations": list(map(_location, finding.locations)),
        "fix": finding.fix,
        **_recorded_facts(finding),
    }


def _recorded_facts(finding: Finding) -> Document:
    """Return the keys that only a finding in a capture has."""
    facts: Document = {} if finding.occurrences is None else {"occurrences": finding.occurrences}
    if comparison := finding.comparison:
        lines = [
            {
                "key": line.key,
                "left": " ".join(line.left),
                "right": " ".join(line.right),
                "differs": line.differs,
            }
            for line in comparison.lines
        ]
        titles = {"left": comparison.left_title, "right": comparison.right_title}
        facts["comparison"] = {**titles, "lines": lines}
    return facts


def _location(location: Location) -> Document:
    """Describe a location. In a binary's embedded source, the position goes under `source`."""
    span = location.span
    if span.binary:
        return {**_place(Span(span.binary, 0)), "label": location.label, "source": _place(span)}
    return {**_place(span), "label": location.label}


def _place(span: Span) -> Document:
    return {
        "file": span.file,
        "line": span.line or None,
        "column": span.column or None,
        "end_line": span.end_line or None,
        "end_column": span.end_column or None,
    }


def diff_document(differences: Sequence[Difference], annotations: Sequence[str] = ()) -> Document:
    changes = [
        {
            "name": difference.name,
            "change": difference.change,
            "reason": difference.reason,
            "old": difference.old and difference.old.where,
            "new": difference.new and difference.new.where,
        }
        for difference in differences
    ]
    document: Document = {"schema": SCHEMA, "changes": changes}
    if annotations:
        document["to_agree"] = annotations
    return document
