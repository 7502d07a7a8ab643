"""Reads every pipeline of a project, and goes on past a file that cannot be read."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...compiler.checks.finding import Finding
from ...compiler.checks.ignoring import Ignore
from ...compiler.checks.run import judge
from ...compiler.checks.siblings import Sibling, Siblings
from ...compiler.errors import InputError, NoEntryPoint
from ...compiler.pipeline import Pipeline, kind_of
from ...compiler.trace import Trace
from ..inputs import read_inputs, trace_inputs
from ..render.reports.project import passed_over
from .plan import Plan, Project, Skip, Skipped, Stage

ReportProgress = Callable[[int, str], None]
"""Told how many plans are done, and the name of the next. It may raise, to give up."""


class LoadedPipeline(NamedTuple):
    """A pipeline, as far as it could be read."""

    plan: Plan
    pipeline: Pipeline
    """The stages that could be read."""
    errors: Sequence[InputError] = ()
    findings: Sequence[Finding] = ()
    ignored: Sequence[Finding] = ()

    @property
    def name(self) -> str:
        return self.plan.name

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(file for file, _ in self.plan.stages))

    def with_layout(self) -> "LoadedPipeline":
        """It is read with the first stage's macros and include folders."""
        if self.plan.layout is None or not self.pipeline.traces:
            return self
        from ...compiler.readers.application.read import read_application

        try:
            application = read_application(self.plan.layout, self.plan.stages[0][1])
            return self._replace(pipeline=Pipeline(self.pipeline.traces, application))
        except InputError as error:
            return self._replace(errors=[*self.errors, error])

    def checked(self, siblings: Siblings) -> "LoadedPipeline":
        if not self.pipeline.traces:
            return self
        try:
            findings, ignored = judge(self.pipeline, self.plan.ignores, siblings)
        except InputError as error:  # A shader's own root signature is read only now.
            return self._replace(errors=[*self.errors, error])
        return self._replace(findings=findings, ignored=ignored)


class LoadedProject(NamedTuple):
    path: str
    readings: Sequence[LoadedPipeline]
    skipped: Sequence[Skipped] = ()
    idle_ignores: Sequence[Ignore] = ()
    """Those that match no finding."""

    @property
    def traces(self) -> list[Trace]:
        return [trace for own in self.readings for trace in own.pipeline.traces]

    @property
    def findings(self) -> list[Finding]:
        return [finding for own in self.readings for finding in own.findings]

    @property
    def errors(self) -> list[InputError]:
        """Each once, though several pipelines may share the file."""
        return list({str(e): e for own in self.readings for e in own.errors}.values())

    @property
    def unpaired(self) -> list[str]:
        """The graphics stages for which a folder's names gave no partner."""
        guessed = (own for own in self.readings if own.plan.is_guessed)
        alone = (
            trace for own in guessed if len(own.plan.stages) == 1 for trace in own.pipeline.traces
        )
        return [
            own.program.title
            for own in alone
            if [kind_of(entry.shader_type) for entry in own.program.entries] == ["graphics"]
        ]


class _StageResult(NamedTuple):
    stage: Stage
    outcome: Trace | InputError


def load(project: Project, report_progress: ReportProgress, checks: bool = True) -> LoadedProject:
    pipelines = [unreadable(own) for own in project.errors]
    for done, plan in enumerate(project.plans):
        report_progress(done, plan.name)
        for own in _regrouped(plan) if plan.is_guessed else [read_plan(plan)]:
            pipelines.append(own.with_layout() if checks else own)
    if checks:
        pipelines = _checked(pipelines)
    included = {
        os.path.realpath(header)
        for own in pipelines
        for trace in own.pipeline.traces
        for header in trace.program.headers
    }
    kept = [own for own in pipelines if not _is_header(own, included)]
    headers = [Skipped(own.files[0], Skip.HEADER) for own in pipelines if _is_header(own, included)]
    skipped = [*_without_loaded_files(project.skipped, pipelines, included), *headers]
    if not kept:
        raise no_shaders(project.path, skipped)
    if not checks:
        return LoadedProject(project.path, kept, skipped)
    required = project.required
    kept += [_unlisted_error(file, required[file]) for file, _ in skipped if file in required]
    skipped = [own for own in skipped if own.file not in required]
    return LoadedProject(project.path, kept, skipped, _idle_ignores(kept))


def _checked(pipelines: Sequence[LoadedPipeline]) -> list[LoadedPipeline]:
    """Those with an application go first: their fixes have no choice, and the others follow."""
    bound = [_has_application(own.pipeline) for own in pipelines]
    siblings = Siblings(
        [
            Sibling(own.name, own.pipeline, own.plan.project_file)
            for own, is_bound in zip(pipelines, bound, strict=True)
            if is_bound is not None
        ]
    )
    checked = list(pipelines)
    for at in sorted(range(len(pipelines)), key=lambda at: not bound[at]):
        checked[at] = pipelines[at].checked(siblings)
    return checked


