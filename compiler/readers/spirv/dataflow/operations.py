"""Which operation of the graph each instruction of SPIR-V is."""

import re
from functools import cache

from ....dataflow.node import Op
from ..binary import Binary
from ..instructions import UNKNOWN, Instruction

_KINDS = (
    (Op.QUERY, r"ImageQuery.*|.*ArrayLength|Ptr(Equal|NotEqual|Diff)|.*Prefetch.*|TensorQuery.*"),
    (Op.SAMPLE, r"Image(Sparse)?(Sample|Gather|DrefGather).*|Image(Box|Block).*"),
    (Op.READ, r"Image(Sparse)?(Fetch|Read)|AtomicLoad|Fragment(Mask)?FetchAMD"),
    (Op.WRITE, r"ImageWrite|AtomicStore"),
    (Op.ATOMIC, r"Atomic.*"),
    (Op.ARITHMETIC, r"(Group|Subgroup).*(Shuffle(Xor|Up|Down)|Quad|Rotate).*"),
    (Op.WAVE, r"(Group|Subgroup).*"),
    (Op.EFFECT, f"FunctionCall|{UNKNOWN}"),
)
"""The first pattern that matches an instruction's name decides."""
_SCANNABLE = re.compile(r"Group\w*(?:Add|Mul|Min|Max|And|Or|(?<!Shuffle)Xor|BitCount)")
_BY_COMPONENT = re.compile(
    r"[ISUF](Add|Sub|Mul|Div|Mod|Rem|Negate|Convert)|Convert[FSU]To[FSU]|Shift.*|Bit(wise|Field).*"
    r"|Bit(Count|Reverse)|Not|Logical.*|.*(Equal|Than)|Is(Nan|Inf)|VectorTimesScalar|Select"
)
_GLSL_FUNCTIONS = """round round trunc abs abs sign sign floor ceil frac radians degrees sin cos tan
asin acos atan sinh cosh tanh asinh acosh atanh atan2 pow exp log exp2 log2 sqrt rsqrt determinant
inverse modf modf min min min max max max clamp clamp clamp lerp lerp step smoothstep mad frexp
frexp ldexp pack pack pack pack pack pack unpack unpack unpack unpack unpack unpack length
distance cross normalize faceforward reflect refract firstbitlow firstbithigh firstbithigh
interpolate interpolate interpolate min max clamp"""
"""The functions of GLSL.std.450, from number 1 on, in HLSL's words."""
_GLSL_BY_COMPONENT = {*range(1, 33), *range(37, 51), *range(73, 76), *range(79, 82)}


@cache
def operation_of(name: str) -> Op:
    return next((op for op, names in _KINDS if re.fullmatch(names, name)), Op.ARITHMETIC)


def differs_by_lane(instruction: Instruction) -> bool:
    """Say whether a subgroup operation gives each lane a result of its own, as a scan does."""
    if _SCANNABLE.match(instruction.op):
        return any(instruction.words[1:2])  # The group operation 0 is a reduction.
    return instruction.op == "GroupNonUniformElect"


def works_by_component(binary: Binary, instruction: Instruction) -> bool:
    """Say whether each component of a result depends only on that component of the operands."""
    if instruction.op == "ExtInst":
        return _glsl_number(binary, instruction) in _GLSL_BY_COMPONENT
    if instruction.op == "Bitcast":
        operand = binary.definitions[instruction.ids[0]]
        return binary.part_count(operand.type) == binary.part_count(instruction.type)
    return _is_by_component(instruction.op)


@cache
def _is_by_component(name: str) -> bool:
    return bool(_BY_COMPONENT.fullmatch(name))


def extended_name(binary: Binary, instruction: Instruction) -> str:
    """Return the name of the function that an OpExtInst calls."""
    names, number = _GLSL_FUNCTIONS.split(), _glsl_number(binary, instruction)
    if 0 < number <= len(names):
        return names[number - 1]
    instruction_set = binary.imports.get(instruction.words[0], "")
    return "printf" if instruction_set.endswith("Printf") else "ExtInst"


def _glsl_number(binary: Binary, instruction: Instruction) -> int:
    """Return the number of a function of GLSL.std.450, or 0 for one of another set."""
    library, number = instruction.words[:2]
    return number if binary.imports.get(library) == "GLSL.std.450" else 0
