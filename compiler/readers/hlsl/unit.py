"""Preprocesses and parses a shader, and finds its entry points."""

from typing import NamedTuple

from ...analysis.profile import hlsl_triple
from ...analysis.triple import Triple
from ...model.options import Options
from ..file import InputFile
from .entry_points import EntryFunction, find_entries, type_by_name
from .parsing.declarations import Unit, parse_unit
from .source.macros import STAGE_MACRO, predefined
from .source.text import SourceFile
from .source.tokens import Tokens, tokenize


class ParsedSource(NamedTuple):
    text: str
    unit: Unit
    headers: list[str]
    entries: list[EntryFunction]
    triple: Triple
    files: list[SourceFile]


def read_source(file: InputFile, options: Options) -> ParsedSource:
    """A macro tells the type of shader, which only the parsed shader can tell: so guess first."""
    main = SourceFile(file)
    guessed = type_by_name(file.name, options.entry or "") or "compute"
    triple = hlsl_triple(file.name, guessed, options)
    unit, headers = parse_file(main, options, triple)
    entries, shader_type = find_entries(unit, file.name, options)
    guess, triple = triple, hlsl_triple(file.name, shader_type, options)
    if triple != guess and any(STAGE_MACRO in own.text for own in (main, *headers)):
        unit, headers = parse_file(main, options, triple)
        entries, _ = find_entries(unit, file.name, options)
    names = list(dict.fromkeys(header.name for header in headers))
    return ParsedSource(
        main.text,
        unit,
        names,
        entries,
        triple,
        [main, *{own.name: own for own in headers}.values()],
    )


def parse_file(main: SourceFile, options: Options, triple: Triple) -> tuple[Unit, list[SourceFile]]:
    """The unit, and the headers that were read."""
    headers: list[SourceFile] = []
    if "#" in main.text or "__" in main.text or options.defines:
        from .source.preprocess import preprocess  # pcpp takes long to import.

        passages, headers = preprocess(
            main, predefined(options, triple), options.includes, options.headers
        )
    else:
        passages = [(main, tokenize(main.code()))]
    return parse_unit(Tokens(passages, main)), headers
