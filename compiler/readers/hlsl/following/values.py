"""What an expression stands for, as far as resources and their indices are concerned."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from ....dataflow.node import Op
from ..parsing.builtin_types import holds_resources, resource_class, shape_of
from ..parsing.constants import convert
from ..parsing.instances import field_type
from ..parsing.numbers import Number, as_index
from ..parsing.syntax import TokenRange
from ..parsing.types import HlslType, Struct
from ..resources import Global
from .recording import Recording, SourceNode
from .written_index import Subscript

AXES = "xyzw"
_COMPONENTS = {letter: at for letters in (AXES, "rgba") for at, letter in enumerate(letters)}
_MOST_ELEMENTS = 64
"""A longer local array is followed as one value."""
_MOST_SOURCES = 64
"""A value with more sources than this is given a node of its own."""


class Data(NamedTuple):
    """A value that is not a resource: the nodes it is computed from, and its constant if known."""

    sources: tuple[SourceNode, ...] = ()
    constant: Number | None = None
    is_copy: bool = False
    """Whether this is the very value of its one source, with nothing computed from it."""
    copies_mark: bool = False
    """Whether, on some path, this is the unchanged value of a `NonUniformResourceIndex`."""

    @property
    def position(self) -> int | None:
        """The constant, if it can be an index."""
        return as_index(self.constant)


class Vector(NamedTuple):
    """A vector whose components are known separately."""

    components: tuple[Data, ...]


class SubArray(NamedTuple):
    """A global array of resources, of whose subscripts only some have been given so far."""

    declared: Global
    indices: tuple[SourceNode, ...] = ()
    subscripts: tuple[Subscript, ...] = ()


class Handles(NamedTuple):
    """A resource, which is any one of `choices`."""

    choices: tuple[SourceNode | SubArray, ...]
    condition: Data = Data()
    """What decides among the choices."""


class StructValue(NamedTuple):
    type: HlslType
    known: Mapping[str, Value]
    """The members that have a value of their own."""
    rest: Data = Data()
    """What all the other members come from."""


class Elements(NamedTuple):
    """An array whose elements are known separately, or a list of initializers."""

    items: tuple[Value, ...]


Value = Data | Vector | Handles | StructValue | Elements
NUMBERS = Data, Vector
"""The values that can hold no resource. `isinstance` is quicker with a tuple than with a union."""
UNKNOWN = Data()


def value_of(node: SourceNode) -> Data:
    return Data((node,), None, True, node.copies_mark)


def join(values: Iterable[Data]) -> Data:
    """Return data that is computed from all of the values."""
    sources: list[SourceNode] = []
    for value in values:
        sources += value.sources
    return Data(tuple(dict.fromkeys(sources) if len(sources) > 1 else sources))


def leaves(value: Value) -> Sequence[Data | Handles]:
    """Return the parts of a value that have no members, elements or components of their own."""
    if isinstance(value, Data):
        return [value]
    if isinstance(value, Vector):
        return value.components
    if isinstance(value, Handles):
        return [value, value.condition]
    parts = value.items if isinstance(value, Elements) else [*value.known.values(), value.rest]
    all_leaves: list[Data | Handles] = []
    for part in parts:
        all_leaves += [part] if isinstance(part, Data) else leaves(part)
    return all_leaves


def choices_in(value: Value) -> tuple[SourceNode | SubArray, ...]:
    """Return all the resources that a value, or any part of it, may be."""
    if isinstance(value, NUMBERS):
        return ()
    if isinstance(value, Handles):
        return value.choices
    choices = (leaf.choices for leaf in leaves(value) if isinstance(leaf, Handles))
    return tuple(dict.fromkeys(chain.from_iterable(choices)))


def data_in(value: Value) -> Data:
    """Return all the plain data in a value as one."""
    if isinstance(value, Data):
        return value
    return join([leaf for leaf in leaves(value) if isinstance(leaf, Data)])


def map_data(value: Value, change: Callable[[Data], Data]) -> Value:
    """Return a value of the same shape, with `change` applied to all the plain data in it."""
    match value:
        case Data():
            return change(value)
        case Vector(components):
            return Vector(tuple(map(change, components)))
        case StructValue(type, known, rest):
            members = {name: map_data(member, change) for name, member in known.items()}
            return StructValue(type, members, change(rest))
        case Elements(items):
            return Elements(tuple(map_data(item, change) for item in items))
    return value if len(value.choices) == 1 else value._replace(condition=change(value.condition))


def by_component(operands: Sequence[Data | Vector], combine: Callable[..., Data]) -> Data | Vector:
    """Apply an operation to each component. The widest operands are cut to the narrowest vector."""
    if Vector not in map(type, operands):
        return combine(*operands)
    widths = [len(operand.components) for operand in operands if isinstance(operand, Vector)]
    columns = (
        operand.components if isinstance(operand, Vector) else (operand,) * min(widths)
        for operand in operands
    )
    return Vector(tuple(map(combine, *columns)))


def shortened(value: Value, recording: Recording, written: TokenRange) -> Value:
    """Put one node in place of very many sources, which each further step would repeat."""

    def shorten(data: Data) -> Data:
        if len(data.sources) <= _MOST_SOURCES:
            return data
        return Data((recording.add(Op.ARITHMETIC, data.sources, written),))

    lengths = [len(leaf.sources) for leaf in leaves(value) if isinstance(leaf, Data)]
    return map_data(value, shorten) if max(lengths, default=0) > _MOST_SOURCES else value


def depending_on(value: Value, data: Data) -> Value:
    """Return a value of which every part also depends on `data`."""
    return map_data(value, lambda leaf: join([leaf, data])) if data.sources else value


def merge(values: Sequence[Value], condition: Data = UNKNOWN) -> Value:
    """Return a value that is any one of `values`, as `condition` decides.

    Only the very same object counts as the same value. Equal `Data` only has the same sources.
    """
    first = values[0]
    if _are_one_object(values):
        return first
    if structs := [value for value in values if isinstance(value, StructValue)]:
        return _merge_structs(values, structs, condition)
    if arrays := [value for value in values if isinstance(value, Elements)]:
        return _merge_arrays(values, arrays, condition)
    numbers = [value for value in values if isinstance(value, NUMBERS)]
    if len(numbers) < len(values) and (choices := choices_in(Elements(tuple(values)))):
        conditions = [*map(data_in, values), condition] if len(choices) > 1 else []
        return Handles(choices, join(conditions))

    def merge_data(*parts: Data) -> Data:
        is_one_constant = parts[0].constant is not None and len(set(parts)) == 1
        if is_one_constant or _are_one_object(parts):
            return parts[0]
        sources = join([*parts, condition]).sources
        return Data(sources, copies_mark=any(part.copies_mark for part in parts))

    return by_component(numbers, merge_data)


def _are_one_object(values: Sequence[Value]) -> bool:
    return len(set(map(id, values))) == 1


def _merge_structs(values: Sequence[Value], structs: list[StructValue], condition: Data) -> Value:
    type = structs[0].type
    alike = [
        value if isinstance(value, StructValue) else StructValue(type, {}, data_in(value))
        for value in values
    ]
    # A branch changes few members of a large struct, so the others are set aside first.
    known = dict(structs[0].known)
    differing = {
        name: None
        for struct in alike
        for name in (known | dict(struct.known))
        if struct.known.get(name) is not known.get(name)
    }
    for name in differing:
        known[name] = merge([member(struct, name) for struct in alike], condition)
    return StructValue(type, known, data_in(merge([struct.rest for struct in alike], condition)))


def _merge_arrays(values: Sequence[Value], arrays: list[Elements], condition: Data) -> Value:
    if len(arrays) == len(values) and len({len(array.items) for array in arrays}) == 1:
        columns = zip(*(array.items for array in arrays), strict=True)
        return Elements(tuple(merge(column, condition) for column in columns))
    items = [item for array in arrays for item in array.items]
    others = [value for value in values if not isinstance(value, Elements)]
    return Elements((merge([*items, *others] or [UNKNOWN], condition),))


def member(struct: StructValue, name: str) -> Value:
    type = field_type(struct.type, name)
    if name in struct.known:
        value = struct.known[name]
        return shaped(value, type) if type and isinstance(value, Data) else value
    return shaped(Data(struct.rest.sources), type) if type else data_in(struct)


def as_base(value: StructValue, base: Struct | None) -> StructValue:
    """Return a struct as one of its bases, whose methods are then the ones that are called."""
    if value.type.struct is base:
        return value
    return value._replace(type=value.type.as_base(base) or value.type)


def _distinct(data: Data) -> Data:
    """Copy a component or an element, since its neighbours may be the same object."""
    return Data(*data)


def swizzled(value: Data | Vector, letters: str) -> Data | Vector:
    if not isinstance(value, Vector):
        return Data(value.sources)
    places = _components_named(letters, len(value.components))
    if places is None:
        return data_in(value)
    chosen = tuple(_distinct(value.components[place]) for place in places)
    return Vector(chosen) if len(chosen) > 1 else chosen[0]


def _components_named(letters: str, width: int) -> list[int] | None:
    places = [_COMPONENTS.get(letter, width) for letter in letters]
    return places if max(places) < width else None


def with_member(whole: Value, type: HlslType | None, name: str, value: Value) -> Value:
    """Return `whole`, whose type is `type`, with a member or some components replaced."""
    if isinstance(whole, StructValue):
        return StructValue(whole.type, {**whole.known, name: value}, whole.rest)
    if isinstance(whole, Data) and type and (width := vector_width(type)):
        whole = Vector((Data(whole.sources),) * width)
    if isinstance(whole, Vector) and (places := _components_named(name, len(whole.components))):
        components = list(whole.components)
        given = value.components if isinstance(value, Vector) else ()
        for count, place in enumerate(places):
            components[place] = given[count] if len(given) >= len(places) else data_in(value)
        return Vector(tuple(components))
    return join([data_in(whole), data_in(value)])


def element(array: Elements, subscript: Data) -> Value:
    """Return the element at a constant subscript, or else a value that is any element."""
    if subscript.position is not None and subscript.position < len(array.items):
        return map_data(array.items[subscript.position], _distinct)
    return map_data(depending_on(merge(array.items or [UNKNOWN]), subscript), _distinct)


def with_element(array: Value, subscript: Data, value: Value) -> Value:
    """Return an array after a store. A subscript that is not constant may hit any element."""
    if not isinstance(array, Elements):
        return join([data_in(array), data_in(value), subscript])
    items = list(array.items)
    if len(items) > 1 and subscript.position is not None and subscript.position < len(items):
        items[subscript.position] = value
        return Elements(tuple(items))
    return Elements(tuple(merge([old, value], subscript) for old in items))


def vector_width(type: HlslType) -> int:
    """Return the number of components of a vector type, and 0 for any other type."""
    shape = None if type.lengths else shape_of(type)
    return shape.rows if shape and not shape.columns and 1 < shape.rows <= len(AXES) else 0


def shaped(data: Data, type: HlslType) -> Value:
    """Return data in the shape of a type, so that its members and methods can be found."""
    if type.lengths and (type.struct or resource_class(type)):
        is_apart = holds_resources(type) and 0 < type.lengths[0] <= _MOST_ELEMENTS
        return Elements((shaped(data, type.element),) * (type.lengths[0] if is_apart else 1))
    if type.struct:
        return StructValue(type, {}, data if data.constant is None else Data())
    constant = convert(data.constant, type)
    return data if constant is data.constant else Data(data.sources, constant)
