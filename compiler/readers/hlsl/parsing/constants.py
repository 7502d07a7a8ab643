"""Evaluates the expressions whose values are known when compiling, such as an array's length."""

from collections.abc import Callable
from functools import lru_cache, partial

from .numbers import Number, apply_binary, apply_unary, as_scalar, choose
from .symbols import VariableSymbol
from .syntax import (
    Cast,
    Conditional,
    Expression,
    Index,
    Initializers,
    Invocation,
    Literal,
    Name,
    NumberTable,
    Operation,
    SizeOf,
    StaticMember,
    Unary,
)
from .types import Bindings, HlslType

ValueOf = Callable[[VariableSymbol], Number | None]


def convert(number: Number | None, type: HlslType) -> Number | None:
    return None if number is None or type.lengths else as_scalar(number, type.name)


def constant_of(
    expression: Expression | None, bindings: Bindings | None = None, value_of: ValueOf | None = None
) -> Number | None:
    """Return the value of an expression, if it is known.

    `bindings` are those of the template that holds the expression. `value_of` gives the values of
    variables that are not declared as constants.
    """
    bindings = bindings or {}
    evaluate = partial(constant_of, bindings=bindings, value_of=value_of)
    match expression:
        case Literal(number):
            return number
        case Name(variable):
            number = constant_in(variable, bindings)
            return value_of(variable) if number is None and value_of else number
        case StaticMember(owner, name):
            owner = owner.bound(bindings)
            return _static_constant(owner, name) if owner.is_concrete else None
        case SizeOf(type, measure):
            return measure(type.bound(bindings))
        case Unary(symbol, operand):
            return apply_unary(symbol, evaluate(operand))
        case Operation(first, rest):
            number = evaluate(first)
            for symbol, operand in rest:
                number = apply_binary(symbol, number, evaluate(operand))
            return number
        case Conditional(condition, if_true, if_false):
            holds = evaluate(condition)
            return None if holds is None else choose(holds, evaluate(if_true), evaluate(if_false))
        case Cast(type, [operand]):
            return convert(evaluate(operand), type.bound(bindings))
        case Invocation("min" | "max" as name, [], None, (), [first, second]):
            return apply_binary(name, evaluate(first), evaluate(second))
        case Index(table, subscript):
            return table_entry(table, evaluate(subscript))
    return None


def constant_in(variable: VariableSymbol, bindings: Bindings) -> Number | None:
    """Return the value of a constant, which may be a template's parameter or depend on one."""
    if variable.constant is not None or not (bindings and variable.is_dependent):
        return variable.constant
    if variable.initializer:
        try:
            number = constant_of(variable.initializer, bindings)
        except RecursionError:  # The constant is defined by itself.
            return None
        return convert(number, variable.type.bound(bindings))
    argument = bindings.get(variable.name)
    return convert(argument, variable.type.bound(bindings)) if isinstance(argument, int) else None


@lru_cache(maxsize=1024)
def _static_constant(owner: HlslType, name: str) -> Number | None:
    member, holder = owner.member(name)
    return constant_in(member, holder.bindings) if isinstance(member, VariableSymbol) else None


def table_entry(table: Expression, position: Number | None) -> Number | None:
    """Return an element of a `static const` array of scalars."""
    if position is None or not (isinstance(table, Name) and table.variable.is_static_const):
        return None
    initializer, type = table.variable.initializer, table.variable.type
    items = initializer.items if isinstance(initializer, Initializers) else []
    if isinstance(initializer, NumberTable):
        items = initializer.read_items()
    if not 0 <= position < len(items):
        return None
    # An initializer that is a vector gives several elements, and so moves all that follow it.
    earlier = [constant_of(entry) for entry in items[: int(position) + 1]]
    return None if None in earlier or not type.lengths else convert(earlier[-1], type.element)
