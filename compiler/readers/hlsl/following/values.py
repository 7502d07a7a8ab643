"""What an expression stands for, as far as resources care."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from ..parsing.builtin_types import holds_resources, resource_class
from ..parsing.constants import convert
from ..parsing.symbols import HlslType
from ..resources import Global
from .graph import Graph, Node, Op

_MOST_ELEMENTS = 64
"""A longer local array is followed as one value."""
_MOST_SOURCES = 64


class Data(NamedTuple):
    """Plain data: what it is computed from."""

    sources: tuple[Node, ...] = ()
    constant: int | None = None


class Slice(NamedTuple):
    """A global array of resources, with some of its subscripts given."""

    resource: Global
    subscripts: tuple[Node, ...] = ()


class Handles(NamedTuple):
    """A resource: any one of these, which are all different."""

    choices: tuple[Node | Slice, ...]
    condition: Data = Data()
    """What decides which."""


class Record(NamedTuple):
    """A struct, or a vector whose components are known apart."""

    type: HlslType | None
    known: Mapping[str, Value]
    rest: Data = Data()
    """Where the other members come from."""


class Elements(NamedTuple):
    """An array whose elements are known apart, or a list of initializers."""

    items: tuple[Value, ...]


Value = Data | Handles | Record | Elements
UNKNOWN = Data()


def join(values: Iterable[Data]) -> Data:
    return Data(tuple({node: None for value in values for node in value.sources}))


def parts(value: Value) -> Iterator[Data | Handles]:
    if isinstance(value, Data):
        yield value
    elif isinstance(value, Handles):
        yield from (value, value.condition)
    else:
        inner = value.items if isinstance(value, Elements) else (*value.known.values(), value.rest)
        for own in inner:
            yield from parts(own)


def choices_in(value: Value) -> tuple[Node | Slice, ...]:
    if isinstance(value, Data):
        return ()
    if isinstance(value, Handles):
        return value.choices
    choices = (own.choices for own in parts(value) if isinstance(own, Handles))
    return tuple(dict.fromkeys(chain.from_iterable(choices)))


def data_in(value: Value) -> Data:
    if isinstance(value, Data):
        return value
    return join(own for own in parts(value) if isinstance(own, Data))


def map_data(value: Value, change: Callable[[Data], Data]) -> Value:
    match value:
        case Data():
            return change(value)
        case Record(type, known, rest):
            return Record(
                type, {n: map_data(own, change) for n, own in known.items()}, change(rest)
            )
        case Elements(items):
            return Elements(tuple(map_data(own, change) for own in items))
    return value if len(value.choices) == 1 else value._replace(condition=change(value.condition))


def shortened(value: Value, graph: Graph, at: int) -> Value:
    """With one node in place of very many sources, which each further step would repeat."""

    def shorten(data: Data) -> Data:
        is_short = len(data.sources) <= _MOST_SOURCES
        return data if is_short else Data((graph.add(Op.COMPUTE, data.sources, at),))

    lengths = (len(own.sources) for own in parts(value) if isinstance(own, Data))
    return map_data(value, shorten) if max(lengths, default=0) > _MOST_SOURCES else value


def depending_on(value: Value, data: Data) -> Value:
    return map_data(value, lambda own: join([own, data])) if data.sources else value


def merge(values: Sequence[Value], condition: Data = UNKNOWN) -> Value:
    """Any one of the values, as a condition decides."""
    first = values[0]
    if all(own is first for own in values):
        return first
    if records := [own for own in values if isinstance(own, Record)]:
        return _merge_records(values, records, condition)
    lengths = {len(own.items) if isinstance(own, Elements) else None for own in values}
    if len(lengths) == 1 and None not in lengths:
        columns = zip(*(own.items for own in values if isinstance(own, Elements)), strict=True)
        return Elements(tuple(merge(column, condition) for column in columns))
    if lengths != {None}:
        items = [v for own in values for v in (own.items if isinstance(own, Elements) else [own])]
        return Elements((merge(items or [UNKNOWN], condition),))
    if choices := choices_in(Elements(tuple(values))):
        conditions = [*map(data_in, values), condition] if len(choices) > 1 else []
        return Handles(choices, join(conditions))
    if all(own == first for own in values) and data_in(first).constant is not None:
        return first
    return join([*map(data_in, values), condition])


def _merge_records(values: Sequence[Value], records: list[Record], condition: Data) -> Record:
    whole = [own if isinstance(own, Record) else Record(None, {}, data_in(own)) for own in values]
    names = dict.fromkeys(name for own in records for name in own.known)
    known = {n: merge([own.known.get(n, own.rest) for own in whole], condition) for n in names}
    rest = data_in(merge([own.rest for own in whole], condition))
    return Record(records[0].type, known, rest)


def member(value: Record, name: str) -> Value:
    type = value.type.field(name) if value.type else None
    if name in value.known:
        own = value.known[name]
        return shaped(own, type) if type and isinstance(own, Data) else own
    if type is None and value.type is None:  # A swizzle.
        return join(data_in(value.known.get(letter, value.rest)) for letter in name)
    return shaped(value.rest, type) if type else data_in(value)


def with_member(value: Value, name: str, own: Value) -> Value:
    if isinstance(value, Record) and value.type:
        return value._replace(known={**value.known, name: own})
    return join([data_in(value), data_in(own)])


def element(value: Elements, subscript: Data) -> Value:
    if subscript.constant is not None and subscript.constant < len(value.items):
        return value.items[subscript.constant]
    return depending_on(merge(value.items or [UNKNOWN]), subscript)


def with_element(value: Value, subscript: Data, own: Value) -> Value:
    if not isinstance(value, Elements):
        return join([data_in(value), data_in(own), subscript])
    items = list(value.items)
    if len(items) > 1 and subscript.constant is not None and subscript.constant < len(items):
        items[subscript.constant] = own
        return Elements(tuple(items))
    return Elements(tuple(merge([old, own], subscript) for old in items))


def shaped(data: Data, type: HlslType) -> Value:
    """Data in the shape of a type, so that its members and methods can be found."""
    if type.lengths and (type.struct or resource_class(type)):
        apart = holds_resources(type) and 0 < type.lengths[0] <= _MOST_ELEMENTS
        return Elements((shaped(data, type.element),) * (type.lengths[0] if apart else 1))
    if type.struct:
        return Record(type, {}, Data(data.sources))
    return Data(data.sources, convert(data.constant, type))
