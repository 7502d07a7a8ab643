"""Reads the bytes of an input, from a path or from standard input."""

import errno
import os
import sys
from collections.abc import Callable
from typing import NamedTuple

from ..errors import InputError
from ..limits import FILE_BYTES, MIB
from ..model.hlsl import Hlsl

STDIN = "<stdin>"
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"

Progress = Callable[[str], None]
"""A reader calls this with what it is about to do. It may raise, to cancel the reading."""


def quietly(activity: str) -> None:
    """Report nothing. This is the default `Progress`."""


class InputFile(NamedTuple):
    name: str
    data: bytes
    hlsl: Hlsl | None = None
    """For a sample in IR, the HLSL that the IR stands for."""
    layout: str = ""
    """For a sample, the JSON of the Vulkan layout that its application has."""

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.name)[1].lower()


def read_file(path: str) -> InputFile:
    """Read a file, or standard input if the path is `-`. Raises `InputError`."""
    name = STDIN if path == "-" else path
    if path == "-" and sys.stdin is None:
        raise InputError(name, "cannot read it: it is closed")
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as stream:
            size = os.fstat(stream.fileno()).st_size
            data = b"" if size > FILE_BYTES else stream.read(size + 1)
            # A pipe has no size. To ask every file for as many bytes as the limit would be slow.
            if len(data) > size:
                data += stream.read(FILE_BYTES)
    except (OSError, ValueError) as error:
        raise InputError(name, f"cannot read it: {_reason(path, error)}") from None
    if max(size, len(data)) > FILE_BYTES:
        raise InputError(name, f"the file is larger than the limit of {FILE_BYTES // MIB} MiB")
    if data.startswith(_LFS_POINTER):
        raise InputError(
            name, "this is a Git LFS pointer, not the file itself; fetch that with `git lfs pull`"
        )
    return InputFile(name, data)


def _reason(path: str, error: OSError | ValueError) -> str:
    """Say why a file cannot be read, in the same words on every system.

    Windows would say "Permission denied" of a folder, and "Invalid argument" of `*.spv`.
    """
    if isinstance(error, ValueError):
        return str(error)
    if os.path.isdir(path):
        return os.strerror(errno.EISDIR)
    if error.errno == errno.EINVAL and not os.path.exists(path):
        return os.strerror(errno.ENOENT)
    return error.strerror or str(error)


def decode(file: InputFile) -> str:
    """Return the text of a file. Raises `InputError` at the first byte that is not UTF-8 text."""
    data = file.data
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        data, at = error.object, error.start
    else:
        if (at := data.find(b"\0")) < 0:
            return text
    raise InputError(
        file.name,
        f"not UTF-8 text (byte {data[at]:#04x}): the file is binary, or in another encoding such "
        "as UTF-16 or Latin-1; save it as UTF-8",
        data.count(b"\n", 0, at) + 1,
        at - data.rfind(b"\n", 0, at),
    )
