"""Defines two strips of a screen: a bar of clickable items, and the line for messages."""

from collections.abc import Callable
from itertools import groupby
from operator import itemgetter

from textual import events
from textual.geometry import Size

from ...render.bars import Item
from ...render.frame import Line, tinted
from ...render.rows import Fragment, Fragments, fit, prose, width_of, wrap
from .canvas import Canvas


def _line(fragments: Fragments, width: int, tint: str) -> Line:
    runs = [
        ("".join(text for text, _ in run), role) for role, run in groupby(fragments, itemgetter(1))
    ]
    return tinted(fit(runs, width), tint)


class Bar(Canvas):
    DEFAULT_CSS = "Bar { height: 1; }"

    def __init__(self, id: str, items: Callable[[int], list[Item]], tint: str = "panel-line"):
        super().__init__(id)
        self._items = items
        self._tint = tint

    def lines(self, width: int, height: int) -> list[Line]:
        return [
            _line(
                [fragment for item in self._items(width) for fragment in item.fragments],
                width,
                self._tint,
            )
        ]

    async def on_click(self, event: events.Click) -> None:
        x = event.x
        for item in self._items(self.size.width):
            x -= width_of(item.fragments)
            if x < 0:
                if item.action:
                    await self.app.run_action(item.action, self.screen)
                return


class Notice(Canvas):
    """Shows a message, and takes no room while there is no message."""

    DEFAULT_CSS = "Notice { display: none; height: auto; }"

    def __init__(self, id: str = "notice"):
        super().__init__(id)
        self.text = ""
        self._role = ""

    def say(self, text: str, role: str = "accent") -> None:
        if text or self.text:
            self.text, self._role = text, role
            self.display = bool(text)
            self.forget()
            self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._wrapped(width))

    def _wrapped(self, width: int) -> list[list[Fragment]]:
        """Wrap the message, and cut it short at a third of the screen's height."""
        parts = ([(" ", ""), *prose(line, self._role)] for line in self.text.split("\n"))
        lines = [line for part in parts for line in wrap(part, max(width - 2, 8), 1)]
        most = max(self.app.size.height // 3, 1)
        return lines if len(lines) <= most else [*lines[: most - 1], [*lines[most - 1], ("…", "")]]

    def lines(self, width: int, height: int) -> list[Line]:
        return [_line(fragments, width, "panel-line") for fragments in self._wrapped(width)]
