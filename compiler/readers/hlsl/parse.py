"""Preprocesses and parses a shader, and finds its entry points."""

from dataclasses import dataclass
from typing import NamedTuple

from ...model.dxc_flags import DxcFlags
from ...model.options import Options
from ...model.profile import hlsl_triple
from ...model.triple import Triple
from ..file import InputFile
from .entry_points import EntryFunction, find_entries, type_by_name
from .packing import Packer, Packing
from .parsing.layers import parse_unit
from .parsing.types import HlslType
from .parsing.unit import Unit
from .source.macros import STAGE_MACRO, predefined
from .source.preprocess import Preprocessor
from .source.text import SourceFile


class ParsedSource(NamedTuple):
    unit: Unit
    entries: list[EntryFunction]
    triple: Triple
    files: list[SourceFile]
    """The shader's file, and then each header once."""
    preprocessor: Preprocessor
    """This holds the macros as the shader left them, and the names that were looked up."""

    @property
    def headers(self) -> list[str]:
        return [header.name for header in self.files[1:]]


@dataclass(frozen=True)
class _SizeOf:
    """Works out `sizeof`. Shaders can share a parsed header only if these flags are equal."""

    has_16bit_types: bool
    is_row_major: bool

    def __call__(self, type: HlslType) -> int | None:
        flags = DxcFlags(has_16bit_types=self.has_16bit_types, is_row_major=self.is_row_major)
        return Packer(Packing.SCALAR, flags).size_of(type)


def parse_source(file: InputFile, options: Options) -> ParsedSource:
    """Parse a shader. Raises `InputError`.

    A predefined macro gives the shader's stage, which is only known once the shader is parsed.
    So the stage is guessed, and the shader is parsed again if it used a wrong guess.
    """
    main, guess = SourceFile(file), guess_triple(file.name, options)
    preprocessor = new_preprocessor(options, guess)
    size_of = _SizeOf(options.dxc.has_16bit_types, options.dxc.is_row_major)
    unit = parse_unit(preprocessor.run(main), size_of)
    entries, shader_type = find_entries(unit, file.name, options)
    triple = hlsl_triple(file.name, shader_type, options)
    if triple != guess and preprocessor.has_consulted(STAGE_MACRO):
        preprocessor = new_preprocessor(options, triple)
        unit = parse_unit(preprocessor.run(main), size_of)
        entries, _ = find_entries(unit, file.name, options)
    headers = {header.name: header for header in preprocessor.files[1:]}
    return ParsedSource(unit, entries, triple, [main, *headers.values()], preprocessor)


def guess_triple(file_name: str, options: Options) -> Triple:
    """Return the triple that the flags and the file's name suggest, before the file is read."""
    shader_type = type_by_name(file_name, options.entry or "") or "compute"
    return hlsl_triple(file_name, shader_type, options)


def new_preprocessor(options: Options, triple: Triple) -> Preprocessor:
    return Preprocessor(predefined(options, triple), options.includes, options.headers or {})
