"""The lexical level of LLVM IR: names, strings, comments and brackets."""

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
"""A name or a metadata number; or a comment or string, matched so as to be passed over.

Starting with one character class lets the search skip ahead, which makes it twice as fast.
"""
_MENTIONS = [
    re.compile(own) for own in (rf"%{NAME}(?! *=)", rf"@(?!llvm\.){NAME}(?! *=)", "![0-9]++")
]

OPENERS = frozenset("([{<")
CLOSERS = frozenset(")]}>")
_BEFORE_TYPE = frozenset({"x", "to", "load", "alloca", "getelementptr", "inbounds", "nuw", "phi"})


class Token(NamedTuple):
    kind: str
    text: str
    start: int


def tokenize(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        yield Token(match.lastgroup or "mark", match[0], match.start())


def code_tokens(text: str) -> list[Token]:
    return [token for token in tokenize(text) if token.kind != "comment"]


def value_tokens(tokens: list[Token]) -> Iterator[Token]:
    """The names in an instruction less those that stand for types, which are spelled alike."""
    inside: list[str] = []
    for at, token in enumerate(tokens):
        before = tokens[at - 1].text if at else ""
        if token.text in OPENERS:
            inside.append(before if token.text == "(" else token.text)
        elif token.text in CLOSERS and inside:
            inside.pop()
        elif token.kind in ("local", "global"):
            after = tokens[at + 1] if at + 1 < len(tokens) else None
            has_value = after is not None and after.kind != "mark" and after.text != "to"
            in_type = "target" in inside or "{" in inside or before in _BEFORE_TYPE
            if token.kind == "global" or not (in_type or has_value):
                yield token


def blank_comments(text: str) -> str:
    """The text with spaces for its comments, so that offsets stay true."""
    if "/" in text and "/*" in text:  # One character is much the quicker to look for.
        return _blanked(text)
    return _COMMENTED_LINE.sub(lambda line: _blanked(line[0]), text) if ";" in text else text


def _blanked(text: str) -> str:
    return _OPAQUE.sub(lambda m: m[0] if m[0][0] == '"' else " " * len(m[0]), text)


def skeleton(text: str) -> str:
    """The text less its comments and strings."""
    return _OPAQUE.sub("", blank_comments(text) if "/*" in text else text)


def open_brackets(text: str) -> int:
    """How many more brackets the text opens than it closes."""
    count = skeleton(text).count
    return count("(") + count("[") + count("{") - count(")") - count("]") - count("}")


def unescape(body: str) -> str:
    """The text that the inside of a quoted string stands for."""
    if "\\" not in body:
        return body
    raw = _ESCAPE.sub(lambda m: m[1] if m[1] == b"\\" else bytes([int(m[1], 16)]), body.encode())
    return raw.decode(errors="backslashreplace")


def escape(text: str) -> str:
    plain = range(0x20, 0x7F)
    return "".join(
        chr(b) if b in plain and b not in b'"\\' else f"\\{b:02X}" for b in text.encode()
    )


def spell(sigil: str, text: str) -> str:
    """A name as LLVM prints it: quoted only where it must be."""
    return sigil + (text if _PLAIN.fullmatch(text) else f'"{escape(text)}"')


def unspell(name: str) -> str:
    """A name less its sigil and quotes."""
    return unescape(name[2:-1]) if name[1:2] == '"' else name[1:]


def canonical(name: str) -> str:
    """One spelling for each name: `%"x"` and `%x` are the same value."""
    return spell(name[0], unspell(name)) if name[:2] in ('%"', '@"') else name


def references(text: str) -> list[str]:
    """Every local, type and global name in the text, in order."""
    return [canonical(n) if n[1] == '"' else n for n in REFERENCE.findall(text) if n[0] in "%@"]


def mentioned(code: str) -> list[str]:
    """The names and metadata numbers that some code uses, but for intrinsics, in no order.

    This may also match within a string, but is several times quicker than `REFERENCE`.
    """
    return list(chain.from_iterable(pattern.findall(code) for pattern in _MENTIONS))


def substitute(text: str, values: dict[str, str]) -> str:
    """The text with other operands in place of some names."""
    return REFERENCE.sub(lambda m: values.get(canonical(m[0]), m[0]), text)
