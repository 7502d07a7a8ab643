"""Finds a real dxc, and has it compile a shader."""

import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from .process import Failed, run_capped
from .programs import find_program


def find_dxc(named: str | None) -> str:
    """Return the path of the dxc to use. Raise `Failed` if there is none."""
    named = named or os.environ.get("BINDSCOPE_DXC")
    if path := find_program(named or "dxc"):
        return path
    problem = f"'{named}' was not found" if named else "there is no dxc on PATH"
    raise Failed(f"{problem}; name one with --dxc or BINDSCOPE_DXC")


def dxc_version(dxc: str) -> tuple[int, int] | None:
    """Return the major and the minor version of a dxc, or None if it does not say."""
    try:
        output = run_capped([dxc, "--version"]).output
    except Failed:
        return None
    version = re.search(rb"dxcompiler\D*(\d{1,4})\.(\d{1,4})", output)
    return (int(version[1]), int(version[2])) if version else None


def run_dxc(
    dxc: str,
    file: str,
    source: str,
    arguments: Sequence[str],
    output_flag: str,
    headers: Mapping[str, bytes] | None = None,
) -> bytes:
    """Return what dxc writes for `output_flag`, which is -Fo or -Fc. Raise `Failed` on an error.

    If `file` is not on disk, `source` is compiled in its place, with `headers` beside it.
    """
    with tempfile.TemporaryDirectory() as scratch:
        path, output = Path(os.path.abspath(file)), Path(scratch, "output")
        if not path.is_file():
            path = Path(scratch, "shader.hlsl")
            path.write_text(source, encoding="utf-8")
            for name, data in (headers or {}).items():
                Path(scratch, os.path.basename(name)).write_bytes(data)
        status, _, messages = run_capped([dxc, *arguments, str(path), output_flag, str(output)])
        if status or not output.exists():
            raise Failed(f"cannot compile it: {_reason(messages)}", messages)
        return output.read_bytes()


def _reason(messages: str) -> str:
    """Return dxc's first error.

    The validator prints a heading, and then two errors that belong together.
    """
    errors = [error.strip() for error in re.findall(r"error:? (.*)", messages)]
    if errors[:1] == ["validation errors"]:
        after = messages.partition("validation errors")[2].strip().splitlines()
        errors = [" ".join(errors[1:3] or after[:1]) or errors[0]]
    return (errors or messages.splitlines() or [""])[0][:300] or "no reason given"
