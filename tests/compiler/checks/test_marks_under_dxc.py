"""DXC heeds `NonUniformResourceIndex` in some places only, and they differ between its targets."""

from array import array

import pytest
from dxc_answers import compile_all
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


def shader(body):
    return compute(DECLARED, body).replace("MARK", "NonUniformResourceIndex")


def warns(body, flags):
    return "missing-nonuniform" in [finding.code for finding in check(outline(shader(body), flags))]


@pytest.mark.parametrize(("body", "holds_in_dxil", "holds_in_spirv"), CASES)
def test_a_mark_that_dxc_loses_draws_a_warning(body, holds_in_dxil, holds_in_spirv):
    assert warns(body, "--compiler dxc") != holds_in_dxil
    assert warns(body, "-spirv") != holds_in_spirv
    assert not warns(body, "--triple dxil")


def test_an_index_that_is_made_uniform_again_needs_no_mark():
    assert not warns("Out[0] = T[WaveReadLaneFirst(Table[MARK(tid.x)])][0];", "--compiler dxc")


def test_dxc_agrees(dxc, tmp_path):
    jobs = []
    for number, (body, _, _) in enumerate(CASES):
        path = tmp_path / f"{number}.hlsl"
        path.write_text(shader(body))
        jobs += [["-T", "cs_6_0", *target, str(path)] for target in ([], ["-spirv"])]
    compile_all(dxc, jobs, tmp_path)
    for number, (body, holds_in_dxil, holds_in_spirv) in enumerate(CASES):
        listing = (tmp_path / f"{2 * number}.txt").read_text().splitlines()
        handles = [line for line in listing if "@dx.op.createHandle(" in line]
        assert any("i1 true" in line for line in handles) == holds_in_dxil, body
        if "Grid" not in body:  # Vulkan has no arrays of arrays of descriptors.
            binary = (tmp_path / f"{2 * number + 1}.bin").read_bytes()
            assert has_decorated_element(binary) == holds_in_spirv, body


def has_decorated_element(binary):
    """Say whether an OpAccessChain has the decoration NonUniform."""
    words, instructions = array("I", binary)[5:].tolist(), []
    while words:
        instructions.append((words[0] & 0xFFFF, *words[1 : words[0] >> 16]))
        words = words[words[0] >> 16 :]
    decorated = {rest[0] for opcode, *rest in instructions if opcode == 71 and rest[1] == 5300}
    return any(opcode == 65 and rest[1] in decorated for opcode, *rest in instructions)
