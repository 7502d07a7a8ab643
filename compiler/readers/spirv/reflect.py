"""Reads a SPIR-V binary as a program: its resources, entry points and push constants."""

from collections.abc import Collection, Iterator
from functools import cache
from math import prod

from ...dataflow.graph import Dataflow
from ...limits import SPIRV_STEPS, U32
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
from .binary import COUNTER_NAME, Binary
from .constants import Constants
from .debug.declarations import find_declaration
from .debug.records import DebugInfo
from .heaps import HEAPS, HeapLoad, heap_loads
from .instructions import EXECUTION_MODELS, Decoration, Instruction, StorageClass
from .static_use import Root, StaticUse
from .types import Types

_COUNTER = ResourceType("counter", "STORAGE_BUFFER", writable=True)


def read_spirv(file: InputFile, options: Options, progress: Progress = quietly) -> Program:
    binary = Binary(file.data, file.name)
    return program_of(binary, DebugInfo(binary), options)


def program_of(binary: Binary, debug: DebugInfo, options: Options) -> Program:
    """Make a program of a binary. Its dataflow graph is built only when something asks for it."""
    constants = Constants(binary)
    types = Types(binary, constants)
    try:
        resources = [*_variables(binary, types), *_heap_views(binary, types)]
        declarations = {declaration.id: declaration for declaration, _ in resources}
        roots = {declaration.id: root for declaration, root in resources}
        _recognize_counters(binary, declarations)
        use = StaticUse(binary, roots)
        push_constants = list(_push_constants(binary, types, debug, use.reached))
        unread = list(_not_understood(binary, types, declarations.values(), use.reached))
    except (LookupError, ValueError):
        raise binary.error("a resource's type or decoration is missing or incomplete") from None
    has_calls = len(binary.functions) > 1
    is_too_long = has_calls and use.expanded_length() > binary.length + SPIRV_STEPS
    if is_too_long:
        what = f"its calls expand to more than {SPIRV_STEPS:,} instructions"
        unread.append((what, "its indices and writes are not checked"))
    if binary.has_debug_information:
        declarations = {id: _located(declared, debug) for id, declared in declarations.items()}
    entries = [
        Entry(entry.name, EXECUTION_MODELS.get(entry.model, "library"), use.resources(entry))
        for entry in binary.entry_points
    ]
    usage = usage_of(entries or [Entry("", "library", use.resources(None))], push_constants)

    def dataflow() -> Dataflow:
        from .dataflow.read import read_dataflow  # Most commands do without the graph.

        return read_dataflow(binary, constants, roots, use, debug)

    return Program(
        file=binary.file,
        options=options,
        target=SPIRV,
        compiler=None,
        reader=Reader.BINARY,
        reading="binary",
        declarations=declarations,
        find_usage=lambda: usage,
        read_dataflow=None if is_too_long else cache(dataflow),
        language=binary.language,
        sources={name: text.text for name, text in debug.texts.items()},
        notes=[f"{binary.file}: note: {what}, so {consequence}" for what, consequence in unread],
        unread=[Unread(Span(binary.file, 0), what, consequence) for what, consequence in unread],
    )


def _located(declaration: Declaration, debug: DebugInfo) -> Declaration:
    """Give a declaration its place in the source. A counter has the place of its buffer."""
    name = declaration.counter_of or declaration.name or ""
    declared = find_declaration(debug, declaration.id, name, declaration.binding)
    if declared is None:
        return declaration
    has_own_binding = declaration.asked and not declaration.is_counter
    reason = declared.binding_reason if has_own_binding else ""
    return declaration._replace(span=declared.span, binding_reason=reason)


def _variables(binary: Binary, types: Types) -> Iterator[tuple[Declaration, Root]]:
    """Yield a resource for each global variable that has a Binding decoration."""
    for id, variable in sorted(binary.variables.items()):
        decorations = binary.decorations[id]
        if Decoration.BINDING not in decorations:
            continue
        element, lengths = types.element_of(binary.contents(variable))
        count = prod(lengths) if prod(lengths) < U32 else 0
        is_block = element.op == "TypeStruct"
        storage = variable.words[0]
        descriptor = types.buffer(element, storage, id) if is_block else types.opaque(element)
        name = binary.names.get(id) or binary.names.get(element.result) or None
        declaration = Declaration(
            id=id,
            name=name,
            label=name or f"%{id}",
            type=descriptor.type,
            length=count,
            origin=Origin.EXPLICIT,
            set=decorations.get(Decoration.DESCRIPTOR_SET, [0])[0],
            binding=decorations[Decoration.BINDING][0],
            heap=heap_named(name, count),
            block=types.block(element) if is_block else None,
            is_aliased=Decoration.ALIASED in decorations,
            type_reason=descriptor.reason,
        )
        yield declaration, Root(len(lengths))


