"""Splits a call instruction, or any list of operands, into its parts."""

import re
from typing import NamedTuple

from ..limits import U32
from .tokens import CLOSERS, NAME, OPENERS, STRING, blank_comments, canonical
from .types import Malformed, after_type

_HEAD = re.compile(
    rf"([ \t]*+)(?:(%{NAME})\s*=\s*)?(?:(?:tail|musttail|notail)\s+)?call(?![-\w$.:])"
    rf'((?>(?:[^@"]++|{STRING})*))(@{NAME})\s*\('
)
_CALLEE = re.compile(rf'[^@"]*+(?:(?:{STRING}|@{NAME})[^@"]*+)*?(@{NAME})(?=\s*\()')
RETURNS_VOID = re.compile(r"[^@(]*\bvoid\b")
"""Matches at the start of a call that gives no value."""
_FLAT = re.compile(r'[^()\[\]{}<>"]*+(?=\))')
"""Matches a list of operands without brackets or strings, which can be split at every comma."""
_NESTING = re.compile(rf"{STRING}|[()\[\]{{}}<>,]")
_ATTRIBUTE = re.compile(
    rf"({STRING})|(?<=\s)(?:noundef|nonnull|signext|zeroext|immarg|noalias|readonly|readnone"
    r"|nocapture|align\s+\d+|(?:dereferenceable\w*|range|captures|nofpclass)\([^)]*\))\s+|(\s+)"
)
_LAST = re.compile(rf"(?<![-\w$.])[%@]?{NAME}$")
_INTEGER = re.compile(r"-?[0-9]{1,20}")
_NAMED_INTEGERS = {"false": 0, "true": 1, "zeroinitializer": 0}


class Call(NamedTuple):
    indent: str
    result: str
    """The name of the result as written, or "" if the call has none."""
    returns: str
    """Everything between `call` and the callee: flags, convention, attributes and the type."""
    callee: str
    arguments: list[str]
    trailer: str
    """Everything after the arguments: attributes, bundles, metadata, comment and line ending."""


def parse_call(text: str) -> Call | None:
    """Parse a statement as a direct call. Return None if it is not a complete call."""
    code = blank_comments(text)
    head = _HEAD.match(code)
    if head is None:
        return None
    try:
        arguments, end = operand_list(code, head.end())
    except Malformed:
        return None
    return Call(head[1], head[2] or "", head[3], canonical(head[4]), arguments, text[end:])


def callee_of(text: str) -> str:
    """Return the function that a call, declaration or definition names, or ""."""
    match = _CALLEE.match(blank_comments(text))
    return canonical(match[1]) if match else ""


def operand_list(code: str, start: int) -> tuple[list[str], int]:
    """Split a list of operands that begins at `start`, just after its opening bracket.

    Return the operands, and the offset after the closing bracket.
    """
    if flat := _FLAT.match(code, start):
        parts = list(map(str.strip, flat[0].split(",")))
        return [] if parts == [""] else parts, flat.end() + 1
    operands: list[str] = []
    depth = 0
    for mark in _NESTING.finditer(code, start):
        if mark[0] in OPENERS:
            depth += 1
        elif depth and mark[0] in CLOSERS:
            depth -= 1
        elif depth == 0 and mark[0][0] != '"':
            operands.append(code[start : mark.start()].strip())
            start = mark.end()
            if mark[0] != ",":
                return operands, start
    raise Malformed("the list of operands is never closed")


def instruction_operands(text: str) -> list[str]:
    """Split an instruction at its outer commas. The first part includes the opcode."""
    try:
        return operand_list(blank_comments(text) + ")", 0)[0]
    except Malformed:
        return [text]


def bare(operand: str) -> str:
    """Return an operand's type and value on one line, without its attributes."""
    if operand.count(" ") == 1 and operand.isprintable():
        return operand
    return _ATTRIBUTE.sub(lambda match: match[1] or (" " if match[2] else ""), operand)


def value_of(operand: str) -> str:
    """Return an operand without its type: a name, a literal or a constant expression."""
    if operand.endswith((")", ">", "]", "}")):
        try:
            return after_type(bare(operand))
        except Malformed:
            return operand
    if '"' not in operand:
        return operand.rsplit(maxsplit=1)[-1] if operand else ""
    last = _LAST.search(operand)
    return canonical(last[0]) if last and last[0][0] != '"' else operand


def integer(value: str) -> int | None:
    """Return an integer constant as an unsigned 32-bit number, or None for any other value."""
    return int(value) & U32 if _INTEGER.fullmatch(value) else _NAMED_INTEGERS.get(value)


def i32(number: int) -> str:
    """Spell an unsigned number as the `i32` operand that LLVM would print."""
    return f"i32 {number - (1 << 32) if number >> 31 else number}"
