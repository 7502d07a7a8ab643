"""Reads and checks the pipelines of one plan. An unreadable stage does not stop the others."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ...compiler.checks.run import judge
from ...compiler.errors import InputError, NoEntryPoint
from ...compiler.formats.reported import StageSummary
from ...compiler.pipeline import Pipeline, kind_of
from ...compiler.trace import Trace
from ...compiler.tracing import trace_program
from ..inputs import open_names
from ..render.reports.basis import basis
from ..state.permutations import TraceCache, may_consult
from .loaded import LoadedPipeline
from .plan import Plan, Stage


class _StageResult(NamedTuple):
    stage: Stage
    outcome: Trace | InputError


def load_plans(plans: Iterable[Plan], checks: bool) -> Iterator[list[LoadedPipeline]]:
    """Yield the pipelines of each plan. With `checks`, they have findings, but no fixes yet."""
    cache, family = TraceCache(), None
    for plan in plans:
        if plan.name != family:
            cache, family = TraceCache(), plan.name
        parts = _regrouped(plan, cache) if plan.is_guessed else [read_plan(plan, cache)]
        yield [_judged(with_layout(loaded)) if checks else loaded for loaded in parts]


def read_plan(plan: Plan, cache: TraceCache | None = None) -> LoadedPipeline:
    """Read the stages of a plan, but not its layout, and run no checks."""
    if plan.read_captured:
        programs, errors = plan.read_captured()
        return _loaded(plan, list(map(trace_program, programs)))._replace(errors=errors)
    cache = cache or TraceCache()
    return _as_pipeline(plan, [result for stage in plan.stages for result in _read(stage, cache)])


def with_layout(loaded: LoadedPipeline) -> LoadedPipeline:
    """Read the plan's layout file, with the macros and include folders of the first stage."""
    plan = loaded.plan
    if plan.layout is None or not loaded.stages:
        return loaded
    from ...compiler.readers.application.read import read_application

    _, options = plan.stages[0]
    try:
        application = read_application(plan.layout, options)
        pipeline = Pipeline(loaded.pipeline.traces, application)
    except InputError as error:
        return loaded._replace(errors=[*loaded.errors, error])
    return loaded._replace(get_pipeline=lambda: pipeline)


def _judged(loaded: LoadedPipeline) -> LoadedPipeline:
    try:
        findings, ignored = judge(loaded.pipeline, loaded.plan.ignores, in_project=True)
    except InputError as error:  # A root signature in a shader is first read here.
        stopped = {**loaded.stopped, str(error): loaded.files}
        return loaded._replace(errors=[*loaded.errors, error], stopped=stopped)
    return loaded._replace(findings=findings, ignored=ignored)


def _read(stage: Stage, cache: TraceCache) -> list[_StageResult]:
    file, options = stage
    try:
        traces = cache.traces(file, options, partial(open_names, [file], options))
    except InputError as error:
        return [_StageResult(stage, error.with_traceback(None))]
    return [_StageResult(stage, trace) for trace in traces]


def _as_pipeline(plan: Plan, results: Sequence[_StageResult]) -> LoadedPipeline:
    """Make one pipeline of the stages that could be read, and keep the errors of the others."""
    traces, errors, stopped = [], [], dict[str, list[str]]()
    for (file, _), outcome in results:
        if isinstance(outcome, Trace):
            traces.append(outcome)
        else:
            errors.append(outcome)
            stopped.setdefault(str(outcome), []).append(file)
    return _loaded(plan, traces)._replace(errors=errors, stopped=stopped)


def _loaded(plan: Plan, traces: Sequence[Trace]) -> LoadedPipeline:
    pipeline = Pipeline(traces)
    return LoadedPipeline(plan, lambda: pipeline, [_summary(plan, trace) for trace in traces])


def _summary(plan: Plan, trace: Trace) -> StageSummary:
    program = trace.program
    return StageSummary(
        program.title,
        program.language.name,
        basis(trace) and f"{program.target.title} · {basis(trace)}",
        [kind_of(entry.shader_type) for entry in program.entries],
        program.headers,
        list(filter(None, (program.warnings, *program.notes))),
        [name for name, _ in plan.permutations.current if may_consult(program, name)],
    )


def _regrouped(plan: Plan, cache: TraceCache) -> Iterator[LoadedPipeline]:
    """Load a group of files that only their names tie together, and split it into pipelines.

    Graphics stages stay together unless two have the same type, because then nothing says which
    stages pair up. Otherwise ray tracing stages stay together. Every other stage stands alone.
    """
    results = [result for stage in plan.stages for result in _each_entry(stage, cache)]
    graphics = [result for result in results if _kind(result) == "graphics"]
    types = [_shader_type(result) or result.stage[0] for result in graphics]
    rays = [result for result in results if _kind(result) == "ray tracing"]
    together = graphics if graphics and len(set(types)) == len(types) else rays
    if len(results) == 1:
        together = results
    if together:
        yield _part_of(plan, plan.name, together)
    placed = list(together)
    for result in results:
        if result not in placed:  # -E may name one entry point twice.
            placed.append(result)
            yield _part_of(plan, _name_alone(plan, result.stage), [result])


def _part_of(plan: Plan, name: str, results: Sequence[_StageResult]) -> LoadedPipeline:
    stages = [result.stage for result in results]
    return _as_pipeline(plan._replace(name=name, stages=stages), results)


def _name_alone(plan: Plan, stage: Stage) -> str:
    """Name the pipeline of a stage that stands alone, after its file and its entry point."""
    file, options = stage
    folder, slash, _ = plan.name.rpartition("/")
    name = folder + slash + os.path.basename(file)
    return f"{name} ({options.entry})" if options.entry else name


def _each_entry(stage: Stage, cache: TraceCache) -> list[_StageResult]:
    """Read a stage. A file with several entry points and no `main` is read once for each."""
    (file, options), results = stage, _read(stage, cache)
    error = results[0].outcome
    if isinstance(error, NoEntryPoint) and error.candidates and not options.entry:
        stages = ((file, options._replace(entry=name)) for name in error.candidates)
        return [result for entry_stage in stages for result in _read(entry_stage, cache)]
    return results


def _shader_type(result: _StageResult) -> str:
    if isinstance(result.outcome, Trace):
        return result.outcome.program.entries[0].shader_type
    return guess_shader_type(result.stage)


def guess_shader_type(stage: Stage) -> str:
    """Guess the shader type of an unreadable stage from the names of its file and entry point."""
    from ...compiler.readers.hlsl.entry_points import type_by_name

    file, options = stage
    return type_by_name(file, options.entry or "") or ""


def _kind(result: _StageResult) -> str:
    """Return the kind of pipeline in which a stage goes. It is empty if that is not known."""
    return kind_of(_shader_type(result) or "library")
