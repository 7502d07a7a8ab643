"""Tries a change: runs the real numbering on changed declarations, then the real checks.

No IR is edited and no file is read again, so a trial costs much less than a what-if.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from ..checks.finding import Finding
from ..checks.goals import Separate
from ..checks.ignoring import Ignore
from ..checks.run import PLACEMENT_CHECKS, run_checks
from ..model.application import Application
from ..model.change import FlagChange
from ..model.declaration import Declaration, Origin
from ..model.layout import LayoutHistory
from ..model.place import Place
from ..model.step import Step
from ..pipeline import Pipeline, ResourceKey
from ..trace import Trace

WORK_LIMIT = 100_000
"""How many resources the trials of one pipeline may go through, in all."""


class OutOfTrials(Exception):
    """Raised when a pipeline has used up its allowance of trials for fixes."""


class Baseline:
    """A pipeline with the findings that it has before any change."""

    def __init__(
        self,
        get_pipeline: Callable[[], Pipeline],
        get_findings: Callable[[], Sequence[Finding]],
        ignores: Collection[Ignore],
    ):
        self._get_pipeline = get_pipeline
        self._get_findings = get_findings
        self.ignores = ignores

    @cached_property
    def pipeline(self) -> Pipeline:
        return self._get_pipeline()

    @cached_property
    def findings(self) -> Sequence[Finding]:
        return self._get_findings()

    @cached_property
    def _faults_by_party(self) -> dict[object, list[tuple[Finding, frozenset[object]]]]:
        faults = defaultdict(list)
        for fault in (finding for finding in self.findings if finding.is_fault):
            parties = _parties(self.pipeline, fault)
            for party in parties:
                faults[party].append((fault, parties))
        return faults

    def had(self, fault: Finding) -> bool:
        """Say whether the pipeline already had this fault before the change.

        A fault that has only moved, or has lost some of its resources, is not a new fault.
        """
        parties = _parties(self.pipeline, fault)
        return any(
            parties <= old_parties and _are_of_a_kind(old, fault)
            for old, old_parties in self._faults_by_party.get(next(iter(parties)), ())
        )


class Trial:
    """A pipeline as it would be with other declarations, flags or applications."""

    def __init__(
        self,
        baseline: Baseline,
        declarations: Mapping[ResourceKey, Declaration] = {},
        flags: FlagChange | None = None,
        applications: Mapping[Application, Application] = {},
    ):
        """Raise `InputError` if the compiler would refuse the change."""
        self._baseline = baseline
        self._changes_application = bool(applications)
        by_stage: dict[int, dict[int, Declaration]] = defaultdict(dict)
        for (stage, id), declaration in declarations.items():
            by_stage[stage][id] = declaration
        traces = [
            _renumbered(trace, by_stage[stage], flags) if flags or by_stage[stage] else trace
            for stage, trace in baseline.pipeline.stages()
        ]
        self.pipeline = baseline.pipeline.changed(traces, applications)

    @cached_property
    def findings(self) -> list[Finding]:
        """All that the checks would then find."""
        return self._findings_in(self.pipeline)

    @cached_property
    def gained(self) -> list[Finding]:
        """The errors and warnings that the change would bring."""
        return self._new_faults(self._findings_near(()))

    def mends(self, finding: Finding) -> bool:
        """Say whether the change removes a finding, and brings no error or warning."""
        pipeline, findings = self._baseline.pipeline, self._findings_near(finding.resources)
        parties = _parties(pipeline, finding)
        return not self._new_faults(findings) and not any(
            left.rule == finding.rule
            and (left.is_fault or type(left.goal) is type(finding.goal))
            and _parties(pipeline, left) <= parties
            for left in findings
        )

    def _new_faults(self, findings: Iterable[Finding]) -> list[Finding]:
        faults = (finding for finding in findings if finding.is_fault)
        return [fault for fault in faults if not self._baseline.had(fault)]

    def _findings_near(self, labels: Collection[str]) -> list[Finding]:
        """Check only the resources with these labels, and those on slots that the change touches.

        Each rule judges one slot or one name, so its verdict on the other resources stands.
        """
        if self._changes_application:
            return self.findings
        traces, touched = self.pipeline.traces, set[Place]()
        kept = set(labels)
        for stage, _, before in self._baseline.pipeline.all_members:
            if (after := traces[stage].resources[before.id]) is not before:
                kept.add(before.label)
                touched.update(filter(None, (before.place, after.place)))
        ranges = [place for place in touched if place.slots != 1]
        resources = [resource for trace in traces for resource in trace.resources.values()]
        kept.update(
            resource.label
            for resource in resources
            if resource.heap
            or (place := resource.place) is None
            or place in touched
            or any(map(place.overlaps, ranges if place.slots == 1 else touched))
        )
        others = {resource.label for resource in resources} - kept
        return self._findings_in(self.pipeline.without(others))

    def _findings_in(self, pipeline: Pipeline) -> list[Finding]:
        return run_checks(PLACEMENT_CHECKS, pipeline, self._baseline.ignores).findings


def _parties(pipeline: Pipeline, finding: Finding) -> frozenset[object]:
    """Return the resources in a finding, or else its names. A heap is one party in all stages."""
    members = (
        pipeline.member(location.stage, location.resource)
        for location in finding.locations
        if location.resource is not None
    )
    parties = frozenset[object](member.resource.heap or member.key for member in members)
    return parties or frozenset(finding.resources or [finding.summary])


def _are_of_a_kind(old: Finding, new: Finding) -> bool:
    """Say whether a finding after a change is of the same kind as a finding before it.

    Mending a collision may uncover a lesser fault about the same slot, which it was hiding.
    """
    return (
        old.rule == new.rule
        or (old.rule.judges_application and new.rule.judges_application)
        or (isinstance(old.goal, Separate) and isinstance(new.goal, Separate))
    )


def _renumbered(
    trace: Trace, changed: Mapping[int, Declaration], flags: FlagChange | None
) -> Trace:
    """Run the numbering again with changed declarations or flags, and return the new trace.

    Only the places are new. The program and the code are still those of `trace`.
    """
    program, numbering = trace.program, trace.numbering
    if flags and program.compiler:
        options = program.options._replace(dxc=flags.applied_to(program.options.dxc))
        backend = program.compiler.backends[program.target]()
        numbering = backend.numbering(replace(program, options=options))
    present = (changed.get(id) or program.declarations[id] for id in trace.resources)
    declarations = list(_with_counters_following(filter(is_numbered, present), changed))
    layouts = _TrialLayout(trace, declarations, list(numbering.number(declarations)))
    return Trace(program, numbering, layouts, trace.code, list)


def is_numbered(declaration: Declaration) -> bool:
    """Say whether the compiler numbers a declaration, which it does only if it makes a handle."""
    return declaration.set is not None or declaration.origin == Origin.HEAP


def _with_counters_following(
    declarations: Iterable[Declaration], changed: Mapping[int, Declaration]
) -> Iterable[Declaration]:
    """Yield the declarations, moving each implicitly bound counter to its changed buffer's set."""
    for declaration in declarations:
        buffer = None if declaration.owner is None else changed.get(declaration.owner)
        if buffer and declaration.binding is None and not declaration.heap:
            yield declaration._replace(set=buffer.set)
        else:
            yield declaration


class _TrialLayout(LayoutHistory):
    """The final layout of a trial. Resources keep the names that lowering gave them."""

    def __init__(self, trace: Trace, declarations: Sequence[Declaration], steps: Sequence[Step]):
        super().__init__(trace.program, steps)
        final = dict(trace.resources)
        for declaration in declarations:
            resource, placement = final[declaration.id], self.placements.get(declaration.id)
            place = placement.place if placement else declaration.asked
            if (place, declaration.origin) != (resource.place, resource.origin):
                final[declaration.id] = replace(
                    resource,
                    place=place,
                    set=place.set if place else declaration.set,
                    binding=place.binding if place else None,
                    origin=declaration.origin,
                )
        self.final = final
