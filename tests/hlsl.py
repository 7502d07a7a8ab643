"""HLSL for tests: reads it from a string, and makes shaders at random."""

import random
import re
from functools import cache

from bindscope.app.cli.main import parse
from bindscope.app.reading_flags import options_of
from bindscope.compiler.readers.file import InputFile, quietly
from bindscope.compiler.readers.hlsl.read import read_hlsl
from bindscope.compiler.tracing import trace_program

_NEEDLESS_SPACE = re.compile(r"(?<=[.(\[!~]) | (?=[.,)\]])|(?<=[\w\]]) (?=[(\[])|(?<=::) | (?=::)")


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


def spelling(tokens, first, last):
    """Return preprocessed tokens as tidy text."""
    return _NEEDLESS_SPACE.sub("", " ".join(tokens.texts[first : last + 1]))


def places(trace):
    """Return the place of each resource that is used."""
    return {resource.label: resource.where for resource in trace.layout() if resource.used}


def used(trace):
    return sorted(resource.label for resource in trace.layout() if resource.used)


RESOURCE_KINDS = (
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


def random_shader(seed, structs=False):
    """Return a compute shader whose explicit places never collide, and the registers it names."""
    chance = random.Random(seed)
    numbers = chance.sample(range(0, 60, 4), 15)
    registers, helpers, body = [], [], []
    lines = ["struct Block { float value; };", "struct Pair { Buffer<float> a; Buffer<float> b; };"]

    def annotations(letter, is_buffer=False):
        number, space = numbers.pop(), chance.choice([0, 0, 1])
        form = chance.randrange(8)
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
    for number in range(chance.randint(2, 9)):
        name = access = f"R{number}"
        type, letter, use = chance.choice(RESOURCE_KINDS)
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
