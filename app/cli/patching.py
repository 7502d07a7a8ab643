"""`check --patch`: the patch on standard output, and all that it leaves on standard error."""

import os
from collections.abc import Sequence

from ...compiler.checks.finding import Finding
from ...compiler.errors import InputError
from ...compiler.fixes.patch.project import Patient, patch_all
from ..project.survey import Reading
from ..render.reports.findings import fix_lines
from .output import complain, write_exactly


def print_patch(readings: Sequence[Reading]) -> None:
    patch, outcomes = patch_all(
        [Patient(own.name, own.pipeline, own.findings, own.plan.ignores) for own in readings]
    )
    write_exactly(patch.diff())
    for reading, (left, after) in zip(readings, outcomes, strict=True):
        for finding, reason in left:
            advice = "".join(f"  {word}: {line}\n" for word, line in fix_lines(finding))
            complain(_told(reading, finding, f"not patched, since {reason}"), advice)
        known = {(own.code, own.summary) for own, _ in left}
        if isinstance(after, InputError):
            complain(f"{after.file}:{after.line}:1: warning: after the patch: {after.message}")
            continue
        for finding in after:
            if (finding.code, finding.summary) not in known:
                complain(_told(reading, finding, "left after the patch"))
    if patch.folder() != os.curdir:
        complain(f"bindscope: note: the paths of the patch start from {patch.folder()}")


def _told(reading: Reading, finding: Finding, remark: str) -> str:
    at, scope = finding.locations[0], reading.name and f" in {reading.name}"
    what = f"{finding.severity}[{finding.code}]{scope}: {finding.summary}"
    return f"{at.file}:{at.line or 1}:1: {what}; {remark}"
