"""Works out how many bytes data takes in a buffer, as DXC's AlignmentSizeCalculator does."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ...model.dxc_flags import DxcFlags
from .parsing.builtin_types import POINTER, Shape, shape_of
from .parsing.numbers import Unsigned
from .parsing.symbols import Storage, VariableSymbol, whole_argument
from .parsing.types import HlslType

_ROW = 16

Member = tuple[VariableSymbol, HlslType]


class Packing(Enum):
    CBUFFER = auto()
    """In Direct3D's rules, no vector crosses a 16-byte row, and arrays and structs start a row."""
    STD430 = auto()
    """In GLSL's rules, a vector is aligned to its size, and three components count as four."""
    RELAXED = auto()
    """These rules are std430's, except that a vector may start wherever it does not cross a row."""
    SCALAR = auto()
    """In these rules, every type has the alignment of its scalars."""


class _Extent(NamedTuple):
    size: int
    """The next member can start this many bytes after the start of this member."""
    alignment: int
    end: int
    """The offset after the last scalar. A push constant range need not cover later padding."""


def push_constant_packing(flags: DxcFlags) -> Packing:
    """Return the rules for push constants, which are the rules for a structured buffer.

    If several flags are given, DXC prefers them in the order in which they are tried here.
    """
    for name, packing in ("dx", Packing.SCALAR), ("gl", Packing.STD430), ("scalar", Packing.SCALAR):
        if f"-fvk-use-{name}-layout" in flags.words:
            return packing
    return Packing.RELAXED


def scalar_bytes(scalar: str, has_16bit_types: bool) -> int:
    if scalar == "double" or "64" in scalar:
        return 8
    is_short = scalar == "half" or "16" in scalar or scalar.startswith("min")
    return 2 if has_16bit_types and is_short else 4


