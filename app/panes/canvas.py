"""A widget that paints lines of roles in the app's theme."""

from typing import TYPE_CHECKING, cast

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from ..render.frame import Line

if TYPE_CHECKING:
    from ..theme import Theme


class Canvas(Widget):
    """Lines are made when Textual paints, never when a key comes, so a held key queues no work."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None):
        super().__init__(id=id)
        self._strips: list[Strip] = []
        self._painted: object = None

    def lines(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def repaint(self) -> None:
        self._painted = None
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        theme = cast("Theme", getattr(self.app, "palette"))  # noqa: B009
        width, height = self.size
        if self._painted != (theme, width, height):
            self._painted = theme, width, height
            lines = self.lines(width, height) if width > 8 and height else []
            self._strips = [
                Strip([Segment(text, theme.style(role, tint)) for text, role, tint in line], width)
                for line in lines
            ]
            for line_filter in self.get_line_filters():
                self._strips = [
                    s.apply_filter(line_filter, self.background_colors[1]) for s in self._strips
                ]
        blank = Strip.blank(width, self.rich_style)
        strips = [self._strips[y] if y < len(self._strips) else blank for y in crop.line_range]
        return (
            strips if crop.width == width else [strip.crop(crop.x, crop.right) for strip in strips]
        )
