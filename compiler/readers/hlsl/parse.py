"""Preprocesses and parses a shader, and finds its entry points."""

from typing import NamedTuple

from ...model.options import Options
from ...model.profile import hlsl_triple
from ...model.triple import Triple
from ..file import InputFile
from .entry_points import EntryFunction, find_entries, type_by_name
from .parsing.declarations import parse_unit
from .parsing.unit import Unit
from .source.macros import STAGE_MACRO, predefined
from .source.text import SourceFile
from .source.tokens import Tokens, tokenize


class ParsedSource(NamedTuple):
    unit: Unit
    entries: list[EntryFunction]
    triple: Triple
    files: list[SourceFile]
    """The shader's own, and then each header once."""

    @property
    def headers(self) -> list[str]:
        return [own.name for own in self.files[1:]]


def parse_source(file: InputFile, options: Options) -> ParsedSource:
    """A macro tells the type of shader, which only the parsed shader can tell: so guess first."""
    main = SourceFile(file)
    guessed = type_by_name(file.name, options.entry or "") or "compute"
    triple = hlsl_triple(file.name, guessed, options)
    unit, headers = _parse_for(main, options, triple)
    entries, shader_type = find_entries(unit, file.name, options)
    guess, triple = triple, hlsl_triple(file.name, shader_type, options)
    if triple != guess and any(STAGE_MACRO in own.text for own in (main, *headers)):
        unit, headers = _parse_for(main, options, triple)
        entries, _ = find_entries(unit, file.name, options)
    files = [main, *{own.name: own for own in headers}.values()]
    return ParsedSource(unit, entries, triple, files)


def _parse_for(main: SourceFile, options: Options, triple: Triple) -> tuple[Unit, list[SourceFile]]:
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
