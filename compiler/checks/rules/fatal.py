"""Rules about faults that stop or crash the compiler, and operands whose meaning is a guess."""

from collections.abc import Iterator
from typing import NamedTuple

from ...compilers.clang.vulkan import OrderConflict
from ...ir.analysis.intrinsics import Handle
from ...ir.analysis.shader import Shader
from ...numbering.registers import NoRoom, obstacles
from ...numbering.rules import Quote
from ...pipeline import Pipeline, StageResource
from ...prose import listed
from ..causes import placement_causes
from ..finding import Finding, Rule, Severity
from ..goals import GivePlaces
from ..members import labels, locate

ORDER_ID_CONFLICT = Rule(
    "order-id-conflict", Severity.ERROR, "One order ID is used in two sets, which is fatal to LLVM."
)
NON_CONSTANT_BINDING = Rule(
    "non-constant-binding",
    Severity.ERROR,
    "An operand that LLVM must know at compile time is unknown.",
)
REGISTER_EXHAUSTED = Rule(
    "register-exhausted", Severity.ERROR, "An implicit DirectX resource fits in no gap."
)
COUNTER_ORDER = Rule(
    "counter-order", Severity.NOTE, "Nothing says which operand of a counter call is the set."
)
RULES = ORDER_ID_CONFLICT, NON_CONSTANT_BINDING, REGISTER_EXHAUSTED, COUNTER_ORDER


def check_numbering_failures(pipeline: Pipeline) -> Iterator[Finding]:
    for stage, trace in pipeline.stages():
        for number, step in trace.layouts.failures.items():
            members = [pipeline.member(stage, id) for id in step.resources]
            if isinstance(step, OrderConflict):
                yield _order_conflict(members, step, number)
            elif isinstance(step, NoRoom):
                yield _no_room(pipeline, members, step, number)


def _order_conflict(members: list[StageResource], step: OrderConflict, number: int) -> Finding:
    first = members[0]
    return Finding(
        ORDER_ID_CONFLICT,
        f"{listed(labels(members))} have order ID {step.order} in different sets",
        labels(members),
        [locate(member, _with_its_set(member)) for member in members],
        [
            "Calls with one ID share one binding. clang numbers the IDs of each file from 0, so"
            " linked files clash."
        ],
        GivePlaces([member for member in members if member.resource.set != first.resource.set]),
        quote=Quote(first.trace.numbering.name, step.error),
        step=number,
    )


def _with_its_set(member: StageResource) -> str:
    resource = member.resource
    return f"{resource.label}: {resource.hlsl_type}, in set {resource.set}"


def _no_room(
    pipeline: Pipeline, members: list[StageResource], step: NoRoom, number: int
) -> Finding:
    highest = [held.holder for held in step.taken[-1:]]
    blockers = [
        member for member in pipeline.members(members[0].stage) if member.resource.label in highest
    ]
    return Finding(
        REGISTER_EXHAUSTED,
        f"{listed(labels(members))} fits nowhere among the {step.register_class} registers of"
        f" space{step.set}",
        labels(members + blockers),
        [locate(member) for member in members + blockers],
        [
            obstacles(step.register_class, step.taken, step.gaps_tried),
            *(placement_causes(pipeline, blockers) if blockers else ()),
            "An unbounded array takes every register up to the top.",
        ],
        GivePlaces(members),
        quote=Quote(members[0].trace.numbering.name, step.error),
        step=number,
    )


def check_operands(pipeline: Pipeline) -> Iterator[Finding]:
    for stage, _, code in pipeline.stages_with_code():
        shader = code.shader
        for handle in shader.active:
            if operand := _unknown_operand(shader, handle):
                member = pipeline.member(stage, shader.group_of[handle.id].id)
                yield Finding(
                    NON_CONSTANT_BINDING,
                    f"the {operand.role} of {member.resource.label} is not {operand.requirement}",
                    labels([member]),
                    [locate(member, statement=handle.id)],
                    [operand.cause],
                    advice=[operand.advice],
                    path=[handle.id],
                )
        for handle in shader.guessed_counters:
            if handle.id not in shader.skipped:
                yield _guessed_order(pipeline.member(stage, shader.group_of[handle.id].id), handle)


class _UnknownOperand(NamedTuple):
    """An operand that LLVM must know and does not, in the words of its finding."""

    role: str
    requirement: str
    cause: str
    advice: str


def _unknown_operand(shader: Shader, handle: Handle) -> _UnknownOperand | None:
    if handle.not_constant:
        return _UnknownOperand(
            listed(handle.not_constant),
            "a constant",
            "LLVM casts these operands to constants and crashes if they are not. Optimizing the"
            " module did not make them so.",
            "compile with -O1 or higher, and let only the index vary",
        )
    if handle.prefix != "spv" or handle.id not in shader.live:
        return None
    if "name" in handle.operands and handle.name is None:
        return _UnknownOperand(
            "name",
            "a constant string",
            "LLVM knows a variable by that string, and crashes without one.",
            "pass a global that holds the resource's name",
        )
    if handle.is_counter and shader.operand(handle, "main") not in shader.handles:
        return _UnknownOperand(
            "buffer",
            "a handle call",
            "A counter copies its name, range and index from that call. LLVM crashes on a select,"
            " a phi or poison.",
            "take the counter of each buffer, or choose between indices rather than between"
            " handles",
        )
    return None


def _guessed_order(counter: StageResource, handle: Handle) -> Finding:
    return Finding(
        COUNTER_ORDER,
        f"this counter is read as set {handle.set}, binding {handle.binding}, but may mean the"
        " reverse",
        labels([counter]),
        [locate(counter, statement=handle.id)],
        [
            "LLVM's main branch puts the set first, and LLVM 22 and 23 put the binding first. The"
            " module does not say which of them wrote it."
        ],
        advice=["pass --counter-order set-binding or --counter-order binding-set"],
    )
