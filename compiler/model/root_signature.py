"""Names the flags of root signatures, and builds a signature from its parameters."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..errors import InputError
from ..limits import U32
from .application import EVERY_STAGE, GRAPHICS, Application, Flaw, Slot
from .heap import Heap
from .place import Register, RegisterClass
from .span import Span
from .target import DIRECTX
from .word import Word

MOST_DWORDS = 64
LOCAL_FLAG = "LOCAL_ROOT_SIGNATURE"
ROOT_FLAGS = (
    "ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT",
    *(f"DENY_{type.upper()}_SHADER_ROOT_ACCESS" for type in GRAPHICS),
    "ALLOW_STREAM_OUTPUT",
    LOCAL_FLAG,
    "DENY_AMPLIFICATION_SHADER_ROOT_ACCESS",
    "DENY_MESH_SHADER_ROOT_ACCESS",
    "CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED",
    "SAMPLER_HEAP_DIRECTLY_INDEXED",
)
"""The position of a flag's name is the number of its bit."""
HEAP_FLAGS = {Heap.RESOURCE: ROOT_FLAGS[10], Heap.SAMPLER: ROOT_FLAGS[11]}
VISIBILITIES = ("all", *GRAPHICS, "amplification", "mesh")
"""The position of a visibility's name is its number in Direct3D."""
DATA_FLAGS = {
    "DESCRIPTORS_VOLATILE": 1,
    "DATA_VOLATILE": 2,
    "DATA_STATIC_WHILE_SET_AT_EXECUTE": 4,
    "DATA_STATIC": 8,
    "DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS": 0x10000,
}
APPEND = UNBOUNDED_RANGE = U32
_ABOUT_DATA = sum(bit for name, bit in DATA_FLAGS.items() if name.startswith("DATA_"))
_FIRST_RESERVED_SPACE = 0xFFFFFFF0


class RootKind(Word):
    """The ways in which a root signature can bind a register."""

    TABLE = "descriptor table"
    DESCRIPTOR = "root descriptor"
    CONSTANTS = "root constants"
    SAMPLER = "static sampler"


class TableRange(NamedTuple):
    """One range of a descriptor table, with the values of a `D3D12_DESCRIPTOR_RANGE1`."""

    register_class: RegisterClass
    length: int
    register: int
    space: int
    flags: int
    offset: int
    span: Span


def visibility_of(stages: Collection[str]) -> str:
    """Return the narrowest visibility that includes all the stages, as HLSL spells it."""
    (only,) = stages if len(stages) == 1 else ("all",)
    return f"SHADER_VISIBILITY_{(only if only in VISIBILITIES else 'all').upper()}"


def _arguments(flags: int, offset: int = APPEND) -> tuple[str, ...]:
    """Spell a descriptor's flags and offset as HLSL does, unless they have their defaults."""
    names = " | ".join(name for name, bit in DATA_FLAGS.items() if flags & bit)
    spelled = [names and f"flags = {names}", "" if offset == APPEND else f"offset = {offset}"]
    return tuple(filter(None, spelled))


