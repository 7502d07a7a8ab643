"""Reads a SPIR-V binary into tables: names, decorations, types, and what each function touches."""

import sys
from array import array
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum

from ...errors import InputError
from ...limits import MIB, SPIRV_BYTES
from ..read import SPIRV_MAGIC

Words = list[int]


class Op(IntEnum):
    Name = 5
    EntryPoint = 15
    TypeInt = 21
    TypeFloat = 22
    TypeVector = 23
    TypeImage = 25
    TypeSampler = 26
    TypeSampledImage = 27
    TypeArray = 28
    TypeRuntimeArray = 29
    TypeStruct = 30
    Constant = 43
    SpecConstant = 50
    Function = 54
    FunctionEnd = 56
    FunctionCall = 57
    Variable = 59
    CopyMemory = 63
    Decorate = 71
    MemberDecorate = 72
    GroupDecorate = 74
    DecorateId = 332
    TypeAccelerationStructure = 5341


_TYPES = {*range(19, 39), Op.TypeAccelerationStructure}
_ATOMICS = (*range(229, 243), 5614, 5615, 6035)
# OpImageTexelPointer, OpLoad, the access chains, OpArrayLength, OpCopyObject and OpAtomicLoad.
_DERIVES_FROM = dict.fromkeys((60, 61, 65, 66, 67, 68, 70, 83, 227), 2)
# OpStore, OpCopyMemory, OpImageWrite, OpAtomicStore, and the atomics that give a result.
_WRITES_TO = dict.fromkeys((62, 63, 99, 228), 0) | dict.fromkeys(_ATOMICS, 2)


class Binary:
    def __init__(self, data: bytes, file: str):
        self.file = file
        self.names: dict[int, str] = {}
        self.decorations: dict[int, dict[int, Words]] = defaultdict(dict)
        self.member_decorations: dict[int, set[tuple[int, int]]] = defaultdict(set)
        self.types: dict[int, tuple[int, Words]] = {}
        self.constants: dict[int, int] = {}
        self.variables: dict[int, tuple[int, int]] = {}
        """The pointer type and storage class of each global variable."""
        self.entry_points: list[tuple[int, int, str]] = []
        self.touched: dict[int, set[int]] = {}
        """For each function, the variables that it uses and the functions that it calls."""
        self.written: set[int] = set()
        self._roots: dict[int, int] = {}
        self._function: set[int] | None = None
        for at, opcode, operands in self._instructions(data):
            try:
                self._read(opcode, operands)
            except IndexError:
                raise self.error(f"the instruction at word {at} lacks operands") from None
        if self._function is not None or any(
            f not in self.touched for _, f, _ in self.entry_points
        ):
            raise self.error("an entry point's code is missing; is the file cut short?")
        if not (self.types or self.entry_points):
            raise self.error("there is nothing after the header; is the file cut short?")

    def error(self, message: str) -> InputError:
        return InputError(self.file, f"malformed SPIR-V: {message}")

    def _instructions(self, data: bytes) -> Iterator[tuple[int, int, Words]]:
        if len(data) > SPIRV_BYTES:
            raise InputError(self.file, f"a SPIR-V binary may be {SPIRV_BYTES // MIB} MiB at most")
        if len(data) % 4 or len(data) < 20 or data[:4] not in SPIRV_MAGIC:
            raise self.error("it is not a header and whole words; is the file cut short?")
        words = array("I", data)
        if (data[:4] == SPIRV_MAGIC[0]) != (sys.byteorder == "little"):
            words.byteswap()
        at = 5
        while at < len(words):
            length = words[at] >> 16
            if not 0 < length <= len(words) - at:
                raise self.error(
                    f"the instruction at word {at} has a wrong length; is the file cut short?"
                )
            yield at, words[at] & 0xFFFF, words[at + 1 : at + length].tolist()
            at += length

    def _read(self, opcode: int, operands: Words) -> None:
        if self._function is not None:
            self._read_code(self._function, opcode, operands)
        elif opcode in _TYPES:
            self.types[operands[0]] = opcode, operands[1:]
        elif opcode == Op.Name:
            self.names[operands[0]] = _string(operands[1:])
        elif opcode == Op.EntryPoint:
            self.entry_points.append((operands[0], operands[1], _string(operands[2:])))
        elif opcode in (Op.Decorate, Op.DecorateId):
            self.decorations[operands[0]][operands[1]] = operands[2:]
        elif opcode == Op.GroupDecorate:
            for target in operands[1:]:
                self.decorations[target].update(self.decorations[operands[0]])
        elif opcode == Op.MemberDecorate:
            self.member_decorations[operands[0]].add((operands[1], operands[2]))
        elif opcode in (Op.Constant, Op.SpecConstant):
            self.constants[operands[1]] = operands[2]
        elif opcode == Op.Variable:
            self.variables[operands[1]] = operands[0], operands[2]
            self._roots[operands[1]] = operands[1]
        elif opcode == Op.Function:
            self._function = self.touched[operands[1]] = set()

    def _read_code(self, touched: set[int], opcode: int, operands: Words) -> None:
        roots = self._roots
        if opcode == Op.FunctionEnd:
            self._function = None
        elif opcode == Op.FunctionCall:
            touched.add(operands[2])
            touched.update(roots[argument] for argument in operands[3:] if argument in roots)
        elif opcode in _DERIVES_FROM and (base := operands[_DERIVES_FROM[opcode]]) in roots:
            roots[operands[1]] = roots[base]
            touched.add(roots[base])
        elif opcode in _WRITES_TO:
            at, pointers = _WRITES_TO[opcode], 2 if opcode == Op.CopyMemory else 1
            touched.update(roots[value] for value in operands[at : at + pointers] if value in roots)
            if operands[at] in roots:
                self.written.add(roots[operands[at]])


def _string(words: Words) -> str:
    raw = b"".join(word.to_bytes(4, "little") for word in words)
    return raw.partition(b"\0")[0].decode(errors="backslashreplace")
