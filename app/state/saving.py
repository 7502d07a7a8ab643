"""Writes a file whole or not at all."""

import os
from collections.abc import Sequence

from ...compiler.errors import InputError


def save(path: str, text: str, inputs: Sequence[str] = ()) -> None:
    """Write a whole file or none of it, and never over an input."""
    if any(
        os.path.exists(path) and os.path.exists(own) and os.path.samefile(path, own)
        for own in inputs
    ):
        raise InputError(
            path, "this is an input, and bindscope never changes one; choose another name"
        )
    data = text.encode(errors="backslashreplace")
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                device.write(data)
        else:
            _replace(os.path.realpath(path), data)
    except (OSError, ValueError) as error:
        raise InputError(path, f"cannot write it: {getattr(error, 'strerror', error)}") from None


def _replace(path: str, data: bytes) -> None:
    draft = os.path.join(os.path.dirname(path), f".bindscope-{os.urandom(6).hex()}")
    try:
        with open(draft, "xb") as stream:
            stream.write(data)
        os.replace(draft, path)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)
