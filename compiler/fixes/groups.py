"""Finds the resources that must move together: one resource in every stage, with its sampler."""

from collections import defaultdict

from ..checks.identity import are_one_resource, role
from ..checks.members import MOST_ON_A_SLOT, by_slot
from ..checks.pairs import Pairs
from ..pipeline import Pipeline, ResourceKey, StageResource

Group = list[StageResource]


class MoveGroups:
    """Partitions the resources of a pipeline into groups, each of which moves as a whole."""

    def __init__(self, pipeline: Pipeline):
        self._pipeline = pipeline
        self.pairs = Pairs(pipeline)
        self._groups: dict[ResourceKey, Group] = {}
        self._slots = by_slot(pipeline.all_members)
        self._by_name: dict[str | None, list[StageResource]] = defaultdict(list)
        for member in pipeline.all_members:
            if name := member.resource.known_as:
                self._by_name[name].append(member)

    def namesakes(self, member: StageResource) -> list[StageResource]:
        """Return the resources with this name in all stages. A heap's arrays share its name."""
        return self._by_name[member.resource.known_as]

    def neighbours(self, member: StageResource) -> list[StageResource]:
        """Return the resources of all stages that are on the first slot of this resource."""
        place = member.resource.place
        return self._slots[place.start][:MOST_ON_A_SLOT] if place else []

    def group_of(self, member: StageResource) -> Group:
        """Return all that must move when this resource does. Its members get the same list."""
        if member.key not in self._groups:
            group = self._groups[member.key] = [member]
            for reached in group:
                for other in self._tied_to(reached):
                    if other.key not in self._groups:
                        self._groups[other.key] = group
                        group.append(other)
        return self._groups[member.key]

    def _tied_to(self, member: StageResource) -> list[StageResource]:
        """Return the same resource in the other stages, and its image or sampler in this one."""
        neighbours = self.neighbours(member)
        same_resource = [
            other
            for other in (*self.namesakes(member)[:MOST_ON_A_SLOT], *neighbours)
            if (other.stage != member.stage or member.resource.heap)
            and self._pipeline.share_layout(member.stage, other.stage)
            and are_one_resource(member, other)
        ]
        return same_resource + [other for other in neighbours if self._are_a_pair(member, other)]

    def _are_a_pair(self, first: StageResource, second: StageResource) -> bool:
        """Say whether two resources of one stage form a combined image sampler.

        A heap is never combined with an image or a sampler, and nor is an unused resource.
        """
        return (
            first.stage == second.stage
            and first.resource.register_class is None
            and all(resource.used and not resource.heap for _, _, resource in (first, second))
            and self.pairs.belong_together(first, second)
        )


def is_tangled(group: Group) -> bool:
    """Say whether one sampler ties two different images together, or one image two samplers."""
    named = {(role(member), member.resource.name) for member in group if member.resource.name}
    return len(named) > 2 and len(set(map(role, group))) > 1 and not group[0].resource.heap
