"""Makes room on CPython's stack of frames for code that recurses deeply.

CPython maps its frames in chunks of 16 KiB, and unmaps a chunk as soon as its first frame returns.
A recursion that goes back and forth over the end of a chunk thus makes two system calls each time,
which was measured as a seventh of the time for an engine's shaders.
"""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_SLOTS = 33_000
"""A frame of this many slots gets a chunk of 512 KiB, and leaves almost half of it free."""


def with_deep_stack(work: Callable[[], T]) -> T:
    """Call `work` from a frame so large that all the frames below it fit into its chunk."""
    return work()


with_deep_stack.__code__ = with_deep_stack.__code__.replace(co_stacksize=_SLOTS)
