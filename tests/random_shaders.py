"""Writes seeded compute shaders whose indices pass through all that the dataflow graph follows."""

import random

ARRAYS = 6
_HEAD = """\
cbuffer Frame { uint first; uint second; };
StructuredBuffer<uint> Table;
RWStructuredBuffer<uint> Out;
struct Pair { uint left; uint right; uint Sum() { return left + right; } };
uint Same(uint value) { return value; }
uint Second(uint ignored, uint value) { return value; }
void Store(out uint target, uint value) { target = value; }
#define SHIFTED(value) ((value) + 3)
"""
_STATEMENTS = (
    "uint {new} = {a} + {b};",
    "uint {new} = max( {a},\n        {b} );",
    "uint {new} = Table[{a}];",
    "uint {new} = Table[Table[{a}] + {b}];",
    "uint {new} = Same({a});",
    "uint {new} = Second({a}, {b});",
    "uint {new}; Store({new}, {a});",
    "uint {new} = SHIFTED({a});",
    "uint {new} = WaveReadLaneFirst({a});",
    "uint {new} = {a} > 7 ? {b} + 1 : {c} + 2;",
    "uint {new} = {b} + 1; if ({a} > 5) {new} = {c} + 4;",
    "uint {new} = {b}; for (uint i{new} = 0; i{new} < {a}; i{new}++) {new} += Table[i{new}];",
    "Pair p{new} = {{ {a}, {b} }}; uint {new} = p{new}.right;",
    "Pair p{new}; p{new}.left = {a}; p{new}.right = {b}; uint {new} = p{new}.Sum();",
    "uint2 w{new} = uint2({a}, {b}); uint {new} = w{new}.yx.y;",
    "uint {new} = {a}; {new} = {b} + 5; /* The first value is gone. */",
)


def random_shader(seed):
    """Each array is indexed once, so a finding about an array is a verdict on one index."""
    choices = random.Random(seed)
    values = ["first", "second", "first", "group.x", "thread.x"]
    body = []
    for number in range(14):
        a, b, c = (choices.choice(values) for _ in range(3))
        body.append(choices.choice(_STATEMENTS).format(new=f"v{number}", a=a, b=b, c=c))
        values.append(f"v{number}")
    for array in range(ARRAYS):
        index = choices.choice(values[5:])
        index = f"NonUniformResourceIndex({index})" if choices.random() < 0.15 else index
        body.append(f"Out[thread.x + {array}] = T{array}[{index}][0];")
    arrays = "".join(f"Buffer<uint> T{array}[64];\n" for array in range(ARRAYS))
    entry = "void main(uint3 thread : SV_DispatchThreadID, uint3 group : SV_GroupID)"
    statements = "".join(f"    {statement}\n" for statement in body)
    return f"{_HEAD}{arrays}[numthreads(64, 1, 1)]\n{entry} {{\n{statements}}}\n"
