"""The syntax tree of a function's body. Every expression knows the tokens that it is made of."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from .numbers import Number

if TYPE_CHECKING:
    from .symbols import Function, VariableSymbol
    from .types import HlslType, TemplateArguments


class TokenRange(NamedTuple):
    """The indices of the first and the last token of something, both included."""

    first: int
    last: int


class Literal(NamedTuple):
    value: Number | None
    """The value of a number or a `bool`. Any other literal has None."""
    written: TokenRange


class Name(NamedTuple):
    variable: VariableSymbol
    written: TokenRange


class StaticMember(NamedTuple):
    """A name such as `Traits<T>::value`, whose meaning depends on a template's arguments."""

    owner: HlslType
    name: str
    written: TokenRange


class SizeOf(NamedTuple):
    type: HlslType
    measure: Callable[[HlslType], int | None]
    """This gives the size of the type, once the arguments of a template are in it."""
    written: TokenRange


class Builtin(NamedTuple):
    """A name that the shader does not declare."""

    name: str
    written: TokenRange


class Member(NamedTuple):
    base: Expression
    name: str
    written: TokenRange


class Index(NamedTuple):
    base: Expression
    subscript: Expression
    written: TokenRange


class Invocation(NamedTuple):
    """A call of a function, a method or an intrinsic."""

    name: str
    overloads: list[Function]
    """The functions of that name. For a method, the type of `receiver` decides instead."""
    receiver: Expression | None
    type_arguments: TemplateArguments
    arguments: list[Expression]
    written: TokenRange
    name_at: int
    """The index of the token that names the function."""
    owner: HlslType | None = None
    """The struct that the call names, as in `Base<T>::Load(i)`."""


class Cast(NamedTuple):
    """A cast, or a constructor such as `float2(a, b)`."""

    type: HlslType
    arguments: list[Expression]
    written: TokenRange


class Unary(NamedTuple):
    operator: str
    operand: Expression
    written: TokenRange


class Operation(NamedTuple):
    """A chain of binary operators of one precedence, which are applied from the left."""

    first: Expression
    rest: list[tuple[str, Expression]]
    written: TokenRange


class Conditional(NamedTuple):
    condition: Expression
    if_true: Expression
    if_false: Expression
    written: TokenRange


class Assignment(NamedTuple):
    """An assignment, a compound assignment such as `+=`, or `++` or `--`."""

    target: Expression
    value: Expression
    reads_target: bool
    written: TokenRange


class Initializers(NamedTuple):
    items: list[Expression]
    written: TokenRange


class NumberTable(NamedTuple):
    """An array's initializer that has only numbers in it. It may be long, and is seldom needed."""

    read_items: Callable[[], list[Expression]]
    written: TokenRange


Expression = (
    Literal | Name | Builtin | Member | Index | Invocation | Cast | Unary | Operation | Conditional
) | (Assignment | Initializers | NumberTable | StaticMember | SizeOf)


class Declare(NamedTuple):
    variables: list[VariableSymbol]


class Evaluate(NamedTuple):
    expression: Expression


class Compound(NamedTuple):
    statements: list[Statement]


class Arm(NamedTuple):
    """An `if`, or one `else if`."""

    condition: Expression
    body: Statement
    head: TokenRange
    """From the `if` to the bracket that closes the condition."""


class If(NamedTuple):
    arms: list[Arm]
    otherwise: Statement


class Loop(NamedTuple):
    condition: Expression
    body: Statement
    step: Statement
    tests_first: bool
    changes: list[VariableSymbol]
    """The variables that the loop may assign to."""
    head: TokenRange
    """From the `for` or the `while` to the bracket that closes the condition."""


class Case(NamedTuple):
    label: Expression | None
    """None for `default`."""
    body: Compound


class Switch(NamedTuple):
    selector: Expression
    cases: list[Case]
    head: TokenRange


class Jump(NamedTuple):
    keyword: str
    """`return`, `break` or `continue`."""
    value: Expression | None
    written: TokenRange


class NotUnderstood(NamedTuple):
    """A statement that did not parse, of which only the names are known."""

    names: list[Expression]
    written: TokenRange


Statement = Declare | Evaluate | Compound | If | Loop | Switch | Jump | NotUnderstood
NOTHING_TO_DO = Compound([])
