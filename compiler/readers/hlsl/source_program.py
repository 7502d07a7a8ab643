"""Adds to a program what only its HLSL can say, whether its IR is clang's or an outline."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial

from ...ir.analysis.handle_types import handle_type
from ...ir.types import first_type
from ...model.application import Application
from ...model.declaration import Declaration, Origin
from ...model.heap import Heap
from ...model.hlsl import Hlsl, Variable
from ...model.options import Options
from ...model.program import Program
from ...model.target import SPIRV, Target
from ...prose import listed
from .outline import Outline
from .writing.types import TypeWriter

_ABSENT = 1 << 40
"""The first id for a resource that has no call. No statement has an id so high."""


def with_source(program: Program, hlsl: Hlsl, outline: Outline | None) -> Program:
    """Return the program with its HLSL's text, unread parts and root signatures added."""
    files = outline.source.files if outline else ()
    read_root_signatures = program.read_root_signatures
    if hlsl.root_signatures and program.target != SPIRV:
        read_root_signatures = cache(partial(_root_signatures, hlsl))
    return replace(
        program,
        sources={file.name: file.text for file in files} or {program.file: hlsl.text},
        unread=hlsl.unread,
        read_root_signatures=read_root_signatures,
    )


def _root_signatures(hlsl: Hlsl) -> Mapping[str, Application]:
    return {name: read() for name, read in hlsl.root_signatures.items()}


def notes_on_options(file: str, options: Options, target: Target, hlsl: Hlsl) -> list[str]:
    """Return a note if the options are probably not what the user means for this shader."""
    if flags := listed(options.dxc.not_modelled):
        return [f"{file}: note: ignored {flags}, which can change what is used"]
    if options.compiler or options.triple or target != SPIRV:
        return []
    if hlsl.root_signatures:
        return [f"{file}: note: its root signature is checked only for DirectX; add --compiler dxc"]
    advice = "these are LLVM's rules for SPIR-V; for DXC's DXIL, add --compiler dxc"
    return [f"{file}: note: {advice}"] if options.dxc.is_pasted else []


def unused_heap_handles(outline: Outline, target: Target) -> Iterator[Declaration]:
    """Yield a declaration for each type that is taken from a heap and never used."""
    functions = [*outline.entries, *outline.kept_functions]
    taken = {
        (node.declared, node.type): node
        for followed in functions
        for node in followed.nodes
        if isinstance(node.declared, Heap) and node.hlsl_type
    }
    if not taken:
        return
    used = {(node.declared, node.type) for followed in functions for node in followed.needed}
    types = TypeWriter(target, outline.options.dxc)
    unused = (node for key, node in taken.items() if key not in used)
    for id, node in enumerate(unused, _ABSENT + len(outline.globals.resources)):
        type = handle_type(first_type(types.handle(node.hlsl_type)))
        yield Declaration(
            id=id,
            name=None,
            label=node.name or f"{node.declared}<{node.type}>",
            type=type._replace(hlsl=node.type, ir=None),
            length=1,
            origin=Origin.HEAP,
            set=None,
            binding=None,
            span=node.span,
        )


def absent_resources(
    outline: Outline, called: Container[Variable | None], target: Target
) -> Iterator[Declaration]:
    """Yield the resources that are declared, and for which the compiler makes no call."""
    types = TypeWriter(target, outline.options.dxc)
    for number, resource in enumerate(outline.globals.resources):
        if (variable := resource.variable) not in called:
            element = resource.type._replace(lengths=())
            type = handle_type(first_type(types.handle(element, resource)))
            is_explicit = variable.annotations.names_a_place(target)
            yield Declaration(
                id=_ABSENT + number,
                name=variable.name,
                label=variable.name,
                type=type._replace(hlsl=variable.type, ir=None),
                length=resource.length,
                origin=Origin.EXPLICIT if is_explicit else Origin.IMPLICIT,
                set=None,
                binding=None,
                written=variable,
                span=variable.span,
            )
    yield from unused_heap_handles(outline, target)
