"""Runs every check on a pipeline, which may be a single stage."""

from collections.abc import Collection
from typing import NamedTuple

from ..pipeline import Pipeline
from .codes import Severity
from .device import check_limits
from .directx import check_directx
from .fatal import check_fatal
from .finding import Finding
from .fitting import fitted, is_settled
from .folding import folded
from .hlsl import check_hlsl
from .ignoring import Ignore, is_ignored, with_uncovered
from .indices import check_indices
from .names import check_names
from .overlaps import check_overlaps
from .remedies import Remedies
from .root_signature import check_root_signature
from .selections import check_selections
from .sharing import check_sharing
from .siblings import Siblings
from .sliding import destinations, steadied
from .stages import check_stages
from .vulkan_layout import check_vulkan_layout

_CHECKS = (
    check_fatal,
    check_directx,
    check_overlaps,
    check_sharing,
    check_names,
    check_stages,
    check_indices,
    check_selections,
    check_limits,
    check_hlsl,
    check_vulkan_layout,
    check_root_signature,
)


class Judgement(NamedTuple):
    findings: list[Finding]
    ignored: list[Finding]


def check(pipeline: Pipeline, ignores: Collection[Ignore] = ()) -> list[Finding]:
    return judge(pipeline, ignores, Siblings()).findings


def judge(pipeline: Pipeline, ignores: Collection[Ignore], siblings: Siblings) -> Judgement:
    """The findings, gravest first. One that several entry points share is given once."""
    remedies = Remedies(pipeline, siblings)
    found = {
        _key(own): own
        for family in _CHECKS
        for own in with_uncovered(family, pipeline, remedies, ignores)
    }
    heeded, ignored = list[Finding](), list[Finding]()
    for finding in found.values():
        if not is_settled(pipeline, finding):
            (ignored if is_ignored(finding, ignores) else heeded).append(finding)
    findings = folded(heeded)
    if len(pipeline.traces) > 1 or pipeline.applications:
        findings = steadied(pipeline, remedies, findings)
    if pipeline.applications:
        findings = [fitted(pipeline, remedies, own) for own in findings]
    findings.sort(key=lambda finding: list(Severity).index(finding.severity))
    for own in findings:
        if own.severity != Severity.NOTE:
            siblings.plan(pipeline, destinations(pipeline, own.remedy))
    return Judgement(findings, folded(ignored))


def _key(finding: Finding) -> tuple[object, ...]:
    places = ((at.file, at.line, at.label) for at in finding.locations)
    return finding.code, finding.summary, *places
