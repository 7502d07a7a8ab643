"""Whole-number arithmetic, for array sizes, indices, and conditions that are known when compiling.

Only results from 0 to 2³¹ - 1 count as known: there, `int` and `uint` cannot disagree.
"""

import operator
import re
from collections.abc import Callable
from functools import lru_cache, partial

from .builtin_types import is_whole_number
from .symbols import HlslType, VariableSymbol
from .syntax import Cast, Conditional, Expression, Invocation, Literal, Name, Operation, Unary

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


def apply_binary(symbol: str, left: int | None, right: int | None) -> int | None:
    if symbol == "&&" and 0 in (left, right):
        return 0
    if symbol == "||" and (left or right):
        return 1
    if left is None or right is None:
        return None
    return _known(int(_OPERATORS[symbol](left, right)))


def apply_unary(symbol: str, operand: int | None) -> int | None:
    if operand is None or symbol not in "!+":
        return None
    return int(not operand) if symbol == "!" else operand


def convert(value: int | None, type: HlslType) -> int | None:
    if value is None or not is_whole_number(type):
        return None
    return int(bool(value)) if type.name == "bool" else value


def constant_of(
    expression: Expression | None,
    value_of: Callable[[VariableSymbol], int | None] = operator.attrgetter("constant"),
) -> int | None:
    """Return the value of an expression, if it is known. `value_of` gives that of a variable."""
    evaluate = partial(constant_of, value_of=value_of)
    match expression:
        case Literal(value):
            return value
        case Name(variable):
            return value_of(variable)
        case Unary(symbol, operand):
            return apply_unary(symbol, evaluate(operand))
        case Operation(first, rest):
            value = evaluate(first)
            for symbol, operand in rest:
                value = apply_binary(symbol, value, evaluate(operand))
            return value
        case Conditional(condition, if_true, if_false):
            holds = evaluate(condition)
            return None if holds is None else evaluate(if_true if holds else if_false)
        case Cast(type, [operand]):
            return convert(evaluate(operand), type)
        case Invocation(name, [], None, (), [first, second]):
            return apply_function(name, evaluate(first), evaluate(second))
    return None


def apply_function(name: str, first: int | None, second: int | None) -> int | None:
    if name not in _FUNCTIONS or first is None or second is None:
        return None
    return _FUNCTIONS[name](first, second)


def _known(value: int) -> int | None:
    return value if 0 <= value < _LIMIT else None
