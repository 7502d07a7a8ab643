"""Where a compiler heeds `NonUniformResourceIndex`."""

from enum import Enum


class MarkRule(Enum):
    """Where a compiler requires `NonUniformResourceIndex` to stand for the mark to count.

    The value of each rule explains why a mark that stands elsewhere is lost.
    """

    ANYWHERE = ""
    """LLVM walks back from the index through every operand."""
    WHOLE_INDEX = (
        "A value on the way is marked, but for DXIL, DXC heeds only a mark on the whole index."
        " That mark survives variables, members and calls, but no arithmetic."
    )
    IN_BRACKETS = (
        "A value on the way is marked, but for SPIR-V, DXC decorates the descriptor only if the"
        " mark stands in the brackets that index it. A variable, a member or a call loses the mark."
    )