def _has_application(pipeline: Pipeline) -> bool | None:
    """Whether it has an application. None if that cannot be read, which checking reports."""
    try:
        return bool(pipeline.applications)
    except InputError:
        return None


def _unlisted_error(file: str, project_file: str) -> LoadedPipeline:
    problem = f'no pipeline lists it, and {project_file} has unlisted = "error"'
    return unreadable(InputError(file, f"{problem}; add it to 'stages' or to 'exclude'"))


def unreadable(error: InputError) -> LoadedPipeline:
    """Stands in for the pipelines that a folder or a project file would have given."""
    return LoadedPipeline(Plan(error.file, ()), Pipeline(()), [error])


def _without_loaded_files(
    skipped: Sequence[Skipped], pipelines: Sequence[LoadedPipeline], included: set[str]
) -> list[Skipped]:
    """A shader that one project file does not list may be included, or be listed by another."""
    if not any(own.why == Skip.UNLISTED for own in skipped):
        return list(skipped)
    read = included | {os.path.realpath(file) for own in pipelines for file in own.files}
    return [
        own for own in skipped if own.why != Skip.UNLISTED or os.path.realpath(own.file) not in read
    ]


def _idle_ignores(pipelines: Sequence[LoadedPipeline]) -> list[Ignore]:
    """What was not read might have matched."""
    given = dict.fromkeys(ignore for own in pipelines for ignore in own.plan.ignores)
    needed = {
        ignore
        for own in pipelines
        for ignore in own.plan.ignores
        if own.errors or any(map(ignore.covers, own.ignored))
    }
    return [ignore for ignore in given if ignore not in needed]


def no_shaders(path: str, skipped: Sequence[Skipped]) -> InputError:
    others = f"; passed over {passed_over(skipped)}" if skipped else ""
    return InputError(path, f"there is no HLSL, SPIR-V, DXIL or LLVM IR in this folder{others}")


def read_plan(plan: Plan) -> LoadedPipeline:
    return _as_pipeline(plan, [own for stage in plan.stages for own in _read(stage)])


def _read(stage: Stage) -> list[_StageResult]:
    try:
        return [_StageResult(stage, trace) for trace in trace_inputs(read_inputs([stage]))]
    except InputError as error:
        return [_StageResult(stage, error)]


def _as_pipeline(plan: Plan, results: Sequence[_StageResult]) -> LoadedPipeline:
    traces = [own.outcome for own in results if isinstance(own.outcome, Trace)]
    errors = [own.outcome for own in results if isinstance(own.outcome, InputError)]
    return LoadedPipeline(plan, Pipeline(traces), errors)


def _regrouped(plan: Plan) -> Iterator[LoadedPipeline]:
    """Graphics stages stay together, unless two are of one type: then nothing says which pair."""
    results = [own for stage in plan.stages for own in _each_entry(stage)]
    graphics = [own for own in results if _kind(own) == "graphics"]
    types = [_shader_type(own) or own.stage[0] for own in graphics]
    rays = [own for own in results if _kind(own) == "ray tracing"]
    together = graphics if graphics and len(set(types)) == len(types) else rays
    parts = [(plan.name, together or results)] if together or len(results) == 1 else []
    for own in results:
        if not any(own in members for _, members in parts):
            file, options = own.stage
            folder, entry = plan.name.rpartition("/")[0], options.entry and f" ({options.entry})"
            name = f"{folder}{folder and '/'}{os.path.basename(file)}{entry or ''}"
            parts.append((name, [own]))
    for name, members in parts:
        yield _as_pipeline(plan._replace(name=name, stages=[own.stage for own in members]), members)


def _each_entry(stage: Stage) -> list[_StageResult]:
    """A file with several entry points, and no `main`, is that many shaders."""
    (file, options), results = stage, _read(stage)
    error = results[0].outcome
    if isinstance(error, NoEntryPoint) and error.candidates and not options.entry:
        stages = ((file, options._replace(entry=name)) for name in error.candidates)
        return [read for own in stages for read in _read(own)]
    return results


def _shader_type(read: _StageResult) -> str:
    """For a file that cannot be read, what its name suggests, if anything."""
    if isinstance(read.outcome, Trace):
        return read.outcome.program.entries[0].shader_type
    from ...compiler.readers.hlsl.entry_points import type_by_name

    return type_by_name(read.stage[0], read.stage[1].entry or "") or ""


def _kind(read: _StageResult) -> str:
    return kind_of(_shader_type(read) or "library")


def _is_header(loaded: LoadedPipeline, included: set[str]) -> bool:
    """HLSL that fails alone, and that a shader includes or that has no sign of being a stage."""
    if not loaded.plan.is_guessed or loaded.pipeline.traces or len(loaded.plan.stages) > 1:
        return False
    (stage,), (error,) = loaded.plan.stages, loaded.errors
    if os.path.realpath(stage[0]) in included:
        return True
    has_none = isinstance(error, NoEntryPoint) and not error.candidates
    return has_none and not _shader_type(_StageResult(stage, error))
