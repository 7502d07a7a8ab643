"""A widget that paints lines of roles in the app's theme."""

from functools import lru_cache
from typing import cast

from rich.segment import Segment
from textual.color import Color
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from ...render.frame import Line
from ...render.theme import Theme
from ..services import AppServices

_BLACK = Color(0, 0, 0)


class Canvas(Widget):
    """Lines are made when Textual paints, never when a key comes, so a held key queues no work."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None):
        super().__init__(id=id)
        self._strips: list[Strip] = []
        self._painted: object = None

    def lines(self, width: int, height: int) -> list[Line]:
        """A canvas is blank until a subclass draws on it."""
        return []

    def forget(self) -> None:
        """Draw anew the next time that Textual paints."""
        self._painted = None

    def repaint(self) -> None:
        self.forget()
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        theme = cast("AppServices", self.app).palette
        width, height = self.size
        if self._painted != (theme, width, height):
            self._painted = theme, width, height
            lines = self.lines(width, height)[:height] if width > 8 else []
            lines += [((" " * width, "", ""),)] * (height - len(lines))
            self._strips = _filtered(self, [_strip(line, theme, width) for line in lines])
        strips = self._strips[crop.y : crop.bottom]
        return strips if crop.width == width else [s.crop(crop.x, crop.right) for s in strips]


@lru_cache(maxsize=4096)
def _strip(line: Line, theme: Theme, width: int) -> Strip:
    """Most lines are as they were a step ago, and a strip remembers its escape codes."""
    return Strip([Segment(text, theme.style(role, tint)) for text, role, tint in line], width)


def backdrop(widget: Widget, crop: Region) -> list[Strip]:
    """The lines of what lies behind canvases. Textual would make them anew for each key."""
    theme = cast("AppServices", widget.app).palette
    line = ((" " * crop.width, "", ""),)
    return _filtered(widget, [_strip(line, theme, crop.width)]) * crop.height


def _filtered(widget: Widget, strips: list[Strip]) -> list[Strip]:
    for line_filter in widget.get_line_filters() if widget.app.no_color else ():
        strips = [strip.apply_filter(line_filter, _BLACK) for strip in strips]
    return strips
