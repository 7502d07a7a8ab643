"""Runs slow work in a thread, behind a dialog that shows its progress and can cancel it."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from textual.app import App

from ...compiler.errors import InputError
from ...compiler.readers.file import Progress
from ...compiler.tools.process import stop_children
from ..garbage import while_loading
from .screens.dialogs import Busy

T = TypeVar("T")


class Cancelled(Exception):
    """Raised in the worker's thread when it next reports progress after the user has cancelled."""


class BackgroundWork(Generic[T]):
    """One piece of slow work. Exactly one of `done`, `failed` and `cancelled` ends it."""

    def __init__(
        self,
        app: App[None],
        title: str,
        done: Callable[[T], None],
        failed: Callable[[InputError], None],
        cancelled: Callable[[], None],
    ):
        self._app = app
        self._done, self._failed, self._cancelled = done, failed, cancelled
        self._busy = Busy(title, lambda: self._finish(self._give_up))
        self._over = threading.Event()
        self._thread: int | None = None

    def start(self, work: Callable[[Progress], T]) -> None:
        self._app.push_screen(self._busy)
        self._app.run_worker(partial(self._run, work), thread=True)

    @while_loading()
    def _run(self, work: Callable[[Progress], T]) -> None:
        self._thread = threading.get_ident()
        try:
            self._app.call_later(self._finish, partial(self._done, work(self._progress)))
        except InputError as error:
            self._app.call_later(self._finish, partial(self._failed, error))
        except Cancelled:
            pass

    def _progress(self, activity: str) -> None:
        if self._over.is_set():
            raise Cancelled
        self._busy.activity = activity

    def _finish(self, outcome: Callable[[], None]) -> None:
        if not self._over.is_set():
            self._over.set()
            while self._busy in self._app.screen_stack:
                self._app.pop_screen()
            outcome()

    def _give_up(self) -> None:
        if self._thread is not None:
            stop_children(self._thread)
        self._cancelled()
