"""Defines the base widget, which paints lines of text in the styles of the app's theme."""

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
    """A widget that makes its lines only when Textual paints, so that a held key queues no work."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None):
        super().__init__(id=id)
        self._strips: list[Strip] = []
        self._painted: object = None

    def lines(self, width: int, height: int) -> list[Line]:
        """Return the lines to paint. Subclasses override this; a plain canvas is blank."""
        return []

    def forget(self) -> None:
        """Discard the cached lines, so that the next paint makes them again."""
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
        return (
            strips if crop.width == width else [strip.crop(crop.x, crop.right) for strip in strips]
        )


@lru_cache(maxsize=4096)
def _strip(line: Line, theme: Theme, width: int) -> Strip:
    """Style a line. Most lines survive a step, and a cached strip keeps its escape codes."""
    return Strip([Segment(text, theme.style(role, tint)) for text, role, tint in line], width)


def backdrop(widget: Widget, crop: Region) -> list[Strip]:
    """Return cached blank lines for a container. Textual would make them again for every key."""
    theme = cast("AppServices", widget.app).palette
    line = ((" " * crop.width, "", ""),)
    return _filtered(widget, [_strip(line, theme, crop.width)]) * crop.height


def _filtered(widget: Widget, strips: list[Strip]) -> list[Strip]:
    """Take the colours out under NO_COLOR, as Textual does for the lines that it renders itself."""
    for line_filter in widget.get_line_filters() if widget.app.no_color else ():
        strips = [strip.apply_filter(line_filter, _BLACK) for strip in strips]
    return strips
