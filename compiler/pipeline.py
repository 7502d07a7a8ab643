"""Joins the shader stages that share one layout or root signature into a pipeline."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from .errors import InputError
from .lowering.code import Code
from .model.application import RAY_TRACING, Application
from .model.declaration import Declaration
from .model.program import Entry
from .model.resource import Resource
from .model.target import SPIRV, Target
from .trace import Trace

if TYPE_CHECKING:
    from .model.capture.history import CallHistory

_ANY_KIND = ""
_KINDS = {"compute": "compute", "library": _ANY_KIND} | dict.fromkeys(RAY_TRACING, "ray tracing")

ResourceKey = tuple[int, int]
"""A stage, and the id of a resource in that stage."""


def kind_of(shader_type: str) -> str:
    """Return the kind of pipeline that a type of shader goes in. It is empty for a library."""
    return _KINDS.get(shader_type, "graphics")


class StageResource(NamedTuple):
    """A resource of one stage. The checks call it a member of the pipeline."""

    stage: int
    trace: Trace
    resource: Resource

    @property
    def key(self) -> ResourceKey:
        return self.stage, self.resource.id

    @property
    def declaration(self) -> Declaration:
        return self.trace.program.declarations[self.resource.id]


class Pipeline:
    """The traced stages that run together, and the application that binds them, if it is given.

    A stage is identified by its position in `traces`. Each stage's program has its own options.
    """

    def __init__(self, traces: Sequence[Trace], application: Application | None = None):
        """Raise `InputError` if the application is for another API than a stage is."""
        self.traces = tuple(traces)
        self.application = application
        """What the user says is bound. It overrides any root signature that a shader brings."""
        for trace in traces:
            if application and trace.program.target != application.target:
                raise _other_api(application, trace)
        self._live: dict[tuple[int, Entry | None], list[StageResource]] = {}
        self.left_out = frozenset[str]()
        """The labels of the resources that the checks pass over."""

    def changed(
        self, traces: Sequence[Trace], applications: Mapping[Application, Application]
    ) -> "Pipeline":
        """Return this pipeline with edited stages, and with some of its applications replaced."""

        def replaced(application: Application | None) -> Application | None:
            return application and applications.get(application, application)

        changed = Pipeline(traces, replaced(self.application))
        changed._bound_by = {entry: replaced(old) for entry, old in self._bound_by.items()}
        return changed

    def without(self, labels: Iterable[str]) -> "Pipeline":
        """Return this pipeline with some resources left out. The others keep their places."""
        rest = self.changed(self.traces, {})
        rest.left_out = self.left_out.union(labels)
        return rest

    @cached_property
    def titles(self) -> list[str]:
        """The name of each stage in a sentence, in the shortest style that tells them all apart."""
        entries = [trace.program.entries[0] for trace in self.traces]
        paths = [trace.file for trace in self.traces]
        names = list(map(os.path.basename, paths))

        def with_entry_points(files: list[str]) -> list[str]:
            return [
                f"{entry.name} of {file}" if entry.name and paths.count(path) > 1 else file
                for entry, file, path in zip(entries, files, paths, strict=True)
            ]

        choices = [with_entry_points(names), with_entry_points(paths)]
        if all(entry.shader_type != "library" for entry in entries):
            choices.insert(0, [f"the {entry.shader_type} shader" for entry in entries])
        return next((titles for titles in choices if len(set(titles)) == len(titles)), choices[-1])

    def stages(self, target: Target | None = None) -> Iterator[tuple[int, Trace]]:
        """Yield each stage with its trace. With `target`, yield only the stages for that API."""
        for stage, trace in enumerate(self.traces):
            if target in (None, trace.program.target):
                yield stage, trace

    def stages_with_code(self, target: Target | None = None) -> Iterator[tuple[int, Trace, Code]]:
        return ((stage, trace, trace.code) for stage, trace in self.stages(target) if trace.code)

    def entries(self, target: Target | None = None) -> Iterator[tuple[int, Entry]]:
        """Yield each entry point with its stage."""
        for stage, trace in self.stages(target):
            yield from ((stage, entry) for entry in trace.program.entries)

    def distinct_entries(self, target: Target | None = None) -> Iterator[tuple[int, Entry]]:
        """Yield the entry points, less those that differ from an earlier one only in name."""
        firsts: dict[tuple[object, ...], tuple[int, Entry]] = {}
        for stage, entry in self.entries(target):
            firsts.setdefault((stage, entry.shader_type, entry.resources), (stage, entry))
        return iter(firsts.values())

    @cached_property
    def _kinds(self) -> list[set[str]]:
        """For each stage, the kinds of pipeline in which its entry points go."""
        programs = (trace.program for trace in self.traces)
        return [{kind_of(entry.shader_type) for entry in program.entries} for program in programs]

    def share_layout(self, stage: int, other: int) -> bool:
        """Say whether two stages are bound together. Compute, graphics and ray tracing are not."""
        kinds, other_kinds = self._kinds[stage], self._kinds[other]
        return _ANY_KIND in kinds | other_kinds or not kinds.isdisjoint(other_kinds)

    def application_of(self, stage: int, entry: Entry) -> Application | None:
        """Return the layout or root signature that binds an entry point, if that is known."""
        return self._bound_by[stage, entry.name]

    @cached_property
    def _bound_by(self) -> dict[tuple[int, str], Application | None]:
        return {
            (stage, entry.name): self._find_application(stage, entry)
            for stage, entry in self.entries()
        }

    def _find_application(self, stage: int, entry: Entry) -> Application | None:
        """Find the layout or the root signature that binds an entry point.

        A graphics stage that has no root signature is bound by that of another stage.
        """
        program = self.traces[stage].program
        given = self.application or program.application or program.root_signatures.get(entry.name)
        if given or program.target == SPIRV or kind_of(entry.shader_type) != "graphics":
            return given
        signatures = (
            self.traces[other_stage].program.root_signatures.get(other.name)
            for other_stage, other in self.entries(program.target)
            if other_stage != stage and kind_of(other.shader_type) == "graphics"
        )
        return next(filter(None, signatures), None)

    @cached_property
    def bindings(self) -> list[list[tuple[Application | None, str]]]:
        """For each stage, the applications that bind it, each with the type of shader it binds."""
        by_stage: list[dict[tuple[Application | None, str], None]] = [{} for _ in self.traces]
        for stage, entry in self.entries():
            by_stage[stage][self.application_of(stage, entry), entry.shader_type] = None
        return list(map(list, by_stage))

    @cached_property
    def applications(self) -> list[Application]:
        """The distinct layouts and root signatures that bind the stages."""
        return list(dict.fromkeys(filter(None, self._bound_by.values())))

    @property
    def calls(self) -> "CallHistory | None":
        """The recorded calls that made and ran the pipeline, if it comes from a capture."""
        applications = (trace.program.application for trace in self.traces)
        return next((application.calls for application in applications if application), None)

    def layouts(self) -> Iterator[list[StageResource]]:
        """For each kind of pipeline among the stages, yield the live resources of its layout."""
        named_kinds = {kind for kinds in self._kinds for kind in kinds} - {_ANY_KIND}
        for kind in sorted(named_kinds) or [_ANY_KIND]:
            members = {
                member.key: member
                for stage, entry in self.distinct_entries()
                if kind_of(entry.shader_type) in (kind, _ANY_KIND)
                for member in self.live(stage, entry)
            }
            yield [members[key] for key in sorted(members)]

    def member(self, stage: int, resource: int) -> StageResource:
        trace = self.traces[stage]
        return StageResource(stage, trace, trace.resources[resource])

    def members(self, stage: int, ids: Iterable[int] | None = None) -> list[StageResource]:
        """Return the resources of a stage that have the given ids, or else all of them."""
        trace = self.traces[stage]
        resources = (
            trace.resources.values() if ids is None else map(trace.resources.__getitem__, ids)
        )
        return [
            StageResource(stage, trace, resource)
            for resource in resources
            if resource.label not in self.left_out
        ]

    @cached_property
    def all_members(self) -> list[StageResource]:
        """The resources of every stage, used or not."""
        return [member for stage, _ in self.stages() for member in self.members(stage)]

    def live(self, stage: int, entry: Entry | None = None) -> list[StageResource]:
        """Return the resources with a place that an entry point, or any in the stage, uses."""
        if (stage, entry) not in self._live:
            entries = [entry] if entry else self.traces[stage].program.entries
            used = frozenset[int]().union(*{user.resources for user in entries})
            members = self.members(stage, sorted(used))
            self._live[stage, entry] = [member for member in members if member.resource.place]
        return self._live[stage, entry]


def flags_for(target: Target) -> str:
    """Return the flags that make HLSL compile for a target, as advice for a message."""
    return "-spirv or --triple spirv" if target == SPIRV else "--compiler dxc or --triple dxil"


def _other_api(application: Application, trace: Trace) -> InputError:
    """Return the error for a layout that is given to DirectX code, or the other way round."""
    message = (
        f"a {application.noun} is for {application.target.title}, and {trace.file} is for"
        f" {trace.program.target.title}"
    )
    if trace.program.is_source:
        message += f"; pass {flags_for(application.target)}"
    return InputError(application.span.file, message)
