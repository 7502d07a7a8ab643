"""Proposes places for a group of resources. A trial then shows whether a place will do."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count
from operator import attrgetter

from ..checks.application import Demand, demands_by_application, meets
from ..checks.identity import are_image_and_sampler
from ..checks.members import placing_register
from ..checks.visibility import are_apart
from ..limits import U32
from ..model.application import Application, Slot
from ..model.declaration import Origin
from ..model.place import Binding, Place
from ..model.resource import Resource
from ..model.vulkan import COMBINED
from ..pipeline import ResourceKey, StageResource
from .groups import Group
from .project import CheckedPipeline, Project
from .wording import can_be_placed

SHIFT_LETTERS = "btsu"
"""The register letters, in the order in which shifts lay them out."""
_MOST_PER_RANGE = 100
"""How many registers of one range of a root signature are considered."""


class Places:
    """Knows which places of one pipeline are free, and which its applications accept."""

    def __init__(self, project: Project, checked: CheckedPipeline):
        self._project = project
        self._checked = checked
        self._pipeline = checked.pipeline

    @cached_property
    def _demands(self) -> dict[ResourceKey, list[tuple[Application, Demand]]]:
        by_resource: dict[ResourceKey, list[tuple[Application, Demand]]] = {}
        for application, demands in demands_by_application(self._pipeline).items():
            for demand in demands:
                by_resource.setdefault(demand.member.key, []).append((application, demand))
        return by_resource

    def demands_of(self, member: StageResource) -> list[tuple[Application, Demand]]:
        """Return each application that must bind a resource, and for which type of shader."""
        return self._demands.get(member.key, [])

    def fits(self, member: StageResource, place: Place | None) -> bool:
        """Say whether every application would accept the resource at a place."""
        return place is None or all(
            meets(application, demand, member.resource.at(place.set, place.binding))
            for application, demand in self.demands_of(member)
        )

    def vacancy(
        self, group: Group, moving: Collection[ResourceKey], taken: Sequence[Place]
    ) -> Place | None:
        """Return a place that another stage or the application already has for the group.

        The fix that is being put together moves the resources `moving` to the places `taken`.
        """
        sites = set(map(self._project.site, group))
        promised = (place for site, place in self._checked.promised.items() if site not in sites)
        taken = [*taken, *promised]
        for start in self._known_places(group):
            wanted = _widest(group, start)
            if (
                all(self.fits(member, start) and _may_go_to(member, start) for member in group)
                and not any(map(wanted.overlaps, taken))
                and all(
                    occupant.key in moving or self._gives_way(occupant)
                    for occupant in self.occupants(group, start)
                )
            ):
                return start
        return None

    def occupants(self, group: Group, start: Place) -> list[StageResource]:
        """Return the other resources that the group would meet at a place."""
        wanted, keys = _widest(group, start), {member.key for member in group}
        return [
            other
            for other in self._pipeline.all_members
            if other.resource.place
            and other.resource.place.overlaps(wanted)
            and other.key not in keys
            and not all(are_apart(self._pipeline, wanted, stage, other.stage) for stage, _ in keys)
        ]

    def _gives_way(self, occupant: StageResource) -> bool:
        """Say whether the occupant of a place would leave it free for another resource.

        An unused implicit resource slides away, and a misplaced resource must move anyway.
        """
        if not occupant.resource.used:
            return occupant.resource.origin == Origin.IMPLICIT
        return can_be_placed(occupant) and not self.fits(occupant, occupant.resource.place)

    def _known_places(self, group: Group) -> Iterator[Place]:
        """Yield the places to consider, the likeliest to be meant first."""
        agreed = filter(None, map(self._project.agreed, group))
        yield from (request.place.start for request in agreed)
        present = dict.fromkeys(place.start for member in group if (place := member.resource.place))
        if len(present) > 1:
            yield from (place for place in present if not self._is_disputed(group, place))
        offered = self._offered_places(group)
        yield from (place for place in offered if place not in present)

    def _is_disputed(self, group: Group, place: Place) -> bool:
        return any(occupant.resource.used for occupant in self.occupants(group, place))

    def _offered_places(self, group: Group) -> Iterator[Place]:
        """Yield a binding with the group's name, then its shifted register, then any other slot."""
        demands = [demand for member in group for demand in self.demands_of(member)]
        slots, first = demands[0][0].slots if demands else (), group[0]
        yield from (slot.place for slot in slots if any(_names(slot, member) for member in group))
        if slots and (written := placing_register(first)) and written.letter in self.layout_shifts:
            yield _shifted(first, self.layout_shifts[written.letter])
        present = first.resource.place
        kinds = {slot.kind for slot in demands[0][0].covering(present)} if slots and present else ()

        def unlikeliness(slot: Slot) -> tuple[bool, bool]:
            # A static sampler should stay one, and a sampler alone would waste a combined slot.
            return slot.kind == COMBINED, slot.kind not in kinds

        for slot in sorted(slots, key=unlikeliness):
            if (place := slot.place).register_class == first.resource.register_class:
                last = min(place.last, place.binding + _MOST_PER_RANGE)
                for number in range(place.binding, last + 1):
                    yield place.start.moved_to(place.set, number)

    def free_place(
        self, group: Group, taken: Sequence[Place], by_register: bool, in_new_set: bool = False
    ) -> Place:
        """Return the lowest place that is free in every pipeline that has the declarations."""
        first, sharing = group[0], self._project.sharing(group) | {self._checked}
        avoided = set(taken).union(
            *(checked.named_places for checked in sharing),
            *(checked.promised.values() for checked in sharing),
        )
        wanted = _widest(group, first.resource.at(first.resource.set or 0, shift_of(first)))
        if by_register:  # The register must stay free in Direct3D, where an array takes a range.
            wanted = replace(wanted, slots=first.resource.count)
            avoided.update(_register_ranges(first, sharing))
        place = None if in_new_set else _lowest_free(wanted, avoided)
        if place is None or (self._follows_runtime_array(place) and not first.resource.is_counter):
            spaces = {other.number_space for other in avoided}
            empty = next(set for set in count() if (wanted.register_class, set) not in spaces)
            place = wanted.moved_to(empty, 0)
        return place.start

    def _follows_runtime_array(self, place: Place) -> bool:
        """Say whether a place lies above a runtime array that is last in its Vulkan set.

        Such an array must stay last, or it could not have a variable descriptor count.
        """
        top = self._last_in_set.get(place.set)
        if top is None or place.register_class or top.heap:
            return False
        return top.count == 0 and (top.binding or 0) < place.binding

    @cached_property
    def _last_in_set(self) -> dict[int | None, Resource]:
        """The used resource with the highest binding in each Vulkan set."""
        resources = (
            resource
            for _, _, resource in self._pipeline.all_members
            if resource.used and isinstance(resource.place, Binding)
        )
        last: dict[int | None, Resource] = {}
        for resource in sorted(resources, key=lambda resource: -(resource.binding or 0)):
            last.setdefault(resource.set, resource)
        return last

    @cached_property
    def layout_shifts(self) -> dict[str, int]:
        """A shift for each letter that fits all registers into the layout, if there are such."""
        bound = [member for member in self._pipeline.all_members if self.demands_of(member)]
        taken = {
            member.resource.place: member
            for member in bound
            if member.resource.origin == Origin.EXPLICIT and not placing_register(member)
        }
        shifts = {}
        for letter in SHIFT_LETTERS:
            members = [
                member
                for member in bound
                if (written := placing_register(member)) and written.letter == letter
            ]
            if members:
                if (amount := self._fitting_shift(members, taken)) is None:
                    return {}
                shifts[letter] = amount
                taken |= {_shifted(member, amount): member for member in members}
        return shifts

    def _fitting_shift(
        self, members: list[StageResource], taken: dict[Place | None, StageResource]
    ) -> int | None:
        """Prefer the binding with the first member's name, then a shift that is a binding."""
        first, unshifted = members[0], _shifted(members[0], 0)
        layout, _ = self.demands_of(first)[0]
        slots = [slot for slot in layout.slots if slot.place.set == unshifted.set]
        bindings = {slot.place.binding for slot in slots}
        ranked = sorted(
            (not _names(slot, first), amount not in bindings, amount)
            for slot in slots
            if (amount := slot.place.binding - unshifted.binding) >= 0
        )

        def has_room(member: StageResource, place: Place) -> bool:
            is_free = place not in taken or are_image_and_sampler(member, taken[place])
            return is_free and self.fits(member, place)

        for *_, amount in ranked:
            if all(has_room(member, _shifted(member, amount)) for member in members):
                return amount
        return None


