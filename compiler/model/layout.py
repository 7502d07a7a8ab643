"""The layout after each step, worked out from the declarations and the steps' placements."""

from collections.abc import Sequence
from functools import cached_property

from .declaration import Declaration
from .heap import COUNTER_SUFFIX
from .program import Program
from .resource import Resource, place_order
from .step import Placement, ShaderFlags, Step


class LayoutHistory:
    """The place of every resource after each step.

    Steps count from 1. Step N means "after N steps", so step 0 is the program as it was read.
    """

    def __init__(self, program: Program, steps: Sequence[Step]):
        self._program = program
        self.last_step = len(steps)
        """The number of the last step that can change the layout."""
        self.placements: dict[int, Placement] = {}
        self.decided_at: dict[int, int] = {}
        """For each resource, the step that chose its number, or failed to."""
        self.placed_at: dict[int, int] = {}
        """For each resource, the step that puts it in place. For a heap, that is a later step."""
        self.removed_at: dict[int, int] = {}
        self.failures: dict[int, Step] = {}
        """The steps that stop the compiler, keyed by their numbers."""
        self._steps = steps
        for number, step in enumerate(steps, 1):
            for placement in step.placements:
                self.placements[placement.resource] = placement
                self.placed_at[placement.resource] = number
                self.decided_at.setdefault(placement.resource, number)
            for id in step.removed:
                self.removed_at[id] = number
            if step.error:
                self.failures[number] = step
                self.decided_at.update(dict.fromkeys(step.resources, number))

    def deciding_step(self, id: int) -> Step | None:
        number = self.decided_at.get(id)
        return self._steps[number - 1] if number else None

    @property
    def flags(self) -> ShaderFlags | None:
        return next((step.flags for step in self._steps if step.flags), None)

    @cached_property
    def final(self) -> dict[int, Resource]:
        """The resources after the last step, keyed by their ids."""
        return {
            id: self._describe(declaration, self.last_step)
            for id, declaration in self._program.declarations.items()
            if id not in self.removed_at
        }

    def resource(self, id: int, step: int) -> Resource | None:
        """Return a resource as it stands after a step, or None if it has been removed by then."""
        declaration = self._program.declarations[id]
        if id in self.removed_at:
            return None if self.removed_at[id] <= step else self._describe(declaration, step)
        arrivals = (self.placed_at.get(party, 0) for party in (id, declaration.owner or id))
        return self.final[id] if max(arrivals) <= step else self._describe(declaration, step)

    def at(self, step: int) -> list[Resource]:
        """Return the resources after a step, in the order of their places."""
        if step >= self.last_step:
            return sorted(self.final.values(), key=self._order)
        resources = (self.resource(id, step) for id in self._program.declarations)
        return sorted(filter(None, resources), key=self._order)

    def _order(self, resource: Resource) -> tuple[object, ...]:
        """Return the sort key of a resource. The views of a heap go by their names in the IR."""
        is_unbound, rank, label, id = place_order(resource)
        in_ir = self._program.declarations[id].label_in_ir
        return is_unbound, rank, (in_ir or label) if resource.place is None else label, id

    def _placement(self, id: int, step: int) -> Placement | None:
        return self.placements[id] if 0 < self.placed_at.get(id, 0) <= step else None

    def _describe(self, declaration: Declaration, step: int) -> Resource:
        id, owner = declaration.id, declaration.owner
        name, counter_of = declaration.name, declaration.counter_of
        placement = self._placement(id, step)
        place = placement.place if placement else declaration.asked
        if owner is None and placement and placement.name:
            name = placement.name
        elif owner is not None and (buffer := self._placement(owner, step)) and buffer.name:
            name, counter_of = buffer.name + COUNTER_SUFFIX, buffer.name
        return Resource(
            name=name,
            set=place.set if place else declaration.set,
            binding=place.binding if place else declaration.binding,
            count=declaration.length,
            origin=declaration.origin,
            counter_of=counter_of,
            used=id in self._program.used,
            line=(declaration.span or self._program.span(id)).main_line,
            id=id,
            type=declaration.type,
            label=name if name and name != declaration.name else declaration.label,
            place=place,
            owner=owner,
            heap=declaration.heap,
            in_vulkan_heap=declaration.in_vulkan_heap,
        )
