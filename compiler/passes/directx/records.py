"""`DXILResourceAnalysis`: the resource records, their IDs and their counters' directions."""

from collections.abc import Mapping
from typing import NamedTuple

from ...bindings.handle_types import REGISTER_LETTERS
from ...bindings.intrinsics import Handle
from ...bindings.shader import Shader
from ...ir.calls import integer, parse_call, value_of
from ...limits import U32
from ..step import Placement

CLASSES = list(REGISTER_LETTERS)


class Record:
    def __init__(self, first: Handle, place: Placement | None):
        self.first = first
        self.place = place
        """None for a descriptor of a heap."""
        self.id: int | None = None
        self.increments: list[int] = []
        self.decrements: list[int] = []

    @property
    def has_counter(self) -> bool:
        return bool(self.increments or self.decrements)


class Records(NamedTuple):
    ordered: list[Record]
    of_handle: dict[int, Record]


def find_records(shader: Shader, handles: list[Handle], places: Mapping[int, Placement]) -> Records:
    """A handle that has neither a place nor a heap is left out."""
    found: dict[tuple[object, ...], Record] = {}
    of_handle: dict[int, Record] = {}
    for handle in handles:
        place = places.get(shader.group_of[handle.id].id)
        if place:
            key: tuple[object, ...] = (place.set, place.binding, handle.count, handle.name)
        elif handle.origin == "heap":
            key = (shader.operand(handle, "index"), handle.value("index"))
        else:
            continue
        of_handle[handle.id] = found.setdefault((*key, handle.ir_type.text), Record(handle, place))
    ordered = sorted(found.values(), key=_rank)
    ids = dict.fromkeys(CLASSES, 0)
    for record in ordered:
        if record.place:
            record.id = ids[record.first.type.category]
            ids[record.first.type.category] += 1
    for id in shader.flow.calls_to("updatecounter"):
        call = parse_call(shader.module.statements[id])
        if call and len(call.arguments) == 2 and (delta := integer(value_of(call.arguments[1]))):
            buffer = shader.module.resolve(value_of(call.arguments[0]), id)
            for origin in shader.flow.origins(buffer, strict=True):
                if counted := of_handle.get(origin.id):
                    (counted.decrements if delta & 0x80 else counted.increments).append(id)
    return Records(ordered, of_handle)


def _rank(record: Record) -> tuple[int, ...]:
    type, place = record.first.type, record.place
    where = (place.set, place.binding) if place else (U32 + 1, 0)
    return CLASSES.index(type.category), *where, record.first.count or U32, type.kind
