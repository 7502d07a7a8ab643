"""The values of a binary's integer constants, with each specialization constant at its default."""

import operator
from collections.abc import Callable
from functools import cached_property

from .binary import Binary
from .grammar import grammar
from .instructions import Instruction

ConstantValue = int | tuple["ConstantValue", ...]


def _quotient(dividend: int, divisor: int) -> int:
    """Divide, and round toward zero."""
    magnitude = abs(dividend) // abs(divisor)
    return magnitude if (dividend < 0) == (divisor < 0) else -magnitude


def _signed(number: int, width: int) -> int:
    is_negative = number >> (width - 1)
    return number - (1 << width) if is_negative else number


_COMPARISONS: dict[str, Callable[..., int]] = {
    "LessThan": operator.lt,
    "LessThanEqual": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanEqual": operator.ge,
}
_UNSIGNED: dict[str, Callable[..., int]] = {
    "UConvert": operator.pos,
    "Not": operator.invert,
    "IAdd": operator.add,
    "ISub": operator.sub,
    "IMul": operator.mul,
    "UDiv": operator.floordiv,
    "UMod": operator.mod,
    "ShiftRightLogical": operator.rshift,
    "ShiftLeftLogical": lambda number, shift: number << min(shift, 64),
    "BitwiseOr": operator.or_,
    "BitwiseXor": operator.xor,
    "BitwiseAnd": operator.and_,
    "LogicalOr": operator.or_,
    "LogicalAnd": operator.and_,
    "LogicalNot": operator.not_,
    "LogicalEqual": operator.eq,
    "LogicalNotEqual": operator.ne,
    "IEqual": operator.eq,
    "INotEqual": operator.ne,
    "Select": lambda condition, if_true, if_false: if_true if condition else if_false,
    **{f"U{name}": compare for name, compare in _COMPARISONS.items()},
}
_SIGNED: dict[str, Callable[..., int]] = {
    "SConvert": operator.pos,
    "SNegate": operator.neg,
    "SDiv": _quotient,
    "SRem": lambda dividend, divisor: dividend - divisor * _quotient(dividend, divisor),
    "SMod": operator.mod,
    "ShiftRightArithmetic": operator.rshift,
    **{f"S{name}": compare for name, compare in _COMPARISONS.items()},
}
"""This table and `_UNSIGNED` have the arithmetic that `OpSpecConstantOp` allows in a shader."""


class Constants:
    """The values of a binary's constants.

    A constant that cannot be worked out, such as a quotient by zero, is left out.
    """

    def __init__(self, binary: Binary):
        self._binary = binary

    @cached_property
    def _values(self) -> dict[int, ConstantValue]:
        values: dict[int, ConstantValue] = {}
        for id, instruction in self._binary.definitions.items():
            if instruction.op.startswith(("Constant", "SpecConstant")):
                try:
                    values[id] = self._evaluate(instruction, values)
                except (ArithmeticError, LookupError, TypeError, ValueError, RecursionError):
                    continue
        return values

    def number(self, id: int) -> int | None:
        """Return the value of a scalar constant as an unsigned number, or None for any other id."""
        value = self._values.get(id)
        return value if isinstance(value, int) else None

    def literal(self, id: int) -> int | None:
        """Return the value of a scalar constant, unless specialization can change that value."""
        return self.number(id) if self._binary.op(id).startswith("Constant") else None

    def signed(self, id: int) -> int | None:
        """Return the value of a scalar constant as a signed number."""
        number = self.number(id)
        type = self._binary.definitions[id].type
        return None if number is None else _signed(number, self._width(type))

    def _evaluate(
        self, instruction: Instruction, values: dict[int, ConstantValue]
    ) -> ConstantValue:
        words = instruction.words
        match instruction.op.removeprefix("Spec"):
            case "Constant":
                value = sum(word << 32 * position for position, word in enumerate(words[:2]))
                return value % (1 << self._width(instruction.type))
            case "ConstantTrue":
                return 1
            case "ConstantFalse":
                return 0
            case "ConstantNull":
                type = self._binary.definitions[instruction.type]
                return (0,) * min(type.words[1], 16) if type.op == "TypeVector" else 0
            case "ConstantComposite":
                return tuple(values[id] for id in words)
            case "ConstantOp":
                return self._operation(grammar().forms[words[0]].name, instruction, values)
        raise ValueError(instruction.op)

    def _operation(
        self, name: str, instruction: Instruction, values: dict[int, ConstantValue]
    ) -> ConstantValue:
        """Evaluate the operation `name` of an `OpSpecConstantOp`."""
        words = instruction.words[1:]
        match name:
            case "CompositeExtract":
                value = values[words[0]]
                for index in words[1:]:
                    value = _parts(value)[index]
                return value
            case "CompositeInsert":
                return _inserted(values[words[0]], values[words[1]], list(words[2:]))
            case "VectorShuffle":
                both = _parts(values[words[0]]) + _parts(values[words[1]])
                return tuple(both[index] for index in words[2:])
        operands = [values[id] for id in words]
        widths = [self._width(self._binary.definitions[id].type) for id in words]

        def apply(*numbers: ConstantValue) -> int:
            pairs = zip(map(_scalar, numbers), widths, strict=True)
            if name in _SIGNED:
                exact = _SIGNED[name](*(_signed(number, width) for number, width in pairs))
            else:
                exact = _UNSIGNED[name](*(number for number, _ in pairs))
            return exact % (1 << self._width(instruction.type))

        if isinstance(last := operands[-1], int):
            return apply(*operands)
        size = len(last)
        vectors = (value if isinstance(value, tuple) else (value,) * size for value in operands)
        return tuple(map(apply, *vectors))

    def _width(self, type: int) -> int:
        """Return the number of bits in a scalar, or in each component of a vector."""
        definition = self._binary.definitions[type]
        if definition.op == "TypeVector":
            definition = self._binary.definitions[definition.words[0]]
        return 1 if definition.op == "TypeBool" else min(definition.words[0], 64)


def _scalar(value: ConstantValue) -> int:
    if not isinstance(value, int):
        raise TypeError("not a scalar")
    return value


def _parts(value: ConstantValue) -> tuple[ConstantValue, ...]:
    if isinstance(value, int):
        raise TypeError("not a composite")
    return value


def _inserted(part: ConstantValue, whole: ConstantValue, path: list[int]) -> ConstantValue:
    """Return a copy of the composite `whole` that has `part` at `path`."""
    if not path:
        return part
    parts = list(_parts(whole))
    parts[path[0]] = _inserted(part, parts[path[0]], path[1:])
    return tuple(parts)
