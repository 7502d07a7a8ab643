"""Reads a file of any supported kind into a `Source`."""

import os
import re
import sys

from ..errors import InputError
from ..limits import FILE_BYTES, MIB
from .source import SPIRV_MAGIC, Options, Source

STDIN = "<stdin>"
HLSL_SUFFIXES = (".hlsl", ".hlsli", ".fx")

_BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_IR = r"(?m)^[ \t]*(?:define|declare|target|source_filename|[@%][^ \n]+ =) "
_HLSL = r"numthreads|SV_\w|\bcbuffer\b|Buffer\s*<|\bregister\s*\(|#\s*include"


def read_bytes(path: str) -> bytes:
    """The file, or standard input for `-`."""
    file = STDIN if path == "-" else path
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as stream:
            too_big = os.fstat(stream.fileno()).st_size > FILE_BYTES
            data = b"" if too_big else stream.read(FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(file, f"cannot read it: {getattr(error, 'strerror', error)}") from None
    if too_big or len(data) > FILE_BYTES:
        raise InputError(file, f"the file is larger than the limit of {FILE_BYTES // MIB} MiB")
    return data


def decode(data: bytes, file: str) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        data, at = error.object, error.start
    else:
        if (at := data.find(b"\0")) < 0:
            return text
    raise InputError(
        file,
        f"not UTF-8 text (byte {data[at]:#04x}): the file is binary, or in another encoding such "
        "as UTF-16 or Latin-1; save it as UTF-8",
        data.count(b"\n", 0, at) + 1,
        at - data.rfind(b"\n", 0, at),
    )


def read_source(path: str, options: Options) -> Source:
    return source_from(read_bytes(path), STDIN if path == "-" else path, options)


def source_from(data: bytes, file: str, options: Options) -> Source:
    """Binaries are known by their magic numbers; text by its extension, else by its words."""
    # Each reader is imported only for its own kind of file, to keep the common case quick.
    if data.startswith(SPIRV_MAGIC):
        from .spirv import reflect

        return Source(file, reflection=reflect(data, file))
    if data.startswith(_BITCODE):
        return Source(file, _disassemble(data, file))
    if data.startswith(b"DXBC"):
        raise InputError(
            file, "a DXIL container has its handles lowered already; open the HLSL or the IR"
        )
    text = decode(data, file)
    if text.lstrip().startswith("{"):
        raise InputError(file, "this is JSON, not a module; only `diff` reads a saved layout")
    if "\r" in text and "\n" not in text:
        raise InputError(file, "its lines end in CR alone; save it with LF or CRLF")
    if text.startswith("\x1b["):
        raise InputError(file, "it has a terminal's colour codes in it; save it as plain text")
    suffix = os.path.splitext(file)[1].lower()
    looks_like_hlsl = suffix != ".ll" and not re.search(_IR, text) and re.search(_HLSL, text)
    if text.strip() and (suffix in HLSL_SUFFIXES or looks_like_hlsl):
        from .clang import compile_hlsl

        return compile_hlsl(file, text, os.path.isfile(file), options)
    return Source(file, text)


def _disassemble(data: bytes, file: str) -> str:
    import shlex

    from ..llvm.process import Failed, ask_llvm

    try:
        answer = ask_llvm("disassemble", data.hex())
    except Failed as failure:
        answer = {"unreadable": f"it {failure}"}
    if "text" in answer:
        return str(answer["text"])
    command = shlex.join(["llvm-dis", file, "-o", os.path.splitext(file)[0] + ".ll"])
    raise InputError(
        file,
        f"LLVM 22 cannot read this bitcode ({answer['unreadable']}). If it is"
        " newer, make text with "
        f"the LLVM that wrote it: `{command}`, or compile with -S -emit-llvm",
    )
