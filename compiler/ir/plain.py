"""Each statement as LLVM would spell it, so that no analysis need know the other ways.

That is: on one line, without comments, without needless escapes in names, and with type
aliases written out.
"""

import re
from collections.abc import Collection, Mapping

from .tokens import NAME, STRING, blank_comments, canonical, code_tokens, value_tokens
from .types import Malformed

_SIGNS = (";", "/", "\t")
"""Of an odd spelling within a line. Looking for each is much quicker than any pattern."""
_SPACED_TARGET = re.compile(r"target [ (]")
_ESCAPE = re.compile(r"\\(?!00)")
_ESCAPED_NAME = re.compile(r'[%@]"[^"]*\\')
_SPELLING = re.compile(
    rf"([%@]{STRING})|({STRING}|[(\[<](?=\s))(?:(?<!\")\s+)?|\s+(?=[,)\]>])|(\s+)"
)
_BEFORE_BRACKET = re.compile(rf"({STRING})|(\btarget|\baddrspace|@{NAME}) (?=\()")
_ALIAS = re.compile(rf"%{NAME} ?= ?type (?!\{{|<\s?\{{|opaque\b)(.+)")
_LONGEST_TYPE = 10_000


def plain_statements(text: str, statements: list[str], breaks: list[int]) -> list[str]:
    """`breaks` has the number of line breaks in each statement. Most are plain already."""
    odd = {id for id, own in enumerate(breaks) if own != 1 or statements[id][-1] != "\n"}
    signs = [*filter(text.__contains__, _SIGNS), *set(_SPACED_TARGET.findall(text))]
    for sign in signs:
        odd.update(id for id, own in enumerate(statements) if sign in own)
    if _ESCAPE.search(text):
        odd.update(id for id, own in enumerate(statements) if _ESCAPED_NAME.search(own))
    code = list(statements)
    for id in odd:
        code[id] = plain(statements[id])
    return code


def plain(statement: str) -> str:
    def respelled(match: re.Match[str]) -> str:
        if name := match[1]:
            return canonical(name) if "\\" in name else name
        return match[2] or (" " if match[3] else "")

    line = _SPELLING.sub(respelled, blank_comments(statement).strip())
    return _BEFORE_BRACKET.sub(lambda m: m[1] or m[2], line) + "\n"


def alias_of(definition: str) -> str | None:
    """What `%name = type ...` stands for, unless that is a struct, which is a type of its own."""
    match = _ALIAS.match(plain(definition))
    return match[1] if match else None


def without_aliases(code: str, aliases: Mapping[str, str], values: Collection[str]) -> str:
    """`values` are the names that may also be those of values here."""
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
