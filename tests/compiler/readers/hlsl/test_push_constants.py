"""A block of push constants takes the bytes that DXC gives it, under each of DXC's layouts."""

import os
import random

import pytest
from hlsl import compute, outline

from bindscope.compiler.compilers.clang.record import CLANG
from bindscope.compiler.model.options import Options
from bindscope.compiler.readers.file import InputFile
from bindscope.compiler.readers.read import read_program
from bindscope.compiler.tools.dxc import run_dxc

SEEDS = range(int(os.environ.get("BINDSCOPE_SEEDS", "6")))
LAYOUTS = ("", "-fvk-use-gl-layout", "-fvk-use-dx-layout", "-fvk-use-scalar-layout")


def shader(structs):
    return compute(f"{structs}\n[[vk::push_constant]] P pc; RWBuffer<uint> Out;", "Out[0] = pc.n;")


def extent(program):
    (block,) = program.push_constants
    return block.offset, block.size


@pytest.mark.parametrize(
    ("members", "flags", "size"),
    [
        ("float3 a; float2 b;", "", 24),
        ("float3 a; float2 b;", "-fvk-use-gl-layout", 40),
        ("float4 a; float3 b[2];", "-fvk-use-dx-layout", 44),
        ("float4 a; float3 b[2];", "-fvk-use-scalar-layout", 44),
        ("float4x4 a; float3 b[2];", "", 108),
        ("float2x4 a;", "", 40),
        ("float2x4 a;", "-Zpr", 48),
        ("column_major float2x4 a;", "-Zpr", 40),
        ("typedef row_major float2x4 M; M a;", "", 48),
        ("vk::BufferPointer<P> next;", "", 16),
        ("uint a : 8; uint b : 24; uint c : 1;", "", 12),
    ],
)
def test_sizes(members, flags, size):
    trace = outline(shader(f"struct P {{ uint n; {members} }};"), f"-spirv {flags}")
    assert extent(trace.program) == (0, size)


def random_structs(chance, scalars):
    def members(name, structs):
        for number in range(chance.randint(1, 4)):
            order = chance.choice(["", "", "row_major", "column_major"])
            matrix = f"{order} float{chance.randint(1, 4)}x{chance.randint(1, 4)}"
            scalar = chance.choice(scalars)
            vector = f"{scalar}{chance.randint(2, 4)}"
            type = chance.choice([scalar, vector, vector, matrix, *structs])
            # DXC 1.6 gives the matrices of an array of arrays no stride.
            lengths = ["", "", "", "[1]", "[3]", *["[2][2]"] * (type != matrix)]
            yield f"{type} {name}{number}{chance.choice(lengths)};"

    base, inner = " ".join(members("b", [])), " ".join(members("i", ["Base"]))
    paths = [*members("p", ["Base", "Inner"])]
    paths.insert(chance.randint(0, len(paths)), "uint n;")
    return (
        f"struct Base {{ {base} }};\n"
        f"struct Inner {chance.choice(['', ': Base'])} {{ {inner} }};\n"
        f"struct P {{ {' '.join(paths)} }};"
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", SEEDS)
def test_generated_structs_against_dxc(dxc, layout, seed):
    chance = random.Random(f"{layout} {seed}")
    # Under the scalar layout DXC 1.6, unlike later ones, does not pad a struct of mixed widths.
    scalars = ["float", "uint", "bool", *(() if "scalar" in layout else ("half", "double"))]
    flags = f"-T cs_6_2 -spirv {layout} {chance.choice(['', '-Zpr'])}"
    flags += chance.choice(["", " -enable-16bit-types"])
    source = shader(random_structs(chance, scalars))
    binary = run_dxc(dxc, "a.hlsl", source, flags.split(), "-Fo")
    theirs = read_program(InputFile("a.spv", binary), Options(CLANG))
    assert extent(outline(source, flags).program) == extent(theirs), f"{flags}\n{source}"


@pytest.mark.parametrize(
    ("structs", "size"),
    [
        ("#pragma pack_matrix(row_major)\nstruct P { uint n; float2x4 a; };", 48),
        ("#pragma pack_matrix(row_major)\nstruct P { uint n; column_major float2x4 a; };", 40),
        ("struct P { uint n; float2x4 a; };\n#pragma pack_matrix(row_major)", 40),
        (
            "struct M { float2x4 a; };\n#pragma pack_matrix(row_major)\nstruct P { uint n; M m; };",
            40,
        ),
    ],
)
def test_pack_matrix_holds_for_what_follows_it(structs, size):
    assert extent(outline(shader(structs), "-spirv").program) == (0, size)
