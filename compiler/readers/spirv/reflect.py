"""The resources of a SPIR-V binary from any compiler."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from math import prod

from ...dataflow.graph import Dataflow
from ...limits import U32
from ...model.application import GRAPHICS
from ...model.declaration import Declaration, Origin
from ...model.heap import Heap, heap_named
from ...model.hlsl import Unread
from ...model.options import Options
from ...model.program import Entry, Program, Reader, usage_of
from ...model.push_constant import PushConstant
from ...model.resource_type import ResourceType
from ...model.span import Span
from ...model.target import SPIRV
from ...prose import listed
from ..file import InputFile, Progress, quietly
from .binary import Binary
from .constants import Constants
from .flow import base_of, is_opaque
from .heaps import HEAPS, HeapAccess, heap_accesses
from .instructions import Decoration, Instruction, Storage
from .roots import Pick, Root
from .static_use import StaticUse
from .types import Types

_STAGES = dict(enumerate((*GRAPHICS, "compute")))
_STAGES |= dict(
    enumerate(("raygeneration", "intersection", "anyhit", "closesthit", "miss", "callable"), 5313)
)
_STAGES |= {5267: "amplification", 5268: "mesh", 5364: "amplification", 5365: "mesh"}
_COUNTER_NAME = re.compile(r"counter\.var\.(.+)|(.+)(?:\.counter|@count)")
"""DXC's name for a counter, LLVM's and glslang's."""
_COUNTER = ResourceType("counter", "STORAGE_BUFFER", writable=True)


def read_spirv(file: InputFile, options: Options, progress: Progress = quietly) -> Program:
    binary = Binary(file.data, file.name)
    constants = Constants(binary)
    types = Types(binary, constants)
    try:
        found = [*_variables(binary, types), *_heap_views(binary, types)]
        resources = {declaration.id: declaration for declaration, _ in found}
        roots = {declaration.id: root for declaration, root in found}
        _tie_counters(binary, resources)
        use = StaticUse(binary, roots)
        blocks = list(_push_constants(binary, types, use.reached))
        not_understood = list(_not_understood(binary, types, resources.values(), use.reached))
    except (LookupError, ValueError):
        raise binary.error("a resource's type or decoration is missing or incomplete") from None
    entries = [
        Entry(own.name, _STAGES.get(own.model, "library"), use.resources(own))
        for own in binary.entry_points
    ]
    usage = usage_of(entries or [Entry("", "library", use.resources(None))], blocks)

    def dataflow() -> Dataflow:
        from .dataflow.read import read_dataflow  # Most commands do without the graph.

        return read_dataflow(binary, constants, roots)

    return Program(
        file=file.name,
        options=options,
        target=SPIRV,
        compiler=None,
        reader=Reader.BINARY,
        reading="binary",
        declarations={
            id: declaration._replace(type_reason=roots[id].reason)
            for id, declaration in resources.items()
        },
        find_usage=lambda: usage,
        read_dataflow=cache(dataflow),
        language=binary.language,
        notes=[
            f"{file.name}: note: {what}, so {consequence}" for what, consequence in not_understood
        ],
        unread=[Unread(Span(file.name, 0), *words) for words in not_understood],
    )


def _variables(binary: Binary, types: Types) -> Iterator[tuple[Declaration, Root]]:
    for id, variable in sorted(binary.variables.items()):
        decorations = binary.decorations[id]
        if Decoration.BINDING not in decorations:
            continue
        element, lengths = types.element_of(binary.contents(variable))
        count = prod(lengths) if prod(lengths) < U32 else 0
        is_block = element.op == "TypeStruct"
        typed = types.buffer(element, variable.words[0], id) if is_block else types.opaque(element)
        name = binary.names.get(id) or binary.names.get(element.result) or None
        declaration = Declaration(
            id=id,
            name=name,
            label=name or f"%{id}",
            type=typed.type,
            length=count,
            origin=Origin.EXPLICIT,
            set=decorations.get(Decoration.DESCRIPTOR_SET, [0])[0],
            binding=decorations[Decoration.BINDING][0],
            heap=heap_named(name, count),
            block=types.block(element) if is_block else None,
            is_aliased=Decoration.ALIASED in decorations,
        )
        yield declaration, Root(typed.reason, len(lengths))


