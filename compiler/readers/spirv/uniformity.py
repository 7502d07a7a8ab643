"""Whether a value of a binary is known to differ within a workgroup or draw, and from where.

The search runs back from the value. It tells the members of a composite apart, and the calls of a
function, and follows a local variable only to the stores that reach the load.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ...reach import reachable
from .binary import Binary
from .constants import Constants
from .control import Control, Writer
from .flow import base_of
from .instructions import UNKNOWN, VARIABLES, Decoration, Instruction, Storage
from .locals import Members, covers, overlap

_UNIFORM_BUILT_INS = {14, 24, 25, 26, 36, 38, 4424, 4425, 4426, 4438, 4440, 5320}
"""PatchVertices, the workgroup's ID and sizes, the subgroup's size and count, the draw's base
vertex, base instance and index, the device, the view, and a launch's size."""
_THREAD_IDS = {27, 28}
_THREAD_INDEX = 29
_INSTANCE_INDEX = 43
_WORKGROUP_SIZE = 25
_LOCAL_SIZE, _LOCAL_SIZE_ID = 17, 38
_PER_LANE = (
    Storage.INPUT,
    Storage.HIT_ATTRIBUTE,
    Storage.INCOMING_RAY_PAYLOAD,
    Storage.INCOMING_CALLABLE_DATA,
)
_LOCAL = (Storage.FUNCTION, Storage.PRIVATE, Storage.OUTPUT)
_ACROSS_LANES = ("Group", "Subgroup")
_SCANNABLE = re.compile(r"Group\w*(?:Add|Mul|Min|Max|And|Or|(?<!Shuffle)Xor|BitCount)")
_FROM_A_NEIGHBOUR = re.compile("Shuffle(?:Xor|Up|Down)|Quad|Rotate")
_LONGEST_PATH = 500
_DEEPEST = 4
"""How many members, and how many calls, the search keeps apart."""


class _Node(NamedTuple):
    id: int
    members: Members = ()
    calls: tuple[int, ...] = ()
    """The results of the calls that the search has gone into."""
    reader: int = 0
    """If it is set, `id` is a pointer, and the node is its memory at this point of the code."""


