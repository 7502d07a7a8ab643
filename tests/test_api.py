"""Tests the API's `load` with a compiler and dxc's flags, and its `check` with a layout."""

import json
from pathlib import Path

import pytest

from bindscope import InputError, check, load

SHADER = """#include "slots.hlsli"
Texture2D<float4> T : register(SLOT);
float4 Shade() : SV_Target { return T[uint2(0, 0)]; }
"""
FLAGS = ["-T", "ps_6_0", "-EShade", "-D", "N=3", "-I", "inc"]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.hlsl").write_text(SHADER)
    Path("inc").mkdir()
    Path("inc/slots.hlsli").write_text("#if N == 3\n#define SLOT t3\n#endif\n")


@pytest.mark.parametrize(
    ("compiler", "more", "target", "binding"),
    [
        (None, "", "spirv", 3),
        ("dxc", "", "directx", 3),
        (None, "-spirv -fvk-t-shift 10 0 -O3 -Fo a.spv", "spirv", 13),
        ("clang", "-spirv", "spirv", 3),
    ],
)
def test_flags_mean_what_they_do_on_the_command_line(run, compiler, more, target, binding):
    flags = [*FLAGS, *more.split()]
    trace = load(Path("a.hlsl"), compiler=compiler, flags=flags)
    assert (trace.target, [resource.binding for resource in trace.layout()]) == (target, [binding])
    chosen = ["--compiler", compiler] if compiler else []
    (module,) = json.loads(run("layout", "a.hlsl", "--json", *flags, *chosen)[1])["modules"]
    assert (module["target"], module["resources"][0]["binding"]) == (target, binding)


@pytest.mark.parametrize(
    ("flags", "flag", "message"),
    [
        ("--clang x", "--clang", "this is not a flag of dxc"),
        ("b.hlsl", "b.hlsl", "this is not a flag of dxc"),
        ("-T", "-T", "expected one argument"),
        ("-E a -E b", "-E", "give it once; each stage is loaded by itself"),
        ("-fvk-t-shift 1", "-fvk-t-shift", "it takes SHIFT SPACE"),
        ("-spirv", "--triple dxil", "it contradicts -spirv and the -fvk flags"),
    ],
)
def test_a_flag_that_cannot_be_used(flags, flag, message):
    with pytest.raises(InputError) as raised:
        load("a.hlsl", triple="dxil", flags=flags.split())
    assert (raised.value.file, raised.value.message) == (flag, message)


def test_an_argument_of_the_wrong_kind():
    with pytest.raises(ValueError, match="^compiler is 'clang' or 'dxc', not 'fxc'$"):
        load("a.hlsl", compiler="fxc")
    for flags in ("-spirv", ["-HV", 2021], None):
        with pytest.raises(ValueError, match="^flags is a list of strings"):
            load("a.hlsl", flags=flags)
    with pytest.raises(ValueError, match="at least one trace"):
        check(layout="layout.json")


def test_a_root_signature_is_read_with_the_shaders_flags():
    Path("rs.h").write_text(
        '#if N == 3\n#define FITS "DescriptorTable(SRV(t3))"\n#endif\n#define OTHER "CBV(b0)"\n'
    )
    trace = load("a.hlsl", compiler="dxc", flags=FLAGS)
    assert check(trace, layout="rs.h:FITS") == []
    assert [finding.code for finding in check(trace, layout="rs.h:OTHER")] == [
        "not-in-root-signature"
    ]


def test_a_layout_that_cannot_be_used():
    Path("layout.json").write_text('{"schema": 1, "sets": []}')
    trace = load("a.hlsl", compiler="dxc", flags=FLAGS)
    with pytest.raises(InputError, match="a layout is for SPIR-V, and a.hlsl is for DirectX"):
        check(trace, layout=Path("layout.json"))
    with pytest.raises(InputError, match="cannot read it"):
        check(trace, layout="missing.json")
