"""Parses what stands around a declaration: attributes, qualifiers, semantics and registers."""

import re

from ....limits import U32
from .cursor import Cursor, SyntaxFault
from .expressions import ExpressionParser
from .symbols import NO_ATTRIBUTES, AttributeArgument, Attributes, VariableSymbol, WrittenRegister

_QUALIFIERS = frozenset(
    (  # noqa: SIM905
        "static const extern uniform groupshared shared volatile precise inline export constexpr "
        "in out inout nointerpolation linear centroid noperspective sample center row_major "
        "column_major unorm snorm globallycoherent reordercoherent point line triangle lineadj "
        "triangleadj vertices indices primitives payload"
    ).split()
)
_REGISTER = re.compile(r"(space|[a-z])(\d{1,10})")
_COMPONENTS = "xyzw"
_UNEVALUATED = ("clipplanes", "maxrecordssharedwith", "rootsignature")
"""These attributes take variables or many strings, so their arguments are kept as tokens."""


def read_prefix(cursor: Cursor, parser: ExpressionParser) -> tuple[Attributes, set[str]]:
    """Read the attributes and the qualifiers that stand before a type, in any order."""
    attributes, qualifiers = NO_ATTRIBUTES, set[str]()
    while True:
        if (text := cursor.next) == "[":
            attributes = attributes or Attributes()
            _read_attribute_list(cursor, parser, attributes)
        # Some qualifiers, such as `sample` and `point`, are also good names for variables.
        elif text in _QUALIFIERS and _is_followed_by_more(cursor):
            qualifiers.add(cursor.take())
        else:
            return attributes, qualifiers


def _is_followed_by_more(cursor: Cursor) -> bool:
    following = cursor.ahead(1)
    is_attribute = following == "[" and cursor.ahead(2) == "["
    return following.isidentifier() or following == "::" or is_attribute


def _read_attribute_list(cursor: Cursor, parser: ExpressionParser, attributes: Attributes) -> None:
    end = cursor.tokens.closer(cursor.at)
    cursor.at += 2 if cursor.ahead(1) == "[" else 1
    while cursor.next != "]":
        name = "::".join(cursor.path()).lower()
        attributes[name] = []
        if cursor.next == "(":
            attributes.openers.append((name, cursor.at))
            attributes[name] = _arguments(cursor, parser, name)
        if cursor.next != "]":
            cursor.expect(",")
    cursor.at = end + 1


def _arguments(cursor: Cursor, parser: ExpressionParser, attribute: str) -> list[AttributeArgument]:
    if attribute in _UNEVALUATED:
        return [cursor.tokens.texts[at] for at in cursor.skip_brackets()]
    cursor.expect("(")
    arguments: list[AttributeArgument] = []
    while not cursor.accept(")"):
        strings = []
        while cursor.next.startswith('"'):
            strings.append(cursor.take()[1:-1])
        arguments.append("".join(strings) if strings else parser.constant())
        if cursor.next != ")":
            cursor.expect(",")
    return arguments


def read_suffix(cursor: Cursor, parser: ExpressionParser, variable: VariableSymbol) -> None:
    """Read each `: register(...)`, `: packoffset(...)`, semantic or bit width into the variable."""
    while cursor.accept(":"):
        word = cursor.next.lower()
        if not word.isidentifier():
            variable.bits = parser.constant()
            continue
        cursor.take()
        if cursor.next != "(":
            variable.semantic = word
        elif word == "register":
            variable.registers.append(_register(cursor))
        elif word == "packoffset":
            variable.offset = _packoffset(cursor)
        elif word in ("read", "write"):  # These qualify a field of a ray's payload.
            cursor.skip_brackets()
        else:
            written = cursor.ahead(-1)
            raise SyntaxFault(cursor.at - 1, f"expected register or packoffset, found '{written}'")


def _register(cursor: Cursor) -> WrittenRegister:
    opener, letter, number, space = cursor.at, "", None, None
    cursor.expect("(")
    while not cursor.accept(")"):
        at, word = cursor.at, cursor.take().lower()
        match = _REGISTER.fullmatch(word)
        if match and int(match[2]) > U32:
            raise SyntaxFault(at, f"'{word}' is beyond the largest register or space")
        if match and match[1] == "space":
            space = int(match[2])
        elif match or word in ("b", "t", "s", "u", "c"):
            letter, number = word[0], int(word[1:] or 0)
            if cursor.next == "[":  # DXC ignores the subscript, so `t2[3]` is `t2`.
                cursor.skip_brackets()
        elif "," not in (word, cursor.next):  # DXC ignores a profile, as in `ps_6_0, s0`.
            raise SyntaxFault(at, f"'{word}' is neither a register such as t3 nor a space")
    return WrittenRegister(letter, number, space, opener)


def _packoffset(cursor: Cursor) -> int | None:
    words = [cursor.tokens.texts[at].lower() for at in cursor.skip_brackets()]
    match = _REGISTER.fullmatch(words[0]) if words else None
    if match is None:
        return None
    return 16 * int(match[2]) + 4 * max(_COMPONENTS.find(words[-1]), 0)
