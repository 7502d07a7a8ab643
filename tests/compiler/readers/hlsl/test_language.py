"""Constants, templates and overloads decide which resources are used, as they do in DXC."""

import pytest
from dxc_answers import dxc_answers
from hlsl import compute, outline, used

from bindscope import InputError, check
from bindscope.compiler.tools.dxc import dxc_version

BUFFERS = "Buffer<float> A, B; RWBuffer<float> O;"
FLAGS = "-T cs_6_6"


def either(condition, declarations=""):
    """Return a case whose condition is true, so that it reads A and not B."""
    return declarations, f"if ({condition}) O[0] = A[0]; else O[0] = B[0];", "A"


TRAITS = """
    template <class T> struct Traits { static const bool raw = false; using View = Buffer<T>; };
    template <> struct Traits<uint> { static const bool raw = true; using View = Buffer<float>; };
"""
WRITER = "bool f() { O[1] = B[0]; return true; }"
CONSTANTS = [
    (WRITER, "O[0] = A[0] + (false && f());", "A"),
    (WRITER, "O[0] = A[0] + (true || f());", "A"),
    (WRITER, "O[0] = true ? A[0] : f();", "A"),
    (WRITER, "bool idle = A[0] > 0 && f();", "AB"),
    either("-7 / 2 == -3 && -7 % 2 == -1"),
    either("-1 > 0u && (0u - 1) >> 31 == 1 && -2 >> 1 == -1"),
    either("~0u == 0xFFFFFFFF && (int)0xFFFFFFFF < 0"),
    either("(int)2.9 == 2 && (int)-2.9f == -2 && 7 / 2.0 > 3"),
    either("SCALE > 0.25", "static const float SCALE = 1 / 2.0f;"),
    either("(true ? 1 : 2.0) / 2 > 0"),
    either("min(-1, 3) < 0 && max(1u, 2u) == 2"),
    either("NEXT == 0 && LOW < NEXT", "enum Level { LOW = -1, NEXT };"),
    either("(uint)Mode::Two == 2", "enum class Mode : uint { One = 1, Two };"),
    either("sizeof(S) == 24", "struct S { float3 v; double d; };"),
    either("SIZES[1] == 4", "static const uint SIZES[] = { 2, 4 };"),
    ("", "int slot = -1; O[0] = B[0]; if (slot >= 0) O[1] = A[0];", "B"),
    ("", "O[0] = true ? A[0] : B[0];", "A"),
    ("", "O[0] = false ? A[0] : B[0];", "B"),
    ("", "O[0] = select(true, A[0], B[0]);", "A"),
    ("", "O[0] = select(2 < 1, A[0], B[0]);", "B"),
    ("", "O[0] = select(tid.x > 1, A[0], B[0]);", "AB"),
    ("", "switch (1) { case 0: O[0] = A[0]; break; case 1: O[0] = B[0]; break; }", "B"),
    ("", "switch (0) { case 0: O[0] = A[0]; case 1: O[1] = B[0]; }", "AB"),
    ("", "switch (7) { case 0: O[0] = A[0]; break; default: O[0] = B[0]; break; }", "B"),
    ("", "switch (-1) { case -1: O[0] = A[0]; break; default: O[0] = B[0]; break; }", "A"),
    ("", "O[1] = B[0]; switch (7) { case 0: O[0] = A[0]; break; }", "B"),
    ("", "O[1] = B[0]; for (int i = 0; i < 0; ++i) O[i] = A[i];", "B"),
    ("", "O[1] = B[0]; while (false) O[0] = A[0];", "B"),
    ("", "O[1] = B[0]; do { O[0] = A[0]; } while (false);", "AB"),
    ("", "O[5] = B[0]; for (int i = 0; i < 2; ++i) if (i == 1) O[i] = A[i];", "AB"),
    ("float f(); static float s = f(); float f() { return A[0]; }", "O[0] = s;", "A"),
    ("", "float s = 0, c = 0; sincos(A[0], s, c); if (c > 0.5) O[0] = B[0];", "AB"),
]
PARTS = [
    ("static const uint2 K = uint2(0, 8);", "O[0] = A[0] > 0 ? K.y : K.x;", "A"),
    ("Buffer<float2> N;", "float3 v = float3(N[0], 1); O[0] = A[0] > 0 ? v[0] : v[1];", "AN"),
    ("", "float2 v = float2(A[0], B[0]); O[0] = v.y;", "B"),
    ("", "float2 v = 0; v.x = A[0]; v.y = B[0]; O[0] = (v * 2).x;", "A"),
    ("", "float2 v = float2(A[0], B[0]); O[0] = v.yx.x;", "B"),
    (
        "struct S { float a, b; };",
        "S s = (S)0; for (uint i = 0; i < tid.x; ++i) { s.a += A[i]; s.b += B[i]; } O[0] = s.b;",
        "B",
    ),
    (
        "struct S { float a, b; };",
        "S s = (S)0; for (uint i = 0; i < tid.x; ++i) { s.b = s.a; s.a = A[i]; } O[0] = s.b;",
        "A",
    ),
]
OVERLOADS = [
    (
        "struct P { float v; }; P lerp(P a, P b, float t) { return a; }",
        "O[0] = lerp(0, A[0], 0.5);",
        "A",
    ),
    (
        "struct P { float v; }; float abs(P p) { return B[0]; }",
        "P p = { 1 }; O[0] = abs(p) + abs(A[0]);",
        "AB",
    ),
    ("float max(float a, float b, float c) { return B[0]; }", "O[0] = max(A[0], 1);", "A"),
    ("float f(uint x) { return A[0]; } float f(float x) { return B[0]; }", "O[0] = f(tid.x);", "A"),
    (
        "float f(uint3 x) { return A[0]; } float f(uint2 x) { return B[0]; }",
        "O[0] = f(tid.xy);",
        "B",
    ),
    (
        "float f(Buffer<float> b) { return b[0]; } float f(Buffer<uint> b) { return B[0]; }",
        "O[0] = f(A);",
        "A",
    ),
    (
        "struct S { float operator[](uint i) { return A[i]; } float operator-(S s) { return B[0]; } };",
        "S s; O[0] = s - s;",
        "B",
    ),
]
TEMPLATES = [
    either("Traits<uint>::raw && !Traits<float>::raw", TRAITS),
    either(
        "Count<4>::value == 4",
        """
        template <int N> struct Count { static const int value = 1 + Count<N - 1>::value; };
        template <> struct Count<0> { static const int value = 0; };""",
    ),
    either(
        "Same<uint2, vector<uint, 2> >::value && !Same<int, uint>::value",
        """
        template <class T, class U> struct Same { enum { value = 0 }; };
        template <class T> struct Same<T, T> { enum { value = 1 }; };""",
    ),
    (
        TRAITS
        + "template <class T> float f(T x) { if (Traits<T>::raw) return A[0]; return B[0]; }",
        "O[0] = f(tid.x);",
        "A",
    ),
    (
        TRAITS + "template <class T> float f(typename Traits<T>::View v) { return v[0]; }",
        "O[0] = f<uint>(B);",
        "B",
    ),
    (
        "template <class T> struct S { float f() { return A[0]; } };"
        " template <class T> struct S<Buffer<T> > { float f() { return B[0]; } };",
        "S<Buffer<int> > s; O[0] = s.f();",
        "B",
    ),
    (
        "template <bool ON> struct Base { float f() { if (ON) return A[0]; return B[0]; } };"
        " template <uint N> struct S : Base<(N > 1)> { using Base<(N > 1)>::f; };",
        "S<2> s; O[0] = s.f();",
        "A",
    ),
    (
        "template <uint N> struct S { static const uint M = N * 2;"
        " float f() { return M == 2 ? A[0] : B[0]; } };",
        "S<1> s; S<2> t; O[0] = s.f() + t.f();",
        "AB",
    ),
    (
        "struct Base { float f() { return A[0]; } };"
        " struct S : Base { float f() { return Base::f() + B[0]; } };",
        "S s; O[0] = s.f();",
        "AB",
    ),
    (
        "struct Base { float g() { return A[0]; } float f() { return g(); } };"
        " struct S : Base { float g() { return B[0]; } };",
        "S s; O[0] = s.f();",
        "A",
    ),
    (
        "struct P { static float f() { return A[0]; } }; struct Q { static float f() { return B[0]; } };"
        " template <class T> float g() { return T::f(); }",
        "O[0] = g<Q>();",
        "B",
    ),
    (
        "template <int N> float f(float x) { return f<N - 1>(0) + x; }"
        " template <> float f<0>(float x) { return A[0]; }",
        "O[0] = f<2>(B[0]);",
        "AB",
    ),
    (
        "template <class T> float f(T x) { return A[0]; }"
        " template <> float f<uint>(uint x) { return B[0]; }",
        "O[0] = f(tid.x);",
        "B",
    ),
    (
        "struct S { template <int N> float f() { return N ? A[0] : B[0]; } };",
        "S s; O[0] = s.f<0>();",
        "B",
    ),
    (
        TRAITS + "template <class T> float f(Buffer<T> b) { return Traits<T>::raw ? B[0] : b[0]; }",
        "O[0] = f(A);",
        "A",
    ),
]
CASES = [*CONSTANTS, *PARTS, *OVERLOADS, *TEMPLATES]


