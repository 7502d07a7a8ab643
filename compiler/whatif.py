"""What if: edit a module's text, and run the passes again on the result."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from .bindings.intrinsics import COUNTER_FROM_IMPLICIT
from .bindings.resources import HEAP_TITLES, Resource
from .bindings.target import PREFIXES, SPIRV
from .errors import InputError
from .inputs.source import Reflection
from .ir.blocks import head
from .ir.calls import i32
from .ir.edits import History
from .ir.tokens import references, spell
from .load import trace_source
from .passes.rewriter import Rewriter
from .passes.spirv.heaps import rewrite_heap
from .trace import Trace


class Bind(NamedTuple):
    """Give a resource an explicit place. For a heap array, this moves its whole heap."""

    resource: int
    set: int
    binding: int


class Drop(NamedTuple):
    resource: int


class Rename(NamedTuple):
    resource: int
    name: str


class MarkNonUniform(NamedTuple):
    handle: int


Change = Bind | Drop | Rename | MarkNonUniform


def resources_named(trace: Trace, name: str) -> list[Resource]:
    """The resources with a name or label; a heap's name stands for all its arrays."""
    return [r for r in trace.resources.values() if name in (r.label, r.heap)]


def what_if_each(traces: Sequence[Trace], changes: Sequence[tuple[int, Change]]) -> list[Trace]:
    """Each change names its module by its place among the traces."""
    owns = ([change for at, change in changes if at == module] for module in range(len(traces)))
    return [what_if(trace, own) if own else trace for trace, own in zip(traces, owns, strict=True)]


def what_if(trace: Trace, changes: Sequence[Change]) -> Trace:
    source = trace.source
    if source.reflection:
        edited = source._replace(reflection=_edit_binary(source.reflection, changes))
        return trace_source(edited, trace.options)
    rewriter = Rewriter(trace.shader)
    moved: set[str] = set()
    for change in changes:
        match change:
            case Bind() if heap := trace.resources[change.resource].heap:
                if heap not in moved:
                    _bind_heap(trace, rewriter, heap, change)
                moved.add(heap)
            case Bind():
                _bind(rewriter, change, {c.resource for c in changes if isinstance(c, Bind)})
            case Drop():
                _drop(rewriter, change.resource)
            case Rename():
                _rename(rewriter, change)
            case MarkNonUniform():
                _mark(rewriter, change.handle)
    history = History(rewriter.module, [rewriter.commit()])
    texts, starts = history.texts(1), rewriter.module.lines
    lines = [
        source.lines[starts[history.anchor(id)] - 1] if source.lines else starts[history.anchor(id)]
        for id, text in zip(history.order, texts, strict=True)
        for _ in range(text.count("\n") or bool(text))
    ]
    edited = source._replace(
        ir="".join(texts),
        original=source.original or source.unoptimized or source.ir,
        lines=lines + lines[-1:],
    )
    return trace_source(edited, trace.options._replace(counter_order=trace.shader.counter_order))


def _bind(rewriter: Rewriter, change: Bind, bound: set[int]) -> None:
    shader = rewriter.shader
    group = shader.groups[change.resource]
    for handle in group.handles:
        rewriter.bind(handle, change.set, change.binding)
    # clang puts an implicit counter in its buffer's set.
    for counter in shader.handles.values():
        own = shader.group_of[counter.id]
        if (
            counter.intrinsic == COUNTER_FROM_IMPLICIT
            and own.owner is group
            and own.id not in bound
        ):
            rewriter.respell(counter, set=i32(change.set))


def _bind_heap(trace: Trace, rewriter: Rewriter, heap: str, change: Bind) -> None:
    if trace.target != SPIRV:
        raise InputError(
            trace.file, f"the {HEAP_TITLES[heap]} of DirectX has no register to change"
        )
    groups = [
        group
        for group in trace.shader.groups.values()
        if group.id in trace.resources and trace.resources[group.id].heap == heap
    ]
    calls = {g: [handle.id for handle in g.handles] for g in groups if g.first.origin == "heap"}
    edits = [
        e
        for step in rewrite_heap(rewriter, heap, calls, change.set, change.binding)
        for e in step.edits
    ]
    rewriter.reopen(edits)
    rewriter.erase_declarations(handle.call.callee for group in calls for handle in group.handles)
    for handle in (handle for group in groups if group not in calls for handle in group.handles):
        rewriter.bind(handle, change.set, change.binding)


