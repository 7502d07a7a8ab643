"""Hands keys and clicks to the app one at a time.

Textual sends each event to the widget that has the focus when the event arrives. So of the keys
that arrive together, as over a slow link, the later ones would go to a dialog that the first has
closed, or miss the one that it opens.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.errors import NoWidget

from .widgets.canvas import Canvas

_ROUNDS = 3
"""A key becomes an action, the action a message, and the message a result: three rounds."""
_GLANCE = 0.02
"""The seconds between checks that a widget which has not answered is still attached."""
_MOST_GLANCES = 200


class InputQueue:
    def __init__(self, app: App[None], deliver: Callable[[events.Event], Awaitable[None]]):
        self._app = app
        self._deliver = deliver
        self._waiting: asyncio.Queue[events.Event] = asyncio.Queue()
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._task = asyncio.create_task(self._run())

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def takes(self, event: events.Event) -> bool:
        """Queue an event if it is new input from the user, and return whether it was queued."""
        is_fresh = isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded
        if is_fresh:
            self._waiting.put_nowait(event)
        return is_fresh

    async def drained(self) -> None:
        await self._waiting.join()

    async def _run(self) -> None:
        while True:
            event = await self._waiting.get()
            self._app.call_next(self._deliver, event)
            if isinstance(event, events.Key | events.MouseUp | events.Paste):
                await self._settle(event)
            self._waiting.task_done()

    async def _settle(self, event: events.Event) -> None:
        """Wait until the event, and the messages that it causes, have been handled."""
        app = self._app
        rounds = 1 if isinstance(event, events.Key) and isinstance(app.focused, Canvas) else _ROUNDS
        while rounds and app.screen_stack:
            screen, path = app.screen, self._target(event).ancestors_with_self
            for node in (app, *path):
                if app.screen_stack[-1:] == [screen]:
                    await _handled(node)
            rounds = rounds - 1 if app.screen_stack[-1:] == [screen] else _ROUNDS

    def _target(self, event: events.Event) -> DOMNode:
        if isinstance(event, events.MouseEvent):
            with suppress(NoWidget):
                return self._app.get_widget_at(event.screen_x, event.screen_y)[0]
        return self._app.focused or self._app.screen


async def _handled(node: DOMNode) -> None:
    """Wait until a node has handled all the messages that are in its queue now."""
    done = asyncio.Event()
    if not node.call_later(done.set):
        return  # The node is closing, and takes no more messages.
    for _ in range(_MOST_GLANCES):
        with suppress(TimeoutError):
            async with asyncio.timeout(_GLANCE):
                await done.wait()
        if done.is_set() or not node.is_attached:
            return
