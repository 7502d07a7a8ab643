"""Records the taking of handles, and the reads and writes through them."""

from collections.abc import Iterable, Sequence
from functools import partial

from ....dataflow.node import Op
from ....model.heap import COUNTER_SUFFIX, Heap
from ..parsing.builtin_types import holds_resources, resource_class
from ..parsing.instances import fields_of
from ..parsing.symbols import VariableSymbol
from ..parsing.syntax import TokenRange
from ..parsing.types import HlslType
from ..resources import Global, Globals
from .recording import Recording, SourceNode
from .values import (
    UNKNOWN,
    Data,
    Elements,
    Handles,
    StructValue,
    SubArray,
    Value,
    choices_in,
    data_in,
    join,
    leaves,
    map_data,
    shaped,
    value_of,
)
from .written_index import Subscript, has_mark

_COUNTS = {"IncrementCounter": 1, "DecrementCounter": -1, "Append": 1, "Consume": -1}
_QUERIES = ("GetDimensions", "GetSamplePosition")
_SAMPLES = ("Sample", "Gather", "CalculateLevelOfDetail")


class ResourceAccess:
    def __init__(self, recording: Recording, globals: Globals):
        self._recording = recording
        self._globals = globals
        self._single_handles: dict[Global, SourceNode] = {}
        self._counters: dict[SourceNode, SourceNode] = {}

    def uniform(self, symbol: VariableSymbol, written: TokenRange) -> Value:
        """Return the value of a global that the application supplies, for one use of its name."""
        data = UNKNOWN
        if buffer := self._globals.buffer_of.get(symbol):
            read = self._recording.add(Op.READ, [self._single_handle(buffer)], written)
            read.path, data = f".{symbol.name}", value_of(read)
        elif (symbol, "") not in self._globals.by_path:
            constant = self._recording.add(Op.INPUT, (), written)
            constant.declared, data = symbol, value_of(constant)
        return self._global_part(symbol, symbol.type, "", data)

    def _global_part(self, symbol: VariableSymbol, type: HlslType, path: str, data: Data) -> Value:
        """Return the value of the part of a global that `path` names.

        A global struct may hold both resources and data.
        """
        if resource := self._globals.by_path.get((symbol, path)):
            return Handles((SubArray(resource) if type.lengths else self._single_handle(resource),))
        if resource_class(type):  # A push constant or shader record, written as a ConstantBuffer.
            return shaped(data, type.contents) if type.contents else data
        if not holds_resources(type):
            return shaped(data, type)
        part = partial(self._global_part, symbol, data=Data(data.sources))
        if type.lengths:
            items = (part(type.element, f"{path}.{index}") for index in range(type.lengths[0]))
            return Elements(tuple(items))
        members = {
            field.name: part(field_type, f"{path}.{field.name}")
            for field, field_type in fields_of(type)
        }
        return StructValue(type, members, data)

    def _single_handle(self, resource: Global) -> SourceNode:
        """Return the one handle of a resource that is not an array."""
        if resource not in self._single_handles:
            handle = self._recording.declare(Op.HANDLE, resource.symbol, resource.variable.name)
            handle.declared, handle.hlsl_type = resource, resource.type
            handle.frame = handle.frame.entry
            self._single_handles[resource] = handle
        return self._single_handles[resource]

    def _element_handle(self, array: SubArray, written: TokenRange) -> SourceNode:
        handle = self._lookup(array.declared, array.indices, array.subscripts, written)
        handle.hlsl_type = array.declared.type._replace(lengths=())
        handle.number = _flat_index(array.indices, array.declared.type.lengths)
        return handle

    def from_heap(
        self, heap: Heap, index: Value, subscript: Subscript, written: TokenRange
    ) -> Handles:
        operand = self.operand(index, subscript.expression.written)
        handle = self._lookup(heap, [operand], [subscript], written)
        handle.number = _flat_index([operand], [0])
        return Handles((handle,))

    def _lookup(
        self,
        declared: Global | Heap,
        indices: Sequence[SourceNode],
        subscripts: Sequence[Subscript],
        written: TokenRange,
    ) -> SourceNode:
        """Record the taking of one descriptor from an array or a heap."""
        handle = self._recording.add(Op.HANDLE, indices, written)
        handle.declared, handle.subscripts, handle.is_element = declared, subscripts, True
        handle.has_mark_in_brackets = any(
            has_mark(subscript.expression) for subscript in subscripts
        )
        return handle

    def operand(self, value: Value, written: TokenRange) -> SourceNode:
        """Return one node for the value of the expression at `written`."""
        data = self.data(value, written)
        if data.position is not None:
            return self._recording.constant(data.position, written)
        if data.is_copy:
            return data.sources[0]
        node = self._recording.add(Op.ARITHMETIC, data.sources, written)
        node.copies_mark = data.copies_mark
        return node

    def handles(self, value: Value, written: TokenRange) -> list[SourceNode]:
        """Return every handle in a value. A whole array stands for any of its elements."""
        handles = []
        for choice in choices_in(value):
            if isinstance(choice, SubArray):
                any_index = self._recording.add(Op.JOIN, (), written, "index")
                missing = len(choice.declared.type.lengths) - len(choice.indices)
                indices = (*choice.indices, *[any_index] * missing)
                choice = self._element_handle(choice._replace(indices=indices), written)
            handles.append(choice)
        return handles

    def data(self, value: Value, written: TokenRange) -> Data:
        """Return a value as plain data. A resource that is used as data is thereby read."""
        if isinstance(value, Data):
            return value
        if not (handles := self.handles(value, written)):
            return data_in(value)
        read = value_of(self._recording.add(Op.READ, handles, written))
        return join([others, read]) if (others := data_in(value)).sources else read

    def operands(self, values: Iterable[Value], written: TokenRange) -> list[SourceNode]:
        """Return the operands for an operation that takes resources as they are, handles first."""
        whole = Elements(tuple(values))
        return [*self.handles(whole, written), *data_in(whole).sources]

    def subscript(
        self, resource: Handles, index: Value, subscript: Subscript, written: TokenRange
    ) -> Value:
        """Return an element of an array of resources, or else of a resource's contents."""
        arrays = [choice for choice in resource.choices if isinstance(choice, SubArray)]
        if not arrays:
            return self.read(resource, [index], written)
        operand = self.operand(index, subscript.expression.written)
        choices: list[SourceNode | SubArray] = []
        for declared, indices, subscripts in arrays:
            array = SubArray(declared, (*indices, operand), (*subscripts, subscript))
            is_complete = len(array.indices) == len(declared.type.lengths)
            choices.append(self._element_handle(array, written) if is_complete else array)
        return Handles(tuple(choices), resource.condition)

    def read(
        self, resource: Handles, arguments: Sequence[Value], written: TokenRange, op: Op = Op.READ
    ) -> Value:
        node = self._recording.add(op, self.operands([resource, *arguments], written), written)
        type = node.operands[0].hlsl_type
        contents = type.contents if type and op is Op.READ else None
        return shaped(value_of(node), contents) if contents else value_of(node)

    def narrowed(
        self, whole: Value, part: Value, step: str, index: Data, written: TokenRange
    ) -> Value:
        """If `whole` has only just been read from a resource, read the member `part` in its place.

        So `Frame.camera.position` is one read, of that member, where that expression is written.
        """
        data, *others = leaves(whole)
        if others or not isinstance(data, Data) or not data.is_copy:
            return part
        (read,) = data.sources
        is_push_constant = isinstance(read.declared, VariableSymbol)
        if read.variable or not (read.op is Op.READ or is_push_constant):
            return part
        node = self._recording.add(read.op, (*read.operands, *index.sources), written)
        node.declared, node.path = read.declared, read.path + step
        return map_data(part, lambda _: value_of(node))

    def write(
        self, resource: Handles, arguments: Sequence[Value], written: TokenRange, op: Op = Op.WRITE
    ) -> SourceNode:
        return self._recording.add(op, self.operands([resource, *arguments], written), written)

    def method(
        self, resource: Handles, name: str, arguments: Sequence[Value], written: TokenRange
    ) -> Value:
        """Record what a resource's method does, and return its result."""
        if name in _COUNTS:
            slot = self._count(resource, _COUNTS[name], written)
            if name == "Append":
                return value_of(self.write(resource, [slot, *arguments], written))
            return self.read(resource, [slot], written) if name == "Consume" else slot
        if name.startswith("Interlocked"):
            return value_of(self.write(resource, arguments, written, Op.ATOMIC))
        if name.startswith(("Store", "Write")):
            return value_of(self.write(resource, arguments, written))
        if name in _QUERIES:
            return self.read(resource, arguments[:1], written, Op.QUERY)
        op = Op.SAMPLE if name.startswith(_SAMPLES) else Op.READ
        return self.read(resource, arguments, written, op)

    def _count(self, buffer: Handles, delta: int, written: TokenRange) -> Data:
        """Record that a buffer's counter moves by `delta`, and return the slot that it gives."""
        if buffer.condition.sources:
            self._recording.add(Op.EFFECT, buffer.condition.sources, written)
        slots = []
        for handle in self.handles(buffer, written):
            slot = self._recording.add(Op.COUNT, [self._counter(handle, written)], written)
            slot.number = delta
            slots.append(value_of(slot))
        return slots[0] if len(slots) == 1 else join(slots)

    def _counter(self, handle: SourceNode, written: TokenRange) -> SourceNode:
        if handle not in self._counters:
            name = handle.variable and handle.variable + COUNTER_SUFFIX
            counter = self._recording.add(Op.COUNTER, [handle], written, name)
            counter.is_declaration = True
            self._counters[handle] = counter
        return self._counters[handle]


def _flat_index(indices: Sequence[SourceNode], lengths: Sequence[int]) -> int | None:
    """Return the index of an element if it is constant. To the API, an array of arrays is flat."""
    flat = 0
    for index, length in zip(indices, lengths, strict=False):
        if index.op is not Op.CONSTANT or index.number is None:
            return None
        flat = flat * length + index.number
    return flat