def _drop(rewriter: Rewriter, resource: int) -> None:
    """Erase the handles, their counters and all accesses. What was read becomes zero."""
    shader, flow = rewriter.shader, rewriter.shader.flow
    groups = [g for g in shader.groups.values() if resource in (g.id, g.owner and g.owner.id)]
    pending = [handle.id for group in groups for handle in group.handles]
    stores = (
        user for id in pending for user in flow.users.get(id, ()) if flow.opcodes[user] == "store"
    )
    for holder in flow.members.keys() & set(map(flow.cell, stores)):
        pending += [user for member in flow.members[holder] for user in flow.users.get(member, ())]
        _unlist_cbuffer(rewriter, holder)
    erased = set(pending)
    while pending:
        value = pending.pop()
        rewriter.erase(value)
        opaque = value in shader.handles or flow.gives_pointer(value)
        for user in flow.users.get(value, ()) if opaque else ():
            callee = flow.callees.get(user, "")
            accesses = flow.opcodes[user] in ("load", "store", "atomicrmw", "getelementptr")
            if user not in erased and (accesses or "llvm." in callee):
                erased.add(user)
                pending.append(user)
    for value in sorted(erased):
        if head(shader.module.statements[value])[0]:
            rewriter.replace_uses(value, "poison" if value in shader.handles else "zeroinitializer")


def _unlist_cbuffer(rewriter: Rewriter, holder: int) -> None:
    """LLVM looks for the handle of every cbuffer in `!hlsl.cbs`."""
    module = rewriter.module
    listing, name = module.metadata["!hlsl.cbs"], references(module.statements[holder])[0]
    nodes = re.findall(r"!\d+", rewriter.text(listing))
    kept = [
        node for node in nodes if name not in references(module.statements[module.metadata[node]])
    ]
    rewriter.replace(listing, f"!hlsl.cbs = !{{{', '.join(kept)}}}{module.newline}")


def _rename(rewriter: Rewriter, change: Rename) -> None:
    name = spell("@", f"{change.name}.str")
    while rewriter.module.defines(name):
        name = spell("@", name[1:].strip('"') + ".1")
    rewriter.add_string(name, change.name)
    for handle in rewriter.shader.groups[change.resource].handles:
        rewriter.respell(handle, name=f"ptr {name}")


def _mark(rewriter: Rewriter, id: int) -> None:
    handle = rewriter.shader.handles[id]
    if "nonuniform" in handle.operands:
        rewriter.respell(handle, nonuniform="i1 true")
        return
    callee = f"@llvm.{PREFIXES[rewriter.shader.target.name]}.resource.nonuniformindex"
    value = rewriter.fresh(id, "nonuniform")
    rewriter.declare(callee, "i32", ["i32"])
    code = f"{handle.call.indent}{value} = call i32 {callee}({handle.operands['index']})"
    rewriter.insert(code, id, above=True)
    rewriter.respell(handle, index=f"i32 {value}")


def _edit_binary(reflection: Reflection, changes: Sequence[Change]) -> Reflection:
    resources = {resource.id: resource for resource in reflection.resources}
    for change in changes:
        if isinstance(change, Drop):
            resources = {
                id: r for id, r in resources.items() if change.resource not in (id, r.owner)
            }
        elif isinstance(change, Bind):
            heap = resources[change.resource].heap
            for id in [
                id
                for id, r in resources.items()
                if id == change.resource or (heap and r.heap == heap)
            ]:
                resources[id] = replace(resources[id], set=change.set, binding=change.binding)
    entries = [
        e._replace(resources=e.resources.intersection(resources)) for e in reflection.entries
    ]
    return Reflection(list(resources.values()), entries, reflection.written)
