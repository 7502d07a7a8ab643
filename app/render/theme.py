"""Reads theme files, and turns the roles of text into styles."""

import os
import re
from functools import cache
from pathlib import Path

from rich.errors import StyleSyntaxError
from rich.style import Style

from ...compiler.errors import InputError
from ...themes import BUILT_IN
from ..toml_file import read_table

VERSION = 1
_COLORS = ("background", "panel", "text", "accent")


class Theme:
    """The colours of the app, and a style for each role that a fragment of text can have."""

    def __init__(self, name: str, dark: bool, colors: dict[str, str], roles: dict[str, Style]):
        self.name = name
        """The name of a built-in theme, or the absolute path of a theme file."""
        self.dark = dark
        self.colors = colors
        self.roles = roles
        self._styles: dict[tuple[str, str], Style] = {}

    def style(self, role: str, tint: str = "") -> Style:
        """Return the style of a role on a row whose background has the role `tint`."""
        if (role, tint) not in self._styles:
            base = Style(color=self.colors["text"], bgcolor=self.colors["background"])
            self._styles[role, tint] = base + self.roles.get(tint) + self.roles.get(role)
        return self._styles[role, tint]


def find_theme(name: str) -> Theme:
    if name in BUILT_IN:
        return _built_in(name)
    if not os.path.exists(name):
        raise InputError(
            name, f"there is no such theme file; the built-in themes are {', '.join(BUILT_IN)}"
        )
    return _read(os.path.abspath(name), name)


@cache
def _built_in(name: str) -> Theme:
    return _read(name, BUILT_IN[name])


def _read(name: str, path: str | Path) -> Theme:
    """Read a theme file. A user's theme takes whatever it leaves out from a built-in theme."""
    table = read_table(str(path), VERSION)
    table.allow(("version", "extends", "dark", "colors", "roles"))
    usual = "dark" if table.get("dark", bool, True) else "light"
    base = None if name in BUILT_IN else _built_in(table.choice("extends", BUILT_IN, usual))
    colors, roles = (dict(base.colors), dict(base.roles)) if base else ({}, {})
    section = table.table("colors")
    section.allow(_COLORS)
    for key in section.values:
        colors[key] = section.get(key, str)
        if not re.fullmatch("#[0-9a-fA-F]{6}", colors[key]):
            raise section.error(key, f"'{colors[key]}' is not a colour such as #11151c")
    section = table.table("roles")
    section.allow(roles or section.values)
    for key in section.values:
        try:
            roles[key] = Style.parse(section.get(key, str)).update_link(None)
        except StyleSyntaxError:
            raise section.error(
                key, f"'{section.values[key]}' is not a style such as 'bold #7ee0a0 on #11151c'"
            ) from None
    return Theme(name, table.get("dark", bool, base.dark if base else True), colors, roles)
