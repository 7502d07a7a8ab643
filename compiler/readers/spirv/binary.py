"""Reads a SPIR-V binary into tables of its names, types and functions."""

import re
import struct
import sys
from array import array
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from ...errors import InputError
from ...limits import MIB, SPIRV_BYTES, TYPE_DEPTH
from ...model import language as languages
from ..read import SPIRV_MAGIC
from .grammar import grammar
from .instructions import ARRAYS, HEADER_WORDS, UNKNOWN, VARIABLES, Decoration, Instruction, Words

_DEBUG_SETS = ("NonSemantic.", "OpenCL.DebugInfo", "DebugInfo")
_EXTENDED = ("ExtInst", "ExtInstWithForwardRefsKHR")
_MAY_NOT_BE_CODE = {"FunctionEnd", "Line", "NoLine", *_EXTENDED}
_WRITES_SECOND = {35, 51}
"""Modf and Frexp, of GLSL.std.450, write a second result through a pointer."""
_BY_SOURCE = {
    1: languages.GLSL,
    2: languages.GLSL,
    5: languages.HLSL,
    10: languages.WGSL,
    11: languages.SLANG,
}
"""The language for each value of the first operand of `OpSource`."""
_GLSLANG, _SHADERC, _DXC, _TINT, _SLANG, _LLVM = 8, 13, 14, 23, 40, 43
_BY_GENERATOR = {
    _GLSLANG: languages.GLSL,
    _SHADERC: languages.GLSL,
    _DXC: languages.HLSL,
    _TINT: languages.WGSL,
    _SLANG: languages.SLANG,
    _LLVM: languages.HLSL,
}
"""The language of a binary that has no `OpSource` is that of the compiler in its header."""
COUNTER_NAME = re.compile(r"counter\.var\.(.+)|(.+)(?:\.counter|@count)")
"""The names that DXC, LLVM and glslang give to a buffer's counter."""
_INDEXED = ("TypeVector", "TypeMatrix", *ARRAYS)
_OPAQUE = (
    *("TypeImage", "TypeSampler", "TypeSampledImage"),
    *("TypeAccelerationStructureKHR", "TypeTensorARM", UNKNOWN),
)
_POINTERS = ("TypePointer", "TypeUntypedPointerKHR")
_new_tuple = tuple.__new__
"""This makes a named tuple in half the time that the class's own constructor takes."""


class EntryPoint(NamedTuple):
    model: int
    """The execution model, which is the stage."""
    function: int
    name: str
    interface: Words