def _heap_views(binary: Binary, types: Types) -> Iterator[tuple[Declaration, Root]]:
    """Yield a resource for each type of descriptor that is taken from each heap."""
    views: dict[tuple[Heap, ResourceType, int], list[HeapLoad]] = {}
    for id in binary.variables:
        if heap := HEAPS.get(binary.built_in(id)):
            for load in heap_loads(binary, types, id):
                block = load.block.result if load.block else 0
                views.setdefault((heap, load.descriptor.type, block), []).append(load)
    for (heap, type, block), loads in views.items():
        name = binary.names.get(block) or None
        declaration = Declaration(
            id=loads[0].instruction.result,
            name=name,
            label=name or f"{heap.name.lower()}_heap[{type.hlsl}]",
            type=type,
            length=0,
            origin=Origin.HEAP,
            set=None,
            binding=None,
            heap=heap,
            in_vulkan_heap=True,
            type_reason=loads[0].descriptor.reason,
        )
        yield declaration, Root(heap_loads=[load.instruction for load in loads])


def _push_constants(
    binary: Binary, types: Types, debug: DebugInfo, used: set[int]
) -> Iterator[PushConstant]:
    for id, variable in binary.variables.items():
        if variable.words[0] == StorageClass.PUSH_CONSTANT:
            block = types.element_of(binary.contents(variable))[0].result
            first, end = types.extent(block)
            name = binary.names.get(id) or binary.names.get(block) or None
            declared = find_declaration(debug, id, name or "", None)
            span = declared.span if declared else Span(binary.file, 0)
            yield PushConstant(name, first, end - first, id in used, span)


def _not_understood(
    binary: Binary, types: Types, declarations: Collection[Declaration], reached: set[int]
) -> Iterator[tuple[str, str]]:
    """Yield each thing that the reader does not understand, with what follows from that."""
    if opcodes := dict.fromkeys(instruction.spelled for instruction in binary.unknown):
        consequence = "whatever such an instruction may name counts as used and written"
        yield f"bindscope does not know {listed(opcodes)}", consequence
    for length in dict.fromkeys(types.unevaluated):
        yield f"the array length {binary.spell(length)} cannot be worked out", "it is taken as 1"
    bound = (declaration for declaration in declarations if declaration.asked)
    if untyped := [declaration.label for declaration in bound if not declaration.type.descriptor]:
        yield f"no descriptor type is known for {listed(untyped)}", "no collision with it is seen"
    heaps = {declaration.heap for declaration in declarations if declaration.in_vulkan_heap}
    for id, variable in binary.variables.items():
        if heap := HEAPS.get(binary.built_in(id)):
            if heap not in heaps and id in binary.users:
                yield f"the use of the {heap.noun} cannot be followed", "it is not listed"
        elif id in reached and _lacks_binding(binary, variable):
            yield f"{binary.spell(id)} has no Binding decoration", "it is not listed"


def _lacks_binding(binary: Binary, variable: Instruction) -> bool:
    """Say whether a variable is a descriptor, and yet has no Binding decoration."""
    if Decoration.BINDING in binary.decorations[variable.result]:
        return False
    storage = variable.words[0]
    if storage == StorageClass.UNIFORM_CONSTANT and variable.op == "Variable":
        return binary.is_opaque(binary.contents(variable))
    return storage in (StorageClass.UNIFORM, StorageClass.STORAGE_BUFFER)


def _recognize_counters(binary: Binary, declarations: dict[int, Declaration]) -> None:
    """Mark the buffers that a decoration or a name shows to be the counters of other buffers."""
    by_name = {declaration.name: id for id, declaration in declarations.items()}
    owners: dict[int, int | None] = {}
    for id, declaration in declarations.items():
        match = COUNTER_NAME.fullmatch(declaration.name or "")
        if match and declaration.type.descriptor == "STORAGE_BUFFER":
            name = match[1] or match[2]
            owners.setdefault(id, by_name.get(name))
            declarations[id] = declaration._replace(is_counter=True, counter_of=name, type=_COUNTER)
        if counter := binary.decorations[id].get(Decoration.COUNTER_BUFFER):
            owners[counter[0]] = id
    for id, owner in owners.items():
        if id in declarations and owner is not None:
            declarations[id] = declarations[id]._replace(
                is_counter=True, counter_of=declarations[owner].name, type=_COUNTER, owner=owner
            )
