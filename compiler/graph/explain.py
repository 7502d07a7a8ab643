"""Answers about one resource: why it has its number, and what keeps it alive."""

import os
import re

from ..ir.analysis.flow import AccessKind
from ..lowering.code import Code
from ..model.resource import Resource
from ..model.span import Span
from ..prose import counted, listed, sentences
from ..trace import Trace
from .heap_handles import heap_handles
from .heap_index import index_text
from .parts import accessed_by, interface_of
from .words import short_name

_ACCESS_NOUNS = {
    AccessKind.READ: "read",
    AccessKind.WRITE: "write",
    AccessKind.COUNT: "counter update",
}
_EFFECT_NOUNS = {
    **dict.fromkeys(("branch", "br", "switch"), "condition"),
    "updatecounter": "counter update",
    "discard": "discard",
    "store": "write",
    "ret": "returned value",
}
_ACTIONS = {
    "updatecounter": re.compile(r"\b(?:Append|Consume|(?:In|De)crementCounter)\b"),
    "atomic": re.compile(r"\bInterlocked\w+"),
    "effect": re.compile(r"\b(?:discard|clip|Interlocked\w+|TraceRay\w*|DispatchMesh|Append)\b"),
}
"""For an operation of an outline, how its line of HLSL may name it."""
_ASSIGNMENT = re.compile(r"\s*(\w+)(?:[.\[][^=;]*|\s*[-+*/|&^]?)=(?!=)")
_MOST_HANDLES = 6


def why_number(trace: Trace, resource: Resource) -> str:
    """The whole reason, from the step that decided."""
    step = trace.layouts.deciding_step(resource.id)
    reason = step.reason if step else trace.numbering.summary(resource)
    return sentences(reason, trace.numbering.caveat(resource))


def why_type(trace: Trace, resource: Resource) -> str:
    """Empty where the source or the IR shows it."""
    return trace.program.type_reason(resource.id)


def _uses(trace: Trace, resource: Resource) -> str:
    """In compiled code."""
    entries = [entry.name for entry in trace.program.entries if resource.id in entry.resources]
    uses = sorted({(u.effect, u.operation, u.function) for u in trace.program.uses(resource.id)})
    told = listed((f"{effect} by {op} in {function}" for effect, op, function in uses), 4)
    return sentences(
        f"It is used by {listed(entries) or 'a function'}.",
        f"It is {told}." if told else "Nothing reads or writes it, but naming it counts as a use.",
    )


def why_alive(trace: Trace, resource: Resource) -> str:
    if not resource.used:
        return trace.program.why_unused(resource.id)
    if (code := trace.code) is None:
        return _uses(trace, resource)
    kinds = [access.kind for access in code.accesses(resource.id)]
    uses = [counted(kinds.count(k), noun) for k, noun in _ACCESS_NOUNS.items() if k in kinds]
    effect = code.lifeline(resource.id)[-1]
    span = trace.program.statement_span(effect)
    is_placed = span and _operation(code, effect) != "output"  # That is at the last brace.
    located = f" on {_line(span)}" if span and is_placed else ""
    return sentences(
        f"The {name_effect(trace, effect)}{located} keeps it alive.",
        uses and f"It has {listed(uses)}.",
        AccessKind.UNKNOWN in kinds and "It is also handed to a function whose body is unknown.",
    )


def name_effect(trace: Trace, statement: int) -> str:
    """What to call a side effect: in HLSL's words for a file of HLSL, else in the IR's."""
    code = trace.code
    assert code, "a side effect is a statement of the IR"
    operation = _operation(code, statement)
    if not trace.program.is_source:
        return f"{operation} call" if statement in code.shader.flow.callees else operation
    span = trace.program.statement_span(statement)
    if operation in _ACTIONS and span and (found := _ACTIONS[operation].search(span.text)):
        return found[0] if found[0] == "discard" else f"call of {found[0]}"
    if operation == "effect" and span and (found := _ASSIGNMENT.match(span.text)):
        return f"write to {found[1]}"  # Such as a groupshared variable.
    if code.shader.flow.stores_handle(statement):
        return "assignment of its handle to a global variable"
    for handle, kind in accessed_by(code, statement):
        if kind == AccessKind.WRITE:
            group = code.shader.group_of[handle]
            return f"write to {f'the {group.heap.noun}' if group.heap else group.label}"
    if interface := interface_of(code, statement):
        return "shader's output" if interface == "output" else f"write to {interface} memory"
    return _EFFECT_NOUNS.get(operation, "side effect")


def _operation(code: Code, statement: int) -> str:
    flow = code.shader.flow
    if callee := flow.callees.get(statement):
        return short_name(callee).lstrip("@").removeprefix("outline.")
    return flow.opcodes[statement]


def _line(span: Span) -> str:
    file = f" of {os.path.basename(span.file)}" if span.included_at else ""
    return f"line {span.line}{file}"


def where_in_heap(trace: Trace, resource: Resource) -> str:
    """Each handle of the type, with its index. Empty for what is not from a heap."""
    handles = heap_handles(trace, resource)
    told = [f"{name} is at index {index_text(trace, id)}" for id, name in handles[:_MOST_HANDLES]]
    if rest := handles[_MOST_HANDLES:]:
        told.append(f"{len(rest):,} more")
    return f"{listed(told)}." if told else ""
