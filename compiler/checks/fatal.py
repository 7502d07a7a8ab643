"""Faults that stop or crash LLVM, and operands whose meaning had to be guessed."""

from collections.abc import Iterator

from ..bindings.intrinsics import Handle
from ..bindings.target import SPIRV
from ..passes.directx.reasons import obstacles
from ..passes.step import Step
from ..prose import listed
from ..trace import Trace
from .finding import Finding, Remedy
from .remedies import Remedies, combined
from .scope import Party, Scope, labels


def check_fatal(scope: Scope, remedies: Remedies) -> Iterator[Finding]:
    for module, trace in enumerate(scope.traces):
        for number, step in enumerate(trace.rewrites, 1):
            if step.rule in ("order-id-conflict", "register-exhausted"):
                yield _no_place(scope, remedies, module, step, number)
        for handle in trace.handles:
            if fault := _unknown_operand(trace, handle):
                party = scope.party(module, handle.id)
                label, location = party.resource.label, scope.locate(party, "", handle.id)
                summary, cause, fix = fault
                yield Finding(
                    "non-constant-binding",
                    summary.format(label),
                    [label],
                    [location],
                    [cause],
                    Remedy(fix),
                    path=[handle.id],
                )
        for handle in trace.shader.guessed_counters:
            if handle.id not in trace.dropped:
                party = scope.party(module, handle.id)
                yield Finding(
                    "counter-order",
                    guessed_order(handle),
                    labels([party]),
                    [scope.locate(party, "", handle.id)],
                    [
                        "Trunk has the set first and LLVM 22 and 23 the binding; the module"
                        " does not say which wrote it."
                    ],
                    Remedy("pass --counter-order set-binding or --counter-order binding-set"),
                )


def guessed_order(handle: Handle) -> str:
    return (
        f"this counter is read as set {handle.set}, binding {handle.binding}, but"
        " may mean the reverse"
    )


def _no_place(scope: Scope, remedies: Remedies, module: int, step: Step, number: int) -> Finding:
    parties = [scope.party(module, id) for id in step.resources]
    names, e = labels(parties), step.evidence
    if step.rule == "order-id-conflict":
        summary = f"{listed(names)} have order ID {e['order']} in different sets"
        locations = [
            scope.locate(p, f"{p.resource.label}: {p.resource.hlsl_type}, in set {p.resource.set}")
            for p in parties
        ]
        causes = [
            "Calls with one ID share one binding. clang numbers the IDs of each file from 0,"
            " so linked files clash."
        ]
        fix = combined(
            [remedies.relocate(p) for p in parties if p.resource.set != parties[0].resource.set]
        )
    else:
        summary = (
            f"{listed(names)} fits nowhere among the {e['class']} registers of space{e['set']}"
        )
        holders = {span["holder"] for span in e["taken"][-1:]}
        blockers = [
            Party(module, r) for r in scope.traces[module].resources.values() if r.label in holders
        ]
        locations = [scope.locate(party) for party in parties + blockers]
        causes = [
            obstacles(e),
            *scope.histories(blockers),
            "An unbounded array takes every register up to the top.",
        ]
        fix = combined([remedies.pin(party) for party in parties])
        names = labels(parties + blockers)
    return Finding(step.rule, summary, names, locations, causes, fix, step.applied.error, number)


def _unknown_operand(trace: Trace, handle: Handle) -> tuple[str, str, str] | None:
    """The summary, as a template for the resource's label; the cause; the fix."""
    if roles := handle.not_constant:
        return (
            f"the {listed(roles)} of {{}} is not a constant",
            (
                "LLVM casts these operands to constants and crashes if they are not. Optimizing"
                " the module did not make them so."
            ),
            "compile with -O1 or higher, and let only the index vary",
        )
    if trace.target != SPIRV or handle.id not in trace.shader.live:
        return None
    if "name" in handle.operands and handle.name is None:
        return (
            "the name of {} is not a constant string",
            "LLVM knows a variable by that string, and crashes without one.",
            "pass a global that holds the resource's name",
        )
    if handle.is_counter and trace.shader.operand(handle, "main") not in trace.shader.handles:
        return (
            "the buffer of {} is not a handle call",
            (
                "A counter copies its name, range and index from that call. LLVM crashes on a"
                " select, a phi or poison."
            ),
            (
                "take the counter of each buffer, or choose between indices rather"
                " than between handles"
            ),
        )
    return None
