"""Chooses among overloads. A computed value has no known type, so several may remain."""

from collections.abc import Callable, Sequence

from ....model.heap import Heap
from ..parsing.builtin_types import Shape, resource_class, shape_of
from ..parsing.symbols import Function, HlslType
from ..parsing.syntax import Cast, Expression, Literal
from .graph import Node
from .values import Elements, Handles, Record, Slice, Value


def suitable(overloads: Sequence[Function], arguments: Sequence[Value]) -> list[Function]:
    """The definitions that a call may mean. If there are none, it means an intrinsic."""
    if not overloads:
        return []
    defined = [own for own in overloads if own.body is not None]
    # Default arguments may stand on a prototype.
    lengths = {len(own.parameters) for own in overloads if _takes(own, len(arguments))}
    counted = [own for own in defined if len(own.parameters) in lengths]
    if len(counted) <= 1:
        return counted
    fitting = [
        own
        for own in counted
        if all(map(_fits, arguments, (parameter.type for parameter in own.parameters)))
    ]
    return fitting or counted


def closest(overloads: list[Function], shapes: Sequence[Shape | None]) -> list[Function]:
    """Those that need no argument widened or cut, and of them those that need no conversion."""

    def same_size(given: Shape, wanted: Shape) -> bool:
        return (given.rows, given.columns) == (wanted.rows, wanted.columns)

    if len(overloads) == 1 or any(own.template_parameters for own in overloads):
        return overloads
    for is_alike in (same_size, Shape.__eq__):
        overloads = [
            own for own in overloads if _is_best(own, overloads, shapes, is_alike)
        ] or overloads
    return overloads


def _is_best(
    function: Function,
    rivals: Sequence[Function],
    shapes: Sequence[Shape | None],
    is_alike: Callable[[Shape, Shape], bool],
) -> bool:
    """An argument of unknown shape must not matter: all the rivals take the same there."""
    for position, (given, parameter) in enumerate(zip(shapes, function.parameters, strict=False)):
        wanted = _shape(parameter.type)
        if all(own.parameters[position].type == parameter.type for own in rivals):
            continue
        if given is None or wanted is None or not is_alike(given, wanted):
            return False
    return True


def written_shape(argument: Expression, type: HlslType | None) -> Shape | None:
    """`type` is that of a variable or member. A literal is a scalar of no certain type."""
    if isinstance(argument, Literal):
        return Shape("literal")
    return _shape(argument.type if isinstance(argument, Cast) else type)


def _shape(type: HlslType | None) -> Shape | None:
    if type is None or type.lengths or (shape := shape_of(type)) is None:
        return None
    return shape._replace(scalar="bool") if type.name.startswith("bool") else shape


def _takes(function: Function, count: int) -> bool:
    required = sum(own.initializer is None for own in function.parameters)
    return required <= count <= len(function.parameters)


def _fits(value: Value, type: HlslType) -> bool:
    if type.is_parameter:
        return True
    if isinstance(value, Handles):
        return any(_is_of(choice, type) for choice in value.choices)
    if isinstance(value, Record) and value.type and value.type.struct:
        own = value.type.struct
        return type.struct is not None and (type.struct is own or bool(own.scope.also))
    return isinstance(value, Elements) or not (type.struct or resource_class(type))


def _is_of(choice: Node | Slice, type: HlslType) -> bool:
    own = choice.resource.type if isinstance(choice, Slice) else choice.type
    if own is None:  # It is fresh from a heap.
        wanted = resource_class(type)
        return wanted is None or (wanted.letter == "s") == (choice.resource == Heap.SAMPLER)
    return own.name == type.name or (own.name == "ConstantBuffer" and type.struct is not None)


def methods_of(value: Value, name: str) -> list[Function]:
    type = value.type if isinstance(value, Record) else None
    found = type.struct.scope.member(name) if type and type.struct else None
    if type is None or not isinstance(found, list):
        return []
    defined = [own for own in found if own.body is not None]
    if any(
        own is None or (isinstance(own, HlslType) and own.is_parameter) for own in type.arguments
    ):
        return defined
    special = [own for own in defined if _alike(own.specialized_for, type.arguments)]
    return special or [own for own in defined if own.specialized_for is None] or defined


def _alike(first: Sequence[object] | None, second: Sequence[object]) -> bool:
    """Whether template arguments are the same, however a number's type is spelled."""

    def plain(own: object) -> object:
        if isinstance(own, HlslType):
            return shape_of(own) or own.struct or (own.name, *map(plain, own.arguments))
        return own

    return first is not None and list(map(plain, first)) == list(map(plain, second))
