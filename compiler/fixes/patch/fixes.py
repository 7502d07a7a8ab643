"""The fixes of findings as one patch, and what is left once it is applied."""

import os
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ...checks.finding import Finding, Severity
from ...checks.ignoring import Ignore
from ...checks.run import check
from ...pipeline import Pipeline
from ...readers.file import InputFile, quietly, read_file
from ...readers.hlsl.read import read_hlsl
from ...trace import Trace
from ...tracing import trace_program
from .patch import Patch


class Unfixed(NamedTuple):
    finding: Finding
    reason: str


def to_fix(findings: Sequence[Finding]) -> list[Finding]:
    return _faults(findings) + _rest_of_a_port(findings)


def add_fix(patch: Patch, pipeline: Pipeline, finding: Finding) -> str:
    """If it cannot, it says why."""
    changes = [(pipeline.traces[stage], change) for stage, change in finding.remedy.changes]
    return patch.add(changes) if changes else _why_advice(finding)


def _rest_of_a_port(findings: Sequence[Finding]) -> list[Finding]:
    """A note is of something legal, and is left alone, with one exception.

    Where registers collide, they were not chosen for Vulkan. So an image and an unrelated sampler
    share their binding by accident too.
    """
    if not any(own.code in ("type-collision", "stage-collision") for own in findings):
        return []
    return [own for own in findings if own.code == "combined-image-sampler" and own.remedy.changes]


def _why_advice(finding: Finding) -> str:
    if finding.remedy.needs_application:
        return "the application has no place for it"
    return "the fix is a choice that only you can make"


def faults_after(
    files: Mapping[str, bytes], pipeline: Pipeline, ignores: Collection[Ignore]
) -> list[Finding]:
    """What a pipeline has once its files are patched, if any is. Raises `InputError`."""
    traces = [_reread(trace, files) for trace in pipeline.traces]
    if traces == list(pipeline.traces):
        return []
    return _faults(check(Pipeline(traces, pipeline.application), ignores))


def _faults(findings: Sequence[Finding]) -> list[Finding]:
    return [own for own in findings if own.severity != Severity.NOTE]


def _reread(trace: Trace, files: Mapping[str, bytes]) -> Trace:
    """As an outline, since clang would read the headers on disk."""
    program = trace.program
    if not program.is_source or files.keys().isdisjoint(map(os.path.realpath, program.inputs)):
        return trace
    data = files.get(os.path.realpath(program.file)) or read_file(program.file).data
    options = program.options._replace(outline=True, headers=files)
    return trace_program(read_hlsl(InputFile(program.file, data), options, quietly))
