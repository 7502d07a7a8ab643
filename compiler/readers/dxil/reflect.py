"""Reads a DXIL container as a program.

Only a library names its resources. The resources of any other shader are labelled by register.
"""

from collections.abc import Collection

from ...errors import InputError
from ...limits import U32
from ...model.declaration import Declaration, Origin
from ...model.heap import Heap
from ...model.options import Options
from ...model.place import Register, RegisterClass
from ...model.program import Entry, Program, Reader, usage_of
from ...model.resource_type import UNKNOWN_TYPE, ResourceKind, ResourceType
from ...model.target import DIRECTX
from ..file import InputFile, Progress, quietly
from .container import Container
from .signature import container_signature
from .tables import ContainerResource, kind_name, library_resources, shader_kind, shader_resources

_HEAP_FEATURES = {Heap.RESOURCE: 1 << 25, Heap.SAMPLER: 1 << 26}


def read_dxil(file: InputFile, options: Options, progress: Progress = quietly) -> Program:
    container = Container(file)
    parts = container.parts
    if "DXIL" in parts and "RDAT" in parts:
        resources, entries = library_resources(parts["RDAT"])
    elif "DXIL" in parts and "PSV0" in parts:
        resources = shader_resources(parts["PSV0"])
        type = shader_kind(parts["DXIL"], parts["DXIL"].word(0) >> 16)
        entries = [Entry("", type, frozenset(range(len(resources))))]
    else:
        raise InputError(file.name, _why_unreadable(parts))
    variables = {id: _declaration(file.name, id, record) for id, record in enumerate(resources)}
    features = parts["SFI0"].word(0) if "SFI0" in parts else 0
    heaps = [heap for heap, bit in _HEAP_FEATURES.items() if features & bit]
    views = {id: _heap_view(id, heap) for id, heap in enumerate(heaps, len(variables))}
    entries = entries or [Entry("", "library", frozenset())]
    usage = usage_of([entry._replace(resources=entry.resources.union(views)) for entry in entries])
    signature = container_signature(container)
    return Program(
        file=file.name,
        options=options,
        target=DIRECTX,
        compiler=None,
        reader=Reader.BINARY,
        reading="binary",
        declarations=variables | views,
        find_usage=lambda: usage,
        read_root_signatures=lambda: {entry.name: signature for entry in entries if signature},
    )


def _why_unreadable(parts: Collection[str]) -> str:
    if "SHEX" in parts or "SHDR" in parts:
        return (
            "this is FXC's bytecode, of shader model 5 or below; open the HLSL, or compile"
            " it with dxc"
        )
    if "RTS0" in parts and "DXIL" not in parts:
        return "this container holds only a root signature; pass it as --layout"
    return "this container has no shader with a table of its resources"


def _declaration(file: str, id: int, record: ContainerResource) -> Declaration:
    is_uav, is_bound = record.register_class == RegisterClass.UAV, record.lower != U32
    if is_bound and record.upper < record.lower:
        raise InputError(file, f"the range of resource {id} ends before it starts")
    name = "Texture or Buffer" if record.kind == ResourceKind.Invalid else kind_name(record.kind)
    prefix = "RW" if is_uav and not name.startswith("Feedback") else ""
    length = 1
    if is_bound:
        length = 0 if record.upper == U32 else record.upper - record.lower + 1
    return Declaration(
        id=id,
        name=record.name,
        label=record.name or str(Register(record.space, record.lower, record.register_class)),
        type=ResourceType(prefix + name, None, record.register_class, record.kind, is_uav),
        length=length,
        origin=Origin.EXPLICIT if is_bound else Origin.IMPLICIT,
        set=record.space if is_bound else None,
        binding=record.lower if is_bound else None,
        symbol=str(id),
        has_counter=record.has_counter,
    )


def _heap_view(id: int, heap: Heap) -> Declaration:
    """Return a resource that stands for all uses of a heap, which a container does not list."""
    if heap == Heap.SAMPLER:
        type = ResourceType("SamplerState", None, RegisterClass.SAMPLER)
    else:
        type = ResourceType(UNKNOWN_TYPE, None, RegisterClass.SRV)
    return Declaration(id, None, heap.value, type, 0, Origin.HEAP, None, None, heap=heap)
