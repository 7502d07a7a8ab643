"""The pipelines that are checked together, and the declarations that they share."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from ..checks.finding import Finding
from ..checks.ignoring import Ignore
from ..errors import InputError
from ..model.declaration import Declaration, Origin
from ..model.place import Place
from ..model.target import DIRECTX, SPIRV, Target
from ..pipeline import Pipeline, ResourceKey, StageResource
from .groups import MoveGroups
from .trial import WORK_LIMIT, Baseline, OutOfTrials, Trial, is_numbered

_RESOURCES_PER_FINDING = 10
"""Making one finding again takes about as long as numbering this many resources."""

Site = Hashable
"""Identifies one declaration in the user's source, however many stages include it."""


class Sites:
    """Gives each resource the key of its declaration, and caches the real paths of files."""

    def __init__(self) -> None:
        self._real_path = cache(os.path.realpath)

    def of(self, member: StageResource) -> Site:
        """Return the key that identifies a resource's declaration across stages and pipelines.

        A heap, and a resource with no known source, gets a key that no other stage shares.
        """
        written, resource = member.declaration.written, member.resource
        if member.trace.program.is_compiled_source and (declared := member.declaration.span):
            return self._real_path(declared.file), declared.line, declared.text, "", resource.label
        if written is None or resource.heap or not member.trace.program.is_source:
            return member.trace, resource.heap or resource.id
        span = written.span
        return self._real_path(span.file), span.line, span.text, written.namespace, resource.label


class PlaceRequest(NamedTuple):
    """What a declaration is changed to ask for."""

    place: Place
    register: tuple[int, int] | None = None
    """The number and space of the register that asks for it. Without one, `vk::binding` does."""


class CheckedPipeline(Baseline):
    """A pipeline of a project, with its findings and the places that accepted fixes give it.

    The pipeline and its findings are fetched when a fix first needs them.
    """

    def __init__(
        self,
        name: str,
        get_pipeline: Callable[[], Pipeline],
        get_findings: Callable[[], Sequence[Finding]],
        ignores: Collection[Ignore],
        project_file: str = "",
    ):
        super().__init__(get_pipeline, get_findings, ignores)
        self.name = name
        self.project_file = project_file
        """The file that gives its flags. It is empty if the command line gives them all."""
        self.promised: dict[Site, Place] = {}
        """The places in this pipeline to which accepted fixes move declarations."""
        self._work_left = WORK_LIMIT

    @cached_property
    def groups(self) -> MoveGroups:
        return MoveGroups(self.pipeline)

    @cached_property
    def named_places(self) -> frozenset[Place]:
        """Every place that a resource has, that the source names or that the application binds."""
        pipeline = self.pipeline
        return frozenset(
            [
                *filter(None, (member.resource.place for member in pipeline.all_members)),
                *(place for trace in pipeline.traces for place in trace.numbering.named_places()),
                *(
                    slot.place
                    for application in pipeline.applications
                    for slot in application.slots
                ),
            ]
        )

    def require_a_trial(self) -> None:
        """Raise `OutOfTrials` once the fixes of this pipeline have had their share of time."""
        if self._work_left <= 0:
            raise OutOfTrials

    def spend_a_trial(self, checks_all: bool = False) -> None:
        """Count the work of one trial against the limit, or raise `OutOfTrials`."""
        self.require_a_trial()
        self._work_left -= len(self.pipeline.all_members)
        if checks_all:
            self._work_left -= _RESOURCES_PER_FINDING * len(self.findings)


class Harm(NamedTuple):
    """A fault that a change made for one pipeline would give to another."""

    victim: CheckedPipeline
    fault: str


