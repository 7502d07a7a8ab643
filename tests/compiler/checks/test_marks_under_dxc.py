"""DXC heeds `NonUniformResourceIndex` in some places only, and they differ between its targets."""

import subprocess

import pytest
from hlsl import compute, outline

from bindscope import check

DECLARED = """Buffer<uint> T[8], Grid[4][4], Table; RWBuffer<uint> Out; cbuffer C { uint base; };
    uint Fetch(uint index) { return T[index][0]; }
    struct Handle { uint index; uint Fetch() { return T[index][0]; } };"""
# Each case has statements, and says whether the mark takes effect in DXIL and in SPIR-V.
CASES = [
    ("Out[tid.x] = T[MARK(tid.x)][0];", True, True),
    ("Out[tid.x] = T[MARK(tid.x + base)][0];", True, True),
    ("Out[tid.x] = T[MARK(MARK(tid.x) + base)][0];", True, True),
    ("Out[tid.x] = T[(int)MARK(tid.x)][0];", True, True),
    ("Out[tid.x] = Grid[MARK(tid.x)][base][0];", True, True),
    ("Out[tid.x] = T[MARK(tid.x) + base][0];", False, True),
    ("Out[tid.x] = T[MARK(base) + tid.x][0];", False, True),
    ("Out[tid.x] = T[Table[MARK(tid.x)]][0];", False, False),
    ("Out[tid.x] = T[max(MARK(tid.x), base)][0];", False, False),
    ("uint index = MARK(tid.x); Out[tid.x] = T[index][0];", True, False),
    ("Out[tid.x] = Fetch(MARK(tid.x));", True, False),
    ("Handle handle; handle.index = MARK(tid.x); Out[tid.x] = handle.Fetch();", True, False),
]
each_case = pytest.mark.parametrize(("body", "holds_in_dxil", "holds_in_spirv"), CASES)


def shader(body):
    return compute(DECLARED, body).replace("MARK", "NonUniformResourceIndex")


def warns(body, flags):
    return "missing-nonuniform" in [finding.code for finding in check(outline(shader(body), flags))]


@each_case
def test_a_mark_that_dxc_loses_draws_a_warning(body, holds_in_dxil, holds_in_spirv):
    assert warns(body, "--compiler dxc") != holds_in_dxil
    assert warns(body, "-spirv") != holds_in_spirv
    assert not warns(body, "--triple dxil")


def test_an_index_that_is_made_uniform_again_needs_no_mark():
    assert not warns("Out[0] = T[WaveReadLaneFirst(Table[MARK(tid.x)])][0];", "--compiler dxc")


@each_case
def test_dxc_agrees(dxc, tmp_path, body, holds_in_dxil, holds_in_spirv):
    (tmp_path / "a.hlsl").write_text(shader(body))

    def listing(*flags):
        command = [dxc, "-T", "cs_6_0", *flags, tmp_path / "a.hlsl"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    handles = [line for line in listing().splitlines() if "@dx.op.createHandle(" in line]
    assert any("i1 true" in line for line in handles) == holds_in_dxil
    if "Grid" not in body:  # Vulkan has no arrays of arrays of descriptors.
        lines = [line.split() for line in listing("-spirv").splitlines()]
        decorated = {words[1] for words in lines if words[::2] == ["OpDecorate", "NonUniform"]}
        elements = {words[0] for words in lines if "OpAccessChain" in words and "%T" in words}
        assert bool(elements & decorated) == holds_in_spirv
