"""A mistake that may hide a resource or a use gets a warning, and valid code gets none."""

import pytest
from hlsl import compute, outline, used

from bindscope import InputError, check

DECLARED = """Texture2D Albedo; SamplerState Linear; RWBuffer<float4> Out; cbuffer C { float4 Tint; }
struct Material { Texture2D image; float4 Shade() { return Tint; } }; RWStructuredBuffer<int> List;
float4 Fetch(uint2 at) { return Albedo[at]; }"""


def findings(body, helpers="", flags="-spirv"):
    return check(outline(compute(f"{DECLARED} {helpers}", body), flags))


@pytest.mark.parametrize(
    ("helpers", "body", "summary", "meant"),
    [
        ("", "Out[0] = Albdo.SampleLevel(Linear, 0, 0) + Albdo[tid.xy];", "Albdo is not declared", "Albedo"),
        ("", "Out[0] = Albedo.SampleLevel(Liner, 0, 0);", "Liner is not declared", "Linear"),
        ("", "Out[0] = Tnit;", "Tnit is not declared", "Tint"),
        ("", "Out[0] = Fetc(tid.xy);", "Fetc is not declared", "Fetch"),
        ("float4 f(float x) { return x * Tnit; }", "Out[0] = f(tid.x);", "Tnit is not declared", "Tint"),
        ("static float4 copy = Tnit;", "Out[0] = copy;", "Tnit is not declared", "Tint"),
        ("namespace N { float Gain; }", "Out[0] = N::Gan;", "N::Gan is not declared", "Gain"),
        ("Materal M;", "", "Materal is not declared", "Material"),
        ("Material M;", "Out[0] = M.imge[tid.xy];", "Material has no member imge", "image"),
        ("Material M;", "Out[0] = M.Shad();", "Material has no member Shad", "Shade"),
        ('[patchconstantfunc("Fetc")]', "", "the patch constant function Fetc is not declared", "Fetch"),
        ("Textur2D Other;", "", "Textur2D is not declared", None),
        ("", "List.IncrementCountr();", "this resource has no method IncrementCountr", None),
        ("", "if (SHADOWS) Out[0] = 1;", "SHADOWS is not declared", None),
        ("", "float4 x = Tint * ; Out[0] = x;", "this statement is not understood: expected an expression, found ';'", None),
        ("", "Out[0] = 1 Out[1] = 2;", "this statement is not understood: expected ';', found 'Out'", None),
    ],
)  # fmt: skip
def test_a_mistake_is_one_warning(helpers, body, summary, meant):
    (finding,) = findings(body, helpers)
    assert (finding.code, finding.severity, finding.summary) == ("unread-code", "warning", summary)
    assert (finding.fix == f"write {meant}, if that is meant") == bool(meant)


@pytest.mark.parametrize(
    ("body", "after"),
    [
        ("float4 x = Fetch(tid.xy)\nOut[0] = x;", ")"),
        ("if (tid.x) Out[0] = 1\nelse Out[0] = Fetch(0);", "1"),
        ("for (;;) { Out[0] = Fetch(0); break }", "break"),
    ],
)
def test_a_missing_semicolon_is_named_and_read_past(body, after):
    trace = outline(compute(DECLARED, body), "-spirv")
    (finding,) = check(trace)
    assert (finding.summary, finding.locations[0].line) == (f"a ';' is missing after '{after}'", 6)
    assert used(trace) == ["Albedo", "Out"]


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ("Texture2D T : register(t0)\nSamplerState S;", "a ';' is missing after ')'"),
        ("struct S { float x; }\nTexture2D T;", "a ';' is missing after '}'"),
        ("struct S { float x; }\ncbuffer C { S s; }", "a ';' is missing after '}'"),
        ("cbuffer C { float x }", "a ';' is missing after 'x'"),
        ("Texture2D T : regster(t3);", "expected register or packoffset, found 'regster'"),
    ],
)
def test_a_mistake_in_a_declaration_is_an_error_on_its_own_line(declared, message):
    with pytest.raises(InputError) as raised:
        outline(compute(declared, ""))
    assert (raised.value.line, raised.value.message) == (1, message)


@pytest.mark.parametrize(
    ("helpers", "body"),
    [
        ("", "if (int n = tid.x) Out[n] = 1; while (int n = List[0]--) Out[n] = 1;"),
        ("", "RayDesc ray = (RayDesc)0; RayQuery<RAY_FLAG_NONE> q = RayQuery<0>(); q.Proceed();"),
        ("", "Out[0] = vk::RawBufferLoad<vk::BufferPointer<Material> >(0).Get().Shade();"),
        ("", "float precise = 1, sample = precise; Out[0] = sample; Barrier(UAV_MEMORY, GROUP_SYNC);"),
        ("template <class T> using Same = T;", "Same<float> x = 1; Out[0] = x;"),
        ("template <class, class> static const bool is = false;", "Out[0] = is<int, bool>;"),
        ("template <class T> float f(T t) { return t.x + T::y + T::g(); }", "Out[0] = f(Tint);"),
        ("struct D : Material {}; D M;", "Out[0] = M.Shade() + M.image[tid.xy];"),
        ("using namespace dx;", "HitObject hit = HitObject::MakeNop(); MaybeReorderThread(hit);"),
        ("float4 Idle() { return Nowhere; }", ""),
    ],
)  # fmt: skip
def test_what_can_hide_nothing_is_no_finding(helpers, body):
    assert findings(body, helpers) == []


def test_a_constant_buffer_has_the_methods_of_its_struct():
    declared = "struct S { float x; float4 Get() { return x * Tint; } }; ConstantBuffer<S> B;"
    trace = outline(compute(DECLARED + declared, "Out[0] = B.Get();"), "-spirv")
    assert (used(trace), check(trace)) == (["B", "C", "Out"], [])


def test_strict_fails(run, tmp_path):
    path = tmp_path / "a.hlsl"
    path.write_text(compute(DECLARED, "Out[0] = Albdo[tid.xy];"))
    assert [run("check", path, "-spirv", *more)[0] for more in ([], ["--strict"])] == [0, 1]


@pytest.mark.parametrize("flags", ["", "-spirv", "--compiler dxc -T cs_6_6"])
@pytest.mark.parametrize(
    ("heap", "type", "right"),
    [("Resource", "SamplerState", "Sampler"), ("Sampler", "Texture2D", "Resource")],
)
def test_a_descriptor_from_the_wrong_heap(flags, heap, type, right):
    body = (
        f"Texture2D t = {heap}DescriptorHeap[0];\nSamplerState s = {heap}DescriptorHeap[1];\n"
        "Out[0] = t.SampleLevel(s, 0, 0);"
    )
    (finding,) = [finding for finding in findings(body, "", flags) if finding.severity != "note"]
    assert (finding.code, finding.summary) == ("wrong-heap", f"a {type} is taken from {heap}DescriptorHeap")  # fmt: skip
    assert finding.fix == f"take it from {right}DescriptorHeap, with its index in that heap"
    assert type in finding.locations[0].span.text and len(finding.resources) == 1


def test_a_heap_chooses_among_overloads():
    helpers = "float4 f(Texture2D t) { return t[uint2(0, 0)]; } float4 f(SamplerState s) { return Albedo.SampleLevel(s, 0, 0); }"
    assert findings("Out[0] = f(SamplerDescriptorHeap[0]);", helpers) == []


def test_a_function_is_not_suggested_for_a_variable():
    (finding,) = findings("Out[0] = Fetc;")
    assert finding.advice == ["correct the name, or pass the -D and -I that the compiler is given"]
