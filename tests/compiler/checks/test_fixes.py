"""A fix removes its finding, adds none, and is in the user's language."""

from collections import Counter

import pytest
from pipelines import TRIPLES, random_hlsl_pipeline, random_pipeline

from bindscope import check
from bindscope.compiler.checks.run import judge
from bindscope.compiler.fixes.whatif import what_if_each
from bindscope.compiler.pipeline import Pipeline

from modules import RO, SAMPLER, TEXELS, TEXTURE, build, faults

COMMON_CODES = ("type-collision", "stage-alias", "stage-collision", "stage-mismatch")
FIXES_PER_CODE = 30


def grievances(traces, findings):
    """Return the resources in each error and warning. A heap counts as one in all stages."""

    def who(location):
        resource = traces[location.stage].resources[location.resource]
        return resource.heap or (location.stage, resource.name)

    return [set(map(who, finding.locations)) for finding in findings if finding.is_fault]


def pairs(traces):
    """Return the images and samplers that share a binding in one stage."""
    return {
        (stage, image.name, sampler.name)
        for stage, trace in enumerate(traces)
        for image in trace.layout()
        for sampler in trace.layout()
        if (image.descriptor_type, sampler.descriptor_type) == ("SAMPLED_IMAGE", "SAMPLER")
        and image.place == sampler.place
    }


@pytest.mark.parametrize("make", [random_pipeline, random_hlsl_pipeline])
def test_applying_a_fix_never_adds_a_finding_or_splits_a_pair(make):
    """Try pipelines until each common kind of finding has been fixed often enough."""
    tried = Counter(dict.fromkeys(COMMON_CODES, 0))
    for seed in range(250):
        traces = make(seed)
        findings = check(*traces)
        before = grievances(traces, findings)
        for finding in findings:
            if tried[finding.code] == FIXES_PER_CODE or not finding.changes:
                continue
            fixed = what_if_each(traces, finding.changes)
            left = judge(Pipeline(fixed)).findings
            after = grievances(fixed, left)
            # What a graver finding about the same resources hid is not new.
            added = [parties for parties in after if not any(parties <= old for old in before)]
            assert added == [], (seed, finding.fix)
            assert len(after) < len(before) or finding.severity == "note", (seed, finding.fix)
            assert finding.summary not in [other.summary for other in left], seed
            # The HLSL's samplers all serve an image of another set, so none is in a pair.
            assert pairs(fixed) >= pairs(traces) or make is random_hlsl_pipeline, seed
            tried[finding.code] += 1
        if all(tried[code] == FIXES_PER_CODE for code in COMMON_CODES):
            break
    assert min(tried[code] for code in COMMON_CODES) > 10


def stage(type, *calls):
    return build(*(("read", "explicit", *call) for call in calls), triple=TRIPLES["spirv"] + type)


def test_the_buffer_moves_and_the_pair_stays():
    pixel = stage("pixel", ("Tex", 0, 0, TEXTURE), ("Smp", 0, 0, SAMPLER))
    for traces in (stage("vertex", ("Cam", 0, 0, RO)) + pixel, pixel + stage("vertex", ("Cam", 0, 0, RO))):  # fmt: skip
        assert check(*traces)[0].fix == "declare Cam with [[vk::binding(1, 0)]]"


def test_a_pair_that_must_move_moves_whole():
    vertex = stage("vertex", ("Height", 0, 0, TEXTURE), ("Point", 0, 0, SAMPLER))
    pixel = stage("pixel", ("Albedo", 0, 0, TEXTURE), ("Linear", 0, 0, SAMPLER))
    assert check(*vertex, *pixel)[0].fix.split("\n") == [
        "declare Albedo with [[vk::binding(1, 0)]]",
        "declare Linear with [[vk::binding(1, 0)]], to keep it with Albedo",
    ]


def test_two_images_on_one_sampler_get_advice_and_no_move():
    vertex = stage("vertex", ("Height", 0, 0, TEXTURE), ("Point", 0, 0, SAMPLER))
    pixel = stage("pixel", ("Albedo", 0, 0, TEXTURE), ("Point", 0, 0, SAMPLER))
    finding = check(*vertex, *pixel)[0]
    assert (finding.code, finding.changes) == ("stage-alias", ())
    assert "a sampler of its own" in finding.fix


def test_namesakes_of_two_types_are_told_apart():
    traces = stage("vertex", ("Data", 0, 0, RO)) + stage("pixel", ("Data", 0, 0, TEXELS))
    (finding,) = check(*traces)
    assert finding.fix == "declare Data with [[vk::binding(1, 0)]] in the pixel shader"
    assert faults(*what_if_each(traces, finding.changes)) == []


def test_a_runtime_array_stays_last_in_its_set():
    traces = stage("pixel", ("A", 0, 0, RO), ("B", 0, 0, TEXELS), ("All", 0, 1, TEXTURE, 0))
    (finding,) = check(*traces)
    assert finding.fix == "declare B with [[vk::binding(0, 1)]]"
    assert check(*what_if_each(traces, finding.changes)) == []


@pytest.mark.parametrize(
    ("source", "fix"),
    [
        ("OpSource GLSL 450", "layout(set = 0, binding = 1)"),
        ("OpSource HLSL 600", "[[vk::binding(1, 0)]]"),
        ("OpSource Slang 1", "[[vk::binding(1, 0)]]"),
        ("OpSource WGSL 1", "@group(0) @binding(1)"),
        ("", "DescriptorSet 0 and Binding 1"),
    ],
)
def test_a_binarys_fix_is_in_its_sources_language(spirv_as, source, fix):
    trace = spirv_as(f"""
        OpEntryPoint GLCompute %main "main" %A %B
        {source}
        OpName %B "B" OpDecorate %A Binding 0 OpDecorate %B Binding 0
        %void = OpTypeVoid  %fn = OpTypeFunction %void  %int = OpTypeInt 32 0  %S = OpTypeStruct %int
        %u = OpTypePointer Uniform %S  %s = OpTypePointer StorageBuffer %S
        %A = OpVariable %u Uniform  %B = OpVariable %s StorageBuffer
        %main = OpFunction %void None %fn  %start = OpLabel  OpReturn  OpFunctionEnd""")
    (finding,) = check(trace)
    assert finding.fix == f"declare B with {fix}"
    assert ("register" in finding.message) == ("vk::" in fix)
