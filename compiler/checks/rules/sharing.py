"""Rules about variables of one entry point that share a Vulkan binding."""

from collections.abc import Iterator
from itertools import combinations

from ...dataflow.accesses import Action, accesses_to
from ...dataflow.node import Node
from ...model.declaration import Origin
from ...model.heap import MUTABLE_EXTENSION
from ...model.target import SPIRV
from ...model.vulkan import COMBINABLE
from ...pipeline import Pipeline, StageResource
from ...prose import listed
from ..causes import placement_causes, why_shifts_cannot_help
from ..finding import Finding, Location, Rule, Severity
from ..goals import Separate
from ..identity import are_image_and_sampler
from ..members import SHOWN, by_slot, categories, known, labels, listed_names, locate
from ..pairs import Pairs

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
    advises_layout=True,
)
COMPATIBLE_ALIAS = Rule(
    "compatible-alias",
    Severity.NOTE,
    "Several views share one descriptor, which is legal.",
    plural=(
        "{places} each hold several views of one resource",
        "change nothing, if the names on each binding are meant to see one resource",
    ),
)
COMBINED_IMAGE_SAMPLER = Rule(
    "combined-image-sampler",
    Severity.NOTE,
    "An image and a sampler share one binding, which is legal.",
    advises_layout=True,
    plural=(
        "{places} each hold an image and a sampler",
        "give {places} the type VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER",
    ),
)
HEAP_OVERLAP = Rule(
    "heap-overlap", Severity.NOTE, "A heap's typed arrays overlap by design.", advises_layout=True
)
NEEDS_MUTABLE_DESCRIPTOR = Rule(
    "needs-mutable-descriptor",
    Severity.NOTE,
    "A heap with several descriptor types needs an extension.",
    advises_layout=True,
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

_VERBS = {
    **dict.fromkeys((Action.READ, Action.SAMPLE), "read"),
    **dict.fromkeys((Action.WRITE, Action.ATOMIC), "written"),
    Action.COUNT: "updated",
}


def check_sharing(pipeline: Pipeline) -> Iterator[Finding]:
    pairs = Pairs(pipeline)
    for stage, entry in pipeline.distinct_entries(SPIRV):
        merges_namesakes = pipeline.traces[stage].numbering.merges_namesakes
        for members in by_slot(known(pipeline.live(stage, entry))).values():
            # LLVM folds the calls with one name into one variable, which is `duplicate-name`.
            if len(members) == 1 or (merges_namesakes and len(labels(members)) == 1):
                continue
            if are_one_heap(members):
                yield from _heap_arrays(members)
            elif len(categories(members)) == 1:
                yield _one_descriptor(pipeline, members)
            elif COMBINABLE.issuperset(categories(members)):
                yield image_and_sampler(pipeline, pairs, members)
            elif are_bindless(members):
                yield mixed_bindless(pipeline, members)
            else:
                yield _type_collision(pipeline, members)


def are_one_heap(members: list[StageResource]) -> bool:
    heaps = {member.resource.heap for member in members}
    return len(heaps) == 1 and None not in heaps


def are_bindless(members: list[StageResource]) -> bool:
    """Say whether all are unbounded Vulkan arrays that the author put on their binding."""
    return all(
        resource.descriptor_type and resource.count == 0 and resource.origin == Origin.EXPLICIT
        for _, _, resource in members
    )


def _type_collision(pipeline: Pipeline, members: list[StageResource]) -> Finding:
    place, names, types = members[0].resource.place, labels(members), categories(members)
    program = members[0].trace.program
    causes = placement_causes(pipeline, members)
    causes.append(f"A binding has one type, and this one would need {listed(types)}.")
    may_name_registers = program.language.has_registers and (
        not program.hlsl
        or any(variable.annotations.register is not None for variable in program.hlsl.variables)
    )
    if may_name_registers and not all(member.resource.heap for member in members):
        causes.append("Vulkan keeps only a register's number: t0, u0, b0 and s0 are all binding 0.")
    return Finding(
        TYPE_COLLISION,
        f"{place} holds {len(types)} descriptor types, for {listed_names(members)}",
        names,
        [locate(member) for member in members],
        [*causes, *why_shifts_cannot_help(members)],
        Separate(members),
    )


def _one_descriptor(pipeline: Pipeline, members: list[StageResource]) -> Finding:
    """Judge several names that have one binding and one descriptor type."""
    if are_bindless(members):
        return compatible_alias(pipeline, members, "bindless")
    written = labels(member for member in members if member.trace.writes(member.resource.id))
    if not written:
        return compatible_alias(pipeline, members, "read-only")
    if all(member.declaration.is_aliased for member in members):
        return compatible_alias(pipeline, members, "aliased")
    place, names, (type,) = members[0].resource.place, labels(members), categories(members)
    accesses = [location for member in members[:SHOWN] for location in _first_accesses(member)]
    return Finding(
        SHARED_DESCRIPTOR,
        f"{listed_names(members)} are one {type} at {place}, written through {listed(written)}",
        names,
        [*map(locate, members), *accesses],
        [
            *placement_causes(pipeline, members),
            "The types match, so no validator objects: each name sees the other's writes, in no"
            " set order.",
        ],
        Separate(members),
        path=[location.statement for location in accesses if location.statement is not None],
    )


def _first_accesses(member: StageResource) -> list[Location]:
    """Point at the first read and the first write of a resource."""
    graph, label = member.trace.program.dataflow, member.resource.label
    accesses = accesses_to(graph, member.resource.id) if graph else []
    first = {_VERBS[action]: node for node, action in reversed(accesses) if action in _VERBS}
    return [
        locate(member, f"{label} is {verb} {_where(node)}", node.id)
        for verb, node in sorted(first.items())
    ]


def _where(node: Node) -> str:
    return "here" if node.span else f"in {node.calls[-1].function if node.calls else node.function}"


def compatible_alias(pipeline: Pipeline, members: list[StageResource], kind: str) -> Finding:
    """Build the finding for several views of one descriptor.

    Bindless and `Aliased` views show that sharing is meant. Read-only views may be a mistake, so
    only they get a fix.
    """
    place, names = members[0].resource.place, labels(members)
    causes = placement_causes(pipeline, members)
    if may_be_a_slip := kind == "read-only":
        causes.append("A binding holds one descriptor, so every name reads the same resource.")
    return Finding(
        COMPATIBLE_ALIAS,
        f"{listed_names(members)} are {kind} views of the {categories(members)[0]} at {place}",
        names,
        [locate(member) for member in members],
        causes,
        Separate(members) if may_be_a_slip else None,
        ["change nothing, if they are meant to see one resource"],
        place=place,
    )


def image_and_sampler(pipeline: Pipeline, pairs: Pairs, members: list[StageResource]) -> Finding:
    """Build the note for an image and a sampler on one binding.

    The note has a fix only if the two do not belong together.
    """
    place, names = members[0].resource.place, labels(members)
    causes = placement_causes(pipeline, members)
    is_meant = all(
        pairs.belong_together(*pair)
        for pair in combinations(members[:SHOWN], 2)
        if are_image_and_sampler(*pair)
    )
    if is_meant:
        summary = f"{listed_names(members)} share {place} as an image and its sampler"
    else:
        summary = f"{listed_names(members)} share {place}, though the sampler serves other images"
        causes.append("That is legal as a combined image sampler; Direct3D binds them apart.")
    return Finding(
        COMBINED_IMAGE_SAMPLER,
        summary,
        names,
        [locate(member) for member in members],
        causes,
        None if is_meant else Separate(members),
        [f"give {place} the type VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER"],
        place=place,
    )


def mixed_bindless(pipeline: Pipeline, members: list[StageResource]) -> Finding:
    place, names, types = members[0].resource.place, labels(members), categories(members)
    return Finding(
        MIXED_BINDLESS,
        f"{place} holds unbounded arrays of {len(types)} descriptor types, for"
        f" {listed_names(members)}",
        names,
        [locate(member) for member in members],
        [
            *placement_causes(pipeline, members),
            f"They need {listed(types)}. That is a collision, unless the binding is mutable.",
        ],
        Separate(members),
        [f"enable {MUTABLE_EXTENSION}, and give {place} the type VK_DESCRIPTOR_TYPE_MUTABLE_EXT"],
    )


def _heap_arrays(members: list[StageResource]) -> Iterator[Finding]:
    members = sorted(members, key=lambda member: member.resource.label)
    first = members[0].resource
    locations = [locate(member) for member in members]
    step = max(trace.layouts.placed_at.get(resource.id, 0) for _, trace, resource in members)
    yield Finding(
        HEAP_OVERLAP,
        f"the {len(members)} arrays of {first.subject} overlap on {first.place}, by design",
        labels(members),
        locations,
        ["A SPIR-V array has one element type, so each type taken from a heap has its own array."],
        advice=[f"nothing: bind the heap once, at {first.place}"],
        step=step,
    )
    if len(categories(members)) > 1:
        yield mutable_descriptor(members, locations, step)


def mutable_descriptor(
    members: list[StageResource], locations: list[Location], step: int | None = None
) -> Finding:
    first, types = members[0].resource, listed(categories(members))
    return Finding(
        NEEDS_MUTABLE_DESCRIPTOR,
        f"{first.subject} at {first.place} needs {MUTABLE_EXTENSION}",
        labels(members),
        locations,
        [f"Its elements are read as {types}; only a mutable binding can hold them all."],
        advice=[
            f"enable {MUTABLE_EXTENSION}, and give {first.place} the type"
            f" VK_DESCRIPTOR_TYPE_MUTABLE_EXT with {types}"
        ],
        step=step,
    )
