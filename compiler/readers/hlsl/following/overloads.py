"""Chooses among overloads. A computed value has no known type, so several may remain."""

from collections.abc import Callable, Sequence

from ....model.heap import Heap
from ..parsing.builtin_types import Shape, resource_class, shape_of
from ..parsing.symbols import Function, HlslType
from ..parsing.syntax import Cast, Expression, Literal
from .recording import SourceNode
from .values import Elements, Handles, StructValue, SubArray, Value


def suitable(
    overloads: Sequence[Function], arguments: Sequence[Value], must_fit: bool
) -> list[Function]:
    """Return the definitions that a call may mean.

    If no overload fits the arguments, our idea of them may be wrong, and so all are returned that
    take as many. Not so if `must_fit` is set, because an intrinsic has the same name.
    """
    # Default arguments may stand on a prototype.
    lengths = {
        len(function.parameters) for function in overloads if _takes(function, len(arguments))
    }
    defined = [
        function
        for function in overloads
        if function.body is not None and len(function.parameters) in lengths
    ]
    if len(defined) <= 1 and not must_fit:
        return defined
    fitting = [
        function
        for function in defined
        if all(map(_fits, arguments, (parameter.type for parameter in function.parameters)))
    ]
    return fitting if fitting or must_fit else defined


def specialized(overloads: list[Function], type_arguments: Sequence[object]) -> list[Function]:
    """Of a function template and its specializations, return those for the arguments in `<...>`."""
    if not type_arguments or not _are_known(type_arguments):
        return overloads
    special = [function for function in overloads if _alike(function.specializes, type_arguments)]
    return special or [function for function in overloads if not function.specializes] or overloads


def _are_known(type_arguments: Sequence[object]) -> bool:
    return not any(
        argument is None or (isinstance(argument, HlslType) and argument.is_parameter)
        for argument in type_arguments
    )


def takes_only_numbers(function: Function) -> bool:
    """Say whether the arguments of an intrinsic could be given to this function as well."""
    types = (parameter.type for parameter in function.parameters)
    return not any(type.struct or resource_class(type) for type in types)


def closest(overloads: list[Function], shapes: Sequence[Shape | None]) -> list[Function]:
    """Prefer the overloads that widen or cut no argument, and then those that convert none."""

    def same_size(given: Shape, wanted: Shape) -> bool:
        return (given.rows, given.columns) == (wanted.rows, wanted.columns)

    if len(overloads) == 1 or any(function.template_parameters for function in overloads):
        return overloads
    for is_alike in (same_size, Shape.__eq__):
        best = [
            function for function in overloads if _is_best(function, overloads, shapes, is_alike)
        ]
        overloads = best or overloads
    return overloads


def _is_best(
    function: Function,
    rivals: Sequence[Function],
    shapes: Sequence[Shape | None],
    is_alike: Callable[[Shape, Shape], bool],
) -> bool:
    """An argument of unknown shape must not matter, so all the rivals must take one type there."""
    for position, (given, parameter) in enumerate(zip(shapes, function.parameters, strict=False)):
        wanted = _shape(parameter.type)
        if all(rival.parameters[position].type == parameter.type for rival in rivals):
            continue
        if given is None or wanted is None or not is_alike(given, wanted):
            return False
    return True


def written_shape(argument: Expression, type: HlslType | None) -> Shape | None:
    """`type` is that of a variable or a member. A literal is a scalar of no certain type."""
    if isinstance(argument, Literal):
        return Shape("literal")
    return _shape(argument.type if isinstance(argument, Cast) else type)


def _shape(type: HlslType | None) -> Shape | None:
    if type is None or type.lengths or (shape := shape_of(type)) is None:
        return None
    return shape._replace(scalar="bool") if type.name.startswith("bool") else shape


def _takes(function: Function, count: int) -> bool:
    required = sum(parameter.initializer is None for parameter in function.parameters)
    return required <= count <= len(function.parameters)


def _fits(value: Value, type: HlslType) -> bool:
    if type.is_parameter:
        return True
    if isinstance(value, Handles):
        return any(_is_of(choice, type) for choice in value.choices)
    if isinstance(value, StructValue) and (struct := value.type.struct):
        return type.struct is not None and (type.struct is struct or bool(struct.scope.also))
    return isinstance(value, Elements) or not (type.struct or resource_class(type))


def _is_of(choice: SourceNode | SubArray, wanted: HlslType) -> bool:
    given = choice.declared.type if isinstance(choice, SubArray) else choice.hlsl_type
    if given is None:  # The handle is fresh from a heap.
        kind = resource_class(wanted)
        return kind is None or (kind.letter == "s") == (choice.declared == Heap.SAMPLER)
    return given.name == wanted.name or (
        given.name == "ConstantBuffer" and wanted.struct is not None
    )


def methods_of(value: Value, name: str) -> list[Function]:
    """Return the methods of a struct by that name. A full specialization has methods of its own."""
    if not isinstance(value, StructValue) or not (type := value.type).struct:
        return []
    overloads = type.struct.scope.member(name)
    if not isinstance(overloads, list):
        return []
    defined = [method for method in overloads if method.body is not None]
    if not _are_known(type.arguments):
        return defined
    special = [method for method in defined if _alike(method.specialized_for, type.arguments)]
    return special or [method for method in defined if method.specialized_for is None] or defined


def _alike(first: Sequence[object] | None, second: Sequence[object]) -> bool:
    """Say whether template arguments are the same, however the type of a number is spelled."""

    def plain(argument: object) -> object:
        if isinstance(argument, HlslType):
            inner = (argument.name, *map(plain, argument.arguments))
            return shape_of(argument) or argument.struct or inner
        return argument

    return first is not None and list(map(plain, first)) == list(map(plain, second))
