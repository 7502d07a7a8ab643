"""Converts a value to the type of the variable, the parameter or the result that is given it."""

from collections.abc import Sequence

from ..parsing.builtin_types import holds_resources, resource_class, shape_of
from ..parsing.instances import fields_of
from ..parsing.syntax import Expression, Literal, TokenRange
from ..parsing.types import UNBOUNDED, HlslType
from .recording import SourceNode
from .resource_access import ResourceAccess
from .values import (
    UNKNOWN,
    Data,
    Elements,
    Handles,
    StructValue,
    Value,
    Vector,
    as_base,
    choices_in,
    data_in,
    merge,
    shaped,
    vector_width,
)


class Converter:
    def __init__(self, access: ResourceAccess):
        self._access = access

    def convert(self, value: Value, type: HlslType, written: TokenRange) -> Value:
        """Convert a value to a type. This is also how a handle from a heap gets its type."""
        if type.is_parameter or type.name == "auto":
            return value._replace(constant=None) if isinstance(value, Data) else value
        if isinstance(value, Elements) and type.lengths and (type.struct or resource_class(type)):
            return self._array(value, type, written)
        if resource_class(type):
            return self._resource(value, type)
        if type.struct and isinstance(value, StructValue):
            return as_base(value, type.struct)
        if type.struct and isinstance(value, Elements) and not type.lengths:
            return self._struct(value, type, written)
        if isinstance(value, Vector) and not type.lengths and (shape := shape_of(type)):
            if not shape.columns and shape.rows == 1:
                return shaped(value.components[0], type)
            if not shape.columns:
                is_cut = shape.rows < len(value.components)
                return Vector(value.components[: shape.rows]) if is_cut else value
        return shaped(self._access.data(value, written), type)

    def construct(
        self,
        type: HlslType,
        arguments: Sequence[Expression],
        values: Sequence[Value],
        written: TokenRange,
    ) -> Value:
        """Return what a cast or a constructor makes of its arguments."""
        if len(values) == 1:
            return self.convert(values[0], type, written)
        if (widths := _widths(arguments, values, vector_width(type))) is None:
            return self.convert(Elements(tuple(values)), type, written)
        components: list[Data] = []
        for value, width in zip(values, widths, strict=True):
            if isinstance(value, Vector):
                components += value.components
            else:
                components += [self._access.data(value, written)._replace(constant=None)] * width
        return Vector(tuple(components))

    def _resource(self, value: Value, type: HlslType) -> Value:
        """Convert a value to a resource type, and give that type to each handle that has none."""
        if not (choices := choices_in(value)):
            return value if isinstance(value, StructValue) else shaped(data_in(value), type)
        for choice in choices:
            if isinstance(choice, SourceNode) and choice.hlsl_type is None:
                choice.hlsl_type = type._replace(lengths=())
        return value if isinstance(value, Handles) else Handles(choices, data_in(value))

    def _array(self, array: Elements, type: HlslType, written: TokenRange) -> Value:
        """Convert a list of initializers to an array type.

        Inner braces may be left out, and then the initializers are not the elements.
        """
        length, items = type.lengths[0], array.items
        if len(items) == length or (length == UNBOUNDED and not type.struct):
            return Elements(tuple(self.convert(item, type.element, written) for item in items))
        if type.struct and not all(isinstance(item, StructValue | Elements) for item in items):
            return Elements((self.convert(array, type.element, written),))
        converted = [self.convert(item, type.element, written) for item in items or [UNKNOWN]]
        return Elements((merge(converted),))

    def _struct(self, initializers: Elements, type: HlslType, written: TokenRange) -> Value:
        """Convert a list of initializers to a struct, field by field if they are as many."""
        fields = fields_of(type)
        if len(fields) == len(initializers.items):
            members = {
                field.name: self.convert(item, field_type, written)
                for (field, field_type), item in zip(fields, initializers.items, strict=True)
            }
            return StructValue(type, members)
        resources = {
            field.name: self.convert(initializers, field_type, written)
            for field, field_type in fields
            if holds_resources(field_type)
        }
        return StructValue(type, resources, data_in(initializers))


def _widths(
    arguments: Sequence[Expression], values: Sequence[Value], total: int
) -> list[int] | None:
    """Return how many components each argument of a constructor gives, if that is clear."""
    widths = [
        len(value.components) if isinstance(value, Vector) else int(isinstance(argument, Literal))
        for argument, value in zip(arguments, values, strict=True)
    ]
    unknown, left = widths.count(0), total - sum(widths)
    if not total or not (left == unknown or (unknown == 1 and left > 0)):
        return None
    return [width or left // unknown for width in widths]
