"""Checks pipelines, and lets each finding find its fixes when they are first asked for."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..checks.finding import Finding
from ..checks.ignoring import Ignore
from ..checks.run import CheckResult, judge
from ..errors import InputError
from ..pipeline import Pipeline


class ProjectPipeline(NamedTuple):
    name: str
    pipeline: Pipeline
    ignores: Collection[Ignore] = ()
    project_file: str = ""
    """The file that gives the pipeline its flags, if the command line does not give them all."""


def check(pipeline: Pipeline, ignores: Collection[Ignore] = ()) -> list[Finding]:
    """Return the findings, the gravest first. An unreadable root signature is an `InputError`."""
    result = judge(pipeline, ignores)
    return _with_fixes([(ProjectPipeline("", pipeline, ignores), result)])[0].findings


def check_project(pipelines: Sequence[ProjectPipeline]) -> list[CheckResult | InputError]:
    """Check each pipeline. No fix for one pipeline gives another pipeline a fault."""
    results = list(map(_judged, pipelines))
    judged = [
        (listed, result)
        for listed, result in zip(pipelines, results, strict=True)
        if isinstance(result, CheckResult)
    ]
    with_fixes = iter(_with_fixes(judged))
    return [next(with_fixes) if isinstance(result, CheckResult) else result for result in results]


def _judged(listed: ProjectPipeline) -> CheckResult | InputError:
    try:
        return judge(listed.pipeline, listed.ignores)
    except InputError as error:  # A shader's own root signature is read only now.
        return error


def _with_fixes(judged: Sequence[tuple[ProjectPipeline, CheckResult]]) -> list[CheckResult]:
    results = [result for _, result in judged]
    if not any(finding.goal for result in results for finding in result.findings):
        return results
    # Most runs have nothing to fix, and start sooner without these.
    from .finder import FixFinder
    from .project import CheckedPipeline

    finder = FixFinder(
        [
            CheckedPipeline(name, pipeline, result.findings, ignores, project_file)
            for (name, pipeline, ignores, project_file), result in judged
        ]
    )

    def with_fixes(finding: Finding) -> Finding:
        find_fixes = partial(finder.fixes_of, finding)
        return replace(finding, find_fixes=find_fixes) if finding.goal else finding

    return [result._replace(findings=list(map(with_fixes, result.findings))) for result in results]
