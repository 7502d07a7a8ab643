"""GLSL and Slang through their compilers, debug information, and languages that are not read."""

import json
import subprocess
from pathlib import Path

import pytest

from bindscope import InputError, check, load
from bindscope.compiler.graph.explain import why_number
from bindscope.compiler.tools.dxc import dxc_version

from screen import LARGE, opened

FRAME = "layout(set = 0, binding = 0) uniform Frame { vec4 tint; } frame;\n"
LIT = """#version 460
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
layout(set = 0, binding = 1) uniform sampler2D albedo[8];
layout(std430, /* binding = 7 */ binding = 0) buffer Stats {
    uint hits;
};
layout(location = 0) flat in uint material;
layout(location = 0) out vec4 color;
vec4 fetch(float scale, uint id) { return scale * texture(albedo[id], vec2(0)); }
void main() {
    atomicAdd(hits, 1);
    color = /* é */ frame.tint * texture(albedo[2], vec2(0)) * texture(albedo[material + 1], vec2(0));
    color += fetch(0.5, material);
}
"""
SLANG = """struct Material { Texture2D<float4> albedo; SamplerState wrap; float4 tint; };
ParameterBlock<Material> material;
[[vk::binding(0, 0)]] StructuredBuffer<float4> Weights;
[[vk::binding(0, 0)]] RWTexture2D<float4> Target;
Texture2D<float4> Sheets[4];
[shader("compute")] [numthreads(8, 8, 1)]
void main(uint2 at : SV_DispatchThreadID) {
    Target[at] = Weights[0] * material.tint * material.albedo.SampleLevel(material.wrap, at, 0)
        * Sheets[at.x & 3].Load(0);
}
"""


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def lit(glslang, monkeypatch):
    monkeypatch.setenv("BINDSCOPE_GLSLANG", glslang)
    write({"lit.frag": LIT, "frame.glsl": FRAME})
    return "lit.frag"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def declared(trace):
    spans = {resource.label: trace.program.span(resource.id) for resource in trace.layout()}
    return {label: (span.file, span.line, span.quote) for label, span in spans.items()}


def indices(trace):
    return [(lookup.index, lookup.span.line, [call.function for call in lookup.via]) for lookup in trace.lookups]  # fmt: skip


def faults(*files):
    return [finding.code for finding in check(*map(load, files)) if finding.is_fault]


def apply_patch(run, git, *arguments):
    status, patch, left = run("check", *arguments, "--patch")
    assert status == 1
    subprocess.run([git, "apply", "-"], input=patch.encode(), check=True)
    return left


DECLARED = {
    "frame": ("frame.glsl", 1, "frame"),
    "albedo": ("lit.frag", 4, "albedo"),
    "Stats": ("lit.frag", 5, "Stats"),
}
INDICES = [("2", 13, []), ("material + 1", 13, []), ("material", 14, ["fetch"])]


@pytest.mark.parametrize("flags", [["-g"], ["-gVS"], ["-g", "--target-env", "vulkan1.3"]])
def test_a_binary_is_read_with_its_embedded_source_alone(lit, glslang, flags):
    subprocess.run([glslang, "-V", *flags, lit, "-o", "a.spv"], check=True)
    write({"lit.frag": "changed", "frame.glsl": "changed"})
    trace = load("a.spv")
    assert (declared(trace), indices(trace)) == (DECLARED, INDICES)
    assert trace.program.sources == {"lit.frag": LIT, "frame.glsl": FRAME}
    assert trace.program.inputs == ["a.spv"]


def test_a_location_keeps_the_binary_and_gains_the_source(lit, glslang, run):
    subprocess.run([glslang, "-V", "--quiet", "-gVS", lit, "-o", "a.spv"], check=True)
    findings = json.loads(run("check", "a.spv", "--format", "json")[1])["findings"]
    location = findings[0]["locations"][0]
    assert (location["file"], location["line"]) == ("a.spv", None)
    assert [location["source"][key] for key in ("file", "line", "column")] == ["frame.glsl", 1, 59]
    result = json.loads(run("check", "a.spv", "--format", "sarif")[1])["runs"][0]["results"][0]
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startColumn"]) == ("frame.glsl", 59)
    assert "a.spv is a binary; for a patch, check its source" in run("check", "a.spv", "--patch")[2]


def test_lines_without_text_are_shown_without_a_quote(lit, glslang, run):
    subprocess.run([glslang, "-V", "-gV", lit, "-o", "a.spv"], check=True)
    assert declared(load("a.spv"))["albedo"] == ("lit.frag", 4, "")
    assert "--> frame.glsl:1 (in a.spv)" in run("check", "a.spv")[1]


