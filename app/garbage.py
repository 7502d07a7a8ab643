"""Tunes Python's garbage collector for loading.

Loading a module makes many small objects and almost no garbage, so collecting at the usual rate
would waste about a third of the time.
"""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_USUAL = gc.get_threshold()

atexit.register(gc.freeze)  # The last collection, at exit, would find nothing either.


def collect_rarely() -> None:
    """Raise the thresholds so far that a command seldom collects at all."""
    gc.set_threshold(2_000_000, 20, 20)


def collect_as_usual() -> None:
    """Restore the usual rate, for the long-lived screen.

    Freezing and unfreezing moves all that is loaded to the oldest generation, which the collector
    seldom scans.
    """
    gc.freeze()
    gc.unfreeze()
    gc.set_threshold(*_USUAL)


@contextmanager
def while_loading() -> Iterator[None]:
    """Collect rarely while the screen loads something."""
    collect_rarely()
    try:
        yield
    finally:
        collect_as_usual()
