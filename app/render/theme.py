"""Themes: reading one, and turning roles into styles."""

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
    def __init__(self, name: str, dark: bool, colors: dict[str, str], roles: dict[str, Style]):
        self.name = name
        """A built-in theme's name, or a file's whole path."""
        self.dark = dark
        self.colors = colors
        self.roles = roles
        self._styles: dict[tuple[str, str], Style] = {}

    def style(self, role: str, tint: str = "") -> Style:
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
    table = read_table(str(path), VERSION)
    table.allow(("version", "extends", "dark", "colors", "roles"))
    usual = "dark" if table.get("dark", bool, True) else "light"
    base = None if name in BUILT_IN else _built_in(table.choice("extends", BUILT_IN, usual))
    colors, roles = (dict(base.colors), dict(base.roles)) if base else ({}, {})
    own = table.table("colors")
    own.allow(_COLORS)
    for key in own.values:
        colors[key] = own.get(key, str)
        if not re.fullmatch("#[0-9a-fA-F]{6}", colors[key]):
            raise own.error(key, f"'{colors[key]}' is not a colour such as #11151c")
    own = table.table("roles")
    own.allow(roles or own.values)
    for key in own.values:
        try:
            roles[key] = Style.parse(own.get(key, str)).update_link(None)
        except StyleSyntaxError:
            raise own.error(
                key, f"'{own.values[key]}' is not a style such as 'bold #7ee0a0 on #11151c'"
            ) from None
    return Theme(name, table.get("dark", bool, base.dark if base else True), colors, roles)
