"""Instruction selection, as far as resources go: variables, counter operations and NonUniform."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...bindings.intrinsics import Handle
from ...bindings.resources import Resource
from ...bindings.shader import Shader
from ...bindings.uniformity import path_to
from ...ir.calls import integer, parse_call, value_of
from ...ir.module import Module
from ...limits import U32
from ..calls import by_resource
from ..step import Step
from . import selection_reasons as reasons
from .assembly import element_types, storage_class
from .requirements import requirements

_LISTED = 8


def variables(
    shader: Shader, resources: Mapping[int, Resource], handles: list[Handle]
) -> list[list[Resource]]:
    """The resources behind each variable. A name's text alone identifies one; the first leads."""
    named: dict[str | int, list[Resource]] = {}
    for group in by_resource(shader, [h for h in handles if h.id in shader.live]):
        resource = resources[group.id]
        named.setdefault(resource.name or resource.id, []).append(resource)
    return list(named.values())


def select(
    shader: Shader, resources: Mapping[int, Resource], handles: list[Handle]
) -> Iterator[Step]:
    calls = {group.id: ids for group, ids in by_resource(shader, handles).items()}
    counted = {resource.owner for resource in resources.values() if resource.used}
    for merged in variables(shader, resources, handles):
        ids = [id for resource in merged for id in calls[resource.id] if id in shader.live]
        evidence = _describe(shader, merged, len(ids))
        yield Step(reasons.VARIABLE, evidence, [resource.id for resource in merged], ids)
    for id, ids in calls.items():
        if not (resource := resources[id]).used:
            dead = {"resource": resource.label, "place": resource.place, "counted": id in counted}
            yield Step(reasons.NO_VARIABLE, dead, [id], ids)
    yield from _update_counters(shader, resources)
    yield from _mark_nonuniform(shader, resources, handles)
    if needs := requirements(shader, resources, handles):
        yield Step(reasons.REQUIREMENTS, needs)


def _describe(shader: Shader, merged: list[Resource], calls: int) -> dict[str, Any]:
    first = merged[0]
    group = shader.groups[first.id]
    length = U32 if (group.owner or group).first.range == U32 else first.count
    # Where the types differ, LLVM keeps that of the last call.
    type = shader.groups[merged[-1].id].first.ir_type
    return {
        "resource": first.label,
        "name": first.name,
        "set": first.set,
        "binding": first.binding,
        "place": first.place,
        "storage_class": storage_class(type),
        "length": length,
        "element": element_types(type),
        "counter_of": first.counter_of,
        "calls": calls,
        "merged": [f"{other.hlsl_type} at {other.place}" for other in merged[1 : _LISTED + 1]],
        "name_clash": first.name == "" or _is_symbol(shader.module, first.name or ""),
    }


def _is_symbol(module: Module, text: str) -> bool:
    """Whether a function or a mutable global has this name."""
    id = module.variables.get(name := f"@{text}")
    return name in module.functions or (id is not None and " global " in module.statements[id])


def _update_counters(shader: Shader, resources: Mapping[int, Resource]) -> Iterator[Step]:
    for id in shader.flow.calls_to("updatecounter"):
        call = parse_call(shader.module.statements[id])
        if call is None or len(call.arguments) != 2:
            continue
        origins = shader.flow.origins(shader.module.resolve(value_of(call.arguments[0]), id))
        counter = resources.get(shader.group_of[origins[0].id].id) if origins else None
        if counter is None:
            continue
        byte = integer(value_of(call.arguments[1]))
        delta = 1 if byte is None else (byte & 0x7F) - (byte & 0x80)
        evidence = {
            "resource": counter.label,
            "value": call.result or "%result",
            "delta": delta,
            "index": None if counter.count == 1 else shader.indexed_by(origins[0]).value("index"),
        }
        rule = reasons.DECREMENT if delta < 0 else reasons.INCREMENT
        yield Step(rule, evidence, [counter.id], [id, origins[0].id])


def _mark_nonuniform(
    shader: Shader, resources: Mapping[int, Resource], handles: list[Handle]
) -> Iterator[Step]:
    marks = [id for id in shader.flow.calls_to("nonuniformindex") if id in shader.live]
    marked = shader.uniformity.marked
    reached: dict[int, list[tuple[Handle, list[int]]]] = {mark: [] for mark in marks}
    for handle in handles if marks else ():
        index = shader.operand(shader.indexed_by(handle), "index")
        if index is not None and index in marked and handle.id in shader.live:
            path = path_to(index, marked)
            reached[path[0]].append((handle, path))
    for mark, found in reached.items():
        call = parse_call(shader.module.statements[mark])
        hit = {r.id: r for r in (resources[shader.group_of[h.id].id] for h, _ in found)}
        evidence = {
            "value": value_of(call.arguments[0]) if call and call.arguments else "the index",
            "arrays": [resource.label for resource in hit.values() if resource.count != 1],
            "single": [resource.label for resource in hit.values() if resource.count == 1],
            "indirect": any(len(path) > 1 for _, path in found),
        }
        lit = dict.fromkeys([mark, *(id for handle, path in found for id in (*path, handle.id))])
        yield Step(reasons.NONUNIFORM, evidence, list(hit), list(lit))