class Project:
    """The pipelines that a fix must suit, and the declarations that they share.

    A single pipeline is a project too. Nothing is indexed until a fix needs it.
    """

    def __init__(self, declared: Mapping[CheckedPipeline, Collection[Site]]):
        """`declared` has the declarations of each pipeline, in the order of the project."""
        self.pipelines = list(declared)
        self.site = Sites().of
        self._declared = declared
        self._agreed: dict[tuple[Site, Target], PlaceRequest] = {}
        self._harms: dict[frozenset[tuple[Site, PlaceRequest]], list[Harm]] = {}
        self._members = cache(self._find_members)
        self._use_count = cache(self._count_uses)

    @cached_property
    def _declarers(self) -> dict[Site, list[CheckedPipeline]]:
        declarers: dict[Site, list[CheckedPipeline]] = defaultdict(list)
        for checked, sites in self._declared.items():
            for site in sites:
                declarers[site].append(checked)
        return declarers

    def index(self, checked: CheckedPipeline) -> None:
        """Add the declarations that belong to one stage alone, before a fix asks about them."""
        for site in self._members(checked):
            if not self._declarers[site]:
                self._declarers[site].append(checked)

    def _find_members(self, checked: CheckedPipeline) -> dict[Site, list[StageResource]]:
        """Return the resources that each declaration declares in one pipeline."""
        members: dict[Site, list[StageResource]] = {}
        for member in checked.pipeline.all_members:
            if is_numbered(member.declaration):
                members.setdefault(self.site(member), []).append(member)
        return members

    def _count_uses(self, site: Site) -> int:
        return sum(
            member.resource.used
            for checked in self._declarers[site]
            for member in self._members(checked).get(site, ())
        )

    def use_count(self, members: Sequence[StageResource]) -> int:
        """Count the stages, in all pipelines, that use the declarations of these resources."""
        return sum(map(self._use_count, set(map(self.site, members))))

    def sharing(self, members: Sequence[StageResource]) -> set[CheckedPipeline]:
        """Return the pipelines that have the declaration of any of these resources."""
        return {checked for member in members for checked in self._declarers[self.site(member)]}

    def agreed(self, member: StageResource) -> PlaceRequest | None:
        """Return where an earlier fix moves this declaration, so that later fixes can agree."""
        return self._agreed.get((self.site(member), member.trace.program.target))

    def agree(self, member: StageResource, request: PlaceRequest) -> None:
        """Record where an accepted fix moves a declaration, unless an earlier fix has moved it."""
        if self.agreed(member) is None:
            site = self.site(member)
            self._agreed[site, member.trace.program.target] = request
            for checked in self._declarers[site]:
                checked.promised[site] = request.place

    def redeclared(
        self, checked: CheckedPipeline, requests: Mapping[Site, PlaceRequest]
    ) -> dict[ResourceKey, Declaration]:
        """Return the declarations of one pipeline that the requests would change, as changed."""
        return {
            member.key: declaration
            for site, request in requests.items()
            for member in self._members(checked).get(site, ())
            if (declaration := _redeclared(member, request))
        }

    def harm(self, checked: CheckedPipeline, requests: Mapping[Site, PlaceRequest]) -> Harm | None:
        """Return a fault that the requests would cause in a pipeline other than `checked`, if any.

        The trials are cached, since many pipelines may make the same requests.
        """
        shared = {
            site: request for site, request in requests.items() if len(self._declarers[site]) > 1
        }
        key = frozenset(shared.items())
        if key not in self._harms:
            # Two are enough, since only the pipeline that asks does not count.
            self._harms[key] = list(islice(self._try_on_all(shared), 2))
        return next((harm for harm in self._harms[key] if harm.victim is not checked), None)

    def _try_on_all(self, requests: Mapping[Site, PlaceRequest]) -> Iterator[Harm]:
        for checked in dict.fromkeys(user for site in requests for user in self._declarers[site]):
            try:
                gained = Trial(checked, self.redeclared(checked, requests)).gained
            except InputError as error:
                yield Harm(checked, f"an error: {error.message}")
            else:
                yield from (Harm(checked, describe_fault(fault)) for fault in gained[:1])


def describe_fault(fault: Finding) -> str:
    return f"{fault.severity}[{fault.code}]: {fault.summary}"


def _redeclared(member: StageResource, request: PlaceRequest) -> Declaration | None:
    """Return a declaration as one stage reads it after an edit, unless that stage ignores it."""
    program, declaration, place = member.trace.program, member.declaration, request.place
    register = (place.binding, place.set) if place.register_class else request.register
    if register is None:
        return (
            _asking_for(declaration, place.set, place.binding) if program.target == SPIRV else None
        )
    number, space = register
    if program.target == DIRECTX:
        return _asking_for(declaration, space, number)
    if member.declaration.annotations.vk_binding is not None:
        return None
    if not (declaration.written and program.compiler and program.compiler.numbers_from_annotations):
        return _asking_for(declaration, space, number)
    annotations = declaration.written.annotations._replace(
        letter=declaration.written.letter, register=number, space=space
    )
    written = declaration.written._replace(annotations=annotations)
    return declaration._replace(written=written, set=space, origin=Origin.EXPLICIT)


def _asking_for(declaration: Declaration, set: int, binding: int) -> Declaration:
    return declaration._replace(set=set, binding=binding, origin=Origin.EXPLICIT, order=None)
