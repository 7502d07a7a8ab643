"""Answers about one resource: why it has its number, and what keeps it alive."""

from .bindings.resources import HEAP_TITLES, Resource
from .bindings.target import SPIRV
from .bindings.uniformity import path_to
from .passes.step import Step
from .prose import counted, listed, sentences
from .trace import Trace


def deciding_step(trace: Trace, resource: Resource) -> Step | None:
    number = trace.decided_at.get(resource.id)
    return trace.rewrites[number - 1] if number else None


def why_number(trace: Trace, resource: Resource) -> str:
    """The whole reason, from the step that decided."""
    step = deciding_step(trace, resource)
    return step.reason if step else how_numbered(trace, resource)


def how_numbered(trace: Trace, resource: Resource, scope: str = "") -> str:
    """One sentence. `scope` names the module, where others are in view."""
    label, place = resource.label, resource.place
    if trace.source.reflection:
        return f"{label} is decorated with {place} in {scope or 'the binary'}."
    if resource.origin == "heap" and trace.target != SPIRV:
        return f"{label} comes from a DirectX heap, which needs no register."
    if resource.binding is None:
        return f"{label} has no number: the pass stopped before it got one."
    if resource.origin == "explicit":
        return f"{label} asks for {place} itself{f' in {scope}' if scope else ''}."
    lowest = "lowest slot free" if trace.target == SPIRV else "lowest gap that fits"
    where = f"the {lowest} in {scope} alone" if scope else f"the {lowest}"
    if resource.origin == "heap":
        return (
            f"The {HEAP_TITLES[resource.heap or '']} took {place}, {where} once all else was bound."
        )
    if resource.owner is not None:
        return f"The counter {label} took {place}, {where}."
    order = trace.shader.groups[resource.id].first.order
    return f"{label} names no binding, and at order ID {order} took {place}, {where}."


def lifeline(trace: Trace, resource: Resource) -> list[int]:
    """The shortest chain of statements from a handle of the resource to a side effect."""
    if trace.source.reflection or not resource.used:
        return []
    live = trace.shader.live
    handle = next(h.id for h in trace.shader.groups[resource.id].handles if h.id in live)
    return path_to(handle, live)[::-1]


def why_alive(trace: Trace, resource: Resource) -> str:
    if not resource.used:
        return "Nothing keeps it alive: no side effect depends on it."
    if trace.source.reflection:
        entries = [entry.name for entry in trace.entries if resource.id in entry.resources]
        return f"It is used by {listed(entries) or 'a function'}."
    flow = trace.shader.flow
    handles = trace.shader.groups[resource.id].handles
    kinds = [access.kind for handle in handles for access in flow.accesses(handle.id)]
    nouns = {"read": "read", "write": "write", "count": "counter update"}
    uses = [counted(kinds.count(kind), noun) for kind, noun in nouns.items() if kind in kinds]
    effect = lifeline(trace, resource)[-1]
    what = flow.callees.get(effect, "").lstrip("@").partition(".t")[0].rpartition("resource.")[2]
    located = f" on line {trace.locator.line(effect)}" if trace.locator.has_line(effect) else ""
    return sentences(
        f"The {what + ' call' if what else flow.opcodes[effect]}{located} keeps it alive.",
        uses and f"It has {listed(uses)}.",
        "unknown" in kinds and "It is also handed to a function whose body is unknown.",
    )


def writes(trace: Trace, resource: Resource) -> bool:
    if reflection := trace.source.reflection:
        return resource.id in reflection.written
    changing = ("write", "count", "unknown") if resource.type.writable else ()
    handles = trace.shader.groups[resource.id].handles
    return any(a.kind in changing for h in handles for a in trace.shader.flow.accesses(h.id))
