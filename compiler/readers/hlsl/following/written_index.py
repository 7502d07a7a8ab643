"""Spells the index of a lookup in the terms of the caller that chose it.

Engines hide their heaps behind wrappers, so the text in the brackets is often only a parameter.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ....dataflow.node import WrittenIndex
from ....model.span import Span, tidy
from ..parsing.constants import constant_of
from ..parsing.symbols import Storage
from ..parsing.syntax import (
    Cast,
    Conditional,
    Expression,
    Index,
    Invocation,
    Member,
    Name,
    Operation,
    Unary,
)
from .frame import Frame
from .intrinsics import MARK

_CLAMPS = ("min", "max", "clamp")


class Subscript(NamedTuple):
    """What stands in one pair of brackets, in one followed call."""

    expression: Expression
    frame: Frame


class _Traced(NamedTuple):
    text: str
    span: Span
    frame: Frame
    """The frame in which `span` lies, and whose variables `text` names."""


def written_index(subscripts: Sequence[Subscript]) -> WrittenIndex:
    """An array of arrays has several subscripts. The last that is not constant gives the place."""
    traced = [_trace(*subscript) for subscript in subscripts]
    varying = [at for at, (index, _) in enumerate(subscripts) if constant_of(index) is None]
    chosen = max(varying, default=len(subscripts) - 1)
    (expression, frame), (_, span, outermost) = subscripts[chosen], traced[chosen]
    return WrittenIndex(
        "][".join(index.text for index in traced),
        span,
        frame.calls[len(outermost.calls) :],
        _span(expression, frame),
        _span(*_outermost_copy(expression, frame)),
    )


def has_mark(expression: Expression) -> bool:
    """Say whether an expression is a mark, or is made from one by operators and casts alone."""
    if isinstance(expression, Cast | Unary | Operation):
        return any(map(has_mark, _operands(expression)))
    return isinstance(expression, Invocation) and expression.name == MARK


def _span(expression: Expression, frame: Frame) -> Span:
    return frame.tokens.span(*expression.written)


def _trace(expression: Expression, frame: Frame) -> _Traced:
    """Return an expression in the terms of the outermost caller that supplies a part of it."""
    while inner := _wrapped_by(expression):
        expression = inner
    span = _span(expression, frame)
    return _in_caller(expression, frame) or _Traced(tidy(span.quote), span, frame)


def _wrapped_by(expression: Expression) -> Expression | None:
    """Return what a cast, a mark or a clamp to constant bounds is applied to."""
    match expression:
        case Cast(_, [inner]):
            return inner
        case Invocation(name, [], None, _, arguments) if name == MARK or name in _CLAMPS:
            varying = [argument for argument in arguments if constant_of(argument) is None]
            return varying[0] if len(varying) == 1 else None
    return None


def _in_caller(expression: Expression, frame: Frame) -> _Traced | None:
    """Return None if no caller of `frame` supplies any part of the expression."""
    if frame.caller is None:
        return None
    match expression:
        case Name(variable) if variable in frame.reassigned:
            return None
        case Name(variable) if variable in frame.arguments:
            return _trace(frame.arguments[variable], frame.caller)
        case Name(variable) if variable.storage == Storage.LOCAL and variable.initializer:
            return _leaving(frame, _trace(variable.initializer, frame))
        case Member(base, name):
            whole = _leaving(frame, _trace(base, frame))
            return whole and whole._replace(text=f"{_bracketed(whole.text)}.{name}")
        case Invocation() if callee := frame.callees.get(id(expression)):
            # A getter stands for what it returns, if that comes from its object or an argument.
            results = [_in_caller(result, callee) for result in callee.results]
            if len(results) == 1 and results[0]:
                return _leaving(frame, results[0])
    return _with_arguments_in_place(expression, frame)


def _leaving(frame: Frame, traced: _Traced) -> _Traced | None:
    return traced if len(traced.frame.calls) < len(frame.calls) else None


def _with_arguments_in_place(expression: Expression, frame: Frame) -> _Traced | None:
    """Put the caller's text in place of each operand that the caller supplies.

    This is done only where every operand is the caller's, a constant or a global, since the
    result would otherwise mix the variables of two functions.
    """
    span = _span(expression, frame)
    supplied: list[tuple[Span, _Traced]] = []
    for operand in _operands(expression):
        if traced := _leaving(frame, _trace(operand, frame)):
            supplied.append((_span(operand, frame), traced))
        elif _names_a_local(operand):
            return None
    if not supplied or len({traced.frame for _, traced in supplied}) > 1:
        return None
    text, end = "", 0
    for part, traced in supplied:
        if (start := span.offset_of(part)) is None or start < end or part == span:
            return None  # A macro's body has the operand, so there is no text to replace.
        is_operator = isinstance(expression, Operation | Unary | Conditional)
        text += span.quote[end:start] + (_bracketed(traced.text) if is_operator else traced.text)
        end = start + len(part.quote)
    return supplied[0][1]._replace(text=tidy(text + span.quote[end:]))


def _operands(expression: Expression) -> list[Expression]:
    match expression:
        case Member(base) | Unary(_, base):
            return [base]
        case Index(base, subscript):
            return [base, subscript]
        case Invocation(_, _, receiver, _, arguments):
            return [receiver, *arguments] if receiver else arguments
        case Cast(_, arguments):
            return arguments
        case Operation(first, rest):
            return [first, *(operand for _, operand in rest)]
        case Conditional(condition, if_true, if_false):
            return [condition, if_true, if_false]
    return []


def _names_a_local(expression: Expression) -> bool:
    if isinstance(expression, Name):
        return expression.variable.storage == Storage.LOCAL
    return any(map(_names_a_local, _operands(expression)))


def _bracketed(text: str) -> str:
    """Put brackets around a text that has an operator outside all of its own brackets."""
    depth = 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if depth == 0 and character in "+-*/%&|^?":
            return f"({text})"
    return text


def _outermost_copy(expression: Expression, frame: Frame) -> tuple[Expression, Frame]:
    """Follow an index that is only a parameter out to the argument, which has the same value."""
    while isinstance(expression, Name) and frame.caller:
        argument = frame.arguments.get(expression.variable)
        if argument is None or expression.variable in frame.reassigned:
            break
        expression, frame = argument, frame.caller
    return expression, frame
