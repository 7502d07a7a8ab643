"""`check --patch` prints the patch on standard output, and what it leaves on standard error."""

import os
from collections.abc import Sequence

from ...compiler.checks.finding import Finding
from ...compiler.errors import InputError
from ...compiler.fixes.patch.project import PipelineToPatch, patch_all
from ..render.reports.findings import fix_lines
from .output import complain, write_exactly


def print_patch(pipelines: Sequence[PipelineToPatch]) -> None:
    patch, outcomes = patch_all(pipelines)
    write_exactly(patch.diff())
    for listed, (unpatched, left) in zip(pipelines, outcomes, strict=True):
        for finding, reason in unpatched:
            advice = "".join(f"  {word}: {line}\n" for word, line in fix_lines(finding))
            complain(_remark(listed.name, finding, f"not patched, since {reason}"), advice)
        if isinstance(left, InputError):
            complain(f"{left.file}:{left.line}:1: warning: after the patch: {left.message}")
            continue
        reported = {(finding.code, finding.summary) for finding, _ in unpatched}
        for finding in left:
            if (finding.code, finding.summary) not in reported:
                complain(_remark(listed.name, finding, "left after the patch"))
    if patch.folder() != os.curdir:
        complain(f"bindscope: note: the paths of the patch start from {patch.folder()}")


def _remark(pipeline_name: str, finding: Finding, remark: str) -> str:
    span, scope = finding.locations[0].span, pipeline_name and f" in {pipeline_name}"
    verdict = f"{finding.severity}[{finding.code}]{scope}: {finding.summary}"
    return f"{span.file}:{span.line or 1}:{span.column or 1}: {verdict}; {remark}"
