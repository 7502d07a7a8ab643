"""Faults that stop or crash the compiler, and operands whose meaning had to be guessed."""

from collections.abc import Iterator

from ...compilers.clang.vulkan import OrderConflict
from ...ir.analysis.intrinsics import Handle
from ...ir.analysis.shader import Shader
from ...numbering.registers import NoRoom, obstacles
from ...numbering.rules import Quote
from ...pipeline import Pipeline, StageResource
from ...prose import listed
from ..finding import Finding, Remedy, Rule, Severity
from ..members import histories, labels, locate
from ..remedies import Remedies, combined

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
RULES = (ORDER_ID_CONFLICT, NON_CONSTANT_BINDING, REGISTER_EXHAUSTED, COUNTER_ORDER)


def check_fatal(pipeline: Pipeline, remedies: Remedies) -> Iterator[Finding]:
    for stage, trace in pipeline.stages():
        for number, step in trace.layouts.failures.items():
            members = [pipeline.member(stage, id) for id in step.resources]
            if isinstance(step, OrderConflict):
                yield _order_conflict(remedies, members, step, number)
            elif isinstance(step, NoRoom):
                yield _no_room(pipeline, remedies, members, step, number)
        if trace.code:
            yield from _operands(pipeline, stage, trace.code.shader)


def _order_conflict(
    remedies: Remedies, members: list[StageResource], step: OrderConflict, number: int
) -> Finding:
    set = members[0].resource.set
    return Finding(
        ORDER_ID_CONFLICT,
        f"{listed(labels(members))} have order ID {step.order} in different sets",
        labels(members),
        [
            locate(m, f"{m.resource.label}: {m.resource.hlsl_type}, in set {m.resource.set}")
            for m in members
        ],
        [
            "Calls with one ID share one binding. clang numbers the IDs of each file from 0, so"
            " linked files clash."
        ],
        combined([remedies.relocate(member) for member in members if member.resource.set != set]),
        Quote(members[0].trace.numbering.name, step.error),
        number,
    )


def _no_room(
    pipeline: Pipeline, remedies: Remedies, members: list[StageResource], step: NoRoom, number: int
) -> Finding:
    highest = [span.holder for span in step.taken[-1:]]
    blockers = [m for m in pipeline.members(members[0].stage) if m.resource.label in highest]
    return Finding(
        REGISTER_EXHAUSTED,
        f"{listed(labels(members))} fits nowhere among the {step.register_class} registers of"
        f" space{step.set}",
        labels(members + blockers),
        [locate(member) for member in members + blockers],
        [
            obstacles(step.register_class, step.taken, step.gaps_tried),
            *histories(pipeline, blockers),
            "An unbounded array takes every register up to the top.",
        ],
        combined([remedies.pin(member) for member in members]),
        Quote(members[0].trace.numbering.name, step.error),
        number,
    )


def _operands(pipeline: Pipeline, stage: int, shader: Shader) -> Iterator[Finding]:
    for handle in shader.active:
        if fault := _unknown_operand(shader, handle):
            member = pipeline.member(stage, shader.group_of[handle.id].id)
            summary, cause, fix = fault
            yield Finding(
                NON_CONSTANT_BINDING,
                summary.format(member.resource.label),
                labels([member]),
                [locate(member, "", handle.id)],
                [cause],
                Remedy(fix),
                path=[handle.id],
            )
    for handle in shader.guessed_counters:
        if handle.id not in shader.skipped:
            member = pipeline.member(stage, shader.group_of[handle.id].id)
            yield Finding(
                COUNTER_ORDER,
                f"this counter is read as set {handle.set}, binding {handle.binding}, but may mean"
                " the reverse",
                labels([member]),
                [locate(member, "", handle.id)],
                [
                    "Trunk has the set first and LLVM 22 and 23 the binding; the module does not"
                    " say which wrote it."
                ],
                Remedy("pass --counter-order set-binding or --counter-order binding-set"),
            )


def _unknown_operand(shader: Shader, handle: Handle) -> tuple[str, str, str] | None:
    """The summary, as a template for the resource's label; the cause; the fix."""
    if roles := handle.not_constant:
        return (
            f"the {listed(roles)} of {{}} is not a constant",
            "LLVM casts these operands to constants and crashes if they are not. Optimizing the"
            " module did not make them so.",
            "compile with -O1 or higher, and let only the index vary",
        )
    if handle.prefix != "spv" or handle.id not in shader.live:
        return None
    if "name" in handle.operands and handle.name is None:
        return (
            "the name of {} is not a constant string",
            "LLVM knows a variable by that string, and crashes without one.",
            "pass a global that holds the resource's name",
        )
    if handle.is_counter and shader.operand(handle, "main") not in shader.handles:
        return (
            "the buffer of {} is not a handle call",
            "A counter copies its name, range and index from that call. LLVM crashes on a select,"
            " a phi or poison.",
            "take the counter of each buffer, or choose between indices rather than between"
            " handles",
        )
    return None
