"""Vulkan layouts: reading them, holding shaders to them, and emitting them."""

import json

import pytest
from hlsl import compute

from bindscope import InputError
from bindscope.app.inputs import open_names
from bindscope.app.state.workspace import open_workspace
from bindscope.compiler.compilers.clang.record import CLANG
from bindscope.compiler.model.options import Options
from bindscope.compiler.readers.application.read import read_application

from modules import SAMPLES

SHADER = compute(
    """struct P { float4 a; }; [[vk::push_constant]] P push;
    [[vk::binding(0)]] cbuffer C { float x; }; [[vk::binding(1)]] RWBuffer<float> Out[2];""",
    "Out[1][0] = x + push.a.x;",
)


def binding(number, type, count=1, stages=("COMPUTE",), **more):
    return {
        "binding": number,
        "descriptorType": type,
        "descriptorCount": count,
        "stageFlags": stages,
        **more,
    }


UNIFORM, TEXELS = binding(0, "UNIFORM_BUFFER"), binding(1, "STORAGE_TEXEL_BUFFER", 2)
PUSH = {"stageFlags": ["COMPUTE"], "offset": 0, "size": 16}


@pytest.mark.parametrize(
    ("bindings", "ranges", "expected"),
    [
        ([UNIFORM, TEXELS], [PUSH], None),
        ([binding(0, "INLINE_UNIFORM_BLOCK", 16), binding(1, "MUTABLE_EXT", 9, 32)], [PUSH], None),
        ([UNIFORM], [PUSH], ("not-in-layout", "07988")),
        ([UNIFORM, binding(1, "STORAGE_TEXEL_BUFFER", 0)], [PUSH], ("not-in-layout", "07988")),
        ([binding(0, "STORAGE_BUFFER"), TEXELS], [PUSH], ("layout-mismatch", "07990")),
        (
            [UNIFORM, binding(1, "MUTABLE_EXT", 2, mutableDescriptorTypes=["SAMPLER"])],
            [PUSH],
            ("layout-mismatch", "07990"),
        ),
        ([UNIFORM, binding(1, "STORAGE_TEXEL_BUFFER")], [PUSH], ("layout-mismatch", "07991")),
        (
            [binding(0, "UNIFORM_BUFFER", stages=["ALL_GRAPHICS"]), TEXELS],
            [PUSH],
            ("layout-mismatch", "07988"),
        ),
        ([UNIFORM, TEXELS], [], ("not-in-layout", "07987")),
        ([UNIFORM, TEXELS], [PUSH | {"size": 8}], ("layout-mismatch", "10069")),
        ([UNIFORM, TEXELS], [PUSH | {"stageFlags": ["VERTEX"]}], ("layout-mismatch", "07987")),
    ],
)
def test_each_mismatch_names_its_vuid_and_both_sides(run, tmp_path, bindings, ranges, expected):
    layout = {"schema": 1, "sets": [{"set": 0, "bindings": bindings}], "pushConstantRanges": ranges}
    (tmp_path / "a.json").write_text(json.dumps(layout, indent=1))
    (tmp_path / "a.hlsl").write_text(SHADER)
    out = run(
        "check", tmp_path / "a.hlsl", "-spirv", "--layout", tmp_path / "a.json", "--format", "json"
    )[1]
    findings = json.loads(out)["findings"]
    assert [finding["code"] for finding in findings] == ([expected[0]] if expected else [])
    for finding in findings:
        assert f"VUID-VkComputePipelineCreateInfo-layout-{expected[1]}" in finding["message"]
        assert [location["file"][-4:] for location in finding["locations"]] == ["hlsl", "json"]
        assert "\nor " in finding["fix"]


def test_the_fixes_on_the_shaders_side_make_it_fit():
    workspace = open_workspace(open_names(["sample:layout-mismatch"], Options(CLANG)))
    changes = [change for finding in workspace.findings for change in finding.changes]
    assert (len(workspace.findings), workspace.edited("fix", changes).findings) == (2, [])


def test_the_frozen_example_opens_whole(request):
    layout = read_application(
        str(request.config.rootpath / "tests/formats/v1/application-layout.json"), Options(CLANG)
    )
    assert [
        (str(slot.place), slot.kind, slot.length, len(slot.stages), slot.span.line)
        for slot in layout.slots
    ] == [
        ("1:0", "UNIFORM_BUFFER_DYNAMIC", 1, 1, 3),
        ("1:2", "STORAGE_BUFFER", 4, 2, 4),
        ("1:3", "MUTABLE_EXT", 9, 14, 5),
    ]
    assert layout.push_ranges[0][:3] == (16, 64, {"pixel"})


@pytest.mark.parametrize(
    ("record", "words"),
    [
        (binding(0, "BUFFER"), "'BUFFER' is not a descriptor type"),
        (binding(0, "SAMPLER", stages=["PIXEL"]), "'PIXEL' is not a stage"),
        (binding(-1, "SAMPLER"), '"binding" must be a whole number'),
        ({"binding": 0}, '"descriptorType" is missing'),
        (TEXELS, "0:1 is given twice, first on line 2"),
    ],
)
def test_a_malformed_one_gets_its_line_and_cause(tmp_path, record, words):
    text = f'{{"schema": 1, "sets": [{{"set": 0, "bindings": [\n{json.dumps(TEXELS)},\n{json.dumps(record)}]}}]}}'
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(InputError) as raised:
        read_application(str(tmp_path / "a.json"), Options(CLANG))
    assert (raised.value.line, words in raised.value.message) == (3, True)


@pytest.mark.parametrize("name", SAMPLES)
def test_what_is_emitted_suits_the_pipeline_and_an_error_gets_nothing(run, tmp_path, name):
    sample, out = f"sample:{name}", tmp_path / "out"
    status = run("check", sample)[0]
    assert (run("emit", sample, "-o", out)[0], out.exists()) == (status, status == 0)
    assert status or run("check", sample, "--layout", out)[0] == 0


def test_a_layout_for_the_other_api_is_refused(run, tmp_path):
    run("emit", "sample:sets", "-o", tmp_path / "a.json")
    status, _, err = run("check", "sample:dx-ranges", "--layout", tmp_path / "a.json")
    assert (status, "a layout is for SPIR-V" in err) == (2, True)
