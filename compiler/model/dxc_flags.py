"""What a command line of dxc says, as far as it can move a binding."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .heap import Heap
from .place import Binding, Register


def heap_flag(heap: Heap) -> str:
    return f"-fvk-bind-{heap.name.lower()}-heap"


class Shift(NamedTuple):
    letter: str
    amount: int
    space: int | None
    """None for all."""

    def __str__(self) -> str:
        return (
            f"-fvk-{self.letter}-shift {self.amount} {'all' if self.space is None else self.space}"
        )


class DxcFlags(NamedTuple):
    words: Sequence[str] = ()
    """As they were given, less those that name an output: a real dxc can be run with these."""
    is_pasted: bool = False
    """Whether there is any flag that only dxc has."""
    compiler_name: str = "dxc"
    """The compiler whose command line these flags were read from."""
    choose_dxc: bool = False
    """Whether the flags select that compiler's rules without `--compiler`."""
    not_modelled: Sequence[str] = ()
    """The flags that may change which resources are used, and that are ignored."""
    spirv: bool = False
    spirv_version: tuple[int, int] = (1, 0)
    shifts: Sequence[Shift] = ()
    shifts_implicit: bool = False
    default_set: int | None = None
    globals_at: Binding | None = None
    register_map: Mapping[Register, Binding] = {}
    heaps_at: Mapping[Heap, Binding] = {}
    flattens_arrays: bool = False
    preserves_bindings: bool = False
    has_real_heaps: bool = False
    reserves_unused: bool = False
    signature_macro: str = ""
    hlsl_version: int = 2021
    has_16bit_types: bool = False
    is_row_major: bool = False
    """Whether a matrix is, unless it says otherwise."""
    has_eager_counters: bool = False
    """DXC 1.6's rule, which no flag chooses: every buffer that can count has a counter."""

    def shift(self, letter: str, space: int) -> Shift | None:
        """The last one given counts."""
        own = (s for s in reversed(self.shifts) if s.letter == letter and s.space in (None, space))
        return next(own, None)