def shift_of(member: StageResource, set: int | None = None) -> int:
    """Return the shift in force for a resource's register, in its own set or in the given set."""
    program, written = member.trace.program, placing_register(member)
    if not (written and program.compiler and program.compiler.takes_vulkan_flags):
        return 0
    space = member.resource.set if set is None else set
    shift = program.options.dxc.shift(written.shift_letter, space or 0)
    return shift.amount if shift else 0


def _register_ranges(member: StageResource, sharing: Iterable[CheckedPipeline]) -> set[Place]:
    """Return the registers that are named with this resource's letter, as its shift maps them."""
    annotations, set = member.declaration.annotations, member.resource.set or 0
    letter, space, shift = annotations.letter, annotations.space or 0, shift_of(member)
    return {
        Binding(set, written.register + shift, slots=other.resource.count)
        for checked in sharing
        for other in checked.pipeline.all_members
        if (written := other.declaration.annotations).register is not None
        and (written.letter, written.space or 0) == (letter, space)
    }


def _lowest_free(wanted: Place, taken: Iterable[Place]) -> Place | None:
    """Return the first place from `wanted` upwards that overlaps nothing."""
    space, first, length = wanted.number_space, wanted.binding, wanted.slots or U32 + 1
    rivals = (place for place in taken if place.number_space == space)
    for rival in sorted(rivals, key=attrgetter("binding")):
        if first <= rival.last and rival.binding < first + length:
            first = rival.last + 1
            if first + max(wanted.slots, 1) - 1 > U32:
                return None
    return wanted.moved_to(wanted.set, first)


def _widest(group: Group, start: Place) -> Place:
    """Return the longest range that any member of the group would take from `start`."""
    places = (member.resource.at(start.set, start.binding) for member in group)
    return max(places, key=attrgetter("last"))


def _may_go_to(member: StageResource, place: Place) -> bool:
    """Say whether an annotation can move a resource to the set of `place`.

    `vk::counter_binding` names no set, so a counter stays in the set of its buffer.
    """
    return not member.resource.is_counter or member.resource.set in (None, place.set)


def _shifted(member: StageResource, amount: int) -> Place:
    """Return the binding that a resource's register would give under a shift."""
    number = (member.declaration.annotations.register or 0) + amount
    return member.resource.at(member.resource.set or 0, number)


def _names(slot: Slot, member: StageResource) -> bool:
    """Say whether a binding of the layout has the name of a resource."""
    return member.resource.label in slot.name.split(", ")
