"""The words in which HLSL and GLSL write the instructions of SPIR-V.

Each table maps a pattern for the names of instructions to a word, and the first match counts.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

INFIX = {
    "[IF]Add": "+",
    "[IF]Sub": "-",
    "[IF]Mul|(Vector|Matrix)TimesScalar": "*",
    "[USF]Div": "/",
    "[USF](Mod|Rem)": "%",
    "BitwiseAnd": "&",
    "BitwiseOr": "|",
    "BitwiseXor": "^",
    "LogicalAnd": "&&",
    "LogicalOr": "||",
    "ShiftLeft.*": "<<",
    "ShiftRight.*": ">>",
    ".*LessThanEqual": "<=",
    ".*GreaterThanEqual": ">=",
    ".*LessThan": "<",
    ".*GreaterThan": ">",
    ".*NotEqual": "!=",
    ".*Equal": "==",
}
PREFIX = {"[SF]Negate": "-", "Not": "~", "LogicalNot": "!"}
_IN_BOTH = {"Dot": "dot", "Kill|TerminateInvocation|DemoteToHelperInvocation": "discard"}


class Dialect(NamedTuple):
    infix: Mapping[str, str]
    methods: Mapping[str, str]
    """The instructions that are written as a method of their first operand."""
    functions: Mapping[str, str]
    extended: Mapping[str, str]
    """The functions of GLSL.std.450 whose names differ from those in HLSL."""
    vectors: Mapping[str, str]
    """For a scalar type, what the name of a vector of it has before the number of components."""


HLSL_WORDS = Dialect(
    INFIX,
    methods={
        "Image.*SampleDref.*": "SampleCmp",
        "Image.*Sample.*ExplicitLod": "SampleLevel",
        "Image(Sparse)?Sample.*": "Sample",
        "Image.*Gather": "Gather",
        "ImageQueryLod": "CalculateLevelOfDetail",
        "ImageQuery.*|.*ArrayLength": "GetDimensions",
        "Image.*(Fetch|Read)": "Load",
    },
    functions={
        **_IN_BOTH,
        "(Vector|Matrix)Times.*": "mul",
        "DPdx.*": "ddx",
        "DPdy.*": "ddy",
        "AtomicI(Add|Increment)": "InterlockedAdd",
        "GroupNonUniformBroadcastFirst": "WaveReadLaneFirst",
        "TraceRay.*": "TraceRay",
    },
    extended={},
    vectors={},
)
GLSL_WORDS = Dialect(
    {**INFIX, "(Vector|Matrix)Times.*": "*"},
    methods={".*ArrayLength": "length"},
    functions={
        **_IN_BOTH,
        "Image.*Sample.*ExplicitLod": "textureLod",
        "Image(Sparse)?Sample.*": "texture",
        "Image.*Gather": "textureGather",
        "ImageQueryLod": "textureQueryLod",
        "ImageQuerySize.*": "textureSize",
        "Image.*Fetch": "texelFetch",
        "Image.*Read": "imageLoad",
        "ImageWrite": "imageStore",
        "DPdx.*": "dFdx",
        "DPdy.*": "dFdy",
        "AtomicIAdd": "atomicAdd",
        "GroupNonUniformBroadcastFirst": "subgroupBroadcastFirst",
        "TraceRay.*": "traceRayEXT",
    },
    extended={
        "frac": "fract",
        "lerp": "mix",
        "rsqrt": "inversesqrt",
        "mad": "fma",
        "atan2": "atan",
    },
    vectors={"float": "vec", "int": "ivec", "uint": "uvec", "bool": "bvec", "double": "dvec"},
)


def word_for(table: Mapping[str, str], op: str) -> str:
    return next((word for names, word in table.items() if re.fullmatch(names, op)), "")
