"""Turns termination signals into a normal exit.

The program then unwinds, and leaves behind no child process, temporary folder or terminal mode.
"""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_ENDING = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
"""SIGBREAK is Ctrl+Break on Windows."""


@contextmanager
def on_termination(leave: Callable[[int], object] = sys.exit) -> Iterator[None]:
    """Call `leave` with an exit status when a termination signal arrives.

    A signal that is already ignored, as under `nohup`, stays ignored.
    """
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
