"""Writes the fixes of several pipelines as one patch, and checks what the patch leaves."""

import os
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...checks.finding import Finding
from ...checks.ignoring import Ignore
from ...checks.rules.capture import BOUND_SET_MISMATCH, SET_NOT_BOUND
from ...checks.rules.sharing import COMBINED_IMAGE_SAMPLER, TYPE_COLLISION
from ...checks.rules.stages import STAGE_COLLISION
from ...checks.run import judge
from ...errors import InputError
from ...model.change import Bind, Change, Fix, MarkNonUniform
from ...pipeline import Pipeline
from ...readers.file import InputFile, quietly, read_file
from ...readers.hlsl.read import read_hlsl
from ...readers.read import read_program
from ...trace import Trace
from ...tracing import trace_program
from ..project import Site, Sites, describe_fault
from .patch import Patch


class PipelineToPatch(NamedTuple):
    name: str
    pipeline: Pipeline
    findings: Sequence[Finding]
    ignores: Collection[Ignore]


class Unpatched(NamedTuple):
    """A finding that the patch leaves, with the reason."""

    finding: Finding
    reason: str


class PatchOutcome(NamedTuple):
    unpatched: list[Unpatched]
    faults_left: list[Finding] | InputError
    """The faults of the pipeline once it is patched. There are none if no file of it changes."""


class _SitedChange(NamedTuple):
    """A change to one shader, with the site in the source at which it is written."""

    trace: Trace
    change: Change
    site: Site
    is_pin: bool
    """Whether the change only holds a resource at the place that it has already."""


class _SourceEdit(NamedTuple):
    """One change to the source files, which the findings of many pipelines may call for."""

    changes: list[tuple[Trace, Change]]
    findings: list[tuple[int, Finding]]
    """Each finding comes with the position of its pipeline."""


def patch_all(pipelines: Sequence[PipelineToPatch]) -> tuple[Patch, list[PatchOutcome]]:
    """Build one patch from the fixes of all pipelines, and return it with each pipeline's outcome.

    The patched files are read and checked again, since trials cannot show what a rename breaks.
    """
    edits = _distinct_edits(pipelines)
    patch = Patch()
    reasons = [patch.add(edit.changes) for edit in edits]
    faults = _faults_of_all(patch, pipelines)
    if len(pipelines) > 1 and any(map(_is_worse, pipelines, faults)):
        patch, reasons = _patch_edit_by_edit(edits, pipelines)
        faults = _faults_of_all(patch, pipelines)
    refusals = {
        id(finding): reason
        for edit, reason in zip(edits, reasons, strict=True)
        for _, finding in edit.findings
    }
    unpatched = [
        [
            Unpatched(finding, reason)
            for finding in _findings_to_patch(checked.findings)
            if (reason := refusals[id(finding)] if finding.changes else _why_advice(finding))
        ]
        for checked in pipelines
    ]
    return patch, list(map(PatchOutcome, unpatched, faults))


def _findings_to_patch(findings: Sequence[Finding]) -> list[Finding]:
    """Return the findings that a patch should fix: the faults, and one kind of note.

    Where registers collide, they were not chosen for Vulkan. So an image and an unrelated sampler
    share their binding by accident too, and the note about them is fixed as well.
    """
    is_port = any(finding.rule in (TYPE_COLLISION, STAGE_COLLISION) for finding in findings)
    return [
        finding
        for finding in findings
        if finding.is_fault
        or (is_port and finding.rule == COMBINED_IMAGE_SAMPLER and finding.changes)
    ]


def _why_advice(finding: Finding) -> str:
    """Return why a finding has no fix that can be written, as a clause that can follow `since`."""
    best = finding.fixes[0] if finding.fixes else Fix([])
    if best.obstacle:
        return best.obstacle
    if best.applications:
        target = f"the {next(iter(best.applications)).noun}"
    elif best.flags:
        target = "the compiler's flags"
    elif finding.rule in (BOUND_SET_MISMATCH, SET_NOT_BOUND):
        target = "the application's calls"
    else:
        return "the fix is a choice that only you can make"
    return f"the fix changes {target}, which a patch cannot do"


def _distinct_edits(pipelines: Sequence[PipelineToPatch]) -> list[_SourceEdit]:
    """Collect the source edits of all fixes, without duplicates.

    A fix that pins a declaration yields to another fix that moves the declaration.
    """
    sites = Sites()
    fixes = [
        (position, finding, list(_with_sites(checked.pipeline, finding, sites)))
        for position, checked in enumerate(pipelines)
        for finding in _findings_to_patch(checked.findings)
        if finding.changes
    ]
    moved = {
        sited.site
        for _, _, changes in fixes
        for sited in changes
        if isinstance(sited.change, Bind) and not sited.is_pin
    }
    edits: dict[Hashable, _SourceEdit] = {}
    for position, finding, changes in fixes:
        kept = [sited for sited in changes if not (sited.is_pin and sited.site in moved)]
        key = frozenset((sited.site, _without_id(sited.change)) for sited in kept)
        edit = _SourceEdit([(sited.trace, sited.change) for sited in kept], [])
        edits.setdefault(key, edit).findings.append((position, finding))
    return list(edits.values())


