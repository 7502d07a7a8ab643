"""Loads and checks every pipeline of a project. An unreadable file does not stop the others."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...compiler.checks.finding import Finding
from ...compiler.checks.ignoring import Ignore, is_ignored
from ...compiler.errors import InputError, NoEntryPoint
from ...compiler.fixes.review import ProjectPipeline, check_project
from ...compiler.pipeline import Pipeline, kind_of
from ...compiler.trace import Trace
from ...compiler.tracing import trace_program
from ..inputs import read_inputs, trace_inputs
from ..render.reports.project import passed_over
from .plan import Plan, ProjectPlan, Skip, Skipped, Stage

ReportProgress = Callable[[int, str], None]
"""A function that is told how many plans are done and which is next. It may raise to cancel."""


class LoadedPipeline(NamedTuple):
    """A pipeline of a project, with the stages that could be read and the errors of the rest."""

    plan: Plan
    pipeline: Pipeline
    """This holds only the stages that could be read."""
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
        """Read the plan's layout file, with the macros and include folders of the first stage."""
        if self.plan.layout is None or not self.pipeline.traces:
            return self
        from ...compiler.readers.application.read import read_application

        try:
            application = read_application(self.plan.layout, self.plan.stages[0][1])
            return self._replace(pipeline=Pipeline(self.pipeline.traces, application))
        except InputError as error:
            return self._replace(errors=[*self.errors, error])


class LoadedProject(NamedTuple):
    """The loaded pipelines of a project, and the files that were passed over."""

    path: str
    pipelines: Sequence[LoadedPipeline]
    skipped: Sequence[Skipped] = ()
    idle_ignores: Sequence[Ignore] = ()
    """The requests to ignore a finding that match no finding."""

    @property
    def traces(self) -> list[Trace]:
        return [trace for loaded in self.pipelines for trace in loaded.pipeline.traces]

    @property
    def findings(self) -> list[Finding]:
        return [finding for loaded in self.pipelines for finding in loaded.findings]

    @property
    def errors(self) -> list[InputError]:
        """Return each error once, even if several pipelines share the unreadable file."""
        return list(
            {str(error): error for loaded in self.pipelines for error in loaded.errors}.values()
        )

    @property
    def unpaired(self) -> list[str]:
        """Return the graphics stages for which no partner was found by file name."""
        guessed = (loaded for loaded in self.pipelines if loaded.plan.is_guessed)
        alone = (
            trace
            for loaded in guessed
            if len(loaded.plan.stages) == 1
            for trace in loaded.pipeline.traces
        )
        return [
            trace.program.title
            for trace in alone
            if [kind_of(entry.shader_type) for entry in trace.program.entries] == ["graphics"]
        ]


class _StageResult(NamedTuple):
    stage: Stage
    outcome: Trace | InputError


def load(
    project: ProjectPlan, report_progress: ReportProgress, checks: bool = True
) -> LoadedProject:
    """Load every planned pipeline. If `checks` is set, also read the layouts and run the checks."""
    pipelines = [unreadable(error) for error in project.errors]
    for done, plan in enumerate(project.plans):
        report_progress(done, plan.name)
        for loaded in _regrouped(plan) if plan.is_guessed else [read_plan(plan)]:
            pipelines.append(loaded.with_layout() if checks else loaded)
    if checks:
        pipelines = _checked(pipelines)
    included = {
        os.path.realpath(header)
        for loaded in pipelines
        for trace in loaded.pipeline.traces
        for header in trace.program.headers
    }
    kept = [loaded for loaded in pipelines if not _is_header(loaded, included)]
    headers = [
        Skipped(loaded.files[0], Skip.HEADER)
        for loaded in pipelines
        if _is_header(loaded, included)
    ]
    skipped = [*_without_loaded_files(project.skipped, pipelines, included), *headers]
    if project.notes and (checks or not kept):
        kept.append(_project_notes(project))
    if not kept:
        raise no_shaders(project.path, skipped)
    if not checks:
        return LoadedProject(project.path, kept, skipped)
    required = project.required
    kept += [_unlisted_error(file, required[file]) for file, _ in skipped if file in required]
    skipped = [skip for skip in skipped if skip.file not in required]
    return LoadedProject(project.path, kept, skipped, _idle_ignores(kept))


def _checked(pipelines: Sequence[LoadedPipeline]) -> list[LoadedPipeline]:
    """Check the pipelines together, so that a fix to a shared declaration suits them all."""
    judgements = check_project(
        [
            ProjectPipeline(
                loaded.name, loaded.pipeline, loaded.plan.ignores, loaded.plan.project_file
            )
            for loaded in pipelines
        ]
    )
    return [
        loaded._replace(errors=[*loaded.errors, judgement])
        if isinstance(judgement, InputError)  # A root signature in a shader is first read here.
        else loaded._replace(findings=judgement.findings, ignored=judgement.ignored)
        for loaded, judgement in zip(pipelines, judgements, strict=True)
    ]


def _project_notes(project: ProjectPlan) -> LoadedPipeline:
    """Make an entry without stages for the findings that are about the whole project."""
    ignored = [note for note in project.notes if is_ignored(note, project.ignores)]
    heeded = [note for note in project.notes if note not in ignored]
    plan = Plan(project.path, (), ignores=project.ignores)
    return LoadedPipeline(plan, Pipeline(()), findings=heeded, ignored=ignored)


