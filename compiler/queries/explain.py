"""Answers about one resource: why it has its number, and what keeps it alive."""

from ..analysis.flow import AccessKind
from ..model.resource import Resource
from ..prose import counted, listed, sentences
from ..trace import Trace

_ACCESS_NOUNS = {
    AccessKind.READ: "read",
    AccessKind.WRITE: "write",
    AccessKind.COUNT: "counter update",
}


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
    uses = sorted({use[:3] for use in trace.program.uses(resource.id)})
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
    flow = code.shader.flow
    kinds = [access.kind for access in code.accesses(resource.id)]
    uses = [counted(kinds.count(k), noun) for k, noun in _ACCESS_NOUNS.items() if k in kinds]
    effect = code.lifeline(resource.id)[-1]
    what = flow.callees.get(effect, "").lstrip("@").partition(".t")[0].rpartition("resource.")[2]
    what = what.rpartition("outline.")[2]
    position = trace.program.statement_position(effect)
    located = f" on line {position.line}" if position else ""
    return sentences(
        f"The {what + ' call' if what else flow.opcodes[effect]}{located} keeps it alive.",
        uses and f"It has {listed(uses)}.",
        AccessKind.UNKNOWN in kinds and "It is also handed to a function whose body is unknown.",
    )
