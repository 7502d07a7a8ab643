"""Rules about stages that disagree. Each stage is numbered alone, yet they share one layout."""

from collections.abc import Callable, Hashable, Iterator
from itertools import islice, permutations

from ...model.declaration import Origin
from ...model.place import Place
from ...model.vulkan import COMBINABLE
from ...pipeline import Pipeline, StageResource
from ...prose import listed
from ..causes import placement_causes, why_shifts_cannot_help
from ..finding import Finding, Rule, Severity
from ..goals import Separate, Unite
from ..identity import are_one_resource, identity_of, role
from ..members import MOST_ON_A_SLOT, SHOWN, by_slot, categories, known, labels, locate
from ..pairs import Pairs
from ..visibility import are_apart, could_be_apart, is_hidden
from .sharing import (
    are_bindless,
    are_one_heap,
    compatible_alias,
    image_and_sampler,
    mixed_bindless,
    mutable_descriptor,
)

STAGE_COLLISION = Rule(
    "stage-collision", Severity.ERROR, "Two modules put different descriptor types on one binding."
)
STAGE_ALIAS = Rule(
    "stage-alias", Severity.WARNING, "Two modules put different names of one type on one binding."
)
STAGE_MISMATCH = Rule(
    "stage-mismatch", Severity.WARNING, "One name, or a heap, has different places in two modules."
)
RULES = STAGE_COLLISION, STAGE_ALIAS, STAGE_MISMATCH

MOST_STAGES_COMPARED = 16
"""How many other stages one stage is compared with on a slot. Equal stages count as one."""

Members = list[StageResource]


def check_stages(pipeline: Pipeline) -> Iterator[Finding]:
    if len(pipeline.traces) > 1:
        yield from _StageComparison(pipeline).findings()


