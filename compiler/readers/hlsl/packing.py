"""How many bytes HLSL's data takes in a buffer."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from .parsing.builtin_types import Shape, shape_of
from .parsing.symbols import HlslType, VariableSymbol, whole_argument

_ROW = 16


class Packing(Enum):
    CBUFFER = auto()
    """Direct3D's: nothing crosses a row of 16 bytes, and arrays and structs start one."""
    STD430 = auto()
    """Vulkan's for push constants, with vectors relaxed as DXC has them."""


def scalar_bytes(scalar: str, has_16bit_types: bool) -> int:
    if scalar == "double" or "64" in scalar:
        return 8
    return 2 if has_16bit_types and (scalar == "half" or "16" in scalar) else 4


class Packer:
    def __init__(self, packing: Packing, has_16bit_types: bool):
        self._packing = packing
        self._has_16bit_types = has_16bit_types
        self._structs: dict[HlslType, tuple[int, int]] = {}

    def size(self, members: Iterable[tuple[VariableSymbol, HlslType]]) -> int:
        return self._lay_out(members)[0]

    def range(self, members: Sequence[tuple[VariableSymbol, HlslType]]) -> tuple[int, int]:
        """The offset at which the members start, and the bytes from there to their end."""
        offsets = [self._written_offset(member) for member, _ in members]
        written = [offset for offset in offsets if offset is not None]
        start = min(written) if offsets and offsets[0] is not None else 0
        return start, self.size(members) - start

    def _lay_out(self, members: Iterable[tuple[VariableSymbol, HlslType]]) -> tuple[int, int]:
        """The end of the last member, and the greatest alignment."""
        end, widest = 0, 1
        for member, type in members:
            size, alignment = self._measure(type, "row_major" in member.qualifiers)
            shape = shape_of(type)
            is_vector = shape is not None and not shape.columns and not type.lengths
            start = _round_up(end, self._scalar(shape) if shape and is_vector else alignment)
            if is_vector and start // _ROW != (start + size - 1) // _ROW:
                start = _round_up(start, _ROW)
            written = self._written_offset(member)
            end = max(end, (start if written is None else written) + size)
            widest = max(widest, alignment)
        return end, widest

    def _written_offset(self, member: VariableSymbol) -> int | None:
        if self._packing == Packing.CBUFFER:
            return member.offset
        return whole_argument(member.attributes, "vk::offset")

    def _scalar(self, shape: Shape) -> int:
        return scalar_bytes(shape.scalar, self._has_16bit_types)

    def _measure(self, type: HlslType, is_row_major: bool) -> tuple[int, int]:
        """Its size and its alignment."""
        if type.lengths:
            return self._repeated(self._measure(type.element, is_row_major), type.lengths[0])
        if type.struct:
            if type not in self._structs:
                size, alignment = self._lay_out(type.fields())
                is_std430 = self._packing == Packing.STD430
                padded = _round_up(size, alignment), alignment
                self._structs[type] = padded if is_std430 else (size, _ROW)
            return self._structs[type]
        if (shape := shape_of(type)) is None:
            return 0, 1
        if not shape.columns:
            return self._vector(shape, shape.rows)
        width, count = (shape.columns, shape.rows) if is_row_major else (shape.rows, shape.columns)
        return self._repeated(self._vector(shape, width), count)

    def _vector(self, shape: Shape, width: int) -> tuple[int, int]:
        scalar = self._scalar(shape)
        return scalar * width, scalar * (4 if width == 3 else width)

    def _repeated(self, element: tuple[int, int], count: int) -> tuple[int, int]:
        size, alignment = element
        count = max(count, 1)
        if self._packing == Packing.CBUFFER:
            return _round_up(size, _ROW) * (count - 1) + size, _ROW
        return _round_up(size, alignment) * count, alignment


def _round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment
