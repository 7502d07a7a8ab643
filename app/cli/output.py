"""Writes results and messages, in colour to a terminal and as plain text to a pipe."""

import contextlib
import errno
import io
import json
import os
import sys
from collections.abc import Iterable
from itertools import chain
from typing import TextIO

from ...compiler.errors import FlagError
from ..render.rows import Row, plain, visible

_TERMINAL_STYLES = {
    "title": "bold",
    "name": "bold",
    "muted": "dim",
    "comment": "dim",
    "border": "blue",
    "lane": "blue",
    "accent": "cyan",
    "type": "cyan",
    "note": "bold cyan",
    "place": "magenta",
    "heap": "magenta",
    "added": "green",
    "ok": "green",
    "removed": "red",
    "error": "bold red",
    "changed": "yellow",
    "warning": "bold yellow",
}
"""Roles use the terminal's named colours, because we do not know its background."""
_UNWRAPPED = 100_000
_READER_GONE = errno.EINVAL if sys.platform == "win32" else errno.EPIPE


def is_terminal() -> bool:
    return _columns(sys.stdout) is not None


def messages_go_to_terminal() -> bool:
    return _columns(sys.stderr) is not None


def _columns(stream: TextIO | None) -> int | None:
    """Return the terminal's width, or None if the stream is not a terminal.

    `isatty` cannot decide this, because on Windows it is also true of NUL.
    """
    try:
        return os.get_terminal_size(stream.fileno()).columns if stream else None
    except (OSError, ValueError):
        return None


def use_utf8_for_messages() -> None:
    """Write messages as UTF-8 with LF, like results, so that a log of both has one encoding."""
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def width() -> int:
    """Return the width for reports. A pipe gets whole lines, so that grep finds whole messages."""
    return min(_columns(sys.stdout) or 80, 140) if is_terminal() else _UNWRAPPED


def help_width() -> int:
    """Return the width for `--help`, which is wrapped in a pipe too."""
    return (_columns(sys.stdout) or 80) - 2


def show(rows: Iterable[Row]) -> None:
    """Print rows to standard output, in colour if that is a terminal."""
    if not is_terminal():
        write("".join(plain(row.fragments).rstrip() + "\n" for row in rows))
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    # The old Windows console would print the escape codes as text.
    styles = {} if console.legacy_windows else _TERMINAL_STYLES
    with console.capture() as captured:
        for row in rows:
            text = Text.assemble(
                *((visible(text), styles.get(role, "")) for text, role in row.fragments)
            )
            text.rstrip()
            console.print(text)
    _send(captured.get())


def show_json(document: object) -> None:
    write(json_text(document))


def json_text(document: object) -> str:
    return _json(document, "\n") + "\n"


def _json(value: object, newline: str) -> str:
    """Indent JSON, but keep each flat record on one line, which suits a diff and is faster."""
    inner = newline + "  "
    if isinstance(value, list) and value and isinstance(value[0], dict):
        lines = _records(value) if _are_flat(value) else (_json(item, inner) for item in value)
        return "[" + inner + f",{inner}".join(lines) + newline + "]"
    if isinstance(value, dict) and not _are_flat([value]):
        pairs = (f"{inner}{json.dumps(key)}: {_json(item, inner)}" for key, item in value.items())
        return "{" + ",".join(pairs) + newline + "}"
    return json.dumps(value)


def _are_flat(records: list[dict[str, object]]) -> bool:
    values = chain.from_iterable(record.values() for record in records)
    return {list, dict, tuple}.isdisjoint(map(type, values))


def _records(records: list[dict[str, object]]) -> list[str]:
    """Spell each record on one line, with a single call of `json.dumps` for speed.

    JSON escapes tabs and newlines inside strings, so a raw tab or newline can mark where to cut.
    """
    text = json.dumps(records, separators=("\t", ": "))[1:-1]
    return text.replace("}\t{", "}\n{").replace("\t", ", ").split("\n")


def write(text: str) -> None:
    """Write text to standard output unchanged, but spell out control characters for a terminal."""
    if is_terminal():
        text = "\n".join(visible(line.rstrip("\r")) for line in text.split("\n"))
    _send(text)


def write_exactly(data: bytes) -> None:
    """Write bytes that may not be UTF-8, such as a patch, to standard output."""
    if is_terminal():
        write(data.decode(errors="replace"))
    else:
        _send(data)


def _send(text: str | bytes) -> None:
    """Write all of the text, or raise.

    A closed pipe is not an error, so that `check | head` keeps its exit status.
    """
    if sys.stdout is None:
        raise FlagError("standard output", "it is closed")
    pending = memoryview(text.encode(errors="backslashreplace") if isinstance(text, str) else text)
    try:
        while pending:  # An unbuffered stream may take only a part of the bytes.
            pending = pending[sys.stdout.buffer.write(pending) or 0 :]
        sys.stdout.buffer.flush()
    except OSError as error:
        _discard(sys.stdout)
        if error.errno not in (errno.EPIPE, _READER_GONE):
            raise FlagError("standard output", f"cannot write it: {error.strerror}") from None


def complain(message: str, detail: str = "") -> None:
    """Print a message on standard error. If that fails, only the exit status tells of the error."""
    if sys.stderr is None:
        return
    try:
        for line in (message, *detail.splitlines()):
            print(visible(line), file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Point a failed stream at the null device, so that Python's flush at exit cannot fail too."""
    with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
