"""Opens the real app under Textual's pilot, and reads what is on its screen."""

import asyncio
import gc
import math
import time
from contextlib import asynccontextmanager, contextmanager
from unittest.mock import patch

from textual import events

from bindscope.app.cli.main import parse
from bindscope.app.course.catalog import Catalog
from bindscope.app.garbage import collect_as_usual
from bindscope.app.reading_flags import options_of
from bindscope.app.render.theme import find_theme
from bindscope.app.state.settings import Settings, settings_path
from bindscope.app.tui.application import Bindscope
from bindscope.app.tui.explorer.verifier import Verifier
from bindscope.app.tui.pane_kinds import import_graph_pane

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
        self.allows_cross_check = False
        """The cross-check costs a process, so it starts only while `sees` is waiting."""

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
        await _nothing_is_ready()
        await self.app.input.drained()
        for _ in range(3):
            await _nothing_is_ready()
            if self.app.screen_stack:
                self.app.screen._on_timer_update()  # This paints the next frame ahead of its time.
        await _nothing_is_ready()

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
        await self.click_at(self.where(words, pane), times)

    async def click_at(self, point, times=1):
        """Make a single or a double click, however much time passes between clicks."""
        for chain_seconds in (-1, *[math.inf] * (times - 1)):
            with patch.object(self.app, "CLICK_CHAIN_TIME_THRESHOLD", chain_seconds):
                await self.burst(point)

    async def sees(self, words):
        """Wait until background work has put `words` on the screen."""
        deadline = time.monotonic() + 60
        with patch.object(self, "allows_cross_check", True):
            while words not in self.text:
                assert time.monotonic() < deadline, f"no {words!r} in\n" + "\n".join(self.lines)
                await asyncio.sleep(0.02)
                await self.settle()


async def _nothing_is_ready():
    """Run the event loop until every task waits for a timer, a thread or input.

    The pilot's `pause` sends a message to every widget instead, which takes far longer.
    """
    await asyncio.sleep(0)
    while asyncio.get_running_loop()._ready:
        await asyncio.sleep(0)


@contextmanager
def _without_collecting_garbage():
    """Collect the last app's garbage, and then none. Collecting takes a fifth of a test's time."""
    gc.collect(1)
    collect_as_usual()
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@asynccontextmanager
async def using(app, size=SMALL):
    # The app would import this in a thread, and leave the graph blank for an unknown time.
    import_graph_pane()
    user, poll = None, Verifier.poll

    def poll_if_allowed(verifier):
        if user and user.allows_cross_check:
            poll(verifier)

    with _without_collecting_garbage(), patch.object(Verifier, "poll", poll_if_allowed):
        async with app.run_test(size=size) as pilot:
            user = User(pilot)
            await user.settle()
            await user.settle()
            yield user


def opened(*words, size=SMALL, theme="dark"):
    return using(make_app(*words, theme=theme), size)
