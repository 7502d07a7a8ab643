"""What the checks against a layout and against a root signature share."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from ..model.application import Application, Slot
from ..model.declaration import Origin
from ..model.place import Place
from ..model.position import Position
from ..model.target import Target
from ..pipeline import Pipeline, StageResource
from .finding import Location, Remedy
from .remedies import Remedies, can_be_told
from .ties import Key, key_of


class User(NamedTuple):
    """A resource, with the type of shader that uses it."""

    member: StageResource
    shader_type: str


def users_by_application(pipeline: Pipeline, target: Target) -> dict[Application, list[User]]:
    found: dict[Application, dict[tuple[int, int, str], User]] = {}
    bound = dict.fromkeys(
        (pipeline.application_of(stage, entry), stage, entry.shader_type, entry.resources)
        for stage, entry in pipeline.entries(target)
    )
    for application, stage, shader_type, resources in bound:
        if application:
            users = found.setdefault(application, {})
            for id in sorted(resources):
                users[stage, id, shader_type] = User(pipeline.member(stage, id), shader_type)
    return {application: list(users.values()) for application, users in found.items()}


def their_side(position: Position, label: str, stage: int) -> Location:
    return Location(position.file, position.line, label, position.text, stage)


class Vacancies:
    """The places of the application's that no shader uses, for a fix on the shader's side."""

    def __init__(
        self,
        application: Application,
        users: Sequence[User],
        remedies: Remedies,
        misplaced: Collection[Place] = (),
    ):
        """What is implicit and `misplaced` gives way to whatever is pinned there."""
        self._slots = application.slots
        self._users = users
        self._remedies = remedies
        self._taken = [
            own.place
            for own in (user.member.resource for user in users)
            if own.place and not (own.origin == Origin.IMPLICIT and own.place in misplaced)
        ]
        self._moves: dict[Key, Remedy | None] = {}

    def move(self, member: StageResource, fits: Callable[[Slot, User], bool]) -> Remedy | None:
        unit = self._remedies.ties.unit(member)
        key = key_of(unit[0])
        if key not in self._moves and len(self._moves) < _MOST_MOVES:
            self._moves[key] = (
                self._find(member, unit, fits) if all(map(can_be_told, unit)) else None
            )
        return self._moves.get(key)

    def _find(
        self,
        member: StageResource,
        unit: Sequence[StageResource],
        fits: Callable[[Slot, User], bool],
    ) -> Remedy | None:
        keys, resource = set(map(key_of, unit)), member.resource
        users = [user for user in self._users if key_of(user.member) in keys]
        # A counter goes with its buffer to another set, where the layout has nothing for it.
        keeps_set = resource.is_counter or bool(self._remedies.ties.counters(member))
        for slot in self._slots:
            if slot.place.register_class != resource.register_class:
                continue
            if (keeps_set and slot.place.set != resource.set) or not all(
                fits(slot, user) for user in users
            ):
                continue
            for first in range(
                slot.place.binding, min(slot.place.last, slot.place.binding + _MOST_MOVES) + 1
            ):
                place = resource.at(slot.place.set, first)
                if place.last <= slot.place.last and not any(map(place.overlaps, self._taken)):
                    self._taken.append(place)
                    return self._remedies.pin(member, place)
        return None


_MOST_MOVES = 100


def either_side(move: Remedy | None, in_shader: str, in_application: str) -> Remedy:
    """`in_shader` is for where no move will do."""
    if move and move.changes:
        return move._replace(alternative=f"or {in_application}")
    return Remedy(in_application, alternative=f"or {in_shader}")
