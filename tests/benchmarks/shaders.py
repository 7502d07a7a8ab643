"""Writes a seeded project of HLSL shaders that share headers. DXC compiles all of them.

python tests/benchmarks/shaders.py FOLDER [SHADERS]
"""

import random
import sys
from pathlib import Path

LIBRARIES = ("Color", "Noise", "Packing", "Shadows", "Lighting", "Fog", "Decals", "Water")
"""Each library is a header of about 350 lines. A shader includes two to four, Common and Math."""
FUNCTIONS = 20
"""The number of functions in each library, and in Math."""

_COMMON = """\
#ifndef COMMON_HLSLI
#define COMMON_HLSLI

#ifndef QUALITY
#define QUALITY 1
#endif
#if QUALITY > 1
#define TAPS 8
#else
#define TAPS 4
#endif

#define PI 3.14159265
#define EPSILON 1e-5
#define SQUARE(x) ((x) * (x))
#define LUMINANCE(c) dot(c, float3(0.2126, 0.7152, 0.0722))
#define TEXTURE(name, slot, group) Texture2D<float4> name : register(t##slot, space##group)

cbuffer Frame : register(b0)
{
    float4x4 ViewProjection;
    float3 CameraPosition;
    float Time;
    float2 InverseResolution;
};

SamplerState LinearClamp : register(s0);
SamplerState LinearWrap : register(s1);

struct Interpolants
{
    float4 position : SV_Position;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

#endif
"""
_EXPRESSIONS = (
    "lerp({a}, {b}, saturate(t * {k}))",
    "{a} * {k} + {b}.zxy",
    "normalize({a} + EPSILON) * dot({a}, {b})",
    "max({a} - {b}, 0.0) / (1.0 + SQUARE(t))",
    "frac({a} * {k}) - cross({a}, {b})",
    "pow(abs({a}), {k}) * {b}",
    "{a} * LUMINANCE({b})",
    "smoothstep(0.0, {k}, {a}) + sin({b} * t)",
    "clamp({a} * {b}, -{k}, {k})",
    "reflect({a}, {b}) * exp2(-t * {k})",
)
_STAGES = {
    "PS": (
        "",
        "float4 main(Interpolants input) : SV_Target",
        "float3 v = input.normal;\n    float t = input.uv.x;",
        "return float4({}, 1.0);",
    ),
    "VS": (
        "",
        "float4 main(float3 position : POSITION, float weight : WEIGHT) : SV_Position",
        "float3 v = position;\n    float t = weight;",
        "return mul(ViewProjection, float4({}, 1.0));",
    ),
    "CS": (
        "RWTexture2D<float4> Output : register(u0);\n",
        "[numthreads(8, 8, 1)]\nvoid main(uint3 id : SV_DispatchThreadID)",
        "float3 v = float3(id.xy * InverseResolution, 1.0);\n    float t = Time;",
        "Output[id.xy] = float4({}, 1.0);",
    ),
}
"""For each stage: its declarations, its signature, its first statements and its last."""


def _statements(rng, count, calls):
    """Write code that computes `x{count - 1}` from `v` and `t`, using the call formats `calls`."""
    lines, values = [], ["v"]
    calls_at = dict(zip(rng.sample(range(count), len(calls)), calls, strict=True))
    for n in range(count):
        words = {"a": values[-1], "b": rng.choice(values), "k": f"{rng.uniform(0.1, 4):.3f}"}
        expression = calls_at.get(n) or rng.choice(_EXPRESSIONS)
        lines.append(f"float3 x{n} = {expression.format(**words)};")
        step = f"x{n} += {rng.choice(_EXPRESSIONS).format(**words)}"
        lines += rng.choices(
            [
                [],
                [f"// Keeps x{n} in range at grazing angles."],
                [f"if (t > {words['k']})", f"    {step};"],
                [f"for (uint i{n} = 0; i{n} < TAPS; ++i{n})", f"    {step} * i{n};"],
            ],
            weights=[14, 3, 2, 1],
        )[0]
        values.append(f"x{n}")
    return "".join(f"    {line}\n" for line in lines)


def _function(rng, name, calls):
    count = rng.randint(5, 10)
    return (
        f"// {name}: one term of the model, for a direction and a weight.\n"
        f"float3 {name}(float3 v, float t)\n"
        f"{{\n{_statements(rng, count, calls)}    return x{count - 1};\n}}\n"
    )


