"""A signal to end unwinds the program, so that it leaves no child, folder or terminal mode."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_ENDING = [own for own in signal.Signals if own.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
"""The last is Windows' Ctrl+Break."""


@contextmanager
def on_termination(leave: Callable[[int], object] = sys.exit) -> Iterator[None]:
    """`leave` is given the exit status. A signal that is ignored, as under `nohup`, stays so."""
    can_handle = threading.current_thread() is threading.main_thread()
    before = {
        number: signal.signal(number, lambda number, _: leave(128 + number))
        for number in _ENDING
        if can_handle and signal.getsignal(number) not in (signal.SIG_IGN, None)
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
