"""Checks of DirectX IR: counters that move both ways, misused heaps, and dead handles."""

from collections.abc import Iterator

from ...ir.analysis.shader import Shader
from ...ir.analysis.unused import unused_handles
from ...lowering.directx.records import find_records
from ...model.change import Drop
from ...model.heap import Heap
from ...model.profile import spell_profile
from ...model.target import DIRECTX
from ...model.triple import Triple
from ...numbering.rules import Quote
from ...pipeline import Pipeline, StageResource
from ...prose import listed
from ..finding import Finding, Remedy, Rule, Severity
from ..members import labels, locate, mention
from ..remedies import Remedies

COUNTER_DIRECTION = Rule(
    "counter-direction", Severity.ERROR, "One DirectX counter is both incremented and decremented."
)
HEAP_NEEDS_SM66 = Rule(
    "heap-needs-sm66", Severity.ERROR, "A descriptor heap is used below shader model 6.6."
)
WRONG_HEAP = Rule(
    "wrong-heap",
    Severity.ERROR,
    "A sampler is taken from the resource heap, or the other way round.",
)
DEAD_HANDLE = Rule(
    "dead-handle", Severity.NOTE, "An unused DirectX handle holds a register that trunk would free."
)
RULES = (COUNTER_DIRECTION, HEAP_NEEDS_SM66, WRONG_HEAP, DEAD_HANDLE)


def check_directx(pipeline: Pipeline, _: Remedies) -> Iterator[Finding]:
    for stage, trace, code in pipeline.stages_with_code(DIRECTX):
        shader = code.shader
        if not any(handle.not_constant for handle in shader.active):
            yield from _counters(pipeline, stage, shader)
            yield from _heaps(pipeline.members(stage), shader.triple)
            if trace.program.compiler is trace.program.options.ir_compiler:
                yield from _dead_handles(pipeline, stage, shader)


def _counters(pipeline: Pipeline, stage: int, shader: Shader) -> Iterator[Finding]:
    if not any((update.delta or 0) < 0 for update in shader.flow.counter_updates):
        return
    places = {id: own.place for id, own in pipeline.traces[stage].resources.items() if own.place}
    for record in find_records(shader, places).ordered:
        if not (record.increments and record.decrements):
            continue
        member = pipeline.member(stage, shader.group_of[record.first.id].id)
        up, down = record.increments[0], record.decrements[0]
        updates = mention(member, [(up, "incremented here"), (down, "decremented here")])
        yield Finding(
            COUNTER_DIRECTION,
            f"the counter of {member.resource.label} is both incremented and decremented",
            labels([member]),
            [locate(member), *updates],
            ["Within one shader, Direct3D lets a counter move one way only."],
            Remedy("append to one buffer and consume from another, or split the shader in two"),
            Quote(
                member.trace.numbering.name,
                "RWStructuredBuffers may increment or decrement their counters, but not both.",
            ),
            path=[up, down],
        )


def _heaps(members: list[StageResource], triple: Triple) -> Iterator[Finding]:
    views = [member for member in members if member.resource.is_heap_view]
    if views and triple.shader_model < (6, 6):
        names, newer = labels(views), f"--triple dxil-pc-shadermodel6.6-{triple.shader_type}"
        if views[0].trace.program.is_source:
            newer = f"-T {spell_profile(Triple(newer))}"
        yield Finding(
            HEAP_NEEDS_SM66,
            f"a descriptor heap is used in shader model {triple.model_name}, by {listed(names)}",
            names,
            [locate(view) for view in views],
            ["createHandleFromHeap first appears in DXIL 1.6."],
            Remedy(f"compile for shader model 6.6: {newer}"),
        )
    for view in views:
        resource, is_sampler = view.resource, view.resource.type.is_sampler
        right = Heap.SAMPLER if is_sampler else Heap.RESOURCE
        if resource.heap != right:
            yield Finding(
                WRONG_HEAP,
                f"{resource.label} is a {resource.type.hlsl}, but comes from {resource.heap}",
                labels([view]),
                [locate(view)],
                [
                    "LLVM copies the call's sampler flag into createHandleFromHeap without checking"
                    " it."
                ],
                Remedy(f"take it from {right}: pass i1 {str(is_sampler).lower()}"),
                path=[resource.id],
            )


def _dead_handles(pipeline: Pipeline, stage: int, shader: Shader) -> Iterator[Finding]:
    trace = pipeline.traces[stage]
    dead = unused_handles(shader.flow).keys() - shader.skipped
    groups = [g for g in shader.groups.values() if all(h.id in dead for h in g.handles)]
    if not groups:
        return
    kept = shader.by_resource(handle for handle in shader.active if handle.id not in dead)
    steps = trace.numbering.number([trace.program.declarations[group.id] for group in kept])
    moves = [
        f"{resource.label} from {resource.where} to {placement.place}"
        for step in steps
        for placement in step.placements
        if (resource := trace.resources[placement.resource]).place != placement.place
    ]
    members = [pipeline.member(stage, group.id) for group in groups]
    if moves:
        yield Finding(
            DEAD_HANDLE,
            f"dropping the unused {listed(labels(members))} would move other registers",
            labels(members),
            [locate(member) for member in members],
            [f"Trunk deletes unused handles before it allocates, which moves {listed(moves)}."],
            Remedy("pass --drop-unused to see that layout", [(stage, Drop(g.id)) for g in groups]),
        )
