"""Checks pipelines, and lets each finding find its fixes when they are first asked for."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..checks.finding import Finding
from ..checks.ignoring import Ignore
from ..checks.run import Judgement, judge
from ..errors import InputError
from ..pipeline import Pipeline
from .finder import FixFinder
from .project import CheckedPipeline


class ProjectPipeline(NamedTuple):
    name: str
    pipeline: Pipeline
    ignores: Collection[Ignore] = ()
    project_file: str = ""
    """The file that gives the pipeline its flags, if the command line does not give them all."""


def check(pipeline: Pipeline, ignores: Collection[Ignore] = ()) -> list[Finding]:
    """Return the findings, the gravest first. An unreadable root signature is an `InputError`."""
    findings = judge(pipeline, ignores).findings
    return _with_fixes(findings, FixFinder([CheckedPipeline("", pipeline, findings, ignores)]))


def check_project(pipelines: Sequence[ProjectPipeline]) -> list[Judgement | InputError]:
    """Check each pipeline. No fix for one pipeline gives another pipeline a fault."""
    results: list[Judgement | InputError] = []
    checked: list[CheckedPipeline] = []
    for name, pipeline, ignores, project_file in pipelines:
        try:
            judgement = judge(pipeline, ignores)
        except InputError as error:  # A shader's own root signature is read only now.
            results.append(error)
        else:
            results.append(judgement)
            checked.append(
                CheckedPipeline(name, pipeline, judgement.findings, ignores, project_file)
            )
    finder = FixFinder(checked)
    return [
        result
        if isinstance(result, InputError)
        else result._replace(findings=_with_fixes(result.findings, finder))
        for result in results
    ]


def _with_fixes(findings: Sequence[Finding], finder: FixFinder) -> list[Finding]:
    return [
        replace(finding, find_fixes=partial(finder.fixes_of, finding)) if finding.goal else finding
        for finding in findings
    ]
