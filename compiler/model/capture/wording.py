"""Puts captured layouts and the faults of bound sets into words, for steps and findings alike."""

from collections.abc import Mapping, Sequence

from ...prose import counted, listed
from ..application import SHADER_TYPES
from ..side_by_side import ComparedLine, SideBySide
from ..span import Span
from ..vulkan import stage_names
from .compatibility import Conflict, Problem, SetFault
from .values import BoundSet, ConstantRange, Draw, LayoutBinding, PipelineLayout, SetLayout

_ALL_STAGES, _ALL_GRAPHICS = 0x7FFFFFFF, 0x1F
_SAMPLERS_NAMED = 4


def call_span(file: str, number: int, text: str) -> Span:
    """Point at a call, as if the capture were a text with a call on each line."""
    return Span(file, number, text)


def shader_types(stage_flags: int) -> frozenset[str]:
    return frozenset(type for bit, type in enumerate(SHADER_TYPES) if stage_flags >> bit & 1)


def stage_text(stage_flags: int) -> str:
    """Spell `stageFlags` so that different masks never read the same."""
    if stage_flags in (_ALL_STAGES, _ALL_GRAPHICS):
        return "ALL" if stage_flags == _ALL_STAGES else "ALL_GRAPHICS"
    names = stage_names(shader_types(stage_flags))
    if stage_flags >> len(SHADER_TYPES) or names == ["ALL"]:
        return hex(stage_flags)
    return "|".join(names) or "no stage"


def binding_words(binding: LayoutBinding) -> list[str]:
    """Describe a binding as a list of words, so that a comparison can mark those that differ."""
    words = [binding.kind]
    if binding.length != 1:
        words.append(f"×{binding.length:,}")
    if binding.mutable_types:
        words.append(f"({'|'.join(binding.mutable_types)})")
    words += [stage_text(binding.stage_flags), *binding.flags]
    if samplers := dict.fromkeys(binding.immutable_samplers):
        handles = listed((f"#{handle}" for handle in samplers), _SAMPLERS_NAMED)
        words.append(f"immutable sampler {handles}")
    return words


def range_text(push: ConstantRange) -> str:
    return f"{push.size:,} bytes at {push.offset:,} for {stage_text(push.stage_flags)}"


def compare_set_layouts(
    left_title: str, left: SetLayout | None, right_title: str, right: SetLayout | None
) -> SideBySide:
    ours, theirs = (
        {binding.binding: binding for binding in layout.bindings} if layout else {}
        for layout in (left, right)
    )
    lines = []
    for number in sorted(ours.keys() | theirs.keys()):
        words = [binding_words(side[number]) if number in side else [] for side in (ours, theirs)]
        if words[0] == words[1] and ours[number] != theirs[number]:
            words[1].append("(not the same samplers)")
        lines.append(ComparedLine(f"binding {number}", *words))
    flags = [layout.flags if layout else () for layout in (left, right)]
    if any(flags):
        lines.append(ComparedLine("flags", *flags))
    return SideBySide(left_title, right_title, lines)


def compare_conflict(conflict: Conflict) -> SideBySide:
    first, second, number = conflict
    if number is not None:
        left, right = first.set_layout(number), second.set_layout(number)
        return compare_set_layouts(
            f"set {number} of {first.label}", left, f"set {number} of {second.label}", right
        )
    ranges = [list(map(range_text, layout.push_ranges)) for layout in (first, second)]
    flags = [["INDEPENDENT_SETS"] * layout.has_independent_sets for layout in (first, second)]
    lines = [ComparedLine("push constants", *ranges), ComparedLine("flags", *flags)]
    return SideBySide(first.label, second.label, [line for line in lines if any(line[1:])])


def compare_fault(layout: PipelineLayout, fault: SetFault) -> SideBySide:
    """Return the two layouts whose difference is the fault."""
    if fault.conflict and fault.problem is not Problem.WRONG_SET:
        return compare_conflict(fault.conflict)
    wanted = layout.sets[fault.number]
    content = fault.bound.descriptor_set if fault.bound and fault.is_mismatch else None
    actual = content.layout if content else None
    return compare_set_layouts(
        f"needed: {wanted and wanted.label}",
        wanted,
        f"bound: {actual.label}" if actual else "bound: nothing",
        actual,
    )


