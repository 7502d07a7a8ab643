"""What is an error, what a warning and what only a note, among the stages of real binaries."""

from unittest.mock import Mock

import pytest
from hlsl import compute, outline

from bindscope import check
from bindscope.compiler.checks.rules import stages
from bindscope.compiler.pipeline import Pipeline

from modules import RO, SAMPLER, TEXELS, TEXTURE, build, faults

SAMPLERLESS = "#extension GL_EXT_samplerless_texture_functions : require\n"


@pytest.fixture(scope="module")
def compiled():
    """The stages that earlier tests have compiled, since glslang is slow to start."""
    return {}


@pytest.fixture
def stage(glsl, compiled):
    def stage(kind, declarations, value, *flags):
        body = {
            "frag": f"layout(location=0) out vec4 o; void main() {{ o = {value}; }}",
            "tese": f"layout(triangles) in; void main() {{ gl_Position = {value}; }}",
            "comp": f"shared vec4 o; void main() {{ o = {value}; }}",
        }.get(kind, f"void main() {{ gl_Position = {value}; }}")
        arguments = kind, f"{SAMPLERLESS}{declarations}\n{body}", *flags
        if arguments not in compiled:
            compiled[arguments] = glsl(*arguments)
        return compiled[arguments]

    return stage


def codes(*traces):
    return [finding.code for finding in check(*traces)]


def block(binding, name, member, instance="ubo"):
    return f"layout(binding={binding}) uniform {name} {{ {member}; }} {instance};"


def sampler(stage, kind, name):
    return stage(
        kind, f"layout(binding=0) uniform sampler2D {name};", f"textureLod({name}, vec2(0), 0)"
    )


def test_compute_is_bound_apart_from_graphics_but_not_from_compute(stage):
    vertex = stage("vert", block(0, "Camera", "vec4 eye"), "ubo.eye")
    simulate = stage("comp", "layout(binding=0) buffer Cloth { vec4 p; };", "p")
    assert codes(vertex, simulate) == []
    assert codes(vertex, simulate, sampler(stage, "comp", "noise")) == ["stage-collision"]


@pytest.mark.parametrize(
    ("binding", "name", "member", "instance", "expected"),
    [
        (1, "Material", "vec4 tint", "ubo", []),
        (1, "Camera", "vec4 tint", "ubo", []),
        (1, "Camera", "vec4 eye", "ubo", ["stage-mismatch"]),
        (0, "Camera", "vec4 eye", "camera", []),
        (0, "Camera", "vec4 eye; vec4 tint", "ubo", []),
        (0, "Scene", "vec4 eye", "ubo", []),
        (0, "Material", "vec4 tint", "ubo", ["stage-alias"]),
        (0, "Material", "vec4 tint", "material", ["stage-alias"]),
    ],
)
def test_a_block_is_known_by_more_than_its_instance(
    stage, binding, name, member, instance, expected
):
    vertex = stage("vert", block(0, "Camera", "vec4 eye"), "ubo.eye")
    pixel = stage(
        "frag", block(binding, name, member, instance), f"{instance}.{member.split()[-1]}"
    )
    assert codes(vertex, pixel) == expected


def test_an_image_here_and_a_sampler_there_is_a_note():
    image, sampler = (build(("read", "explicit", name, 0, 0, type))[0] for name, type in (("T", TEXTURE), ("S", SAMPLER)))  # fmt: skip
    assert codes(image, sampler) == ["combined-image-sampler"]


def test_combined_image_samplers_alias(stage):
    height, albedo = sampler(stage, "vert", "height"), sampler(stage, "frag", "albedo")
    (finding,) = check(height, albedo)
    assert (finding.code, finding.resources) == ("stage-alias", ["height", "albedo"])
    assert finding.fix == "declare albedo with layout(set = 0, binding = 1)"
    assert codes(height, sampler(stage, "tese", "height"), albedo) == ["compatible-alias"]


BINDLESS = "layout(push_constant) uniform P { uint i; }; layout(binding=0) "
IMAGES = BINDLESS + "uniform texture2D images[];", "texelFetch(images[i], ivec2(0), 0)"
BUFFERS = BINDLESS + "readonly buffer B { vec4 v; } buffers[];", "buffers[i].v"


def test_bindless_arrays_of_two_types_are_mixed(stage):
    both = stage(
        "frag", IMAGES[0] + BUFFERS[0].partition("; }; ")[2], f"{IMAGES[1]} + {BUFFERS[1]}"
    )
    assert codes(both) == ["mixed-bindless"]
    assert codes(stage("vert", *BUFFERS), stage("frag", *IMAGES)) == ["mixed-bindless"]
    assert "VK_DESCRIPTOR_TYPE_MUTABLE_EXT" in check(both)[0].fix


def test_a_bounded_array_beside_an_unbounded_one_collides():
    calls = ("read", "explicit", "A", 0, 0, RO, 0), ("read", "explicit", "B", 0, 0, TEXELS, 4)
    assert faults(*build(*calls)) == ["type-collision"]


