"""Finds a fix that moves resources: proposes moves, pins whatever else moved, and tries them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from ..checks.application import Demand
from ..checks.finding import Finding
from ..checks.goals import FitApplication, GivePlaces, Separate, Unite
from ..checks.identity import are_image_and_sampler
from ..checks.members import SHOWN, known, labels, placing_register
from ..checks.visibility import are_apart
from ..errors import InputError
from ..model.application import Application
from ..model.change import Bind, Fix
from ..model.declaration import Origin
from ..model.place import Place
from ..pipeline import ResourceKey, StageResource
from ..prose import listed
from .application import changes_to_bind
from .groups import Group, is_tangled
from .places import Places, shift_of
from .project import CheckedPipeline, PlaceRequest, Project, Site
from .trial import OutOfTrials, Trial, is_numbered
from .wording import abridged, can_be_placed, instruction

MoveGoal = Separate | Unite | GivePlaces | FitApplication

_MOST_STAYERS = 4
"""How many of the parties to a collision are tried as the party that stays."""


class _Move(NamedTuple):
    """A resource, with the place that its declaration is changed to ask for."""

    member: StageResource
    request: PlaceRequest
    remark: str = ""
    """What follows the instruction: the stages that it is for, and why it is needed."""


class _Proposal(NamedTuple):
    """Which resources are to move. Their places are chosen afterwards."""

    leavers: Sequence[StageResource]
    """A member of each group that moves."""
    sliders: Collection[ResourceKey] = ()
    """The resources that are meant to slide into a place that the moves free."""


class MoveFinder:
    """Searches one pipeline for moves that reach a goal and harm no pipeline of the project."""

    def __init__(self, project: Project, checked: CheckedPipeline, places: Places):
        self._project = project
        self._checked = checked
        self._pipeline = checked.pipeline
        self._places = places

    def find(self, finding: Finding, goal: MoveGoal) -> Fix:
        """Return the first fix that passes its trial, or else advice that says why none did."""
        obstacle = ""
        styles = [True, False] if self._prefers_registers(goal) else [False]
        try:
            self._checked.require_a_trial()  # Looking for places is slow in a large pipeline too.
            # Pins that the source cannot express are the last resort.
            for pins_all, proposal, by_register in product(
                (False, True), self._proposals(goal), styles
            ):
                moves = self._moves(goal, proposal, by_register)
                fix = self._try(finding, moves, proposal.sliders, pins_all)
                if fix.changes:
                    return fix
                obstacle = obstacle or fix.obstacle
        except OutOfTrials:
            obstacle = "the pipeline has too many findings to try a fix for each"
        return Fix([self._advice(goal)], obstacle=obstacle)

    def _prefers_registers(self, goal: MoveGoal) -> bool:
        """Say whether the fix should change a `register` instead of adding a `vk::binding`.

        A register is changed where shifts make the bindings, or where the register is at fault.

        Registers of different letters that merely meet in Vulkan are right for Direct3D, and stay.
        """
        placed = [
            (member, written) for member in goal.members if (written := placing_register(member))
        ]
        registers = {written.register_name for _, written in placed}
        return any(member.trace.program.options.dxc.shifts for member, _ in placed) or (
            isinstance(goal, Separate)
            and len(registers) < len(labels(member for member, _ in placed))
        )

    def _proposals(self, goal: MoveGoal) -> Iterator[_Proposal]:
        """Yield the choices of what to move, the least disturbing first."""
        if isinstance(goal, Separate):
            parties = self._parties(goal.members)
            stayers = sorted(parties, key=self._readiness_to_move)[:_MOST_STAYERS]
            for stayer in stayers if len(parties) > 1 else ():
                yield _Proposal([party for party in parties if party is not stayer])
            return
        if isinstance(goal, Unite) and goal.pushers:
            arrays = self._checked.groups.group_of(goal.members[0])
            yield _Proposal(goal.pushers, {array.key for array in arrays})
        yield _Proposal(goal.members)

    def _parties(self, members: Sequence[StageResource]) -> list[StageResource]:
        """Return a member of each group on the slot, with those of the pipeline's other stages."""
        pipeline, groups = self._pipeline, self._checked.groups
        on_slot = max(members, key=lambda member: member.resource.binding or 0)
        stages, place = {member.stage for member in members}, on_slot.resource.place
        elsewhere = [
            other
            for other in known(groups.neighbours(on_slot))
            if other.resource.used
            and other.stage not in stages
            and pipeline.share_layout(on_slot.stage, other.stage)
            and not (place and are_apart(pipeline, place, on_slot.stage, other.stage))
        ]
        parties: dict[ResourceKey, StageResource] = {}
        for member in (*members, *elsewhere):
            parties.setdefault(min(tied.key for tied in groups.group_of(member)), member)
        return [parties[key] for key in sorted(parties)]

    def _readiness_to_move(self, member: StageResource) -> tuple[object, ...]:
        """Return a sort key that is lowest for the resource with the best claim to stay."""
        group = self._checked.groups.group_of(member)
        return (
            not self._places.fits(member, member.resource.place),
            not is_tangled(group) and all(map(can_be_placed, group)),
            any(map(self._project.agreed, group)),
            -self._project.use_count(group),
            member.resource.origin != Origin.EXPLICIT,
        )

    def _moves(self, goal: MoveGoal, proposal: _Proposal, by_register: bool) -> list[_Move]:
        """Give each leaving group a place. Return nothing if a group has nowhere to go."""
        moves: dict[ResourceKey, _Move] = {}
        stages = {member.stage for member in goal.members}
        waiting = [
            (member, "" if member.stage in stages else self._why_it_moves_too(member))
            for member in proposal.leavers
        ]
        for member, purpose in waiting:
            buffer, why_buffer = self._buffer_to_move_for(member)
            leader = buffer or member
            if leader.key in moves:
                continue
            group = sorted(self._checked.groups.group_of(leader), key=lambda tied: tied != leader)
            taken = [move.request.place for move in moves.values()]
            start = None if buffer else self._places.vacancy(group, moves, taken)
            if is_tangled(group) or (start is None and isinstance(goal, FitApplication)):
                return []
            start = start or self._free_place(group, taken, by_register, in_new_set=bool(buffer))
            for move in self._group_moves(group, start, by_register, purpose + why_buffer):
                moves[move.member.key] = move
            waiting += [
                (occupant, f", to make room for {leader.resource.label}")
                for occupant in self._places.occupants(group, start)
                if occupant.resource.used
            ]
        return list(moves.values())

    def _why_it_moves_too(self, member: StageResource) -> str:
        title = self._pipeline.titles[member.stage]
        return f", since it is at {member.resource.place} too, in {title}"

    def _buffer_to_move_for(self, counter: StageResource) -> tuple[StageResource | None, str]:
        """Return the buffer to move in place of a counter, and the reason, or else None and "".

        A counter that cannot be placed itself may still follow its buffer to an empty set.
        """
        stage, trace, resource = counter
        why = resource.owner is not None and trace.numbering.pin_through_buffer(resource)
        if not why or resource.owner is None or resource.heap or can_be_placed(counter):
            return None, ""
        return self._pipeline.member(stage, resource.owner), f"; {why}"

    def _free_place(
        self, group: Group, taken: Sequence[Place], by_register: bool, in_new_set: bool
    ) -> Place:
        """Choose a free place for a group.

        The place that an earlier fix chose is preferred, even if this application lacks it so far.
        """
        for agreed in filter(None, map(self._project.agreed, group)):
            start = agreed.place.start
            if not (in_new_set or start in taken or self._places.occupants(group, start)):
                return start
        by_register = by_register and placing_register(group[0]) is not None
        return self._places.free_place(group, taken, by_register, in_new_set)

    def _group_moves(
        self, group: Group, start: Place, by_register: bool, purpose: str
    ) -> Iterator[_Move]:
        """Yield the moves that bring a group of resources to `start`.

        The first member leads the group. A member that already asks for the place is not moved.
        """
        leader = group[0]
        movers = [
            member
            for member in group
            if is_numbered(member.declaration)
            and not _asks_for(member, member.resource.at(start.set, start.binding))
        ]
        for member in movers:
            place = member.resource.at(start.set, start.binding)
            register = _register_for(member, place) if by_register else None
            agreed = self._project.agreed(member)
            request = agreed if agreed and agreed.place == place else PlaceRequest(place, register)
            is_partner = are_image_and_sampler(leader, member)
            why = f", to keep it with {leader.resource.label}" if is_partner else purpose
            yield _Move(member, request, self._scope(member, movers) + why)

    def _scope(self, member: StageResource, movers: Group) -> str:
        """Say which of the stages that have the resource's name an instruction is for."""
        name = member.resource.known_as
        stages = {mover.stage for mover in movers if mover.resource.known_as == name}
        if stages == {namesake.stage for namesake in self._checked.groups.namesakes(member)}:
            return " in every stage" if len(stages) > 1 else ""
        if len(self._pipeline.traces) == 1:
            return ""
        return f" in {listed(self._pipeline.titles[stage] for stage in sorted(stages))}"

    def _try(
        self, finding: Finding, moves: list[_Move], sliders: Collection[ResourceKey], pins_all: bool
    ) -> Fix:
        """Return the moves as a fix if they pass. Otherwise the fix has at most an obstacle."""
        if not moves:
            return Fix([])
        try:
            pinned, trial = self._with_pins(moves, sliders, pins_all)
        except InputError:
            return Fix([])
        if any(_place_in(trial, move.member) != move.request.place for move in pinned):
            return Fix([])
        additions, applications = self._application_changes(trial)
        if applications and finding.rule.judges_application:
            return Fix([])  # If the application must change anyway, no resource needs to move.
        requests = self._requests(pinned)
        declarations = self._project.redeclared(self._checked, requests)
        if applications:
            self._checked.spend_a_trial(checks_all=True)
            trial = Trial(self._checked, declarations, applications=applications)
        if not trial.mends(finding):
            return Fix([])
        if harm := self._project.harm(self._checked, requests):
            who = f"pipeline {harm.victim.name} shares the declaration"
            return Fix([], obstacle=f"{who}, and would get {harm.fault}")
        for move in moves:
            self._project.agree(move.member, move.request)
        told = (instruction(member, *request) + remark for member, request, remark in pinned)
        return Fix(
            [*abridged(told), *additions],
            [self._bind(trial, key, requests) for key in declarations],
            applications=applications,
        )

    def _requests(self, moves: Sequence[_Move]) -> dict[Site, PlaceRequest]:
        return {self._project.site(move.member): move.request for move in moves}

    def _with_pins(
        self, moves: list[_Move], sliders: Collection[ResourceKey], pins_all: bool
    ) -> tuple[list[_Move], Trial]:
        """Number the moved declarations, and pin what else has moved, until nothing else moves."""
        while True:
            self._checked.spend_a_trial()
            declarations = self._project.redeclared(self._checked, self._requests(moves))
            trial = Trial(self._checked, declarations)
            pinned_sites = self._requests(moves).keys()
            pins = [
                _Move(member, PlaceRequest(before), ", to keep it there")
                for member, before, after in self._moved_in(trial)
                if before
                and member.key not in sliders
                and self._project.site(member) not in pinned_sites
                # A counter that changes its set is following its buffer.
                and (after is None or after.set == before.set)
                and (pins_all or can_be_placed(member))
            ]
            if not pins:
                return moves, trial
            moves = [*moves, *pins]

    def _moved_in(self, trial: Trial) -> Iterator[tuple[StageResource, Place | None, Place | None]]:
        """Yield each used resource that has another place in the trial, with both places."""
        for member in self._pipeline.all_members:
            before, after = member.resource.place, _place_in(trial, member)
            if before is not after and before != after and member.resource.used:
                yield member, before, after

    def _application_changes(
        self, trial: Trial
    ) -> tuple[list[str], dict[Application, Application]]:
        """Change each application that lacks a place to which the trial has moved a resource."""
        unmet: dict[tuple[Application, Place], list[Demand]] = defaultdict(list)
        for member, _, after in self._moved_in(trial) if self._pipeline.applications else ():
            if after and not self._places.fits(member, after):
                moved = trial.pipeline.member(*member.key)
                for application, demand in self._places.demands_of(member):
                    unmet[application, after].append(demand._replace(member=moved))
        instructions: list[str] = []
        applications: dict[Application, Application] = {}
        for (original, place), demands in unmet.items():
            current = applications.get(original, original)
            if change := next(changes_to_bind(current, place, demands), None):
                instructions += change.instructions
                applications[original] = change.applications[current]
        return abridged(instructions), applications

    def _bind(
        self, trial: Trial, key: ResourceKey, requests: dict[Site, PlaceRequest]
    ) -> tuple[int, Bind]:
        member = self._pipeline.member(*key)
        request = requests[self._project.site(member)]
        place = _place_in(trial, member) or request.place
        return member.stage, Bind(member.resource.id, place.set, place.binding, request.register)

    def _advice(self, goal: MoveGoal) -> str:
        """Put a goal into words, for where no move has passed its trial."""
        names = listed(labels(goal.members))
        if isinstance(goal, FitApplication):
            return goal.last_resort
        if isinstance(goal, Unite):
            return f"give {goal.members[0].resource.subject} one place in all stages"
        if isinstance(goal, GivePlaces):
            return f"give {names} an explicit place that nothing else has"
        groups = map(self._checked.groups.group_of, goal.members[:SHOWN])
        if tangled := next(filter(is_tangled, groups), None):
            return (
                f"give each image among {listed(labels(tangled))} a sampler of its own, and each"
                " such pair a binding of its own"
            )
        return f"give each of {names} a place of its own"


def _place_in(trial: Trial, member: StageResource) -> Place | None:
    return trial.pipeline.traces[member.stage].resources[member.resource.id].place


def _asks_for(member: StageResource, place: Place) -> bool:
    return member.resource.origin == Origin.EXPLICIT and member.resource.place == place


def _register_for(member: StageResource, place: Place) -> tuple[int, int] | None:
    """Return the number and space of the register that the shifts in force would map to a place."""
    program, number = member.trace.program, place.binding - shift_of(member, place.set)
    is_plain = placing_register(member) and member.trace.numbering.can_pin(member.resource)
    if not is_plain or program.options.dxc.register_map or number < 0:
        return None
    return number, place.set
