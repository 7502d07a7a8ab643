"""Chooses among functions of one name. Types of numbers are not known, so several may remain."""

from collections.abc import Sequence

from ..parsing.builtin_types import resource_class
from ..parsing.symbols import Function, HlslType
from .graph import Node
from .values import Elements, Handles, Record, Slice, Value


def suitable(overloads: Sequence[Function], arguments: Sequence[Value]) -> list[Function]:
    """The definitions that a call may mean. If there are none, it means an intrinsic."""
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
    if own is None:
        return True
    return own.name == type.name or (own.name == "ConstantBuffer" and type.struct is not None)