def source_of(declarations, body):
    return compute(f"{BUFFERS}\n{declarations}", body)


@pytest.mark.parametrize(("declarations", "body", "reached"), CASES)
def test_what_is_reached(declarations, body, reached):
    trace = outline(source_of(declarations, body), f"--compiler dxc {FLAGS}")
    assert used(trace) == [*reached, "O"]
    assert not trace.program.hlsl.unread


class WrittenCase:
    """A case of this file, in the form that the generated cases have."""

    def __init__(self, number):
        self.number = number

    def __str__(self):
        return f"case{self.number}"

    def generate(self):
        return source_of(*CASES[self.number][:2]), FLAGS


def test_the_real_dxc_reaches_the_same(dxc):
    if (dxc_version(dxc) or (0, 0)) < (1, 9):
        pytest.skip("needs DXC 1.9 or later")
    answers = dxc_answers(dxc, [WrittenCase(number) for number in range(len(CASES))])
    for case, answer in answers.items():
        names = [place.split()[0] for place in answer.split(", ")]
        assert names == [*CASES[case.number][2], "O"], (CASES[case.number], answer)


def test_an_overload_that_may_be_the_intrinsic_counts_both():
    source = source_of("float abs(int2 v) { return B[0]; }", "O[0] = abs(A[0] + 1);")
    assert used(outline(source, "--compiler dxc")) == ["A", "B", "O"]