def _with_sites(pipeline: Pipeline, finding: Finding, sites: Sites) -> Iterator[_SitedChange]:
    for stage, change in finding.changes:
        trace = pipeline.traces[stage]
        if isinstance(change, MarkNonUniform):
            yield _SitedChange(trace, change, change.index or (trace, change.handle), False)
            continue
        member = pipeline.member(stage, change.resource)
        present = member.resource.set, member.resource.binding
        is_pin = isinstance(change, Bind) and (change.set, change.binding) == present
        yield _SitedChange(trace, change, sites.of(member), is_pin)


def _without_id(change: Change) -> Change | None:
    """Return what a change does to its declaration, which is the same in every shader."""
    return None if isinstance(change, MarkNonUniform) else change._replace(resource=0)


def _patch_edit_by_edit(
    edits: Sequence[_SourceEdit], pipelines: Sequence[PipelineToPatch]
) -> tuple[Patch, list[str]]:
    """Read the shaders again after each edit, and leave out each edit that harms a bystander."""
    patch, reasons = Patch(), []
    for edit in edits:
        extended = patch.copy()
        askers = {position for position, _ in edit.findings}
        others = [checked for position, checked in enumerate(pipelines) if position not in askers]
        reasons.append(extended.add(edit.changes) or _harm(patch, extended, others))
        if not reasons[-1]:
            patch = extended
    return patch, reasons


def _harm(patch: Patch, extended: Patch, pipelines: Sequence[PipelineToPatch]) -> str:
    """Return the first fault that `extended` gives to a pipeline and `patch` does not, in words."""
    old, new = patch.files(), extended.files()
    changed = {path for path in new if new[path] != old.get(path)}
    old |= {path: read_file(path).data for path in changed - old.keys()}
    for checked in pipelines:
        if not any(_reads_any(trace, changed) for trace in checked.pipeline.traces):
            continue
        before, after = _faults_with(old, checked), _faults_with(new, checked)
        if isinstance(before, InputError):
            continue
        if isinstance(after, InputError):
            return f"pipeline {checked.name} could then not be read: {after.message}"
        for fault in _gained(before, after):
            who = f"pipeline {checked.name} shares the declaration"
            return f"{who}, and would get {describe_fault(fault)}"
    return ""


def _is_worse(checked: PipelineToPatch, faults: list[Finding] | InputError) -> bool:
    return isinstance(faults, InputError) or bool(_gained(checked.findings, faults))


def _gained(before: Sequence[Finding], after: Sequence[Finding]) -> list[Finding]:
    """Return the findings in `after` that are not in `before`.

    Findings are compared by rule and resource names, since ids change when a file is read again.
    """
    return [
        new
        for new in after
        if not any(old.rule == new.rule and {*new.resources} <= {*old.resources} for old in before)
    ]


def _faults_of_all(
    patch: Patch, pipelines: Sequence[PipelineToPatch]
) -> list[list[Finding] | InputError]:
    files = patch.files()
    return [_faults_with(files, checked) for checked in pipelines]


def _faults_with(
    files: Mapping[str, bytes], checked: PipelineToPatch
) -> list[Finding] | InputError:
    """Return the faults of a pipeline when `files` are read in place of those on disk."""
    pipeline = checked.pipeline
    if not any(_reads_any(trace, files) for trace in pipeline.traces):
        return []
    try:
        traces = [_reread(trace, files) for trace in pipeline.traces]
        findings = judge(Pipeline(traces, pipeline.application), checked.ignores).findings
    except InputError as error:
        return error
    return [finding for finding in findings if finding.is_fault]


def _reads_any(trace: Trace, real_paths: Collection[str]) -> bool:
    program = trace.program
    return program.can_be_patched and any(
        os.path.realpath(file) in real_paths for file in program.inputs
    )


def _reread(trace: Trace, files: Mapping[str, bytes]) -> Trace:
    """Read a stage with the patched files. HLSL is outlined, since clang would read the disk."""
    program = trace.program
    if not _reads_any(trace, files):
        return trace
    data = files.get(os.path.realpath(program.file)) or read_file(program.file).data
    if program.is_compiled_source:
        unchanged = {os.path.realpath(file): read_file(file).data for file in program.inputs}
        options = program.options._replace(headers={**unchanged, **files})
        return trace_program(read_program(InputFile(program.file, data), options))
    options = program.options._replace(outline=True, headers=files)
    return trace_program(read_hlsl(InputFile(program.file, data), options, quietly))