def test_a_text_that_needs_several_instructions_is_joined(lit, glslang):
    write({lit: LIT + "// é\n" * 60_000})
    for flag in ("-g", "-gVS"):
        subprocess.run([glslang, "-V", flag, lit, "-o", "a.spv"], check=True)
        assert load("a.spv").program.sources[lit] == Path(lit).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("flag", "index"),
    [("-Zi", ("id", 2, [])), ("-fspv-debug=vulkan-with-source", ("slot", 5, ["Fetch"]))],
)
def test_the_debug_information_of_dxc(dxc, flag, index):
    write({"a.hlsl": """Texture2D<float4> Tex[8];
        float4 Fetch(uint id) { return Tex[id].Load(0); }
        cbuffer Frame { float4 tint; };
        float4 main(nointerpolation uint slot : S) : SV_Target {
            return tint * Fetch(slot); }"""})  # fmt: skip
    if (dxc_version(dxc) or (0, 0)) <= (1, 6):
        pytest.skip("this dxc is too old to embed the source")
    subprocess.run([dxc, "-spirv", "-T", "ps_6_0", flag, "a.hlsl", "-Fo", "a.spv"], check=True)
    trace = load("a.spv")
    assert declared(trace) == {"Tex": ("a.hlsl", 1, "Tex"), "Frame": ("a.hlsl", 3, "Frame")}
    assert indices(trace) == [index]


@pytest.mark.parametrize("compiler", ["glslang", "glslc"])
def test_glsl_opens_through_either_compiler(lit, compiler, request, monkeypatch):
    monkeypatch.setenv("BINDSCOPE_GLSLANG", request.getfixturevalue(compiler))
    trace = load(lit)
    assert (declared(trace), indices(trace)) == (DECLARED, INDICES)
    assert trace.program.inputs == ["lit.frag", "frame.glsl"]
    assert {resource.label: resource.line for resource in trace.layout()}["frame"] == 3
    write({"frame.glsl": "\nvec4 broken = nothing;\n"})
    with pytest.raises(InputError, match=f"{compiler} cannot compile it: 'nothing'") as error:
        load(lit)
    assert (error.value.file, error.value.line) == ("frame.glsl", 2)


@pytest.mark.parametrize("compiler", ["glslang", "glslc"])
def test_macros_and_include_folders_choose_the_declaration(compiler, request, monkeypatch):
    monkeypatch.setenv("BINDSCOPE_GLSLANG", request.getfixturevalue(compiler))
    write({"my headers/slot.h": "#define SLOT 5\n", "a_cs.glsl": """#version 450
        #include <slot.h>
        #ifdef WIDE
        layout(binding = 4) buffer Data { uvec2 n; } data;
        #else
        layout(binding = 3) buffer Data { uint n; } data;
        #endif
        void main() { data.n++; }"""})  # fmt: skip
    for defines, binding, line in (["-DWIDE"], 4, 4), ([], 3, 6):
        trace = load("a_cs.glsl", flags=[*defines, "-I", "my headers"])
        assert [(resource.binding, resource.line) for resource in trace.layout()] == [
            (binding, line)
        ]
        assert trace.program.headers == ["my headers/slot.h"]


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_glsl_collision_goes_from_finding_to_patch_to_a_clean_check(lit, run, git, glslang, start, newline):  # fmt: skip
    write({lit: start + LIT.replace("\n", newline)})
    assert faults(lit) == ["type-collision", "missing-nonuniform", "missing-nonuniform"]
    assert apply_patch(run, git, lit) == ""
    patched = Path(lit).read_bytes().decode()
    assert f"460{newline}#extension GL_EXT_nonuniform_qualifier : require{newline}" in patched
    assert "layout(std430, /* binding = 7 */ set = 0, binding = 2) buffer" in patched
    assert "albedo[nonuniformEXT(material + 1)]" in patched and "albedo[2]" in patched
    assert faults(lit) == []
    write({lit: patched.removeprefix("\ufeff")})
    subprocess.run([glslang, "-V", lit, "-o", "a.spv"], check=True)
    assert faults("a.spv") == []


def test_a_lookup_in_a_descriptor_heap_is_quoted(lit):
    write({"a.comp": """#version 460
        #extension GL_EXT_descriptor_heap : require
        #extension GL_EXT_nonuniform_qualifier : require
        layout(descriptor_heap) buffer Out { uint n; } outs[];
        layout(push_constant) uniform P { uint from, to; };
        void main() { outs[to + 1].n = outs[from].n; }"""})  # fmt: skip
    assert sorted(indices(load("a.comp"))) == [("from", 6, []), ("to + 1", 6, [])]


