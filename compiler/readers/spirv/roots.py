"""Where each resource enters the code of a binary."""

from collections.abc import Sequence
from typing import NamedTuple

from .instructions import Instruction


class Root(NamedTuple):
    dimensions: int = 0
    """How many indices it takes to pick one descriptor out of the resource's variable."""
    heap_loads: Sequence[Instruction] = ()
    """For a view of a heap, which has no variable, the instructions that take its descriptors."""