class Uniformity:
    """`instanced` is whether a draw has several instances. `producer` is the stage before."""

    def __init__(
        self, binary: Binary, constants: Constants, instanced: bool, producer: "Uniformity | None"
    ):
        self._binary, self._constants = binary, constants
        self.instanced, self._producer = instanced, producer
        self._control = Control(binary)
        self._uniform: set[_Node] = set()
        self._origins: dict[_Node, _Node | None] = {}
        """What is known to vary, with the node that it has that from."""
        self._sizes: dict[int, list[list[int | None]]] = {}

    def path_to(self, value: int) -> list[Instruction]:
        """A way from a source of variation to the value; empty if none is known."""
        return self._search(_Node(value))

    def _search(self, start: _Node) -> list[Instruction]:
        user_of: dict[_Node, _Node | None] = {start: None}
        queue = [start]
        for node in queue:
            instruction = self._binary.definitions.get(node.id)
            if instruction is None or node in self._uniform:
                continue
            if node in self._origins or self._is_source(instruction, node):
                self._origins.setdefault(node, None)
                while user := user_of[node]:
                    self._origins[user], node = node, user
                return self._path(start)
            for source in self._sources(instruction, node):
                source = source._replace(members=source.members[:_DEEPEST])
                if source not in user_of:
                    user_of[source] = node
                    queue.append(source)
        self._uniform.update(user_of)
        return []

    def _path(self, end: _Node) -> list[Instruction]:
        """Of a very long one, the part at the value's end."""
        path = [end]
        while len(path) <= _LONGEST_PATH and (origin := self._origins[path[-1]]):
            path.append(origin)
        ids = dict.fromkeys(node.id for node in path)
        return [self._binary.definitions[id] for id in reversed(ids)]

    def _is_source(self, instruction: Instruction, node: _Node) -> bool:
        op = instruction.op
        if op in VARIABLES:
            return bool(node.reader) and self._is_per_lane(instruction, node)
        if _SCANNABLE.match(op):
            return any(instruction.words[1:2])  # All but a reduction.
        return op == "GroupNonUniformElect" or (op.startswith("Atomic") and op != "AtomicLoad")

    def _is_per_lane(self, variable: Instruction, node: _Node) -> bool:
        if not variable.words or variable.words[0] not in _PER_LANE:
            return False
        built_in = self._binary.built_in(variable.result)
        if built_in == _INSTANCE_INDEX:
            return self.instanced
        if built_in is None and self._producer:
            return self._producer.output_varies(_slot(self._binary, variable.result), node.members)
        if built_in not in (*_THREAD_IDS, _THREAD_INDEX):
            return built_in not in _UNIFORM_BUILT_INS
        axis = node.members[0] if node.members and built_in in _THREAD_IDS else None
        function = self._control.function_at(node.reader)
        if function not in self._sizes:
            self._sizes[function] = list(self._workgroups(function))
        sizes = self._sizes[function]
        widths = [
            own for size in sizes for own in (size if axis is None else size[axis : axis + 1])
        ]
        return not widths or any(width != 1 for width in widths)

    def output_varies(self, slot: tuple[int, ...], members: Members) -> bool:
        """An output that cannot be found is taken to, as any input is."""
        binary = self._binary
        exit = Control.exit_of(binary.entry_points[0].function)
        for id, variable in binary.variables.items():
            if slot and variable.words[0] == Storage.OUTPUT and _slot(binary, id) == slot:
                return bool(self._search(_Node(id, members, (), exit)))
        return True

    def _workgroups(self, function: int) -> Iterator[list[int | None]]:
        """The size for each entry point that calls a function. None is open to specialization."""
        binary, literal = self._binary, self._constants.literal
        if self._size_constant:
            yield [literal(own) for own in self._size_constant.words]
            return
        callers = reachable(function, lambda id: [call.function for call in binary.calls_of(id)])
        for caller in callers:
            yield list(binary.modes.get((caller, _LOCAL_SIZE), ()))
            yield [literal(id) for id in binary.modes.get((caller, _LOCAL_SIZE_ID), ())]

    @cached_property
    def _size_constant(self) -> Instruction | None:
        """The built-in WorkgroupSize, which overrides every entry point's own."""
        binary = self._binary
        given = [id for id in list(binary.decorations) if binary.built_in(id) == _WORKGROUP_SIZE]
        constants = (id for id in given if "ConstantComposite" in binary.op(id))
        return next((binary.definitions[id] for id in constants), None)

    def _sources(self, instruction: Instruction, node: _Node) -> Iterator[_Node]:
        binary, op, ids = self._binary, instruction.op, instruction.ids
        _, members, calls, reader = node
        if reader:
            yield from self._contents(instruction, node)
        elif op == "FunctionParameter":
            yield from self._arguments(instruction, node)
        elif op == "Load" and ids:
            yield _Node(ids[0], members, calls, instruction.at)
        elif op == "CompositeExtract" and ids:
            yield _Node(ids[0], (*instruction.words[1:], *members), calls)
        elif op == "CompositeInsert" and len(ids) == 2:
            place = tuple(instruction.words[2:])
            if overlap(place, members):
                yield _Node(ids[0], members[len(place) :], calls)
            if members[: len(place)] != place:
                yield _Node(ids[1], members, calls)
        elif (part := self._part(instruction, members)) is not None:
            yield part._replace(calls=calls)
        elif op == "FunctionCall" and ids:
            inside = (*calls, instruction.result)[-_DEEPEST:]
            returns = (own for own in binary.functions.get(ids[0], ()) if own.op == "ReturnValue")
            yield from (_Node(id, members, inside) for own in returns for id in own.ids)
        elif op.startswith(_ACROSS_LANES) and not _FROM_A_NEIGHBOUR.search(op):
            return
        elif op != UNKNOWN and op not in VARIABLES:
            # Where an operand has the result's shape, each member comes from the same member.
            by_member = not op.startswith(("ExtInst", "Image", "Matrix", "Vector", "Composite"))
            for id in ids:
                alike = by_member and self._width(id) == self._width(instruction.result)
                yield _Node(id, members if alike else (), calls)

    def _width(self, value: int) -> object:
        """Equal for vectors of one length, and for other values of one type."""
        definitions = self._binary.definitions
        type = definitions.get(definitions[value].type) if value in definitions else None
        return tuple(type.words[1:]) if type and type.op == "TypeVector" else type and type.result

    def _part(self, instruction: Instruction, members: Members) -> _Node | None:
        """The operand that one member of a constructed or shuffled composite is."""
        ids, words = instruction.ids, instruction.words
        if not members or (at := members[0]) is None:
            return None
        width = self._width(instruction.result)
        if instruction.op == "CompositeConstruct" and at < len(ids):
            is_spliced = isinstance(width, tuple) and width != (len(ids),)
            return None if is_spliced else _Node(ids[at], members[1:])
        if instruction.op == "VectorShuffle" and at + 2 < len(words):
            first, component = self._width(ids[0]), words[at + 2]
            if isinstance(first, tuple) and first and component >= first[0]:
                return _Node(ids[1], (component - first[0],))
            return _Node(ids[0], (component,))
        return None

    def _arguments(self, parameter: Instruction, node: _Node) -> Iterator[_Node]:
        binary = self._binary
        parameters = binary.parameters.get(parameter.function, [])
        if parameter.result not in parameters:
            return
        at = parameters.index(parameter.result) + 1
        for call in binary.calls_of(parameter.function):
            if not node.calls or node.calls[-1] == call.result:
                reader = call.at if node.reader else 0
                for id in call.ids[at : at + 1]:
                    yield _Node(id, node.members, node.calls[:-1], reader)

    def _contents(self, pointer: Instruction, node: _Node) -> Iterator[_Node]:
        """What may be in memory: it depends on the address, and on what was stored."""
        base, indices = base_of(self._binary, pointer.result)
        if base != pointer.result:
            yield from (_Node(index, (), node.calls) for index in indices)
            yield node._replace(id=base, members=(*self._members(indices), *node.members))
        elif pointer.op == "FunctionParameter" or _is_local(pointer):
            yield from self._earlier(pointer, node)
        else:
            yield _Node(pointer.result, (), node.calls)

    def _members(self, indices: list[int]) -> Members:
        return tuple(map(self._constants.literal, indices))

    def _earlier(self, variable: Instruction, node: _Node) -> Iterator[_Node]:
        """One step back from a point: to the last store in its block, or to the blocks before."""
        control = self._control
        writers = control.writers.get(node.id, [])
        if len(writers) <= 1 and variable.op in VARIABLES:  # Then the way to it is no matter.
            calls = node.calls if variable.function else ()
            yield from self._all_stored(writers, node._replace(calls=calls))
        elif last := control.last_writers(node.id, node.reader):
            effects = [self._stored(writer, node) for writer in last]
            yield from (stored for stored, _ in effects if stored)
            if not any(replaces for _, replaces in effects):
                yield node._replace(reader=last[0].instruction.at)
        elif (points := control.predecessors(node.reader)) is not None:
            yield from (node._replace(reader=point) for point in points)
        elif variable.op == "FunctionParameter":
            yield from self._arguments(variable, node)
        elif not variable.function:  # Other functions may have written a global.
            function = control.function_at(node.reader)
            others = [own for own in writers if own.instruction.function != function]
            yield from self._all_stored(others, node._replace(calls=()))

    def _all_stored(self, writers: list[Writer], node: _Node) -> Iterator[_Node]:
        return filter(None, (self._stored(writer, node)[0] for writer in writers))

    def _stored(self, writer: Writer, node: _Node) -> tuple[_Node | None, bool]:
        """What a writer puts into the node's member, and whether it replaces all of that."""
        instruction, operand = writer
        ids = instruction.ids
        place = self._members(base_of(self._binary, ids[operand])[1])
        if not overlap(place, node.members):
            return None, False
        members = node.members[len(place) :]
        if instruction.op == "FunctionCall":
            # The parameter leads back here, and on to the earlier stores, if it may be left alone.
            parameter = self._binary.parameters[ids[0]][operand - 1]
            inside = (*node.calls, instruction.result)[-_DEEPEST:]
            stored = _Node(parameter, members, inside, Control.exit_of(ids[0]))
        else:
            reader = 0 if instruction.op == "Store" else instruction.at
            stored = _Node(ids[1], members, node.calls, reader)
        return stored, covers(place, node.members)


def _is_local(variable: Instruction) -> bool:
    return variable.op in VARIABLES and bool(variable.words) and variable.words[0] in _LOCAL


def _slot(binary: Binary, variable: int) -> tuple[int, ...]:
    """The location and component by which an input meets an output; empty if it has none."""
    decorations = binary.decorations[variable]
    location = decorations.get(Decoration.LOCATION)
    return (*location, *decorations.get(Decoration.COMPONENT, (0,))) if location else ()
