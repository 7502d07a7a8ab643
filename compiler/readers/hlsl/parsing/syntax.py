"""The tree of a function's body. `at` is always the index of a token."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .symbols import Function, HlslType, VariableSymbol


class Literal(NamedTuple):
    value: int | None
    """None for anything but a whole number."""


class Name(NamedTuple):
    variable: VariableSymbol
    at: int


class Builtin(NamedTuple):
    """A name that the shader does not declare."""

    name: str
    at: int


class Member(NamedTuple):
    base: Expression
    name: str
    at: int


class Index(NamedTuple):
    base: Expression
    subscript: Expression
    at: int


class Call(NamedTuple):
    name: str
    overloads: list[Function]
    """Empty for an intrinsic. For a call on `receiver`, its type decides."""
    receiver: Expression | None
    type_arguments: tuple[HlslType | int | None, ...]
    arguments: list[Expression]
    at: int


class Cast(NamedTuple):
    """Also a constructor, such as `float2(a, b)`."""

    type: HlslType
    arguments: list[Expression]


class Unary(NamedTuple):
    operator: str
    operand: Expression


class Operation(NamedTuple):
    """Binary operators of one precedence, applied from the left."""

    first: Expression
    rest: list[tuple[str, Expression]]
    at: int


class Conditional(NamedTuple):
    condition: Expression
    if_true: Expression
    if_false: Expression
    at: int


class Assignment(NamedTuple):
    target: Expression
    value: Expression
    reads_target: bool
    at: int


class Initializers(NamedTuple):
    items: list[Expression]


Expression = (
    Literal | Name | Builtin | Member | Index | Call | Cast | Unary | Operation | Conditional
) | (Assignment | Initializers)


class Declare(NamedTuple):
    variables: list[VariableSymbol]


class Evaluate(NamedTuple):
    expression: Expression


class Block(NamedTuple):
    statements: list[Statement]


class If(NamedTuple):
    arms: list[tuple[Expression, Statement]]
    otherwise: Statement
    at: int


class Loop(NamedTuple):
    condition: Expression
    body: Statement
    step: Statement
    tests_first: bool
    changes: list[VariableSymbol]
    """The variables that it may assign to."""
    at: int


class Switch(NamedTuple):
    selector: Expression
    cases: list[Block]
    at: int


class Jump(NamedTuple):
    keyword: str
    """return, break or continue."""
    value: Expression | None
    at: int


class NotUnderstood(NamedTuple):
    """A statement that did not parse, of which only the names are known."""

    names: list[Expression]
    at: int


Statement = Declare | Evaluate | Block | If | Loop | Switch | Jump | NotUnderstood
NOTHING_TO_DO = Block([])
