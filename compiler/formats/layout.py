"""Writes a layout as JSON, and reads a saved layout back."""

import json
from collections.abc import Sequence
from typing import Any

from ..compilers.table import COMPILERS
from ..dataflow.accesses import Action
from ..dataflow.lookups import Lookup
from ..errors import InputError
from ..model.declaration import Origin
from ..model.heap import heap_named
from ..model.hlsl import GLOBALS
from ..model.place import RegisterClass, place_of
from ..model.push_constant import PushConstant
from ..model.resource import Resource
from ..model.resource_type import ResourceType
from ..model.snapshot import Snapshot, stages_by_resource
from ..model.span import Span
from ..trace import Trace

SCHEMA = 1


def layout_document(traces: Sequence[Trace], step: int | None = None) -> dict[str, Any]:
    return {"schema": SCHEMA, "modules": [layout_entry(trace, step) for trace in traces]}


def layout_entry(trace: Trace, step: int | None = None) -> dict[str, Any]:
    """Describe one module as it is after a step, by default the last."""
    types = sorted({entry.shader_type for entry in trace.program.entries})
    entry: dict[str, Any] = {
        "file": trace.file,
        "target": trace.target,
        "reader": trace.program.reader,
        "compiler": trace.program.compiler and trace.program.compiler.name,
        "stages": types,
        "resources": _rows(trace, step, with_stages=len(types) > 1),
        "push_constants": list(map(_push_constant, trace.program.push_constants)),
        "lookups": [
            _lookup(trace, lookup) for lookup in trace.lookups if lookup.resource in trace.resources
        ],
    }
    if flags := trace.layouts.flags:
        functions = {name: str(mask) for name, mask in flags.functions.items()}
        entry["flags"] = {"module": str(flags.module), "functions": functions}
    if trace.error:
        entry["error"] = trace.error
    return entry


def _rows(trace: Trace, step: int | None, with_stages: bool) -> list[dict[str, Any]]:
    """Describe the resources. Those with the same name, place, size and IR type share a row."""
    rows: dict[tuple[object, ...], dict[str, Any]] = {}
    stages = stages_by_resource(trace.program.entries) if with_stages else {}
    declarations = trace.program.declarations
    for resource in trace.layout(step):
        name, binding = resource.name, resource.binding
        # Only its id tells apart a resource that has neither a name nor a binding yet.
        anonymous = resource.id if binding is None and name is None else None
        type = resource.type.ir or resource.id
        key = name, resource.set, binding, resource.count, type, anonymous
        row = rows.setdefault(key, _row(resource))
        row["used"] |= resource.used
        if stages:
            row["stages"] = sorted({*row.get("stages", ()), *stages.get(resource.id, ())})
        if name == GLOBALS and (written := declarations[resource.id].written):
            row["members"] = list(written.members)
    return list(rows.values())


def _lookup(trace: Trace, lookup: Lookup) -> dict[str, Any]:
    resource, handle = trace.resources[lookup.resource], lookup.handle
    return {
        "resource": resource.heap or resource.label,
        "type": handle.type if handle.index and handle.type else resource.type.hlsl,
        "index": lookup.index,
        **_place(trace, lookup.span),
        "via": [{"function": call.function, **_place(trace, call.span)} for call in lookup.via],
        "uniformity": lookup.judgement.kind,
        "uses": [action for action in lookup.actions if action != Action.PASS],
    }


def _place(trace: Trace, span: Span | None) -> dict[str, Any]:
    span = span or Span(trace.file, 0)
    return {"file": span.file, "line": span.line or None, "column": span.column or None}


def _push_constant(block: PushConstant) -> dict[str, Any]:
    return {
        "name": block.name,
        "offset": block.offset,
        "size": block.size,
        "used": block.used,
        "line": block.span.main_line or None,
    }


