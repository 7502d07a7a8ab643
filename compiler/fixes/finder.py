"""Finds the fixes for each goal of a project's findings."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from operator import attrgetter
from threading import Lock

from ..checks.application import demands_by_application
from ..checks.finding import Finding
from ..checks.goals import (
    CoverPushConstants,
    CoverRootConstants,
    FitApplication,
    GivePlaces,
    Separate,
    ToggleRootFlag,
    Unite,
)
from ..model.change import Fix
from .application import changes_to_bind, changes_to_cover
from .direct import direct_fixes, joined
from .flags import FlagFinder, has_several_letters
from .footprint import Footprint
from .moves import MoveFinder
from .places import Places
from .project import CheckedPipeline, Project
from .trial import OutOfTrials, Trial

_NO_SHIFTS = " (no shift flags put every register where the layout has a place for it)"


class FixFinder:
    """Finds the fixes for the findings of all pipelines in a project.

    Each fix keeps clear of the places that earlier fixes take, so all can be applied at once.

    The findings therefore have a fixed order, and a fix is the same whichever is asked for first.
    Faults go before notes. Pipelines with an application go first, since they have less choice.
    """

    def __init__(self, pipelines: Sequence[tuple[CheckedPipeline, Footprint]]):
        self._project = Project({checked: footprint.sites for checked, footprint in pipelines})
        self._flags = FlagFinder(self._project)
        self._places = cache(lambda checked: Places(self._project, checked))
        self._fixes: dict[tuple[CheckedPipeline, int], list[Fix]] = {}
        self._index = cache(self._project.index)
        self._lock = Lock()
        ordered = sorted(pipelines, key=lambda pair: not pair[1].has_application)
        self._waiting = deque(
            (checked, position)
            for on_trial in map(attrgetter, ("faults_on_trial", "notes_on_trial"))
            for checked, footprint in ordered
            for position in on_trial(footprint)
        )

    def fixes_of(self, checked: CheckedPipeline, position: int) -> list[Fix]:
        """Return the fixes of the pipeline's finding at a position. The finding needs a trial."""
        with self._lock:  # The screen asks from more than one thread.
            while (checked, position) not in self._fixes:
                earliest, index = self._waiting[0]
                self._index(earliest)
                self._fixes[earliest, index] = self._find(earliest, earliest.findings[index])
                self._waiting.popleft()
        return self._fixes[checked, position]

    def _find(self, checked: CheckedPipeline, finding: Finding) -> list[Fix]:
        if finding.parts and finding.goal:
            return joined([self._find(checked, part) for part in finding.parts])
        match goal := finding.goal:
            case Separate() | Unite() | GivePlaces():
                return self._placement_fixes(checked, finding, goal)
            case FitApplication():
                return self._fitting_fixes(checked, finding, goal)
            case CoverPushConstants() | CoverRootConstants() | ToggleRootFlag():
                return list(_passing(checked, finding, changes_to_cover(goal)))
            case _:
                return direct_fixes(finding)

    def _placement_fixes(
        self, checked: CheckedPipeline, finding: Finding, goal: Separate | Unite | GivePlaces
    ) -> list[Fix]:
        places = self._places(checked)
        move = MoveFinder(self._project, checked, places).find(finding, goal)
        shifts: list[Fix] = []
        if isinstance(goal, Separate) and has_several_letters(goal.members):
            shifts = self._flags.shift_fixes(checked, places)
            if move.applications and not shifts:
                *first, last = move.instructions
                move = move._replace(instructions=[*first, last + _NO_SHIFTS])
        return [move, *shifts, *self._flags.switch_fixes(checked, finding, goal.members)]

    def _fitting_fixes(
        self, checked: CheckedPipeline, finding: Finding, goal: FitApplication
    ) -> list[Fix]:
        """Offer a move if the application has room for it, and a change to the application."""
        move = MoveFinder(self._project, checked, self._places(checked)).find(finding, goal)
        place = goal.members[0].resource.place
        assert place, "only a resource with a place is held against an application"
        demands = goal.demands
        if place.register_class is None:  # A Vulkan binding must suit everything that is on it.
            everything = demands_by_application(checked.pipeline)[goal.application]
            demands = [demand for demand in everything if demand.member.resource.place == place]
        proposals = changes_to_bind(goal.application, place, demands)
        others = [
            *islice(_passing(checked, finding, proposals), 1),
            *self._flags.switch_fixes(checked, finding, goal.members),
        ]
        if move.changes:
            return [move, *others]
        return [fix._replace(obstacle=move.obstacle) for fix in (*others, move)]


def _passing(checked: CheckedPipeline, finding: Finding, fixes: Iterator[Fix]) -> Iterator[Fix]:
    """Keep the changes to the application that pass their trial."""
    for fix in fixes:
        try:
            checked.spend_a_trial(checks_all=True)
        except OutOfTrials:
            return
        if Trial(checked, applications=fix.applications).mends(finding):
            yield fix
