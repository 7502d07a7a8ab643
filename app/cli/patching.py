"""`check --patch`: the patch on standard output, and all that it leaves on standard error."""

import os
from collections.abc import Sequence

from ...compiler.checks.finding import Finding
from ...compiler.errors import InputError
from ...compiler.patching.fixes import add_fixes, faults_after
from ...compiler.patching.patch import Patch
from ..render.reports.findings import fix_lines
from ..state.project.survey import Reading
from .output import complain, write_exactly


def print_patch(readings: Sequence[Reading]) -> None:
    patch = Patch()
    unfixed = [add_fixes(patch, own.pipeline, own.findings) for own in readings]
    write_exactly(patch.diff())
    files = patch.files()
    for reading, left in zip(readings, unfixed, strict=True):
        for finding, reason in left:
            advice = "".join(f"  {word}: {line}\n" for word, line in fix_lines(finding))
            complain(_told(reading, finding, f"not patched, since {reason}"), advice)
        known = {(own.code, own.summary) for own, _ in left}
        try:
            after = faults_after(files, reading.pipeline, reading.plan.ignores)
        except InputError as error:
            complain(f"{error.file}:{error.line}:1: warning: after the patch: {error.message}")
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