def test_before_hlsl_2021_both_sides_run():
    source = source_of(WRITER, "O[0] = A[0] + (false && f());")
    assert used(outline(source, "--compiler dxc -HV 2018")) == ["A", "B", "O"]


def test_a_payload_is_changed_by_the_ray():
    source = f"""{BUFFERS} RaytracingAccelerationStructure Scene; struct Payload {{ uint hit; }};
    [shader("raygeneration")] void main() {{
        Payload payload; payload.hit = 0; RayDesc ray = (RayDesc)0;
        TraceRay(Scene, 0, 1, 0, 0, 0, ray, payload);
        if (payload.hit) O[0] = A[0];
    }}"""
    assert used(outline(source, "--compiler dxc -T lib_6_6")) == ["A", "O", "Scene"]


@pytest.mark.parametrize(
    ("declarations", "length", "count"),
    [
        ("", "1 < 2 ? 3 : 5", 3),
        ("", "1 > 2 ? 3 : 5", 5),
        ("", "(int)2.9", 2),
        ("", "uint(8 * 0.5f)", 4),
        ("", "3 - 5 + 4", 2),
        ("", "~0u >> 29", 7),
        ("", "sizeof(float4) / sizeof(half)", 4),
        ("struct S { float3x3 m; uint n[3]; }; static S s;", "sizeof(S) / sizeof(s.n)", 4),
        ("enum E { FIRST = -1, SECOND, THIRD, COUNT };", "COUNT", 2),
        (
            "template <uint N> struct Twice { static const uint value = 2 * N; };",
            "Twice<3>::value",
            6,
        ),
    ],
)
def test_the_length_of_an_array(declarations, length, count):
    source = compute(f"{declarations} RWBuffer<float> T[{length}];", "T[tid.x][0] = 1;")
    assert [array.count for array in outline(source, "--compiler dxc").layout()] == [count]


@pytest.mark.parametrize("value", ["M", "Set<N + 1>::M", "N / 0", "-N"])
def test_a_length_that_has_no_value_is_an_error(value):
    declarations = (
        f"template <int N> struct Set {{ static const int M = {value}; Buffer<int> all[M]; }};"
    )
    with pytest.raises(InputError, match="length"):
        outline(compute(f"{declarations} Set<2> s;", ""), "--compiler dxc")


