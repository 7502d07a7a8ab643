"""Runs the checks on a pipeline, which may be a single stage."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from ..pipeline import Pipeline
from .excuses import idle_excuses
from .finding import Finding, Severity
from .folding import folded
from .ignoring import Check, Ignore, is_ignored, run_with_ignores
from .rules.capture import check_bound_sets
from .rules.device import check_limits
from .rules.directx import check_directx
from .rules.fatal import check_numbering_failures, check_operands
from .rules.hlsl import check_counter_attributes, check_other_compiler, check_reading
from .rules.indices import check_indices
from .rules.names import check_names
from .rules.overlaps import check_overlaps
from .rules.root_signature import check_root_signature
from .rules.sharing import check_sharing
from .rules.stages import check_stages
from .rules.vulkan_layout import check_vulkan_layout

_CHECKS: tuple[Check, ...] = (
    check_numbering_failures,
    check_operands,
    check_directx,
    check_overlaps,
    check_sharing,
    check_names,
    check_stages,
    check_indices,
    check_limits,
    check_reading,
    check_counter_attributes,
    check_other_compiler,
    check_vulkan_layout,
    check_root_signature,
    check_bound_sets,
)
"""Findings of one severity are reported in the order of these checks."""

PLACEMENT_CHECKS: tuple[Check, ...] = (
    check_numbering_failures,
    check_overlaps,
    check_sharing,
    check_stages,
    check_counter_attributes,
    check_vulkan_layout,
    check_root_signature,
    check_bound_sets,
)
"""The checks whose errors and warnings can change when a resource gets another place."""


class CheckResult(NamedTuple):
    findings: list[Finding]
    ignored: list[Finding]


def judge(
    pipeline: Pipeline, ignores: Collection[Ignore] = (), in_project: bool = False
) -> CheckResult:
    """Return the findings, the gravest first. They have goals, but no fixes yet."""
    findings, ignored = run_checks(_CHECKS, pipeline, ignores)
    gravity = list(Severity).index
    findings = sorted(folded(findings), key=lambda finding: gravity(finding.severity))
    for note in list(idle_excuses(pipeline, ignored, with_headers=in_project)):
        (ignored if is_ignored(note, ignores) else findings).append(note)
    return CheckResult(findings, folded(ignored))


def run_checks(
    checks: Iterable[Check], pipeline: Pipeline, ignores: Collection[Ignore]
) -> CheckResult:
    """Return the findings unfolded. A finding that several entry points share is given once."""
    distinct = {
        _identity(finding): finding
        for check in checks
        for finding in run_with_ignores(check, pipeline, ignores)
    }
    result = CheckResult([], [])
    for finding in distinct.values():
        if not _is_settled_by_layout(pipeline, finding):
            is_meant = is_ignored(finding, ignores)
            (result.ignored if is_meant else result.findings).append(finding)
    return result


def _is_settled_by_layout(pipeline: Pipeline, finding: Finding) -> bool:
    """Say whether a finding only gives advice on a layout that the user has already supplied.

    That layout either follows the advice, or is reported as an error itself.
    """
    return finding.rule.advises_layout and all(
        layout for location in finding.locations for layout, _ in pipeline.bindings[location.stage]
    )


def _identity(finding: Finding) -> tuple[object, ...]:
    places = ((location.file, location.line, location.label) for location in finding.locations)
    return finding.code, finding.summary, *places
