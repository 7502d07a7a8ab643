"""Vulkan's rules of pipeline layout compatibility: what a bind disturbs, and what a draw needs."""

from collections.abc import Collection, Hashable
from enum import Enum, auto
from typing import NamedTuple

from .values import (
    BoundSet,
    BoundSets,
    CapturedPipeline,
    Disturbance,
    Draw,
    PipelineLayout,
    RecordedCall,
    SetBind,
    SetLayout,
    bound_at,
)


class Conflict(NamedTuple):
    """The first reason why two pipeline layouts are not compatible for some set."""

    first: PipelineLayout
    second: PipelineLayout
    set: int | None
    """The lowest set whose layouts differ, or None if the cause applies to every set."""

    @property
    def is_about_push_ranges(self) -> bool:
        return self.set is None and self.first.push_ranges != self.second.push_ranges


def find_conflict(first: PipelineLayout, second: PipelineLayout, number: int) -> Conflict | None:
    """Return why two layouts are not "compatible for set `number`", or None if they are.

    By the specification, they are compatible if they have the same push constant ranges, agree on
    whether their sets are independent, and have identically defined layouts for every set from 0 up
    to `number`.
    """
    if first.definition == second.definition:
        return None
    independent = first.has_independent_sets
    if first.push_ranges != second.push_ranges or independent != second.has_independent_sets:
        return Conflict(first, second, None)
    for lower in range(number + 1):
        ours, theirs = first.set_layout(lower), second.set_layout(lower)
        is_left_out = independent and not (ours and theirs)
        if not is_left_out and not are_alike(ours, theirs):
            return Conflict(first, second, lower)
    return None


def are_alike(first: SetLayout | None, second: SetLayout | None) -> bool:
    """Say whether two set layouts are identically defined, or are both missing."""
    return (first and first.definition) == (second and second.definition)


def disturbing_conflict(bound: BoundSet, number: int, bind: SetBind) -> Conflict | None:
    """Return why a bind disturbs the set at `number`, which the bind does not replace.

    A lower set survives if the layouts are compatible for that set. A higher set survives if they
    are compatible for the last set that the bind replaces.
    """
    return find_conflict(bound.bind.layout, bind.layout, min(number, bind.numbers[-1]))


def after_bind(before: BoundSets, bind: SetBind, call: int) -> BoundSets:
    """Return what a bind point holds after a call binds one or more sets."""
    after = list(before)
    replaced = bind.numbers
    for number, bound in enumerate(before):
        if (
            bound
            and bound.bind.layout is not bind.layout
            and not bound.disturbance
            and number not in replaced
            and disturbing_conflict(bound, number, bind)
        ):
            after[number] = bound._replace(
                disturbance=Disturbance(RecordedCall(call, bind.call_name), bind)
            )
    after += [None] * (bind.first - len(after))
    after[bind.first : replaced.stop] = [BoundSet(content, bind, call) for content in bind.sets]
    return tuple(after)


def after_secondaries(before: BoundSets, call: RecordedCall) -> BoundSets:
    """Return what a bind point holds after vkCmdExecuteCommands, which disturbs every set."""
    disturbance = Disturbance(call, None)
    return tuple(
        bound._replace(disturbance=disturbance) if bound and not bound.disturbance else bound
        for bound in before
    )


class Problem(Enum):
    """The ways in which a set can be unfit for a draw."""

    NEVER_BOUND = auto()
    NULL_BOUND = auto()
    DISTURBED = auto()
    WRONG_SET = auto()
    """The set was allocated with another set layout than the pipeline has at that number."""
    WRONG_LAYOUT = auto()
    """The set suits the pipeline, but the pipeline layout of its bind does not."""


class SetFault(NamedTuple):
    """Why a draw cannot use one of the sets that its shaders need."""

    problem: Problem
    number: int
    bound: BoundSet | None
    conflict: Conflict | None = None
    """The pipeline's layout against the bind's, or the bind's against the disturbing bind's."""
    swapped_with: int | None = None
    """The number at which this set belongs, if the set that is there belongs here."""

    @property
    def is_mismatch(self) -> bool:
        return self.problem in (Problem.WRONG_SET, Problem.WRONG_LAYOUT)

    @property
    def cause(self) -> Hashable:
        """A key that two faults share if one change to the application would mend both."""
        content = self.bound and self.bound.descriptor_set
        set_layout = content.layout if content and self.problem is Problem.WRONG_SET else None
        layouts = (set_layout, *(self.conflict[:2] if self.conflict else ()))
        definitions = (layout.definition if layout else 0 for layout in layouts)
        return self.problem, self.number, self.swapped_with, *definitions


class RepeatedFault(NamedTuple):
    """A fault, with the first draw that has it and the number of draws that do."""

    fault: SetFault
    draw: Draw
    total: int


def repeated_faults(pipeline: CapturedPipeline, used: Collection[int]) -> list[RepeatedFault]:
    """Judge every draw of a pipeline whose shaders use these sets, and give each fault once."""
    by_cause: dict[Hashable, RepeatedFault] = {}
    for draw in pipeline.draws.values():
        for fault in set_faults(pipeline.layout, used, draw) if pipeline.layout else ():
            first = by_cause.get(fault.cause, RepeatedFault(fault, draw, 0))
            by_cause[fault.cause] = first._replace(total=first.total + draw.count)
    return list(by_cause.values())


def set_faults(layout: PipelineLayout, used: Collection[int], draw: Draw) -> list[SetFault]:
    """Judge the sets that the shaders use. A set that the layout lacks is the layout's fault."""
    faults = (set_fault(layout, number, draw.sets) for number in sorted(used))
    by_number = {fault.number: fault for fault in faults if fault}
    return [
        fault
        for number, fault in by_number.items()
        if fault.swapped_with not in by_number or number < (fault.swapped_with or 0)
    ]


def set_fault(layout: PipelineLayout, number: int, sets: BoundSets) -> SetFault | None:
    """Return why a draw cannot use the set at `number`, or None if it can."""
    if (wanted := layout.set_layout(number)) is None:
        return None
    if (bound := bound_at(sets, number)) is None:
        return SetFault(Problem.NEVER_BOUND, number, None)
    if bound.disturbance:
        bind = bound.disturbance.bind
        conflict = disturbing_conflict(bound, number, bind) if bind else None
        return SetFault(Problem.DISTURBED, number, bound, conflict)
    if bound.descriptor_set is None:
        return SetFault(Problem.NULL_BOUND, number, bound)
    conflict = find_conflict(layout, bound.bind.layout, number)
    if (actual := bound.descriptor_set.layout) and not are_alike(actual, wanted):
        partners = (
            other
            for other, there in enumerate(sets)
            if are_alike(layout.set_layout(other), actual)
            and there
            and there.descriptor_set
            and not there.disturbance
            and are_alike(there.descriptor_set.layout, wanted)
        )
        return SetFault(Problem.WRONG_SET, number, bound, conflict, next(partners, None))
    return SetFault(Problem.WRONG_LAYOUT, number, bound, conflict) if conflict else None