class Binary:
    """A SPIR-V module, with its instructions sorted into tables by id.

    The constructor raises `InputError` if the module is malformed.
    """

    def __init__(self, data: bytes, file: str):
        self.file = file
        self.length = len(data) // 4
        """The number of words in the file."""
        self._generator = self._source = 0
        self.capabilities: set[int] = set()
        self.names: dict[int, str] = {}
        self.member_names: dict[tuple[int, int], str] = {}
        self.decorations: dict[int, dict[int, Words]] = defaultdict(dict)
        self.member_decorations: dict[tuple[int, int], dict[int, Words]] = defaultdict(dict)
        self.definitions: dict[int, Instruction] = {}
        self.variables: dict[int, Instruction] = {}
        """The global variables."""
        self.functions: dict[int, list[Instruction]] = {}
        """The parameters and the code of each function, without its debug information."""
        self.entry_points: list[EntryPoint] = []
        self.modes: dict[tuple[int, int], Words] = {}
        """The operands of each execution mode, by the entry point's function and the mode."""
        self.unknown: list[Instruction] = []
        """The instructions that are newer than our grammar. Their first word is their opcode."""
        self.imports: dict[int, str] = {}
        """The name of each extended instruction set."""
        self.source_records: list[tuple[str, Words]] = []
        """The name and the operands of each OpSource and OpSourceContinued."""
        self.global_debug: list[Instruction] = []
        """The extended instructions outside the functions, which only debug information has."""
        self.code_debug: list[Instruction] = []
        """The debug information inside the functions, in the order of the file."""
        self.global_lines: dict[int, Instruction] = {}
        """The OpLine that stands before a global variable, by that variable."""
        self._line: Instruction | None = None
        """The last OpLine outside the functions, until a variable takes it."""
        self._function = 0
        """The function that is being read, or 0 between functions."""
        self._grammar = grammar()
        self._read_all(self._words(data))
        lacks_function = any(entry.function not in self.functions for entry in self.entry_points)
        if self._function or lacks_function:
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

    @property
    def has_debug_information(self) -> bool:
        has_text = any(len(words) > 3 for _, words in self.source_records)
        return has_text or bool(self.global_debug or self.global_lines or self.code_debug)

    @property
    def is_from_dxc(self) -> bool:
        return self._generator == _DXC

    def op(self, id: int) -> str:
        """Return the name of the instruction that defines an id, or an empty string."""
        return self.definitions[id].op if id in self.definitions else ""

    def spell(self, id: int) -> str:
        """Return an id's name, without the parameter types that glslang adds to a function's."""
        return self.names.get(id, "").partition("(")[0] or f"%{id}"

    def built_in(self, id: int) -> int | None:
        operands = self.decorations[id].get(Decoration.BUILT_IN)
        return operands[0] if operands else None

    def contents(self, variable: Instruction) -> int:
        """Return the type of what a variable holds."""
        if variable.op == "Variable":
            return self.definitions[variable.type].words[1]
        return variable.words[1] if len(variable.words) > 1 else 0

    def pointee(self, pointer: int) -> int:
        """Return the type at which a pointer points, or 0 if the binary does not say."""
        type = self.definitions[pointer].type if pointer in self.definitions else 0
        return self.definitions[type].words[1] if self.op(type) == "TypePointer" else 0

    def part_type(self, type: int, index: int | None) -> int:
        """Return the type of a member, an element or a component, or 0 if there is no such part."""
        op = self.op(type)
        if op == "TypeStruct":
            members = self.definitions[type].words
            return members[index] if index is not None and index < len(members) else 0
        return self.definitions[type].words[0] if op in _INDEXED else 0

    def part_count(self, type: int, length: Callable[[int], int | None] = lambda _: 0) -> int:
        """Return how many parts a type has. `length` evaluates the length of an array."""
        match self.op(type):
            case "TypeStruct":
                return len(self.definitions[type].words)
            case "TypeVector" | "TypeMatrix":
                return self.definitions[type].words[1]
            case "TypeArray":
                return length(self.definitions[type].words[1]) or 0
        return 0

    def is_value(self, id: int) -> bool:
        """Say whether an id is a typed value, and not a type, a label or a function."""
        definition = self.definitions.get(id)
        return definition is not None and definition.type != 0 and definition.op != "Function"

    def is_opaque(self, type: int) -> bool:
        """Say whether a value of a type is a descriptor, or an array of descriptors."""
        for _ in range(TYPE_DEPTH):
            if self.op(type) not in ARRAYS or not self.definitions[type].words:
                break
            type = self.definitions[type].words[0]
        return self.op(type) in _OPAQUE

    def is_descriptor_or_pointer(self, value: int) -> bool:
        type = self.op(self.definitions[value].type)
        return type in _POINTERS or type in _OPAQUE

    @cached_property
    def non_uniform(self) -> set[int]:
        """The ids that are decorated as NonUniform."""
        return {id for id, kinds in self.decorations.items() if Decoration.NON_UNIFORM in kinds}

    @cached_property
    def counters(self) -> set[int]:
        """The variables that a decoration or a name shows to be the counter of a buffer."""
        named = {id for id in self.variables if COUNTER_NAME.fullmatch(self.names.get(id, ""))}
        decorations = (self.decorations[id] for id in self.variables)
        return named.union(*(kinds.get(Decoration.COUNTER_BUFFER, ()) for kinds in decorations))

    @cached_property
    def users(self) -> dict[int, list[Instruction]]:
        """For each id, the instructions inside functions that take the id as an operand."""
        users: dict[int, list[Instruction]] = {}
        for code in self.functions.values():
            for instruction in code:
                for id in dict.fromkeys(instruction.ids):
                    users.setdefault(id, []).append(instruction)
        return users

    @cached_property
    def parameters(self) -> dict[int, list[int]]:
        return {
            function: [
                instruction.result for instruction in code if instruction.op == "FunctionParameter"
            ]
            for function, code in self.functions.items()
        }

    def calls_of(self, function: int) -> list[Instruction]:
        return [user for user in self.users.get(function, ()) if user.op == "FunctionCall"]

    def _words(self, data: bytes) -> Words:
        """Check the header, and return the file's words in this machine's byte order."""
        if len(data) > SPIRV_BYTES:
            raise InputError(self.file, f"a SPIR-V binary may be {SPIRV_BYTES // MIB} MiB at most")
        if len(data) % 4 or len(data) < 4 * HEADER_WORDS or data[:4] not in SPIRV_MAGIC:
            raise self.error("it is not a header and whole words; is the file cut short?")
        words = array("I", data)
        if (data[:4] == SPIRV_MAGIC[0]) != (sys.byteorder == "little"):
            words.byteswap()
        self._generator = words[2] >> 16
        return words

    def _read_all(self, words: Words) -> None:
        """Read the instructions that follow the header.

        This loop is most of the time that reading takes, so it decodes an instruction in place.
        """
        forms, definitions, length = self._grammar.forms, self.definitions, self.length
        end = HEADER_WORDS
        while (at := end) < length:
            opcode, end = words[at] & 0xFFFF, at + (words[at] >> 16)
            if not at < end <= length:
                raise self.error(
                    f"the instruction at word {at} has a wrong length; is the file cut short?"
                )
            form, operands, function = forms.get(opcode), words[at + 1 : end], self._function
            if form is None:
                self._classify(self._unknown(at, opcode, operands))
                continue
            op, has_type, has_result, _, leading_ids, _, written_at = form
            try:
                if has_type:
                    type, result, operands = operands[0], operands[1], operands[2:]
                elif has_result:
                    type, result, operands = 0, operands[0], operands[1:]
                elif function:
                    type = result = 0
                else:
                    self._read_annotation(at, op, operands)
                    continue
                if has_result and not result:
                    raise self.error(f"the instruction at word {at} has the id 0")
                if written_at is not None:
                    written = operands[written_at]
                else:
                    written = self._written_by_extended(operands) if op == "ExtInst" else 0
                ids: Words = operands if function else ()
                if len(ids) > leading_ids:
                    ids = self._grammar.ids(form, operands)
                fields = at, op, type, result, operands, ids, written, function
                instruction = _new_tuple(Instruction, fields)
                if result and definitions.setdefault(result, instruction) is not instruction:
                    raise self.error(f"%{result} is defined twice")
                if function and op not in _MAY_NOT_BE_CODE:
                    self.functions[function].append(instruction)
                else:
                    self._classify(instruction)
            except IndexError:
                raise self.error(f"the instruction at word {at} lacks operands") from None

    def _unknown(self, at: int, opcode: int, words: Words) -> Instruction:
        """Guess at an unknown instruction. Any word may be an id, and a result follows its type."""
        is_typed = len(words) > 1 and self.op(words[0]).startswith("Type")
        type, result = words[:2] if is_typed else (0, words[0] if words else 0)
        if result in self.definitions:
            type = result = 0
        instruction = Instruction(
            at, UNKNOWN, type, result, [opcode, *words], words, 0, self._function
        )
        self.unknown.append(instruction)
        if result:
            self.definitions[result] = instruction
        return instruction

    def _written_by_extended(self, operands: Words) -> int:
        """Return the pointer through which an OpExtInst writes a second result, or 0."""
        if operands[1] in _WRITES_SECOND and self.imports.get(operands[0]) == "GLSL.std.450":
            return operands[3]
        return 0

    def _classify(self, instruction: Instruction) -> None:
        """Put an instruction in the table for its kind, and note where functions start and end."""
        op, result = instruction.op, instruction.result
        if op == "FunctionEnd":
            self._function = 0
        elif self._function:
            if op != UNKNOWN and self._is_debug(instruction):
                self.code_debug.append(instruction)
            else:
                self.functions[self._function].append(instruction)
        elif op in VARIABLES and instruction.words:
            self.variables[result] = instruction
            if self._line:
                self.global_lines[result], self._line = self._line, None
        elif op in _EXTENDED:
            self.global_debug.append(instruction)
        elif op == "Function":
            self._function, self.functions[result] = result, []
        elif op == "ExtInstImport":
            self.imports[result] = decode_string(instruction.words)

    def _is_debug(self, instruction: Instruction) -> bool:
        if instruction.op in ("Line", "NoLine"):
            return True
        name = self.imports.get(instruction.words[0], "")
        return name.startswith(_DEBUG_SETS) and not name.endswith("DebugPrintf")

    def _read_annotation(self, at: int, op: str, words: Words) -> None:
        """Take note of an instruction that stands outside the functions and has no result."""
        match op:
            case "Name":
                self.names[words[0]] = decode_string(words[1:])
            case "MemberName":
                self.member_names[words[0], words[1]] = decode_string(words[2:])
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
            case "EntryPoint":
                name_ends = (index for index in range(2, len(words)) if not words[index] >> 24)
                end = next(name_ends, len(words))
                name, interface = decode_string(words[2:]), words[end + 1 :]
                self.entry_points.append(EntryPoint(words[0], words[1], name, interface))
            case "ExecutionMode" | "ExecutionModeId":
                self.modes[words[0], words[1]] = words[2:]
            case "Source":
                self._source = self._source or words[0]
                self.source_records.append((op, words))
            case "SourceContinued":
                self.source_records.append((op, words))
            case "Line" | "NoLine":
                self._line = Instruction(at, op, 0, 0, words, (), 0, 0)
            case "Capability":
                self.capabilities.add(words[0])


def decode_string(words: Words) -> str:
    return string_bytes(words).decode(errors="backslashreplace")


def string_bytes(words: Words) -> bytes:
    return struct.pack(f"<{len(words)}I", *words).partition(b"\0")[0]
