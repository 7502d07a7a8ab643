"""Chooses the reader for a file: a binary by its magic number, text by its name or its words."""

import codecs
import re
from collections.abc import Callable
from dataclasses import replace

from ..errors import InputError
from ..lazy import resolve
from ..model.options import Options
from ..model.program import Program
from ..model.target import SPIRV
from .file import InputFile, Progress, quietly
from .uncompiled import how_to_compile

HLSL_SUFFIXES = (".hlsl", ".hlsli", ".fx", ".fxh", ".usf", ".compute")
SPIRV_MAGIC = (b"\x03\x02\x23\x07", b"\x07\x23\x02\x03")
"""Little-endian and big-endian."""

_BITCODE_MAGIC = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_IR_WORDS = rb"(?m)^[ \t]*(?:define|declare|target|source_filename|[@%][^ \n]+ =) "
_HLSL_WORDS = (
    rb"numthreads|(?i:\bSV_)\w|\[\[vk::|\[shader\(|\bfloat[234]\b|\bcbuffer\b|Buffer\s*<"
    rb"|\bregister\s*\(|#\s*include"
)


def _starts_with(*magic: bytes) -> Callable[[InputFile], bool]:
    return lambda file: file.data.removeprefix(codecs.BOM_UTF8).startswith(magic)


def is_json(file: InputFile) -> bool:
    """In UTF-16 too, which is what PowerShell's `>` writes."""
    return file.data.lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16 + b"\0 \t\r\n").startswith(b"{")


def _is_hlsl(file: InputFile) -> bool:
    if file.suffix in HLSL_SUFFIXES:
        return bool(file.data.strip())
    if file.suffix == ".ll" or re.search(_IR_WORDS, file.data):
        return False
    return re.search(_HLSL_WORDS, file.data) is not None


_BINARY_READERS = (
    (_starts_with(*SPIRV_MAGIC), "spirv.reflect:read_spirv"),
    (_starts_with(b"DXBC"), "dxil.reflect:read_dxil"),
    (_starts_with(*_BITCODE_MAGIC), "llvm.bitcode:read_bitcode"),
)
_REFUSALS = (
    (
        is_json,
        "this is JSON, not a module; `diff` reads a saved layout, and --layout an application's",
    ),
    (
        lambda file: b"\n" not in file.data and b"\r" in file.data,
        "its lines end in CR alone; save it with LF or CRLF",
    ),
    (_starts_with(b"\x1b["), "it has a terminal's colour codes in it; save it as plain text"),
)
_TEXT_READERS = ((_is_hlsl, "hlsl.read:read_hlsl"),)


def read_program(file: InputFile, options: Options, progress: Progress = quietly) -> Program:
    reader = resolve(f"{__package__}.{_reader_for(file)}")
    program: Program = reader(file, options, progress)
    if file.layout and program.target == SPIRV:
        from .application.vulkan import read_vulkan_layout

        layout = read_vulkan_layout(InputFile(f"{file.name}.json", file.layout.encode()))
        return replace(program, application=layout)
    return program


def _reader_for(file: InputFile) -> str:
    for accepts, reader in _BINARY_READERS:
        if accepts(file):
            return reader
    for applies, message in _REFUSALS:
        if applies(file):
            raise InputError(file.name, message)
    if file.suffix not in (".ll", *HLSL_SUFFIXES) and (advice := how_to_compile(file)):
        raise InputError(file.name, advice)
    return next((reader for accepts, reader in _TEXT_READERS if accepts(file)), "llvm.read:read_ir")
