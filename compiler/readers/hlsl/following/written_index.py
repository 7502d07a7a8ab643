"""Spells the index of a lookup in the terms of the caller that chose it.

Engines hide their heaps behind wrappers, so the text in the brackets is often only a parameter.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ....dataflow.node import WrittenIndex
from ....model.span import Span, tidy
from ..parsing.constants import constant_of
from ..parsing.symbols import Storage, VariableSymbol
from ..parsing.syntax import (
    Cast,
    Conditional,
    Expression,
    Index,
    Invocation,
    Member,
    Name,
    Operation,
    TokenRange,
    Unary,
)
from ..source.tokens import Tokens
from .frame import Frame
from .intrinsics import MARK

_CLAMPS = ("min", "max", "clamp")
_BRACKETED_PATH = re.compile(r"(?<![\w>\]])\(([\w.\[\]]+)\)(?=\.)")
"""This matches the brackets that a macro puts around a name, as in `(frame.scene).lights`."""
_BINARY = frozenset({*"+-*/%&|^<>?:", "<<", "<=", ">=", "==", "!=", "&&", "||"})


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
    """Return the index of a lookup as the source writes it, with its location.

    An array of arrays has several subscripts. The last that is not constant gives the location.
    """
    traced = [_trace(*subscript) for subscript in subscripts]
    varying = [at for at, (index, _) in enumerate(subscripts) if constant_of(index) is None]
    chosen = max(varying, default=len(subscripts) - 1)
    (expression, frame), (_, span, outermost) = subscripts[chosen], traced[chosen]
    argument = _outermost_copy(expression, frame)
    spelled = {
        _span(part, within): _as_written(within.tokens, _with_brackets(within.tokens, part.written))
        for part, within in ((expression, frame), argument)
    }
    return WrittenIndex(
        "".join(f"[{index.text}]" for index in traced) if traced[1:] else traced[0].text,
        span,
        frame.calls[len(outermost.calls) :],
        _span(expression, frame),
        _span(*argument),
        {span: text for span, text in spelled.items() if text != tidy(span.quote)},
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
    return _in_caller(expression, frame) or _Traced(
        _as_written(frame.tokens, expression.written), _span(expression, frame), frame
    )


def _as_written(tokens: Tokens, written: TokenRange) -> str:
    """Return the source text of an expression.

    If the expression is only a part of what a macro expands to, then the macro's name would stand
    for too much, and so the expanded tokens are spelled out.
    """
    first, last = written
    span = tokens.span(first, last)
    is_exact = "".join(span.quote.split()) == "".join(tokens.texts[first : last + 1])
    neighbours = (tokens.span(first - 1), tokens.span(last + 1))
    if not is_exact and any(span.offset_of(neighbour) is not None for neighbour in neighbours):
        return _spaced(tokens.texts[first : last + 1])
    return tidy(span.quote)


def _with_brackets(tokens: Tokens, written: TokenRange) -> TokenRange:
    """Take in the brackets that a macro puts around its whole value, as in `(max(0, x))`."""
    first, last = written
    while (
        tokens.texts[first - 1] == "("
        and tokens.closer(first - 1) == last + 1
        and tokens.is_from_macro_body(first - 1)
    ):
        first, last = first - 1, last + 1
    widened = TokenRange(first, last)
    is_whole_macro = _as_written(tokens, widened) == tidy(tokens.span(*written).quote)
    return widened if is_whole_macro else written


def _spaced(pieces: Sequence[str]) -> str:
    """Join tokens as people write them, with spaces after commas and around binary operators."""
    text = ""
    for piece in pieces:
        follows_operand = text[-1:].isalnum() or text.endswith((")", "]", "_"))
        if piece in _BINARY and follows_operand:
            text += f" {piece} "
        elif piece == ">" and text.endswith(" > "):  # The lexer leaves `>>` as two tokens.
            text = f"{text[:-1]}> "
        else:
            text += ", " if piece == "," else piece
    return _BRACKETED_PATH.sub(r"\1", text)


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
    """Return an expression in the terms of a caller, or None if no caller supplies any of it."""
    if frame.caller is None:
        return None
    match expression:
        case Name(variable) if variable in frame.reassigned:
            return None
        case Name(variable) if variable in frame.arguments:
            return _trace(frame.arguments[variable], frame.caller)
        case Name(variable) if variable.storage == Storage.LOCAL and variable.initializer:
            return _leaving(frame, _trace(variable.initializer, frame))
        case Member(Name(variable)) if _is_computed_here(variable, frame):
            return None
        case Member(base, name):
            whole = _leaving(frame, _trace(base, frame))
            return whole and whole._replace(text=f"{_bracketed(whole.text)}.{name}")
        case Invocation() if callee := frame.callees.get(expression.name_at):
            # A getter stands for what it returns, if that comes from its object or an argument.
            results = [_in_caller(result, callee) for result in callee.results]
            if len(results) == 1 and results[0]:
                return _leaving(frame, results[0])
    return _with_arguments_in_place(expression, frame)


def _is_computed_here(variable: VariableSymbol, frame: Frame) -> bool:
    """Say whether a struct is loaded or computed into a local, whose name then says the most."""
    value = None if variable in frame.arguments else variable.initializer
    while isinstance(value, Member):
        value = value.base
    return value is not None and not isinstance(value, Name)


def _leaving(frame: Frame, traced: _Traced) -> _Traced | None:
    """Return a traced expression only if it lies in some caller of `frame`."""
    return traced if len(traced.frame.calls) < len(frame.calls) else None


def _with_arguments_in_place(expression: Expression, frame: Frame) -> _Traced | None:
    """Put the caller's text in place of each operand that the caller supplies.

    This is done only where every operand is the caller's, a constant or a global, since the
    result would otherwise mix the variables of two functions.
    """
    texts, (end, last) = frame.tokens.texts, expression.written
    is_operator = isinstance(expression, Operation | Unary | Conditional)
    pieces: list[str] = []
    supplied: list[_Traced] = []
    for operand in _operands(expression):
        if traced := _leaving(frame, _trace(operand, frame)):
            supplied.append(traced)
            text = _bracketed(traced.text) if is_operator else traced.text
        elif _names_a_local(operand):
            return None
        else:
            text = _as_written(frame.tokens, operand.written)
        if _is_implicit_this(operand, frame):
            pieces += [text, "."]
        else:
            pieces += [*texts[end : operand.written.first], text]
            end = operand.written.last + 1
    if len({traced.frame for traced in supplied}) != 1:
        return None
    return supplied[0]._replace(text=_spaced([*pieces, *texts[end : last + 1]]))


def _is_implicit_this(operand: Expression, frame: Frame) -> bool:
    is_this = isinstance(operand, Name) and operand.variable is frame.function.this
    return is_this and frame.tokens.texts[operand.written.first] != "this"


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
