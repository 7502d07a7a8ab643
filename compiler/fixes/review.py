"""Checks pipelines, and gives each finding its fixes."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..checks.ignoring import Ignore
from ..checks.run import Judgement, check, judge
from ..checks.siblings import Sibling, Siblings
from ..errors import InputError
from ..pipeline import Pipeline

__all__ = ["ProjectPipeline", "check", "check_project"]


class ProjectPipeline(NamedTuple):
    name: str
    pipeline: Pipeline
    ignores: Collection[Ignore] = ()
    project_file: str = ""


def check_project(pipelines: Sequence[ProjectPipeline]) -> list[Judgement | InputError]:
    """Judge each pipeline, or give the error that its root signature raises."""
    results: dict[int, Judgement | InputError] = {}
    bound = {}
    for number, listed in enumerate(pipelines):
        try:
            bound[number] = bool(listed.pipeline.applications)
        except InputError as error:
            results[number] = error
    siblings = Siblings(
        [
            Sibling(pipelines[n].name, pipelines[n].pipeline, pipelines[n].project_file)
            for n in bound
        ]
    )
    for number in sorted(bound, key=lambda number: not bound[number]):
        _, pipeline, ignores, _ = pipelines[number]
        results[number] = (
            judge(pipeline, ignores, siblings) if pipeline.traces else Judgement([], [])
        )
    return [results[number] for number in range(len(pipelines))]