def _call(function):
    return f"{function}({{a}}, t) + {{b}}"


def _sample(texture):
    return f"{texture}.SampleLevel(LinearWrap, {{a}}.xy, 0).rgb * {{b}}"


def _math(rng):
    functions = [_function(rng, f"Math{n}", []) for n in range(FUNCTIONS)]
    return "\n".join(["#pragma once", '#include "Common.hlsli"\n', *functions])


def _library(rng, name, space):
    guard = f"{name.upper()}_HLSLI"
    parts = [
        f"#ifndef {guard}\n#define {guard}\n",
        '#include "Common.hlsli"\n#include "Math.hlsli"\n',
        *(f"#define {name.upper()}_SCALE{n} {rng.uniform(0.1, 4):.3f}" for n in range(6)),
        f"\ncbuffer {name}Constants : register(b0, space{space})\n{{",
        *(f"    float4 {name}Parameters{n};" for n in range(8)),
        f"}};\n\nstruct {name}Item\n{{\n    float3 direction;\n    float weight;\n}};\n",
        *(f"TEXTURE({name}Map{n}, {n}, {space});" for n in range(3)),
        f"StructuredBuffer<{name}Item> {name}Items : register(t3, space{space});\n",
    ]
    for n in range(FUNCTIONS):
        calls = [
            _call(f"Math{rng.randrange(FUNCTIONS)}"),
            _call(f"{name}{rng.randrange(n)}" if n else "Math0"),
            _sample(f"{name}Map{rng.randrange(3)}"),
            f"{name}Parameters{rng.randrange(8)}.xyz * {{a}}",
            f"{name}Items[uint(t)].direction + {{a}}",
            f"{{a}} * {name.upper()}_SCALE{rng.randrange(6)}",
        ]
        function = _function(rng, f"{name}{n}", rng.sample(calls, rng.randint(1, 3)))
        if n % 5 == 4:
            plain = f"float3 {name}{n}(float3 v, float t) {{ return v; }}"
            function = f"#ifndef NO_{name.upper()}_DETAIL\n{function}#else\n{plain}\n#endif\n"
        parts.append(function)
    return "\n".join([*parts, "#endif\n"])


def _shader(rng, stage, number):
    """Write one shader. Most define macros before their includes, which changes the headers."""
    libraries = rng.sample(LIBRARIES, rng.randint(2, 4))
    defines = [
        f"QUALITY {rng.randint(0, 2)}",
        f"NO_{libraries[0].upper()}_DETAIL",
        f"PASS {number}",
    ]
    calls = [
        _call(f"{library}{rng.randrange(FUNCTIONS)}") for library in libraries for _ in range(2)
    ]
    declared, signature, first, last = _STAGES[stage]
    count = rng.randint(15, 30)
    body = _statements(rng, count, [*calls, _call("Local"), _sample("Source"), "Tint.rgb * {a}"])
    return "\n".join([
        *(f"#define {define}" for define in rng.sample(defines, rng.randint(0, 3))),
        '#include "../include/Common.hlsli"',
        *(f'#include "../include/{library}.hlsli"' for library in libraries),
        "\ncbuffer Material : register(b1)\n{\n    float4 Tint;\n};\n",
        f"Texture2D<float4> Source : register(t0);\n{declared}",
        _function(rng, "Local", [_call(f"Math{rng.randrange(FUNCTIONS)}")]),
        f"{signature}\n{{\n    {first}\n{body}    {last.format(f'x{count - 1}')}\n}}\n",
    ])  # fmt: skip


def write_project(folder, shaders=200):
    """Write the project, and return its shaders. Each file's stem ends in PS, VS or CS."""
    rng = random.Random(shaders)
    texts = {"include/Common.hlsli": _COMMON, "include/Math.hlsli": _math(rng)}
    for space, name in enumerate(LIBRARIES, 1):
        texts[f"include/{name}.hlsli"] = _library(rng, name, space)
    for number in range(shaders):
        stage = rng.choice(["PS", "PS", "VS", "CS", "CS"])
        texts[f"passes/Pass{number}{stage}.hlsl"] = _shader(rng, stage, number)
    for name, text in texts.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)
    return [Path(folder, name) for name in texts if name.endswith(".hlsl")]


if __name__ == "__main__":
    write_project(sys.argv[1], *map(int, sys.argv[2:]))
