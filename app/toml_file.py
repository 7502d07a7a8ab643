"""Reads the versioned TOML files that people write, and reports each mistake with its line."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from ..compiler.errors import InputError
from ..compiler.prose import listed
from ..compiler.readers.file import decode, read_file

T = TypeVar("T")
_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


class Table:
    """A TOML table that knows the lines of its file, so that its errors can point at a key."""

    def __init__(self, file: str, lines: list[str], values: Mapping[str, Any], start: int = 0):
        self.file = file
        self.values = values
        self._lines = lines
        self._start = start

    def error(self, key: str, message: str, item: str = "") -> InputError:
        return InputError(self.file, message, self.line_of(key, item))

    def line_of(self, key: str, item: str = "") -> int:
        """Return the line of `key`, or the table's first line if the key is absent.

        If `item` is given, return the line of that string within the key's list.
        """
        setting = re.compile(rf"""\s*\[*["']?{re.escape(key)}["']?\s*[=\]]""")
        key_lines = (
            index
            for index in range(self._start, len(self._lines))
            if key in self.values and setting.match(self._lines[index])
        )
        start = next(key_lines, self._start)
        quoted = re.compile(rf"""["']{re.escape(item)}["']""")
        item_lines = (
            index for index in range(start, len(self._lines)) if quoted.search(self._lines[index])
        )
        return (next(item_lines, start) if item else start) + 1

    def allow(self, keys: Iterable[str]) -> None:
        """Raise an error if the table has a key that is not among `keys`."""
        known = list(keys)
        for key in self.values:
            if key not in known:
                raise self.error(key, f"unknown key '{key}'; the keys are {listed(known, 50)}")

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        """Return the value of a key, which must be a `kind`. A key with no default is required."""
        value = self.values.get(key, default)
        if value is None:
            raise self.error(key, f"'{key}' is missing")
        if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
            raise self.error(key, f"'{key}' must be {_KINDS[kind]}")
        return value

    def choice(self, key: str, choices: Iterable[str], default: str) -> str:
        """Return the value of a key, which must be among `choices` if it is given."""
        value, known = self.get(key, str, default), list(choices)
        if key in self.values and value not in known:
            raise self.error(key, f"'{key}' cannot be '{value}'; choose among {listed(known, 50)}")
        return value

    def table(self, key: str) -> "Table":
        """Return the table under a key. It is empty if the key is absent."""
        return Table(self.file, self._lines, self.get(key, dict, {}), self.line_of(key) - 1)

    def tables(self, key: str) -> list["Table"]:
        """Return the tables under the headings `[[key]]`. There must be at least one."""
        heading = re.compile(rf"\s*\[\[\s*{re.escape(key)}\s*\]\]")
        starts = iter(index for index, line in enumerate(self._lines) if heading.match(line))
        entries = self.values.get(key)
        if (
            not entries
            or not isinstance(entries, list)
            or not all(isinstance(entry, dict) for entry in entries)
        ):
            raise self.error(key, f"there must be at least one [[{key}]]")
        return [Table(self.file, self._lines, entry, next(starts, 0)) for entry in entries]


def read_table(path: str, version: int) -> Table:
    """Read a TOML file, whose `version` key must have the given value. Raises `InputError`."""
    file = read_file(path)
    text = decode(file)
    try:
        table = Table(file.name, text.split("\n"), tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        place = re.search(r" \(at line (\d+), column (\d+)\)", str(error))
        line, column = map(int, place.groups()) if place else (text.rstrip().count("\n") + 1, 1)
        raise InputError(
            file.name, f"not valid TOML: {str(error).partition(' (at ')[0]}", line, column
        ) from None
    if (file_version := table.get("version", int)) != version:
        raise table.error(
            "version",
            f"the file has version {file_version}; this bindscope reads version {version}",
        )
    return table
