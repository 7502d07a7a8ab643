"""Finds the modules in a file that has several: a `split-file` test, or a dump of LLVM's passes."""

import re
from typing import NamedTuple

from ...errors import NoPartChosen

_HEADER = re.compile(
    r"^(?:(?:;|//|#)--- +(?P<file>\S+)[ \t]*"
    r"|(?:[;#] )?\*\*\* IR (?:Dump|Pass|Deleted) (?P<dump>.*) \*\*\*.*?)\r?$\n?",
    re.MULTILINE,
)
_DEFINITION = re.compile(r"^[ \t]*(?:define|declare|target) ", re.MULTILINE)
_SPLIT_FILE = re.compile(r"RUN:.*\bsplit-file\b")
_RUN_LINE = re.compile(r"^[ \t]*; *RUN:(.*)", re.MULTILINE)
_TRIPLE_FLAG = re.compile(r"""-m?triple[= ]+["']?((?:spirv|dxil)[\w.-]*)""")
_MOST_LISTED = 12


class ModulePart(NamedTuple):
    name: str
    """A file of the test, or a dump's heading such as `After SROAPass on main`."""
    text: str
    first_line: int = 1
    is_dump: bool = False


def choose_part(text: str, file: str, choice: str | None) -> ModulePart:
    """Return the part with a name or a number. A plain module is one part, with no name.

    Raises `NoPartChosen` if the choice does not single out one part.
    """
    parts = _find_parts(text)
    if not parts:
        return ModulePart("", text)
    numbered = {str(number): part for number, part in enumerate(parts, 1)}
    matches = numbered if choice is None else _matching(numbered, choice)
    if len(matches) == 1:
        return next(iter(matches.values()))
    if choice is None:
        problem = f"this file has {len(parts)} modules"
    else:
        problem = f"{len(matches) or 'none'} of the modules in this file match '{choice}'"
    choices = {number: part.name for number, part in (matches or numbered).items()}
    lines = [f"{number}: {name}" for number, name in choices.items()]
    is_long = len(lines) > _MOST_LISTED
    error = NoPartChosen(
        file,
        f"{problem}; choose one with --part, by name or number"
        + ("" if is_long else f" ({', '.join(lines)})"),
        detail="\n".join(lines) if is_long else "",
    )
    error.choices = choices
    raise error


def _matching(numbered: dict[str, ModulePart], choice: str) -> dict[str, ModulePart]:
    """Return the parts with that number, or with that name, or else with it in their names."""
    if choice.isdigit():
        return {number: part for number, part in numbered.items() if number == choice}
    exact = {number: part for number, part in numbered.items() if part.name == choice}
    return exact or {
        number: part for number, part in numbered.items() if choice.lower() in part.name.lower()
    }


def _find_parts(text: str) -> list[ModulePart]:
    """Return the parts that hold IR. Machine code and a test's other files are left out."""
    is_test = "split-file" in text and _SPLIT_FILE.search(text)
    if not (is_test or "*** IR Dump " in text):
        return []
    headers = [header for header in _HEADER.finditer(text) if is_test or header["dump"]]
    ends = [*(header.start() for header in headers[1:]), len(text)]
    parts, line, counted_to = [], 1, 0
    for header, end in zip(headers, ends, strict=False):
        line += text.count("\n", counted_to, header.end())
        counted_to, body = header.end(), text[header.end() : end]
        if _DEFINITION.search(body):
            parts.append(
                ModulePart(header["file"] or header["dump"], body, line, not header["file"])
            )
    return parts


def run_line_triples(text: str, part: ModulePart) -> list[str]:
    """Return the triples that a test's RUN lines pass, those for the given part first."""
    commands = _RUN_LINE.findall(text) if "RUN:" in text else []
    if part.name:
        commands.sort(key=lambda command: f"/{part.name}" not in command)
    triples = (triple for command in commands for triple in _TRIPLE_FLAG.findall(command))
    return list(dict.fromkeys(triples))