def _row(resource: Resource) -> dict[str, Any]:
    return {
        "name": resource.name,
        "set": resource.set,
        "binding": resource.binding,
        "count": resource.count,
        "origin": resource.origin,
        "descriptor_type": resource.descriptor_type,
        "class": resource.register_class,
        "counter_of": resource.counter_of,
        "used": resource.used,
        "line": resource.line or None,
        "type": resource.type.hlsl,
        "ir_type": resource.type.ir,
    }


_FIELDS: dict[str, tuple[type, object]] = {
    "name": (str, None),
    "set": (int, None),
    "binding": (int, None),
    "count": (int, 1),
    "origin": (str, "explicit"),
    "descriptor_type": (str, None),
    "class": (str, None),
    "counter_of": (str, None),
    "used": (bool, True),
    "type": (str, ""),
    "ir_type": (str, ""),
}
"""For each key of a saved resource, its type and the value to assume if it is missing."""


def read_layout(text: str | bytes, file: str) -> dict[str, Snapshot]:
    """Read each module of a saved `layout --json`, by its file. Bytes may be UTF-8, 16 or 32."""
    return dict(read_modules(text, file))


def read_modules(text: str | bytes, file: str) -> list[tuple[str, Snapshot]]:
    """Read the modules of a saved layout in order, since one file may give several modules."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        place = getattr(error, "lineno", 1), getattr(error, "colno", 1)
        raise InputError(file, f"not valid JSON: {getattr(error, 'msg', error)}", *place) from None
    try:
        if document["schema"] != SCHEMA:
            raise InputError(
                file, f"the layout has schema {document['schema']}; this bindscope reads {SCHEMA}"
            )
        return [(str(module["file"]), _snapshot(module, file)) for module in document["modules"]]
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise InputError(
            file, f"not the output of `bindscope layout --json`: bad or missing {error}"
        ) from None


def _snapshot(module: dict[str, Any], file: str) -> Snapshot:
    rows, blocks = module["resources"], module.get("push_constants")
    resources = [_saved_resource(row, id) for id, row in enumerate(rows)]
    types, compiler = module.get("stages") or (), module.get("compiler")
    if compiler and compiler not in COMPILERS:
        message = f"the layout was made with the compiler '{compiler}', which is not known"
        raise InputError(file, message)
    return Snapshot(
        resources,
        None if blocks is None else list(map(_saved_block, blocks)),
        {
            saved.id: frozenset(map(str, rows[saved.id].get("stages", types)))
            for saved in resources
            if saved.used
        },
        COMPILERS[compiler] if compiler else None,
        is_binary=module.get("reader") == "binary",
        is_outline=module.get("reader") == "outline",
    )


def _saved_block(row: dict[str, Any]) -> PushConstant:
    for key in ("offset", "size"):
        if not isinstance(row[key], int):
            raise KeyError(key)
    name, used = str(row.get("name") or ""), bool(row.get("used", True))
    return PushConstant(name, row["offset"], row["size"], used, Span("", 0))


def _saved_resource(row: dict[str, Any], id: int) -> Resource:
    given: dict[str, Any] = {}
    for key, (kind, default) in _FIELDS.items():
        value = row[key] if key == "binding" else row.get(key)
        if value is not None and not isinstance(value, kind):
            raise KeyError(key)
        given[key] = default if value is None else value
    name, count, set, binding = (given[key] for key in ("name", "count", "set", "binding"))
    register_class = given["class"] and RegisterClass(given["class"])
    placed = set is not None and binding is not None
    return Resource(
        name=name,
        set=set,
        binding=binding,
        count=count,
        origin=Origin(given["origin"]),
        counter_of=given["counter_of"],
        used=given["used"],
        line=0,
        id=id,
        type=ResourceType(
            given["type"], given["descriptor_type"], register_class, ir=given["ir_type"] or None
        ),
        label=name or "(unnamed)",
        place=place_of(register_class, count, set, binding) if placed else None,
        heap=heap_named(name, count),
    )
