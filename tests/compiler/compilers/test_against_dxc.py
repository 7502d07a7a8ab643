"""Compares our numbering with DXC 1.9's: with its recorded answers, and with the program itself."""

import json
import os
import sys

import pytest
from dxc_answers import RECORDED, RECORDED_SEEDS, cases, checksum, dxc_answers, our_answer
from dxc_cases import FEATURES, MIXTURES
from hlsl import compute, outline

from bindscope.compiler.compilers.dxc import verify
from bindscope.compiler.model.dxc_flags import DxcFlags
from bindscope.compiler.model.place import Binding
from bindscope.compiler.numbering.registers import Registers
from bindscope.compiler.numbering.slots import Slots
from bindscope.compiler.tools.dxc import dxc_version
from bindscope.compiler.verify.verdict import Verdict

COMPARED = [*FEATURES, *MIXTURES]
FRESH_SEEDS = range(100, 100 + int(os.environ.get("BINDSCOPE_SEEDS", "10")))
ANSWERS = json.loads(RECORDED.read_text())


def recorded(features):
    return [case for case in cases(RECORDED_SEEDS, features) if str(case) in ANSWERS]


def wrong_cases(feature):
    return [str(case) for case in recorded([feature]) if our_answer(case) != ANSWERS[str(case)][1]]


def test_the_recorded_answers_belong_to_todays_generator():
    checksums = {str(case): checksum(case) for case in cases(RECORDED_SEEDS)}
    assert [name for name in ANSWERS if ANSWERS[name][0] != checksums[name]] == []
    assert len(ANSWERS) > 0.95 * len(checksums)


@pytest.mark.parametrize("case", recorded(COMPARED), ids=str)
def test_recorded_answers(case):
    assert our_answer(case) == ANSWERS[str(case)][1], "\n".join(case.generate())


def test_fresh_cases_against_the_real_dxc(dxc):
    if (dxc_version(dxc) or (0, 0)) < (1, 9):
        pytest.skip("needs DXC 1.9 or later")
    answers = dxc_answers(dxc, cases(FRESH_SEEDS, COMPARED))
    assert answers
    assert {case: our_answer(case) for case in answers} == answers


def test_the_recorded_answers_catch_a_shift_that_ignores_its_space(monkeypatch):
    def shift(flags, letter, space):
        return next((shift for shift in flags.shifts if shift.letter == letter), None)

    monkeypatch.setattr(DxcFlags, "shift", shift)
    assert wrong_cases("plain")


def test_the_recorded_answers_catch_a_search_that_starts_too_high(monkeypatch):
    take = Slots.take

    def take_later(slots, set, holder, origin, start=0, count=1):
        return take(slots, set, holder, origin, start + 1, count)

    monkeypatch.setattr(Slots, "take", take_later)
    assert wrong_cases("plain")


def test_the_recorded_answers_catch_a_range_that_is_too_long(monkeypatch):
    take = Registers.take
    monkeypatch.setattr(
        Registers, "take", lambda registers, count, holder: take(registers, count + 1, holder)
    )
    assert wrong_cases("plain")


def test_verify_runs_the_real_dxc(dxc, run):
    status, out, _ = run("verify", "sample:dxc-shifts", "--dxc", dxc)
    assert status == 0 and "dxc puts 7 resources in the same places" in out


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for dxc is a shell script")
@pytest.mark.parametrize(
    ("version", "binding", "verdict", "words"),
    [
        ("libdxcompiler.so: 1.6(dev;3-abc)", 2, Verdict.NOT_CHECKED, "this is dxc 1.6, which"),
        ("libdxcompiler.so: 1.6(dev;3-abc)", 3, Verdict.DISAGREES, "0:3 in dxc (this is dxc 1.6)"),
        ("dxcompiler.dll: 1.9 - 1.9.2602.17", 2, Verdict.DISAGREES, "(this is dxc 1.9)"),
        ("unknown argument", 2, Verdict.DISAGREES, "B is 0:1 here and 0:2 in dxc"),
        ("dxcompiler.dll: 1.9 - 1.9.2602.17", 1, Verdict.AGREES, "in the same places"),
    ],
)
def test_only_an_old_dxc_is_excused_for_its_counters(
    tmp_path, monkeypatch, version, binding, verdict, words
):
    program = tmp_path / "dxc"
    program.write_text(f"#!/bin/sh\necho '{version}'\n")
    program.chmod(0o755)
    monkeypatch.setenv("BINDSCOPE_DXC", str(program))
    monkeypatch.setattr(verify, "emitted_places", lambda *_: {("B", Binding(0, binding))})
    trace = outline(compute("RWStructuredBuffer<uint> A, B;", "B[0] = 1;"), "-spirv")
    part = verify.check_with_dxc(trace)
    assert part.verdict == verdict
    assert words in part.detail


def test_the_validators_reason_is_given(dxc):
    source = (
        'Texture2D T; [RootSignature("CBV(b0)")] float4 main() : SV_Target { return T.Load(0); }'
    )
    detail = verify.check_with_dxc(outline(source, "--compiler dxc")).detail
    assert detail.endswith("is not fully bound in root signature.")


def test_without_a_dxc_nothing_is_checked(run, tmp_path):
    status, out, _ = run("verify", "sample:dxc-shifts", "--dxc", tmp_path / "none")
    assert status == 0 and "not checked" in out and "was not found" in out
