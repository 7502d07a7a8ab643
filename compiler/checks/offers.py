"""The places that the application offers, which are where a fix should put a resource."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from ..model.application import Application, Slot
from ..model.declaration import Origin
from ..model.place import Place
from ..model.vulkan import COMBINED
from ..pipeline import Pipeline, StageResource
from .application import User, can_hold, users_by_application
from .identity import is_pair
from .members import register_of
from .ties import Key, Ties, key_of
from .visibility import are_apart

_MOST_MOVES = 100
"""How many resources are found a place, and how many registers of one range are tried."""


class Offers:
    def __init__(self, pipeline: Pipeline, ties: Ties):
        self._pipeline = pipeline
        self._ties = ties
        self._found: dict[Key, Place | None] = {}
        self._promised: list[tuple[Place, StageResource]] = []

    @cached_property
    def _users(self) -> dict[Key, list[tuple[Application, User]]]:
        found: dict[Key, list[tuple[Application, User]]] = defaultdict(list)
        for application, users in users_by_application(self._pipeline).items():
            for user in users:
                found[key_of(user.member)].append((application, user))
        return found

    def users(self, member: StageResource) -> list[tuple[Application, User]]:
        """Each application that must bind a resource, and for which type of shader."""
        return self._users[key_of(member)] if self._pipeline.applications else []

    def holds(self, member: StageResource, place: Place | None) -> bool:
        """Whether no application would object to a resource at a place."""
        return place is None or all(
            any(can_hold(slot, user) for slot in application.covering(place))
            for application, user in self.users(member)
        )

    def vacancy(self, member: StageResource) -> Place | None:
        """A place that suits all that moves with a resource, and that nothing else has."""
        unit = self._ties.unit(member)
        key = key_of(unit[0])
        if key not in self._found and len(self._found) < _MOST_MOVES:
            free = (own for own in self._candidates(unit) if self._is_vacant(unit, own))
            place = self._found[key] = next(free, None)
            self._promised += [(_at(own, place), own) for own in unit] if place else []
        return self._found.get(key)

    @cached_property
    def shifts(self) -> dict[str, int]:
        """DXC's shift for each letter, if there are some that fit all registers into the layout."""
        by_letter: dict[str, list[StageResource]] = {letter: [] for letter in "btsu"}
        taken: dict[Place | None, StageResource] = {}
        for member in filter(self.users, self._ties.everyone):
            if written := register_of(member):
                by_letter[written.letter].append(member)
            elif member.resource.origin == Origin.EXPLICIT:
                taken[member.resource.place] = member
        found = {}
        for letter, members in by_letter.items():
            if not members:
                continue
            fitting = (n for n in self._amounts(members) if self._fit(members, n, taken))
            if (amount := next(fitting, None)) is None:
                return {}
            found[letter] = amount
            taken |= {_shifted(own, amount): own for own in members}
        return found

    def _amounts(self, members: list[StageResource]) -> list[int]:
        """Likeliest first: by the layout's name for one, then by a binding for register 0."""
        first, start = members[0], _shifted(members[0], 0)
        layout, _ = self.users(first)[0]
        slots = [slot for slot in layout.slots if slot.place.set == start.set]
        bindings = {slot.place.binding for slot in slots}
        ranked = sorted(
            (not _is_for(slot, first), amount not in bindings, amount)
            for slot in slots
            if (amount := slot.place.binding - start.binding) >= 0
        )
        return [amount for *_, amount in ranked]

    def _fit(
        self, members: list[StageResource], amount: int, taken: dict[Place | None, StageResource]
    ) -> bool:
        places = ((own, _shifted(own, amount)) for own in members)
        return all(
            self.holds(own, place) and (place not in taken or is_pair(own, taken[place]))
            for own, place in places
        )

    def _candidates(self, unit: Sequence[StageResource]) -> Iterator[Place]:
        """Where another stage has it; a binding with its name; its register, shifted; any other."""
        applications = [application for own in unit for application, _ in self.users(own)]
        if not applications:
            return
        present = dict.fromkeys(own.resource.place.start for own in unit if own.resource.place)
        if len(present) > 1:
            yield from present
        slots = applications[0].slots
        named = (slot for slot in slots if any(_is_for(slot, own) for own in unit))
        yield from (slot.place for slot in named if slot.place not in present)
        if (written := register_of(unit[0])) and written.letter in self.shifts:
            yield _shifted(unit[0], self.shifts[written.letter])
        # A sampler or an image alone would waste a combined image sampler.
        for slot in sorted(slots, key=lambda own: own.kind == COMBINED):
            if slot.place.register_class == unit[0].resource.register_class:
                first = slot.place.binding
                for number in range(first, min(slot.place.last, first + _MOST_MOVES) + 1):
                    place = slot.place.start.moved_to(slot.place.set, number)
                    if place not in present:
                        yield place

    def _is_vacant(self, unit: Sequence[StageResource], start: Place) -> bool:
        keys = set(map(key_of, unit))
        for member in unit:
            resource, place = member.resource, _at(member, start)
            # A counter goes with its buffer to another set, where the layout has nothing for it.
            keeps_set = resource.is_counter or self._ties.counters(member)
            if (keeps_set and place.set != resource.set) or not self.holds(member, place):
                return False
            rivals = [own for own in self._ties.occupants(place) if not self._gives_way(own)]
            rivals += [own for promised, own in self._promised if promised.overlaps(place)]
            if any(
                key_of(own) not in keys
                and not are_apart(self._pipeline, place, member.stage, own.stage)
                for own in rivals
            ):
                return False
        return True

    def _gives_way(self, member: StageResource) -> bool:
        """Whether the compiler put it where the application does not want it."""
        resource = member.resource
        is_loose = resource.origin == Origin.IMPLICIT and member.trace.numbering.can_pin(resource)
        return is_loose and not (resource.used and self.holds(member, resource.place))


def _at(member: StageResource, start: Place) -> Place:
    return member.resource.at(start.set, start.binding)


def _shifted(member: StageResource, amount: int) -> Place:
    written = register_of(member)
    assert written, "only a register is shifted"
    return member.resource.at(member.resource.set or 0, (written.register or 0) + amount)


def _is_for(slot: Slot, member: StageResource) -> bool:
    return member.resource.label in slot.name.split(", ")
