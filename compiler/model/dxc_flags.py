"""The parts of a dxc command line that can move a binding."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .heap import Heap
from .place import Binding, Register


def heap_flag(heap: Heap) -> str:
    """Return the flag with which DXC is told the binding of a heap."""
    return f"-fvk-bind-{heap.name.lower()}-heap"


class Shift(NamedTuple):
    """A flag such as `-fvk-t-shift 16 all`, which adds to the registers of one letter."""

    letter: str
    amount: int
    space: int | None
    """The space that is shifted, or None if every space is."""

    def __str__(self) -> str:
        space = "all" if self.space is None else self.space
        return f"-fvk-{self.letter}-shift {self.amount} {space}"


class DxcFlags(NamedTuple):
    """What the flags of one dxc command line say."""

    words: Sequence[str] = ()
    """The flags with which a real dxc can safely be run. None of them names a file."""
    is_pasted: bool = False
    """Whether the command line has any flag that only dxc knows."""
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
    """Whether -fvk-auto-shift-bindings applies the shifts to resources that name no register."""
    default_set: int | None = None
    """The value of -auto-binding-space."""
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
    """Whether a matrix is row-major unless its declaration says otherwise."""
    has_eager_counters: bool = False
    """Whether every `RWStructuredBuffer` has a counter, as up to DXC 1.7.2207. No flag sets it."""

    def shift(self, letter: str, space: int) -> Shift | None:
        """Return the shift for a letter in a space. If several apply, the last one counts."""
        for shift in reversed(self.shifts):
            if shift.letter == letter and shift.space in (None, space):
                return shift
        return None
