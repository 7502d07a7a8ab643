"""Makes a what-if's changes in the text of the IR, so that no pass need know of them."""

import re
from collections.abc import Mapping, Sequence

from ..errors import InputError
from ..ir.analysis.intrinsics import COUNTER_FROM_IMPLICIT
from ..ir.blocks import head
from ..ir.calls import i32
from ..ir.edits import History
from ..ir.tokens import references, spell, unspell
from ..model.change import Bind, Change, Drop, MarkNonUniform, Rename
from ..model.declaration import Origin
from ..model.heap import Heap
from ..model.place import Binding, Place
from ..model.program import Program
from ..model.resource import Resource
from ..readers.llvm.program import edited_program
from .rewriter import Rewriter
from .spirv.heaps import rewrite_heap


def edit_ir(
    program: Program, resources: Mapping[int, Resource], changes: Sequence[Change]
) -> Program:
    """Return the program that results from making the changes in a program's IR."""
    ir = program.ir
    assert ir, "only IR can be edited as text"
    rewriter = Rewriter(ir)
    moved: set[Heap] = set()
    bound = {change.resource for change in changes if isinstance(change, Bind)}
    for change in changes:
        match change:
            case Bind() if heap := resources[change.resource].heap:
                if heap not in moved:
                    arrays = [id for id, resource in resources.items() if resource.heap == heap]
                    _bind_heap(rewriter, heap, arrays, Binding(change.set, change.binding))
                moved.add(heap)
            case Bind():
                _bind(rewriter, change, bound)
            case Drop():
                _drop(rewriter, change.resource)
            case Rename():
                _rename(rewriter, change)
            case MarkNonUniform():
                _mark(rewriter, change.handle)
    history = History(rewriter.module, [rewriter.commit()])
    texts = history.texts(1)
    lines = [
        ir.line_as_read(history.anchor(id))
        for id, text in zip(history.order, texts, strict=True)
        if text
        for _ in range(max(text.count("\n"), 1))
    ]
    marked = [change.handle for change in changes if isinstance(change, MarkNonUniform)]
    return edited_program(program, "".join(texts), lines + lines[-1:], bound, marked)


def _bind(rewriter: Rewriter, change: Bind, bound: set[int]) -> None:
    """Move a resource. `bound` has every resource that the changes give a place of its own."""
    shader = rewriter.shader
    group = shader.groups[change.resource]
    for handle in group.handles:
        rewriter.bind(handle, change.set, change.binding)
    # clang puts an implicit counter in its buffer's set.
    for counter in shader.handles.values():
        counters = shader.group_of[counter.id]
        follows_buffer = counters.owner is group and counters.id not in bound
        if counter.intrinsic == COUNTER_FROM_IMPLICIT and follows_buffer:
            rewriter.respell(counter, set=i32(change.set))


def _bind_heap(rewriter: Rewriter, heap: Heap, arrays: list[int], place: Place) -> None:
    """Move all the arrays of a heap to one place, and turn its heap calls into bindings."""
    shader = rewriter.shader
    if shader.triple.target.has_heaps:
        message = f"the {heap.noun} of DirectX has no register to change"
        raise InputError(shader.module.file, message)
    unrewritten = [id for id in arrays if shader.groups[id].first.origin == Origin.HEAP]
    for _ in rewrite_heap(rewriter, heap, unrewritten, place):
        pass  # The edits are wanted, not the steps.
    rewriter.erase_declarations(
        handle.call.callee for id in unrewritten for handle in shader.groups[id].handles
    )
    for id in arrays:
        if id not in unrewritten:
            for handle in shader.groups[id].handles:
                rewriter.bind(handle, place.set, place.binding)


def _drop(rewriter: Rewriter, resource: int) -> None:
    """Erase the handles, their counters and all accesses. What was read becomes zero."""
    shader, flow = rewriter.shader, rewriter.shader.flow
    groups = [
        group
        for group in shader.groups.values()
        if resource in (group.id, group.owner and group.owner.id)
    ]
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
        is_handle_or_pointer = value in shader.handles or flow.gives_pointer(value)
        for user in flow.users.get(value, ()) if is_handle_or_pointer else ():
            callee = flow.callees.get(user, "")
            is_access = flow.opcodes[user] in ("load", "store", "atomicrmw", "getelementptr")
            if user not in erased and (is_access or "llvm." in callee):
                erased.add(user)
                pending.append(user)
    for value in sorted(erased):
        if head(shader.module.statements[value])[0]:
            rewriter.replace_uses(value, "poison" if value in shader.handles else "zeroinitializer")


def _unlist_cbuffer(rewriter: Rewriter, holder: int) -> None:
    """Remove a cbuffer from `!hlsl.cbs`, since LLVM expects a handle for every cbuffer there."""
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
        name = spell("@", unspell(name) + ".1")
    rewriter.add_string(name, change.name)
    for handle in rewriter.shader.groups[change.resource].handles:
        rewriter.respell(handle, name=f"ptr {name}")


def _mark(rewriter: Rewriter, id: int) -> None:
    """Mark a handle's index as non-uniform, by its flag or else by a call of the intrinsic."""
    handle = rewriter.shader.handles[id]
    if "nonuniform" in handle.operands:
        rewriter.respell(handle, nonuniform="i1 true")
        return
    callee = f"@llvm.{rewriter.shader.triple.prefix}.resource.nonuniformindex"
    value = rewriter.fresh(id, "nonuniform")
    rewriter.declare(callee, "i32", ["i32"])
    code = f"{handle.call.indent}{value} = call i32 {callee}({handle.operands['index']})"
    rewriter.insert(code, id, above=True)
    rewriter.respell(handle, index=f"i32 {value}")
