"""Works out the sizes and alignments of types from the module's datalayout."""

import re

from ..limits import TYPE_DEPTH
from .module import Module
from .types import Malformed, Type

_FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "fp128": 128}
_ENTRY = re.compile(r"([ifv])([0-9]{1,9}):([0-9]{1,9})(?::[0-9]+)?")
_POINTER = re.compile(r"p0?:([0-9]{1,9}):([0-9]{1,9})(?::[0-9]+)*")


class DataLayout:
    def __init__(self, module: Module):
        self._module = module
        entries = module.target.get("datalayout", "").split("-")
        self._vectors_align_as_elements = "ve" in entries
        self._aligns = {("i", 8): 1, ("i", 16): 2, ("i", 32): 4, ("i", 64): 4}
        """The alignment in bytes, by the letter of a kind of type and by its width in bits."""
        self._pointer = 8, 8
        """The size and the alignment of a pointer, in bytes."""
        for entry in entries:
            if match := _ENTRY.fullmatch(entry):
                self._aligns[match[1], int(match[2])] = max(int(match[3]) // 8, 1)
            elif match := _POINTER.fullmatch(entry):
                self._pointer = int(match[1]) // 8, max(int(match[2]) // 8, 1)
        self._measured: dict[str, tuple[int, int]] = {}

    def measure(self, type: Type, depth: int = 0) -> tuple[int, int]:
        """Return the allocated size and the ABI alignment of a type, in bytes."""
        if type.text not in self._measured:
            if depth > TYPE_DEPTH:
                raise Malformed(
                    f"type '{type.text}' contains itself, or is nested more than {TYPE_DEPTH} deep"
                )
            size, align = self._stored(type, depth + 1)
            self._measured[type.text] = _round_up(size, align), align
        return self._measured[type.text]

    def extent(self, type: Type) -> int:
        """Return the offset at which a struct's last member ends, before any trailing padding."""
        self.measure(type)
        return self._stored(self._module.struct(type) if type.kind == "named" else type, 0)[0]

    def members(self, struct: Type) -> list[tuple[Type, int]]:
        """Return a struct's members with their offsets. Explicit padding is left out."""
        members, end = [], 0
        for item in struct.items:
            size, align = self.measure(item)
            offset = end if struct.kind == "packed" else _round_up(end, align)
            end = offset + size
            if not item.name.endswith(".Padding"):
                members.append((item, offset))
        return members

    def _stored(self, type: Type, depth: int) -> tuple[int, int]:
        """Return a type's size without its trailing padding, and its alignment, in bytes."""
        match type.kind:
            case "named":
                return self.measure(self._module.struct(type), depth)
            case "pointer":
                return self._pointer
            case "array":
                size, align = self.measure(type.items[0], depth)
                return size * type.numbers[0], align
            case "vector":
                bits = self._bits(type.items[0]) * type.numbers[0]
                if self._vectors_align_as_elements:
                    default = self.measure(type.items[0], depth)[1]
                else:
                    default = _power_of_two(_bytes(bits))
                return _bytes(bits), self._aligns.get(("v", bits), default)
            case "struct" | "packed":
                end, widest = 0, 1
                for item in type.items:
                    size, align = self.measure(item, depth)
                    align = 1 if type.kind == "packed" else align
                    end, widest = _round_up(end, align) + size, max(widest, align)
                return end, widest
            case "target" if type.name.endswith((".Padding", ".Layout")) and type.numbers:
                return type.numbers[0], 1
        bits = self._bits(type)
        if type.text in _FLOAT_BITS:
            return bits // 8, self._aligns.get(("f", bits), bits // 8)
        widths = sorted(width for kind, width in self._aligns if kind == "i")
        nearest = next((width for width in widths if width >= bits), widths[-1])
        return _bytes(bits), self._aligns["i", nearest]

    def _bits(self, type: Type) -> int:
        if type.kind == "pointer":
            return self._pointer[0] * 8
        if type.text in _FLOAT_BITS:
            return _FLOAT_BITS[type.text]
        if type.kind == "scalar" and type.text[1:].isdigit():
            return int(type.text[1:])
        raise Malformed(f"type '{type.text}' has no size")


def _bytes(bits: int) -> int:
    return (bits + 7) // 8


def _power_of_two(size: int) -> int:
    return 1 << max(size - 1, 0).bit_length()


def _round_up(size: int, align: int) -> int:
    return -(-size // align) * align
