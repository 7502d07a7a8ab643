"""The rule against one name on two resources. LLVM knows a variable by its name alone."""

from collections.abc import Iterator

from ...lowering.spirv.selection_steps import EmitVariable
from ...lowering.spirv.variables import variables
from ...pipeline import Pipeline, StageResource
from ...prose import listed
from ..causes import placement_causes
from ..finding import Finding, Rule, Severity
from ..goals import GiveNames
from ..members import locate

DUPLICATE_NAME = Rule(
    "duplicate-name",
    Severity.ERROR,
    "One name stands on two bindings or types, and LLVM merges them.",
)
RULES = (DUPLICATE_NAME,)


def check_names(pipeline: Pipeline) -> Iterator[Finding]:
    for stage, trace, code in pipeline.stages_with_code():
        if not trace.numbering.merges_namesakes or trace.error:
            continue
        if len({resource.name for resource in trace.resources.values()}) == len(trace.resources):
            continue
        for first, *others in variables(code.shader, trace.resources):
            # The counters of two namesakes clash only because their buffers do.
            if others and first.owner in (None, others[0].owner):
                members = [StageResource(stage, trace, resource) for resource in (first, *others)]
                yield _duplicate_name(pipeline, members)


def _duplicate_name(pipeline: Pipeline, members: list[StageResource]) -> Finding:
    _, trace, first = members[0]
    if lost := [other.where for _, _, other in members if other.place != first.place]:
        effect = f"Every access goes to {first.place}, and {listed(lost)} drops out of the binary."
    else:
        effect = "The variable can have only one of the types and ranges, so the SPIR-V is invalid."
    emitted_at = next(
        number
        for number, step in enumerate(trace.steps, 1)
        if isinstance(step, EmitVariable) and first.id in step.resources
    )
    is_counter = first.owner is not None
    return Finding(
        DUPLICATE_NAME,
        f"{len(members)} resources are named {first.label}, and LLVM merges them into one variable",
        [first.label],
        [locate(member) for member in members],
        [*placement_causes(pipeline, members), f"The name has no namespace in it. {effect}"],
        None if is_counter else GiveNames(members[1:]),
        ["give the counter one place in all its calls"] if is_counter else [],
        step=emitted_at,
    )
