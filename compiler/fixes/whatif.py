"""What if: change a program, and run the passes again on the result."""

import os
from collections.abc import Sequence

from ..errors import FlagError, InputError
from ..graph.lookup import resources_named
from ..lowering.ir_changes import edit_ir
from ..model.binary import BinaryProgram
from ..model.change import Bind, Change, MarkNonUniform
from ..model.place import parse_place
from ..model.resource import Resource
from ..prose import listed
from ..readers.llvm.program import IrProgram
from ..trace import Trace
from ..tracing import trace_program


def bind_changes(traces: Sequence[Trace], requests: Sequence[str]) -> list[tuple[int, Change]]:
    """Each `--bind NAME=SET:BINDING`, for every stage that has the name."""
    changes: list[tuple[int, Change]] = []
    for request in requests:
        name, _, spelled = request.rpartition("=")
        if not name or (place := parse_place(spelled)) is None:
            raise FlagError("--bind", f"'{request}' is not NAME=SET:BINDING, with 32-bit numbers")
        named = [(at, r) for at, trace in enumerate(traces) for r in resources_named(trace, name)]
        if not named:
            known = sorted({r.label for trace in traces for r in trace.resources.values()})
            message = f"no resource is named '{name}'; there are {listed(known, 12) or 'none'}"
            raise InputError(traces[0].file, message)
        for stage, resource in named:
            if place.register_class not in (None, resource.register_class):
                message = f"{name} is a {resource.type.category}, which {spelled} cannot hold"
                raise FlagError("--bind", message)
            changes.append((stage, Bind(resource.id, place.set, place.binding)))
    return changes


def declared_alike(
    traces: Sequence[Trace], stage: int, resource: Resource
) -> list[tuple[int, int]]:
    """A resource in each stage that has it from the same line of HLSL, by stage and id."""

    def declared_at(trace: Trace, own: Resource) -> tuple[object, ...] | None:
        written = trace.program.declarations[own.id].written
        if written is None or not trace.program.is_source:
            return None
        return os.path.realpath(written.span.file), written.span.line, trace.target

    place = declared_at(traces[stage], resource)
    twins = [
        (at, own.id)
        for at, trace in enumerate(traces)
        for own in resources_named(trace, resource.label)
        if place and at != stage and declared_at(trace, own) == place
    ]
    return [(stage, resource.id), *twins]


def what_if_each(traces: Sequence[Trace], changes: Sequence[tuple[int, Change]]) -> list[Trace]:
    """Each change comes with its stage."""
    owns = ([change for at, change in changes if at == stage] for stage in range(len(traces)))
    return [what_if(trace, own) if own else trace for trace, own in zip(traces, owns, strict=True)]


def what_if(trace: Trace, changes: Sequence[Change]) -> Trace:
    program = trace.program
    absent = {id for id, own in trace.resources.items() if own.is_absent and program.is_source}
    changes = [
        own for own in changes if isinstance(own, MarkNonUniform) or own.resource not in absent
    ]
    if isinstance(program, IrProgram):
        return trace_program(edit_ir(program, trace.resources, changes))
    assert isinstance(program, BinaryProgram), "a program has IR, or else its numbers"
    return trace_program(program.changed(changes))
