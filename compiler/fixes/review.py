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


class ProjectPipeline(NamedTuple):
    name: str
    pipeline: Pipeline
    ignores: Collection[Ignore] = ()
    project_file: str = ""
    """The file that gives the pipeline its flags, if the command line does not give them all."""


def check(pipeline: Pipeline, ignores: Collection[Ignore] = ()) -> list[Finding]:
    """Return the findings, the gravest first. An unreadable root signature is an `InputError`."""
    judgement = judge(pipeline, ignores)
    return _with_fixes([(ProjectPipeline("", pipeline, ignores), judgement)])[0].findings


def check_project(pipelines: Sequence[ProjectPipeline]) -> list[Judgement | InputError]:
    """Check each pipeline. No fix for one pipeline gives another pipeline a fault."""
    results = list(map(_judged, pipelines))
    judged = [
        (listed, result)
        for listed, result in zip(pipelines, results, strict=True)
        if isinstance(result, Judgement)
    ]
    with_fixes = iter(_with_fixes(judged))
    return [next(with_fixes) if isinstance(result, Judgement) else result for result in results]


def _judged(listed: ProjectPipeline) -> Judgement | InputError:
    try:
        return judge(listed.pipeline, listed.ignores)
    except InputError as error:  # A shader's own root signature is read only now.
        return error


def _with_fixes(judged: Sequence[tuple[ProjectPipeline, Judgement]]) -> list[Judgement]:
    judgements = [judgement for _, judgement in judged]
    if not any(finding.goal for judgement in judgements for finding in judgement.findings):
        return judgements
    # Most runs have nothing to fix, and start sooner without these.
    from .finder import FixFinder
    from .project import CheckedPipeline

    finder = FixFinder(
        [
            CheckedPipeline(name, pipeline, judgement.findings, ignores, project_file)
            for (name, pipeline, ignores, project_file), judgement in judged
        ]
    )

    def with_fixes(finding: Finding) -> Finding:
        find_fixes = partial(finder.fixes_of, finding)
        return replace(finding, find_fixes=find_fixes) if finding.goal else finding

    return [
        judgement._replace(findings=list(map(with_fixes, judgement.findings)))
        for judgement in judgements
    ]
