"""Indices into arrays and heaps: those that vary unmarked, and those read as two types."""

from collections.abc import Iterator

from ..bindings.handle_types import RESOURCE_KINDS
from ..bindings.intrinsics import Handle
from ..bindings.resources import HEAP_TITLES
from ..bindings.shader import Shader
from ..bindings.uniformity import path_to
from ..ir.calls import integer
from ..ir.tokens import references
from ..prose import listed
from ..whatif import MarkNonUniform
from .finding import Finding, Remedy
from .remedies import Remedies
from .scope import SHOWN, Scope, labels


def check_indices(scope: Scope, _: Remedies) -> Iterator[Finding]:
    for module, trace, entry in scope.entries():
        unmarked: dict[int, list[Handle]] = {}
        descriptors: dict[tuple[str, int], list[Handle]] = {}
        for id in sorted(entry.handles):
            handle = trace.shader.handles[id]
            if handle.is_counter or handle.count == 1:
                continue
            resource, index = scope.party(module, id).resource, integer(handle.value("index"))
            if index is None and _is_unmarked(trace.shader, handle):
                unmarked.setdefault(resource.id, []).append(handle)
            elif index is not None and resource.heap:
                descriptors.setdefault((resource.heap, index), []).append(handle)
        yield from (_missing_nonuniform(scope, module, handles) for handles in unmarked.values())
        for (heap, index), handles in descriptors.items():
            if len({_view(handle) for handle in handles}) > 1:
                yield _index_conflict(scope, module, heap, index, handles)


def _is_unmarked(shader: Shader, handle: Handle) -> bool:
    index, uniformity = shader.operand(handle, "index"), shader.uniformity
    flagged = handle.value("nonuniform") not in ("", "false", "0")
    return index in uniformity.varying and index not in uniformity.marked and not flagged


def _missing_nonuniform(scope: Scope, module: int, handles: list[Handle]) -> Finding:
    shader = scope.traces[module].shader
    party = scope.party(module, handles[0].id)
    label, index = party.resource.label, shader.operand(handles[0], "index")
    assert index is not None
    path = path_to(index, shader.uniformity.varying)
    chain = [_operation(shader, id) for id in path]
    chain[SHOWN // 2 : -SHOWN // 2] = ["…"] * (len(chain) > SHOWN)
    locations = [
        scope.locate(party, f"{label} is indexed by {h.value('index')}", h.id) for h in handles
    ]
    trace = scope.traces[module]
    if trace.source.compiled:  # Compiling loses the lines of instructions.
        declared = scope.locate(party, "", handles[0].id)
        locations = [declared] + [
            declared._replace(
                file=trace.file,
                line=line,
                source=trace.locator.lines[line - 1],
                label="indexed here without the mark",
            )
            for line in trace.locator.dynamic_accesses(label)
        ]
    return Finding(
        "missing-nonuniform",
        f"the index of {label} varies from lane to lane, and is not marked",
        [label],
        locations + scope.mention(party, [(path[0], "this value differs between lanes")]),
        [
            f"The index comes from {' → '.join(chain)} → the handle.",
            (
                "Unmarked, a driver may use one lane's descriptor for the whole wave. It"
                " works on some GPUs only."
            ),
        ],
        Remedy(
            f"write {party.resource.heap or label}[NonUniformResourceIndex(index)]",
            [(module, MarkNonUniform(handle.id)) for handle in handles],
        ),
        path=[*path, handles[0].id],
    )


def _operation(shader: Shader, id: int) -> str:
    if id < 0:
        return f"parameter {shader.module.parameters[~id].name}"
    if id not in shader.flow.opcodes:
        return f"input {references(shader.module.statements[id])[0]}"
    callee = shader.flow.callees.get(id, "").lstrip("@")
    words = callee.split(".")[2:] if callee.startswith(("llvm.spv.", "llvm.dx.")) else [callee]
    plain = [word for word in words if word.isalpha() and word not in ("resource", "tspirv", "tdx")]
    return ".".join(plain) or callee or shader.flow.opcodes[id]


def _view(handle: Handle) -> str:
    type = handle.type
    return type.descriptor or f"{type.register_class} {RESOURCE_KINDS[type.kind]}"


def _index_conflict(
    scope: Scope, module: int, heap: str, index: int, handles: list[Handle]
) -> Finding:
    parties = [scope.party(module, handle.id) for handle in handles]
    views = list(dict.fromkeys(map(_view, handles)))
    locations = [
        scope.locate(party, f"index {index} as {handle.type.hlsl}, {_view(handle)}", handle.id)
        for party, handle in zip(parties, handles, strict=True)
    ]
    return Finding(
        "heap-index-conflict",
        f"descriptor {index} of the {HEAP_TITLES[heap]} is read as {listed(views)}",
        labels(parties),
        locations,
        [
            "An element of a heap holds one descriptor at a time, so all but one of"
            " these reads are undefined."
        ],
        Remedy("put each resource at a heap index of its own"),
        path=[handle.id for handle in handles],
    )
