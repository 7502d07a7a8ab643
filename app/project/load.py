"""Loads and checks every pipeline of a project, and then settles what concerns them all."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import cache

from ...compiler.checks.excuses import UNUSED_IGNORE, Excuse, excuse_of, used_excuses
from ...compiler.checks.ignoring import Ignore, is_ignored
from ...compiler.errors import InputError, NoEntryPoint
from ...compiler.fixes.review import JudgedPipeline, with_fixes
from ..render.reports.project import passed_over
from .loaded import LoadedPipeline, LoadedProject, unreadable
from .plan import Plan, ProjectPlan, Skip, Skipped
from .read import guess_shader_type, load_plans

ReportProgress = Callable[[int, str], None]
"""A function that is told how many plans are done and which is next. It may raise to cancel."""

_PLANS_PER_JOB = 12
"""A process with fewer plans than this costs more to start than it saves."""


def load(
    project: ProjectPlan, report_progress: ReportProgress, checks: bool = True, jobs: int = 1
) -> LoadedProject:
    """Load every planned pipeline. If `checks` is set, also read the layouts and run the checks.

    Up to `jobs` processes run the checks, and the result does not depend on their number.
    """
    pipelines = [unreadable(error) for error in project.errors]
    with closing(_load_in_order(project.plans, checks, jobs)) as results:
        for done, plan in enumerate(project.plans):
            report_progress(done, plan.name)
            pipelines += next(results)
    if checks:
        pipelines = _without_notes_on_needed_excuses(_with_fixes(pipelines))
    headers = {name for loaded in pipelines for stage in loaded.stages for name in stage.headers}
    included = set(map(os.path.realpath, headers))
    kept, header_files = [], []
    for loaded in pipelines:
        if _is_header(loaded, included):
            header_files.append(loaded.files[0])
        else:
            kept.append(loaded)
    skipped = _without_loaded_files(project.skipped, pipelines, included)
    skipped += [Skipped(file, Skip.HEADER) for file in dict.fromkeys(header_files)]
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


def _load_in_order(
    plans: Sequence[Plan], checks: bool, jobs: int
) -> Generator[list[LoadedPipeline], None, None]:
    """Yield the pipelines of each plan.

    Fixes are tried in this process, on pipelines that it has read itself. So once most pipelines
    turn out to need a trial, the workers are stopped, and this process reads the rest.
    """
    done = needing_trials = 0
    jobs = min(jobs, len(plans) // _PLANS_PER_JOB)
    if checks and jobs > 1 and not plans[0].read_captured:
        from .pool import check_in_pool  # It imports `multiprocessing`.

        with closing(check_in_pool(plans, jobs)) as results:
            for pipelines in results:
                yield pipelines
                done += 1
                needing_trials += any(
                    loaded.footprint and loaded.footprint.faults_on_trial for loaded in pipelines
                )
                if needing_trials > max(done // 2, _PLANS_PER_JOB):
                    break
    yield from load_plans(plans[done:], checks)


def _with_fixes(pipelines: Sequence[LoadedPipeline]) -> list[LoadedPipeline]:
    """Let the findings find their fixes together, so that a fix to a shared header suits all."""
    judged = [
        JudgedPipeline(
            loaded.name,
            loaded.get_pipeline,
            loaded.findings,
            loaded.plan.ignores,
            loaded.plan.project_file,
            loaded.footprint,
        )
        for loaded in pipelines
    ]
    return [
        loaded._replace(findings=findings)
        for loaded, findings in zip(pipelines, with_fixes(judged), strict=True)
    ]


def _without_notes_on_needed_excuses(pipelines: Sequence[LoadedPipeline]) -> list[LoadedPipeline]:
    """Drop the note on a `bindscope: ignore` comment that another pipeline needs."""
    real_path = cache(os.path.realpath)

    def resolved(excuse: Excuse) -> Excuse:
        return excuse._replace(file=real_path(excuse.file))

    used = {resolved(excuse) for loaded in pipelines for excuse in used_excuses(loaded.ignored)}
    return [
        loaded._replace(
            findings=[
                finding
                for finding in loaded.findings
                if finding.rule != UNUSED_IGNORE or resolved(excuse_of(finding)) not in used
            ]
        )
        for loaded in pipelines
    ]


def _project_notes(project: ProjectPlan) -> LoadedPipeline:
    """Make an entry without stages for the findings that are about the whole project."""
    ignored = [note for note in project.notes if is_ignored(note, project.ignores)]
    heeded = [note for note in project.notes if note not in ignored]
    plan = Plan(project.path, (), ignores=project.ignores)
    return LoadedPipeline(plan, findings=heeded, ignored=ignored)


def _unlisted_error(file: str, project_file: str) -> LoadedPipeline:
    problem = f'no pipeline lists it, and {project_file} has unlisted = "error"'
    return unreadable(InputError(file, f"{problem}; add it to 'stages' or to 'exclude'"))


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
    """Return the error for a folder without shaders, which names what was passed over."""
    others = f"; passed over {passed_over(skipped)}" if skipped else ""
    return InputError(path, f"there is no shader in this folder that can be read{others}")


def _is_header(loaded: LoadedPipeline, included: set[str]) -> bool:
    """Return whether an unreadable HLSL file is really a header.

    The file is a header if a shader includes it, or if neither its code nor its name suggests a
    stage.
    """
    if not loaded.plan.is_guessed or loaded.stages or len(loaded.plan.stages) > 1:
        return False
    (stage,), (error,) = loaded.plan.stages, loaded.errors
    if os.path.realpath(stage[0]) in included:
        return True
    has_no_entry = isinstance(error, NoEntryPoint) and not error.candidates
    return has_no_entry and not guess_shader_type(stage)