class _StageComparison:
    """Compares the stages of a pipeline, first slot by slot and then name by name.

    A *side* is the list of one stage's members on a slot, or of one name.
    """

    def __init__(self, pipeline: Pipeline):
        self._pipeline = pipeline
        self._pairs = Pairs(pipeline)
        self._compares_names = pipeline.calls is None
        """In a capture, the application itself has said which stages share a binding."""
        self._why_lower = [
            trace.numbering.shift_cause(pipeline.titles[stage])
            for stage, trace in pipeline.stages()
        ]
        """For each stage, why its implicit resources are lower than their order suggests."""

    def findings(self) -> Iterator[Finding]:
        for members in self._pipeline.layouts():
            for slot, occupants in by_slot(known(members)).items():
                if len(occupants) > 1:
                    yield from self._shared_slot(slot, self._meeting_on(slot, occupants))
            if self._compares_names:
                yield from self._mismatches(members)

    def _mismatches(self, members: Members) -> Iterator[Finding]:
        for name, declared in _declarations_by_resource(members):
            starts = [set(map(_start, side)) for side in _by_stage(declared)]
            if any(other != starts[0] for other in starts) and not self._bound_apart(declared):
                yield self._mismatch(name, declared)

    def _meeting_on(self, slot: Place, members: Members) -> Members:
        """Return the members that share a slot, less the stages with a separate root parameter."""
        if slot.register_class is None or not self._pipeline.applications:
            return members
        stages = {member.stage for member in members}
        meeting = {
            stage
            for stage in stages
            if any(
                other != stage and not are_apart(self._pipeline, slot, stage, other)
                for other in stages
            )
        }
        return [member for member in members if member.stage in meeting]

    def _bound_apart(self, declared: Members) -> bool:
        """Say whether each stage has a root parameter of its own for its register of a resource."""
        return len(_by_stage(declared)) == len(declared) and all(
            (place := member.resource.place)
            and is_hidden(self._pipeline, place, member.stage, other.stage)
            for member, other in permutations(declared[:SHOWN], 2)
            if _start(member) != _start(other)
        )

    def _shared_slot(self, slot: Place, members: Members) -> Iterator[Finding]:
        """Judge a slot on which several stages have a resource."""
        pipeline, sides = self._pipeline, _by_stage(members)
        if len(sides) < 2:
            return
        # A resource that named no number comes first, since its step shows the cause.
        members = sorted(members, key=lambda member: member.resource.origin == Origin.EXPLICIT)
        types = [set(categories(side)) for side in sides]
        types_differ = any(side_types != types[0] for side_types in types)
        # Where one stage has several types itself, the rules about sharing report that.
        one_type_each = all(len(side_types) == 1 for side_types in types)
        if are_one_heap(members):
            if types_differ and one_type_each:
                yield mutable_descriptor(members, [locate(member) for member in members])
        elif types_differ and not COMBINABLE.issuperset(categories(members)):
            if are_bindless(members):
                yield mixed_bindless(pipeline, members)
            else:
                yield self._collision(slot, sides, members)
        elif self._compares_names and (strangers := _strangers(members)):
            if kind := _kind_of_meant_alias(members, strangers):
                yield compatible_alias(pipeline, strangers, kind)
            else:
                yield self._alias(slot, sides, members, strangers)
        elif types_differ and one_type_each:
            yield image_and_sampler(pipeline, self._pairs, members)

    def _collision(self, slot: Place, sides: list[Members], members: Members) -> Finding:
        summary = self._summary(slot, sides, categories, "descriptor types")
        effect = "A pipeline has one layout, and no binding of it can suit both."
        return self._clash(STAGE_COLLISION, summary, slot, members, [effect])

    def _alias(
        self, slot: Place, sides: list[Members], members: Members, strangers: Members
    ) -> Finding:
        summary = self._summary(slot, sides, _names_with_blocks, "resources")
        effects = [
            "The types match, so nothing objects: with one layout, both read the same resource."
        ]
        if len(names := labels(strangers)) > 1:
            effects.append(f"If {listed(names)} are one resource, one name for it would do.")
        return self._clash(STAGE_ALIAS, summary, slot, members, effects)

    def _clash(
        self, rule: Rule, summary: str, slot: Place, members: Members, effects: list[str]
    ) -> Finding:
        """Build a finding whose fix must separate the members. `effects` say what goes wrong."""
        causes = [*self._causes(members), *effects, *why_shifts_cannot_help(members)]
        advice = []
        stages = {member.stage for member in members}
        if slot.register_class and could_be_apart(self._pipeline, stages):
            advice = [
                f"give each stage a root parameter of its own for {slot}, with its visibility"
            ]
            if not self._pipeline.applications:
                causes.append(
                    f"It may be meant: a root signature can bind {slot} for each stage apart, by"
                    " visibility. If yours does, name it with --layout."
                )
        locations = [locate(member) for member in members]
        return Finding(rule, summary, labels(members), locations, causes, Separate(members), advice)

    def _summary(
        self,
        slot: Place,
        sides: list[Members],
        describe: Callable[[Members], list[str]],
        differing: str,
    ) -> str:
        """Write the summary of a finding in which the stages disagree about a slot.

        Where a stage has several resources on the slot, each stage gets a clause of its own.
        """
        places = {member.resource.place for side in sides for member in side}
        place = places.pop() if len(places) == 1 else slot
        titled = [(self._pipeline.titles[side[0].stage], side) for side in sides]
        if all(len(describe(side)) == 1 for side in sides):
            return (
                f"{place} is {listed(f'{describe(side)[0]} in {title}' for title, side in titled)}"
            )
        clauses = (f"{title} has {listed(_names_with_blocks(side))}" for title, side in titled)
        return f"the stages put different {differing} on {place}: {'; '.join(clauses)}"

    def _causes(self, members: Members) -> list[str]:
        lowered = dict.fromkeys(
            self._why_lower[stage]
            for stage, trace, resource in members
            if resource.origin == Origin.IMPLICIT and trace.numbering.can_pin(resource)
        )
        return [*placement_causes(self._pipeline, members), *filter(None, lowered)]

    def _mismatch(self, name: str, declared: Members) -> Finding:
        titles, firsts = self._pipeline.titles, [side[0] for side in _by_stage(declared)]
        places = listed(f"{resource.place} in {titles[stage]}" for stage, _, resource in firsts)
        firsts.sort(key=lambda member: -(member.resource.binding or 0))
        pushers = _heap_pushers(firsts)
        pushes = [
            f"In {titles[stage]}, {resource.label} at {resource.place} pushes it up."
            for stage, _, resource in pushers[:SHOWN]
        ]
        return Finding(
            STAGE_MISMATCH,
            f"{firsts[0].resource.subject} is {places}",
            list(dict.fromkeys([name, *labels(declared)])),
            [locate(member) for member in firsts],
            [*self._causes(firsts), *pushes],
            Unite(firsts, pushers),
        )


