"""Resources as values: taking their handles, reading and writing through them."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import filterfalse

from ....model.heap import Heap
from ..parsing.builtin_types import holds_resources, is_whole_number, resource_class
from ..parsing.symbols import UNBOUNDED, HlslType, VariableSymbol
from ..resources import Global, Globals
from .graph import Graph, Node, Op
from .values import (
    UNKNOWN,
    Data,
    Elements,
    Handles,
    Record,
    Slice,
    Value,
    choices_in,
    data_in,
    join,
    merge,
    shaped,
)

_COUNTS = {"IncrementCounter": 1, "DecrementCounter": -1, "Append": 1, "Consume": -1}
_QUERIES = ("GetDimensions", "GetSamplePosition")
_SAMPLES = ("Sample", "Gather", "CalculateLevelOfDetail")


class Access:
    def __init__(self, graph: Graph, globals: Globals):
        self._graph = graph
        self._globals = globals
        self._handles: dict[tuple[Global, tuple[object, ...]], Node] = {}
        self._converted: set[Node | Slice] = set()

    def uniform(self, symbol: VariableSymbol, at: int) -> Value:
        """A global that the application supplies."""
        data = UNKNOWN
        if buffer := self._globals.buffer_of.get(symbol):
            data = Data(
                (self._graph.add(Op.LOAD, [self._handle(buffer, (), at)], at, symbol.name),)
            )
        elif (symbol, "") not in self._globals.by_path:
            node = self._graph.add(Op.UNIFORM, (), at, symbol.name)
            node.resource, data = symbol, Data((node,))
        return self._global_part(symbol, symbol.type, "", data, at)

    def _global_part(
        self, symbol: VariableSymbol, type: HlslType, path: str, data: Data, at: int
    ) -> Value:
        if resource := self._globals.by_path.get((symbol, path)):
            return Handles((Slice(resource) if type.lengths else self._handle(resource, (), at),))
        if resource_class(type):  # A push constant or shader record, written as a ConstantBuffer.
            return shaped(data, type.contents) if type.contents else data
        if not holds_resources(type):
            return shaped(data, type)
        part = partial(self._global_part, symbol, data=data, at=at)
        if type.lengths:
            return Elements(
                tuple(part(type.element, f"{path}.{n}") for n in range(type.lengths[0]))
            )
        fields = type.fields()
        return Record(type, {f.name: part(own, f"{path}.{f.name}") for f, own in fields}, data)

    def _handle(self, resource: Global, subscripts: tuple[Node, ...], at: int) -> Node:
        """Each access by a variable index has a handle of its own, since each needs its mark."""
        indices = (own.number if own.op == Op.CONSTANT else (own, at) for own in subscripts)
        key = resource, tuple(indices)
        if key not in self._handles:
            node = self._handles[key] = self._graph.add(Op.HANDLE, subscripts, at)
            node.resource, node.type = resource, resource.type._replace(lengths=())
        return self._handles[key]

    def from_heap(self, heap: Heap, index: Value, at: int) -> Handles:
        node = self._graph.add(Op.HEAP, [self.operand(index, at)], at)
        node.resource = heap
        return Handles((node,))

    def operand(self, value: Value, at: int, name: str = "") -> Node:
        """A value as one node."""
        data = self.data(value, at)
        if data.constant is not None:
            return self._graph.constant(data.constant)
        if len(data.sources) == 1:
            return data.sources[0]
        return self._graph.add(Op.COMPUTE, data.sources, at, name)

    def handles(self, value: Value, at: int) -> list[Node]:
        """Every handle in a value. Of a whole array, any element may be meant."""
        found = []
        for choice in choices_in(value):
            if isinstance(choice, Slice):
                resource, given = choice
                unknown = [self._graph.add(Op.UNIFORM, (), at, "index")]
                missing = len(resource.type.lengths) - len(given)
                choice = self._handle(resource, (*given, *unknown * missing), at)
            found.append(choice)
        return found

    def data(self, value: Value, at: int) -> Data:
        """A value as plain data. A resource that is used so, like a ConstantBuffer, is read."""
        if isinstance(value, Data):
            return value
        handles = self.handles(value, at)
        loaded = [Data((self._graph.add(Op.LOAD, handles, at),))] if handles else []
        return join([data_in(value), *loaded])

    def sources(self, values: Iterable[Value], at: int) -> list[Node]:
        """The operands for an operation that takes resources as they are."""
        whole = Elements(tuple(values))
        return [*self.handles(whole, at), *data_in(whole).sources]

    def subscript(self, value: Handles, index: Value, at: int) -> Value:
        """An element of an array of resources, or of a resource's contents."""
        slices = [choice for choice in value.choices if isinstance(choice, Slice)]
        if not slices:
            return self.read(value, [index], at)
        node = self.operand(index, at)
        narrowed = (Slice(resource, (*given, node)) for resource, given in slices)
        choices = (
            self._handle(*own, at) if len(own.subscripts) == len(own.resource.type.lengths) else own
            for own in narrowed
        )
        return Handles(tuple(dict.fromkeys(choices)), value.condition)

    def read(self, value: Handles, arguments: Sequence[Value], at: int, op: Op = Op.LOAD) -> Value:
        node = self._graph.add(op, self.sources([value, *arguments], at), at)
        type = node.operands[0].type
        contents = type.contents if type and op == Op.LOAD else None
        return shaped(Data((node,)), contents) if contents else Data((node,))

    def write(self, value: Handles, arguments: Sequence[Value], at: int, op: Op = Op.STORE) -> Data:
        return Data((self._graph.add(op, self.sources([value, *arguments], at), at),))

    def method(self, value: Handles, name: str, arguments: Sequence[Value], at: int) -> Value:
        if name in _COUNTS:
            if value.condition.sources:
                self._graph.add(Op.EFFECT, value.condition.sources, at)
            slot = join(
                self._count(handle, _COUNTS[name], at) for handle in self.handles(value, at)
            )
            if name == "Append":
                return self.write(value, [slot, *arguments], at)
            return self.read(value, [slot], at) if name == "Consume" else slot
        if name.startswith("Interlocked"):
            return self.write(value, arguments, at, Op.ATOMIC)
        if name.startswith(("Store", "Write")):
            return self.write(value, arguments, at)
        if name in _QUERIES:
            return self.read(value, arguments[:1], at, Op.QUERY)
        return self.read(value, arguments, at, Op.SAMPLE if name.startswith(_SAMPLES) else Op.LOAD)

    def _count(self, handle: Node, delta: int, at: int) -> Data:
        self._ask_for_counter(handle)
        node = self._graph.add(Op.COUNT, [handle], at, "slot")
        node.number = delta
        return Data((node,))

    def _ask_for_counter(self, choice: Node | Slice) -> None:
        if isinstance(choice.resource, Global) and choice.resource.resource_class.has_counter:
            self._graph.counters_asked[choice.resource] = None

    def converted(self, value: Value, type: HlslType, at: int) -> Value:
        """As a variable, parameter or result of a type. This gives a heap's handle its type."""
        if type.is_parameter or type.name == "auto":
            return Data(value.sources) if isinstance(value, Data) else value
        if isinstance(value, Elements) and type.lengths and (type.struct or resource_class(type)):
            return self._array(value, type, at)
        if resource_class(type):
            return self._as_resource(value, type)
        if type.struct and isinstance(value, Record) and value.type and value.type.struct:
            return value
        if type.struct and isinstance(value, Elements) and not type.lengths:
            return self._record(value, type, at)
        if isinstance(value, Record) and value.type is None and not is_whole_number(type):
            return value if not type.struct and not type.lengths else shaped(data_in(value), type)
        return shaped(self.data(value, at), type)

    def _as_resource(self, value: Value, type: HlslType) -> Value:
        choices = choices_in(value)
        for choice in filterfalse(self._converted.__contains__, choices):
            self._converted.add(choice)
            self._ask_for_counter(choice)
            if isinstance(choice, Node) and choice.type is None:
                choice.type = type._replace(lengths=())
        if choices:
            return Handles(choices, data_in(value))
        return value if isinstance(value, Record) else shaped(data_in(value), type)

    def _array(self, value: Elements, type: HlslType, at: int) -> Value:
        """Braces may be left out, and then the items are not the elements."""
        length = type.lengths[0]
        if len(value.items) == length or (length == UNBOUNDED and not type.struct):
            return Elements(tuple(self.converted(own, type.element, at) for own in value.items))
        one = merge([self.converted(own, type.element, at) for own in value.items or [UNKNOWN]])
        if type.struct and not all(isinstance(own, Record | Elements) for own in value.items):
            one = self.converted(value, type.element, at)
        return Elements((one,))

    def _record(self, value: Elements, type: HlslType, at: int) -> Value:
        fields = type.fields()
        if len(fields) == len(value.items):
            pairs = zip(fields, value.items, strict=True)
            return Record(type, {f.name: self.converted(v, own, at) for (f, own), v in pairs})
        known = {
            f.name: self.converted(value, own, at) for f, own in fields if holds_resources(own)
        }
        return Record(type, known, data_in(value))
