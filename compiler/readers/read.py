"""Chooses the reader for a file: for a binary by its magic number, for text by name or words."""

import codecs
from collections.abc import Callable
from dataclasses import replace

from ..errors import InputError
from ..model.language import GLSL, HLSL
from ..model.options import Options
from ..model.program import Program
from ..model.target import SPIRV
from .file import InputFile, Progress, quietly
from .languages import is_ir, language_of, why_not_a_shader

SPIRV_MAGIC = (b"\x03\x02\x23\x07", b"\x07\x23\x02\x03")
"""SPIR-V may be little-endian or big-endian."""
CAPTURE_MAGIC, CAPTURE_SUFFIX = b"GFXR", ".gfxr"

Reader = Callable[[InputFile, Options, Progress], Program]

_BITCODE_MAGIC = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")


def is_json(file: InputFile) -> bool:
    """Say whether the file starts as a JSON object does, in UTF-8 or in PowerShell's UTF-16."""
    return file.data.lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16 + b"\0 \t\r\n").startswith(b"{")


def read_program(file: InputFile, options: Options, progress: Progress = quietly) -> Program:
    """Read a module of any kind that bindscope knows. Raises `InputError`."""
    program = _reader_for(file)(file, options, progress)
    if file.layout and program.target == SPIRV:
        from .application.vulkan import read_vulkan_layout

        layout = read_vulkan_layout(InputFile(f"{file.name}.json", file.layout.encode()))
        return replace(program, application=layout)
    return program


def _reader_for(file: InputFile) -> Reader:
    """Return the file's reader. No other reader is imported, so that a command starts quickly."""
    data = file.data.removeprefix(codecs.BOM_UTF8)
    if data.startswith(SPIRV_MAGIC):
        from .spirv.reflect import read_spirv

        return read_spirv
    if data.startswith(b"DXBC"):
        from .dxil.reflect import read_dxil

        return read_dxil
    if data.startswith(_BITCODE_MAGIC):
        from .llvm.read import read_bitcode

        return read_bitcode
    if data.startswith(CAPTURE_MAGIC):
        raise InputError(file.name, "this is a capture; give it alone, in a file named *.gfxr")
    if refusal := _why_unreadable(file):
        raise InputError(file.name, refusal)
    if is_ir(file):
        from .llvm.read import read_ir

        return read_ir
    if (language := language_of(file)) is None:
        raise InputError(file.name, why_not_a_shader(file))
    if language == HLSL:
        from .hlsl.read import read_hlsl

        return read_hlsl
    from .spirv.from_source import read_glsl, read_slang

    return read_glsl if language == GLSL else read_slang


def _why_unreadable(file: InputFile) -> str:
    """Return the reason why no reader of text can take a file, or else an empty string."""
    if is_json(file):
        return (
            "this is JSON, not a module; `diff` reads a saved layout, and --layout an application's"
        )
    if b"\n" not in file.data and b"\r" in file.data and b"\0" not in file.data:
        return "its lines end in CR alone; save it with LF or CRLF"
    if file.data.removeprefix(codecs.BOM_UTF8).startswith(b"\x1b["):
        return "it has a terminal's colour codes in it; save it as plain text"
    return ""