def conflict_clause(conflict: Conflict) -> str:
    """Say how two pipeline layouts conflict, as a clause that can follow `because`."""
    first, second, number = conflict
    both = f"{first.label} and {second.label}"
    if conflict.is_about_push_ranges:
        return f"{both} have different push constant ranges"
    if number is None:
        return f"only one of {both} has INDEPENDENT_SETS"
    ours, theirs = first.set_layout(number), second.set_layout(number)
    if ours and theirs:
        return f"{both} differ at set {number}, where they have {ours.label} and {theirs.label}"
    return f"only one of {both} has a set {number}"


def content_label(bound: BoundSet | None) -> str:
    if bound is None:
        return "nothing"
    return bound.descriptor_set.label if bound.descriptor_set else "VK_NULL_HANDLE"


def disturbance_reason(bound: BoundSet, number: int, conflict: Conflict | None) -> str:
    """Explain why a bound set was disturbed."""
    assert bound.disturbance, "only a disturbed set has such a reason"
    bind = bound.disturbance.bind
    subject = f"Set {number}, {content_label(bound)}, is disturbed"
    if bind is None or conflict is None:
        return f"{subject}: after secondary command buffers have run, nothing counts as bound."
    last = bind.numbers[-1]
    rule = (
        f"A lower set stays bound only if both layouts are compatible for set {number}"
        if number < bind.first
        else f"A higher set stays bound only if both layouts are compatible for set {last}"
    )
    return f"{subject}, because {conflict_clause(conflict)}. {rule}."


def fault_summary(fault: SetFault, draw: Draw, users: Sequence[str]) -> str:
    """Return the fault in one clause. `users` names the resources that the set should hold."""
    number, bound = fault.number, fault.bound
    content = content_label(bound)
    if fault.swapped_with is not None:
        other = content_label(draw.sets[fault.swapped_with])
        return (
            f"sets {number} and {fault.swapped_with} are swapped: {content} is bound as set"
            f" {number}, and {other} as set {fault.swapped_with}"
        )
    needs = f"{listed(users, 3)} {'needs' if len(users) == 1 else 'need'} set {number}"
    if bound is None:
        return f"{needs}, which is not bound at the {draw.noun}"
    if bound.disturbance:
        return f"{needs}, which call {bound.disturbance.call.number} disturbed"
    if fault.problem is Problem.NULL_BOUND:
        return f"{needs}, which call {bound.call} set to VK_NULL_HANDLE"
    if fault.problem is Problem.WRONG_SET:
        return f"{needs}, and {content}, which is bound there, has another set layout"
    return f"{needs}, which was bound with an incompatible pipeline layout"


def fault_reason(layout: PipelineLayout, fault: SetFault, draw: Draw) -> str:
    """Return the rule that the fault breaks, in whole sentences."""
    number, bound, wanted = fault.number, fault.bound, layout.sets[fault.number]
    if bound is None:
        reason = f"No call has bound set {number} for this bind point since vkBeginCommandBuffer."
        if point := draw.bound_elsewhere.get(number):
            reason += f" A set {number} is bound for {point}, but each bind point has its own sets."
        return reason
    if bound.disturbance:
        return disturbance_reason(bound, number, fault.conflict)
    if (content := bound.descriptor_set) is None:
        return "VK_NULL_HANDLE may be bound only at a set that the shaders do not use."
    if fault.problem is Problem.WRONG_SET and content.layout and wanted:
        return (
            f"{layout.label} has {wanted.label} at set {number}, and {content.label} has"
            f" {content.layout.label}. The two must be identically defined."
        )
    assert fault.conflict, "any other fault is a conflict of two pipeline layouts"
    return (
        f"Call {bound.call} bound {content.label} with a layout that is not compatible for set"
        f" {number}, because {conflict_clause(fault.conflict)}. Layouts are compatible for a set"
        " only if they agree on push constants and on every set up to that set."
    )


def repeats(total: int, draw: Draw) -> str:
    """Return a phrase such as `3 draws` or `1 dispatch`."""
    if draw.noun == "dispatch" and total != 1:
        return f"{total:,} dispatches"
    return counted(total, draw.noun)


def needed_sets(users: Mapping[int, Sequence[str]]) -> str:
    """Return a phrase such as `set 0 (Params and Source) and set 1 (Offsets)`."""
    return listed(f"set {number} ({listed(names, 3)})" for number, names in sorted(users.items()))
