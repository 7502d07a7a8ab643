"""Writes files atomically, so that a failure never leaves half a file."""

import contextlib
import errno
import os
import stat
from collections.abc import Sequence

from ...compiler.errors import InputError
from ...compiler.readers.file import STDIN


def save(path: str, text: str | bytes, inputs: Sequence[str] = ()) -> None:
    """Write the whole file or nothing. Raises `InputError`, also if `path` is one of `inputs`."""
    old = _status(path)
    is_device = old is not None and not stat.S_ISREG(old.st_mode)
    sources = filter(None, (_status(0 if name == STDIN else name) for name in inputs))
    if old and not is_device and any(os.path.samestat(old, source) for source in sources):
        raise InputError(
            path, "this is an input, and bindscope never changes one; choose another name"
        )
    data = text.encode(errors="backslashreplace") if isinstance(text, str) else text
    try:
        if is_device:
            with open(path, "wb") as device:
                device.write(data)
        else:
            _replace(os.path.realpath(path), data, old)
    except (OSError, ValueError) as error:
        raise InputError(path, f"cannot write it: {getattr(error, 'strerror', error)}") from None


def _status(file: str | int) -> os.stat_result | None:
    try:
        return os.stat(file)
    except (OSError, ValueError):
        return None


def _replace(path: str, data: bytes, old: os.stat_result | None) -> None:
    """Write a draft beside the file, and rename the draft over the file.

    A rename would also replace a read-only file, so the file's mode is checked first.
    """
    if old and not (old.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only")
    mode = stat.S_IMODE(old.st_mode) if old else 0o666
    draft = os.path.join(os.path.dirname(path), f".bindscope-{os.urandom(6).hex()}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            stream.write(data)
        if old:
            with contextlib.suppress(OSError, AttributeError):
                os.chown(draft, old.st_uid, old.st_gid)
            os.chmod(draft, mode)
        os.replace(draft, path)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)
