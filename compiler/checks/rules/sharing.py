"""Variables of one entry point that share a Vulkan binding."""

from collections.abc import Iterator
from itertools import combinations

from ...ir.analysis.flow import AccessKind
from ...model.declaration import Origin
from ...model.heap import MUTABLE_EXTENSION
from ...model.target import SPIRV
from ...pipeline import Pipeline, StageResource
from ...prose import listed
from ..finding import Finding, Location, Remedy, Rule, Severity
from ..identity import COMBINABLE, is_pair
from ..members import SHOWN, by_slot, categories, histories, known, labels, locate, mention
from ..remedies import Remedies

TYPE_COLLISION = Rule(
    "type-collision", Severity.ERROR, "One binding holds descriptor types that cannot share it."
)
SHARED_DESCRIPTOR = Rule(
    "shared-descriptor",
    Severity.WARNING,
    "Two names share one descriptor, and one of them is written.",
)
MIXED_BINDLESS = Rule(
    "mixed-bindless",
    Severity.WARNING,
    "Unbounded arrays of several descriptor types share a binding.",
)
COMPATIBLE_ALIAS = Rule(
    "compatible-alias", Severity.NOTE, "Several views share one descriptor, which is legal."
)
COMBINED_IMAGE_SAMPLER = Rule(
    "combined-image-sampler",
    Severity.NOTE,
    "An image and a sampler share one binding, which is legal.",
)
HEAP_OVERLAP = Rule("heap-overlap", Severity.NOTE, "A heap's typed arrays overlap by design.")
NEEDS_MUTABLE_DESCRIPTOR = Rule(
    "needs-mutable-descriptor",
    Severity.NOTE,
    "A heap with several descriptor types needs an extension.",
)
RULES = (
    TYPE_COLLISION,
    SHARED_DESCRIPTOR,
    MIXED_BINDLESS,
    COMPATIBLE_ALIAS,
    COMBINED_IMAGE_SAMPLER,
    HEAP_OVERLAP,
    NEEDS_MUTABLE_DESCRIPTOR,
)


def check_sharing(pipeline: Pipeline, remedies: Remedies) -> Iterator[Finding]:
    for stage, entry in pipeline.distinct_entries(SPIRV):
        merges = pipeline.traces[stage].numbering.merges_namesakes
        for members in by_slot(known(pipeline.live(stage, entry))).values():
            # LLVM folds the calls with one name into one variable: names.py reports that.
            if len(members) == 1 or (merges and len(labels(members)) == 1):
                continue
            heaps = {member.resource.heap for member in members}
            if len(heaps) == 1 and None not in heaps:
                yield from _heap_arrays(members)
            else:
                yield _shared(pipeline, remedies, members)


def is_bindless(members: list[StageResource]) -> bool:
    """Whether all are unbounded Vulkan arrays that the author put on their binding."""
    resources = [member.resource for member in members]
    return all(
        r.descriptor_type and r.count == 0 and r.origin == Origin.EXPLICIT for r in resources
    )


def image_and_sampler(
    pipeline: Pipeline, remedies: Remedies, members: list[StageResource]
) -> Finding:
    place, names = members[0].resource.place, labels(members)
    summary = f"{listed(names)} share {place} as an image and its sampler"
    causes = histories(pipeline, members)
    fix = Remedy(f"give {place} the type VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER")
    pairs = (pair for pair in combinations(members[:SHOWN], 2) if is_pair(*pair))
    if not all(remedies.ties.pairs.is_meant(*pair) for pair in pairs):
        summary = f"{listed(names)} share {place}, though the sampler serves other images"
        causes.append("That is legal as a combined image sampler; Direct3D binds them apart.")
        apart = remedies.separate(members)
        others = [apart.alternative, "or give each such binding the type COMBINED_IMAGE_SAMPLER"]
        fix = apart._replace(alternative="\n".join(filter(None, others)))
    locations = [locate(member) for member in members]
    return Finding(COMBINED_IMAGE_SAMPLER, summary, names, locations, causes, fix, place=place)


def compatible_alias(pipeline: Pipeline, members: list[StageResource], kind: str) -> Finding:
    place, names = members[0].resource.place, labels(members)
    return Finding(
        COMPATIBLE_ALIAS,
        f"{listed(names)} are {kind} views of the {categories(members)[0]} at {place}",
        names,
        [locate(member) for member in members],
        histories(pipeline, members),
        Remedy("nothing, if they are meant to see one resource"),
        place=place,
    )


