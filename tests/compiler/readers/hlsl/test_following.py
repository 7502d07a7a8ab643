"""What an entry point reaches, and what it does with it."""

import pytest
from hlsl import compute, outline, used

from bindscope import check
from bindscope.compiler.graph.explain import why_alive

BUFFERS = "RWBuffer<float> A, B;"


@pytest.mark.parametrize(
    ("helpers", "body", "reached"),
    [
        ("void f(); void g() { f(); } void f() { A[0] = 1; }", "g();", "A"),
        ("void f(RWBuffer<float> x) { x[0] = 1; }", "f(B);", "B"),
        ("RWBuffer<float> f() { return B; }", "f()[0] = 1;", "B"),
        ("void f(out RWBuffer<float> x) { x = B; }", "RWBuffer<float> x = A; f(x); x[0] = 1;", "B"),
        (
            "struct S { void f() { A[0] = 1; } }; struct T { void f() { B[0] = 1; } };",
            "T t; t.f();",
            "B",
        ),
        ("void f(float x) { A[0] = x; } void f(float x, float y) { B[0] = y; }", "f(1, 2);", "B"),
        ("template <typename T> void f(T x) { x[0] = 1; }", "f(A);", "A"),
        ("static RWBuffer<float> alias = B;", "alias[0] = 1;", "B"),
        ("static float first = A[0];", "B[0] = first;", "AB"),
        ("", "float A = 1; B[0] = A;", "B"),
        ("", "{ float A = 1; } A[0] = 1;", "A"),
        ("", "float idle = A[0]; B[0] = 1;", "B"),
        ("", "if (A[0] > 0) return; B[0] = 1;", "AB"),
        ("static const bool ON = false;", "if (ON) A[0] = 1; else B[0] = 1;", "B"),
        ("", "float x = 0; for (int i = 0; i < 4; ++i) { B[i] = x; x = A[i]; }", "AB"),
        ("void f(float x) { A[0] = x; } void f(int2 x) { B[0] = 1; }", "f(1.0f);", "A"),
        ("void f(float x) { A[0] = x; } void f(int x) { B[0] = 1; }", "int i = 1; f(i);", "B"),
        ("void f(float x) { A[0] = x; } void f(int2 x) { B[0] = 1; }", "f(tid.xy * 2);", "AB"),
        (
            "",
            "float x = 0;" + "if (tid.x) x = A[0];" + "if (tid.y) x = B[1];" * 70 + "B[0] = x;",
            "AB",
        ),
        ("", "B[0] = A[0]" + " + B[1]" * 200 + ";", "AB"),
        ("", "float x = 0; switch (tid.x) { case 0: x = A[0]; case 1: B[0] = x; }", "AB"),
        ("", "float x = 0; switch (tid.x) { case 0: x = A[0]; break; case 1: B[0] = x; }", "B"),
        (
            "void f(inout float x, uint i) { if (i) return; x = A[0]; }",
            "float x = 0; f(x, tid.x); B[0] = x;",
            "AB",
        ),
        (
            "static float s; void f(uint i) { if (i) return; s = A[0]; }",
            "if (tid.y) f(tid.x); B[0] = s;",
            "AB",
        ),
        (
            "float f(float x) { return x + A[0]; } float g(float x) { return f(x); }",
            "f(B[0]); B[0] = g(B[1]);",
            "AB",
        ),
        ("groupshared float s;", "s = A[0];", "A"),
        ("RWBuffer<float> C;", "RWBuffer<float> x = B; if (A[0]) x = C; x[0] = 1;", "ABC"),
        ("RWBuffer<float> C;", "RWBuffer<float> x[2] = { B, C }; x[A[0]][0] = 1;", "ABC"),
        ("Texture2D C;", "uint w, h, n; C.GetDimensions(A[0], w, h, n); B[0] = w;", "ABC"),
        ("RWStructuredBuffer<float4> C;", "((float2)C[0]) = 1;", "C"),
        ("cbuffer C { namespace n { float x; } }", "A[0] = n::x;", "AC"),
        ("struct S { Texture2D t; float x; int : 8; }; cbuffer C { S s; }", "A[0] = s.x;", "AC"),
    ],
)
def test_reach(helpers, body, reached):
    assert used(outline(compute(f"{BUFFERS} {helpers}", body), "--compiler dxc")) == list(reached)


def test_a_patch_constant_function_is_reached():
    source = """Buffer<float> Levels;
    float Constants() : SV_InsideTessFactor { return Levels[0]; }
    [patchconstantfunc("Constants")] float4 main() : POSITION { return 0; }"""
    assert used(outline(source)) == ["Levels"]


