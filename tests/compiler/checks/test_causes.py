"""A finding names the cause that the user can act on."""

import json

import pytest
from hlsl import compute, outline

from bindscope import check
from bindscope.compiler.fixes.whatif import with_fix
from bindscope.compiler.pipeline import Pipeline

from modules import RO, TEXTURE, build, sample


@pytest.fixture
def against(tmp_path):
    """Check a shader against a layout, whose bindings are (number, type, count)."""

    def against(trace, *bindings):
        rows = [
            {"binding": number, "descriptorType": type, "descriptorCount": count, "stageFlags": "ALL"}
            for number, type, count in bindings
        ]  # fmt: skip
        path = tmp_path / "layout.json"
        path.write_text(json.dumps({"schema": 1, "sets": [{"set": 0, "bindings": rows}]}))
        return check(trace, layout=path)

    return against


def test_a_shift_skips_a_resource_without_a_register(against):
    source = compute("RWBuffer<float> Out;", "Out[0] = 1;")
    trace = outline(source, "-spirv -fvk-u-shift 20 all")
    (finding,) = against(trace, (20, "STORAGE_TEXEL_BUFFER", 1))
    assert "-fvk-u-shift 20 all skips Out, which names no register" in finding.message
    assert finding.fix.endswith("or pass -fvk-auto-shift-bindings")
    shifted = with_fix(Pipeline([trace]), finding.fixes[-1]).traces[0]
    assert against(shifted, (20, "STORAGE_TEXEL_BUFFER", 1)) == []


def test_a_shift_of_one_space_leaves_the_others():
    source = compute(
        "Buffer<float> In : register(t0, space1); RWBuffer<float> Out : register(u0, space1);",
        "Out[0] = In[0];",
    )
    pipeline = Pipeline([outline(source, "-spirv -fvk-t-shift 10 0 -fvk-u-shift 20 0")])
    (finding,) = check(*pipeline.traces)
    assert "-fvk-t-shift 10 0 is for space 0 only, and In is in space 1" in finding.message
    assert check(*with_fix(pipeline, finding.fixes[1]).traces) == []


def test_globals_exists_because_a_constant_lacks_static(against):
    source = compute("RWBuffer<float> Out : register(u0); const float Gain = 2;", "Out[0] = Gain;")
    (finding,) = against(outline(source, "-spirv"), (0, "STORAGE_TEXEL_BUFFER", 1))
    assert "$Globals exists because of Gain: a global without `static`" in finding.message


@pytest.mark.parametrize(("statement", "is_blamed"), [("Fill(Out);", True), ("Out[0] = 1;", False)])
def test_a_counter_of_a_passed_buffer_pushes_the_heap_up(against, statement, is_blamed):
    source = compute(
        "RWStructuredBuffer<uint> Out : register(u0); void Fill(RWStructuredBuffer<uint> b) { b[0] = 1; }",
        f"{statement} RWBuffer<uint> other = ResourceDescriptorHeap[0]; other[0] = 1;",
    )
    (finding,) = against(outline(source, "-spirv"), (0, "STORAGE_BUFFER", 1))
    assert ("because main passes Out to Fill" in finding.message) == is_blamed


def test_an_unused_register_was_reused():
    source = compute(
        """Buffer<float> Spare : register(t0); Buffer<float> In; RWBuffer<float> Out : register(u0);
        [RootSignature("DescriptorTable(SRV(t1), UAV(u0))")]""",
        "Out[0] = In[0];",
    )
    (finding,) = check(outline(source, "--compiler dxc"))
    assert "In could take the register of the unused Spare" in finding.message
    assert finding.fix.endswith("or pass -flegacy-resource-reservation")
    assert check(outline(source, "--compiler dxc -flegacy-resource-reservation")) == []


@pytest.mark.parametrize(("count", "is_blamed"), [(2, False), (3, True)])
def test_a_descriptor_count_is_not_a_run_of_bindings(against, count, is_blamed):
    (trace,) = build(("read", "explicit", "Third", 0, 2, RO))
    (finding,) = against(trace, (0, "STORAGE_BUFFER", count))
    assert ("it does not create binding 2" in finding.message) == is_blamed


def test_plain_textures_on_one_binding_get_a_fix():
    (note,) = check(*build(*(("read", "explicit", name, 0, 0, TEXTURE) for name in "AB")))
    assert note.fix.splitlines() == [
        "declare B with [[vk::binding(1, 0)]]",
        "or change nothing, if they are meant to see one resource",
    ]


def test_a_root_descriptor_is_only_an_address():
    assert "only the address of a buffer" in check(*sample("bad-root-signature"))[0].message


def test_entry_points_of_one_file_are_named():
    source = """RWBuffer<float> A, B;
        [numthreads(1,1,1)] void Clear() { A[0] = 0; } [numthreads(1,1,1)] void Fill() { B[0] = 1; }"""
    flags = "--compiler dxc -T cs_6_0 -E"
    (finding,) = check(*(outline(source, f"{flags} {entry}", "a.hlsl") for entry in ("Clear", "Fill")))  # fmt: skip
    assert finding.summary == "u0 is A in Clear of a.hlsl and B in Fill of a.hlsl"


@pytest.mark.parametrize(
    ("set", "count", "guarantees"),
    [
        (6, 1, ["require Vulkan 1.4, which guarantees 7"]),
        (7, 1, []),
        (0, 500_000, ["descriptorIndexing guarantees 500,000"]),
        (0, 500_001, []),
    ],
)
def test_a_higher_guarantee_is_given_only_where_it_settles_the_matter(set, count, guarantees):
    note = check(*build(("read", "explicit", "A", set, 0, RO, count)))[0]
    _, *others = note.fix.splitlines()
    assert len(others) == len(guarantees) and all(map(str.endswith, others, guarantees))


def test_a_user_of_hlsl_is_shown_no_name_from_the_ir():
    body = """Texture2D<float> height = ResourceDescriptorHeap[0];
        RWBuffer<float> target = ResourceDescriptorHeap[0]; target[0] = height.Load(0);"""
    findings = check(outline(compute("", body), "--compiler dxc -T cs_6_5"))
    assert [finding.code for finding in findings] == ["heap-needs-sm66", "heap-index-conflict"]
    for finding in findings:
        labels = [location.label for location in finding.locations]
        assert "%" not in "".join([finding.message, finding.fix, *labels])


def test_a_combined_sampler_is_not_said_to_miss_the_shift_of_samplers():
    declared = """
        [[vk::combinedImageSampler]] Texture2D Map : register(t0);
        [[vk::combinedImageSampler]] SamplerState Wrap : register(s0);
        RWBuffer<float4> Out : register(u8);"""
    source = compute(declared, "Out[0] = Map.SampleLevel(Wrap, 0, 0);")
    (finding,) = check(outline(source, "-fvk-t-shift 8 0 -fvk-s-shift 4 1"))
    assert finding.code == "type-collision"
    assert "-fvk-s-shift" not in finding.message
