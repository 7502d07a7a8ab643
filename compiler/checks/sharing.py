"""Variables of one entry point that share a Vulkan binding."""

from collections.abc import Iterator

from ..bindings.resources import HEAP_TITLES
from ..bindings.target import SPIRV
from ..explain import writes
from ..passes.spirv.requirements import MUTABLE_EXTENSION
from ..prose import listed
from .finding import Finding, Location, Remedy
from .remedies import Remedies
from .scope import SHOWN, Party, Scope, by_slot, categories, labels

COMBINABLE = {"SAMPLER", "SAMPLED_IMAGE", "COMBINED_IMAGE_SAMPLER"}


def check_sharing(scope: Scope, remedies: Remedies) -> Iterator[Finding]:
    for module, trace, entry in scope.entries(SPIRV):
        for parties in by_slot(scope.live(module, entry)):
            # LLVM folds the calls with one name into one variable: names.py reports that.
            if len(parties) == 1 or (not trace.source.reflection and len(labels(parties)) == 1):
                continue
            heaps = {party.resource.heap for party in parties}
            if len(heaps) == 1 and None not in heaps:
                yield from _heap_arrays(scope, parties)
            else:
                yield _shared(scope, remedies, parties)


def _shared(scope: Scope, remedies: Remedies, parties: list[Party]) -> Finding:
    place, names, types = parties[0].resource.place, labels(parties), categories(parties)
    locations = [scope.locate(party) for party in parties]
    causes = scope.histories(parties)
    if len(types) > 1 and COMBINABLE.issuperset(types):
        summary = f"{listed(names)} share {place} as an image and its sampler"
        fix = Remedy(f"give {place} the type VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER")
        return Finding("combined-image-sampler", summary, names, locations, causes, fix)
    if len(types) > 1:
        summary = f"{place} holds {len(types)} descriptor types, for {listed(names)}"
        causes.append(f"A binding has one type, and this one would need {listed(types)}.")
        if "register" in (hlsl := scope.traces[parties[0].module].source.hlsl) or not hlsl:
            causes.append(
                "Vulkan keeps only a register's number: t0, u0, b0 and s0 are all binding 0."
            )
        return Finding(
            "type-collision", summary, names, locations, causes, remedies.separate(parties)
        )
    written = labels(
        party for party in parties if writes(scope.traces[party.module], party.resource)
    )
    if not written:
        summary = f"{listed(names)} are read-only views of the {types[0]} at {place}"
        fix = Remedy("nothing, if they are meant to see one resource")
        return Finding("compatible-alias", summary, names, locations, causes, fix)
    summary = f"{listed(names)} are one {types[0]} at {place}, written through {listed(written)}"
    causes.append(
        "The types match, so no validator objects: each name sees the other's"
        " writes, in no set order."
    )
    accesses = [location for party in parties[:SHOWN] for location in _accesses(scope, party)]
    path = [location.statement for location in accesses if location.statement is not None]
    fix = remedies.separate(parties)
    return Finding(
        "shared-descriptor", summary, names, locations + accesses, causes, fix, path=path
    )


def _accesses(scope: Scope, party: Party) -> list[Location]:
    """The first read and the first write."""
    trace, label = scope.traces[party.module], party.resource.label
    if trace.source.reflection:
        return []
    found = {
        access.kind: access.statement
        for handle in reversed(trace.shader.groups[party.resource.id].handles)
        for access in reversed(trace.shader.flow.accesses(handle.id))
    }
    verbs = {"read": "read", "write": "written", "count": "updated"}
    return scope.mention(
        party, [(found[k], f"{label} is {v} here") for k, v in verbs.items() if k in found]
    )


def _heap_arrays(scope: Scope, parties: list[Party]) -> Iterator[Finding]:
    parties = sorted(parties, key=lambda party: party.resource.label)
    first, names, types = parties[0].resource, labels(parties), categories(parties)
    heap, locations = HEAP_TITLES[first.heap or ""], [scope.locate(party) for party in parties]
    step = max(scope.traces[p.module].placed_at.get(p.resource.id, 0) for p in parties)
    yield Finding(
        "heap-overlap",
        f"the {len(parties)} arrays of the {heap} overlap on {first.place}, by design",
        names,
        locations,
        [
            "A SPIR-V array has one element type, so each type taken from a heap is"
            " a view of its own."
        ],
        Remedy(f"nothing: bind the heap once, at {first.place}"),
        step=step,
    )
    if len(types) > 1:
        yield mutable_descriptor(parties, locations, step)


def mutable_descriptor(
    parties: list[Party], locations: list[Location], step: int | None = None
) -> Finding:
    first, types = parties[0].resource, categories(parties)
    return Finding(
        "needs-mutable-descriptor",
        f"the {HEAP_TITLES[first.heap or '']} at {first.place} needs {MUTABLE_EXTENSION}",
        labels(parties),
        locations,
        [f"Its elements are read as {listed(types)}; only a mutable binding can hold them all."],
        Remedy(
            f"enable {MUTABLE_EXTENSION}, and give {first.place} the type "
            f"VK_DESCRIPTOR_TYPE_MUTABLE_EXT with {listed(types)}"
        ),
        step=step,
    )