class SignatureBuilder:
    """Builds a root signature from its parameters, and notes each flaw that Direct3D refuses.

    The parameters come in order, whether from text, from metadata or from a container.
    """

    def __init__(self, span: Span):
        self._span = span
        self._slots: list[Slot] = []
        self._flaws: list[Flaw] = []
        self._parameters = self._dwords = 0
        self.flags = 0

    def constants(
        self, register: int, space: int, dwords: int, visibility: int, span: Span
    ) -> None:
        place = Register(space, register, RegisterClass.CBV)
        self._add(place, RootKind.CONSTANTS, dwords, visibility, span)
        self._count(dwords)

    def descriptor(self, place: Register, flags: int, visibility: int, span: Span) -> None:
        self._add(place, RootKind.DESCRIPTOR, 1, visibility, span, _arguments(flags))
        self._check_flags(place, flags, span)
        self._count(2)

    def sampler(
        self,
        register: int,
        space: int,
        visibility: int,
        span: Span,
        state: tuple[str, ...] | None = None,
    ) -> None:
        place = Register(space, register, RegisterClass.SAMPLER)
        self._add(place, RootKind.SAMPLER, 1, visibility, span, state)

    def table(self, ranges: Sequence[TableRange], visibility: int, span: Span) -> None:
        if len({table_range.register_class == RegisterClass.SAMPLER for table_range in ranges}) > 1:
            self.add_flaw(
                span,
                "this table mixes samplers with other descriptors",
                "give the samplers a table of their own",
            )
        end = 0
        for table_range in ranges:
            length = 0 if table_range.length == UNBOUNDED_RANGE else table_range.length
            place = Register(
                table_range.space, table_range.register, table_range.register_class, length
            )
            start = end if table_range.offset == APPEND else table_range.offset
            end = start + (length or U32 + 1)
            if table_range.length == 0:
                self.add_flaw(
                    table_range.span,
                    f"the range at {place.start} is empty",
                    "give it numDescriptors of 1 or more",
                )
                continue
            if start > U32:
                self.add_flaw(
                    table_range.span,
                    f"{place} is appended after an unbounded range",
                    "give it an offset, or put the unbounded range last",
                )
            elif length and max(table_range.register, start) + length - 1 > U32:
                self.add_flaw(
                    table_range.span,
                    f"the range at {place.start} runs past the last register",
                    "shorten it",
                )
            self._check_flags(place, table_range.flags, table_range.span)
            arguments = _arguments(table_range.flags, table_range.offset)
            self._add(place, RootKind.TABLE, length, visibility, table_range.span, arguments)
        self._count(1)

    def finish(self) -> Application:
        flags = frozenset(name for bit, name in enumerate(ROOT_FLAGS) if self.flags >> bit & 1)
        if self._dwords > MOST_DWORDS and LOCAL_FLAG not in flags:
            what = (
                f"the root signature takes {self._dwords:,} DWORDs, and the limit is {MOST_DWORDS}"
            )
            fix = (
                "a root descriptor takes 2 and a table 1: move constants into a CBV, or"
                " descriptors into a table"
            )
            self.add_flaw(self._span, what, fix)
        return Application(DIRECTX, self._span, self._slots, flags=flags, flaws=self._flaws)

    def _add(
        self,
        place: Register,
        kind: RootKind,
        count: int,
        visibility: int,
        span: Span,
        arguments: tuple[str, ...] | None = (),
    ) -> None:
        if visibility >= len(VISIBILITIES):
            raise InputError(span.file, f"{visibility} is not a shader visibility", span.line or 1)
        if place.set >= _FIRST_RESERVED_SPACE:
            self.add_flaw(span, f"space{place.set} is reserved for the system", "use a lower space")
        stages = frozenset({VISIBILITIES[visibility]}) if visibility else EVERY_STAGE
        index = None if kind == RootKind.SAMPLER else self._parameters
        name = "" if index is None else f"parameter {index}"
        self._slots.append(
            Slot(place, kind, count, stages, span, name, parameter=index, arguments=arguments)
        )

    def _check_flags(self, place: Register, flags: int, span: Span) -> None:
        data, is_volatile = flags & _ABOUT_DATA, flags & DATA_FLAGS["DESCRIPTORS_VOLATILE"]
        if data and place.register_class == RegisterClass.SAMPLER:
            self.add_flaw(
                span, f"{place} has a DATA flag, but samplers have no data", "remove the flag"
            )
        elif data.bit_count() > 1 or (data == DATA_FLAGS["DATA_STATIC"] and is_volatile):
            self.add_flaw(span, f"the flags of {place} contradict each other", "keep one of them")

    def _count(self, dwords: int) -> None:
        """Count one more root parameter, which takes this many DWORDs."""
        self._parameters += 1
        self._dwords += dwords

    def add_flaw(self, span: Span, what: str, fix: str) -> None:
        self._flaws.append(Flaw(span, what, fix))
