"""Finds the resources that HLSL declares: their types as written, and their lines."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from ...model.hlsl import Annotations, Hlsl, Variable
from ...model.position import Position

_COMMENT = re.compile(r'//[^\n]*|/\*.*?\*/|"[^"\n]*"', re.DOTALL)
_MARKER = re.compile(r'# (\d+) "(.*)"')
_TYPE = (
    r"(?:RW|Append|Consume|RasterizerOrdered|Feedback)?"
    r"(?:(?:Structured|ByteAddress|Constant)?Buffer|Texture[123C]\w*)"
    r"|Sampler(?:Comparison)?State|RaytracingAccelerationStructure"
)
_DECLARATION = re.compile(rf"\b(?:[ct]buffer\s+(\w+)|({_TYPE})\b(\s*<[^;(){{}}]*>)?([^;{{}}]*+);)")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_PINNED = re.compile(
    r"vk::binding\s*\(\s*(\d{1,10})\s*(?:,\s*(\d{1,10}))?"
    r"|register\s*\(\s*([tubs])(\d{1,10})(?:\s*,\s*space(\d{1,10}))?"
)


def blank(code: str) -> str:
    """The code with spaces for its comments and strings."""
    return _COMMENT.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), code)


def scan_hlsl(source: str, main: str) -> Hlsl:
    """`source` is plain HLSL, or the preprocessor's output with its line markers."""
    places = list(_lines(source))
    code = blank("\n".join(text for *_, text in places))
    starts = [0, *(match.end() for match in re.finditer("\n", code))]
    found = []
    for match in _DECLARATION.finditer(code):
        if match[1]:
            type, names = match[0].split()[0], [(match[1], match.start(1))]
        else:
            type = match[2] + "".join((match[3] or "").split())
            rest = _BRACKETED.sub(lambda inner: " " * len(inner[0]), match[4])
            is_parameter = ")" in rest
            declarators = () if is_parameter else re.finditer(r"(?:^|,)\s*(\w+)", rest)
            names = [(name[1], match.start(4) + name.start(1)) for name in declarators]
        for name, offset in names:
            file, line, main_line, text = places[bisect_right(starts, offset) - 1]
            position = Position(file or main, line, text, main_line if file else 0)
            before = code[code.rfind(";", 0, match.start()) + 1 : match.end()]
            found.append(Variable(name, type, position, _annotations(before)))
    return Hlsl(source, found)


def _lines(source: str) -> Iterator[tuple[str, int, int, str]]:
    """Each line of the user's files: its file, its number, the main file's number, its text."""
    main, file, number, main_line, system = None, "", 1, 1, False
    for text in source.split("\n"):
        if marker := _MARKER.match(text):
            main = main or marker[2]
            main_line = main_line if file else number
            file, number = (marker[2] if marker[2] != main else ""), int(marker[1])
            system = "3" in text[marker.end() :] or file.startswith("<")
            continue
        if not system:
            yield file, number, main_line if file else number, text.rstrip("\r")
        number += 1


def _annotations(text: str) -> Annotations:
    found = Annotations()
    for binding, set, letter, register, space in _PINNED.findall(text):
        if letter:
            found = found._replace(letter=letter, register=int(register), space=int(space or 0))
        else:
            found = found._replace(vk_binding=int(binding), vk_set=int(set or 0))
    return found


def dynamic_accesses(hlsl: Hlsl, file: str, name: str) -> list[Position]:
    """The lines that index an array by anything but a number or a marked value."""
    access = re.compile(rf"\b{re.escape(name)}\s*\[(?!\s*(?:\d*\s*\]|NonUniformResourceIndex))")
    declared = {own.position.main_line for own in hlsl.variables if own.name == name}
    lines = enumerate(zip(hlsl.text.split("\n"), blank(hlsl.text).split("\n"), strict=True), 1)
    return [
        Position(file, n, text)
        for n, (text, code) in lines
        if access.search(code) and n not in declared
    ]
