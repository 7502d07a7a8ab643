"""One patch for several pipelines, in which no fix for one gives another a new fault."""

import os
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ...checks.finding import Finding
from ...checks.ignoring import Ignore
from ...errors import InputError
from ...pipeline import Pipeline
from ...readers.file import read_file
from .fixes import Unfixed, add_fix, faults_after, to_fix
from .patch import Patch


class Patient(NamedTuple):
    """A pipeline, as it was checked."""

    name: str
    pipeline: Pipeline
    findings: Sequence[Finding]
    ignores: Collection[Ignore]


class Outcome(NamedTuple):
    unfixed: list[Unfixed]
    after: list[Finding] | InputError
    """Its faults once the patch is applied, if that changes any of its files."""


def patch_all(patients: Sequence[Patient]) -> tuple[Patch, list[Outcome]]:
    """Checking after each fix is slow, so it is done only if the whole patch does harm."""
    patch = Patch()
    unfixed = [
        [Unfixed(f, why) for f in to_fix(own.findings) if (why := add_fix(patch, own.pipeline, f))]
        for own in patients
    ]
    after = _after(patch, patients)
    if len(patients) > 1 and any(map(_is_worse, patients, after)):
        patch, unfixed = _fix_by_fix(patients)
        after = _after(patch, patients)
    return patch, list(map(Outcome, unfixed, after))


def _after(patch: Patch, patients: Sequence[Patient]) -> list[list[Finding] | InputError]:
    files = patch.files()
    return [_faults(files, own) for own in patients]


def _faults(files: Mapping[str, bytes], patient: Patient) -> list[Finding] | InputError:
    try:
        return faults_after(files, patient.pipeline, patient.ignores)
    except InputError as error:
        return error


def _is_worse(patient: Patient, after: list[Finding] | InputError) -> bool:
    return isinstance(after, InputError) or bool(_new(patient.findings, after))


def _new(before: Sequence[Finding], after: Sequence[Finding]) -> list[Finding]:
    """A fault that has only moved, or lost some of its resources, is not new."""
    return [
        own
        for own in after
        if not any(old.code == own.code and {*own.resources} <= {*old.resources} for old in before)
    ]


def _fix_by_fix(patients: Sequence[Patient]) -> tuple[Patch, list[list[Unfixed]]]:
    """One fix may clear the way for another, so those left are tried until none more goes in."""
    patch = Patch()
    inputs = [
        {os.path.realpath(file) for trace in own.pipeline.traces for file in trace.program.inputs}
        for own in patients
    ]
    waiting = [[Unfixed(finding, "") for finding in to_fix(own.findings)] for own in patients]
    while True:
        left: list[list[Unfixed]] = [[] for _ in patients]
        for at, patient in enumerate(patients):
            for finding, _ in waiting[at]:
                trial = patch.copy()
                reason = add_fix(trial, patient.pipeline, finding)
                if reason := reason or _harm(patch, trial, patients, inputs, at):
                    left[at].append(Unfixed(finding, reason))
                else:
                    patch = trial
        if sum(map(len, left)) == sum(map(len, waiting)):
            return patch, left
        waiting = left


def _harm(
    patch: Patch, trial: Patch, patients: Sequence[Patient], inputs: Sequence[set[str]], owner: int
) -> str:
    """What the one more fix of `trial` does to any pipeline but its own."""
    old, new = patch.files(), trial.files()
    changed = {path for path in new if new[path] != old.get(path)}
    old |= {path: read_file(path).data for path in changed - old.keys()}
    for at, patient in enumerate(patients):
        if at == owner or changed.isdisjoint(inputs[at]):
            continue
        before, after = _faults(old, patient), _faults(new, patient)
        if isinstance(before, InputError):
            continue
        if isinstance(after, InputError):
            return f"pipeline {patient.name} could then not be read: {after.message}"
        for own in _new(before, after):
            fault = f"{own.severity}[{own.code}]: {own.summary}"
            return f"pipeline {patient.name} shares the declaration, and would get {fault}"
    return ""
