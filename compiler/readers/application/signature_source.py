"""Finds the text of a root signature in source: in string literals, behind macros, or bare."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ...errors import InputError
from ...model.application import Application
from ...model.options import Options
from ...model.span import Span
from ...prose import listed
from ..file import InputFile
from ..hlsl.parse import guess_triple, new_preprocessor
from ..hlsl.source.lexing import Directive
from ..hlsl.source.text import SourceFile
from .signature_text import parse_signature

_LITERAL = re.compile(r'"((?:[^"\\]|\\.)*)"')
_DEFINITION = re.compile(
    r'(?i)#\s*define\s+(\w+)[\s\\]+"\s*(?:Root|CBV|SRV|UAV|Descriptor|Static|")'
)


def read_signature_file(file: InputFile, macro: str, options: Options) -> Application:
    source = SourceFile(file)
    if macro or any(isinstance(section, Directive) for section in source.sections()):
        return signature_of_macro(file, macro or _only_macro(source), options)
    lines = list(re.finditer(r"\S.*", source.source.without_comments))
    if not lines:
        raise InputError(file.name, "there is no layout or root signature in it")
    pieces = [
        ("".join(_LITERAL.findall(code)) if '"' in code else f"{code} ", source.span(*line.span()))
        for line in lines
        for code in [line[0]]
    ]
    return replace(parse_signature(pieces, pieces[0][1]), files=[file.name])


def _only_macro(source: SourceFile) -> str:
    names: list[str] = list(dict.fromkeys(_DEFINITION.findall(source.text)))
    if len(names) != 1:
        known = f"; it has {listed(names)}" if names else ""
        raise InputError(
            source.name, f"say which macro is the root signature, as FILE:MACRO{known}"
        )
    return names[0]


def signature_of_macro(file: InputFile, macro: str, options: Options) -> Application:
    preprocessor = new_preprocessor(options, guess_triple(file.name, options))
    preprocessor.read(SourceFile(file))
    source, *headers = preprocessor.files
    expanded = " ".join(preprocessor.expand_macro(macro).texts)
    literals = _LITERAL.findall(expanded)
    if not literals or _LITERAL.sub("", expanded).strip():
        raise InputError(file.name, f"{macro} is not a macro that expands to a string")
    found = signature_of_literals(literals, [source, *headers], source.span(0, 0))
    return replace(found, files=list(dict.fromkeys(own.name for own in (source, *headers))))


def signature_of_literals(
    literals: Sequence[str], files: Sequence[SourceFile], used_at: Span
) -> Application:
    """A macro's literals arrive on the line that uses it, so look for where they are written."""
    found = [(own, match) for own in files for match in _LITERAL.finditer(own.source.joined)]
    where: dict[str, list[int]] = defaultdict(list)
    for number, (_, match) in enumerate(found):
        where[match[1]].append(number)

    def agreement(number: int, at: int) -> int:
        """How many of the neighbours are the same too."""
        near = range(
            max(at - 8, at - number, 0), min(at + 9, len(literals), at + len(found) - number)
        )
        return sum(found[number + other - at][1][1] == literals[other] for other in near)

    pieces = []
    for at, literal in enumerate(literals):
        span = used_at
        if candidates := where[literal][:64]:
            file, match = found[max(candidates, key=partial(agreement, at=at))]
            span = file.span(*match.span())
        pieces.append((re.sub(r"\\[nrt]", " ", literal), span))
    return parse_signature(pieces, pieces[0][1] if pieces else used_at)