class Packer:
    """Lays types out by one set of packing rules."""

    def __init__(self, packing: Packing, flags: DxcFlags):
        self._packing = packing
        self._flags = flags
        self._structs: dict[HlslType, _Extent] = {}

    def size(self, members: Iterable[Member]) -> int:
        return self._lay_out(members).size

    def size_of(self, type: HlslType) -> int | None:
        """Return the value of `sizeof` for a type, or None if a part of the type is not known."""
        return Unsigned(self._measure(type).size) if self._is_measurable(type) else None

    def _is_measurable(self, type: HlslType) -> bool:
        if not type.is_concrete or any(length <= 0 for length in type.lengths):
            return False
        if type.struct:
            members = (member_type for _, member_type in type.fields())
            return type.struct.is_complete and all(map(self._is_measurable, members))
        return self._shape(type) is not None

    def range(self, block: HlslType) -> tuple[int, int]:
        """Return the offset and the size of the bytes that the members of a struct cover."""
        offsets = [self._written_offset(member) for member, _ in _members(block)]
        written = [offset for offset in offsets if offset is not None]
        start = min(written) if offsets and offsets[0] is not None else 0
        return start, self._lay_out(_members(block)).end - start

    def end_of(self, members: Sequence[Member], path: Sequence[str]) -> int | None:
        """Return the offset after what a path of member names and constant indices reaches.

        A variable index counts as the first element. Return None if no member has the first name.
        """
        if not path:
            return self._lay_out(members).end
        for (member, type), start, _ in self._placed(members):
            if not member.name:  # A base struct is an unnamed member.
                end = self.end_of(_members(type), path)
            else:
                end = self.end_within(type, path[1:]) if member.name == path[0] else None
            if end is not None:
                return start + end
        return None

    def end_within(self, type: HlslType, path: Sequence[str]) -> int | None:
        """Return the end offset of the part that `path` reaches within a value of `type`."""
        if path and type.lengths:
            element = self._measure(type.element)
            skipped = int(path[0]) if path[0].isdigit() else 0
            start = self._repeated(element, skipped + 1).end - element.end
            end = self.end_within(type.element, path[1:])
            return end and start + end
        if path and type.struct:
            return self.end_of(_members(type), path)
        return self._measure(type).end

    def _lay_out(self, members: Iterable[Member]) -> _Extent:
        size, widest, end = 0, 1, 0
        for _, start, extent in self._placed(members):
            size, widest = start + extent.size, max(widest, extent.alignment)
            end = max(end, start + extent.end)
        return _Extent(max(size, end), widest, end)

    def _placed(self, members: Iterable[Member]) -> Iterator[tuple[Member, int, _Extent]]:
        """Yield each member with its offset and its extent."""
        free = 0
        for member, type in _without_shared_words(members):
            extent, start = self._measure(type), self._written_offset(member)
            start = self._start(free, type, extent) if start is None else start
            free = start + extent.size
            yield (member, type), start, extent

    def _start(self, free: int, type: HlslType, extent: _Extent) -> int:
        """Return the offset of a member that is placed at the offset `free` or after it."""
        shape = None if type.lengths else self._shape(type)
        if not shape or shape.columns or self._packing in (Packing.STD430, Packing.SCALAR):
            return _round_up(free, extent.alignment)
        scalar = self._scalar(shape)
        is_relaxed = scalar <= 4 or self._packing == Packing.CBUFFER
        start = _round_up(free, scalar if is_relaxed else extent.alignment)
        crosses = start // _ROW != (start + extent.size - 1) // _ROW
        return _round_up(start, _ROW) if crosses else start

    def _written_offset(self, member: VariableSymbol) -> int | None:
        if self._packing == Packing.CBUFFER:
            return member.offset
        return whole_argument(member.attributes, "vk::offset")

    def _scalar(self, shape: Shape) -> int:
        return scalar_bytes(shape.scalar, self._flags.has_16bit_types)

    def _shape(self, type: HlslType) -> Shape | None:
        """Return a numeric type's shape. In SPIR-V, a matrix of one row or column is a vector."""
        shape = Shape("uint64_t") if type.name == POINTER else shape_of(type)
        if shape and self._packing != Packing.CBUFFER and shape.columns and 1 in shape[1:]:
            return Shape(shape.scalar, shape.rows * shape.columns)
        return shape

    def _measure(self, type: HlslType) -> _Extent:
        if type.lengths:
            return self._repeated(self._measure(type.element), type.lengths[0])
        if type.struct:
            if type not in self._structs:
                self._structs[type] = self._struct(type)
            return self._structs[type]
        if (shape := self._shape(type)) is None:
            return _Extent(0, 1, 0)
        if not shape.columns:
            return self._vector(shape, shape.rows)
        is_row_major = self._flags.is_row_major if type.is_row_major is None else type.is_row_major
        width, count = (shape.columns, shape.rows) if is_row_major else (shape.rows, shape.columns)
        return self._repeated(self._vector(shape, width), count)

    def _struct(self, type: HlslType) -> _Extent:
        size, alignment, end = self._lay_out(_members(type))
        if self._packing == Packing.CBUFFER:
            return _Extent(size, _ROW, end)
        return _Extent(_round_up(size, alignment), alignment, end)

    def _vector(self, shape: Shape, width: int) -> _Extent:
        scalar = self._scalar(shape)
        aligned_as = 1 if self._packing == Packing.SCALAR else 4 if width == 3 else width
        return _Extent(scalar * width, scalar * aligned_as, scalar * width)

    def _repeated(self, element: _Extent, count: int) -> _Extent:
        """Return the extent of an array, or of a matrix as an array of vectors."""
        is_cbuffer = self._packing == Packing.CBUFFER
        alignment = _ROW if is_cbuffer else element.alignment
        stride = _round_up(element.size, alignment)
        last = stride * (max(count, 1) - 1)
        return _Extent(
            last + (element.size if is_cbuffer else stride), alignment, last + element.end
        )


def _members(type: HlslType) -> Sequence[Member]:
    """Return a struct's members. Each base is laid out as an unnamed member before the fields."""
    inherited = sum(len(base.fields()) for base in type.bases())
    unnamed = [(VariableSymbol("", base, Storage.FIELD, 0), base) for base in type.bases()]
    return [*unnamed, *type.fields()[inherited:]]


def _without_shared_words(members: Iterable[Member]) -> Iterator[Member]:
    """Leave out each bit field that fits into the word of the bit field before it."""
    word, free = None, 0
    for member, type in members:
        if member.bits and type == word and member.bits <= free:
            free -= member.bits
            continue
        word = type if member.bits else None
        free = 8 * scalar_bytes(type.name, has_16bit_types=True) - (member.bits or 0)
        yield member, type


def _round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment
