"""Loading makes a great many small objects and no garbage, so collecting wastes a third of it."""

import atexit
import gc

_USUAL = gc.get_threshold()

atexit.register(gc.freeze)  # Nor is there any to collect on the way out.


def collect_rarely() -> None:
    gc.set_threshold(2_000_000, 20, 20)


def collect_as_usual() -> None:
    """For the long-lived screen. What is loaded by now counts as old, and is seldom scanned."""
    gc.freeze()
    gc.unfreeze()
    gc.set_threshold(*_USUAL)
