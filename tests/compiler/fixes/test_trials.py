"""Fixes are found by trial: each kind of fix works, and no more is tried than is needed."""

import json
import random
from collections import Counter

import pytest
from hlsl import compute, outline, places
from pipelines import random_hlsl_pipeline, random_pipeline

from bindscope.compiler.checks.run import judge
from bindscope.compiler.compilers.clang.record import CLANG
from bindscope.compiler.fixes import project, trial
from bindscope.compiler.fixes.review import JudgedPipeline, check, with_fixes
from bindscope.compiler.fixes.whatif import what_if_each, with_fix
from bindscope.compiler.limits import U32
from bindscope.compiler.model.change import Bind
from bindscope.compiler.model.declaration import Origin
from bindscope.compiler.model.options import Options
from bindscope.compiler.pipeline import Pipeline
from bindscope.compiler.readers.application.read import application_in
from bindscope.compiler.readers.file import InputFile

from modules import DXIL, RO, SRV, TEXELS, build, sample

PUSH = compute(
    "struct P { float4 a, b, c; }; [[vk::push_constant]] P push; RWBuffer<float4> Out;",
    "Out[0] = push.c;",
)


def faults(pipeline):
    return [finding.code for finding in check(pipeline) if finding.is_fault]


def push_layout(*ranges):
    out = {"binding": 0, "descriptorType": "STORAGE_TEXEL_BUFFER", "descriptorCount": 1, "stageFlags": "ALL"}  # fmt: skip
    document = {
        "schema": 1,
        "sets": [{"set": 0, "bindings": [out]}],
        "pushConstantRanges": [
            {"stageFlags": ["COMPUTE"], "offset": offset, "size": size} for offset, size in ranges
        ],
    }
    return application_in(InputFile("a.json", json.dumps(document).encode()), "", Options(CLANG))


@pytest.fixture
def trials(monkeypatch):
    """Count the stages that trials number again."""
    counted, renumbered = Counter(), trial._renumbered

    def counting(trace, *changes):
        counted[trace] += 1
        return renumbered(trace, *changes)

    monkeypatch.setattr(trial, "_renumbered", counting)
    return counted


@pytest.mark.parametrize(
    ("ranges", "is_covered"),
    [
        ([(0, 48)], True),
        ([(16, 32), (0, 16)], True),
        ([(0, 48), (16, 4)], True),
        ([(0, 16), (32, 16)], False),
        ([(0, 16), (20, 28)], False),
        ([(4, 44)], False),
        ([(0, 44)], False),
        ([], False),
    ],
)
def test_push_constant_ranges_must_leave_no_gap_and_the_fix_closes_it(ranges, is_covered):
    pipeline = Pipeline([outline(PUSH, "-spirv")], push_layout(*ranges))
    findings = check(pipeline)
    assert len(findings) == (not is_covered)
    for finding in findings:
        fixed = with_fix(pipeline, finding.fixes[0])
        assert [range[:2] for range in fixed.application.push_ranges] == [(0, 48)]
        assert faults(fixed) == []


@pytest.mark.parametrize(
    "name", ["not-in-layout", "layout-mismatch", "not-in-root-signature", "bad-root-signature"]
)
def test_each_change_to_the_application_removes_its_finding(name):
    pipeline = Pipeline(sample(name))
    findings = [finding for finding in check(pipeline) if finding.rule.judges_application]
    assert findings
    for finding in findings:
        (fix,) = [fix for fix in finding.fixes if fix.applications]
        after = check(with_fix(pipeline, fix))
        assert finding.summary not in [left.summary for left in after]
        assert len(after) < len(check(pipeline))


def test_a_table_is_not_offered_to_a_root_signature_that_is_full():
    def fixes(dwords):
        signature = f'[RootSignature("RootConstants(b0, num32BitConstants = {dwords})")]'
        source = compute(f"RWBuffer<float> Out : register(u0);\n{signature}", "Out[0] = 1;")
        return check(Pipeline([outline(source, "--compiler dxc")]))[0].fix.splitlines()

    give_up = "do not use Out in the compute shader"
    assert fixes(63) == ["add DescriptorTable(UAV(u0)) to the root signature", f"or {give_up}"]
    assert fixes(64) == [give_up]


def test_a_change_of_flags_gives_what_its_trial_promised():
    tried = 0
    for seed in range(40):
        pipeline = Pipeline(random_hlsl_pipeline(seed)[1:])
        for fix in {fix.flags: fix for f in check(pipeline) for fix in f.fixes}.values():
            if fix.flags and ", and " not in fix.instructions[0]:
                assert faults(with_fix(pipeline, fix)) == [], seed
                tried += 1
    assert tried > 2


@pytest.mark.parametrize("make", [random_pipeline, random_hlsl_pipeline])
def test_a_fix_moves_no_used_resource_that_it_does_not_name(make):
    tried = 0
    for seed in range(40):
        traces = make(seed)
        for finding in check(Pipeline(traces)):
            named = {(stage, traces[stage].resources[bind.resource].label) for stage, bind in finding.changes}  # fmt: skip
            for stage, after in enumerate(what_if_each(traces, finding.changes)):
                was, now = places(traces[stage]), places(after)
                for resource in traces[stage].layout():
                    is_pinnable = resource.used and not resource.is_counter and not resource.heap
                    if is_pinnable and (stage, resource.label) not in named:
                        assert now[resource.label] == was[resource.label], (seed, finding.fix)
            tried += bool(named)
    assert tried > 20


