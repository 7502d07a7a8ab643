"""A pipeline: the shader stages that share one layout."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from .errors import InputError
from .lowering.code import Code
from .model.application import RAY_TRACING, Application
from .model.program import Entry
from .model.resource import Resource
from .model.target import SPIRV, Target
from .trace import Trace

_KINDS = {"compute": "compute", "library": ""} | dict.fromkeys(RAY_TRACING, "ray tracing")
"""The kind of pipeline that a shader goes in, where it is not graphics. A library fits any."""


def kind_of(shader_type: str) -> str:
    return _KINDS.get(shader_type, "graphics")


def _kind(entry: Entry) -> str:
    return kind_of(entry.shader_type)


class StageResource(NamedTuple):
    """A resource of one stage of a pipeline."""

    stage: int
    trace: Trace
    resource: Resource


class Pipeline:
    """A stage is known by its position. Each has its own options, on its program."""

    def __init__(self, traces: Sequence[Trace], application: Application | None = None):
        """Raises `InputError` if the application is not for their API."""
        self.traces = tuple(traces)
        self.application = application
        """What the user says is bound, which goes before any root signature of a shader's own."""
        for trace in traces:
            if application and trace.program.target != application.target:
                raise _other_api(application, trace)
        self._live: dict[tuple[int, Entry | None], list[StageResource]] = {}
        self.left_out = frozenset[str]()
        """The labels of the resources that the checks pass over."""

    def without(self, labels: Iterable[str]) -> "Pipeline":
        """With some resources left out of its members. All the others keep their places."""
        rest = Pipeline(self.traces, self.application)
        rest.left_out = self.left_out.union(labels)
        return rest

    @cached_property
    def titles(self) -> list[str]:
        """`the pixel shader` where shader types tell the stages apart, else the file's name."""
        types = [trace.program.entries[0].shader_type for trace in self.traces]
        if len(set(types)) == len(types) and "library" not in types:
            return [f"the {type} shader" for type in types]
        names = [os.path.basename(trace.file) for trace in self.traces]
        return names if len(set(names)) == len(names) else [trace.file for trace in self.traces]

    def stages(self, target: Target | None = None) -> Iterator[tuple[int, Trace]]:
        for stage, trace in enumerate(self.traces):
            if target in (None, trace.program.target):
                yield stage, trace

    def stages_with_code(self, target: Target | None = None) -> Iterator[tuple[int, Trace, Code]]:
        return ((stage, trace, trace.code) for stage, trace in self.stages(target) if trace.code)

    def entries(self, target: Target | None = None) -> Iterator[tuple[int, Entry]]:
        for stage, trace in self.stages(target):
            yield from ((stage, entry) for entry in trace.program.entries)

    def distinct_entries(self, target: Target | None = None) -> Iterator[tuple[int, Entry]]:
        """Of the entry points that differ in nothing but their names, the first."""
        firsts: dict[tuple[object, ...], tuple[int, Entry]] = {}
        for stage, entry in self.entries(target):
            firsts.setdefault((stage, entry.shader_type, entry.resources), (stage, entry))
        return iter(firsts.values())

    @cached_property
    def _kinds(self) -> list[set[str]]:
        return [set(map(_kind, trace.program.entries)) for trace in self.traces]

    def share_layout(self, stage: int, other: int) -> bool:
        """Compute, graphics and ray tracing are bound apart."""
        own, others = self._kinds[stage], self._kinds[other]
        return "" in own | others or not own.isdisjoint(others)

    def application_of(self, stage: int, entry: Entry) -> Application | None:
        """A stage without a root signature is bound by that of another."""
        program = self.traces[stage].program
        own = self.application or program.application or program.root_signatures.get(entry.name)
        if own or program.target == SPIRV or _kind(entry) != "graphics":
            return own
        others = (
            self.traces[at].program.root_signatures.get(other.name)
            for at, other in self.entries(program.target)
            if at != stage and _kind(other) == "graphics"
        )
        return next(filter(None, others), None)

    @cached_property
    def bindings(self) -> list[list[tuple[Application | None, str]]]:
        """For each stage, what binds it, and as which type of shader."""
        found: list[dict[tuple[Application | None, str], None]] = [{} for _ in self.traces]
        for stage, entry in self.entries():
            found[stage][self.application_of(stage, entry), entry.shader_type] = None
        return [list(own) for own in found]

    @cached_property
    def applications(self) -> list[Application]:
        return list(dict.fromkeys(own for stage in self.bindings for own, _ in stage if own))

    def layouts(self) -> Iterator[list[StageResource]]:
        """For each kind of pipeline among the stages, the live resources that share its layout."""
        for kind in sorted({kind for kinds in self._kinds for kind in kinds if kind}) or [""]:
            found = {
                (stage, member.resource.id): member
                for stage, entry in self.distinct_entries()
                if _kind(entry) in (kind, "")
                for member in self.live(stage, entry)
            }
            yield [found[key] for key in sorted(found)]

    def member(self, stage: int, resource: int) -> StageResource:
        trace = self.traces[stage]
        return StageResource(stage, trace, trace.resources[resource])

    def members(self, stage: int, ids: Iterable[int] | None = None) -> list[StageResource]:
        """By default, all of the stage's."""
        trace = self.traces[stage]
        resources = (
            trace.resources.values() if ids is None else map(trace.resources.__getitem__, ids)
        )
        return [
            StageResource(stage, trace, own) for own in resources if own.label not in self.left_out
        ]

    def live(self, stage: int, entry: Entry | None = None) -> list[StageResource]:
        """The resources with a place that an entry point, or any of them, uses."""
        if (stage, entry) not in self._live:
            trace = self.traces[stage]
            used = {own.resources for own in ([entry] if entry else trace.program.entries)}
            members = self.members(stage, sorted(frozenset[int]().union(*used)))
            self._live[stage, entry] = [own for own in members if own.resource.place]
        return self._live[stage, entry]


def _other_api(application: Application, trace: Trace) -> InputError:
    flags = (
        "-spirv or --triple spirv"
        if application.target == SPIRV
        else "--compiler dxc or --triple dxil"
    )
    message = (
        f"a {application.noun} is for {application.target.title}, and {trace.file} is for"
        f" {trace.program.target.title}"
    )
    return InputError(
        application.span.file,
        f"{message}; pass {flags}" if trace.program.is_source else message,
    )
