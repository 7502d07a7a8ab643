"""One name on two resources. LLVM knows a variable by its name alone, across the whole module."""

from collections.abc import Iterator
from itertools import count

from ...lowering.spirv.selection_steps import EmitVariable
from ...lowering.spirv.variables import variables
from ...model.change import Rename
from ...pipeline import Pipeline, StageResource
from ...prose import listed
from ..finding import Finding, Remedy, Rule, Severity
from ..members import histories, locate
from ..remedies import Remedies, combined

DUPLICATE_NAME = Rule(
    "duplicate-name",
    Severity.ERROR,
    "One name stands on two bindings or types, and LLVM merges them.",
)
RULES = (DUPLICATE_NAME,)


def check_names(pipeline: Pipeline, _: Remedies) -> Iterator[Finding]:
    for stage, trace, code in pipeline.stages_with_code():
        taken = {resource.name for resource in trace.resources.values()}
        if (
            not trace.numbering.merges_namesakes
            or trace.error
            or len(taken) == len(trace.resources)
        ):
            continue
        for first, *others in variables(code.shader, trace.resources):
            if not others or (first.owner is not None and first.owner != others[0].owner):
                continue
            members = [StageResource(stage, trace, resource) for resource in (first, *others)]
            lost = [other.where for other in others if other.place != first.place]
            if lost:
                effect = (
                    f"Every access goes to {first.place}, and {listed(lost)} drops"
                    " out of the binary."
                )
            else:
                effect = "It can have only one of the types and ranges, so the SPIR-V is invalid."
            fresh = (name for n in count(2) if (name := f"{first.name}{n}") not in taken)
            renames = [
                Remedy(
                    f"rename the {other.label} on line {other.line} to {name}",
                    [(stage, Rename(other.id, name))],
                )
                for other, name in zip(others, fresh, strict=False)
            ]
            step = next(
                n
                for n, s in enumerate(trace.steps, 1)
                if isinstance(s, EmitVariable) and first.id in s.resources
            )
            yield Finding(
                DUPLICATE_NAME,
                (
                    f"{len(members)} resources are named {first.label}, and LLVM merges"
                    " them into one variable"
                ),
                [first.label],
                [locate(member) for member in members],
                [*histories(pipeline, members), f"The name has no namespace in it. {effect}"],
                combined(renames)
                if first.owner is None
                else Remedy("give the counter one place in all its calls"),
                step=step,
            )
