"""The pipelines of one project, which share declarations and flags. A fix must respect them all.

Nothing is worked out until a fix asks for it.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property

from ..model.place import Place
from ..model.target import SPIRV, Target
from ..pipeline import Pipeline, StageResource
from .offers import Offers
from .shifting import Shifting
from .ties import Key, Ties

_Declared = tuple[str, int, str]
"""A real path, a line and a resource's label."""


class Sibling:
    def __init__(self, name: str, pipeline: Pipeline, project_file: str = ""):
        self.name = name
        self.pipeline = pipeline
        self.project_file = project_file
        """Empty if all its flags are the command line's, which go to every pipeline."""

    @cached_property
    def ties(self) -> Ties:
        return Ties(self.pipeline)

    @cached_property
    def offers(self) -> Offers:
        return Offers(self.pipeline, self.ties)


class Siblings:
    """It remembers what earlier pipelines were advised, so that later ones agree with them."""

    def __init__(self, everyone: Sequence[Sibling] = ()):
        self._everyone = everyone
        self._real_path = cache(os.path.realpath)
        self._planned: dict[tuple[_Declared, Target], Place] = {}
        self._harmed: dict[tuple[str, Shifting], list[Sibling]] = {}
        self.shiftings: dict[str, Shifting] = {}
        """For each project file, the first change of its shifts that was found to harm none."""

    def _declared(self, member: StageResource) -> _Declared | None:
        written = member.trace.program.declarations[member.resource.id].written
        if written is None or len(self._everyone) < 2:
            return None
        return self._real_path(written.span.file), written.span.line, member.resource.label

    @cached_property
    def _readers(self) -> dict[_Declared | None, list[tuple[Sibling, StageResource]]]:
        found: dict[_Declared | None, list[tuple[Sibling, StageResource]]] = defaultdict(list)
        for sibling in self._everyone:
            for member in sibling.ties.everyone:
                if declared := self._declared(member):
                    found[declared].append((sibling, member))
        return found

    def _users(
        self, pipeline: Pipeline, unit: Sequence[StageResource]
    ) -> Iterable[tuple[Sibling, StageResource]]:
        """The other pipelines in which it would move too. `vk::binding` moves none in DirectX."""
        return (
            (sibling, other)
            for member in unit
            for sibling, other in self._readers[self._declared(member)]
            if sibling.pipeline is not pipeline
            and (member.trace.program.target != SPIRV or other.trace.program.target == SPIRV)
            and other.resource.used
        )

    def is_shared(self, pipeline: Pipeline, unit: Sequence[StageResource]) -> bool:
        return any(self._users(pipeline, unit))

    def is_expected(self, pipeline: Pipeline, unit: Sequence[StageResource]) -> bool:
        """Whether the application of another pipeline binds it where it is."""
        return any(
            sibling.offers.users(own) and sibling.offers.holds(own, own.resource.place)
            for sibling, own in self._users(pipeline, unit)
        )

    def taken(self, pipeline: Pipeline, unit: Sequence[StageResource]) -> set[Place]:
        """The places that the other users of a resource have, or are advised to take."""
        siblings = {sibling for sibling, _ in self._users(pipeline, unit)}
        members = [member for own in siblings for member in own.ties.everyone]
        places = {*(own.resource.place for own in members), *map(self.planned, members)}
        return set(filter(None, places))

    def planned(self, member: StageResource) -> Place | None:
        """Where the fix of an earlier pipeline puts its declaration."""
        declared = self._declared(member) if self._planned else None
        return self._planned.get((declared, member.trace.program.target)) if declared else None

    def plan(self, pipeline: Pipeline, moves: Mapping[Key, Place]) -> None:
        for key, place in moves.items():
            member = pipeline.member(*key)
            if declared := self._declared(member):
                self._planned.setdefault((declared, member.trace.program.target), place)

    @cached_property
    def _project_files(self) -> dict[Pipeline, str]:
        return {own.pipeline: own.project_file for own in self._everyone}

    def project_file(self, pipeline: Pipeline) -> str:
        return self._project_files.get(pipeline, "")

    def sharing_flags(self, pipeline: Pipeline) -> list[Sibling]:
        """Itself among them."""
        file = self.project_file(pipeline)
        return [own for own in self._everyone if file in ("", own.project_file)]

    def harmed(self, pipeline: Pipeline, shifting: Shifting) -> list[str]:
        """The names of the others that would suffer, if it were made in the flags of all."""
        key = self.project_file(pipeline), shifting
        if key not in self._harmed:
            self._harmed[key] = [
                own
                for own in self.sharing_flags(pipeline)
                if len(self._everyone) > 1 and shifting.harms(own.pipeline, own.ties, own.offers)
            ]
        return [own.name for own in self._harmed[key] if own.pipeline is not pipeline]
