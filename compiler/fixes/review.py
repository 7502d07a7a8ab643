"""Checks pipelines, and lets each finding find its fixes when they are first asked for."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ..checks.finding import Finding
from ..checks.ignoring import Ignore
from ..checks.run import judge
from ..errors import InputError
from ..pipeline import Pipeline

if TYPE_CHECKING:
    from .footprint import Footprint


class JudgedPipeline(NamedTuple):
    """A pipeline whose findings have no fixes yet."""

    name: str
    get_pipeline: Callable[[], Pipeline]
    findings: Sequence[Finding]
    ignores: Collection[Ignore] = ()
    project_file: str = ""
    """The file that gives the pipeline its flags, if the command line does not give them all."""
    footprint: "Footprint | None" = None
    """This is set if another process has judged the pipeline, and its findings are detached."""

    def findings_with_goals(self) -> Sequence[Finding]:
        if self.footprint is None:
            return self.findings
        pipeline = self.get_pipeline()
        findings = judge(pipeline, self.ignores, in_project=True).findings
        if [new.summary for new in findings] != [old.summary for old in self.findings]:
            raise InputError(pipeline.traces[0].file, "it changed while it was being checked")
        return findings


def check(pipeline: Pipeline, ignores: Collection[Ignore] = ()) -> list[Finding]:
    """Return the findings, the gravest first. An unreadable root signature is an `InputError`."""
    findings = judge(pipeline, ignores).findings
    return with_fixes([JudgedPipeline("", lambda: pipeline, findings, ignores)])[0]


def with_fixes(pipelines: Sequence[JudgedPipeline]) -> list[list[Finding]]:
    """Return the findings of each pipeline. No fix for one pipeline gives another a fault."""
    all_findings = [list(judged.findings) for judged in pipelines]
    has_goals = any(finding.goal for findings in all_findings for finding in findings)
    if not (has_goals or any(judged.footprint for judged in pipelines)):
        return all_findings
    # Most runs have nothing to fix, and start sooner without these.
    from .direct import direct_fixes
    from .finder import FixFinder
    from .footprint import footprint_of
    from .project import CheckedPipeline, Sites

    sites = Sites()
    entries = [
        (
            CheckedPipeline(
                judged.name,
                judged.get_pipeline,
                judged.findings_with_goals,
                judged.ignores,
                judged.project_file,
            ),
            judged.footprint or footprint_of(judged.get_pipeline(), judged.findings, sites),
        )
        for judged in pipelines
    ]
    finder = FixFinder(entries)
    for findings, (checked, footprint) in zip(all_findings, entries, strict=True):
        on_trial = {*footprint.faults_on_trial, *footprint.notes_on_trial}
        for position, finding in enumerate(findings):
            if position in on_trial:
                find_fixes = partial(finder.fixes_of, checked, position)
                findings[position] = replace(finding, find_fixes=find_fixes)
            elif finding.goal:
                findings[position] = replace(finding, find_fixes=partial(direct_fixes, finding))
    return all_findings
