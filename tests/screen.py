"""Opens the real app under Textual's pilot, and reads what is on its screen."""

from contextlib import asynccontextmanager

from textual import events

from bindscope.app.cli.main import parse
from bindscope.app.course.catalog import Catalog
from bindscope.app.reading_flags import options_of
from bindscope.app.render.theme import find_theme
from bindscope.app.state.settings import Settings, settings_path
from bindscope.app.tui.application import Bindscope

SMALL, LARGE = (80, 24), (160, 48)
NAMES = {":": "colon", "/": "slash", "?": "question_mark", " ": "space", "+": "plus", "-": "minus"}
NAMES |= {"<": "less_than_sign", ">": "greater_than_sign"}
CHARACTERS = {name: character for character, name in NAMES.items()}


def make_app(*words, theme="dark"):
    command, parsed = parse([str(word) for word in words])
    start = command.start(parsed)
    catalog, settings = Catalog(options_of(parsed)), Settings(settings_path())
    return Bindscope(start, catalog, settings, find_theme(theme), getattr(parsed, "present", False))


def contrast(ink, paper):
    """Return WCAG's contrast ratio of two colours, each given as red, green and blue."""

    def light(color):
        shares = [channel / 255 for channel in color[:3]]
        red, green, blue = (
            share / 12.92 if share <= 0.03928 else ((share + 0.055) / 1.055) ** 2.4
            for share in shares
        )
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    return max(light(ink), light(paper)) / min(light(ink), light(paper))


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def strips(self):
        """Read the frame through Textual's private API, because it has no public way."""
        return self.app.screen._compositor.render_strips()

    @property
    def lines(self):
        return [strip.text for strip in self.strips]

    @property
    def text(self):
        """Return the screen's words on one line, without frames or runs of spaces."""
        return " ".join(
            "".join(
                character for character in " ".join(self.lines) if character not in "│┃█▌"
            ).split()
        )

    def pane(self, name):
        region = self.app.screen.board.panes[name].region
        return " ".join(
            " ".join(
                line[region.x + 2 : region.right - 1]
                for line in self.lines[region.y : region.bottom]
            ).split()
        )

    async def press(self, keys):
        """Press keys, with a frame after each. The pilot's own method sleeps, which slows tests."""
        for key in keys.split():
            await self.burst(key)

    async def settle(self):
        """Wait for the screen: a change leads to a layout, then to resizes, and then to a frame."""
        await self.pilot.pause(0)
        await self.app.input.drained()
        for _ in range(3):
            await self.pilot.pause(0)

    async def burst(self, *inputs):
        """Send keys, and clicks as (x, y), as if they arrived in one read."""
        for event in inputs:
            if isinstance(event, str):
                character = event if len(event) == 1 else CHARACTERS.get(event)
                self.app.post_message(events.Key(NAMES.get(event, event), character))
            else:
                self.mouse(events.MouseDown, *event)
                self.mouse(events.MouseUp, *event)
        await self.settle()

    def mouse(self, kind, x, y):
        self.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, x, y))

    def where(self, words, pane=None):
        region = self.app.screen.board.panes[pane].region if pane else self.app.screen.region
        for y in range(region.y, region.bottom):
            if (x := self.lines[y].find(words, region.x, region.right)) >= 0:
                return x, y
        raise AssertionError(f"no {words!r} in\n" + "\n".join(self.lines))

    @property
    def session(self):
        return self.app.screen.state.session

    async def enter(self, text):
        await self.burst(*text, "enter")

    async def apply_best_fix(self):
        await self.press("a")
        if "Which fix" in self.text:
            await self.press("enter")

    async def click(self, words, pane=None, times=1):
        await self.pilot.click(offset=self.where(words, pane), times=times)
        await self.settle()

    async def sees(self, words):
        """Wait until background work has put `words` on the screen."""
        for _ in range(1500):
            if words in self.text:
                return
            await self.pilot.pause(0.02)
        raise AssertionError(f"no {words!r} in\n" + "\n".join(self.lines))


@asynccontextmanager
async def using(app, size=SMALL):
    async with app.run_test(size=size) as pilot:
        user = User(pilot)
        await user.settle()
        await user.settle()
        yield user


def opened(*words, size=SMALL, theme="dark"):
    return using(make_app(*words, theme=theme), size)