def test_a_header_that_two_stages_share_is_patched_once(lit, run, git):
    header = FRAME + "layout(set = 0, binding = 0) uniform sampler2D noise;\n"
    body = (
        '#version 450\n#include "frame.glsl"\n{} = frame.tint * textureLod(noise, vec2(0), 0); }}'
    )
    write({
        "frame.glsl": header,
        "a.vert": body.format("void main() { gl_Position"),
        "a.frag": body.format("layout(location = 0) out vec4 color; void main() { color"),
    })  # fmt: skip
    assert apply_patch(run, git, "a.vert", "a.frag") == ""
    assert faults("a.vert", "a.frag") == []


def test_what_a_macro_writes_is_left_with_the_reason(lit, run):
    write({"a.frag": """#version 450
        #define AT(n) layout(binding = n)
        #define SHEET(n) sheets[n]
        AT(0) uniform Frame { vec4 tint; } frame;
        AT(0) uniform sampler2D sheets[4];
        layout(location = 0) flat in int sheet; layout(location = 0) out vec4 color;
        void main() { color = frame.tint * texture(SHEET(sheet), vec2(0)); }"""})  # fmt: skip
    _, patch, left = run("check", "a.frag", "--patch")
    assert (patch, left.count("not patched"), left.count("a macro")) == ("", 2, 2)
    trace = load("a.frag")
    assert "unless a macro there gives one" in why_number(trace, trace.layout()[0])


@pytest.mark.parametrize(("binding", "is_patched"), [("0", True), ("SLOT", False)])
def test_a_named_set_stays_and_a_named_binding_is_not_replaced(lit, run, binding, is_patched):
    write({"a.comp": f"""#version 450
        #define SET 1
        const int SLOT = 0;
        layout(set = SET, binding = {binding}) uniform Frame {{ uint step; }};
        layout(set = SET, binding = {binding}) buffer Total {{ uint total; }};
        void main() {{ total += step; }}"""})  # fmt: skip
    _, patch, left = run("check", "a.comp", "--patch")
    assert ("+        layout(set = SET, binding = 1)" in patch) == is_patched
    assert ("a macro or a constant gives the binding" in left) != is_patched


def test_words_of_other_languages_do_not_hide_a_shader(lit):
    body = "struct VkDrawIndirectCommand { uint n; };\nVkDrawIndirectCommand draw; uint target;\n"
    main = "void main() {\ntarget = 1;\n}"
    write(
        {"a.comp": f"#version 450\n{body}{main}", "b.comp": f"{body}[numthreads(1, 1, 1)] {main}"}
    )
    assert load("a.comp").program.language.name == "GLSL"
    assert load("b.comp", compiler="dxc").program.language.name == "HLSL"


def test_embedded_text_cannot_steer_the_terminal(lit, glslang, run):
    write({"frame.glsl": FRAME.replace(";\n", "; // \x1b]0;title\x07 [red]\n")})
    subprocess.run([glslang, "-V", "--quiet", "-gVS", lit, "-o", "a.spv"], check=True)
    out = run("check", "a.spv")[1]
    assert "[red]" in out and "\x1b" not in out


async def test_the_screen_shows_saves_and_reloads_glsl(lit):
    async with opened(lit, size=LARGE) as user:
        await user.sees("type-collision")
        await user.press("a s")
        await user.sees("Save the edits as a patch")
        await user.press("enter")
        (patch,) = Path().glob("*.patch")
        assert "set = 0, binding = 2" in patch.read_text(encoding="utf-8")
    async with opened(lit, size=LARGE) as user:
        write({"frame.glsl": FRAME.replace("binding = 0", "binding = 9")})
        await user.sees("Reloaded: 1 change")


def test_slang_says_why_each_resource_has_its_number(slangc):
    write({"a.slang": SLANG})
    trace = load("a.slang")
    why = {resource.label: why_number(trace, resource) for resource in trace.layout()}
    assert "asks for its binding with `[[vk::binding(0, 0)]]` (a.slang:3)" in why["Weights"]
    assert "names no binding, so the compiler chose one" in why["Sheets"]
    assert "with 1:1" in why["material.albedo"]
    assert "belongs to the ParameterBlock material (a.slang:2)" in why["material.albedo"]
    assert indices(trace) == [("at.x & 3", 9, [])]


