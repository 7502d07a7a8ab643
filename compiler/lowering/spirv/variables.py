"""Instruction selection for resources: variables, counter operations and NonUniform."""

from collections.abc import Iterator, Mapping

from ...ir.analysis.intrinsics import Handle
from ...ir.analysis.shader import Shader
from ...ir.calls import parse_call, value_of
from ...ir.module import Module
from ...limits import U32
from ...model.resource import Resource
from ...model.step import Step
from ...reach import path_to
from ...readers.llvm.program import ProgramIr
from .assembly import element_types, storage_class
from .requirements import requirements
from .selection_steps import DecorateNonUniform, Decrement, EmitVariable, Increment, NoVariable

_LISTED = 8


def variables(shader: Shader, resources: Mapping[int, Resource]) -> list[list[Resource]]:
    """Group the resources by the variable that they become.

    Resources with one name share a variable, which takes the binding of the first.
    """
    live_handles = (handle for handle in shader.active if handle.id in shader.live)
    named: dict[str | int, list[Resource]] = {}
    for group in shader.by_resource(live_handles):
        resource = resources[group.id]
        named.setdefault(resource.name or resource.id, []).append(resource)
    return list(named.values())


def select(ir: ProgramIr, resources: Mapping[int, Resource]) -> Iterator[Step]:
    """Yield the steps that show what instruction selection makes of the resources."""
    shader = ir.shader
    calls = {group.id: ids for group, ids in shader.by_resource(shader.active).items()}
    live_calls = {id: [call for call in ids if call in shader.live] for id, ids in calls.items()}
    for merged in variables(shader, resources):
        merged_calls = [id for resource in merged for id in live_calls[resource.id]]
        yield _variable(shader, merged, merged_calls)
    counted = {resources[id].owner for id, ids in live_calls.items() if ids}
    for id, ids in live_calls.items():
        if not ids and (place := resources[id].place):
            yield NoVariable(resources[id].label, place, id in counted, resources=[id])
    yield from _update_counters(ir, resources)
    yield from _mark_nonuniform(ir, resources)
    if (needs := requirements(ir, resources)).capabilities:
        yield needs


def _variable(shader: Shader, merged: list[Resource], calls: list[int]) -> Step:
    """Return the step for one variable, which the resources in `merged` all become."""
    first = merged[0]
    assert first.place, "selection follows a pass that finished"
    group = shader.groups[first.id]
    # Where the types differ, LLVM keeps that of the last call.
    type = shader.groups[merged[-1].id].first.ir_type
    return EmitVariable(
        first.label,
        first.name,
        first.place,
        storage_class(type),
        length=U32 if (group.owner or group).first.range == U32 else first.count,
        element=element_types(type),
        counter_of=first.counter_of,
        calls=len(calls),
        merged=[f"{other.hlsl_type} at {other.place}" for other in merged[1 : _LISTED + 1]],
        name_clash=first.name == "" or _is_symbol(shader.module, first.name or ""),
        resources=[resource.id for resource in merged],
        statements=calls,
    )


def _is_symbol(module: Module, text: str) -> bool:
    """Return whether a function or a mutable global has this name."""
    name = f"@{text}"
    id = module.variables.get(name)
    return name in module.functions or (id is not None and " global " in module.code[id])


def _update_counters(ir: ProgramIr, resources: Mapping[int, Resource]) -> Iterator[Step]:
    shader = ir.shader
    for update in shader.flow.counter_updates:
        origins = shader.flow.origins(update.handle)
        counter = resources.get(shader.group_of[origins[0].id].id) if origins else None
        if counter is None:
            continue
        delta = 1 if update.delta is None else update.delta
        yield (Decrement if delta < 0 else Increment)(
            counter.label,
            update.call.result or "%result",
            delta,
            None if counter.count == 1 else shader.indexed_by(origins[0]).value("index"),
            resources=[counter.id],
            statements=[update.id, origins[0].id],
        )


def _mark_nonuniform(ir: ProgramIr, resources: Mapping[int, Resource]) -> Iterator[Step]:
    """Yield a step for each live `nonuniformindex`, with the resources whose index it reaches."""
    shader = ir.shader
    marks = [id for id in shader.flow.calls_to("nonuniformindex") if id in shader.live]
    marked = shader.flow.marked
    reached: dict[int, list[tuple[Handle, list[int]]]] = {mark: [] for mark in marks}
    for handle in shader.active if marks else ():
        index = shader.operand(shader.indexed_by(handle), "index")
        if index is not None and index in marked and handle.id in shader.live:
            path = path_to(index, marked)
            reached[path[0]].append((handle, path))
    for mark, reached_by_mark in reached.items():
        call = parse_call(shader.module.code[mark])
        ids = dict.fromkeys(shader.group_of[handle.id].id for handle, _ in reached_by_mark)
        indexed = [resources[id] for id in ids]
        on_paths = (id for handle, path in reached_by_mark for id in (*path, handle.id))
        operand = value_of(call.arguments[0]) if call and call.arguments else "the index"
        yield DecorateNonUniform(
            ir.index_words(mark, operand),
            arrays=[resource.label for resource in indexed if resource.count != 1],
            single=[resource.label for resource in indexed if resource.count == 1],
            indirect=any(len(path) > 1 for _, path in reached_by_mark),
            resources=list(ids),
            statements=list(dict.fromkeys([mark, *on_paths])),
        )
