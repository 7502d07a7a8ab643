"""Indices into arrays and heaps: those that vary unmarked, and those read as two types."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...ir.analysis.intrinsics import Handle
from ...ir.analysis.shader import Shader
from ...ir.blocks import head
from ...ir.calls import integer
from ...ir.tokens import references
from ...model.change import MarkNonUniform
from ...model.heap import Heap
from ...model.resource_type import UNKNOWN_TYPE, ResourceType
from ...pipeline import Pipeline, StageResource
from ...prose import listed
from ...reach import path_to
from ..finding import Finding, Location, Rule, Severity
from ..goals import MarkIndices
from ..members import SHOWN, labels, locate, mention

HEAP_INDEX_CONFLICT = Rule(
    "heap-index-conflict",
    Severity.WARNING,
    "One constant heap index is read as two descriptor types.",
)
MISSING_NONUNIFORM = Rule(
    "missing-nonuniform", Severity.WARNING, "An index varies from lane to lane and is not marked."
)
INSTANCE_INDEX = Rule(
    "instance-index", Severity.NOTE, "An index varies from instance to instance and is not marked."
)
RULES = (HEAP_INDEX_CONFLICT, MISSING_NONUNIFORM, INSTANCE_INDEX)

_ONLY_THE_WHOLE = "A part of it is marked, but for DXIL, DXC heeds only a mark on the whole index."


def check_indices(pipeline: Pipeline) -> Iterator[Finding]:
    for stage, _trace, code in pipeline.stages_with_code():
        for calls in dict.fromkeys(entry.handles for entry in code.shader.entry_points):
            yield from _check_entry(pipeline, stage, code.shader, sorted(calls))


def _check_entry(
    pipeline: Pipeline, stage: int, shader: Shader, calls: list[int]
) -> Iterator[Finding]:
    unmarked: dict[int, list[Handle]] = {}
    descriptors: dict[tuple[Heap, int], list[tuple[StageResource, Handle]]] = {}
    for handle in map(shader.handles.__getitem__, calls):
        if handle.is_counter or handle.count == 1:
            continue
        member = pipeline.member(stage, shader.group_of[handle.id].id)
        index = integer(handle.value("index"))
        if index is None and _unmarked_path(member, shader, handle):
            unmarked.setdefault(member.resource.id, []).append(handle)
        elif index is not None and member.resource.heap and handle.type.hlsl != UNKNOWN_TYPE:
            descriptors.setdefault((member.resource.heap, index), []).append((member, handle))
    for id, handles in unmarked.items():
        yield _missing_nonuniform(pipeline.member(stage, id), shader, handles)
    for (heap, index), readers in descriptors.items():
        views = [
            (member, handle.id, handle.type, _view(handle))
            for member, handle in readers
            if member.resource.label not in pipeline.left_out
        ]
        yield from index_conflict(heap, index, views)


def _unmarked_path(member: StageResource, shader: Shader, handle: Handle) -> list[int]:
    """From a value that varies to the index, if that needs a mark and the compiler sees none."""
    index, uniformity = shader.operand(handle, "index"), shader.uniformity
    if index is None or handle.value("nonuniform") not in ("", "false", "0"):
        return []
    if index not in uniformity.marked:
        return path_to(index, uniformity.varying) if index in uniformity.varying else []
    if member.trace.numbering.spreads_marks or uniformity.marked[index] == index:
        return []
    written = member.trace.program.declarations[member.resource.id].written
    if written and (written.is_nested_array or written.whole):
        return []
    paths = (own for own in (uniformity.varying, uniformity.past_marks) if index in own)
    return next((path_to(index, own) for own in paths), [])


def _missing_nonuniform(member: StageResource, shader: Shader, handles: list[Handle]) -> Finding:
    label, path = member.resource.label, _unmarked_path(member, shader, handles[0])
    chain = [_operation(shader, id) for id in path]
    written = member.trace.program.written_indices
    locations = [
        locate(member, f"{label} is indexed by {written.get(h.id, h.value('index'))}", h.id)
        for h in handles
    ]
    if accesses := member.trace.program.dynamic_accesses(member.resource.id):
        declared, remark = locate(member), "indexed here without the mark"
        locations = [declared] + [declared._replace(span=at, label=remark) for at in accesses]
    locations += mention(member, [(path[0], "this value differs between lanes")])
    marks = [(member.stage, MarkNonUniform(handle.id)) for handle in handles]
    finding = missing_nonuniform(member, locations, chain, [*path, handles[0].id], marks)
    if path[-1] in shader.uniformity.marked:
        return replace(finding, causes=[*finding.causes, _ONLY_THE_WHOLE])
    return finding


def missing_nonuniform(
    member: StageResource,
    locations: Sequence[Location],
    chain: list[str],
    path: Sequence[int],
    marks: Sequence[tuple[int, MarkNonUniform]],
) -> Finding:
    """`chain` names the steps by which the index is computed."""
    label, language = member.resource.label, member.trace.program.language
    if len(chain) > SHOWN:
        chain = [*chain[: SHOWN // 2], "…", *chain[-SHOWN // 2 :]]
    return Finding(
        MISSING_NONUNIFORM,
        f"the index of {label} varies from lane to lane, and is not marked",
        [label],
        locations,
        [
            f"The index comes from {' → '.join(chain)} → the handle.",
            (
                "Unmarked, a driver may use one lane's descriptor for the whole wave. It"
                " works on some GPUs only."
            ),
        ],
        goal=MarkIndices(language.nonuniform.format(array=member.resource.heap or label), marks),
        path=path,
        is_about_a_path=True,
    )


def _operation(shader: Shader, id: int) -> str:
    if id < 0:
        return f"parameter {shader.module.parameters[~id].name}"
    if id not in shader.flow.opcodes:
        return f"input {references(shader.module.code[id])[0]}"
    callee = shader.flow.callees.get(id, "").lstrip("@")
    if callee.startswith("llvm.outline."):
        return head(shader.module.statements[id])[0].lstrip("%")
    words = callee.split(".")[2:] if callee.startswith(("llvm.spv.", "llvm.dx.")) else [callee]
    plain = [word for word in words if word.isalpha() and word not in ("resource", "tspirv", "tdx")]
    return ".".join(plain) or callee or shader.flow.opcodes[id]


def _view(handle: Handle) -> str:
    type = handle.type
    return type.descriptor or f"{type.register_class} {type.kind.name}"


def index_conflict(
    heap: Heap, index: int, readers: Sequence[tuple[StageResource, int, ResourceType, str]]
) -> Iterator[Finding]:
    """Each reader comes with its statement, its type, and the kind of descriptor that needs."""
    views = list(dict.fromkeys(view for *_, view in readers))
    if len(views) < 2:
        return
    locations = [
        locate(member, f"index {index} as {type.hlsl}, {view}", statement)
        for member, statement, type, view in readers
    ]
    yield Finding(
        HEAP_INDEX_CONFLICT,
        f"descriptor {index} of the {heap.noun} is read as {listed(views)}",
        labels(member for member, *_ in readers),
        locations,
        [
            "An element of a heap holds one descriptor at a time, so all but one of"
            " these reads are undefined."
        ],
        advice=["put each resource at a heap index of its own"],
        path=[statement for _, statement, *_ in readers],
    )
