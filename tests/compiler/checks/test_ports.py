"""Shaders from Direct3D on Vulkan: images and samplers that only share a number, and shifts."""

import re

import pytest
from hlsl import outline, places
from pipelines import random_hlsl_pipeline

from bindscope import check
from bindscope.compiler.fixes.whatif import what_if_each

from modules import faults

PIXEL = """cbuffer C : register(b0) { float4 c; };
%s Texture2D Albedo : register(t0);
Texture2D Normal : register(t1);
%s SamplerState Linear : register(s0);
SamplerState Point : register(s1);
float4 main() : SV_Target { return c * Albedo.Sample(%s, 0) * Normal.Sample(%s, 0); }
"""
CROSSED = PIXEL % ("", "", "Point", "Linear")


def vertex(declaration, value="V[0]"):
    source = f"{declaration}; float4 main() : SV_Position {{ return {value}; }}"
    return outline(source, "-spirv", "vs.hlsl")


@pytest.mark.parametrize(
    ("attribute", "samplers", "together"),
    [
        ("", ("Linear", "Point"), True),
        ("", ("Point", "Linear"), False),
        ("", ("Linear", "Linear"), False),
        ("[[vk::binding(0)]]", ("Linear", "Linear"), True),
        ("[[vk::combinedImageSampler]]", ("Linear", "Linear"), True),
    ],
)
def test_a_sampler_stays_only_with_an_image_that_is_its_own(attribute, samplers, together):
    traces = [outline(PIXEL % (attribute, attribute, *samplers), "-spirv")]
    (trace,) = what_if_each(traces, check(*traces)[0].changes)
    assert (faults(trace), places(trace)["Albedo"] == places(trace)["Linear"]) == ([], together)


def test_the_patch_of_a_port_parts_them_all(run, tmp_path):
    path = tmp_path / "ps.hlsl"
    path.write_text(CROSSED)
    patch = run("check", path, "-spirv", "--patch")[1]
    assert re.findall(r"\[\[vk::binding.* (\w+) :", patch) == ["Albedo", "Linear", "Point"]
    path.write_text(CROSSED.replace("b0", "b9"))
    assert run("check", path, "-spirv", "--patch")[:2] == (0, "")


def test_emit_says_what_it_merges(run, tmp_path):
    path = tmp_path / "ps.hlsl"
    path.write_text(CROSSED.replace("b0", "b9").replace("s1", "s5"))
    status, _, said = run("emit", path, "-spirv")
    assert (status, said.partition("ps.hlsl:")[2]) == (
        0,
        "4:1: note: Albedo and Linear share 0:0, so it is one COMBINED_IMAGE_SAMPLER; to bind them"
        " apart, move one\n",
    )


@pytest.mark.parametrize(
    ("declaration", "rest"),
    [
        ("Buffer<float4> V : register(t4)", ""),
        ("Buffer<float4> V : register(t0)", ", and leave only one resource on t0 (V and Albedo)"),
        ("Buffer<float4> V", ", and pin V, which no register places"),
    ],
)
def test_shifts_are_offered_for_two_stages_with_what_they_leave(declaration, rest):
    findings = check(vertex(declaration), outline(CROSSED, "-spirv", "ps.hlsl"))
    advice = {finding.fix.splitlines()[-1] for finding in findings if finding.severity == "error"}
    assert advice == {f"or pass -fvk-t-shift 16 all -fvk-s-shift 32 all{rest}"}


@pytest.mark.parametrize(
    ("declaration", "reason"),
    [
        ("Buffer<float4> V : register(t0)", "cannot part them, since each has a t register."),
        ("Buffer<float4> V", "move only registers, and none places V."),
    ],
)
def test_where_no_shift_helps_the_finding_says_why(declaration, reason):
    source = "Texture2D T : register(t0); float4 main() : SV_Target { return T.Load(0); }"
    (finding,) = check(vertex(declaration), outline(source, "-spirv", "ps.hlsl"))
    assert (len(finding.fixes), finding.causes[-1]) == (1, f"Shift flags {reason}")


def test_shifts_that_ask_for_nothing_more_leave_no_fault():
    tried = 0
    for seed in range(120):
        traces = random_hlsl_pipeline(seed)[seed % 2 :]
        advice = [finding.fix for finding in check(*traces)]
        if flags := re.search(r"^or pass ([^,;\n]*)$", "\n".join(advice), re.MULTILINE):
            again = [
                outline(trace.program.hlsl.text, f"-spirv {flags[1]}", trace.file)
                for trace in traces
            ]
            assert faults(*again) == [], seed
            tried += 1
    assert tried > 3


def test_all_the_findings_on_a_slot_leave_the_same_resource_there():
    declarations = "cbuffer Cam : register(b0) { float4 o; }; Buffer<float4> V : register(t0)"
    findings = check(vertex(declarations, "o + V[0]"), outline(CROSSED, "-spirv", "ps.hlsl"))
    moves = [frozenset(finding.changes) for finding in findings if finding.severity == "error"]
    assert (len(moves), len(set(moves))) == (3, 1)
