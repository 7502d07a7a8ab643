"""Builds random pipelines with every kind of collision."""

import random

from hlsl import outline

from bindscope import legalize

from modules import QUEUE, RO, RW, SAMPLER, SRV, TEXELS, TEXTURE, UAV, Shader

TRIPLES = {"spirv": "spirv1.6-unknown-vulkan1.3-", "directx": "dxil-pc-shadermodel6.6-"}
TYPES = {"spirv": [RW, RW, RO, TEXELS, TEXTURE, TEXTURE, SAMPLER, SAMPLER], "directx": [UAV, SRV, QUEUE]}  # fmt: skip


def random_pipeline(seed):
    """Build stages that each use a part of one header, and sometimes disagree with that header."""
    rng = random.Random(seed)
    target = rng.choice(["spirv", "spirv", "spirv", "directx"])

    def place():
        return rng.choice([0, 0, 0, 1]), rng.choice([None, None, 0, 0, 1, 2, 3])

    header = [
        (f"R{n}", rng.choice(TYPES[target]), rng.choice([1, 1, 1, 3]), place())
        for n in range(rng.randint(2, 8))
    ]
    traces = []
    for stage in rng.choice([["compute"], ["vertex", "pixel"], ["vertex", "hull", "pixel"], ["compute"] * 2]):  # fmt: skip
        shader = Shader(TRIPLES[target] + stage)
        for order, (name, type, size, (set, binding)) in enumerate(header):
            if rng.random() < 0.35:
                continue
            if rng.random() < 0.1:
                set, binding = place()
            if binding is None:
                handle = shader.implicit(name, 2 * order, set, type, size)
            else:
                handle = shader.explicit(name, set, binding, type, size)
            (shader.write if type == RW and rng.random() < 0.5 else shader.read)(handle)
            if type == RW and rng.random() < 0.3:
                shader.count(shader.counter(handle, "implicitbinding", 2 * order + 1, set))
        if target == "spirv" and rng.random() < 0.2:
            shader.read(shader.heap(0, RO))
        traces.append(legalize(shader.text, counter_order="set-binding"))
    return traces


HLSL = {
    "Texture2D<float4>": ("t", "{}.Load(0).x"), "SamplerState": ("s", "Any.SampleLevel({}, 0, 0).x"),
    "StructuredBuffer<float>": ("t", "{}[0]"), "RWBuffer<float>": ("u", "({}[0] = 1)"),
    "RWStructuredBuffer<float>": ("u", "{}.IncrementCounter()"),
}  # fmt: skip


def random_hlsl_pipeline(seed):
    """Build such a pipeline from HLSL, numbered by DXC's rules."""
    rng = random.Random(seed)
    header, uses = ["[[vk::binding(0, 3)]] Texture2D<float4> Any;"], []
    for number in range(rng.randint(2, 7)):
        type, (letter, use) = rng.choice(list(HLSL.items()))
        register = rng.choice(["", f" : register({letter}{rng.randrange(3)})"])
        header.append(f"{type} R{number}{register};")
        uses.append(use.format(f"R{number}"))
    traces = []
    for name in ("vs.hlsl", "ps.hlsl"):
        chosen = [index for index in range(len(uses)) if rng.random() < 0.7]
        declared = [header[0], *(header[index + 1] for index in chosen)]
        value = " + ".join(["0", *(uses[index] for index in chosen)])
        semantic = "SV_Position" if name == "vs.hlsl" else "SV_Target"
        source = "\n".join([*declared, f"float4 main() : {semantic} {{ return {value}; }}"])
        traces.append(outline(source, "-spirv", name))
    return traces