def _unlisted_error(file: str, project_file: str) -> LoadedPipeline:
    problem = f'no pipeline lists it, and {project_file} has unlisted = "error"'
    return unreadable(InputError(file, f"{problem}; add it to 'stages' or to 'exclude'"))


def unreadable(error: InputError) -> LoadedPipeline:
    """Make a placeholder for the pipelines of a folder or project file that could not be read."""
    return LoadedPipeline(Plan(error.file, ()), Pipeline(()), [error])


def _without_loaded_files(
    skipped: Sequence[Skipped], pipelines: Sequence[LoadedPipeline], included: set[str]
) -> list[Skipped]:
    """Drop the unlisted shaders that are included, or that another project file lists."""
    if not any(skip.why == Skip.UNLISTED for skip in skipped):
        return list(skipped)
    read = included | {os.path.realpath(file) for loaded in pipelines for file in loaded.files}
    return [
        skip
        for skip in skipped
        if skip.why != Skip.UNLISTED or os.path.realpath(skip.file) not in read
    ]


def _idle_ignores(pipelines: Sequence[LoadedPipeline]) -> list[Ignore]:
    """Return the ignores that match no finding.

    An ignore is not reported if its pipeline has unread files, whose findings it might match.
    """
    given = dict.fromkeys(ignore for loaded in pipelines for ignore in loaded.plan.ignores)
    needed = {
        ignore
        for loaded in pipelines
        for ignore in loaded.plan.ignores
        if loaded.errors or any(map(ignore.covers, loaded.ignored))
    }
    return [ignore for ignore in given if ignore not in needed]


def no_shaders(path: str, skipped: Sequence[Skipped]) -> InputError:
    others = f"; passed over {passed_over(skipped)}" if skipped else ""
    return InputError(path, f"there is no HLSL, SPIR-V, DXIL or LLVM IR in this folder{others}")


def read_plan(plan: Plan) -> LoadedPipeline:
    if plan.read_captured:
        programs, errors = plan.read_captured()
        return LoadedPipeline(plan, Pipeline(list(map(trace_program, programs))), errors)
    return _as_pipeline(plan, [result for stage in plan.stages for result in _read(stage)])


def _read(stage: Stage) -> list[_StageResult]:
    try:
        return [_StageResult(stage, trace) for trace in trace_inputs(read_inputs([stage]))]
    except InputError as error:
        return [_StageResult(stage, error)]


def _as_pipeline(plan: Plan, results: Sequence[_StageResult]) -> LoadedPipeline:
    traces = [result.outcome for result in results if isinstance(result.outcome, Trace)]
    errors = [result.outcome for result in results if isinstance(result.outcome, InputError)]
    return LoadedPipeline(plan, Pipeline(traces), errors)


def _regrouped(plan: Plan) -> Iterator[LoadedPipeline]:
    """Load a group of files that only their names tie together, and split it into pipelines.

    Graphics stages stay together unless two have the same type, because then nothing says which
    stages pair up. Otherwise ray tracing stages stay together. Every other stage stands alone.
    """
    results = [result for stage in plan.stages for result in _each_entry(stage)]
    graphics = [result for result in results if _kind(result) == "graphics"]
    types = [_shader_type(result) or result.stage[0] for result in graphics]
    rays = [result for result in results if _kind(result) == "ray tracing"]
    together = graphics if graphics and len(set(types)) == len(types) else rays
    parts = [(plan.name, together or results)] if together or len(results) == 1 else []
    for result in results:
        if not any(result in members for _, members in parts):
            file, options = result.stage
            folder, entry = plan.name.rpartition("/")[0], options.entry and f" ({options.entry})"
            name = f"{folder}{folder and '/'}{os.path.basename(file)}{entry or ''}"
            parts.append((name, [result]))
    for name, members in parts:
        yield _as_pipeline(
            plan._replace(name=name, stages=[member.stage for member in members]), members
        )


def _each_entry(stage: Stage) -> list[_StageResult]:
    """Read a stage. A file with several entry points and no `main` is read once for each."""
    (file, options), results = stage, _read(stage)
    error = results[0].outcome
    if isinstance(error, NoEntryPoint) and error.candidates and not options.entry:
        stages = ((file, options._replace(entry=name)) for name in error.candidates)
        return [read for entry_stage in stages for read in _read(entry_stage)]
    return results


def _shader_type(read: _StageResult) -> str:
    """Return the stage's shader type. For an unreadable file, guess the type from its name."""
    if isinstance(read.outcome, Trace):
        return read.outcome.program.entries[0].shader_type
    from ...compiler.readers.hlsl.entry_points import type_by_name

    return type_by_name(read.stage[0], read.stage[1].entry or "") or ""


def _kind(read: _StageResult) -> str:
    return kind_of(_shader_type(read) or "library")


def _is_header(loaded: LoadedPipeline, included: set[str]) -> bool:
    """Return whether an unreadable HLSL file is really a header.

    The file is a header if a shader includes it, or if neither its code nor its name suggests a
    stage.
    """
    if not loaded.plan.is_guessed or loaded.pipeline.traces or len(loaded.plan.stages) > 1:
        return False
    (stage,), (error,) = loaded.plan.stages, loaded.errors
    if os.path.realpath(stage[0]) in included:
        return True
    has_none = isinstance(error, NoEntryPoint) and not error.candidates
    return has_none and not _shader_type(_StageResult(stage, error))
