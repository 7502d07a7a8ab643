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


def read_prefix(cursor: Cursor, parser: ExpressionParser) -> tuple[Attributes, set[str]]:
    attributes, qualifiers = NO_ATTRIBUTES, set[str]()
    while True:
        if cursor.next == "[":
            attributes = attributes or Attributes()
            _read_attribute_list(cursor, parser, attributes)
        # Some qualifiers, such as `sample` and `point`, are also good names for variables.
        elif cursor.next in _QUALIFIERS and _is_followed_by_more(cursor):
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
    if attribute in ("clipplanes", "maxrecordssharedwith"):  # They take variables.
        return [cursor.tokens.texts[at] for at in cursor.skip_brackets()]
    if attribute == "rootsignature":  # Its literals stay apart, so that their lines can be found.
        texts = map(cursor.tokens.texts.__getitem__, cursor.skip_brackets())
        return [text[1:-1] if text.startswith('"') else f" {text} " for text in texts]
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
    """Each `: register(...)`, `: packoffset(...)`, semantic, or width of a bit field."""
    while cursor.accept(":"):
        word = cursor.next.lower()
        if not word.isidentifier():
            variable.bits = parser.constant()
            continue
        cursor.take()
        if cursor.next != "(":
            variable.semantic = word
        elif word == "register":
            variable.registers.append(_register(cursor, parser))
        elif word == "packoffset":
            variable.offset = _packoffset(cursor)
        elif word in ("read", "write"):  # Of a ray's payload.
            cursor.skip_brackets()
        else:
            found = cursor.ahead(-1)
            raise SyntaxFault(cursor.at - 1, f"expected register or packoffset, found '{found}'")


def _register(cursor: Cursor, parser: ExpressionParser) -> WrittenRegister:
    opener, letter, number, space = cursor.at, "", None, None
    cursor.expect("(")
    while not cursor.accept(")"):
        at, word = cursor.at, cursor.take().lower()
        match = _REGISTER.fullmatch(word)
        if match and int(match[2]) > U32:
            raise SyntaxFault(at, f"'{word}' is beyond the largest register or space")
        if match and match[1] == "space":
            space = int(match[2])
        elif match:
            letter, number = match[1], int(match[2]) + _subscript(cursor, parser)
        elif word in ("b", "t", "s", "u", "c"):
            letter, number = word, _subscript(cursor, parser)
        elif "," not in (word, cursor.next):  # DXC ignores a profile, as in `ps_6_0, s0`.
            raise SyntaxFault(at, f"'{word}' is neither a register such as t3 nor a space")
    return WrittenRegister(letter, number, space, opener)


def _subscript(cursor: Cursor, parser: ExpressionParser) -> int:
    """`t3[2]` is `t5`."""
    if not cursor.accept("["):
        return 0
    if (offset := parser.constant()) is None:
        raise SyntaxFault(cursor.at, "cannot work out the offset of this register")
    cursor.expect("]")
    return offset


def _packoffset(cursor: Cursor) -> int | None:
    words = [cursor.tokens.texts[at].lower() for at in cursor.skip_brackets()]
    match = _REGISTER.fullmatch(words[0]) if words else None
    if match is None:
        return None
    return 16 * int(match[2]) + 4 * max(_COMPONENTS.find(words[-1]), 0)
