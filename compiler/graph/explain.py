"""Answers about one resource: why it has its number, what uses it, and what keeps it alive."""

import os

from ..dataflow.accesses import Action, accesses_to
from ..dataflow.graph import Dataflow
from ..dataflow.node import Node, Op
from ..dataflow.spelling import index_text
from ..model.resource import Resource
from ..model.span import Span
from ..prose import counted, listed, sentences
from ..trace import Trace
from .slices import accessed_by
from .wording import brief, handle_name

_MOST_INDICES = 200
_ACTION_NOUNS = {
    Action.SAMPLE: "sample",
    Action.READ: "read",
    Action.WRITE: "write",
    Action.ATOMIC: "atomic operation",
    Action.COUNT: "counter update",
    Action.QUERY: "size lookup",
}
_EFFECT_NOUNS = {
    Op.BRANCH: "condition",
    Op.COUNT: "counter update",
    Op.OUTPUT: "shader's output",
    Op.WRITE: "write",
    Op.ATOMIC: "atomic operation",
    Op.CALL: "call",
}


def why_number(trace: Trace, resource: Resource) -> str:
    """Return the whole reason for a resource's place, from the step that decided it."""
    step = trace.layouts.deciding_step(resource.id)
    reason = step.reason if step else trace.summary(resource)
    return sentences(reason, trace.numbering.caveat(resource))


def indices_into(trace: Trace, resource: Resource) -> str:
    """Return the indices at which an array or a heap is taken. It is empty for other resources."""
    graph = trace.graph if resource.count != 1 and not resource.is_counter else None
    handles = graph.handles_of(resource.id)[:_MOST_INDICES] if graph else ()
    indices = dict.fromkeys(index_text(handle) for handle in handles if handle.is_element)
    return f"It is taken at {listed(indices, 6)}." if indices else ""


def why_alive(trace: Trace, resource: Resource) -> str:
    """Return sentences on what keeps a resource alive, or on why nothing does."""
    if not resource.used:
        return _why_unused(trace, resource)
    graph = trace.graph
    actions = [access.action for access in accesses_to(graph, resource.id)] if graph else []
    counts = [
        counted(actions.count(action), noun)
        for action, noun in _ACTION_NOUNS.items()
        if action in actions
    ]
    effect = keeping_effect(graph, resource.id) if graph and trace.code else None
    entries = [entry.name for entry in trace.program.entries if resource.id in entry.resources]
    return sentences(
        f"The {name_effect(trace, effect)}{_where(effect.span)} keeps it alive."
        if effect
        else f"It is used by {listed(entries) or 'the shader'}.",
        counts and f"It has {listed(counts)}.",
        Action.PASS in actions and "It is also handed to a function whose body is unknown.",
        graph
        and not (actions or effect)
        and "Nothing reads or writes it, but naming it counts as a use.",
    )


def _why_unused(trace: Trace, resource: Resource) -> str:
    if (code := trace.code) is None:
        return "Nothing keeps it alive: no entry point's interface or call tree names it."
    if trace.program.is_source and any(
        call in code.shader.live for call in code.calls(resource.id)
    ):
        return (
            "The entry point does not reach it. Another function does, and clang keeps every"
            " function that is not static until after the numbering."
        )
    if trace.program.is_source:
        return "It is declared, but nothing that the entry point does depends on it."
    return "Nothing keeps it alive: no side effect depends on it."


def lifeline(graph: Dataflow, resource: int) -> list[Node]:
    """Return the shortest chain from a resource's first live handle to a side effect."""
    live = graph.liveness
    handle = next((handle for handle in graph.handles_of(resource) if handle in live), None)
    return live.lifeline(handle) if handle else []


def keeping_effect(graph: Dataflow, resource: int) -> Node | None:
    """Return the side effect that keeps a resource alive."""
    return next(reversed(lifeline(graph, resource)), None)


def name_effect(trace: Trace, effect: Node) -> str:
    """Return what to call a side effect after the word "the"."""
    handles = accessed_by(effect)
    if effect.op in (Op.WRITE, Op.ATOMIC) and handles:
        preposition = "to" if effect.op is Op.WRITE else "on"
        return f"{_EFFECT_NOUNS[effect.op]} {preposition} {handle_name(trace.program, handles[0])}"
    if effect.op in (Op.EFFECT, Op.COUNT, Op.ATOMIC) and effect.quote:
        return f"statement `{brief(effect.quote)}`"
    if effect.op is Op.JOIN:
        return "store of its handle" if effect.type else "returned value"
    return _EFFECT_NOUNS.get(effect.op, "side effect")


def _where(span: Span | None) -> str:
    if span is None or not span.line:
        return ""
    header = f" of {os.path.basename(span.file)}" if span.included_at else ""
    return f" on line {span.line}{header}"
