"""Runs every check on a pipeline, which may be a single stage."""

from collections.abc import Iterator

from ..pipeline import Pipeline
from .codes import Severity
from .device import check_limits
from .directx import check_directx
from .fatal import check_fatal
from .finding import Finding
from .folding import folded
from .hlsl import check_hlsl
from .indices import check_indices
from .names import check_names
from .overlaps import check_overlaps
from .remedies import Remedies
from .selections import check_selections
from .sharing import check_sharing
from .sliding import steadied
from .stages import check_stages


def _check_application(pipeline: Pipeline, remedies: Remedies) -> Iterator[Finding]:
    if pipeline.applications:
        from .root_signature import check_root_signature
        from .vulkan_layout import check_vulkan_layout

        yield from check_vulkan_layout(pipeline, remedies)
        yield from check_root_signature(pipeline, remedies)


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
    _check_application,
)


def check(pipeline: Pipeline) -> list[Finding]:
    """The findings, gravest first. One that several entry points share is given once."""
    remedies = Remedies(pipeline)
    found = {_key(own): own for family in _CHECKS for own in family(pipeline, remedies)}
    findings = folded(found.values())
    if len(pipeline.traces) > 1 or pipeline.applications:
        findings = steadied(pipeline, remedies, findings)
    return sorted(findings, key=lambda finding: list(Severity).index(finding.severity))


def _key(finding: Finding) -> tuple[object, ...]:
    places = ((at.file, at.line, at.label) for at in finding.locations)
    return finding.code, finding.summary, *places