TWO_NAMES = """cbuffer Frame : register(b0) { float4 tint; };
Texture2D<float4> Height : register(t0);
Texture2D<float4> HeightMap : register(t0);
%s
float4 VS(uint i : SV_VertexID) : SV_Position { return tint * Height[uint2(i, 0)]; }
float4 PS(float4 p : SV_Position) : SV_Target { return HeightMap[p.xy]; }
"""


@pytest.mark.parametrize(
    ("other", "register"),
    [
        ("", 1),
        ("Texture2D Many[3] : register(t1);", 4),
        ("[[vk::binding(7)]] Texture2D Apart : register(t1);", 2),
        ("[[vk::binding(1001)]] Texture2D Pinned;", 2),
    ],
)
def test_under_shifts_a_resource_moves_to_a_register_that_is_free_in_both_apis(other, register):
    flags = "-spirv -fvk-t-shift 1000 0 -E"
    traces = [outline(TWO_NAMES % other, f"{flags} {entry}") for entry in ("VS -T vs_6_0", "PS -T ps_6_0")]  # fmt: skip
    (finding,) = check(Pipeline(traces))
    assert "If Height and HeightMap are one resource, one name for it would do." in finding.causes
    assert finding.fix.startswith(f"declare HeightMap : register(t{register}, space0) (shifted to")
    assert {bind[1:] for _, bind in finding.changes} == {(0, 1000 + register, (register, 0))}


def colliding(count):
    calls = [
        ("read", "explicit", f"{name}{binding}", 0, binding, type)
        for binding in range(count)
        for name, type in (("A", RO), ("B", TEXELS))
    ]
    return Pipeline(build(*calls))


def test_nothing_is_tried_until_a_fix_is_asked_for_and_the_order_of_asking_does_not_matter(trials):
    forwards, backwards = ([finding for finding in check(colliding(3)) if finding.is_fault] for _ in range(2))  # fmt: skip
    assert not trials
    fixes = [finding.fix for finding in forwards]
    assert fixes == [f"declare B{number} with [[vk::binding({number + 3}, 0)]]" for number in range(3)]  # fmt: skip
    assert [finding.fix for finding in reversed(backwards)] == fixes[::-1]


def test_past_the_limit_of_work_a_fix_is_advice_that_says_why(monkeypatch):
    monkeypatch.setattr(project, "WORK_LIMIT", 1)
    first, second = [finding for finding in check(colliding(2)) if finding.is_fault]
    assert (bool(first.changes), second.changes) == (True, ())
    assert second.fix == "give each of A1 and B1 a place of its own"
    assert "too many findings" in second.fixes[0].obstacle


def test_a_shared_declaration_is_tried_as_often_in_a_large_project_as_in_a_small_one(trials):
    source = compute(
        "cbuffer C : register(b0) { float c; }; RWBuffer<float> O : register(u0);", "O[0] = c;"
    )

    def trials_of_each_shader(count):
        trials.clear()
        pipelines = [Pipeline([outline(source, "-spirv")]) for _ in range(count)]
        results = with_fixes(
            [
                JudgedPipeline("", lambda pipeline=pipeline: pipeline, judge(pipeline).findings)
                for pipeline in pipelines
            ]
        )
        assert len({finding.fix for findings in results for finding in findings}) == 1
        return set(trials.values())

    assert trials_of_each_shader(3) == trials_of_each_shader(12)


@pytest.mark.parametrize("make", [random_pipeline, random_hlsl_pipeline])
def test_a_trial_gives_the_places_and_the_new_faults_that_editing_the_ir_gives(make):
    harmful = 0
    for seed in range(60):
        rng, pipeline = random.Random(seed), Pipeline(make(seed))
        baseline = trial.Baseline(
            lambda pipeline=pipeline: pipeline, lambda pipeline=pipeline: check(pipeline), ()
        )
        movable = [member for member in pipeline.live(0) if not member.resource.heap]
        if not movable:
            continue
        member, set, binding = rng.choice(movable), rng.randrange(2), rng.randrange(3)
        moved = member.declaration._replace(set=set, binding=binding, origin=Origin.EXPLICIT, order=None)  # fmt: skip
        tried = trial.Trial(baseline, {member.key: moved})
        edited = what_if_each(pipeline.traces, [(0, Bind(member.resource.id, set, binding))])
        assert places(tried.pipeline.traces[0]) == places(edited[0]), seed
        everywhere = [fault for fault in tried.findings if fault.is_fault and not baseline.had(fault)]  # fmt: skip
        assert tried.gained == everywhere, seed
        harmful += bool(everywhere)
    assert harmful > 10


def test_an_unbounded_array_is_not_moved_below_even_the_last_register():
    calls = ("read", "explicit", "Top", 0, U32, SRV), ("read", "implicit", "All", 0, 0, SRV, 0)
    (finding,) = check(Pipeline(build(*calls, triple=DXIL)))
    assert (finding.code, finding.fix) == (
        "register-exhausted",
        "declare All : register(t0, space1)",
    )