def _heap_views(binary: Binary, types: Types) -> Iterator[tuple[Declaration, Root]]:
    """One for each type that is taken from each heap."""
    views: dict[tuple[Heap, ResourceType, int], list[HeapAccess]] = {}
    for id in binary.variables:
        if heap := HEAPS.get(binary.built_in(id)):
            for access in heap_accesses(binary, types, id):
                block = access.block.result if access.block else 0
                views.setdefault((heap, access.typed.type, block), []).append(access)
    for (heap, type, block), accesses in views.items():
        id, name = accesses[0].instruction.result, binary.names.get(block) or None
        label = name or f"{heap.name.lower()}_heap[{type.hlsl}]"
        declaration = Declaration(
            id, name, label, type, 0, Origin.HEAP, None, None, heap=heap, in_vulkan_heap=True
        )
        picks = [
            Pick(own.instruction, own.pointer, base_of(binary, own.pointer)[1]) for own in accesses
        ]
        yield declaration, Root(accesses[0].typed.reason, heap_picks=picks)


def _push_constants(binary: Binary, types: Types, used: set[int]) -> Iterator[PushConstant]:
    for id, variable in binary.variables.items():
        if variable.words[0] == Storage.PUSH_CONSTANT:
            block = types.element_of(binary.contents(variable))[0].result
            first, end = types.extent(block)
            name = binary.names.get(id) or binary.names.get(block) or None
            yield PushConstant(name, first, end - first, id in used, Span(binary.file, 0))


def _not_understood(
    binary: Binary, types: Types, resources: Collection[Declaration], reached: set[int]
) -> Iterator[tuple[str, str]]:
    """What is not understood, each with what follows from that."""
    if opcodes := dict.fromkeys(own.spelled for own in binary.unknown):
        consequence = "whatever such an instruction may name counts as used and written"
        yield f"bindscope does not know {listed(opcodes)}", consequence
    for length in dict.fromkeys(types.unevaluated):
        yield f"the array length {binary.spell(length)} cannot be worked out", "it is taken as 1"
    if unknown := [own.label for own in resources if own.asked and not own.type.descriptor]:
        yield f"no descriptor type is known for {listed(unknown)}", "no collision with it is seen"
    heaps = {own.heap for own in resources if own.in_vulkan_heap}
    for id, variable in binary.variables.items():
        if heap := HEAPS.get(binary.built_in(id)):
            if heap not in heaps and id in binary.users:
                yield f"the use of the {heap.noun} cannot be followed", "it is not listed"
        elif id in reached and _lacks_binding(binary, variable):
            yield f"{binary.spell(id)} has no Binding decoration", "it is not listed"


def _lacks_binding(binary: Binary, variable: Instruction) -> bool:
    if Decoration.BINDING in binary.decorations[variable.result]:
        return False
    storage = variable.words[0]
    if storage == Storage.UNIFORM_CONSTANT and variable.op == "Variable":
        return is_opaque(binary, binary.contents(variable))
    return storage in (Storage.UNIFORM, Storage.STORAGE_BUFFER)


def _tie_counters(binary: Binary, resources: dict[int, Declaration]) -> None:
    named = {resource.name: id for id, resource in resources.items()}
    owners: dict[int, int | None] = {}
    for id, resource in resources.items():
        match = _COUNTER_NAME.fullmatch(resource.name or "")
        if match and resource.type.descriptor == "STORAGE_BUFFER":
            name = match[1] or match[2]
            owners.setdefault(id, named.get(name))
            resources[id] = resource._replace(is_counter=True, counter_of=name, type=_COUNTER)
        if counter := binary.decorations[id].get(Decoration.COUNTER_BUFFER):
            owners[counter[0]] = id
    for id, owner in owners.items():
        if id in resources and owner is not None:
            buffer = resources[owner].name
            resources[id] = resources[id]._replace(
                is_counter=True, counter_of=buffer, type=_COUNTER, owner=owner
            )
