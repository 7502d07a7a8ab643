"""The outline reads declarations and their annotations as the compilers do."""

import pytest
from hlsl import compute, outline, places, used

from bindscope import InputError
from bindscope.compiler.formats.layout import layout_entry


def declared(source, flags="-spirv"):
    return {resource.label: resource for resource in outline(compute(source, ""), flags).layout()}


@pytest.mark.parametrize(
    ("type", "descriptor", "register_class"),
    [
        ("TextureCubeArray<float4>", "SAMPLED_IMAGE", "SRV"),
        ("Texture2DMS<float4, 4>", "SAMPLED_IMAGE", "SRV"),
        ("RWTexture3D<uint>", "STORAGE_IMAGE", "UAV"),
        ("RasterizerOrderedTexture2D<float>", "STORAGE_IMAGE", "UAV"),
        ("RasterizerOrderedByteAddressBuffer", "STORAGE_BUFFER", "UAV"),
        ("Buffer<int2>", "UNIFORM_TEXEL_BUFFER", "SRV"),
        ("RaytracingAccelerationStructure", "ACCELERATION_STRUCTURE_KHR", "SRV"),
        ("SubpassInputMS<float4>", "INPUT_ATTACHMENT", "SRV"),
        ("TextureBuffer<S>", "STORAGE_BUFFER", "SRV"),
        ("ConstantBuffer<S>", "UNIFORM_BUFFER", "CBV"),
        ("sampler", "SAMPLER", "Sampler"),
        ("vk::SampledTexture2D<float4>", "COMBINED_IMAGE_SAMPLER", "SRV"),
    ],
)
def test_resource_types(type, descriptor, register_class):
    source = f"struct S {{ float x; }}; {type} A;"
    assert (declared(source)["A"].descriptor_type, declared(source)["A"].hlsl_type) == (
        descriptor,
        type,
    )
    assert declared(source, "--compiler dxc")["A"].register_class == register_class


def test_typedefs_namespaces_and_lengths():
    resources = declared(
        """static const uint N = 2 * 3;
        enum { M = 4 };
        typedef Texture2D<float> Map;
        using Maps = Map;
        namespace sky { Maps A[N], B[M][2]; }
        Map
          C[];"""
    )
    assert [(resource.label, resource.count, resource.line) for resource in resources.values()] == [
        ("A", 6, 5),
        ("B", 8, 5),
        ("C", 0, 7),
    ]
    assert resources["A"].hlsl_type == "Texture2D<float>[6]"


def test_globals_names_its_variables_and_points_at_the_first():
    source = (
        "static float s;\ngroupshared float g;\nfloat4 tint;\nRWBuffer<float> Out;\nuint count;"
    )
    (row,) = [
        r
        for r in layout_entry(outline(compute(source, "Out[count] = 1;")))["resources"]
        if r["name"] == "$Globals"
    ]
    assert (row["members"], row["line"], row["used"]) == (["tint", "count"], 3, True)


def test_what_vulkan_passes_otherwise_takes_no_binding():
    source = """struct P { float3 a; float b; float2 c; };
    [[vk::push_constant]] P push;
    [[vk::constant_id(0)]] const int level = 1;
    [[vk::shader_record_ext]] ConstantBuffer<P> record;
    RWBuffer<float> Out;"""
    trace = outline(compute(source, "Out[level] = push.b + record.b;"), "-spirv")
    assert places(trace) == {"Out": "0:0"}
    assert [
        (block.name, block.size, block.used) for block in trace.program.hlsl.push_constants
    ] == [("push", 24, True)]


def test_an_unused_resource_is_listed_without_a_place_and_with_the_reason():
    trace = outline(compute("Texture2D Spare : register(t0);\nRWBuffer<float> Out;", "Out[0] = 1;"))
    out, spare = trace.layout()
    assert (out.where, spare.name, spare.binding, spare.used) == ("0:0", "Spare", None, False)
    assert "clang deletes it before the pass" in trace.numbering.summary(spare)


def test_the_members_of_a_struct_count_on_from_its_registers():
    source = "struct M { Texture2D a; SamplerState s; Texture2D b; };\nM G : register(t4) : register(s1); RWBuffer<float> Out;"
    trace = outline(compute(source, "Out[0] = G.b.SampleLevel(G.s, 0, 0).x;"), "--triple dxil")
    assert places(trace) == {"G.b": "t5", "G.s": "s1", "Out": "u0"}


@pytest.mark.parametrize(
    ("name", "source", "type"),
    [
        ("a.hlsl", "float4 main() : SV_Target { return 0; }", "pixel"),
        ("a.hlsl", "struct O { float4 p : SV_POSITION; }; O main() { return (O)0; }", "vertex"),
        ("a.frag", "void main() {}", "pixel"),
        ("SkyPS.hlsl", "void main() {}", "pixel"),
        ("a.hlsl", "[numthreads(1, 1, 1)] void Only() {}", "compute"),
        ("a.hlsl", '[outputtopology("line")] [numthreads(1, 1, 1)] void main() {}', "mesh"),
        ("a.hlsl", '[shader("miss")] void Miss() {}', "miss"),
    ],
)
def test_the_stage_needs_no_flag(name, source, type):
    assert [entry.shader_type for entry in outline(source, name=name).program.entries] == [type]


def test_the_compilers_macros_are_defined():
    source = compute(
        "RWBuffer<float> A, B, C;",
        """#if defined(__spirv__) && __hlsl_dx_compiler
        A[0] = 1;
        #elif __SHADER_TARGET_MINOR == 2 && __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE
        B[0] = 1;
        #else
        #define PASTE(a, b) a##b
        PASTE(, C)[0] = 1;
        #endif""",
    )
    assert [used(outline(source, flags)) for flags in ("-spirv", "-T cs_6_2", "")] == [
        ["A"],
        ["B"],
        ["C"],
    ]


def test_for_directx_a_register_of_another_class_is_refused():
    with pytest.raises(InputError, match="takes a t register, not u0"):
        declared("Texture2D A : register(u0);", "--triple dxil")


@pytest.mark.parametrize(
    "declaration", ["RWTexture2D<float> A : register(t1)", "Texture2D A : register(u1)"]
)
def test_a_register_of_the_wrong_class_is_refused_for_vulkan_too(declaration):
    with pytest.raises(InputError, match=r"which takes a [tu] register, not [tu]1"):
        outline(compute(f"{declaration};", ""), "-spirv")


@pytest.mark.parametrize(
    ("declaration", "place"),
    [("Texture2D T : register(t2[3]);", "t2"), ("Texture2D T : register(s3);", "t3")],
)
def test_registers_that_dxc_reads_in_its_own_way(declaration, place):
    source = compute(f"{declaration} RWBuffer<float4> O;", "O[0] = T[tid.xy];")
    assert places(outline(source, "--compiler dxc"))["T"].split()[0] == place


def test_a_test_that_only_the_compiler_can_answer_is_a_warning():
    source = compute("#if __has_attribute(noinline) || __has_feature(modules)\n#endif", "")
    (unread,) = outline(source).program.hlsl.unread
    assert (unread.span.quote, unread.may_hide) == ("__has_attribute", True)


def test_namesakes_that_llvm_merges_are_not_listed_as_unused():
    declarations = "".join(
        f"namespace {name} {{ RWBuffer<float> O : register(u0); }}\n" for name in "AB"
    )
    trace = outline(compute(declarations, "A::O[0] = 1; B::O[1] = 2;"))
    assert [(resource.where, resource.used) for resource in trace.layout()] == [("0:0", True)]