def mixed_bindless(pipeline: Pipeline, remedies: Remedies, members: list[StageResource]) -> Finding:
    place, names, types = members[0].resource.place, labels(members), categories(members)
    apart = remedies.separate(members)
    mutable = (
        f"or enable {MUTABLE_EXTENSION}, and give {place} the type VK_DESCRIPTOR_TYPE_MUTABLE_EXT"
    )
    return Finding(
        MIXED_BINDLESS,
        f"{place} holds unbounded arrays of {len(types)} descriptor types, for {listed(names)}",
        names,
        [locate(member) for member in members],
        [
            *histories(pipeline, members),
            f"They need {listed(types)}. That is a collision, unless the binding is mutable.",
        ],
        apart._replace(alternative=mutable),
    )


def _shared(pipeline: Pipeline, remedies: Remedies, members: list[StageResource]) -> Finding:
    place, names, types = members[0].resource.place, labels(members), categories(members)
    program = members[0].trace.program
    if len(types) > 1 and COMBINABLE.issuperset(types):
        return image_and_sampler(pipeline, remedies, members)
    if len(types) > 1 and is_bindless(members):
        return mixed_bindless(pipeline, remedies, members)
    locations = [locate(member) for member in members]
    causes = histories(pipeline, members)
    if len(types) > 1:
        summary = f"{place} holds {len(types)} descriptor types, for {listed(names)}"
        causes.append(f"A binding has one type, and this one would need {listed(types)}.")
        has_registers = not program.hlsl or "register" in program.hlsl.text
        are_heaps = all(member.resource.heap for member in members)
        if program.language.has_registers and has_registers and not are_heaps:
            causes.append(
                "Vulkan keeps only a register's number: t0, u0, b0 and s0 are all binding 0."
            )
        causes += filter(None, [remedies.shifts.obstacle(members)])
        return Finding(
            TYPE_COLLISION, summary, names, locations, causes, remedies.separate(members)
        )
    if is_bindless(members):
        return compatible_alias(pipeline, members, "bindless")
    written = labels(member for member in members if program.writes(member.resource.id))
    if not written:
        return compatible_alias(pipeline, members, "read-only")
    if all(program.declarations[member.resource.id].is_aliased for member in members):
        return compatible_alias(pipeline, members, "aliased")
    summary = f"{listed(names)} are one {types[0]} at {place}, written through {listed(written)}"
    causes.append(
        "The types match, so no validator objects: each name sees the other's"
        " writes, in no set order."
    )
    accesses = [location for member in members[:SHOWN] for location in _accesses(member)]
    path = [location.statement for location in accesses if location.statement is not None]
    fix = remedies.separate(members)
    return Finding(SHARED_DESCRIPTOR, summary, names, locations + accesses, causes, fix, path=path)


def _accesses(member: StageResource) -> list[Location]:
    """The first read and the first write."""
    code, label = member.trace.code, member.resource.label
    accesses = code.accesses(member.resource.id) if code else []
    first = {access.kind: access.statement for access in reversed(accesses)}
    verbs = {AccessKind.READ: "read", AccessKind.WRITE: "written", AccessKind.COUNT: "updated"}
    in_ir = [(first[k], f"{label} is {v} here") for k, v in verbs.items() if k in first]
    uses = {use.effect: use for use in reversed(member.trace.program.uses(member.resource.id))}
    return mention(member, in_ir) + [
        locate(member, f"{label} is {effect} by {operation} in {function}", statement)
        for effect, operation, function, statement in sorted(uses.values())
    ]


def _heap_arrays(members: list[StageResource]) -> Iterator[Finding]:
    members = sorted(members, key=lambda member: member.resource.label)
    first, names, types = members[0].resource, labels(members), categories(members)
    locations = [locate(member) for member in members]
    step = max(m.trace.layouts.placed_at.get(m.resource.id, 0) for m in members)
    yield Finding(
        HEAP_OVERLAP,
        f"the {len(members)} arrays of {first.subject} overlap on {first.place}, by design",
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
        yield mutable_descriptor(members, locations, step)


def mutable_descriptor(
    members: list[StageResource], locations: list[Location], step: int | None = None
) -> Finding:
    first, types = members[0].resource, categories(members)
    return Finding(
        NEEDS_MUTABLE_DESCRIPTOR,
        f"{first.subject} at {first.place} needs {MUTABLE_EXTENSION}",
        labels(members),
        locations,
        [f"Its elements are read as {listed(types)}; only a mutable binding can hold them all."],
        Remedy(
            f"enable {MUTABLE_EXTENSION}, and give {first.place} the type "
            f"VK_DESCRIPTOR_TYPE_MUTABLE_EXT with {listed(types)}"
        ),
        step=step,
    )
