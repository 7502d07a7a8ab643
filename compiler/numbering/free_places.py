"""The places that a fix may suggest: free in every stage, and in every other suggestion."""

from collections import defaultdict
from collections.abc import Iterable

from ..model.place import NumberSpace, Place
from ..model.resource import Resource
from .registers import Registers


class FreePlaces:
    def __init__(self, taken: Iterable[Place], sets_in_use: Iterable[NumberSpace]):
        self._spaces: dict[NumberSpace, Registers] = defaultdict(Registers)
        self._spaces.update((space, Registers()) for space in sets_in_use)
        for place in taken:
            self.reserve(place)

    def reserve(self, place: Place) -> None:
        self._spaces[place.number_space].reserve(place, "")

    def take(self, resource: Resource, own_set: bool = False) -> Place:
        """The lowest that fits in the resource's set, or else the first of a set not in use."""
        wanted = resource.at(resource.set or 0, 0)
        if not own_set:
            first = self._spaces[wanted.number_space].take(wanted.slots, "").first
            if first is not None:
                return wanted.moved_to(wanted.set, first)
        sets = range(len(self._spaces) + 1)
        free = next(set for set in sets if (wanted.register_class, set) not in self._spaces)
        place = wanted.moved_to(free, 0)
        self.reserve(place)
        return place
