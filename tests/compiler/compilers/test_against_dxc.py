"""Our prediction against a real dxc, on generated shaders with random flags."""

import os

import pytest
from hlsl import compute, options, outline, random_dxc_case, read

from bindscope.compiler.compilers.dxc.verify import check_with_dxc, compare_places, emitted_places
from bindscope.compiler.numbering.registers import Registers
from bindscope.compiler.numbering.slots import Slots
from bindscope.compiler.verify.verdict import Verdict

SEEDS = range(int(os.environ.get("BINDSCOPE_SEEDS", "20")))


@pytest.fixture(scope="module")
def has_eager_counters(dxc):
    """Whether this dxc, like 1.6, numbers a counter that nothing asks for."""
    trace = outline(compute("RWStructuredBuffer<uint> A, B;", "B[0] = 1;"), "-spirv")
    return dict(emitted_places(dxc, trace.program))["B"].binding == 2


def differences(dxc, has_eager_counters, seed, target):
    source, flags = random_dxc_case(seed, target)
    own = options(flags)
    trace = read(source, own._replace(dxc=own.dxc._replace(has_eager_counters=has_eager_counters)))
    part = compare_places(trace, emitted_places(dxc, trace.program))
    is_exact = part.verdict == Verdict.AGREES and "optimizes" not in part.detail
    return "" if is_exact else f"{part.detail}\n{flags}\n{source}"


@pytest.mark.parametrize("target", ["spirv", "directx"])
@pytest.mark.parametrize("seed", SEEDS)
def test_generated_shaders(dxc, has_eager_counters, seed, target):
    assert differences(dxc, has_eager_counters, seed, target) == ""


def test_a_planted_off_by_one_fails_for_vulkan(dxc, has_eager_counters, monkeypatch):
    take = Slots.take
    monkeypatch.setattr(
        Slots, "take", lambda s, a, b, c, start=0, n=1: take(s, a, b, c, start + 1, n)
    )
    assert any(differences(dxc, has_eager_counters, seed, "spirv") for seed in SEEDS)


def test_a_planted_off_by_one_fails_for_directx(dxc, has_eager_counters, monkeypatch):
    take = Registers.take
    monkeypatch.setattr(
        Registers, "take", lambda self, count, holder: take(self, count + 1, holder)
    )
    assert any(differences(dxc, has_eager_counters, seed, "directx") for seed in SEEDS)


def test_verify_runs_the_real_dxc(dxc, run):
    status, out, _ = run("verify", "sample:dxc-shifts", "--dxc", dxc)
    assert status == 0 and "dxc puts 7 resources in the same places" in out


def test_an_older_rule_for_counters_is_not_a_disagreement(dxc, has_eager_counters):
    part = check_with_dxc(outline(compute("RWStructuredBuffer<uint> A, B;", "B[0] = 1;"), "-spirv"))
    assert part.verdict == (Verdict.NOT_CHECKED if has_eager_counters else Verdict.AGREES)


def test_the_validators_reason_is_given(dxc):
    source = (
        'Texture2D T; [RootSignature("CBV(b0)")] float4 main() : SV_Target { return T.Load(0); }'
    )
    detail = check_with_dxc(outline(source, "--compiler dxc")).detail
    assert detail.endswith("is not fully bound in root signature.")


def test_without_a_dxc_nothing_is_checked(run, tmp_path):
    status, out, _ = run("verify", "sample:dxc-shifts", "--dxc", tmp_path / "none")
    assert status == 0 and "not checked" in out and "was not found" in out
