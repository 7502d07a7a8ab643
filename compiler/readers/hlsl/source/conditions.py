"""Evaluates the condition of an `#if` in 64-bit integers, as clang's preprocessor does."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ....limits import NESTING
from .lexing import PreprocessingError, Token

_BITS = 64
_INTEGER = re.compile(r"(?i)(0x[0-9a-f]+|0b[01]+|0[0-7]*|[1-9][0-9]{0,19})(u?l{0,2}|l{1,2}u)")
_CHARACTER = re.compile(r"\\x[0-9a-fA-F]+|\\[0-7]{1,3}|\\.|.")
_ESCAPES = dict(zip("abefnrtv", "\a\b\x1b\f\n\r\t\v", strict=True))
_LEVELS = (",", "?", "||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {symbol: level for level, row in enumerate(_LEVELS) for symbol in row.split()}
_UNARY_LEVEL = len(_LEVELS)
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class _Integer(NamedTuple):
    value: int
    is_unsigned: bool = False


def _wrapped(value: int, is_unsigned: bool) -> _Integer:
    """Return the value as a 64-bit integer holds it."""
    lowest = 0 if is_unsigned else -(1 << (_BITS - 1))
    return _Integer((value - lowest) % (1 << _BITS) + lowest, is_unsigned)


def evaluate_condition(tokens: Sequence[Token], directive_start: int) -> bool:
    """Evaluate tokens whose macros have been expanded. Raises `PreprocessingError`."""
    return _ConditionParser(tokens, directive_start).evaluate()


class _ConditionParser:
    """Parses and evaluates the condition of an `#if`.

    An operand that `&&`, `||` or `?:` skips is not live, so it may divide by zero.
    """

    def __init__(self, tokens: Sequence[Token], directive_start: int):
        self._tokens = [*tokens, Token("", directive_start, directive_start)]
        self._index = 0
        self._depth = 0

    def evaluate(self) -> bool:
        result = self._expression(_PRECEDENCE["?"], is_live=True)
        if self._next:
            raise self._unexpected("an operator")
        return result.value != 0

    @property
    def _next(self) -> str:
        text = self._tokens[self._index].text
        return ">>" if text == ">" and self._tokens[self._index + 1].text == ">" else text

    def _take(self) -> str:
        text = self._next
        self._index += 2 if text == ">>" else 1
        return text

    def _expect(self, text: str) -> None:
        if self._next != text:
            raise self._unexpected(f"'{text}'")
        self._take()

    def _error(self, reason: str) -> PreprocessingError:
        message = f"cannot evaluate this condition: {reason}"
        return PreprocessingError(self._tokens[self._index].start, message)

    def _unexpected(self, wanted: str) -> PreprocessingError:
        shown = f"'{self._next:.40}'" if self._next else "the end of the line"
        return self._error(f"expected {wanted}, found {shown}")

    def _expression(self, lowest_level: int, is_live: bool) -> _Integer:
        self._depth += 1
        if self._depth > 4 * NESTING:
            raise self._error("it is nested too deeply")
        left = self._operand(is_live)
        while (level := _PRECEDENCE.get(self._next, -1)) >= lowest_level:
            symbol = self._take()
            if symbol == "?":
                left = self._choose(left.value != 0, is_live)
                continue
            is_decided = symbol == ("||" if left.value else "&&")
            right = self._expression(level + 1, is_live and not is_decided)
            if symbol in ("/", "%") and right.value == 0 and is_live:
                raise self._error("it divides by zero")
            left = _apply(symbol, left, right)
        self._depth -= 1
        return left

    def _choose(self, is_true: bool, is_live: bool) -> _Integer:
        if_true = self._expression(_PRECEDENCE[","], is_live and is_true)
        self._expect(":")
        if_false = self._expression(_PRECEDENCE["?"], is_live and not is_true)
        chosen = if_true if is_true else if_false
        return _wrapped(chosen.value, if_true.is_unsigned or if_false.is_unsigned)

    def _operand(self, is_live: bool) -> _Integer:
        if self._next == "(":
            self._take()
            inner = self._expression(_PRECEDENCE[","], is_live)
            self._expect(")")
            return inner
        if self._next in ("+", "-", "~", "!"):
            symbol = self._take()
            value, is_unsigned = self._expression(_UNARY_LEVEL, is_live)
            if symbol == "!":
                return _Integer(int(not value))
            return _wrapped({"+": value, "-": -value, "~": ~value}[symbol], is_unsigned)
        if (literal := _literal(self._next)) is None:
            raise self._unexpected("an integer")
        self._take()
        return literal


def _literal(text: str) -> _Integer | None:
    """Return the value of a number or a character. A name that is not a macro is 0."""
    if text.isidentifier():
        return _Integer(int(text == "true"))
    if len(text) > 2 and text[0] == "'":
        return _character_literal(text[1:-1])
    if (match := _INTEGER.fullmatch(text)) is None:
        return None
    digits, suffix = match[1], match[2].lower()
    value = int(digits, 8 if digits[0] == "0" and digits.isdigit() else 0)
    if value >> _BITS:
        return None
    return _Integer(value, "u" in suffix or value >> (_BITS - 1) != 0)


def _character_literal(text: str) -> _Integer:
    """Return the value of a character literal.

    One character is a signed `char`, and several fill an `int` from the right.
    """
    codes = bytes(_character_code(character) & 0xFF for character in _CHARACTER.findall(text))
    is_signed = len(codes) == 1 or len(codes) >= 4
    return _Integer(int.from_bytes(codes[-4:], "big", signed=is_signed))


def _character_code(character: str) -> int:
    if len(character) == 1:
        return ord(character)
    escape = character[1:]
    if escape[0] == "x" and escape[1:]:
        return int(escape[1:], 16)
    return int(escape, 8) if escape[0] in "01234567" else ord(_ESCAPES.get(escape, escape))


def _apply(symbol: str, left: _Integer, right: _Integer) -> _Integer:
    if symbol == ",":
        return right
    if symbol in ("&&", "||"):
        return _Integer(int((all if symbol == "&&" else any)((left.value, right.value))))
    if symbol in ("<<", ">>"):
        # A negative count is taken as a huge one. clang shifts right by 63 bits at most.
        count = min(right.value % (1 << _BITS), _BITS if symbol == "<<" else _BITS - 1)
        shifted = left.value << count if symbol == "<<" else left.value >> count
        return _wrapped(shifted, left.is_unsigned)
    is_unsigned = left.is_unsigned or right.is_unsigned
    first, second = (_wrapped(operand.value, is_unsigned).value for operand in (left, right))
    if symbol in _COMPARISONS:
        return _Integer(int(_COMPARISONS[symbol](first, second)))
    if symbol in _ARITHMETIC:
        return _wrapped(_ARITHMETIC[symbol](first, second), is_unsigned)
    # Division rounds toward zero, unlike Python's.
    magnitude = abs(first) // abs(second) if second else 0
    quotient = magnitude if (first < 0) == (second < 0) else -magnitude
    return _wrapped(quotient if symbol == "/" else first - quotient * second, is_unsigned)
