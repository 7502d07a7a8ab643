"""HLSL's arithmetic on scalars whose values are known when compiling.

A Python `int` stands for an `int`, a `bool` or a literal, and a Python `float` for a `float`. A
result that is undefined, or that depends on a precision which flags decide, is None.
"""

import math
import operator
import re
from collections.abc import Callable
from ctypes import c_float, c_int32
from functools import lru_cache
from typing import Any

Number = int | float


class Unsigned(int):
    """A `uint`, whose arithmetic wraps around."""

    BITS = 32


class Unsigned64(Unsigned):
    BITS = 64


_SIGNED_LIMIT = 1 << 31
_INTEGER = re.compile(
    r"(?:0[xX](?P<hex>[0-9a-fA-F]{1,16})|(?P<octal>0[0-7]{0,22})|(\d{1,20}))[uUlL]*"
)
_FLOAT = re.compile(r"((?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][-+]?\d+)?)[fF]?")
_UNSIGNED_TYPES = {
    "uint": Unsigned,
    "dword": Unsigned,
    "uint32_t": Unsigned,
    "uint64_t": Unsigned64,
}
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_ARITHMETIC: dict[str, Callable[[Any, Any], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "min": min,
    "max": max,
}
_BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}


@lru_cache(maxsize=4096)
def number_literal(text: str) -> Number | None:
    if match := _FLOAT.fullmatch(text):
        return _as(float, float(match[1]))
    if (match := _INTEGER.fullmatch(text)) is None:
        return None
    base = {"hex": 16, "octal": 8}.get(match.lastgroup or "", 10)
    value = int(match[match.lastindex or 0], base)
    if value < _SIGNED_LIMIT and "u" not in text.lower():
        return value
    return _as(Unsigned64 if value >> 32 or "ll" in text.lower() else Unsigned, value)


def as_index(number: Number | None) -> int | None:
    """Return a number as an index or a length, if it can be one."""
    return int(number) if number is not None and 0 <= number < _SIGNED_LIMIT else None


def as_scalar(number: Number | None, scalar: str) -> Number | None:
    """Convert a number to the scalar type of that name."""
    if number is None:
        return None
    if scalar == "bool":
        return int(bool(number))
    if scalar in ("float", "float32_t"):
        return _as(float, number)
    if scalar in ("int", "int32_t") and isinstance(number, int):
        return c_int32(number).value
    if scalar in ("int", "int32_t", "int64_t"):
        return _as(int, number)
    return _as(_UNSIGNED_TYPES[scalar], number) if scalar in _UNSIGNED_TYPES else None


def apply_unary(symbol: str, operand: Number | None) -> Number | None:
    if operand is None:
        return None
    if symbol == "!":
        return int(not operand)
    if symbol == "~":
        return _as(type(operand), ~operand) if isinstance(operand, int) else None
    return _as(type(operand), -operand) if symbol == "-" else operand


def apply_binary(symbol: str, left: Number | None, right: Number | None) -> Number | None:
    """Apply an operator, or the intrinsic of that name. One operand may settle `&&` and `||`."""
    if symbol == "&&" and 0 in (left, right):
        return 0
    if symbol == "||" and (left or right):
        return 1
    if left is None or right is None:
        return None
    if symbol in ("&&", "||"):
        return int(symbol == "&&")
    if symbol == ",":
        return right
    if symbol in ("<<", ">>"):
        return _shifted(symbol, left, right)
    common = _common_type(left, right)
    left, right = _as(common, left), _as(common, right)
    if left is None or right is None:
        return None
    if symbol in _COMPARISONS:
        return int(_COMPARISONS[symbol](left, right))
    if symbol in _ARITHMETIC:
        return _as(common, _ARITHMETIC[symbol](left, right))
    if symbol in _BITWISE and common is not float:
        return _as(common, _BITWISE[symbol](left, right))
    return _as(common, _divided(symbol, left, right)) if symbol in ("/", "%") and right else None


def choose(condition: Number, if_true: Number | None, if_false: Number | None) -> Number | None:
    """Return the value of `?:` or `select`, whose type is the one that both arms convert to."""
    if if_true is None or if_false is None:
        return None
    return _as(_common_type(if_true, if_false), if_true if condition else if_false)


def _shifted(symbol: str, value: Number, count: Number) -> Number | None:
    bits = value.BITS if isinstance(value, Unsigned) else Unsigned.BITS
    if isinstance(value, float) or isinstance(count, float) or not 0 <= count < bits:
        return None
    return _as(type(value), value << count if symbol == "<<" else value >> count)


def _divided(symbol: str, left: Number, right: Number) -> Number:
    """Return the quotient or the remainder. A whole quotient is rounded toward zero, as in C."""
    if isinstance(left, float):
        return left / right if symbol == "/" else math.fmod(left, right)
    quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
    return quotient if symbol == "/" else left - quotient * right


def _common_type(left: Number, right: Number) -> type[Number]:
    given = (type(left), type(right))
    return next((wider for wider in (float, Unsigned64, Unsigned) if wider in given), int)


def _as(wanted: type[Number], number: Number) -> Number | None:
    if wanted is float:
        rounded = c_float(number).value
        return rounded if math.isfinite(rounded) else None
    if issubclass(wanted, Unsigned):
        is_defined = isinstance(number, int) or 0 <= number < 1 << wanted.BITS
        return wanted(int(number) % (1 << wanted.BITS)) if is_defined else None
    return int(number) if -_SIGNED_LIMIT <= number < _SIGNED_LIMIT else None
