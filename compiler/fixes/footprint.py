"""Sums up a checked pipeline, so that the search for fixes opens it only if a trial needs it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..checks.finding import Finding
from ..model.change import Fix
from ..pipeline import Pipeline
from .direct import direct_fixes, needs_trial
from .project import Site, Sites
from .trial import is_numbered


class Footprint(NamedTuple):
    """What the search for fixes must know of a pipeline before it opens the pipeline."""

    sites: Collection[Site]
    """The declarations whose change could affect the pipeline."""
    has_application: bool
    faults_on_trial: Sequence[int]
    """The positions of the errors and warnings whose fixes must be tried."""
    notes_on_trial: Sequence[int]


def footprint_of(
    pipeline: Pipeline,
    findings: Sequence[Finding],
    sites: Sites | None = None,
    is_portable: bool = False,
) -> Footprint:
    """Summarize what a pipeline declares, and which of its findings need a fix to be tried.

    With `is_portable`, only the declarations that another pipeline could share are listed.
    """
    sites = sites or Sites()
    members = (member for member in pipeline.all_members if is_numbered(member.declaration))
    declared = dict.fromkeys(map(sites.of, members))
    on_trial = [position for position, finding in enumerate(findings) if needs_trial(finding)]
    return Footprint(
        [site for site in declared if not is_portable or is_in_source(site)],
        bool(on_trial and pipeline.applications),
        [position for position in on_trial if findings[position].is_fault],
        [position for position in on_trial if not findings[position].is_fault],
    )


def is_in_source(site: Site) -> bool:
    """Say whether a site is a declaration in the user's source.

    Such a site starts with a path. Any other site starts with its stage's trace.
    """
    return isinstance(site, tuple) and isinstance(site[0], str)


def detach(finding: Finding) -> Finding:
    """Return a finding that refers to no trace. It keeps the words of a fix that needs no trial."""
    fixes = [] if needs_trial(finding) else direct_fixes(finding)
    words = [Fix(fix.instructions) for fix in fixes]
    return replace(finding, goal=None, parts=(), find_fixes=partial(list, words))
