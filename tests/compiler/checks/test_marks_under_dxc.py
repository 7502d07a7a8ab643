"""For DXIL, DXC heeds `NonUniformResourceIndex` only on the whole index."""

import subprocess

import pytest
from hlsl import compute, outline

from bindscope import check

DECLARED = "Buffer<uint> T[8], Grid[4][4], Table; RWBuffer<uint> Out; cbuffer C { uint base; };"
CASES = [
    ("T[MARK(tid.x)]", True),
    ("T[MARK(tid.x + base)]", True),
    ("T[MARK(MARK(tid.x) + base)]", True),
    ("T[(int)MARK(tid.x)]", True),
    ("Grid[MARK(tid.x)][base]", True),
    ("T[MARK(tid.x) + base]", False),
    ("T[MARK(base) + tid.x]", False),
    ("T[Table[MARK(tid.x)]]", False),
]


def shader(element):
    return compute(DECLARED, f"Out[tid.x] = {element}[0];").replace(
        "MARK", "NonUniformResourceIndex"
    )


def warns(element, flags):
    found = check(outline(shader(element), flags))
    return "missing-nonuniform" in [finding.code for finding in found]


@pytest.mark.parametrize(("element", "is_marked"), CASES)
def test_only_dxcs_dxil_loses_a_mark(element, is_marked):
    assert warns(element, "--compiler dxc") != is_marked
    assert not warns(element, "-spirv")
    assert not warns(element, "--triple dxil")


def test_an_index_that_is_made_uniform_again_needs_no_mark():
    assert not warns("T[WaveReadLaneFirst(Table[MARK(tid.x)])]", "--compiler dxc")


@pytest.mark.parametrize(("element", "is_marked"), CASES)
def test_dxc_agrees(dxc, tmp_path, element, is_marked):
    (tmp_path / "a.hlsl").write_text(shader(element))
    command = [dxc, "-T", "cs_6_0", tmp_path / "a.hlsl"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert any("@dx.op.createHandle(" in line and "i1 true" in line for line in lines) == is_marked
