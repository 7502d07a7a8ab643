"""An instruction of SPIR-V, and the decorations and storage classes that the reader looks for."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

Words = Sequence[int]

VARIABLES = ("Variable", "UntypedVariableKHR")
ARRAYS = ("TypeArray", "TypeRuntimeArray")
HEADER_WORDS = 5
UNKNOWN = "Unknown"
"""The `op` of an instruction that is newer than our grammar."""
EXECUTION_MODELS = {
    0: "vertex",
    1: "hull",
    2: "domain",
    3: "geometry",
    4: "pixel",
    5: "compute",
    5267: "amplification",
    5268: "mesh",
    5313: "raygeneration",
    5314: "intersection",
    5315: "anyhit",
    5316: "closesthit",
    5317: "miss",
    5318: "callable",
    5364: "amplification",
    5365: "mesh",
}
"""The type of shader for each execution model. Mesh shading has NVIDIA's models and EXT's."""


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


class StorageClass(IntEnum):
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
    """The position of the first word in the file, counted in words."""
    op: str
    """The name without its `Op`, such as `Load`."""
    type: int
    """The id of the result's type, or 0."""
    result: int
    """The id that the instruction defines, or 0."""
    words: Words
    """The operands after the result."""
    ids: Words
    """The operands that are ids. They are worked out only inside functions."""
    written: int
    """The pointer or image that the instruction writes through, or 0."""
    function: int
    """The function that the instruction is in, or 0."""

    @property
    def spelled(self) -> str:
        return f"opcode {self.words[0]}" if self.op == UNKNOWN else f"Op{self.op}"
