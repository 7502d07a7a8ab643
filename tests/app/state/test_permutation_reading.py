"""Tests that a shader is read again only for a macro that it consults."""

import pytest

from bindscope import load
from bindscope.app.state.permutations import in_permutation

SHADER = """#if MODE == 1
RWBuffer<float> One;
#else
RWBuffer<float> Other;
#endif
[numthreads(1, 1, 1)] void main() {}
"""


@pytest.fixture
def trace(tmp_path):
    (tmp_path / "a.hlsl").write_text(SHADER)
    return load(tmp_path / "a.hlsl", compiler="dxc")


def test_a_macro_that_is_consulted_gives_another_reading(trace):
    permuted = in_permutation(trace, (("MODE", "1"),))
    assert [resource.label for resource in permuted.resources.values()] == ["One"]


def test_a_macro_that_is_never_consulted_reuses_the_reading(trace):
    permuted = in_permutation(trace, (("IDLE", "1"),))
    assert permuted.program.declarations is trace.program.declarations
    assert permuted.program.options.defines != trace.program.options.defines
