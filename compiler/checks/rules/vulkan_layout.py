"""Rules that hold a pipeline against its Vulkan layout: its bindings and its push constants."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...model.application import EVERY_STAGE, RAY_TRACING, Application, PushRange, Slot
from ...model.binding_flags import VARIABLE_COUNT
from ...model.needs import stages_of
from ...model.place import Place
from ...model.push_constant import PushConstant
from ...model.target import SPIRV
from ...model.vulkan import stage_names
from ...pipeline import Pipeline
from ...prose import listed
from ..application import (
    Demand,
    Misfit,
    demands_by_application,
    describe_binding,
    descriptor_count,
    misfits,
)
from ..causes import placement_causes
from ..finding import Finding, Location, Rule, Severity
from ..goals import CoverPushConstants, FitApplication
from ..members import SHOWN, categories, labels, locate

NOT_IN_LAYOUT = Rule(
    "not-in-layout",
    Severity.ERROR,
    "The Vulkan layout lacks a binding or push constants that are used.",
    judges_application=True,
)
LAYOUT_MISMATCH = Rule(
    "layout-mismatch",
    Severity.ERROR,
    "A binding or a push constant range has the wrong type, size or stages.",
    judges_application=True,
)
RULES = NOT_IN_LAYOUT, LAYOUT_MISMATCH

# The numbers of the VUIDs are the same for each kind of pipeline.
_VUIDS = {
    Misfit.MISSING: "07988",
    Misfit.STAGE: "07988",
    Misfit.TYPE: "07990",
    Misfit.COUNT: "07991",
}
_PUSH_STAGE_VUID, _PUSH_BYTES_VUID = "07987", "10069"
_VARIABLE_COUNT_VUID = "VUID-VkDescriptorSetLayoutBindingFlagsCreateInfo-pBindingFlags-03004"
_OLD_VUIDS = {"Graphics": "00756", "Compute": "00703", "RayTracing": "03427"}
"""Vulkan 1.3.239 has one VUID for all of these faults, in each kind of pipeline."""


def check_vulkan_layout(pipeline: Pipeline) -> Iterator[Finding]:
    for layout, demands in demands_by_application(pipeline, SPIRV).items():
        unmet: dict[tuple[Place, Misfit], list[Demand]] = defaultdict(list)
        for demand in demands:
            if place := demand.member.resource.place:
                for misfit in misfits(layout.bindings.get(place), demand):
                    unmet[place, misfit].append(demand)
        for (place, misfit), alike in unmet.items():
            yield _binding_finding(pipeline, layout, place, misfit, alike)
        yield from _push_constants(pipeline, layout)
        yield from _misplaced_variable_counts(layout)


def _misplaced_variable_counts(layout: Application) -> Iterator[Finding]:
    variable = [slot for slot in layout.bindings.values() if VARIABLE_COUNT in slot.flags]
    rising = sorted(layout.slots, key=lambda slot: slot.place.binding) if variable else []
    highest_in_set = {slot.place.set: slot for slot in rising}
    for slot in variable[:SHOWN]:
        place, highest = slot.place, highest_in_set[slot.place.set]
        if highest.place != place:
            yield Finding(
                LAYOUT_MISMATCH,
                f"the layout gives {place} a variable descriptor count, and has {highest.place}"
                " above it",
                [],
                [
                    Location(binding.span, f"the layout has {describe_binding(binding)}", 0)
                    for binding in (slot, highest)
                ],
                ["Only a set's highest binding can have a variable descriptor count."],
                reference=f"The validation layer calls this {_VARIABLE_COUNT_VUID}.",
                advice=[f"remove {VARIABLE_COUNT} from the flags of {place} in the layout"],
                step=_step_that_creates(layout, place.set),
            )


def _step_that_creates(layout: Application, set: int | None = None) -> int | None:
    """For a captured layout, return the step of the call that describes a set, or the whole."""
    return layout.calls.step_of_layout(set) if layout.calls else None


def _vuid(shader_type: str, number: str) -> str:
    """Return the sentence that names a fault as the validation layer does."""
    if shader_type in RAY_TRACING:
        kind = "RayTracing"
    else:
        kind = "Graphics" if shader_type in EVERY_STAGE - {"compute"} else "Compute"
    prefix = f"VUID-Vk{kind}PipelineCreateInfo{'KHR' if kind == 'RayTracing' else ''}-layout-"
    return (
        f"The validation layer calls this {prefix}{number}; an older one,"
        f" {prefix}{_OLD_VUIDS[kind]}."
    )


def _binding_finding(
    pipeline: Pipeline, layout: Application, place: Place, misfit: Misfit, demands: Sequence[Demand]
) -> Finding:
    members = list(dict.fromkeys(demand.member for demand in demands))
    causes, stage = placement_causes(pipeline, members), members[0].stage
    if slot := layout.bindings.get(place):
        in_layout = Location(slot.span, f"the layout has {describe_binding(slot)}", stage)
    else:
        same_set = [other for other in layout.slots if other.place.set == place.set]
        numbers = listed(str(other.place.binding) for other in same_set)
        label = f"set {place.set} of the layout {f'has {numbers}' if same_set else 'is not there'}"
        in_layout = Location(same_set[0].span if same_set else layout.span, label, stage)
        causes += _count_taken_for_a_run(same_set, place)
    summary, last_resort = _describe_misfit(place, slot, misfit, demands)
    return Finding(
        LAYOUT_MISMATCH if slot else NOT_IN_LAYOUT,
        summary,
        labels(members),
        [*map(locate, members), in_layout],
        causes,
        FitApplication(layout, demands, last_resort),
        reference=_vuid(demands[0].shader_type, _VUIDS[misfit]),
        step=_step_that_creates(layout, place.set),
    )


def _describe_misfit(
    place: Place, slot: Slot | None, misfit: Misfit, demands: Sequence[Demand]
) -> tuple[str, str]:
    """Return the summary, and what the user can do in the shader if the resources cannot move."""
    members = [demand.member for demand in demands]
    names = listed(labels(members))
    is_, needs = ("is", "needs") if len(labels(members)) == 1 else ("are", "need")
    if slot is None:
        return f"{names} {is_} at {place}, which the layout does not have", f"do not use {names}"
    if misfit == Misfit.TYPE:
        types = listed(categories(members))
        summary = f"{names} {needs} {types} at {place}, and the layout has {slot.kind}"
        return summary, f"declare {names} as what a {slot.kind} holds"
    if misfit == Misfit.COUNT:
        needed, given = max(member.resource.count for member in members), descriptor_count(slot)
        summary = f"{names} {needs} {needed:,} descriptors at {place}, and the layout has {given:,}"
        return summary, f"shorten {names} to fit"
    users = listed(stage_names(stages_of(demand.shader_type for demand in demands)))
    allowed = listed(stage_names(slot.stages)) or "no stage"
    summary = f"{names} {is_} used by {users}, and the layout gives {place} to {allowed} only"
    return summary, f"do not use {names} in that stage"


def _count_taken_for_a_run(same_set: Sequence[Slot], place: Place) -> list[str]:
    """Explain a binding that would exist if `descriptorCount` worked as a Direct3D range does."""
    lower = [slot for slot in same_set if slot.place.binding < place.binding]
    nearest = max(lower, key=lambda slot: slot.place.binding, default=None)
    if nearest is None or nearest.place.binding + descriptor_count(nearest) <= place.binding:
        return []
    return [
        f"The descriptorCount of {nearest.length:,} makes binding {nearest.place.binding} an array."
        f" Unlike a range of registers, it does not create binding {place.binding}."
    ]


def _push_constants(pipeline: Pipeline, layout: Application) -> Iterator[Finding]:
    for stage, trace in pipeline.stages(SPIRV):
        shader_types = [entry.shader_type for entry in trace.program.entries]
        for block in trace.program.push_constants:
            # Which of several entry points uses the block is not known, so one that fits will do.
            if block.used and not any(_is_covered(layout, block, type) for type in shader_types):
                yield _push_finding(layout, stage, block, shader_types[0])


def visible_ranges(layout: Application, shader_type: str) -> list[PushRange]:
    """Return the push constant ranges that a type of shader can read, the lowest first."""
    stages = stages_of([shader_type])
    visible = (range for range in layout.push_ranges if not range.stages.isdisjoint(stages))
    return sorted(visible, key=lambda range: range.offset)


def _is_covered(layout: Application, block: PushConstant, shader_type: str) -> bool:
    covered_to = block.offset
    for range in visible_ranges(layout, shader_type):
        if range.offset <= covered_to:
            covered_to = max(covered_to, range.end)
    return covered_to >= block.end


def _push_finding(
    layout: Application, stage: int, block: PushConstant, shader_type: str
) -> Finding:
    visible = visible_ranges(layout, shader_type)
    overlapping = [
        range
        for range in layout.push_ranges
        if range.offset < block.end and block.offset < range.end
    ]
    shown = visible or overlapping[:1]
    needs = f"{block.label} needs {block.extent} of push constants"
    in_layout = [Location(range.span, _describe_range(range), stage) for range in shown]
    if shown:
        stages, given = listed(stage_names(stages_of([shader_type]))), map(_describe_range, shown)
        summary = f"{needs} in {stages}, and the layout has {'; and '.join(given)}"
    else:
        summary = f"{needs}, and the layout has no such range"
        in_layout = [Location(layout.span, "no push constant range has those bytes", stage)]
    return Finding(
        LAYOUT_MISMATCH if shown else NOT_IN_LAYOUT,
        summary,
        [block.label],
        [Location(block.span, needs, stage), *in_layout],
        goal=CoverPushConstants(layout, block, shader_type),
        advice=[f"keep {block.label} within what the layout gives that stage"],
        reference=_vuid(shader_type, _PUSH_BYTES_VUID if visible else _PUSH_STAGE_VUID),
        step=_step_that_creates(layout),
    )


def _describe_range(range: PushRange) -> str:
    return f"{range.size:,} bytes at {range.offset:,}, for {listed(stage_names(range.stages))}"
