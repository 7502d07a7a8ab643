"""Verdicts and fixes where the application's layout or root signature is known."""

import json
import random
import re
from collections import Counter
from itertools import takewhile

import pytest
from hlsl import compute, outline, places
from pipelines import random_hlsl_pipeline, random_pipeline

from bindscope import InputError
from bindscope.compiler.compilers.clang.record import CLANG
from bindscope.compiler.fixes.review import check
from bindscope.compiler.fixes.whatif import what_if_each
from bindscope.compiler.merge import merged_application
from bindscope.compiler.model.change import Bind
from bindscope.compiler.model.options import Options
from bindscope.compiler.pipeline import Pipeline
from bindscope.compiler.readers.application.read import application_in
from bindscope.compiler.readers.file import InputFile

PORT = compute(
    """cbuffer C : register(b0) { float x; }; RWBuffer<float> U : register(u0);
    Texture2D T : register(t0); SamplerState S : register(s0);""",
    "U[0] = T.SampleLevel(S, x, 0).x;",
)


def layout(bindings, encoding="utf-8"):
    """Make a layout of set 0. `bindings` maps each number to a type, and perhaps a name."""
    rows = [
        {"binding": number, "descriptorType": type, "descriptorCount": 8, "stageFlags": "ALL", "name": name}
        for number, text in bindings.items()
        for type, _, name in [text.partition(" ")]
    ]  # fmt: skip
    text = json.dumps({"schema": 1, "sets": [{"set": 0, "bindings": rows}]})
    return application_in(InputFile("a.json", text.encode(encoding)), "", Options(CLANG))


def signature(text):
    return application_in(InputFile("a.rs", text.encode()), "", Options(CLANG))


def fixed(traces, application):
    findings = check(Pipeline(traces, application))
    return what_if_each(traces, [change for finding in findings for change in finding.changes])


def two_stages(vertex, pixel):
    """Make two stages that each read one buffer, which is given by its name and register."""
    source = "Buffer<float4> %s : register(%s); float4 main() : %s { return %s[0]; }"
    return [
        outline(source % (name, register, semantic, name), "--compiler dxc", file)
        for (name, register), semantic, file in (
            (vertex, "SV_Position", "vs.hlsl"),
            (pixel, "SV_Target", "ps.hlsl"),
        )
    ]


def table(register, stage):
    return f"DescriptorTable(SRV({register}), visibility = SHADER_VISIBILITY_{stage})"


@pytest.mark.parametrize(
    ("pixel", "tables", "codes"),
    [
        (("Albedo", "t0"), [("t0", "VERTEX"), ("t0", "PIXEL")], []),
        (("Albedo", "t0"), [("t0", "ALL")], ["stage-alias"]),
        (("Albedo", "t0"), [("t0", "VERTEX")], ["not-in-root-signature"]),
        (("Bones", "t1"), [("t0", "VERTEX"), ("t1", "PIXEL")], []),
        (("Bones", "t1"), [("t0", "ALL"), ("t1", "ALL")], ["stage-mismatch"]),
    ],
)
def test_visibility_keeps_stages_apart(pixel, tables, codes):
    application = signature(", ".join(table(*arguments) for arguments in tables))
    findings = check(Pipeline(two_stages(("Bones", "t0"), pixel), application))
    assert [finding.code for finding in findings] == codes
    assert not any("VISIBILITY_ALL" in finding.fix for finding in findings)


def test_without_a_root_signature_the_warning_says_that_one_may_settle_it():
    (finding,) = check(Pipeline(two_stages(("Bones", "t0"), ("Albedo", "t0"))))
    assert "If yours does, name it with --layout." in finding.message


def test_a_register_moves_to_one_that_the_root_signature_offers():
    application = signature(f"{table('t0', 'ALL')}, {table('t4', 'VERTEX')}, {table('t7', 'ALL')}")
    _, pixel = fixed(two_stages(("Bones", "t0"), ("Albedo", "t0")), application)
    assert places(pixel) == {"Albedo": "t7"}


@pytest.mark.parametrize(
    ("bindings", "expected"),
    [
        (
            {0: "STORAGE_TEXEL_BUFFER", 4: "SAMPLER", 5: "UNIFORM_BUFFER", 9: "SAMPLED_IMAGE"},
            {"U": "0:0", "S": "0:4", "C": "0:5", "T": "0:9"},
        ),
        (
            {0: "UNIFORM_BUFFER", 3: "COMBINED_IMAGE_SAMPLER", 7: "STORAGE_TEXEL_BUFFER"},
            {"C": "0:0", "T": "0:3", "S": "0:3", "U": "0:7"},
        ),
        (
            {0: "COMBINED_IMAGE_SAMPLER", 1: "UNIFORM_BUFFER Other", 2: "UNIFORM_BUFFER C", 3: "STORAGE_TEXEL_BUFFER"},
            {"T": "0:0", "S": "0:0", "C": "0:2", "U": "0:3"},
        ),
    ],
)  # fmt: skip
def test_each_resource_goes_where_the_layout_has_it(bindings, expected):
    traces = fixed([outline(PORT, "-spirv")], layout(bindings))
    assert places(traces[0]) == expected
    assert check(Pipeline(traces, layout(bindings))) == []


