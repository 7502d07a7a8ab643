"""Splits a module's text into statements, so that joining them gives the text again.

A statement is an instruction, a label, a top-level entity, a function's header or closing brace,
or a run of blank and comment lines. It owns its line ending.
"""

import re
from collections.abc import Iterator

from .tokens import CLOSERS, NAME, OPENERS, Token, code_tokens, open_brackets
from .types import starts_type

_OPCODES = (
    "store|br|ret|call|tail|musttail|notail|switch|unreachable|fence|invoke|callbr|resume"
    "|indirectbr"
)
_KEYWORDS = rf"{_OPCODES}|define|declare|attributes|source_filename|target\s+(?:triple|datalayout)"
_TRIVIA = r"[ \t\r\f]*+(?:;[^\n]*+)?\n"
_START = rf"[ \t]*+(?:[%@!$^]{NAME}\s*=|{NAME}:|\}}|\#dbg_|(?:{_KEYWORDS})\b)"
_LINE = r"[^\n]*+\n"

# Nearly all lines are one whole statement, with no brace and at most one "=". A run of them is
# split in one go. Elsewhere `_CHUNK` takes a statement, and `_cut` looks at it token by token.
_PLAIN = r"[\t -<>-z|~]*+"
_RUN = re.compile(
    r"(?>(?:[ \t]*+(?:[%@][-$.0-9A-Z_a-z]++ = (?![ \t]*+(?:;|\r?\n|tail\s*\n))"
    r"|(?:store|br|ret|call) )"
    rf"{_PLAIN}\r?\n(?=[ ]*+[%@][-$.0-9A-Z_a-z]++ =|{_START})){{1,256}})"
)
_CHUNK = re.compile(
    rf"(?>(?:{_TRIVIA})+)"
    rf"|[ \t]*+{NAME}:(?:{_TRIVIA})?"
    rf"|[ \t]*+(?:%{NAME}\s*=\s*+)?(?:tail\s++)?{_LINE}"
    rf"(?>(?:(?>(?:{_TRIVIA})*)(?!{_START}){_LINE})*)"
)
_STARTERS = frozenset(_OPCODES.split("|")) | {"define", "declare", "attributes"}
_LEADS_ON = frozenset({"=", ",", "tail", "musttail", "notail"})
_CONTINUES = frozenset({"to", "unwind", "align", "cleanup", "catch", "filter"})
_DEFINE = re.compile(r"\s*define\b")


def split(text: str) -> list[str]:
    ended = text.endswith("\n")
    text += "" if ended else "\n"
    statements: list[str] = []
    at = 0
    while at < len(text):
        if run := _RUN.match(text, at):
            statements += run[0].splitlines(keepends=True)
            at = run.end()
            continue
        chunk = _chunk(text, at)
        simple = (
            chunk.count("\n") <= 1
            and chunk.count("=") <= 1
            and "{" not in chunk
            and "}" not in chunk
        )
        statements += [chunk] if simple else _cut(chunk)
        at += len(chunk)
    if not ended:
        statements[-1] = statements[-1][:-1]
    return statements


def _chunk(text: str, start: int) -> str:
    """Inside a struct or a metadata node, a line may look like the start of a statement."""
    end, depth = start, 0
    while (end == start or depth > 0) and (match := _CHUNK.match(text, end)):
        nests = "{" in match[0] or match[0][0] == "!" or end > start
        depth += open_brackets(match[0]) if nests and not _DEFINE.match(text, start) else 0
        end = match.end()
    return text[start:end]


def _cut(chunk: str) -> Iterator[str]:
    if chunk[0] == "!" and chunk.count("\n") == 1:
        yield chunk
        return
    tokens = code_tokens(chunk)
    start = first = depth = 0
    called = body = False
    for at, token in enumerate(tokens):
        if at > first and depth <= 0 and (body or _begins(chunk, tokens, first, at)):
            gap = tokens[at - 1].start + len(tokens[at - 1].text)
            newline = chunk.find("\n", gap, token.start)
            end = token.start if newline < 0 else newline + 1
            yield chunk[start:end]
            start, first, depth, called, body = end, at, 0, False, False
        if token.text == "{" and depth == 0 and called and tokens[first].text == "define":
            body = True
        elif token.text in OPENERS:
            depth += 1
        elif token.text in CLOSERS:
            depth -= 1
        called = called or token.kind == "global"
    yield chunk[start:]


def _begins(chunk: str, tokens: list[Token], first: int, at: int) -> bool:
    """Whether `tokens[at]`, outside all brackets, starts a statement of its own."""
    head, previous, token = tokens[first], tokens[at - 1], tokens[at]
    if head.text == "}" or "label" in (head.kind, token.kind) or token.text == "}":
        return True
    if token.kind in ("local", "global", "metadata"):
        return token.text[0] != "#" and at + 1 < len(tokens) and tokens[at + 1].text == "="
    if token.kind != "word" or previous.text in _LEADS_ON:
        return False
    if token.text in _STARTERS:
        return True
    # An unknown word on a new line, indented no deeper, is an instruction of a newer LLVM.
    line = chunk.rfind("\n", previous.start, token.start) + 1
    if not line or starts_type(token) or token.text in _CONTINUES or head.text == "define":
        return False
    if previous.text == "call":
        return False
    return token.start - line <= head.start - (chunk.rfind("\n", 0, head.start) + 1)
