"""Splits text into commands and words, as both a Unix shell and cmd.exe would. Nothing is run."""

import re
from collections.abc import Iterator, Mapping

_CONTINUATION = re.compile(r"(?:(?<!\S)\\|[\^`])[ \t]*$")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_WRAPPER = re.compile(r"""(?i)\b(?:cmd(?:\.exe)?"? +/c|(?:ba)?sh +-c) +(["'])(.*)\1\s*$""")
_PIECE = r"""
    \\["' ]                                 # an escaped quote or space
  | "(?:\\"(?!\s|$)|[^"])*"                 # A backslash before the closing quote ends a folder.
  | '[^']*'
"""
_TOKEN = re.compile(
    rf"""(?P<comment>\#\s.*)
    | (?P<redirection>\d?(?:>>?&?|<)\s*(?:"[^"]*"|[^\s;&|()]+))
    | (?P<operator>&&|\|\||[;&|()])
    | (?P<word>(?:{_PIECE}|\([^\s()]*\)|[^\s;&|()<>])+)""",
    re.VERBOSE,
)
_QUOTED = re.compile(_PIECE, re.VERBOSE)
VARIABLE = re.compile(r"\$\{(\w+)\}|\$(?:env:)?(\w+)|%(\w+)%|\$\(|%%?~?\w")
"""Matches a use of a variable in either shell, or the start of a command's output."""


def logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its continuations joined on, and the number of its first line."""
    first, pending = 0, list[str]()
    for number, line in enumerate([*_COLOUR.sub("", text).split("\n"), ""], 1):
        first = first if pending else number
        line, is_continued = _CONTINUATION.subn("", line.rstrip("\r"))
        pending.append(line)
        if not is_continued:
            yield first, " ".join(pending)
            pending = []


def split_commands(line: str, variables: Mapping[str, str]) -> Iterator[list[str]]:
    """Yield the words of each command on a line. A parenthesis is yielded as a command by itself.

    The known variables are replaced by their values, and any other is left as it is written.
    """
    if wrapper := _WRAPPER.search(line):
        line = wrapper[2]

    def value_of(use: re.Match[str]) -> str:
        return variables.get(use[1] or use[2] or use[3] or "", use[0])

    words: list[str] = []
    for token in _TOKEN.finditer(line):
        if token.lastgroup == "word":
            expanded = VARIABLE.sub(value_of, token[0])
            # A variable that is not in quotes may hold several words.
            parts = [part[0] for part in _TOKEN.finditer(expanded)]
            words += (_QUOTED.sub(_unquoted, part) for part in parts)
        elif token.lastgroup == "operator":
            if words:
                yield words
            if token[0] in ("(", ")"):
                yield [token[0]]
            words = []
    if words:
        yield words


def _unquoted(piece: re.Match[str]) -> str:
    text = piece[0]
    return text[1] if text.startswith("\\") else text[1:-1].replace('\\"', '"')
