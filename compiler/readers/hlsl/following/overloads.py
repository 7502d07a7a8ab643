"""Chooses among overloads. A computed value has no known type, so several may remain."""

from collections.abc import Callable, Sequence

from ....model.heap import Heap
from ..parsing.builtin_types import Shape, resource_class, shape_of
from ..parsing.instances import methods_named
from ..parsing.symbols import Function
from ..parsing.syntax import Cast, Expression, Literal
from ..parsing.types import (
    HlslType,
    TemplateArgument,
    TemplateArguments,
    are_alike,
    are_concrete,
    bound_arguments,
    deduce,
)
from .recording import SourceNode
from .values import Elements, Handles, StructValue, SubArray, Value


def suitable(
    overloads: Sequence[Function], arguments: Sequence[Value], must_fit: bool
) -> list[Function]:
    """Return the definitions that a call may mean.

    If no overload fits the arguments, our idea of them may be wrong, and so all are returned that
    take as many. `must_fit` turns that off, for a name that an intrinsic has too.
    """
    overloads = with_definitions(overloads)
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


def found_by_arguments(
    candidates: Sequence[Function], arguments: Sequence[Value]
) -> list[Function]:
    """Return the candidates that share a namespace with the struct of some argument.

    This is C++'s argument-dependent lookup, for which bases and template arguments count too.
    """
    types = [argument.type for argument in arguments if isinstance(argument, StructValue)]
    for type in types:
        related = (*type.bases(), *type.arguments)
        types += [other for other in related if isinstance(other, HlslType) and other not in types]
    namespaces = {type.struct.scope.enclosing_namespace() for type in types if type.struct}
    return [
        function for function in candidates if function.outer.enclosing_namespace() in namespaces
    ]


def with_definitions(overloads: Sequence[Function]) -> list[Function]:
    """Add the definitions of prototypes, which a static's initializer has not yet seen."""
    prototypes = [function for function in overloads if function.body is None]
    later = [namesake for prototype in prototypes for namesake in prototype.namesakes()]
    return list(dict.fromkeys([*overloads, *later]))


def specialized(
    overloads: list[Function], given: TemplateArguments, types: Sequence[HlslType | None]
) -> list[Function]:
    """Of a function template and its specializations, return those that a call may mean.

    `given` is what the call has in `<...>`, and `types` are the types of its arguments.
    """
    general = [function for function in overloads if not function.specializes]
    if len(general) == len(overloads):
        return overloads
    templates = [function for function in general if function.template_parameters]
    if len(templates) == 1:
        bindings = template_bindings(templates[0], given, types)
        given = tuple(bindings.get(name) for name in templates[0].template_parameters)
    if not given or not are_concrete(given):
        return overloads
    special = [
        function
        for function in overloads
        if function.specializes
        and are_alike(function.specializes, given[: len(function.specializes)])
    ]
    others = [function for function in general if function not in templates]
    return special + others if special else general or overloads


def template_bindings(
    function: Function, given: TemplateArguments, types: Sequence[HlslType | None]
) -> dict[str, TemplateArgument]:
    """Return a function template's arguments: those given, else deduced, else the defaults."""
    deduced: dict[str, TemplateArgument] = {}
    for parameter, type in zip(function.parameters, types, strict=False):
        if type and parameter.type.struct:
            type = type.as_base(parameter.type.struct)
        if type and not parameter.type.owner:
            element = type._replace(lengths=type.lengths[len(parameter.type.lengths) :])
            deduce((parameter.type._replace(lengths=()),), (element,), deduced)
    names = function.template_parameters
    bindings = {name: deduced[name] for name in names if name in deduced}
    bindings |= zip(names, given, strict=False)
    for name, default in function.template_defaults.items():
        bindings.setdefault(name, bound_arguments((default,), bindings)[0])
    return bindings


def argument_type(argument: Expression, type: HlslType | None, value: Value) -> HlslType | None:
    """Return the type of an argument if it is known. `type` is that of a variable or a member."""
    if isinstance(value, StructValue):
        return value.type
    if type and not type.is_parameter:
        return type
    if isinstance(value, Handles) and isinstance(handle := value.choices[0], SourceNode):
        return handle.hlsl_type
    return argument.type if isinstance(argument, Cast) and argument.type.is_concrete else None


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
    """Say whether an overload fits the arguments wherever it differs from its rivals.

    An argument of unknown shape must not matter, so all the rivals must take one type there.
    """
    for position, (given, parameter) in enumerate(zip(shapes, function.parameters, strict=False)):
        wanted = _shape(parameter.type)
        if all(rival.parameters[position].type == parameter.type for rival in rivals):
            continue
        if given is None or wanted is None or not is_alike(given, wanted):
            return False
    return True


def written_shape(argument: Expression, type: HlslType | None) -> Shape | None:
    """Return the shape of an argument, for choosing among overloads.

    `type` is the argument's type if it is a variable or a member. A literal is a scalar of no
    certain type.
    """
    if isinstance(argument, Literal):
        return Shape("literal")
    return _shape(argument.type if isinstance(argument, Cast) else type)


def _shape(type: HlslType | None) -> Shape | None:
    if type is None or type.lengths or (shape := shape_of(type)) is None:
        return None
    return shape._replace(scalar="bool") if type.name.startswith("bool") else shape


def _takes(function: Function, count: int) -> bool:
    """Say whether a function can be called with `count` arguments."""
    required = sum(parameter.initializer is None for parameter in function.parameters)
    return required <= count <= len(function.parameters)


def _fits(value: Value, type: HlslType) -> bool:
    """Say whether a value may be passed to a parameter of a type."""
    if type.is_parameter:
        return True
    if isinstance(value, Handles):
        return any(_is_of(choice, type) for choice in value.choices)
    if isinstance(value, StructValue) and value.type.struct:
        base = value.type.as_base(type.struct) if type.struct else None
        return base is not None and _may_be_same(base, type)
    return isinstance(value, Elements) or not (type.struct or resource_class(type))


def _is_of(choice: SourceNode | SubArray, wanted: HlslType) -> bool:
    """Say whether a resource may be passed to a parameter of the type `wanted`."""
    given = choice.declared.type if isinstance(choice, SubArray) else choice.hlsl_type
    if given is None:  # The handle is fresh from a heap.
        kind = resource_class(wanted)
        return kind is None or (kind.letter == "s") == (choice.declared == Heap.SAMPLER)
    if given.name == wanted.name:
        return _may_be_same(given, wanted)
    return given.name == "ConstantBuffer" and wanted.struct is not None


def _may_be_same(given: HlslType, wanted: HlslType) -> bool:
    """Say whether two instances of one template may be one type. Defaults are not compared."""
    count = min(len(given.arguments), len(wanted.arguments))
    is_open = not (given.is_concrete and wanted.is_concrete)
    return is_open or are_alike(given.arguments[:count], wanted.arguments[:count])


def methods_of(value: Value, name: str) -> list[Function]:
    return methods_named(value.type, name) if isinstance(value, StructValue) else []
