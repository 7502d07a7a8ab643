"""Tests what `check` prints, and which findings `--ignore` leaves."""

import json

import pytest
from hlsl import compute


@pytest.fixture
def checked(run, tmp_path):
    def checked(source, *flags):
        (tmp_path / "a.hlsl").write_text(source)
        return run("check", tmp_path / "a.hlsl", "-spirv", *flags)[1]

    return checked


THREE = compute(
    "Buffer<float> A : register(t0); cbuffer B : register(b0) { float b; }; RWBuffer<float> C : register(u0);",
    "C[0] = A[0] + b;",
)


def test_a_line_is_quoted_once_and_the_fixes_are_told_apart(checked):
    lines = checked(THREE).splitlines()
    quoted, *pointers = lines[3:7]
    assert quoted.startswith("1 | Buffer")
    assert [quoted[line.index("^")] for line in pointers] == ["A", "B", "C"]
    assert [line.partition("^ ")[2][:2] for line in pointers] == ["A:", "B:", "C:"]
    assert lines[-5:-2] == [
        "  = fix: declare B with [[vk::binding(1, 0)]]",
        "  = and: declare C with [[vk::binding(2, 0)]]",
        "  =  or: pass -fvk-t-shift 16 all -fvk-u-shift 32 all",
    ]


@pytest.mark.parametrize(
    ("source", "ignored", "left"),
    [
        (THREE, "A", [("type-collision", ["B", "C"])]),
        (THREE, "A B", []),
        (
            THREE.replace("Buffer<float> A : register(t0)", "RWBuffer<float> A : register(u0)"),
            "B",
            [("shared-descriptor", ["A", "C"])],
        ),
    ],
)
def test_ignoring_a_resource_leaves_the_collision_of_the_others(checked, source, ignored, left):
    flags = [f"--ignore=type-collision:{name}" for name in ignored.split()]
    findings = json.loads(checked(source, "--format", "json", *flags))["findings"]
    assert [(finding["code"], finding["resources"]) for finding in findings] == left


def test_ignoring_a_resource_leaves_the_other_places_of_a_folded_note(checked):
    source = compute(
        "Buffer<float> A : register(t0), B : register(t0), C : register(t1), D : register(t1); RWBuffer<float> O;",
        "O[0] = A[0] + B[0] + C[0] + D[0];",
    )
    assert "C and D are read-only views" in checked(source, "--ignore", "compatible-alias:A")


def test_every_unmarked_access_is_listed_and_patched(checked):
    source = """Buffer<float4> A[8];
        float4 f(uint k) { return A[k][2]; }
        float4 main(uint i : I, uint j : J) : SV_Target {
            float4 a = A[i][0];
            a += A[i][1];
            return a + f(i) + f(j); }\n"""
    findings = json.loads(checked(source, "--format", "json"))["findings"]
    callers = [finding["locations"][0] for finding in findings]
    assert [(caller["line"], caller["column"]) for caller in callers] == [
        (4, 26), (5, 20), (6, 26), (6, 33)
    ]  # fmt: skip
    assert checked(source, "--patch").count("NonUniformResourceIndex") == 3


@pytest.mark.parametrize(
    ("length", "fix"), [(16, "fix: check VkPhysical"), (320, "fix: move most of P to a uniform")]
)
def test_push_constants_beyond_what_is_usual_should_move(checked, length, fix):
    source = compute(
        f"struct S {{ float4 a[{length}]; }}; [[vk::push_constant]] S P; RWBuffer<float4> O;",
        "O[0] = P.a[1];",
    )
    report = checked(source)
    assert fix in report and "Vulkan 1.4 guarantees 256, and many devices allow no more." in report


def test_ignoring_one_view_of_a_heap_leaves_the_conflict_of_the_others(run, tmp_path):
    body = """Buffer<float> a = ResourceDescriptorHeap[0]; Texture2D b = ResourceDescriptorHeap[0];
        RWBuffer<float> c = ResourceDescriptorHeap[0]; c[0] = a[0] + b.Load(0).x;"""
    (tmp_path / "a.hlsl").write_text(compute("", body))
    words = "check", tmp_path / "a.hlsl", "--compiler", "dxc", "--format", "json"
    (finding,) = json.loads(run(*words)[1])["findings"]
    first, *others = finding["resources"]
    (left,) = json.loads(run(*words, "--ignore", f"heap-index-conflict:{first}")[1])["findings"]
    assert (len(others), left["resources"]) == (2, others)
