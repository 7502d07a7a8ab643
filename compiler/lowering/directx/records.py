"""Finds the resource records, their IDs and their counters' directions (`DXILResourceAnalysis`)."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from ...ir.analysis.intrinsics import Handle
from ...ir.analysis.shader import Shader
from ...limits import U32
from ...model.declaration import Origin
from ...model.place import Place


class ResourceRecord:
    """One resource of DXIL's table, which all handles of one binding and type share."""

    def __init__(self, first: Handle, place: Place | None):
        self.first = first
        self.place = place
        """The registers of the record, or None for a descriptor from a heap."""
        self.id: int | None = None
        self.increments: list[int] = []
        self.decrements: list[int] = []

    @property
    def has_counter(self) -> bool:
        return bool(self.increments or self.decrements)


class Records(NamedTuple):
    ordered: list[ResourceRecord]
    of_handle: dict[int, ResourceRecord]


def find_records(shader: Shader, places: Mapping[int, Place]) -> Records:
    """Return the records. A handle that has neither a place nor a heap gets none."""
    records: dict[tuple[object, ...], ResourceRecord] = {}
    of_handle: dict[int, ResourceRecord] = {}
    for handle in shader.active:
        place = places.get(shader.group_of[handle.id].id)
        if place:
            key: tuple[object, ...] = (place.set, place.binding, handle.count, handle.name)
        elif handle.origin == Origin.HEAP:
            key = (shader.operand(handle, "index"), handle.value("index"))
        else:
            continue
        of_handle[handle.id] = records.setdefault(
            (*key, handle.ir_type.text), ResourceRecord(handle, place)
        )
    ordered = sorted(records.values(), key=_rank)
    ids: dict[str, int] = defaultdict(int)
    for record in ordered:
        if record.place:
            record.id = ids[record.first.type.category]
            ids[record.first.type.category] += 1
    for id, _, buffer, delta in shader.flow.counter_updates:
        for origin in shader.flow.origins(buffer, strict=True):
            if delta and (counted := of_handle.get(origin.id)):
                (counted.decrements if delta < 0 else counted.increments).append(id)
    return Records(ordered, of_handle)


def _rank(record: ResourceRecord) -> tuple[int, ...]:
    """Return the key by which LLVM sorts the records, and so gives them their IDs."""
    type, place = record.first.type, record.place
    where = (place.set, place.binding) if place else (U32 + 1, 0)
    assert type.register_class, "every resource of DirectX has a class"
    return type.register_class.number, *where, record.first.count or U32, type.kind