def test_the_shifts_are_those_of_the_layout():
    application = layout(
        {0: "UNIFORM_BUFFER", 100: "SAMPLED_IMAGE", 200: "SAMPLER", 300: "STORAGE_TEXEL_BUFFER"}
    )
    finding = check(Pipeline([outline(PORT, "-spirv")], application))[0]
    flags = "-fvk-t-shift 100 all -fvk-s-shift 200 all -fvk-u-shift 300 all"
    assert finding.fixes[1].instructions == [f"pass {flags}"]


def test_moves_keep_the_order_of_the_registers():
    source = compute(
        """cbuffer C : register(b1) { float x; }; RWBuffer<float> U : register(u5);
        Buffer<float> A : register(t0), B : register(t1);""",
        "U[0] = A[0] + B[0] + x;",
    )
    texels = dict.fromkeys((100, 101), "UNIFORM_TEXEL_BUFFER")
    application = layout({1: "UNIFORM_BUFFER", 5: "STORAGE_TEXEL_BUFFER"} | texels)
    (trace,) = fixed([outline(source, "-spirv")], application)
    assert (places(trace)["A"], places(trace)["B"]) == ("0:100", "0:101")


def test_where_the_layout_has_no_place_nothing_is_patched(run, tmp_path):
    (tmp_path / "a.hlsl").write_text(PORT)
    (tmp_path / "a.json").write_text('{"schema": 1, "sets": []}')
    words = "check", tmp_path / "a.hlsl", "-spirv", "--layout", tmp_path / "a.json"
    _, patch, said = run(*words, "--patch")
    assert (patch, "not patched, since the fix changes the layout, which" in said) == ("", True)
    report = run(*words)[1]
    assert re.search(r"and: add binding \d \(STORAGE_TEXEL_BUFFER, for COMPUTE\) to set 0", report)
    assert "(no shift flags put every register where the layout has a place for it)" in report


def test_a_layout_is_not_advised_to_be_what_it_is():
    source = compute(
        """[[vk::binding(0)]] Texture2D T[]; [[vk::binding(0)]] Buffer<float> B[];
        [[vk::binding(1)]] Texture2D I; [[vk::binding(1)]] SamplerState S;
        [[vk::binding(2)]] RWBuffer<float> U;""",
        "U[0] = T[1].Load(0).x + B[2][0] + I.SampleLevel(S, 0, 0).x;",
    )
    traces, rest = [outline(source, "-spirv")], {1: "COMBINED_IMAGE_SAMPLER", 2: "STORAGE_TEXEL_BUFFER"}  # fmt: skip

    def codes(application):
        return [finding.code for finding in check(Pipeline(traces, application))]

    assert codes(None) == ["mixed-bindless", "combined-image-sampler", "runtime-array-not-last"]
    assert codes(layout({0: "MUTABLE_EXT"} | rest)) == []
    assert codes(layout({0: "SAMPLED_IMAGE"} | rest)) == ["layout-mismatch"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-8-sig"])
def test_a_layout_may_be_as_powershell_writes_it(encoding):
    assert [slot.kind for slot in layout({3: "SAMPLER"}, encoding).slots] == ["SAMPLER"]


def blamed(traces, application):
    """Return the resources that the application objects to."""
    return {
        (location.stage, traces[location.stage].resources[location.resource].label)
        for finding in check(Pipeline(traces, application))
        for location in finding.locations
        if location.resource is not None and re.search("layout|root-signature", finding.code)
    }


def working_application(traces, rng):
    """Make an application that suits the same resources, but in other places."""
    names = sorted(
        {resource.name for trace in traces for resource in trace.layout() if resource.name}
    )
    numbers = dict(zip(names, rng.sample(range(0, 200, 4), len(names)), strict=True))
    moves = [
        (stage, Bind(resource.id, resource.set, numbers[resource.name]))
        for stage, trace in enumerate(traces)
        for resource in trace.layout()
        if resource.name and resource.place and rng.random() < 0.7
    ]
    return merged_application(Pipeline(what_if_each(traces, moves)))


@pytest.mark.parametrize("make", [random_pipeline, random_hlsl_pipeline])
def test_no_fix_moves_a_resource_to_where_the_application_objects(make):
    tried = Counter()
    for seed in takewhile(lambda _: tried["error"] <= 40, range(60)):
        traces = make(seed)
        try:
            application = working_application(traces, random.Random(seed))
        except InputError:
            continue
        before = blamed(traces, application)
        for finding in check(Pipeline(traces, application)):
            if finding.changes:
                after = what_if_each(traces, finding.changes)
                moved = {
                    (stage, resource.label)
                    for stage, trace in enumerate(after)
                    for resource in trace.layout()
                    if places(traces[stage]).get(resource.label) != resource.where
                }
                assert blamed(after, application) <= before - moved, (seed, finding.fix)
                tried[finding.severity] += 1
    assert tried["error"] > 20


def test_a_static_sampler_moves_to_another_static_sampler():
    source = compute(
        "Texture2D T : register(t0); RWBuffer<float4> U : register(u0);"
        "SamplerState Clamp : register(s100); SamplerState Wrap : register(s100);",
        "U[0] = T.SampleLevel(Clamp, 0, 0) + T.SampleLevel(Wrap, 0, 0);",
    )
    application = signature(
        "DescriptorTable(SRV(t0), UAV(u0)), DescriptorTable(Sampler(s0, numDescriptors = 8)),"
        " StaticSampler(s100), StaticSampler(s101)"
    )
    (finding,) = check(Pipeline([outline(source, "--compiler dxc")], application))
    assert finding.fix == "declare Wrap : register(s101, space0)"