def test_a_negative_count_of_samples_is_accepted():
    source = source_of("Texture2DMS<float, -1> T;", "O[0] = T.Load(tid.xy, 0);")
    assert used(outline(source, "--compiler dxc")) == ["O", "T"]


def test_the_size_of_a_half_follows_the_flag():
    source = compute("RWBuffer<float> T[sizeof(half)];", "T[tid.x][0] = 1;")
    (array,) = outline(source, "--compiler dxc -T cs_6_6 -enable-16bit-types").layout()
    assert array.count == 2


def test_the_length_of_a_member_may_be_a_templates_argument():
    declarations = "template <uint N> struct Set { RWBuffer<float> all[N + 1]; }; Set<2> s;"
    trace = outline(compute(declarations, "s.all[tid.x][0] = 1;"), "--compiler dxc")
    assert used(trace) == ["s.all.0", "s.all.1", "s.all.2"]


@pytest.mark.parametrize(
    ("declarations", "read"),
    [
        (
            "template <class R> struct Heap { static R Get(uint i) { return Take(i); }"
            " static R Take(uint i) { return ResourceDescriptorHeap[i]; } };",
            "Heap<Buffer<int> >::Get(1)[0]",
        ),
        (
            "template <class T> struct Of { using View = Buffer<T>; }; template <class T> T f() {"
            " typename Of<T>::View view = ResourceDescriptorHeap[1]; return view[0]; }",
            "f<int>()",
        ),
        (
            "template <class T> struct H { uint id; }; struct D : H<int> {}; static D d;"
            " template <class T> T f(H<T> h) { Buffer<T> b = ResourceDescriptorHeap[h.id];"
            " return b[0]; }",
            "f(d)",
        ),
    ],
)
def test_a_template_gives_a_descriptor_from_the_heap_its_type(declarations, read):
    trace = outline(source_of(declarations, f"O[0] = {read};"), f"--compiler dxc {FLAGS}")
    assert [lookup.handle.type for lookup in trace.lookups] == ["Buffer<int>"]


@pytest.mark.parametrize(
    ("declaration", "assignment"),
    [
        ("Buffer<float> T = ResourceDescriptorHeap[3];", ""),
        ("Buffer<float> T;", "T = ResourceDescriptorHeap[3];"),
    ],
)
def test_a_global_that_is_taken_from_the_heap_needs_static(declaration, assignment):
    def findings(prefix):
        source = source_of(prefix + declaration, f"{assignment} O[0] = T[0];")
        return check(outline(source, f"--compiler dxc {FLAGS}"))

    (finding,) = findings("")
    assert finding.severity == "warning"
    assert finding.advice == ["declare T as static, without a register or a binding"]
    assert findings("static ") == []


@pytest.mark.parametrize(
    ("declarations", "read", "index"),
    [
        ("#define SLOT 4\n", "Take(SLOT)", "SLOT"),
        ("#define FRAME (frame)\n#define DEPTH Take(FRAME.id + 1)\n", "DEPTH", "frame.id + 1"),
        ("#define TAKE(i) Take(i)\n", "TAKE(frame.id+2)", "frame.id+2"),
        (
            "struct M { uint n; uint Slot() { return frame.id; }"
            " Buffer<float> Get() { return Take(Slot() * 2); } }; static M m;",
            "m.Get()",
            "m.Slot() * 2",
        ),
        (
            "StructuredBuffer<H> All; Buffer<float> f(uint i) { H h = All[i]; return Take(h.id); }",
            "f(tid.x)",
            "h.id",
        ),
        ("Buffer<float> f(H given) { H h = given; return Take(h.id); }", "f(frame)", "frame.id"),
    ],
)
def test_an_index_is_spelled_in_the_callers_terms(declarations, read, index):
    wrapper = """struct H { uint id; }; ConstantBuffer<H> frame;
    Buffer<float> Take(uint i) { return ResourceDescriptorHeap[i]; }\n"""
    trace = outline(
        source_of(wrapper + declarations, f"O[0] = {read}[0];"), f"--compiler dxc {FLAGS}"
    )
    assert [lookup.index for lookup in trace.lookups] == [index]
