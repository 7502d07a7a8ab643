"""HLSL for tests: reading it from a string, and making shaders and dxc flags at random."""

import random
from functools import cache

from bindscope.app.cli.flags import options_of
from bindscope.app.cli.main import parse
from bindscope.compiler.readers.file import InputFile, quietly
from bindscope.compiler.readers.hlsl.read import read_hlsl
from bindscope.compiler.tracing import trace_program


@cache
def options(flags):
    return options_of(parse(["layout", "a.hlsl", *flags.split()])[1])


def read(source, options, name="a.hlsl"):
    data = source if isinstance(source, bytes) else source.encode()
    return trace_program(read_hlsl(InputFile(name, data), options, quietly))


def outline(source, flags="", name="a.hlsl"):
    return read(source, options(f"--outline {flags}"), name)


def compute(declarations, body):
    return f"{declarations}\n[numthreads(8, 1, 1)]\nvoid main(uint3 tid : SV_DispatchThreadID) {{\n{body}\n}}\n"


def places(trace):
    """Of the resources that are used."""
    return {own.label: own.where for own in trace.layout() if own.used}


def used(trace):
    return sorted(own.label for own in trace.layout() if own.used)


_KINDS = (
    ("Buffer<float>", "t", "sum += {}[tid.x];"),
    ("RWBuffer<float>", "u", "{}[tid.x] = sum;"),
    ("StructuredBuffer<float>", "t", "sum += {}[tid.x];"),
    ("RWStructuredBuffer<float>", "u", "{}[tid.x] = sum;"),
    ("RWStructuredBuffer<float>", "u", "sum += {}.IncrementCounter();"),
    ("AppendStructuredBuffer<float>", "u", "{}.Append(sum);"),
    ("ConsumeStructuredBuffer<float>", "u", "sum += {}.Consume();"),
    ("ByteAddressBuffer", "t", "sum += {}.Load(tid.x);"),
    ("Texture2D<float4>", "t", "sum += {}.Load(int3(tid)).x;"),
    ("SamplerState", "s", "sum += Probe.SampleLevel({}, float2(sum, sum), 0).x;"),
    ("ConstantBuffer<Block>", "b", "sum += {}.value;"),
    ("cbuffer", "b", "sum += {}_value;"),
    ("float", "", "sum += {};"),
)


def random_shader(seed, structs=False, only_registers=False):
    """A compute shader whose explicit places never collide, and the registers that it names."""
    chance = random.Random(seed)
    numbers = chance.sample(range(0, 60, 4), 15)
    registers, helpers, body = [], [], []
    lines = ["struct Block { float value; };", "struct Pair { Buffer<float> a; Buffer<float> b; };"]

    def annotations(letter, is_buffer=False):
        number, space = numbers.pop(), chance.choice([0, 0, 1])
        form = 0 if only_registers else chance.randrange(8)
        register = {
            0: f"{letter}{number}, space{space}",
            1: f"{letter}{number}",
            2: f"space{space}",
        }
        registers.append((f"{letter}{number}", space))
        before = f"[[vk::binding({number + 100}, {space})]] " if chance.random() < 0.15 else ""
        if is_buffer and structs and chance.random() < 0.2:
            before += f"[[vk::counter_binding({number + 200})]] "
        return before, f" : register({register[form]})" if form in register else ""

    for name, type, letter in (
        ("Probe", "Texture2D<float4>", "t"),
        ("Out", "RWBuffer<float>", "u"),
    ):
        before, after = annotations(letter)
        lines.append(f"{before}{type} {name}{after};")
    kinds = [k for k in _KINDS if not (only_registers and (k[1] == "" or "Structured" in k[0]))]
    for number in range(chance.randint(2, 9)):
        name = access = f"R{number}"
        type, letter, use = chance.choice(kinds)
        counts = letter == "u" and "Structured" in type
        if structs and chance.random() < 0.08:
            type, letter, use, counts = "Pair", "t", "sum += {}.b[tid.x];", False
        before, after = annotations(letter, counts) if letter else ("", "")
        if type == "cbuffer":
            lines.append(f"{before}cbuffer {name}{after} {{ float {name}_value; }};")
        elif letter in ("t", "s", "u") and not counts and type != "Pair" and chance.random() < 0.3:
            lines.append(f"{before}{type} {name}[3]{after};")
            access = f"{name}[{chance.randrange(3)}]"
        else:
            lines.append(f"{before}{type} {name}{after};")
        statement = use.format(access)
        match chance.randrange(8):
            case 0 | 1:
                pass
            case 2:
                helpers.append(
                    f"float Use{name}(float sum, uint3 tid) {{ {statement} return sum; }}"
                )
                body.append(f"sum = Use{name}(sum, tid);")
            case 3:
                helpers.append(
                    f"float Idle{name}(float sum, uint3 tid) {{ {statement} return sum; }}"
                )
            case 4:
                body.append(f"{{ float sum = 0; {statement} }}")
            case 5:
                body.append(f"for (uint i = 0; i < tid.y; ++i) if (sum < 9) {{ {statement} }}")
            case _:
                body.append(statement)
    code = "\n".join(["float sum = tid.z;", *body, "Out[tid.x] = sum;"])
    return compute("\n".join([*lines, *helpers]), code), registers


def random_dxc_case(seed, target):
    """A shader, and flags that dxc accepts for it."""
    chance = random.Random(-seed)
    maps = target == "spirv" and chance.random() < 0.2
    source, registers = random_shader(seed, structs=target == "spirv", only_registers=maps)
    flags = ["-T cs_6_0 --compiler dxc"]

    def sometimes(flag, probability):
        if chance.random() < probability:
            flags.append(flag)

    sometimes("-auto-binding-space 2", 0.25)
    if target != "spirv":
        sometimes("-flegacy-resource-reservation", 0.3)
        return source, " ".join(flags)
    flags.append("-spirv")
    sometimes("-fspv-flatten-resource-arrays", 0.3)
    if maps:
        for number, (register, space) in enumerate(registers):
            flags.append(f"-fvk-bind-register {register} {space} {number * 5} {number % 2}")
        return source, " ".join(flags)
    for letter in chance.sample("btsu", chance.randrange(5)):
        flags.append(
            f"-fvk-{letter}-shift {chance.randrange(40)} {chance.choice(['0', '1', 'all'])}"
        )
    sometimes("-fvk-auto-shift-bindings", 0.4)
    sometimes("-fvk-bind-globals 7 1", 0.3)
    return source, " ".join(flags)
