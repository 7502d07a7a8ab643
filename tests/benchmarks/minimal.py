"""This smallest Textual app is the screen's yardstick. Any key repaints every cell."""

from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.strip import Strip
from textual.widget import Widget

_STYLES = [Style(color="#d5dbe5"), Style(color="#6cb6ff")]


class Page(Widget):
    presses = 0

    def render_line(self, y):
        text = f"step {self.presses} line {y} ".ljust(
            self.size.width, "abcdefghij"[self.presses % 10]
        )
        return Strip([Segment(text, _STYLES[y % 2])], self.size.width)


class Minimal(App):
    def compose(self):
        yield Page()

    def on_key(self):
        page = self.query_one(Page)
        page.presses += 1
        page.refresh()


Minimal().run()
