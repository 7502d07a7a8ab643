"""Where results go: a terminal or a pipe."""

import json
import os
import sys
from collections.abc import Iterable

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
"""The terminal's own colours, since its background is not ours to know."""
_UNWRAPPED = 100_000


def width() -> int:
    """Lines for a pipe are not wrapped, so that a message can be searched for whole."""
    return min(os.get_terminal_size().columns or 80, 140) if sys.stdout.isatty() else _UNWRAPPED


def show(rows: Iterable[Row]) -> None:
    if not sys.stdout.isatty():
        write("".join(plain(row.spans).rstrip() + "\n" for row in rows))
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for row in rows:
        text = Text.assemble(
            *((visible(text), _TERMINAL_STYLES.get(role, "")) for text, role in row.spans)
        )
        text.rstrip()
        console.print(text)


def show_json(document: object) -> None:
    write(_json(document, "\n") + "\n")


def _json(value: object, newline: str) -> str:
    """Indented, but with each record on one line: that suits a diff, and is faster."""
    inner = newline + "  "
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[" + ",".join(inner + _json(item, inner) for item in value) + newline + "]"
    if isinstance(value, dict) and not {list, dict}.isdisjoint(map(type, value.values())):
        pairs = (f"{inner}{json.dumps(key)}: {_json(item, inner)}" for key, item in value.items())
        return "{" + ",".join(pairs) + newline + "}"
    return json.dumps(value)


def write(text: str) -> None:
    """Byte for byte, except that a terminal is not given control characters."""
    if sys.stdout.isatty():
        text = "\n".join(visible(line.rstrip("\r")) for line in text.split("\n"))
    sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
    sys.stdout.buffer.flush()


def complain(message: str, detail: str = "") -> None:
    for line in (message, *detail.splitlines()):
        print(visible(line), file=sys.stderr)
