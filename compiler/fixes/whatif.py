"""What if: changes a program, and runs the passes again on the result."""

from collections.abc import Sequence

from ..compilers.dxc.record import DXC
from ..errors import FlagError, InputError
from ..graph.named import resources_named
from ..lowering.ir_changes import edit_ir
from ..model.change import Bind, Change, Fix, MarkNonUniform
from ..model.place import parse_place
from ..model.resource import Resource
from ..pipeline import Pipeline, ResourceKey, StageResource
from ..prose import listed
from ..readers.binary import changed_binary
from ..trace import Trace
from ..tracing import trace_program, trace_source, with_compiler
from .project import Sites


def bind_changes(traces: Sequence[Trace], requests: Sequence[str]) -> list[tuple[int, Change]]:
    """Turn each `--bind NAME=SET:BINDING` into a change for every stage that has the name."""
    changes: list[tuple[int, Change]] = []
    for request in requests:
        name, _, spelled = request.rpartition("=")
        if not name or (place := parse_place(spelled)) is None:
            raise FlagError("--bind", f"'{request}' is not NAME=SET:BINDING, with 32-bit numbers")
        if not (named := _members_named(traces, name)):
            labels = {resource.label for trace in traces for resource in trace.resources.values()}
            there_are = listed(sorted(labels), 12) or "none"
            raise InputError(
                traces[0].file, f"no resource is named '{name}'; there are {there_are}"
            )
        for stage, _, resource in named:
            if place.register_class not in (None, resource.register_class):
                message = f"{name} is a {resource.type.category}, which {spelled} cannot hold"
                raise FlagError("--bind", message)
            changes.append((stage, Bind(resource.id, place.set, place.binding)))
    return changes


def declared_alike(traces: Sequence[Trace], stage: int, resource: Resource) -> list[ResourceKey]:
    """Return a resource, and the same in each other stage that includes its line of HLSL."""
    sites, member = Sites(), StageResource(stage, traces[stage], resource)
    twins = [
        other.key
        for other in _members_named(traces, resource.label)
        if other.stage != stage
        and other.trace.target == member.trace.target
        and sites.of(other) == sites.of(member)
    ]
    return [member.key, *twins]


def _members_named(traces: Sequence[Trace], name: str) -> list[StageResource]:
    return [
        StageResource(stage, trace, resource)
        for stage, trace in enumerate(traces)
        for resource in resources_named(trace, name)
    ]


def with_fix(pipeline: Pipeline, fix: Fix) -> Pipeline:
    """Return a pipeline with all of a fix made: in its shaders, its flags and its application."""
    traces = what_if_each(pipeline.traces, fix.changes)
    for stage, trace in enumerate(traces):
        if fix.flags and trace.program.hlsl:
            options = with_compiler(trace.program, DXC)
            options = options._replace(dxc=fix.flags.applied_to(options.dxc))
            traces[stage] = trace_source(trace.program, options)
    return pipeline.changed(traces, fix.applications)


def what_if_each(traces: Sequence[Trace], changes: Sequence[tuple[int, Change]]) -> list[Trace]:
    """Make each change in the stage that it comes with."""
    by_stage: list[list[Change]] = [[] for _ in traces]
    for stage, change in changes:
        by_stage[stage].append(change)
    return [
        what_if(trace, stage_changes) if stage_changes else trace
        for trace, stage_changes in zip(traces, by_stage, strict=True)
    ]


def what_if(trace: Trace, changes: Sequence[Change]) -> Trace:
    """Apply the changes to a copy of the program, and trace that copy.

    A change to a resource that the HLSL declares but has no handle for is skipped.
    """
    program = trace.program
    absent = {id for id, resource in trace.resources.items() if resource.is_absent}
    changes = [
        change
        for change in changes
        if isinstance(change, MarkNonUniform)
        or not program.is_source
        or change.resource not in absent
    ]
    if program.ir and program.compiler:
        return trace_program(edit_ir(program, trace.resources, changes))
    return trace_program(changed_binary(program, changes))
