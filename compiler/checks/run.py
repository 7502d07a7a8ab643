"""Runs every check on a pipeline, which may be a single stage."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..model.target import DIRECTX
from ..pipeline import Pipeline
from .finding import Finding, Remedy, Severity
from .folding import folded
from .goals import MarkIndices
from .ignoring import Ignore, is_ignored, with_uncovered
from .remedies import Remedies
from .rules.device import check_limits
from .rules.fatal import check_fatal
from .rules.hlsl import check_hlsl
from .rules.indices import check_indices
from .rules.names import check_names
from .rules.overlaps import check_overlaps
from .rules.selections import check_selections
from .rules.sharing import check_sharing
from .siblings import Siblings
from .sliding import destinations, steadied

_ASKS_OF_THE_LAYOUT = (
    "combined-image-sampler",
    "heap-overlap",
    "mixed-bindless",
    "needs-mutable-descriptor",
    "runtime-array-not-last",
)
"""The findings that say what a layout must be like."""


class Judgement(NamedTuple):
    findings: list[Finding]
    ignored: list[Finding]


def check(pipeline: Pipeline, ignores: Collection[Ignore] = ()) -> list[Finding]:
    return judge(pipeline, ignores, Siblings()).findings


def judge(pipeline: Pipeline, ignores: Collection[Ignore], siblings: Siblings) -> Judgement:
    """The findings, gravest first. One that several entry points share is given once."""
    remedies = Remedies(pipeline, siblings)
    found = {
        _key(own): _with_marks(own)
        for family in _checks(pipeline)
        for own in with_uncovered(family, pipeline, remedies, ignores)
    }
    heeded, ignored = list[Finding](), list[Finding]()
    for finding in found.values():
        if not _is_settled(pipeline, finding):
            (ignored if is_ignored(finding, ignores) else heeded).append(finding)
    findings = folded(heeded)
    if len(pipeline.traces) > 1 or pipeline.applications:
        findings = steadied(pipeline, remedies, findings)
    if pipeline.applications:
        from .fitting import fitted

        findings = [fitted(pipeline, remedies, own) for own in findings]
    findings.sort(key=lambda finding: list(Severity).index(finding.severity))
    for own in findings:
        if own.severity != Severity.NOTE:
            siblings.plan(pipeline, destinations(pipeline, own.remedy))
    return Judgement(findings, folded(ignored))


def _checks(pipeline: Pipeline) -> Iterator[Callable[[Pipeline, Remedies], Iterable[Finding]]]:
    """Those that concern the pipeline. The others are not imported, for a quick start."""
    yield check_fatal
    if any(pipeline.stages(DIRECTX)):
        from .rules.directx import check_directx

        yield check_directx
    yield from (check_overlaps, check_sharing, check_names)
    if len(pipeline.traces) > 1:
        from .rules.stages import check_stages

        yield check_stages
    yield lambda pipeline, _: check_indices(pipeline)
    yield lambda pipeline, _: check_selections(pipeline)
    yield from (check_limits, check_hlsl)
    if pipeline.applications:
        from .rules.root_signature import check_root_signature
        from .rules.vulkan_layout import check_vulkan_layout

        yield from (check_vulkan_layout, check_root_signature)


def _is_settled(pipeline: Pipeline, finding: Finding) -> bool:
    """A layout that is given either does as they advise, or draws an error of its own."""
    if finding.code not in _ASKS_OF_THE_LAYOUT:
        return False
    return all(layout for at in finding.locations for layout, _ in pipeline.bindings[at.stage])


def _key(finding: Finding) -> tuple[object, ...]:
    places = ((at.file, at.line, at.label) for at in finding.locations)
    return finding.code, finding.summary, *places


def _with_marks(finding: Finding) -> Finding:
    if isinstance(finding.goal, MarkIndices):
        return replace(finding, remedy=Remedy(*finding.goal))
    return finding
