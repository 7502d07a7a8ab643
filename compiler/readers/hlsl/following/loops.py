"""Carries the values of variables from one turn of a loop to the next."""

from collections.abc import Sequence

from ....dataflow.node import Op
from ..parsing.builtin_types import holds_resources
from ..parsing.instances import fields_of
from ..parsing.syntax import TokenRange
from .recording import LoopEnd, LoopStart, Recording, SourceNode
from .resource_access import ResourceAccess
from .values import (
    AXES,
    UNKNOWN,
    Data,
    Elements,
    Handles,
    StructValue,
    Value,
    Vector,
    choices_in,
    data_in,
    depending_on,
    map_data,
    member,
    value_of,
)

_MOST_PARTS = 256
"""Once a loop carries this many values, the members of further structs are carried as one."""


class Carries:
    """At the top of a loop, each part of a variable is a join with what the last turn left.

    Members and components are carried separately. A part that the loop turns out not to change
    gets its old value back at the end, so that it does not seem to depend on the loop.
    """

    def __init__(self, recording: Recording, access: ResourceAccess, head: TokenRange):
        self._recording = recording
        self._access = access
        self._head = head
        self._start = LoopStart([])
        self._before: dict[SourceNode, Data] = {}
        """For each join, the value that its part had before the loop."""
        self._changed: set[SourceNode] = set()
        self._first_event = len(recording.events)
        recording.events.append(self._start)

    def at_top(self, before: Value, name: str) -> Value:
        """Return what a variable holds at the top of the loop, given what it held before."""
        match before:
            case Data():
                return self._carry(before, name)
            case Vector(components):
                pairs = zip(components, AXES, strict=False)
                return Vector(tuple(self._carry(data, f"{name}.{axis}") for data, axis in pairs))
            case StructValue(type) if len(self._before) < _MOST_PARTS and fields_of(type):
                members = {
                    field.name: self.at_top(member(before, field.name), f"{name}.{field.name}")
                    for field, _ in fields_of(type)
                }
                return StructValue(type, members)
            case Elements([only]):
                if not (isinstance(only, StructValue) and holds_resources(only.type)):
                    return Elements((self.at_top(only, name),))
        return depending_on(before, self._carry(UNKNOWN, name))

    def _carry(self, before: Data, name: str) -> Data:
        join = self._recording.add(Op.JOIN, before.sources, self._head, name)
        self._start.carries.append(join)
        join.is_loop_variable = True
        join.copies_mark = before.copies_mark
        self._before[join] = before
        return value_of(join)

    def close(self, top: Value, end: Value) -> None:
        """Feed what a variable holds at the end of a turn back into its joins."""
        self._feed_back(top, end)
        # A resource that one turn leaves in a variable may be used by the next.
        earlier = set(choices_in(top))
        if later := [choice for choice in choices_in(end) if choice not in earlier]:
            handles = self._access.handles(Handles(tuple(later)), self._head)
            self._recording.add(Op.EFFECT, handles, self._head)

    def _feed_back(self, top: Value, end: Value) -> None:
        if isinstance(top, StructValue) and isinstance(end, StructValue) and top.rest == UNKNOWN:
            for name, part in top.known.items():
                self._feed_back(part, member(end, name))
        elif isinstance(top, Vector) and isinstance(end, Vector):
            for part, left in zip(top.components, end.components, strict=False):
                self._feed_back(part, left)
        elif (
            isinstance(top, Elements)
            and isinstance(end, Elements)
            and len(top.items) == len(end.items) == 1
        ):
            self._feed_back(top.items[0], end.items[0])
        elif end != top:
            left_by_turn = data_in(end).sources
            for join in filter(self._before.__contains__, data_in(top).sources):
                self._changed.add(join)
                join.sources = [node for node in left_by_turn if node is not join]

    def after(self, value: Value) -> Value:
        """Return a value with the old data in place of each part that the loop did not change."""

        def restored(data: Data) -> Data:
            join = data.sources[0] if data.is_copy else None
            if join in self._before and join not in self._changed:
                return self._before[join]
            return data

        return map_data(value, restored)

    def end(self) -> None:
        """End the loop, and let its nodes take each unchanged part from before the loop."""
        unchanged = {
            join: before for join, before in self._before.items() if join not in self._changed
        }
        for join in unchanged:
            join.op = Op.ARITHMETIC  # It stays only where an index needs a node of its own.

        def bypassed(values: Sequence[SourceNode], is_index: bool) -> list[SourceNode]:
            nodes: list[SourceNode] = []
            for value in values:
                stays = value not in unchanged or (is_index and not unchanged[value].is_copy)
                nodes += [value] if stays else unchanged[value].sources
            return nodes

        for node in self._recording.events[self._first_event :] if unchanged else ():
            if isinstance(node, SourceNode) and node not in unchanged:
                if not unchanged.keys().isdisjoint(node.operands):
                    node.operands = bypassed(node.operands, node.op in (Op.HANDLE, Op.MARK))
                if node.sources:
                    node.sources = bypassed(node.sources, is_index=False)
        self._recording.events.append(LoopEnd())
