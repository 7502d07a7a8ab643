"""Tests that a command line of dxc can be pasted after a command of ours."""

import json

import pytest
from hlsl import compute


@pytest.fixture
def shader(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.hlsl").write_text(compute("RWBuffer<float> Out : register(u1);", "Out[0] = 1;"))
    return "a.hlsl"


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--outline", ("spirv", "clang", 1)),
        ("--outline -O3 -Zi -HV 2021", ("spirv", "clang", 1)),
        ("dxc /T cs_6_0 /E main /Zi /Fo a.cso", ("directx", "dxc", 1)),
        ("-fvk-u-shift 7 0", ("spirv", "dxc", 8)),
        ("--compiler dxc", ("directx", "dxc", 1)),
        ("--compiler dxc --triple spirv", ("spirv", "dxc", 1)),
        (
            "-Tcs_6_6 -spirv -fvk-u-shift 7 0 -fspv-target-env=vulkan1.3 -Fo out.spv -Fcout.txt",
            ("spirv", "dxc", 8),
        ),
        ("-spirv -fvk-u-shift 7 0 --compiler clang --outline", ("spirv", "clang", 1)),
    ],
)
def test_flags_choose_the_target_and_the_rules(run, shader, tmp_path, flags, expected):
    status, out, _ = run("layout", *flags.split(), shader, "--json")
    (module,) = json.loads(out)["modules"]
    assert (status, module["reader"]) == (0, "outline")
    assert (module["target"], module["compiler"], module["resources"][0]["binding"]) == expected
    assert [path.name for path in tmp_path.iterdir()] == [shader]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (
            "-import-binding-table t.csv",
            "-import-binding-table: this flag of dxc can move a binding",
        ),
        ("-spirv -fvk-t-shift 10", "it takes SHIFT SPACE"),
        ("-spirv -fvk-t-shift -1 0", "'-1' is not such a number"),
        ("-fvk-t-shft 1 0", "did you mean -fvk-t-shift"),
        ("-spirv -fvk-t-shift 1 0 -fvk-t-shift 2 all", "beside 'all'"),
        ("-spirv -fvk-t-shift 1 0 -fvk-bind-register t0 0 0 0", "no shift beside"),
        ("-spirv --triple dxil", "contradicts"),
    ],
)
def test_a_flag_that_cannot_be_used_is_named(run, shader, flags, words):
    status, _, err = run("layout", shader, *flags.split())
    assert (status, words in err) == (2, True)


def test_ir_says_that_it_keeps_llvms_rules(run, shader):
    run("legalize", shader, "--outline", "-o", "a.ll")
    assert "LLVM's rules number it" in run("layout", "a.ll", "-spirv")[2]


def test_a_pasted_line_that_chooses_no_compiler_is_told_so(run, shader):
    assert "add --compiler dxc" in run("layout", shader, "--outline", "-Fo", "a.cso")[2]