def test_a_function_that_clang_keeps_holds_a_number_and_is_no_use():
    trace = outline(compute(f"{BUFFERS} void idle() {{ A[0] = 1; }}", "B[0] = 1;"))
    first, second = trace.layout()
    assert [(resource.label, resource.where, resource.used) for resource in (first, second)] == [
        ("A", "0:0", False),
        ("B", "0:1", True),
    ]
    assert "Another function does" in why_alive(trace, first)


@pytest.mark.parametrize(
    ("helpers", "body"),
    [
        ("", "Texture3D<float> t = ResourceDescriptorHeap[1]; A[0] = t[tid];"),
        ("", "Texture3D<float> t; t = ResourceDescriptorHeap[1]; A[0] = t[tid];"),
        ("", "A[0] = ((Texture3D<float>)ResourceDescriptorHeap[1])[tid];"),
        ("Texture3D<float> f() { return ResourceDescriptorHeap[1]; }", "A[0] = f()[tid];"),
        (
            "float f(Texture3D<float> t) { return t[uint3(0, 0, 0)]; }",
            "A[0] = f(ResourceDescriptorHeap[1]);",
        ),
        (
            "template <typename T> T f() { return ResourceDescriptorHeap[1]; }",
            "A[0] = f<Texture3D<float> >()[tid];",
        ),
    ],
)
def test_a_heap_takes_its_type_from_where_it_goes(helpers, body):
    trace = outline(compute(f"{BUFFERS} {helpers}", body))
    assert [resource.hlsl_type for resource in trace.layout() if resource.heap] == [
        "Texture3D<float>[]"
    ]


def test_a_heap_of_unknown_type_is_said_to_be_so():
    trace = outline(
        compute(
            BUFFERS,
            "Elsewhere(ResourceDescriptorHeap[1]);\nBuffer<float> b = ResourceDescriptorHeap[1]; A[0] = b[0];",
        )
    )
    assert "unknown type[]" in [resource.hlsl_type for resource in trace.layout()]
    found = {finding.code: finding for finding in check(trace)}
    assert found["not-understood"].locations[0].line == 4
    assert found.keys().isdisjoint({"heap-index-conflict", "needs-mutable-descriptor"})


@pytest.mark.parametrize(
    ("index", "is_reported"),
    [
        ("tid.x", True),
        ("Ids[tid.x] + 1", True),
        ("Half(tid.x)", True),
        ("NonUniformResourceIndex(tid.x)", False),
        ("WaveReadLaneFirst(tid.x)", False),
        ("tid.y", False),
        ("Ids[0]", False),
    ],
)
@pytest.mark.parametrize("flags", ["", "--compiler dxc"])
def test_an_index_that_varies_needs_its_mark(index, is_reported, flags):
    source = "RWBuffer<float> All[]; Buffer<uint> Ids; uint Half(uint x) { return x / 2; }"
    found = check(outline(compute(source, f"All[{index}][0] = 1;"), flags))
    lines = [finding.locations[0].line for finding in found if finding.code == "missing-nonuniform"]
    assert lines == ([4] if is_reported else [])


def test_reads_and_writes_are_told_apart():
    source = (
        "RWBuffer<float> A : register(u0), B : register(u0); RWBuffer<float> Out : register(u1);"
    )
    codes = [
        [finding.code for finding in check(outline(compute(source, body)))]
        for body in ("Out[0] = A[0] + B[0];", "A[0] += B[0];")
    ]
    assert codes == [["compatible-alias"], ["shared-descriptor"]]


def test_values_carry_their_hlsl_names():
    body = "uint material = Ids[tid.x];\nRWBuffer<float> target = ResourceDescriptorHeap[material];\ntarget[0] = 1;"
    text = outline(compute("Buffer<uint> Ids;", body)).text(0)
    assert text.startswith("; An outline")
    assert all(f"%{name} = call" in text for name in ("Ids", "tid.x", "material", "target"))


def test_clip_planes_are_read():
    source = (
        "cbuffer C { float4 plane; } [clipplanes(plane)] float4 main() : SV_Position { return 0; }"
    )
    assert used(outline(source)) == ["C"]


def test_a_specialization_stands_in_for_its_template():
    source = """template <typename T> struct Table { T operator[](uint i) { return ResourceDescriptorHeap[i]; } };
    template <> struct Table<SamplerState> { SamplerState operator[](uint i) { return SamplerDescriptorHeap[i]; } };
    static const Table<RWBuffer<float> > buffers; static const Table<SamplerState> samplers; Texture2D T;"""
    bodies = ("buffers[0][0] = 1;", "buffers[0][0] = T.SampleLevel(samplers[0], 0, 0).x;")
    traces = [outline(compute(source, body)) for body in bodies]
    assert [
        [resource.hlsl_type for resource in trace.layout() if resource.heap] for trace in traces
    ] == [
        ["RWBuffer<float>[]"],
        ["RWBuffer<float>[]", "SamplerState[]"],
    ]
    assert traces[1].program.hlsl.unread == []