def test_bindless_views_may_be_written(glsl):
    views = (
        "layout(binding=0) buffer A { uint a; } as[]; layout(binding=0) buffer B { float b; } bs[];"
    )
    code = (
        "layout(push_constant) uniform P { uint i; }; void main() { as[i].a = uint(bs[i + 1].b); }"
    )
    assert codes(glsl("comp", views + code)) == ["compatible-alias"]


def test_repeated_notes_are_one():
    calls = [
        ("read", "explicit", f"{type[8:15]}{binding}", 0, binding, type)
        for binding in range(3)
        for type in (TEXTURE, SAMPLER)
    ]
    (note,) = check(*build(*calls), *build(*calls[:4]))
    assert note.summary == "0:0, 0:1 and 0:2 each hold an image and a sampler"
    assert note.fix == "give 0:0, 0:1 and 0:2 the type VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER"
    assert (len(note.resources), len(note.locations)) == (6, 10)


def test_a_limit_is_given_once_with_the_most_that_is_needed():
    low, high = (build(("read", "explicit", "A", 0, 0, RO, count))[0] for count in (5, 9))
    (note,) = check(low, high)
    assert (
        note.summary
        == "maxPerStageDescriptorStorageBuffers must be at least 9; Vulkan guarantees 4"
    )


@pytest.mark.parametrize(
    ("declarations", "value", "least", "limit"),
    [
        ("layout(push_constant) uniform P {{ vec4 v[{}]; }};", "v[0]", 8, "maxPushConstantsSize must be at least 144"),
        ("layout(binding=0, input_attachment_index=0) uniform subpassInput g[{}];", "subpassLoad(g[0])", 4, "InputAttachments must be at least 5"),
        (
            "#extension GL_EXT_ray_query : require\nlayout(binding=0) uniform accelerationStructureEXT s[{}];"
            "vec4 f() {{ rayQueryEXT q; rayQueryInitializeEXT(q, s[0], 0, 1, vec3(0), 0, vec3(1), 1); return vec4(0); }}",
            "f()", 16, "AccelerationStructures must be at least 17",
        ),
    ],
)  # fmt: skip
def test_vulkans_minimums(stage, declarations, value, least, limit):
    fits, over = (
        stage("frag", declarations.format(count), value, "--target-env", "vulkan1.2")
        for count in (least, least + 1)
    )
    assert check(fits) == []
    assert [limit in finding.summary for finding in check(over)] == [True]


def test_two_variables_of_a_binary_that_have_one_name_are_counted(spirv_as):
    trace = spirv_as("""
        OpEntryPoint GLCompute %main "main" %A %B
        OpName %A "O" OpName %B "O" OpDecorate %A Binding 0 OpDecorate %B Binding 0
        %void = OpTypeVoid  %fn = OpTypeFunction %void  %int = OpTypeInt 32 0  %S = OpTypeStruct %int
        %u = OpTypePointer Uniform %S  %A = OpVariable %u Uniform  %B = OpVariable %u Uniform
        %main = OpFunction %void None %fn  %start = OpLabel  OpReturn  OpFunctionEnd""")
    (finding,) = check(trace)
    assert finding.summary == "2 resources named O are read-only views of the UNIFORM_BUFFER at 0:0"


@pytest.mark.parametrize(
    ("names_in", "expected", "comparisons_per_stage"),
    [
        (lambda stage: ["Scene"], [], 1),
        (lambda stage: [f"Own{stage}"], ["stage-alias"], 1 + stages.MOST_STAGES_COMPARED),
        (lambda stage: ["Scene", f"Own{stage}"], [], 1 + stages.MOST_STAGES_COMPARED),
    ],
    ids=["all alike", "all different", "one name in common"],
)
def test_the_comparisons_grow_only_in_step_with_the_stages(
    monkeypatch, names_in, expected, comparisons_per_stage
):
    traces = [
        build(*(("read", "explicit", name, 0, 0, RO) for name in names_in(stage)))[0]
        for stage in range(80)
    ]
    compare = Mock(side_effect=stages.are_one_resource)
    monkeypatch.setattr(stages, "are_one_resource", compare)
    assert [finding.code for finding in stages.check_stages(Pipeline(traces))] == expected
    assert compare.call_count <= comparisons_per_stage * len(traces)


def test_a_mismatch_says_which_unused_resource_moved_the_others_down():
    declared = "Texture2D A; Texture2D B; static const uint2 at = 0;"
    vertex, pixel = (
        outline(f"{declared} float4 main() : {output} {{ return {value}; }}", f"--compiler dxc -T {profile}")
        for output, value, profile in (("SV_Position", "A[at] + B[at]", "vs_6_0"), ("SV_Target", "B[at]", "ps_6_0"))
    )  # fmt: skip
    (mismatch,) = (finding for finding in check(vertex, pixel) if finding.code == "stage-mismatch")
    assert mismatch.causes[-1] == (
        "In the pixel shader DXC removed the unused A first, so later resources moved down."
    )


def test_of_two_ranges_from_one_register_the_unbounded_is_recorded_last():
    declared = (
        "Buffer<uint> Many[] : register(t0); Buffer<uint> One : register(t0); RWBuffer<uint> O;"
    )
    (overlap,) = check(outline(compute(declared, "O[0] = Many[0][0] + One[0];"), "--compiler dxc"))
    assert overlap.summary == "One and Many overlap at t0"
