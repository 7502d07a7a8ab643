"""Rules about DirectX IR: counters that move both ways, misused heaps, and dead handles."""

from collections.abc import Iterator

from ...ir.analysis.ambiguous import ambiguous_accesses
from ...ir.analysis.shader import Shader
from ...ir.analysis.unused import unused_handles
from ...lowering.directx.records import find_records
from ...model.heap import Heap
from ...model.profile import spell_profile
from ...model.target import DIRECTX
from ...model.triple import Triple
from ...numbering.rules import Quote
from ...pipeline import Pipeline, StageResource
from ...prose import listed
from ..finding import Finding, Rule, Severity
from ..goals import FreeRegisters
from ..members import labels, locate, mention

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
AMBIGUOUS_RESOURCE = Rule(
    "ambiguous-resource",
    Severity.ERROR,
    "A DirectX access goes through a select or a phi of two different resources.",
)
RULES = AMBIGUOUS_RESOURCE, COUNTER_DIRECTION, HEAP_NEEDS_SM66, WRONG_HEAP, DEAD_HANDLE


def check_directx(pipeline: Pipeline) -> Iterator[Finding]:
    for stage, trace, code in pipeline.stages_with_code(DIRECTX):
        shader = code.shader
        if any(handle.not_constant for handle in shader.active):
            continue
        views = [member for member in pipeline.members(stage) if member.resource.is_heap_view]
        yield from _two_way_counters(pipeline, stage, shader)
        # An optimizer may remove a choice between resources that an outline still has.
        if not trace.program.is_approximate:
            yield from _ambiguous_resources(pipeline, stage, shader)
        yield from _heaps_before_sm66(views, shader.triple)
        if not trace.program.is_source:  # The rules about HLSL report this in its own terms.
            yield from _wrong_heap_flags(views)
        if trace.program.compiler is trace.program.options.ir_compiler:
            yield from _dead_handles(pipeline, stage, shader)


def _ambiguous_resources(pipeline: Pipeline, stage: int, shader: Shader) -> Iterator[Finding]:
    resources = pipeline.traces[stage].resources.values()
    places = {resource.id: resource.place for resource in resources if resource.place}
    for access, handles in ambiguous_accesses(shader, places):
        members = [pipeline.member(stage, shader.group_of[id].id) for id in handles]
        first, second = (
            f"{member.resource.label} at {member.resource.where}" for member in members
        )
        yield Finding(
            AMBIGUOUS_RESOURCE,
            f"one access may go to {first} or to {second}",
            labels(members),
            [*mention(members[0], [(access, "accessed here")]), *map(locate, members)],
            [
                "DXIL has no select or phi of handles. LLVM can turn a choice between elements of"
                " one array into a choice of index, but not a choice between two resources."
            ],
            advice=[
                "access each resource in a branch of its own",
                "put both resources in one array, and choose the index",
            ],
            quote=Quote(
                members[0].trace.numbering.name,
                "Resource access is not guaranteed to map to a unique global resource",
            ),
            path=[*handles, access],
        )


def _two_way_counters(pipeline: Pipeline, stage: int, shader: Shader) -> Iterator[Finding]:
    if not any((update.delta or 0) < 0 for update in shader.flow.counter_updates):
        return
    resources = pipeline.traces[stage].resources.values()
    places = {resource.id: resource.place for resource in resources if resource.place}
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
            advice=["append to one buffer and consume from another, or split the shader in two"],
            quote=Quote(
                member.trace.numbering.name,
                "RWStructuredBuffers may increment or decrement their counters, but not both.",
            ),
            path=[up, down],
        )


def _heaps_before_sm66(views: list[StageResource], triple: Triple) -> Iterator[Finding]:
    if not views or triple.shader_model >= (6, 6):
        return
    names, newer = labels(views), f"dxil-pc-shadermodel6.6-{triple.shader_type}"
    if views[0].trace.program.is_source:
        flag, cause = f"-T {spell_profile(Triple(newer))}", "HLSL has descriptor heaps since 6.6."
    else:
        flag, cause = f"--triple {newer}", "createHandleFromHeap first appears in DXIL 1.6."
    yield Finding(
        HEAP_NEEDS_SM66,
        f"a descriptor heap is used in shader model {triple.model_name}, by {listed(names)}",
        names,
        [locate(view) for view in views],
        [cause],
        advice=[f"compile for shader model 6.6: {flag}"],
    )


def _wrong_heap_flags(views: list[StageResource]) -> Iterator[Finding]:
    for view in views:
        resource, is_sampler = view.resource, view.resource.type.is_sampler
        right_heap = Heap.SAMPLER if is_sampler else Heap.RESOURCE
        if resource.heap != right_heap:
            yield Finding(
                WRONG_HEAP,
                f"{resource.label} is a {resource.type.hlsl}, but comes from {resource.heap}",
                labels([view]),
                [locate(view)],
                ["LLVM copies the call's sampler flag into createHandleFromHeap unchecked."],
                advice=[f"take it from {right_heap}: pass i1 {str(is_sampler).lower()}"],
                path=[resource.id],
            )


def _dead_handles(pipeline: Pipeline, stage: int, shader: Shader) -> Iterator[Finding]:
    """Report the unused handles, if numbering without them would move another resource."""
    trace = pipeline.traces[stage]
    dead = unused_handles(shader.flow).keys() - shader.skipped
    members = [
        pipeline.member(stage, group.id)
        for group in shader.groups.values()
        if all(handle.id in dead for handle in group.handles)
    ]
    if not members:
        return
    kept = shader.by_resource(handle for handle in shader.active if handle.id not in dead)
    steps = trace.numbering.number([trace.program.declarations[group.id] for group in kept])
    moves = [
        f"{resource.label} from {resource.where} to {placement.place}"
        for step in steps
        for placement in step.placements
        if (resource := trace.resources[placement.resource]).place != placement.place
    ]
    if moves:
        yield Finding(
            DEAD_HANDLE,
            f"dropping the unused {listed(labels(members))} would move other registers",
            labels(members),
            [locate(member) for member in members],
            [
                "LLVM's main branch deletes unused handles before it allocates, which moves"
                f" {listed(moves)}."
            ],
            FreeRegisters(members),
        )
