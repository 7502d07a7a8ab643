"""Respells each statement as LLVM would print it, so that an analysis sees only one spelling.

A plain statement is on one line, has no comments and no needless escapes in names, and has its type
aliases written out.
"""

import re
from collections.abc import Collection, Mapping

from .tokens import NAME, STRING, blank_comments, canonical, code_tokens, value_tokens
from .types import Malformed

_SIGNS = (";", "/", "\t")
"""A line with one of these may need respelling. Finding them is quicker than a pattern."""
_SPACED_TARGET = re.compile(r"target [ (]")
_ESCAPE = re.compile(r"\\(?!00)")
_ESCAPED_NAME = re.compile(r'[%@]"[^"]*\\')
_SPELLING = re.compile(
    rf"([%@]{STRING})|({STRING}|[(\[<](?=\s))(?:(?<!\")\s+)?|\s+(?=[,)\]>])|(\s+)"
)
"""Matches a quoted name, a string or opening bracket, space to drop, or space to shorten."""
_BEFORE_BRACKET = re.compile(rf"({STRING})|(\btarget|\baddrspace|@{NAME}) (?=\()")
_ALIAS = re.compile(rf"%{NAME} ?= ?type (?!\{{|<\s?\{{|opaque\b)(.+)")
_STRUCT = re.compile(rf"%{NAME} = type <?\{{")
_LONGEST_TYPE = 10_000


def plain_statements(text: str, statements: list[str], breaks: list[int]) -> list[str]:
    """Return the statements in plain spelling. `breaks` has the number of line breaks in each."""
    odd = {
        id
        for id, line_breaks in enumerate(breaks)
        if line_breaks != 1 or statements[id][-1] != "\n"
    }
    signs = [*filter(text.__contains__, _SIGNS), *set(_SPACED_TARGET.findall(text))]
    for sign in signs:
        odd.update(id for id, statement in enumerate(statements) if sign in statement)
    if _ESCAPE.search(text):
        odd.update(id for id, statement in enumerate(statements) if _ESCAPED_NAME.search(statement))
    code = list(statements)
    for id in odd:
        code[id] = plain(statements[id])
    return code


def plain(statement: str) -> str:
    """Return one statement in plain spelling."""

    def respelled(match: re.Match[str]) -> str:
        if name := match[1]:
            return canonical(name) if "\\" in name else name
        return match[2] or (" " if match[3] else "")

    line = _SPELLING.sub(respelled, blank_comments(statement).strip())
    return _BEFORE_BRACKET.sub(lambda match: match[1] or match[2], line) + "\n"


def alias_of(definition: str) -> str | None:
    """Return what `%name = type ...` is an alias of, or None if it defines a struct."""
    if _STRUCT.match(definition):  # Most definitions are structs, and need not be respelled.
        return None
    match = _ALIAS.match(plain(definition))
    return match[1] if match else None


def without_aliases(code: str, aliases: Mapping[str, str], values: Collection[str]) -> str:
    """Write out the aliases in a statement. The names in `values` may also mean values there."""
    tokens = code_tokens(code)
    named = {token: name for token in tokens if (name := canonical(token.text)) in aliases}
    if any(name in values for name in named.values()):
        kept = {token for token in value_tokens(tokens) if named.get(token, "") in values}
        named = {token: name for token, name in named.items() if token not in kept}
    if sum(len(aliases[name]) for name in named.values()) > _LONGEST_TYPE + 100 * len(code):
        raise Malformed("its type aliases stand for types that are too long")
    for token, name in reversed(named.items()):
        code = code[: token.start] + aliases[name] + code[token.start + len(token.text) :]
    return code