def test_slang_is_patched(slangc, run, git):
    write({"a.slang": SLANG})
    assert faults("a.slang") == ["type-collision", "missing-nonuniform"]
    assert apply_patch(run, git, "a.slang") == ""
    assert "Sheets[NonUniformResourceIndex(at.x & 3)]" in Path("a.slang").read_text()
    assert faults("a.slang") == []


def test_slang_has_its_stages_modules_and_errors(slangc):
    module = "public Sampler2D Sheets[4];\n"
    write({"sheets.slang": module, "a.slang": """import sheets;
        struct V { float4 at : SV_Position; nointerpolation uint sheet; };
        [shader("vertex")] V vs(uint id : SV_VertexID) { return { float4(id), SHEET }; }
        [shader("fragment")] float4 ps(V v) { return Sheets[v.sheet].Sample(v.at.xy); }"""})  # fmt: skip
    trace = load("a.slang", flags=["-DSHEET=2"])
    assert [entry[:2] for entry in trace.program.entries] == [("vs", "vertex"), ("ps", "pixel")]
    assert (trace.program.headers, check(trace)) == (["sheets.slang"], [])
    assert [finding.code for finding in check(load("a.slang", flags=["-DSHEET=id"]))] == ["missing-nonuniform"]  # fmt: skip
    assert [entry.name for entry in load("a.slang", flags=["-DSHEET=2", "-E", "ps"]).program.entries] == ["ps"]  # fmt: skip
    with pytest.raises(InputError, match="slangc cannot compile it: .*SHEET") as error:
        load("a.slang")
    assert (error.value.file, error.value.line) == ("a.slang", 3)
    write({"plain.slang": "void main() {}"})
    for name in ("sheets.slang", "plain.slang"):
        with pytest.raises(InputError, match="slangc finds no entry point"):
            load(name)


def test_glsl_without_a_stage_or_a_main_says_so(lit):
    write({"a.glsl": "#version 450\nvoid main() {}", "a.frag": "#version 450\n"})
    for name, message in {
        "frame.glsl": "has no main; open a shader that includes it",
        "a.glsl": "nothing says which stage",
        "a.frag": "glslang cannot compile it: .*Missing entry point",
    }.items():
        with pytest.raises(InputError, match=message):
            load(name)
    assert load("a.glsl", flags=["-T", "cs_6_0"]).program.entries[0].shader_type == "compute"


@pytest.mark.parametrize(("name", "text", "tool"), [("a.frag", LIT, "glslang"), ("a.slang", SLANG, "slangc")], ids=["glsl", "slang"])  # fmt: skip
def test_without_the_compiler_the_message_says_how_to_get_it(name, text, tool, monkeypatch):
    write({name: text})
    for variable in ("BINDSCOPE_GLSLANG", "BINDSCOPE_SLANGC", "VULKAN_SDK", "PATH"):
        monkeypatch.setenv(variable, "")
    with pytest.raises(InputError, match=f"there is no {tool} on PATH; install .*Vulkan SDK"):
        load(name)


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.wgsl", "struct Clock { time: f32 }", "WGSL"),
        ("a.txt", "@group(0) @binding(1) var<uniform> clock: Clock;", "WGSL"),
        ("a.h", "#include <metal_stdlib>\nfragment float4 f() { return 0; }", "Metal"),
        ("a.shader", 'Shader "Unlit/A" { SubShader { float4 f() : SV_Target; } }', "Unity's ShaderLab"),
        ("a.shader", "shader_type spatial;\nuniform vec4 tint;", "Godot's shading language"),
        ("a.cpp", "#include <vector>\nint main() {}", "C or C++"),
        ("a.mat", "material { name : lit }", "text in a language other than HLSL, GLSL, Slang or LLVM IR"),
        ("a.bin", b"MTLB\1\0\2", "a Metal library"),
        ("a.spv", b"\x89\1\0\xff\r", "a binary of an unknown kind"),
    ],
)  # fmt: skip
def test_another_language_gets_one_plain_message(name, text, kind):
    write({name: text})
    with pytest.raises(InputError) as error:
        load(name)
    assert error.value.message == (
        f"this seems to be {kind}, which bindscope does not read; open the compiled shader (SPIR-V"
        " or DXIL), or record the running application with `bindscope capture`"
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.cpp", "int n = 0;"), ("a.h", "#pragma once\nCD3DX12_ROOT_PARAMETER p; p.InitAsDescriptorTable(1, r);")],
)  # fmt: skip
def test_code_given_as_a_layout_gets_one_plain_message(run, name, text):
    write({name: text})
    status, _, err = run("check", "sample:heap-overlap", "--layout", name)
    assert status == 2
    assert "seems to be C or C++, which bindscope does not read as a layout" in err
