"""Runs every check on one module, or on several as a pipeline."""

from collections.abc import Sequence

from ..trace import Trace
from .codes import ERROR, NOTE, WARNING
from .directx import check_directx
from .fatal import check_fatal
from .finding import Finding
from .indices import check_indices
from .limits import check_limits
from .names import check_names
from .remedies import Remedies
from .scope import Scope
from .sharing import check_sharing
from .stages import check_stages

_CHECKS = (
    check_fatal,
    check_directx,
    check_sharing,
    check_names,
    check_stages,
    check_indices,
    check_limits,
)


def check(traces: Sequence[Trace]) -> list[Finding]:
    """The findings, gravest first. One that several entry points share is given once."""
    scope = Scope(traces)
    remedies = Remedies(scope)
    found = {
        (
            finding.code,
            finding.summary,
            *((at.file, at.line, at.label) for at in finding.locations),
        ): finding
        for family in _CHECKS
        for finding in family(scope, remedies)
    }
    return sorted(
        found.values(), key=lambda finding: (ERROR, WARNING, NOTE).index(finding.severity)
    )
