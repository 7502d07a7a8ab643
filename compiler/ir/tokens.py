"""Recognizes the names, strings, comments and brackets of LLVM IR."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

# Patterns here and elsewhere write (?>(?:x)*) for (?:x)*+, which Python before 3.11.5 gets wrong.
STRING = r'"[^"\n]*+"'
NAME = rf"(?:[-$.0-9A-Z_a-z]++|{STRING})"
SPACE = r"[^\S\n]*+"
TAIL = r"(?:(?:must|no)?tail[^\S\n]++)?"
OPCODE = r"(#?[a-z][a-z_0-9]*+(?![-$.:])|)"
_BLOCK_REST = r"\*(?s:.*?)(?:\*/|\Z)"
COMMENT = rf"(?:;[^\n]*+|/{_BLOCK_REST})"

_TOKEN = re.compile(
    rf"(?P<comment>{COMMENT})|(?P<local>%{NAME})|(?P<global>@{NAME})|(?P<label>{NAME}:)"
    rf"|(?P<string>c?{STRING})|(?P<metadata>[!#][-\w$.]+)|(?P<number>[-+]?\d[\w.]*(?:[-+]\d+)?)"
    r"|(?P<word>[A-Za-z_$][\w$.]*)|(?P<mark>\S)"
)
_OPAQUE = re.compile(rf"{COMMENT}|{STRING}")
_COMMENTED_LINE = re.compile(r"^[^\n;]*+;.*", re.MULTILINE)
_PLAIN = re.compile(r"[-A-Za-z$._][-A-Za-z$._0-9]*")
_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2}|\\)")

REFERENCE = re.compile(
    rf'[%@!;"/](?:(?<=[%@]){NAME}|(?<=!)[0-9]++|(?<=;).*|(?<=")[^"\n]*+"|(?<=/){_BLOCK_REST})'
)
"""Matches a name or a metadata number, and also a comment or a string so that they are skipped.

The pattern starts with one character class, which lets the search skip ahead at twice the speed.
"""
_MENTIONS = [
    re.compile(pattern)
    for pattern in (rf"%{NAME}(?! *=)", rf"@(?!llvm\.){NAME}(?! *=)", "![0-9]++")
]

OPENERS = frozenset("([{<")
CLOSERS = frozenset(")]}>")
_BEFORE_TYPE = frozenset({"x", "to", "load", "alloca", "getelementptr", "inbounds", "nuw", "phi"})


class IrToken(NamedTuple):
    kind: str
    text: str
    start: int


def tokenize(text: str) -> Iterator[IrToken]:
    for match in _TOKEN.finditer(text):
        yield IrToken(match.lastgroup or "mark", match[0], match.start())


def code_tokens(text: str) -> list[IrToken]:
    return [token for token in tokenize(text) if token.kind != "comment"]


def value_tokens(tokens: list[IrToken]) -> Iterator[IrToken]:
    """Yield the names of values in an instruction, but not those of types, which look alike."""
    inside: list[str] = []
    for position, token in enumerate(tokens):
        before = tokens[position - 1].text if position else ""
        if token.text in OPENERS:
            inside.append(before if token.text == "(" else token.text)
        elif token.text in CLOSERS and inside:
            inside.pop()
        elif token.kind in ("local", "global"):
            after = tokens[position + 1] if position + 1 < len(tokens) else None
            has_value = after is not None and after.kind != "mark" and after.text != "to"
            in_type = "target" in inside or "{" in inside or before in _BEFORE_TYPE
            if token.kind == "global" or not (in_type or has_value):
                yield token


def blank_comments(text: str) -> str:
    """Replace the comments with spaces, so that offsets into the text stay valid."""
    if "/" in text and "/*" in text:  # One character is much the quicker to look for.
        return _blanked(text)
    return _COMMENTED_LINE.sub(lambda line: _blanked(line[0]), text) if ";" in text else text


def _blanked(text: str) -> str:
    return _OPAQUE.sub(lambda match: match[0] if match[0][0] == '"' else " " * len(match[0]), text)


def skeleton(text: str) -> str:
    """Return the text without its comments and strings."""
    return _OPAQUE.sub("", blank_comments(text) if "/*" in text else text)


def open_brackets(text: str) -> int:
    """Return how many more brackets the text opens than it closes."""
    count = skeleton(text).count
    return count("(") + count("[") + count("{") - count(")") - count("]") - count("}")


def unescape(body: str) -> str:
    """Return the text that the inside of a quoted string stands for."""
    if "\\" not in body:
        return body
    return _ESCAPE.sub(_escaped_byte, body.encode()).decode(errors="backslashreplace")


def _escaped_byte(match: re.Match[bytes]) -> bytes:
    return match[1] if match[1] == b"\\" else bytes([int(match[1], 16)])


def escape(text: str) -> str:
    """Return the text as LLVM prints it inside quotes."""
    if _PLAIN.fullmatch(text):
        return text
    printable = range(0x20, 0x7F)
    return "".join(
        chr(byte) if byte in printable and byte not in b'"\\' else f"\\{byte:02X}"
        for byte in text.encode()
    )


def spell(sigil: str, text: str) -> str:
    """Spell a name as LLVM prints it, with quotes only where they are needed."""
    return sigil + (text if _PLAIN.fullmatch(text) else f'"{escape(text)}"')


def unspell(name: str) -> str:
    """Return a name without its sigil and its quotes."""
    return unescape(name[2:-1]) if name[1:2] == '"' else name[1:]


def canonical(name: str) -> str:
    """Return the spelling of a name that serves as its key, since `%"x"` and `%x` are one value."""
    return spell(name[0], unspell(name)) if name[:2] in ('%"', '@"') else name


def references(text: str) -> list[str]:
    """Return every local, type and global name in the text, in order."""
    matches = REFERENCE.findall(text)
    return [canonical(name) if name[1] == '"' else name for name in matches if name[0] in "%@"]


def mentioned(code: str) -> list[str]:
    """Return the names and metadata numbers that some code uses, except intrinsics, in no order.

    This may also match inside a string, but it is several times quicker than `REFERENCE`.
    """
    return list(chain.from_iterable(pattern.findall(code) for pattern in _MENTIONS))


def substitute(text: str, values: dict[str, str]) -> str:
    """Return the text with some names replaced by other operands."""
    return REFERENCE.sub(lambda match: values.get(canonical(match[0]), match[0]), text)
