"""Opens the real app under Textual's pilot, and reads what is on its screen."""

from contextlib import asynccontextmanager

from bindscope.app.cli.flags import options_of
from bindscope.app.cli.main import parse
from bindscope.app.course.catalog import Catalog
from bindscope.app.render.theme import find_theme
from bindscope.app.state.settings import Settings, settings_path
from bindscope.app.tui.application import Bindscope

SMALL, LARGE = (80, 24), (160, 48)


def make_app(*words, theme="dark"):
    command, parsed = parse([str(word) for word in words])
    start = command.start(parsed)
    return Bindscope(
        start, Catalog(options_of(parsed)), Settings(settings_path()), find_theme(theme)
    )


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def strips(self):
        """The one use of Textual's private API: it has no public way to read a frame as text."""
        return self.app.screen._compositor.render_strips()

    @property
    def lines(self):
        return [strip.text for strip in self.strips]

    @property
    def text(self):
        """With frames and runs of spaces taken out."""
        return " ".join("".join(c for c in " ".join(self.lines) if c not in "│┃█▌").split())

    def pane(self, name):
        region = self.app.screen.board.panes[name].region
        return " ".join(
            " ".join(
                line[region.x + 2 : region.right - 1]
                for line in self.lines[region.y : region.bottom]
            ).split()
        )

    async def press(self, keys):
        await self.pilot.press(*keys.split())
        await self.pilot.pause()

    async def enter(self, text):
        await self.pilot.press(*text, "enter")
        await self.pilot.pause()

    async def click(self, words):
        y, line = next((y, line) for y, line in enumerate(self.lines) if words in line)
        await self.pilot.click(offset=(line.index(words), y))
        await self.pilot.pause()

    async def sees(self, words):
        """Wait for work in the background."""
        for _ in range(600):
            if words in self.text:
                return
            await self.pilot.pause(0.05)
        raise AssertionError(f"no {words!r} in\n" + "\n".join(self.lines))


@asynccontextmanager
async def using(app, size=SMALL):
    async with app.run_test(size=size) as pilot:
        await pilot.pause()
        await pilot.pause()
        yield User(pilot)


def opened(*words, size=SMALL, theme="dark"):
    return using(make_app(*words, theme=theme), size)
