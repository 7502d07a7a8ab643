"""Judges the sets that are bound at each draw of a captured pipeline."""

import re
from collections.abc import Iterator, Sequence

from ...model.capture.compatibility import Problem, RepeatedFault, SetFault, repeated_faults
from ...model.capture.history import CallHistory
from ...model.capture.values import BoundSet, Draw, PipelineLayout, VulkanObject
from ...model.capture.wording import (
    call_span,
    compare_fault,
    content_label,
    fault_reason,
    fault_summary,
    repeats,
)
from ...pipeline import Pipeline, StageResource
from ...prose import sentences
from ..finding import Finding, Location
from ..members import labels
from .capture import BOUND_SET_MISMATCH, CRASH_GUESS, SET_NOT_BOUND
from .capture_gaps import UNRECORDED, creation_of

_PROMOTED = re.compile(r"(?:(?<=IndirectCount)|(?<=DispatchBase)|(?<=Sets2))(?:KHR|AMD)$")
"""The suffix of a call that has become core. Its VUIDs have the core name."""


def judge_draws(pipeline: Pipeline, history: CallHistory) -> Iterator[Finding]:
    users: dict[int, list[StageResource]] = {}
    for stage, _ in pipeline.stages():
        for member in pipeline.live(stage):
            users.setdefault(member.resource.set or 0, []).append(member)
    captured = history.pipeline
    if captured.is_guess:
        yield _guessed_pipeline(history)
    for repeated in repeated_faults(captured, users):
        numbers = repeated.fault.number, repeated.fault.swapped_with
        members = [member for number in users if number in numbers for member in users[number]]
        yield _finding(history, history.layout, repeated, members)


def _finding(
    history: CallHistory,
    layout: PipelineLayout,
    repeated: RepeatedFault,
    members: Sequence[StageResource],
) -> Finding:
    fault, draw, total = repeated
    summary = fault_summary(fault, draw, labels(members))
    rule = BOUND_SET_MISMATCH if fault.is_mismatch else SET_NOT_BOUND
    if not total:
        rule, summary = CRASH_GUESS, f"this is a guess: if a {draw.noun} came next, then {summary}"
    calls = _calls(history, layout, fault, draw)
    return Finding(
        rule,
        summary,
        labels(members),
        [
            Location(call_span(history.file, number, text), label, members[0].stage)
            for number, text, label in sorted(calls, key=lambda call: call[0])
        ],
        [
            fault_reason(layout, fault, draw),
            f"This happens at {repeats(total, draw)}; the first is shown." if total > 1 else "",
            "" if total else UNRECORDED,
        ],
        reference=_vuids(fault, draw),
        advice=_advice(layout, fault, draw),
        step=history.step_of_cause(draw, _causing_call(fault)),
        comparison=compare_fault(layout, fault),
        occurrences=total,
    )


def _causing_call(fault: SetFault) -> int | None:
    """Return the call that disturbed a set, or that bound the wrong one."""
    if fault.bound is None:
        return None
    return fault.bound.disturbance.call.number if fault.bound.disturbance else fault.bound.call


def _calls(
    history: CallHistory, layout: PipelineLayout, fault: SetFault, draw: Draw
) -> Iterator[tuple[int, str, str]]:
    """Yield the number and the text of each call that has a part in the fault, with that part."""

    def created(made: VulkanObject | None, part: str) -> list[tuple[int, str, str]]:
        return [(made.call.number, made.call_text, part)] if made else []

    number, bound, conflict = fault.number, fault.bound, fault.conflict
    if conflict and fault.problem is not Problem.WRONG_SET:
        for side in (conflict.first, conflict.second):
            is_ours = side.definition == layout.definition
            yield from created(side, "the pipeline's layout" if is_ours else "another layout")
            if conflict.set is not None:
                part = f"set {conflict.set} of {side.label}"
                yield from created(side.set_layout(conflict.set), part)
    else:
        yield from created(layout.sets[number], f"the pipeline needs this at set {number}")
    if bound:
        content = bound.descriptor_set
        if content and fault.problem is Problem.WRONG_SET:
            yield from created(content.layout, f"{content.label} has this layout")
        for at_set in (number, fault.swapped_with):
            if at_set is not None and (there := draw.sets[at_set]):
                yield (
                    there.call,
                    there.bind.call_text,
                    f"binds {content_label(there)} as set {at_set}",
                )
        if disturbance := bound.disturbance:
            yield disturbance.call.number, disturbance.call_text, f"disturbs set {number}"
    if draw.count:
        yield draw.call.number, draw.call.name, f"runs {history.pipeline.label}"


def _vuids(fault: SetFault, draw: Draw) -> str:
    at_draw = f"VUID-{_PROMOTED.sub('', draw.call.name)}-None-"
    at_bind = ""
    if fault.bound and _differs_from_its_bind(fault.bound, fault.number):
        is_first_form = fault.bound.bind.call_name == "vkCmdBindDescriptorSets"
        page = "vkCmdBindDescriptorSets" if is_first_form else "VkBindDescriptorSetsInfo"
        at_bind = f"At the bind, it reports VUID-{page}-pDescriptorSets-00358."
    return sentences(
        f"The validation layer calls this {at_draw}08600; an older one, {at_draw}02697.", at_bind
    )


def _differs_from_its_bind(bound: BoundSet, number: int) -> bool:
    actual = bound.descriptor_set.layout if bound.descriptor_set else None
    promised = bound.bind.layout.set_layout(number)
    return bool(actual and promised and actual.definition != promised.definition)


def _advice(layout: PipelineLayout, fault: SetFault, draw: Draw) -> list[str]:
    number, bound, wanted = fault.number, fault.bound, layout.sets[fault.number]
    assert wanted, "only a set that the layout has is judged"
    with_layout = f", and pass {layout.label} as the layout" if fault.conflict else ""
    if bound is None or fault.problem is Problem.NULL_BOUND:
        if "PUSH_DESCRIPTOR" in wanted.flags:
            action = f"call vkCmdPushDescriptorSet for set {number}"
        elif "DESCRIPTOR_BUFFER" in wanted.flags:
            action = f"call vkCmdSetDescriptorBufferOffsetsEXT for set {number}"
        else:
            action = f"bind a set of {wanted.label} as set {number}"
        return [f"before the {draw.noun}, {action}, with {layout.label}"]
    content = content_label(bound)
    if fault.swapped_with is not None:
        other = content_label(draw.sets[fault.swapped_with])
        swap = f"bind {other} as set {number} and {content} as set {fault.swapped_with}"
        return [swap + with_layout]
    if fault.problem is Problem.WRONG_SET:
        return [f"at call {bound.call}, bind a set of {wanted.label} as set {number}{with_layout}"]
    if bound.disturbance:
        again = f"after call {bound.disturbance.call.number}, bind set {number} again"
        return [f"{again}, with {layout.label}"]
    return [f"after the pipeline changes, bind set {number} again, with {layout.label}"]


def _guessed_pipeline(history: CallHistory) -> Finding:
    pipeline = history.pipeline
    modules = dict.fromkeys(stage.module for stage in pipeline.stages)
    return Finding(
        CRASH_GUESS,
        "this pipeline is a guess, and so is every finding about it",
        [],
        [
            creation_of(history.file, made, "this may have gone into the call that crashed")
            for made in (*modules, history.layout)
        ],
        [f"{UNRECORDED} These are the last objects that a pipeline could have been made of."],
        advice=["mend what is found here if the application does pair them, and record again"],
        step=history.step_of(pipeline),
    )
