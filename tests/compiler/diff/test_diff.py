"""What `diff` sees, between modules of every kind and against lock files."""

import json

import pytest
from hlsl import compute, outline

from bindscope import diff
from bindscope.compiler.formats.layout import layout_document, read_layout

SHADER = """layout(binding=0) readonly buffer In {{ float a[]; }} source;
    layout(binding=1) readonly buffer Extra {{ float b[]; }} spare;
    layout(binding={}) {} Out {{ float c; }} target; shared float kept;
    void main() {{ kept = source.a[0] + target.c; }}"""


def changes(old, new):
    return [(change.name, change.change) for change in diff(old, new)]


def test_stripping_names_changes_nothing(glsl):
    named, stripped = (glsl("comp", SHADER.format(2, "buffer"), *flags) for flags in ([], ["-g0"]))
    assert [resource.name for resource in stripped.layout()] == [None] * 3
    assert changes(named, stripped) == changes(stripped, named) == []


def test_a_change_under_stripped_names_keeps_the_known_name(glsl):
    named = glsl("comp", SHADER.format(2, "buffer"))
    retyped = glsl("comp", SHADER.format(2, "uniform"), "-g0")
    assert changes(named, retyped) == changes(retyped, named) == [("target", "retyped")]


def test_two_names_on_one_place_are_still_two_resources(glsl):
    text = SHADER.format(2, "buffer")
    old, new = glsl("comp", text), glsl("comp", text.replace("spare", "other"))
    assert changes(old, new) == [("other", "added"), ("spare", "removed")]


def locked(trace, *without):
    """Write a lock file and read it back, without the keys that an older lock file lacks."""
    text = json.dumps(layout_document([trace]))
    document = json.loads(
        text, object_hook=lambda row: {k: row[k] for k in row.keys() - {*without}}
    )
    return read_layout(json.dumps(document), "lock")[trace.file]


def reasons(old, new):
    """Return the reasons, after checking that a module and its lock file give the same ones."""
    found = [f"{change.change}: {change.reason}" for change in diff(old, new)]
    assert [f"{change.change}: {change.reason}" for change in diff(locked(old), new)] == found
    return found


def test_push_constants_that_grow_come_or_go():
    def shader(members, value="P.a"):
        declared = f"struct S {{ {members} }}; [[vk::push_constant]] S P; RWBuffer<float4> O;"
        return outline(compute(declared, f"O[0] = {value};"), "-spirv")

    small, large, idle = shader("float4 a;"), shader("float4 a, b;"), shader("float4 a;", "1")
    assert reasons(small, large) == ["retyped: the push constants P went from 16 bytes to 32 bytes"]
    assert reasons(idle, small) == ["added: the push constants P are now used, and take 16 bytes"]
    assert changes(small, idle) == [("P", "removed")]
    assert reasons(small, small) == diff(locked(small, "push_constants"), large) == []


def test_an_image_of_another_shape(glsl):
    source = "layout(binding=0) uniform %s T; layout(location=0) out vec4 o; void main() { o = texture(T, vec3(0)); }"
    cube, volume = (glsl("frag", source % type) for type in ("samplerCube", "sampler3D"))
    (reason,) = reasons(cube, volume)
    assert reason.startswith("retyped: T at 0:0 changed from TextureCube with sampler")


@pytest.mark.parametrize("flags", ["-spirv", "--compiler dxc"])
def test_a_shape_is_compared_across_readers(flags):
    source = "%s T; SamplerState S; float4 main() : SV_Target { return T.Sample(S, 0); }"
    cube, volume = (outline(source % type, flags) for type in ("TextureCube", "Texture3D"))
    assert changes(locked(cube, "reader"), volume) == [("T", "retyped")]
    assert changes(locked(cube, "reader"), cube) == []


def test_a_stage_that_starts_to_use_a_resource(glsl):
    source = "layout(binding=0) uniform U { vec4 v; } u; layout(location=0) out vec4 o; void main() { o = %s; }"
    idle, pixel = glsl("frag", source % "vec4(0)"), glsl("frag", source % "u.v")
    vertex = glsl("vert", source % "u.v")
    assert reasons(idle, pixel) == ["added: u at 0:0 is now used by the pixel shader"]
    assert reasons(pixel, idle) == ["removed: u at 0:0 is no longer used by the pixel shader"]
    assert reasons(vertex, pixel) == [
        "added: u at 0:0 is now used by the pixel shader, and no longer by the vertex shader"
    ]
    assert diff(locked(pixel, "stages"), pixel) == []


def test_a_counter_is_matched_under_dxcs_name_for_it():
    trace = outline(compute("AppendStructuredBuffer<uint> Q;", "Q.Append(1);"), "-spirv")
    text = json.dumps(layout_document([trace])).replace("Q.counter", "counter.var.Q")
    assert diff(read_layout(text, "lock")[trace.file], trace) == []


def test_a_lock_file_of_the_other_compiler_is_the_cause():
    source = compute("RWBuffer<float> Spare, Out;", "Out[0] = 1;")
    (change,) = diff(locked(outline(source, "-spirv")), outline(source))
    assert change.reason == (
        "Out moved from 0:1 to 0:0 because the old layout is by DXC's rules, and the new one by LLVM's"
    )


def test_another_entry_point_of_a_library_starts_to_use_a_resource():
    source = """Buffer<float4> B : register(t0);
        [shader("vertex")] float4 V() : SV_Position { return B[0]; }
        [shader("pixel")] float4 P() : SV_Target { return %s; }"""
    old, new = (outline(source % value, "-spirv -T lib_6_6") for value in ("0", "B[1]"))
    assert reasons(old, new) == ["added: B at 0:0 is now used by the pixel shader"]