def _declarations_by_resource(members: Members) -> Iterator[tuple[str, Members]]:
    """Yield each name, with the declarations of that name that stand for one resource."""
    by_name: dict[str, list[Members]] = {}
    for member in members:
        if name := member.resource.known_as:
            groups = by_name.setdefault(name, [])
            matching = (group for group in groups[:SHOWN] if are_one_resource(group[0], member))
            if group := next(matching, None):
                group.append(member)
            else:
                groups.append([member])
    return ((name, group) for name, groups in by_name.items() for group in groups)


def _start(member: StageResource) -> Place | None:
    return member.resource.place and member.resource.place.start


def _by_stage(members: Members) -> list[Members]:
    sides: dict[int, Members] = {}
    for member in members:
        sides.setdefault(member.stage, []).append(member)
    return list(sides.values())


def _names_with_blocks(side: Members) -> list[str]:
    """Add GLSL's block name to each label, since blocks often share the name of their instance."""
    blocks = {member.resource.label: member.declaration.block for member in side}
    return [
        f"{block.name} {label}" if block and block.name not in ("", label) else label
        for label, block in blocks.items()
    ]


def _strangers(members: Members) -> Members:
    """Return the named members of one descriptor type on which two stages do not agree."""
    by_role: dict[str, Members] = {}
    for member in members:
        if member.resource.heap or member.resource.name:
            by_role.setdefault(role(member), []).append(member)
    return next((alike for alike in by_role.values() if not all(_agreements(alike))), [])


def _agreements(members: Members) -> Iterator[bool]:
    """Compare each stage with the earlier stages, and yield whether they mean the same resource.

    Stages that declare the slot alike agree, and the first of them stands for them all. In Vulkan,
    several names in one stage are views of one resource, so one common name settles it.
    """
    settles = all if members[0].resource.register_class else any
    distinct: dict[Hashable, Members] = {}
    for side in _by_stage(members):
        declared = tuple(map(identity_of, side))
        if declared in distinct:
            yield True
            continue
        side = side[:MOST_ON_A_SLOT]
        for earlier in islice(distinct.values(), MOST_STAGES_COMPARED):
            few, many = sorted((earlier, side), key=len)
            yield settles(any(are_one_resource(member, other) for other in many) for member in few)
        distinct[declared] = side


def _kind_of_meant_alias(members: Members, strangers: Members) -> str:
    """If there is a sign that the author means to share the slot, say what kind the views are."""
    if are_bindless(members):
        return "bindless"
    # Where two stages agree on an explicit binding, a third name for it is most likely a synonym.
    are_explicit = all(member.resource.origin == Origin.EXPLICIT for member in members)
    if are_explicit and any(_agreements(strangers)):
        is_written = any(trace.writes(resource.id) for _, trace, resource in members)
        return "" if is_written else "read-only"
    return ""


def _heap_pushers(highest_first: Members) -> Members:
    """Return what lies between the lowest place of a heap and its place in each other stage."""
    lowest = highest_first[-1].resource.binding or 0
    return [
        StageResource(stage, trace, resource)
        for stage, trace, heap in highest_first
        if heap.origin == Origin.HEAP
        for resource in trace.resources.values()
        if resource.set == 0
        and resource.binding is not None
        and not resource.heap
        and lowest <= resource.binding < (heap.binding or 0)
    ]
