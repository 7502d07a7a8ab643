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

Tally = Callable[[int, str], None]
"""Told how many plans are done, and the name of the next. It may raise, to give up."""


class Reading(NamedTuple):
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

    def with_layout(self) -> "Reading":
        """It is read with the first stage's macros and include folders."""
        if self.plan.layout is None or not self.pipeline.traces:
            return self
        from ...compiler.readers.application.read import read_application

        try:
            application = read_application(self.plan.layout, self.plan.stages[0][1])
            return self._replace(pipeline=Pipeline(self.pipeline.traces, application))
        except InputError as error:
            return self._replace(errors=[*self.errors, error])

    def checked(self, siblings: Siblings) -> "Reading":
        if not self.pipeline.traces:
            return self
        try:
            findings, ignored = judge(self.pipeline, self.plan.ignores, siblings)
        except InputError as error:  # A shader's own root signature is read only now.
            return self._replace(errors=[*self.errors, error])
        return self._replace(findings=findings, ignored=ignored)


class Survey(NamedTuple):
    path: str
    readings: Sequence[Reading]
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


class _Read(NamedTuple):
    stage: Stage
    outcome: Trace | InputError


def survey(project: Project, tally: Tally, checks: bool = True) -> Survey:
    readings = [unreadable(own) for own in project.errors]
    for done, plan in enumerate(project.plans):
        tally(done, plan.name)
        for own in _regrouped(plan) if plan.is_guessed else [read_plan(plan)]:
            readings.append(own.with_layout() if checks else own)
    if checks:
        readings = _checked(readings)
    included = {
        os.path.realpath(header)
        for own in readings
        for trace in own.pipeline.traces
        for header in trace.program.headers
    }
    kept = [own for own in readings if not _is_header(own, included)]
    headers = [Skipped(own.files[0], Skip.HEADER) for own in readings if _is_header(own, included)]
    skipped = [*_without_the_read(project.skipped, readings, included), *headers]
    if not kept:
        raise no_shaders(project.path, skipped)
    if not checks:
        return Survey(project.path, kept, skipped)
    required = project.required
    kept += [_forgotten(file, required[file]) for file, _ in skipped if file in required]
    skipped = [own for own in skipped if own.file not in required]
    return Survey(project.path, kept, skipped, _idle_ignores(kept))


def _checked(readings: Sequence[Reading]) -> list[Reading]:
    """Those with an application go first: their fixes have no choice, and the others follow."""
    bound = [_is_bound(own.pipeline) for own in readings]
    siblings = Siblings(
        [
            Sibling(own.name, own.pipeline, own.plan.project_file)
            for own, is_bound in zip(readings, bound, strict=True)
            if is_bound is not None
        ]
    )
    checked = list(readings)
    for at in sorted(range(len(readings)), key=lambda at: not bound[at]):
        checked[at] = readings[at].checked(siblings)
    return checked


def _is_bound(pipeline: Pipeline) -> bool | None:
    """Whether it has an application. None if that cannot be read, which checking reports."""
    try:
        return bool(pipeline.applications)
    except InputError:
        return None


def _forgotten(file: str, project_file: str) -> Reading:
    problem = f'no pipeline lists it, and {project_file} has unlisted = "error"'
    return unreadable(InputError(file, f"{problem}; add it to 'stages' or to 'exclude'"))


def unreadable(error: InputError) -> Reading:
    """Stands in for the pipelines that a folder or a project file would have given."""
    return Reading(Plan(error.file, ()), Pipeline(()), [error])


def _without_the_read(
    skipped: Sequence[Skipped], readings: Sequence[Reading], included: set[str]
) -> list[Skipped]:
    """A shader that one project file does not list may be included, or be listed by another."""
    if not any(own.why == Skip.UNLISTED for own in skipped):
        return list(skipped)
    read = included | {os.path.realpath(file) for own in readings for file in own.files}
    return [
        own for own in skipped if own.why != Skip.UNLISTED or os.path.realpath(own.file) not in read
    ]


def _idle_ignores(readings: Sequence[Reading]) -> list[Ignore]:
    """What was not read might have matched."""
    given = dict.fromkeys(ignore for own in readings for ignore in own.plan.ignores)
    needed = {
        ignore
        for own in readings
        for ignore in own.plan.ignores
        if own.errors or any(map(ignore.covers, own.ignored))
    }
    return [ignore for ignore in given if ignore not in needed]


def no_shaders(path: str, skipped: Sequence[Skipped]) -> InputError:
    others = f"; passed over {passed_over(skipped)}" if skipped else ""
    return InputError(path, f"there is no HLSL, SPIR-V, DXIL or LLVM IR in this folder{others}")


def read_plan(plan: Plan) -> Reading:
    return _reading(plan, [own for stage in plan.stages for own in _read(stage)])


def _read(stage: Stage) -> list[_Read]:
    try:
        return [_Read(stage, trace) for trace in trace_inputs(read_inputs([stage]))]
    except InputError as error:
        return [_Read(stage, error)]


def _reading(plan: Plan, reads: Sequence[_Read]) -> Reading:
    traces = [own.outcome for own in reads if isinstance(own.outcome, Trace)]
    errors = [own.outcome for own in reads if isinstance(own.outcome, InputError)]
    return Reading(plan, Pipeline(traces), errors)


def _regrouped(plan: Plan) -> Iterator[Reading]:
    """Graphics stages stay together, unless two are of one type: then nothing says which pair."""
    reads = [own for stage in plan.stages for own in _each_entry(stage)]
    graphics = [own for own in reads if _kind(own) == "graphics"]
    types = [_shader_type(own) or own.stage[0] for own in graphics]
    rays = [own for own in reads if _kind(own) == "ray tracing"]
    together = graphics if graphics and len(set(types)) == len(types) else rays
    parts = [(plan.name, together or reads)] if together or len(reads) == 1 else []
    for own in reads:
        if not any(own in members for _, members in parts):
            file, options = own.stage
            folder, entry = plan.name.rpartition("/")[0], options.entry and f" ({options.entry})"
            name = f"{folder}{folder and '/'}{os.path.basename(file)}{entry or ''}"
            parts.append((name, [own]))
    for name, members in parts:
        yield _reading(plan._replace(name=name, stages=[own.stage for own in members]), members)


def _each_entry(stage: Stage) -> list[_Read]:
    """A file with several entry points, and no `main`, is that many shaders."""
    (file, options), reads = stage, _read(stage)
    error = reads[0].outcome
    if isinstance(error, NoEntryPoint) and error.candidates and not options.entry:
        stages = ((file, options._replace(entry=name)) for name in error.candidates)
        return [read for own in stages for read in _read(own)]
    return reads


def _shader_type(read: _Read) -> str:
    """For a file that cannot be read, what its name suggests, if anything."""
    if isinstance(read.outcome, Trace):
        return read.outcome.program.entries[0].shader_type
    from ...compiler.readers.hlsl.entry_points import type_by_name

    return type_by_name(read.stage[0], read.stage[1].entry or "") or ""


def _kind(read: _Read) -> str:
    return kind_of(_shader_type(read) or "library")


def _is_header(reading: Reading, included: set[str]) -> bool:
    """HLSL that fails alone, and that a shader includes or that has no sign of being a stage."""
    if not reading.plan.is_guessed or reading.pipeline.traces or len(reading.plan.stages) > 1:
        return False
    (stage,), (error,) = reading.plan.stages, reading.errors
    if os.path.realpath(stage[0]) in included:
        return True
    has_none = isinstance(error, NoEntryPoint) and not error.candidates
    return has_none and not _shader_type(_Read(stage, error))
