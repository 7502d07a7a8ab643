"""The resources of a SPIR-V binary from any compiler."""

import re

from ...limits import TYPE_DEPTH, U32
from ...model.binary import BinaryProgram
from ...model.declaration import Declaration, Origin
from ...model.heap import heap_named
from ...model.options import Options
from ...model.program import Entry
from ...model.resource_type import ResourceType, image_type
from ...model.target import SPIRV
from ...reach import reachable
from ..file import InputFile, Progress, quietly
from .words import Binary, Op, Words

_BUFFER_BLOCK, _NON_WRITABLE, _BINDING, _DESCRIPTOR_SET, _COUNTER_BUFFER = 3, 24, 33, 34, 5634
_UNIFORM = 2
_STAGES = dict(enumerate(("vertex", "hull", "domain", "geometry", "pixel", "compute")))
_STAGES |= dict(
    enumerate(("raygeneration", "intersection", "anyhit", "closesthit", "miss", "callable"), 5313)
)
_STAGES |= {5267: "amplification", 5268: "mesh", 5364: "amplification", 5365: "mesh"}
_COUNTER_NAME = re.compile(r"counter\.var\.(.+)|(.+)(?:\.counter|@count)")
"""DXC's name for a counter, LLVM's and glslang's."""
_COUNTER = ResourceType("counter", "STORAGE_BUFFER", writable=True)


def read_spirv(file: InputFile, options: Options, progress: Progress = quietly) -> BinaryProgram:
    binary = Binary(file.data, file.name)
    bound = {id for id in binary.variables if _BINDING in binary.decorations[id]}
    entries = [
        Entry(name, _STAGES.get(model, "library"), frozenset(_reach(binary, function) & bound))
        for model, function, name in binary.entry_points
    ]
    if not entries:
        touched = {id for ids in binary.touched.values() for id in ids}
        entries.append(Entry("", "library", frozenset(touched & bound)))
    try:
        resources = {id: _declaration(binary, id) for id in sorted(bound)}
        _tie_counters(binary, resources)
    except (KeyError, IndexError, ValueError):
        raise binary.error("a resource's type or decoration is missing or incomplete") from None
    return BinaryProgram(
        file=file.name,
        options=options,
        compiled_for=SPIRV,
        variables=resources,
        entry_points=entries,
        written=binary.written,
    )


def _reach(binary: Binary, function: int) -> set[int]:
    return reachable(function, lambda id: binary.touched.get(id, ()))


def _declaration(binary: Binary, id: int) -> Declaration:
    pointer, storage = binary.variables[id]
    type, count = binary.types[pointer][1][1], 1
    for _ in range(TYPE_DEPTH):
        opcode, operands = binary.types[type]
        if opcode not in (Op.TypeArray, Op.TypeRuntimeArray):
            break
        # A length that takes arithmetic on specialization constants counts as unbounded.
        count *= binary.constants.get(operands[1], 0) if opcode == Op.TypeArray else 0
        type = operands[0]
    else:
        raise binary.error(f"an array contains itself, or is nested more than {TYPE_DEPTH} deep")
    count = 0 if count >= U32 else count
    name = binary.names.get(id) or binary.names.get(type) or None
    decorations = binary.decorations[id]
    place = decorations.get(_DESCRIPTOR_SET, [0])[0], decorations[_BINDING][0]
    kind = (
        _buffer(binary, id, type, storage)
        if opcode == Op.TypeStruct
        else _opaque(binary, opcode, operands)
    )
    label, heap = name or f"%{id}", heap_named(name, count)
    return Declaration(id, name, label, kind, count, Origin.EXPLICIT, *place, heap=heap)


def _opaque(binary: Binary, opcode: int, operands: Words) -> ResourceType:
    if opcode == Op.TypeSampler:
        return ResourceType("SamplerState", "SAMPLER")
    if opcode == Op.TypeAccelerationStructure:
        return ResourceType("RaytracingAccelerationStructure", "ACCELERATION_STRUCTURE_KHR")
    if opcode not in (Op.TypeImage, Op.TypeSampledImage):
        return ResourceType(f"type {opcode}")
    scalar, *numbers = operands if opcode == Op.TypeImage else binary.types[operands[0]][1]
    image = image_type(_element(binary, scalar), tuple(numbers))
    if opcode == Op.TypeSampledImage and image.descriptor == "SAMPLED_IMAGE":
        return ResourceType(f"{image.hlsl} with sampler", "COMBINED_IMAGE_SAMPLER")
    return image


def _buffer(binary: Binary, variable: int, block: int, storage: int) -> ResourceType:
    if storage == _UNIFORM and _BUFFER_BLOCK not in binary.decorations[block]:
        return ResourceType("cbuffer", "UNIFORM_BUFFER")
    members = binary.types[block][1]
    locked = all(
        (at, _NON_WRITABLE) in binary.member_decorations[block] for at in range(len(members))
    )
    writable = not (locked or _NON_WRITABLE in binary.decorations[variable])
    opcode, operands = binary.types[members[0]] if len(members) == 1 else (0, [])
    shape = (
        f"StructuredBuffer<{_element(binary, operands[0])}>"
        if opcode == Op.TypeRuntimeArray
        else ""
    )
    name = f"RW{shape}" if shape and writable else shape or "buffer block"
    return ResourceType(name, "STORAGE_BUFFER", writable=writable)


def _element(binary: Binary, type: int) -> str:
    opcode, operands = binary.types[type]
    width = ""
    if opcode == Op.TypeVector:
        width = str(operands[1])
        opcode, operands = binary.types[operands[0]]
    if opcode == Op.TypeFloat:
        return {16: "half", 64: "double"}.get(operands[0], "float") + width
    if opcode == Op.TypeInt:
        bits = "" if operands[0] == 32 else f"{operands[0]}_t"
        return ("int" if operands[1] else "uint") + bits + width
    return binary.names.get(type, "struct").removeprefix("struct.")


def _tie_counters(binary: Binary, resources: dict[int, Declaration]) -> None:
    named = {resource.name: id for id, resource in resources.items()}
    owners: dict[int, int | None] = {}
    for id, resource in resources.items():
        if resource.type.descriptor == "STORAGE_BUFFER" and (
            name := _COUNTER_NAME.fullmatch(resource.name or "")
        ):
            owners.setdefault(id, named.get(name[1] or name[2]))
            resources[id] = resource._replace(
                is_counter=True, counter_of=name[1] or name[2], type=_COUNTER
            )
        if counter := binary.decorations[id].get(_COUNTER_BUFFER):
            owners[counter[0]] = id
    for id, owner in owners.items():
        if id in resources and owner is not None:
            buffer = resources[owner].name
            resources[id] = resources[id]._replace(
                is_counter=True, counter_of=buffer, type=_COUNTER, owner=owner
            )
