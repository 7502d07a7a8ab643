"""Makes a program from lowered DXIL. Like a binary, it has its numbers already and no steps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from ...dataflow.graph import Dataflow
from ...ir.analysis.shader import IrEntryPoint, Shader
from ...model.hlsl import Unread
from ...model.program import Entry, Program, Usage
from ...model.resource_type import ResourceKind
from ...model.span import Span
from ...model.target import DIRECTX
from ...prose import counted
from ...reach import reachable_from
from ..llvm.program import ProgramIr
from .handles import LoweredHandles
from .metadata import ListedEntry, read_entries, read_profile, read_records


def with_lowered_resources(program: Program, ir: ProgramIr) -> Program:
    """Give a program of IR the resources, the entry points and the graph of its `dx.op` calls."""
    shader, triple = ir.shader, ir.shader.triple
    shader_type, model = read_profile(shader.module) or (triple.shader_type, triple.shader_model)
    lowered = LoweredHandles(shader, read_records(shader.module))
    listed_entries = read_entries(shader.module, shader_type)
    live = _live_handles(shader, lowered)
    entry_points = list(_entry_points(shader, listed_entries, list(live), shader_type))
    entries = [
        Entry(name, type, frozenset(live[id] for id in handles))
        for name, type, handles in entry_points
    ]
    usage = Usage(entries, set(live.values()))

    def read_dataflow() -> Dataflow:
        from .dataflow import LoweredGraphReader  # Most commands do without the graph.

        return LoweredGraphReader(shader, ir.span, lowered, entry_points, listed_entries).read()

    return replace(
        program,
        target=DIRECTX,
        compiler=None,
        reading="lowered DXIL",
        declarations={
            id: declaration._replace(span=ir.span(id))
            for id, declaration in lowered.declarations.items()
        },
        find_usage=lambda: usage,
        read_dataflow=cache(read_dataflow),
        shader_model=model,
        is_library=shader_type == "library",
        notes=ir.notes,
        unread=list(_unread(ir, lowered)),
    )


def _live_handles(shader: Shader, lowered: LoweredHandles) -> dict[int, int]:
    """Return the resource of each handle that reaches a side effect.

    `legalize` lowers only handles, so a cbuffer's members are still read as globals, and nothing
    ties them to a handle any more. If any member is read, every constant buffer counts as used.
    """
    members = (member for members in shader.flow.members.values() for member in members)
    reads_members = any(shader.flow.users.get(member) for member in members)
    return {
        id: resource
        for id, (resource, _, _) in lowered.handles.items()
        if id in shader.live
        or (reads_members and lowered.declarations[resource].type.kind == ResourceKind.CBuffer)
    }


def _entry_points(
    shader: Shader, listed: Sequence[ListedEntry], live_handles: Sequence[int], shader_type: str
) -> Iterator[IrEntryPoint]:
    """Yield each entry point with the live handles that it reaches.

    Without `!dx.entryPoints`, the attributes of the functions say which are entry points.
    """
    module = shader.module
    roots = [(entry.name, entry.shader_type, entry.functions) for entry in listed] or [
        (name, type, [function]) for function, name, type in shader.entry_functions
    ]
    handles_in: dict[str, list[int]] = {name: [] for name in module.functions}
    for id in live_handles:
        if function := module.function_of(id):
            handles_in[function.name].append(id)
    for name, type, functions in roots or [("", shader_type, list(module.functions))]:
        reached = reachable_from(functions, shader.calls.__getitem__)
        handles = frozenset(id for callee in reached for id in handles_in[callee])
        yield IrEntryPoint(name, type, handles)


def _unread(ir: ProgramIr, lowered: LoweredHandles) -> Iterator[Unread]:
    module = ir.shader.module
    whole_file = Span(module.file, 1)
    if lowered.unplaced:
        yield Unread(
            ir.span(lowered.unplaced[0]) or whole_file,
            f"!dx.resources has no record for {counted(len(lowered.unplaced), 'resource')} that"
            " createHandle names",
            "their spaces and ranges are unknown, and their registers were not checked",
            "open the module as it was before lowering, or lower it for shader model 6.6",
            may_hide=True,
        )
    if high_level := [id for name, id in module.declarations.items() if "dx.hl." in name]:
        yield Unread(
            ir.span(high_level[0]) or whole_file,
            "this is DXC's high-level IR, which has no DXIL operations yet",
            "no use of a resource was seen",
            "write the listing with -Fc, and without -fcgl",
            may_hide=True,
        )
