"""What must become true for a finding to go away. `compiler.fixes` finds out how."""

from collections.abc import Sequence
from typing import NamedTuple

from ..model.change import MarkNonUniform


class MarkIndices(NamedTuple):
    """Some indices must be marked as non-uniform."""

    wording: str
    """How the user writes the marks, such as `write Maps[NonUniformResourceIndex(i)]`."""
    marks: Sequence[tuple[int, MarkNonUniform]]
    """Each mark comes with its stage."""


Goal = MarkIndices
