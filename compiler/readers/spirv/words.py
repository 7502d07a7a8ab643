"""Reads a SPIR-V binary into instructions, and into tables of its names, types and functions."""

import sys
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from ...errors import InputError
from ...limits import MIB, SPIRV_BYTES
from ...model import language as languages
from ..read import SPIRV_MAGIC
from .grammar import grammar

Words = Sequence[int]

VARIABLES = ("Variable", "UntypedVariableKHR")
UNKNOWN = "Unknown"
"""The `op` of an instruction that is newer than our grammar."""
_REMARKS = ("NonSemantic.", "OpenCL.DebugInfo", "DebugInfo")
_WRITES_SECOND = {35, 51}
"""Modf and Frexp, of GLSL.std.450."""
_BY_SOURCE = {1: languages.GLSL, 2: languages.GLSL, 10: languages.WGSL}
_BY_SOURCE |= dict.fromkeys((5, 11), languages.HLSL)
_BY_GENERATOR = {8: languages.GLSL, 13: languages.GLSL, 23: languages.WGSL}
"""For a binary without `OpSource`: glslang, shaderc and Tint; then DXC, Slang and LLVM."""
_BY_GENERATOR |= dict.fromkeys((14, 40, 43), languages.HLSL)


class Decoration(IntEnum):
    BUFFER_BLOCK = 3
    ROW_MAJOR = 4
    ARRAY_STRIDE = 6
    MATRIX_STRIDE = 7
    BUILT_IN = 11
    ALIASED = 20
    NON_WRITABLE = 24
    LOCATION = 30
    COMPONENT = 31
    BINDING = 33
    DESCRIPTOR_SET = 34
    OFFSET = 35
    NON_UNIFORM = 5300
    COUNTER_BUFFER = 5634


class Storage(IntEnum):
    UNIFORM_CONSTANT = 0
    INPUT = 1
    UNIFORM = 2
    OUTPUT = 3
    WORKGROUP = 4
    PRIVATE = 6
    FUNCTION = 7
    PUSH_CONSTANT = 9
    STORAGE_BUFFER = 12
    INCOMING_CALLABLE_DATA = 5329
    HIT_ATTRIBUTE = 5339
    INCOMING_RAY_PAYLOAD = 5342
    PHYSICAL_STORAGE_BUFFER = 5349


class Instruction(NamedTuple):
    at: int
    """Its first word's place in the file."""
    op: str
    type: int
    result: int
    """0 if it has none; likewise its type."""
    words: Words
    """The operands after the result."""
    ids: Words
    """Those of them that are ids."""
    written: int
    """The id that it writes through, or 0."""
    function: int

    @property
    def spelled(self) -> str:
        return f"opcode {self.words[0]}" if self.op == UNKNOWN else f"Op{self.op}"


class EntryPoint(NamedTuple):
    model: int
    function: int
    name: str
    interface: Words


