"""What happens before bindings are handed out: handles that drop out, and faults that stop all."""

from collections.abc import Iterator

from ..bindings.intrinsics import Handle
from ..bindings.shader import Shader
from ..ir.blocks import unreachable
from ..prose import listed, sentences
from .rewriter import Rewriter, is_local
from .step import Evidence, Rule, Step

PREPARE = "Prepare"

OPTIMIZE = Rule(
    "optimize",
    PREPARE,
    "optimize at O1",
    lambda e: sentences(
        "This module is unoptimized: its handle calls load their sets and bindings from memory,",
        "and LLVM's pass needs constants. llvmlite's O1 pipeline inlines and folds them, and",
        "deletes unused resources as an optimized build does. The steps that follow work on the",
        "result, which has lines of its own.",
    ),
)
UNREACHABLE = Rule(
    "unreachable",
    PREPARE,
    "skip {resource}, unreachable",
    lambda e: sentences(
        f"No path from the function's entry leads to this call for {e['resource']}.",
        (
            "LLVM deletes such blocks before the pass, so the call neither reserves"
            " nor takes a binding."
        ),
    ),
)
DROP_UNUSED = Rule(
    "drop-unused",
    PREPARE,
    "drop {resource}, unused",
    lambda e: sentences(
        f"This handle of {e['resource']} is",
        "only stored to a private global that nothing reads." if e["stored"] else "never used.",
        "With --drop-unused it is deleted first, as trunk does for DirectX, and holds no place.",
    ),
)


def _explain_not_constant(e: Evidence) -> str:
    return sentences(
        f"The {listed(e['operands'])} of {e['resource']} must be known at compile time,",
        "but here comes from an instruction. LLVM's pass would crash, so the trace ends.",
    )


NOT_CONSTANT = Rule(
    "non-constant-binding",
    PREPARE,
    "{resource} is not constant",
    _explain_not_constant,
    error="a set, binding, range or order ID is not a constant",
)


def skip_unreachable(shader: Shader) -> Iterator[Step]:
    for function in shader.module.functions.values():
        for id in sorted(unreachable(shader.module, function) & shader.handles.keys()):
            group = shader.group_of[id]
            yield Step(UNREACHABLE, {"resource": group.label}, [group.id], [id], dropped=[id])


def unused_handles(shader: Shader) -> dict[int, list[int]]:
    """The handles that `DXILRemoveUnusedResources` deletes, each with its idle stores."""
    flow = shader.flow
    unused: dict[int, list[int]] = {}
    for handle in sorted(shader.handles.values(), key=lambda handle: not handle.is_counter):
        users = [user for user in flow.users.get(handle.id, ()) if user not in unused]
        if handle.origin != "heap" and all(_is_idle_store(shader, user) for user in users):
            unused[handle.id] = users
    return unused


def _is_idle_store(shader: Shader, id: int) -> bool:
    flow = shader.flow
    cell = flow.cell(id) if flow.opcodes[id] == "store" else None
    if cell is None or cell < 0 or cell in flow.opcodes:
        return False
    read = any(flow.users.get(member) for member in flow.members.get(cell, ()))
    only_stored = all(flow.opcodes[user] == "store" for user in flow.users[cell])
    return only_stored and not read and is_local(shader.module.statements[cell])


def drop_unused(rewriter: Rewriter) -> Iterator[Step]:
    shader = rewriter.shader
    for id, stores in unused_handles(shader).items():
        for store in stores:
            rewriter.erase(store)
        rewriter.erase_value(id)
        group = shader.group_of[id]
        evidence = {"resource": group.label, "stored": bool(stores)}
        yield Step(DROP_UNUSED, evidence, [group.id], [id], rewriter.commit(), dropped=[id])


def require_constants(shader: Shader, handles: list[Handle]) -> Iterator[Step]:
    for handle in handles:
        if roles := handle.not_constant:
            group = shader.group_of[handle.id]
            operands = [role.replace("order", "order ID") for role in roles]
            evidence = {"resource": group.label, "operands": operands}
            yield Step(NOT_CONSTANT, evidence, [group.id], [handle.id])
            return
