"""Parses an enum. Its type is a plain integer, and its enumerators are constants."""

from .builtin_types import is_whole_number
from .constants import constant_of, convert
from .cursor import Cursor
from .expressions import ExpressionParser
from .numbers import Number
from .scopes import Scope
from .symbols import Storage, VariableSymbol
from .syntax import Expression, Literal, Name, Operation
from .types import HlslType


def read_enum(cursor: Cursor, parser: ExpressionParser) -> HlslType:
    """Read from the word `enum` on, and declare the enum and its enumerators."""
    whole = HlslType("uint")
    cursor.take()
    is_scoped = cursor.accept("class", "struct")
    name = cursor.take() if cursor.next.isidentifier() else ""
    underlying = parser.type() if cursor.accept(":") else None
    if not cursor.accept("{"):
        return whole
    members, values = Scope(cursor.scope, at=cursor.at), list[Number]()
    with cursor.inside(members):
        value: Expression = Literal(0, parser.since(cursor.at - 1))
        while not cursor.accept("}"):
            member = _enumerator(cursor, parser, value, underlying)
            values.append(member.constant or 0)
            members.names[member.name] = member
            written = parser.since(member.at)
            value = Operation(Name(member, written), [("+", Literal(1, written))], written)
            cursor.accept(",")
    if min(values, default=0) < 0:
        whole = HlslType("int")
    cursor.scope.names[name] = whole._replace(enumerators=members)
    if not is_scoped:
        cursor.scope.names |= members.names
    return whole


def _enumerator(
    cursor: Cursor, parser: ExpressionParser, next_value: Expression, underlying: HlslType | None
) -> VariableSymbol:
    """Parse one name of an enum, which has `next_value` unless it is given another."""
    at = cursor.at
    type = underlying if underlying and is_whole_number(underlying) else HlslType("int")
    member = VariableSymbol(cursor.identifier(), type, Storage.STATIC, at)
    value = parser.assignment() if cursor.accept("=") else next_value
    member.qualifiers, member.constant = {"const"}, constant_of(value)
    if type is underlying:
        member.constant = convert(member.constant, type)
    if member.constant is None and cursor.scope.is_in_template:
        member.initializer, member.is_dependent = value, True
    return member
