"""What `DXILPostOptimizationValidation` reports, and misuses of the DirectX heaps."""

from collections.abc import Iterator

from ..bindings.resources import SAMPLER_HEAP, spell_place
from ..bindings.target import DIRECTX
from ..passes.directx.allocate import allocate
from ..passes.directx.records import Record, find_records
from ..passes.directx.registers import last_register
from ..passes.prepare import unused_handles
from ..passes.rewriter import Rewriter
from ..prose import listed
from ..whatif import Drop
from .finding import Finding, Remedy
from .remedies import Remedies
from .scope import Scope, labels

_MOST_OVERLAPS = 1000
"""N ranges on one register make N² pairs."""


def check_directx(scope: Scope, remedies: Remedies) -> Iterator[Finding]:
    for module, trace in enumerate(scope.traces):
        if trace.target != DIRECTX or any(handle.not_constant for handle in trace.handles):
            continue
        records = find_records(trace.shader, trace.handles, trace.placements).ordered
        yield from (_both_ways(scope, module, r) for r in records if r.increments and r.decrements)
        for pair, _ in zip(_overlapping(records), range(_MOST_OVERLAPS), strict=False):
            yield _overlap(scope, remedies, module, *pair)
        yield from _heaps(scope, module)
        yield from _dead_handles(scope, module)


def _overlapping(records: list[Record]) -> Iterator[tuple[Record, Record]]:
    for at, record in enumerate(records):
        if (place := record.place) is None:
            continue
        handle, last = record.first, last_register(place.binding, record.first.count)
        for later in map(records.__getitem__, range(at + 1, len(records))):
            other = later.first
            if later.place is None or other.type.category != handle.type.category:
                break
            if later.place.set != place.set or later.place.binding > last:
                break
            same_range = (later.place.binding, other.count) == (place.binding, handle.count)
            if not (same_range and other.value("name") == handle.value("name")):
                yield record, later


def _overlap(
    scope: Scope, remedies: Remedies, module: int, first: Record, second: Record
) -> Finding:
    parties = [scope.party(module, record.first.id) for record in (first, second)]
    a, b = (party.resource for party in parties)
    assert b.set is not None and b.binding is not None
    causes = scope.histories(parties)
    if a.count != 1:
        causes.append(
            "In DirectX an array takes a register for each element; in Vulkan, one binding in all."
        )
    says = (
        f"resource {a.name or ''} at register {a.binding} overlaps with resource {b.name or ''}"
        f" at register {b.binding} in space {a.set}"
    )
    if a.count == b.count == 0 and a.binding == b.binding:
        says = ""
        causes.append("LLVM misses two unbounded arrays with the same start.")
    summary = (
        f"{a.label} and {b.label} overlap at {spell_place(b.set, b.binding, b.register_class)}"
    )
    locations = [scope.locate(party) for party in reversed(parties)]
    return Finding(
        "register-overlap",
        summary,
        labels(parties),
        locations,
        causes,
        remedies.pin(parties[1]),
        says,
    )


def _both_ways(scope: Scope, module: int, record: Record) -> Finding:
    party = scope.party(module, record.first.id)
    calls = [(record.increments[0], "incremented here"), (record.decrements[0], "decremented here")]
    return Finding(
        "counter-direction",
        f"the counter of {party.resource.label} is both incremented and decremented",
        labels([party]),
        [scope.locate(party), *scope.mention(party, calls)],
        ["Within one shader, Direct3D lets a counter move one way only."],
        Remedy("append to one buffer and consume from another, or split the shader in two"),
        "RWStructuredBuffers may increment or decrement their counters, but not both.",
        path=[id for id, _ in calls],
    )


def _heaps(scope: Scope, module: int) -> Iterator[Finding]:
    trace = scope.traces[module]
    parties = [scope.party(module, id) for id, r in trace.resources.items() if r.origin == "heap"]
    if parties and trace.shader.target.shader_model < (6, 6):
        model = ".".join(map(str, trace.shader.target.shader_model))
        yield Finding(
            "heap-needs-sm66",
            f"a descriptor heap is used in shader model {model}, by {listed(labels(parties))}",
            labels(parties),
            [scope.locate(party) for party in parties],
            ["createHandleFromHeap first appears in DXIL 1.6."],
            Remedy(
                "compile for shader model 6.6: --triple"
                f" dxil-pc-shadermodel6.6-{trace.shader.target.stage}"
            ),
        )
    for party in parties:
        resource = party.resource
        if (resource.heap == SAMPLER_HEAP) != resource.type.is_sampler:
            right = "Sampler" if resource.type.is_sampler else "Resource"
            yield Finding(
                "wrong-heap",
                f"{resource.label} is a {resource.type.hlsl}, but comes from {resource.heap}",
                labels([party]),
                [scope.locate(party)],
                [
                    "LLVM copies the call's sampler flag into createHandleFromHeap"
                    " without checking it."
                ],
                Remedy(
                    f"take it from {right}DescriptorHeap: pass i1"
                    f" {str(resource.type.is_sampler).lower()}"
                ),
                path=[resource.id],
            )


def _dead_handles(scope: Scope, module: int) -> Iterator[Finding]:
    trace = scope.traces[module]
    dead = unused_handles(trace.shader).keys() - trace.dropped.keys()
    if not dead:
        return
    steps = allocate(Rewriter(trace.shader), [h for h in trace.handles if h.id not in dead])
    moves = [
        f"{resource.label} from {resource.place} to {step.evidence['place']}"
        for step in steps
        for place in step.placements
        if (resource := trace.resources[place.resource]).binding != place.binding
    ]
    groups = [g for g in trace.shader.groups.values() if all(h.id in dead for h in g.handles)]
    parties = [scope.party(module, group.id) for group in groups]
    if moves and parties:
        yield Finding(
            "dead-handle",
            f"dropping the unused {listed(labels(parties))} would move other registers",
            labels(parties),
            [scope.locate(party) for party in parties],
            [f"Trunk deletes unused handles before it allocates, which moves {listed(moves)}."],
            Remedy("pass --drop-unused to see that layout", [(module, Drop(g.id)) for g in groups]),
        )
