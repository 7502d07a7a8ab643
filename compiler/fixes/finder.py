"""Finds the fixes for each goal of a project's findings."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count, islice
from threading import Lock

from ..checks.application import demands_by_application
from ..checks.finding import Finding
from ..checks.goals import (
    CoverPushConstants,
    CoverRootConstants,
    DropUnused,
    FitApplication,
    GiveNames,
    GivePlaces,
    MarkIndices,
    Separate,
    ToggleRootFlag,
    Unite,
)
from ..model.change import Drop, Fix, Rename
from ..pipeline import StageResource
from .application import changes_to_bind, changes_to_cover
from .flags import FlagFinder, has_several_letters
from .moves import MoveFinder
from .places import Places
from .project import CheckedPipeline, Project
from .trial import OutOfTrials, Trial
from .wording import abridged

_NO_SHIFTS = " (no shift flags put every register where the layout has a place for it)"


class FixFinder:
    """Each fix keeps clear of the places that earlier fixes take, so all can be applied at once.

    The findings therefore have a fixed order, and a fix is the same whichever is asked for first.
    Faults go before notes. Pipelines with an application go first, since they have less choice.
    """

    def __init__(self, pipelines: Sequence[CheckedPipeline]):
        self._project = Project(pipelines)
        self._flags = FlagFinder(self._project)
        self._places = cache(lambda checked: Places(self._project, checked))
        self._fixes: dict[int, list[Fix]] = {}
        self._lock = Lock()
        findings = [(checked, finding) for checked in pipelines for finding in checked.findings]
        findings.sort(key=lambda pair: (not pair[1].is_fault, not pair[0].pipeline.applications))
        self._waiting = deque(findings)

    def fixes_of(self, finding: Finding) -> list[Fix]:
        with self._lock:  # The screen asks from more than one thread.
            while id(finding) not in self._fixes:
                checked, earliest = self._waiting[0]
                self._fixes[id(earliest)] = self._find(checked, earliest)
                self._waiting.popleft()
        return self._fixes[id(finding)]

    def _find(self, checked: CheckedPipeline, finding: Finding) -> list[Fix]:
        if finding.parts and finding.goal:
            return _joined([self._find(checked, part) for part in finding.parts])
        match goal := finding.goal:
            case Separate() | Unite() | GivePlaces():
                return self._placement_fixes(checked, finding, goal)
            case FitApplication():
                return self._fitting_fixes(checked, finding, goal)
            case CoverPushConstants() | CoverRootConstants() | ToggleRootFlag():
                return list(_passing(checked, finding, changes_to_cover(goal)))
            case GiveNames(members):
                return [_renames(members)]
            case DropUnused(members):
                drops = [(member.stage, Drop(member.resource.id)) for member in members]
                return [Fix(["pass --drop-unused to see that layout"], drops)]
            case MarkIndices(wording, marks):
                return [Fix([wording], marks)]
            case None:
                return []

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


def _renames(members: Sequence[StageResource]) -> Fix:
    _, trace, first = members[0]
    taken = {resource.name for resource in trace.resources.values()}
    unused = (name for number in count(2) if (name := f"{first.name}{number}") not in taken)
    renamed = list(zip(members, unused, strict=False))
    return Fix(
        abridged(
            f"rename the {resource.label} on line {resource.line} to {name}"
            for (_, _, resource), name in renamed
        ),
        [(stage, Rename(resource.id, name)) for (stage, _, resource), name in renamed],
    )


def _joined(fixes_of_parts: Sequence[Sequence[Fix]]) -> list[Fix]:
    """Make one fix of the best fix of each note in a folded note. Keep the changes of flags."""
    best = [fixes[0] for fixes in fixes_of_parts]
    changes = dict.fromkeys(change for fix in best for change in fix.changes)
    joined = Fix(
        abridged(instruction for fix in best for instruction in fix.instructions),
        list(changes) if all(fix.changes_only_shaders for fix in best) else (),
        obstacle=next((fix.obstacle for fix in best if fix.obstacle), ""),
    )
    return [joined, *fixes_of_parts[0][1:]]