class Binary:
    def __init__(self, data: bytes, file: str):
        self.file = file
        self.length = len(data) // 4
        """In words."""
        self._generator = self._source = 0
        self.capabilities: set[int] = set()
        self.names: dict[int, str] = {}
        self.member_names: dict[tuple[int, int], str] = {}
        self.decorations: dict[int, dict[int, Words]] = defaultdict(dict)
        self.member_decorations: dict[tuple[int, int], dict[int, Words]] = defaultdict(dict)
        self.definitions: dict[int, Instruction] = {}
        self.variables: dict[int, Instruction] = {}
        """The global ones."""
        self.functions: dict[int, list[Instruction]] = {}
        """Their parameters and code, less debug information."""
        self.entry_points: list[EntryPoint] = []
        self.modes: dict[tuple[int, int], Words] = {}
        """By entry point and execution mode."""
        self.unknown: list[Instruction] = []
        """The instructions that are newer than our grammar. Their first word is their opcode."""
        self._imports: dict[int, str] = {}
        self._function = 0
        for at, opcode, words in self._split(data):
            try:
                self._read(self._decode(at, opcode, words))
            except IndexError:
                raise self.error(f"the instruction at word {at} lacks operands") from None
        if self._function or any(own.function not in self.functions for own in self.entry_points):
            raise self.error("an entry point's code is missing; is the file cut short?")
        if not (self.definitions or self.entry_points):
            raise self.error("there is nothing after the header; is the file cut short?")

    def error(self, message: str) -> InputError:
        return InputError(self.file, f"malformed SPIR-V: {message}")

    @property
    def language(self) -> languages.Language:
        if self._source:
            return _BY_SOURCE.get(self._source, languages.UNKNOWN)
        return _BY_GENERATOR.get(self._generator, languages.UNKNOWN)

    def op(self, id: int) -> str:
        """What defines an id; empty if nothing does."""
        return self.definitions[id].op if id in self.definitions else ""

    def spell(self, id: int) -> str:
        """Less the parameter types that glslang adds to a function's name."""
        return self.names.get(id, "").partition("(")[0] or f"%{id}"

    def built_in(self, id: int) -> int | None:
        return next(iter(self.decorations[id].get(Decoration.BUILT_IN, ())), None)

    def contents(self, variable: Instruction) -> int:
        """The type of what a variable holds."""
        if variable.op == "Variable":
            return self.definitions[variable.type].words[1]
        return variable.words[1]

    @cached_property
    def users(self) -> dict[int, list[Instruction]]:
        users: dict[int, list[Instruction]] = {}
        for code in self.functions.values():
            for instruction in code:
                for id in dict.fromkeys(instruction.ids):
                    users.setdefault(id, []).append(instruction)
        return users

    @cached_property
    def parameters(self) -> dict[int, list[int]]:
        return {
            function: [own.result for own in code if own.op == "FunctionParameter"]
            for function, code in self.functions.items()
        }

    def calls_of(self, function: int) -> list[Instruction]:
        return [own for own in self.users.get(function, ()) if own.op == "FunctionCall"]

    def _split(self, data: bytes) -> Iterator[tuple[int, int, Words]]:
        if len(data) > SPIRV_BYTES:
            raise InputError(self.file, f"a SPIR-V binary may be {SPIRV_BYTES // MIB} MiB at most")
        if len(data) % 4 or len(data) < 20 or data[:4] not in SPIRV_MAGIC:
            raise self.error("it is not a header and whole words; is the file cut short?")
        words = array("I", data)
        if (data[:4] == SPIRV_MAGIC[0]) != (sys.byteorder == "little"):
            words.byteswap()
        self._generator = words[2] >> 16
        at = 5
        while at < len(words):
            length = words[at] >> 16
            if not 0 < length <= len(words) - at:
                raise self.error(
                    f"the instruction at word {at} has a wrong length; is the file cut short?"
                )
            yield at, words[at] & 0xFFFF, words[at + 1 : at + length]
            at += length

    def _decode(self, at: int, opcode: int, words: Words) -> Instruction:
        known, function = grammar(), self._function
        form = known.forms.get(opcode)
        if form is None:
            # Any word may be an id. A new type or value has its result first, or after its type.
            is_typed = len(words) > 1 and self.op(words[0]).startswith("Type")
            type, result = words[:2] if is_typed else (0, words[0] if words else 0)
            if result in self.definitions:
                type = result = 0
            return Instruction(at, UNKNOWN, type, result, [opcode, *words], words, 0, function)
        type = words[0] if form.has_type else 0
        result = words[form.has_type] if form.has_result else 0
        words = words[form.has_type + form.has_result :]
        if form.has_result and not result:
            raise self.error(f"the instruction at word {at} has the id 0")
        written = 0 if form.written is None else words[form.written]
        if form.name == "ExtInst" and words[1] in _WRITES_SECOND:
            written = words[3] if self._imports.get(words[0]) == "GLSL.std.450" else 0
        ids = known.ids(form, words) if function else ()
        return Instruction(at, form.name, type, result, words, ids, written, function)

    def _read(self, instruction: Instruction) -> None:
        op, result = instruction.op, instruction.result
        if op == UNKNOWN:
            self.unknown.append(instruction)
        if result and result in self.definitions:
            raise self.error(f"%{result} is defined twice")
        if result:
            self.definitions[result] = instruction
        if op == "FunctionEnd":
            self._function = 0
        elif not self._function:
            self._read_global(instruction)
        elif not self._is_remark(instruction):
            self.functions[self._function].append(instruction)

    def _is_remark(self, instruction: Instruction) -> bool:
        if instruction.op.startswith("ExtInst"):
            name = self._imports.get(instruction.words[0], "")
            return name.startswith(_REMARKS) and not name.endswith("DebugPrintf")
        return instruction.op in ("Line", "NoLine")

    def _read_global(self, instruction: Instruction) -> None:
        words, result = instruction.words, instruction.result
        match instruction.op:
            case "Name":
                self.names[words[0]] = _string(words[1:])
            case "MemberName":
                self.member_names[words[0], words[1]] = _string(words[2:])
            case "Decorate" | "DecorateId":
                self.decorations[words[0]][words[1]] = words[2:]
            case "MemberDecorate" | "MemberDecorateIdEXT":
                self.member_decorations[words[0], words[1]][words[2]] = words[3:]
            case "GroupDecorate":
                for target in words[1:]:
                    self.decorations[target].update(self.decorations[words[0]])
            case "GroupMemberDecorate":
                for member in zip(words[1::2], words[2::2], strict=False):
                    self.member_decorations[member].update(self.decorations[words[0]])
            case "Variable" | "UntypedVariableKHR" if words:
                self.variables[result] = instruction
            case "Function":
                self._function, self.functions[result] = result, []
            case "EntryPoint":
                end = next((at for at in range(2, len(words)) if not words[at] >> 24), len(words))
                name, interface = _string(words[2:]), words[end + 1 :]
                self.entry_points.append(EntryPoint(words[0], words[1], name, interface))
            case "ExecutionMode" | "ExecutionModeId":
                self.modes[words[0], words[1]] = words[2:]
            case "ExtInstImport":
                self._imports[result] = _string(words)
            case "Source":
                self._source = self._source or words[0]
            case "Capability":
                self.capabilities.add(words[0])


def _string(words: Words) -> str:
    raw = b"".join(word.to_bytes(4, "little") for word in words)
    return raw.partition(b"\0")[0].decode(errors="backslashreplace")
