"""Splits a module's text into statements, so that joining them gives the text again.

A statement is an instruction, a label, a top-level entity, a function's header or closing brace,
or a run of blank and comment lines. It owns its line ending. The splitting looks at a copy with the
comments blanked, so a comment is never cut.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from .tokens import (
    CLOSERS,
    NAME,
    OPENERS,
    IrToken,
    blank_comments,
    code_tokens,
    open_brackets,
    skeleton,
)
from .types import starts_type

_OPCODES = (
    "store|br|ret|call|tail|musttail|notail|switch|unreachable|fence|invoke|callbr|resume"
    "|indirectbr"
)
_KEYWORDS = rf"{_OPCODES}|define|declare|attributes|source_filename|target\s+(?:triple|datalayout)"
_TRIVIA = r"[ \t\r\f]*+\n"
_START = rf"[ \t]*+(?:[%@!$^]{NAME}\s*=|{NAME}:|\}}|\#dbg_|(?:{_KEYWORDS})\b)"
_LINE = r"[^\n]*+\n"

# Nearly all lines are one whole statement, with no brace and at most one "=". A run of them is
# split in one go. Elsewhere `_CHUNK` takes a statement, and `_cut` looks at it token by token.
_PLAIN = r"[\t -<>-z|~]*+"
_RUN = re.compile(
    r"(?>(?:[ \t]*+(?:[%@][-$.0-9A-Z_a-z]++ = (?![ \t]*+(?:\r?\n|(?:must|no)?tail\s*\n))"
    r"|(?:store|br|ret|call) )"
    rf"{_PLAIN}\r?\n(?=[ ]*+[%@][-$.0-9A-Z_a-z]++ =|{_START})){{1,256}})"
)
_CHUNK = re.compile(
    rf"(?>(?:{_TRIVIA})+)"
    rf"|[ \t]*+{NAME}:(?:{_TRIVIA})?"
    rf"|[ \t]*+(?:%{NAME}\s*=\s*+)?(?:(?:must|no)?tail\s++)?{_LINE}"
    rf"(?>(?:(?>(?:{_TRIVIA})*)(?!{_START}){_LINE})*)"
)
_ENTITIES = frozenset({"define", "declare", "attributes", "source_filename"})
_STARTERS = frozenset(_OPCODES.split("|")) | _ENTITIES
_LEADS_ON = frozenset({"=", ",", "tail", "musttail", "notail"})
_CONTINUES = frozenset({"to", "unwind", "cleanup", "catch", "filter", "x"})
_LITERALS = frozenset({"true", "false", "null", "none", "undef", "poison", "zeroinitializer"})
_MOST_FLAGS = 12
"""How many words, such as `nsw`, may stand between an unknown opcode and its first type."""
_DEFINE = re.compile(r"\s*define\b")
_NESTS = re.compile(r"\s*(?:!|declare\b)")


def split(text: str) -> list[str]:
    """Return the statements of a module, each with its comments and its line ending."""
    code = blank_comments(text)
    statements = _split(code)
    if code is text:
        return statements
    return [text[start:end] for start, end in pairwise(accumulate(map(len, statements), initial=0))]


def _split(text: str) -> list[str]:
    ends_with_newline = text.endswith("\n")
    text += "" if ends_with_newline else "\n"
    statements: list[str] = []
    position = 0
    while position < len(text):
        if run := _RUN.match(text, position):
            statements += run[0].splitlines(keepends=True)
            position = run.end()
            continue
        chunk = _chunk(text, position)
        is_one_statement = (
            chunk.count("\n") <= 1
            and chunk.count("=") <= 1
            and "{" not in chunk
            and "}" not in chunk
        )
        statements += [chunk] if is_one_statement else _cut(chunk)
        position += len(chunk)
    if not ends_with_newline:
        statements[-1] = statements[-1][:-1]
    return statements


def _chunk(text: str, start: int) -> str:
    """Return the text from `start` to the first line end at which no bracket is left open.

    A line inside a struct, a metadata node or an attribute group may look like a new statement.
    """
    end, depth, is_header = start, 0, _DEFINE.match(text, start)
    while (end == start or depth > 0) and (match := _CHUNK.match(text, end)):
        if is_header:
            code = skeleton(match[0])
            depth += code.count("(") - code.count(")")
        elif end > start or "{" in match[0] or _NESTS.match(match[0]):
            depth += open_brackets(match[0])
        end = match.end()
    return text[start:end]


def _cut(chunk: str) -> Iterator[str]:
    """Cut a chunk that may hold several statements, by looking at each of its tokens."""
    if chunk[0] == "!" and chunk.count("\n") == 1:
        yield chunk
        return
    tokens = code_tokens(chunk)
    start = first = depth = 0
    has_global_name = opens_body = False
    for position, token in enumerate(tokens):
        may_cut = position > first and depth <= 0
        if may_cut and (opens_body or _begins(chunk, tokens, first, position)):
            gap = tokens[position - 1].start + len(tokens[position - 1].text)
            newline = chunk.find("\n", gap, token.start)
            end = token.start if newline < 0 else newline + 1
            yield chunk[start:end]
            start, first, depth = end, position, 0
            has_global_name = opens_body = False
        # A brace before the function's name belongs to its return type.
        if token.text == "{" and depth == 0 and has_global_name and tokens[first].text == "define":
            opens_body = True
        elif token.text in OPENERS:
            depth += 1
        elif token.text in CLOSERS:
            depth -= 1
        has_global_name = has_global_name or token.kind == "global"
    yield chunk[start:]


def _begins(chunk: str, tokens: list[IrToken], first: int, position: int) -> bool:
    """Return whether `tokens[position]`, which is outside all brackets, starts a new statement."""
    head, previous, token = tokens[first], tokens[position - 1], tokens[position]
    if head.text == "}" or "label" in (head.kind, token.kind) or token.text == "}":
        return True
    if token.kind in ("local", "global", "metadata"):
        return (
            token.text[0] != "#" and position + 1 < len(tokens) and tokens[position + 1].text == "="
        )
    if token.kind != "word" or previous.text in _LEADS_ON:
        return False
    following = tokens[position + 1].text if position + 1 < len(tokens) else ""
    if token.text in _STARTERS or (
        token.text == "target" and following in ("triple", "datalayout")
    ):
        return True
    # An unknown word on a new line, indented no deeper, is an instruction of a newer LLVM, if the
    # statement before may be whole and the word has a typed operand on its line.
    line_start = chunk.rfind("\n", previous.start, token.start) + 1
    if not line_start:
        return False
    head_column = head.start - (chunk.rfind("\n", 0, head.start) + 1)
    if token.start - line_start > head_column:
        return False
    if starts_type(token) or token.text in _CONTINUES or token.text in _LITERALS:
        return False
    line_end = chunk.find("\n", token.start)
    rest = (
        token for token in tokens[position + 1 : position + _MOST_FLAGS] if token.start < line_end
    )
    operand = next((token for token in rest if token.kind != "word" or starts_type(token)), None)
    return operand is not None and starts_type(operand) and _may_be_whole(tokens[first:position])


def _may_be_whole(tokens: list[IrToken]) -> bool:
    """Return whether the tokens could be a complete instruction."""
    head, last = tokens[0], tokens[-1]
    if head.kind in ("global", "metadata") or head.text in _ENTITIES:
        return False
    if any(token.text == "call" for token in tokens[:4]):
        names = ("global", "local")
        return any(left.kind in names and right.text == "(" for left, right in pairwise(tokens))
    return last.kind != "word" or last.text in _LITERALS or starts_type(last)
