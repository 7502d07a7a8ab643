"""Whole-number arithmetic, for array sizes, indices, and conditions that are known when compiling.

Only results from 0 to 2³¹ - 1 count as known: there, `int` and `uint` cannot disagree.
"""

import operator
import re
from collections.abc import Callable
from functools import lru_cache

from .builtin_types import is_whole_number
from .symbols import HlslType
from .syntax import Call, Cast, Conditional, Expression, Literal, Name, Operation, Unary

_LIMIT = 1 << 31
_INTEGER = re.compile(
    r"(?:0[xX](?P<hex>[0-9a-fA-F]{1,16})|(?P<octal>0[0-7]{0,22})|(\d{1,20}))[uUlL]*"
)
_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a // b if b else -1,
    "%": lambda a, b: a % b if b else -1,
    "<<": lambda a, b: a << b if b < 32 else -1,
    ">>": lambda a, b: a >> b if b < 32 else -1,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "&&": lambda a, b: bool(a and b),
    "||": lambda a, b: bool(a or b),
    ",": lambda a, b: b,
}
_FUNCTIONS = {"min": min, "max": max}


@lru_cache(maxsize=1024)
def integer_literal(text: str) -> int | None:
    if (match := _INTEGER.fullmatch(text)) is None:
        return None
    base = {"hex": 16, "octal": 8}.get(match.lastgroup or "", 10)
    return _known(int(match[match.lastindex or 0], base))


def apply_binary(symbol: str, a: int | None, b: int | None) -> int | None:
    if symbol == "&&" and 0 in (a, b):
        return 0
    if symbol == "||" and (a or b):
        return 1
    return None if a is None or b is None else _known(int(_OPERATORS[symbol](a, b)))


def apply_unary(symbol: str, a: int | None) -> int | None:
    if a is None or symbol not in "!+":
        return None
    return int(not a) if symbol == "!" else a


def convert(value: int | None, type: HlslType) -> int | None:
    if value is None or not is_whole_number(type):
        return None
    return int(bool(value)) if type.name == "bool" else value


def constant_of(expression: Expression | None) -> int | None:
    match expression:
        case Literal(value):
            return value
        case Name(variable):
            return variable.constant
        case Unary(symbol, operand):
            return apply_unary(symbol, constant_of(operand))
        case Operation(first, rest):
            value = constant_of(first)
            for symbol, operand in rest:
                value = apply_binary(symbol, value, constant_of(operand))
            return value
        case Conditional(condition, if_true, if_false):
            chosen = constant_of(condition)
            return None if chosen is None else constant_of(if_true if chosen else if_false)
        case Cast(type, [operand]):
            return convert(constant_of(operand), type)
        case Call(name, [], None, (), [left, right]) if name in _FUNCTIONS:
            a, b = constant_of(left), constant_of(right)
            return None if a is None or b is None else _FUNCTIONS[name](a, b)
    return None


def _known(value: int) -> int | None:
    return value if 0 <= value < _LIMIT else None
