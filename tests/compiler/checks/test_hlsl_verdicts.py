"""Verdicts that need the HLSL: ignored attributes, push constants, and fixes under DXC's rules."""

import pytest
from hlsl import compute, options, outline, read

from bindscope import check, legalize
from bindscope.compiler.fixes.whatif import what_if_each

from modules import Shader, faults

QUEUE = "[[vk::binding(0), vk::counter_binding({})]] RWStructuredBuffer<uint> Q;"
PUSH = "struct P { float4 a[20]; }; [[vk::push_constant]] P pc; RWBuffer<float4> Out;"


@pytest.mark.parametrize(
    ("binding", "body", "flags", "warns"),
    [
        (7, "Q.IncrementCounter();", "", True),
        (7, "Q.IncrementCounter();", "-spirv", False),
        (7, "Q.IncrementCounter();", "--triple dxil", False),
        (1, "Q.IncrementCounter();", "", False),
        (7, "Q[0] = 1;", "", False),
    ],
)
def test_an_ignored_counter_binding(binding, body, flags, warns):
    trace = outline(compute(QUEUE.format(binding), body), flags)
    assert faults(trace) == ["ignored-attribute"] * warns


def test_clang_itself_ignores_it(clang):
    trace = read(
        compute(QUEUE.format(7), "Q.IncrementCounter();"), options(f"--clang {clang.path}")
    )
    assert check(trace)[0].summary == "clang ignores vk::counter_binding(7) on Q, whose counter is at 0:1"  # fmt: skip


def test_push_constants_in_hlsl_and_in_its_ir(clang):
    source = compute(PUSH, "Out[0] = pc.a[19];")
    compiled = read(source, options(f"--clang {clang.path}"))
    for trace in (outline(source), outline(source, "-spirv"), compiled, legalize(compiled.text())):
        (block,) = trace.program.push_constants
        assert (block[:4], "pc" in block.span.text) == (("pc", 0, 320, True), True)
        assert "maxPushConstantsSize must be at least 320" in check(trace)[0].summary
    assert not outline(source, "--triple dxil").program.push_constants


def test_push_constants_may_start_at_an_offset_or_be_unused():
    declared = "struct P { [[vk::offset(128)]] float4 a; }; [[vk::push_constant]] P pc;"
    trace = outline(compute(declared, ""), "-spirv")
    assert ([block[:4] for block in trace.program.push_constants], check(trace)) == ([("pc", 128, 16, False)], [])  # fmt: skip


def test_push_constants_end_with_their_last_member():
    shader = Shader()
    shader.after += ["%P = type { double, float }", "@pc = external addrspace(13) global %P"]
    assert [block[:4] for block in legalize(shader.text).program.push_constants] == [
        ("pc", 0, 12, False)
    ]


@pytest.mark.parametrize("flags", ["", "-spirv"])
def test_the_fix_leaves_an_image_with_its_sampler(flags):
    vertex = "cbuffer Cam : register(b0) { float4 o; }; float4 main() : SV_Position { return o; }"
    pixel = """Texture2D<float4> Tex : register(t0); SamplerState Smp : register(s0);
        float4 main() : SV_Target { return Tex.Sample(Smp, 0); }"""
    traces = outline(vertex, flags, "vs.hlsl"), outline(pixel, flags, "ps.hlsl")
    finding = check(*traces)[0]
    assert finding.fix.split("\n")[0] == "declare Cam with [[vk::binding(1, 0)]]"
    assert "-fvk-t-shift 16 all -fvk-s-shift 32 all" in finding.fix
    assert "if you bind Tex and Smp as a combined image sampler, give s the shift" in finding.fix
    assert faults(*what_if_each(traces, finding.changes)) == []


@pytest.mark.parametrize(
    ("members", "codes"),
    [("float4 eye; float4 at;", ["stage-mismatch"]), ("float a; float eye;", [])],
)
def test_a_cbuffer_is_known_by_what_it_holds(clang, members, codes):
    def source(members, register):
        declared = f"struct U {{ {members} }}; cbuffer ubo : register(b{register}) {{ U u; }};"
        return compute(f"{declared} RWBuffer<float4> Out : register(u9);", "Out[0] = u.eye;")

    sources = source("float4 eye; float4 at;", 0), source(members, 3)
    assert faults(*(outline(text, "-spirv") for text in sources)) == codes
    compiled = (read(text, options(f"--clang {clang.path}")) for text in sources)
    assert faults(*(legalize(trace.text()) for trace in compiled)) == codes


def test_heaps_on_one_binding_are_parted_by_a_flag():
    body = """Texture2D t = ResourceDescriptorHeap[0]; SamplerState s = SamplerDescriptorHeap[0];
        RWBuffer<float4> o = ResourceDescriptorHeap[1]; o[0] = t.SampleLevel(s, 0, 0);"""
    flags = "-spirv -fvk-bind-resource-heap 0 1 -fvk-bind-sampler-heap 0 1"
    finding = check(outline(compute("", body), flags))[0]
    assert (finding.code, finding.fix) == ("type-collision", "pass -fvk-bind-sampler-heap 1 1")


def test_a_heap_that_is_called_and_not_indexed_is_not_passed_over():
    body = "RWBuffer<float> o = ResourceDescriptorHeap(1); o[0] = 1;"
    assert [finding.code for finding in check(outline(compute("", body), "-spirv"))] == [
        "unread-code"
    ]
