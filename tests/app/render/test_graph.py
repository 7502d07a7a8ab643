"""The def-use pane: what it says of real IR, and that it fits."""

import re
from pathlib import Path

import networkx as nx
import pytest
from hlsl import outline

from bindscope import legalize, load
from bindscope.app.render.ir_text import terse
from bindscope.app.render.panes.graph import graph
from bindscope.app.render.reports.graph import graph_text
from bindscope.app.render.rows import plain, width_of
from bindscope.app.render.view import View
from bindscope.app.tui.arrangement import PaneNeeds, arrange
from bindscope.compiler.dataflow.node import Op
from bindscope.compiler.graph.folds import fold
from bindscope.compiler.graph.picture import Pictures
from bindscope.compiler.graph.slices import Weight, slice_around, weight_of

from modules import RW, SAMPLES, Shader, sample
from screen import LARGE, opened

SHADERS = Path(__file__).parents[2] / "shaders"
IMAGE = 'target("spirv.Image", float, 1, 2, 0, 0, 1, 0)'
SAMPLER = 'target("spirv.Sampler")'
AS_CLANG_WRITES = f"""
target triple = "spirv1.6-unknown-vulkan1.3-pixel"
@.str = constant [4 x i8] c"Day\\00"
@.str.1 = constant [6 x i8] c"Night\\00"
@.str.2 = constant [5 x i8] c"Wrap\\00"
@TEXCOORD0 = external addrspace(7) global <2 x float>
@SV_Target0 = external addrspace(8) global <4 x float>
define void @_Z5shadev({IMAGE} %sky) {{
  %1 = call {SAMPLER} @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr @.str.2)
  %2 = load <2 x float>, ptr addrspace(7) @TEXCOORD0
  %mul = fmul fast <2 x float> %2, splat (float 5.000000e-01)
  %3 = call <4 x float> @llvm.spv.resource.sample.v4f32({IMAGE} %sky, {SAMPLER} %1, <2 x float> %mul, <2 x i32> zeroinitializer)
  %4 = shufflevector <4 x float> %3, <4 x float> poison, <4 x i32> <i32 2, i32 1, i32 0, i32 3>
  %add = fadd <4 x float> %4, %3
  %5 = call <4 x float> @llvm.spv.saturate.v4f32(<4 x float> %add)
  %6 = fmul <4 x float> %5, %5
  %7 = fmul <4 x float> %6, %add
  store <4 x float> %7, ptr addrspace(8) @SV_Target0
  ret void
}}
define void @main() #0 {{
  %1 = call {IMAGE} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @.str)
  call void @_Z5shadev({IMAGE} %1)
  %2 = call {IMAGE} @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @.str.1)
  call void @_Z5shadev({IMAGE} %2)
  ret void
}}
attributes #0 = {{ "hlsl.shader"="pixel" }}
"""


def lines(view, width=120):
    return [" ".join(plain(row.fragments).split()) for row in graph(view, width).rows]


def unfolded(dataflow, nodes):
    return Pictures(fold(dataflow, nodes, set(nodes)), None).at(0)


def words(view, width=120):
    return [line.lstrip("●│├┤┼┴╰╯─ ") for line in lines(view, width)]


def test_clangs_ir_is_told_in_the_words_of_hlsl():
    assert words(View(legalize(AS_CLANG_WRITES), 0)) == [
        "main() pixel shader",
        "Day handlefrombinding(0:0) Texture2D",
        "shade(Day)",
        "Night handlefrombinding(0:1) Texture2D",
        "shade(Night)",
        "shade()",
        "sky parameter",
        "Wrap handlefrombinding(0:2) SamplerState",
        "TEXCOORD0 input",
        "Day.sample sky.Sample(Wrap, TEXCOORD0 * 0.5) reads Day, Night and Wrap",
        "result ▸ 5 operations: saturate",
        "SV_Target0 = result output",
    ]


async def test_a_fold_opens_and_closes_and_x_shows_the_ir(tmp_path):
    (tmp_path / "a.ll").write_text(AS_CLANG_WRITES)
    async with opened(tmp_path / "a.ll", size=LARGE) as user:
        await user.click("5 operations", times=2)
        assert "▾ Day.sample.zyxw" in user.pane("graph")
        await user.press("up enter")
        assert "▸ 5 operations" in user.pane("graph")
        await user.press("x")
        assert "%4 shufflevector" in user.pane("graph")


@pytest.mark.parametrize("path", sorted(SHADERS.glob("*.hlsl")), ids=lambda path: path.stem)
def test_compiled_shaders_fold_without_a_false_or_a_lost_path(clang, path):
    trace = load(path)
    text = "\n".join(lines(View(trace, 0)))
    assert not re.search(r"%\w|shufflevector|extractelement|fadd|fmul|getpointer", text)
    dataflow = trace.graph
    nodes = slice_around(dataflow, dataflow.handles, 8)
    whole, folding = unfolded(dataflow, nodes), fold(dataflow, nodes)
    picture = Pictures(folding, None).at(0)
    landmarks = {node for node in whole if weight_of(node) is Weight.LANDMARK}
    assert len(picture) < len(whole)
    for node in landmarks:
        drawn = folding.drawn_as[node]
        reached = {folding.drawn_as[user] for user in nx.descendants(whole, node) & landmarks}
        assert reached - {drawn} <= nx.descendants(picture, drawn) & landmarks
    for drawn in landmarks.intersection(picture):
        below = set().union(*(nx.descendants(whole, node) for node in folding.members[drawn]))
        reached = {folding.drawn_as[user] for user in below & landmarks}
        assert nx.descendants(picture, drawn) & landmarks <= reached


def test_an_offset_is_named_after_its_field(clang):
    material, particles = (
        "\n".join(lines(View(load(SHADERS / name), 0)))
        for name in ("material.ps.hlsl", "particles.cs.hlsl")
    )
    assert "▸ sun.direction, sun.color, sun.exposure line 37 · reads sun" in material
    assert "albedos[NonUniformResourceIndex((uint)round(layer))].Sample(trilinear, uv)" in material
    assert "next.Append(p) line 33 · writes next" in particles
    assert "byte" not in material + particles


def test_an_outline_is_quoted_from_its_source(run, tmp_path):
    (tmp_path / "a.frag").write_text(
        "Texture2D Sky : register(t3, space1);\n"
        "SamplerState Wrap : register(s0);\n"
        "cbuffer Frame : register(b0) { float gain; };\n"
        "float4 main(float2 uv : TEXCOORD0) : SV_Target {\n"
        "  float4 both = Sky.Sample( Wrap, uv ) + Sky.Sample(Wrap, uv.yx); // twice\n"
        "  if (both.a < 0.5) discard;\n"
        "  return both * gain;\n"
        "}\n"
    )
    text = " ".join(run("graph", tmp_path / "a.frag", "--compiler", "dxc")[1].split())
    for row in (
        "Sky handlefrombinding(t3 space1)",
        "● Sky.Sample( Wrap, uv ) line 5 · reads Sky and Wrap",
        "│ Sky.Sample(Wrap, uv.yx) line 5",
        "if (both.a < 0.5) line 6",
        "gain line 7 · reads Frame",
    ):
        assert row in text
    assert "compute" not in text


def pane_widths():
    needs = PaneNeeds("graph", ["steps", "graph", "ir"], [], None, lambda *_: 9)
    screens = ((width, needs._replace(wide=width >= 120)) for width in range(80, 201))
    return sorted({arrange(width, 40, asked)["graph"].width - 4 for width, asked in screens})


@pytest.mark.parametrize("name", SAMPLES)
def test_what_a_step_changed_is_never_cut_off(name):
    for trace in sample(name):
        code = trace.code
        for step in range(len(trace.steps) + 1):
            calls = [
                version
                for edit in code.edits(step)
                if edit.id in code.shader.handles
                for version in (edit.old, edit.new)
                if version
            ]
            changed = [
                re.sub(r"%[\w.]+.*", "", plain(terse(text, code)[1])).replace(" ", "")
                for text in calls
            ]
            for width in pane_widths():
                rows = graph(View(trace, step), width).rows
                text = "".join(plain(row.fragments) for row in rows)
                assert max(width_of([(plain(row.fragments).rstrip(), "")]) for row in rows) <= width
                assert "…" not in text
                joined = re.sub("[ │]", "", text)
                assert all(call in joined for call in changed), (step, width)


def test_one_graph_unless_an_edge_changes_and_two_as_they_fit():
    (counters,), (heaps,) = sample("counters"), sample("heap-counters")
    rewritten, reserved = lines(View(counters, 4), 200), lines(View(counters, 1), 200)
    assert "~ ├─● Survivors.counter counterhandlefrombinding(0:3) line 9 · counter" in rewritten
    assert "│ │ was counterhandlefromimplicitbinding(ID 1)" in rewritten
    assert any(line.startswith("› ● Alive ") for line in reserved)
    assert "┊" not in "".join(rewritten + reserved)
    assert all("┊" in line for line in lines(View(heaps, 7), 156))
    stacked = lines(View(heaps, 7), 76)
    assert [line.strip("┈ ") for line in stacked if line.startswith("┈")] == ["before", "after"]


async def test_a_binary_has_a_graph_on_screen(glsl, run):
    source = """layout(binding=0) uniform texture2D sheets[4]; layout(binding=1) uniform sampler wrap;
        layout(binding=2) uniform Frame { float gain; vec4 tints[3]; } frame;
        layout(location=1) flat in int sheet; layout(location=0) out vec4 color;
        void main() { color = texture(sampler2D(sheets[sheet], wrap), vec2(0)) * frame.tints[sheet]; }"""
    path = glsl("frag", source).file
    assert "frame.tints[sheet]" in run("graph", path)[1]
    async with opened(path, size=LARGE) as user:
        await user.press("f enter")
        assert "main() pixel shader" in user.pane("graph")
        assert re.search(r"\* [│├─● ]+sheets\[sheet\] 0:0", user.pane("graph"))
        assert re.search(
            r"texture\(sampler\(sheets\[sheet\], wrap.*reads sheets\[sheet\] and wrap",
            user.pane("graph"),
        )
        await user.press("x")
        assert "OpImageSampleImplicitLod" in user.pane("graph")


def test_a_binarys_variables_do_not_hide_where_a_value_goes(glsl):
    source = """layout(binding=0) uniform sampler2D sheets[4]; layout(binding=1) uniform sampler2D sky;
        layout(location=0) flat in int count; layout(location=0) out vec4 color;
        void main() {
            vec4 sum = texture(sky, vec2(0));
            for (int i = 0; i < count; i++) sum.rg += texture(sheets[nonuniformEXT(i)], vec2(0)).ba;
            color = sqrt(sum);
        }"""
    trace = glsl("frag", source)
    handles = trace.graph.handles
    whole = unfolded(trace.graph, slice_around(trace.graph, handles, 8))
    [output] = [node for node in whole if node.op is Op.OUTPUT]
    assert [output in nx.descendants(whole, handle) for handle in handles] == [True, True]
    told = "\n".join(plain(row.fragments) for row in graph_text(trace, 0, exact=False))
    assert "texture(sheets[i], " in told and "sqrt" in told and "color = result" in told


@pytest.mark.parametrize("flags", ["-T ps_6_6 --triple dxil", "-T ps_6_0 --triple dxil"])
def test_an_outline_has_a_graph_at_each_step_of_directxs_lowering(flags):
    source = """Texture2D Sky; SamplerState Wrap;
        float4 main(float2 uv : TEXCOORD) : SV_Target { return Sky.Sample(Wrap, uv); }"""
    trace = outline(source, flags)
    for step in range(len(trace.steps) + 1):
        told = "\n".join(plain(row.fragments) for row in graph_text(trace, step, exact=False))
        assert "Sky.Sample(Wrap, uv)" in told
    assert "createHandle" in told


def test_an_access_behind_a_long_chain_of_selects_names_some_resources_and_says_so():
    module = Shader()
    chosen = module.explicit("R0", 0, 0)
    for n in range(1, 30):
        other = module.typed(module.explicit(f"R{n}", 0, n))
        chosen = module.value(f"select i1 true, {other}, {module.typed(chosen)}", RW)
        module.write(chosen)
    rows = [plain(row.fragments) for row in graph_text(legalize(module.text), 0, exact=False)]
    remarks = [row.partition("writes ")[2] for row in rows if "writes " in row]
    assert remarks[1] == "R2, R1 and R0"
    assert remarks[-1] == "R29, R28, R27, R26, R25, R24, R23, R22 and more"


def test_a_binarys_conditions_and_parameters_read_as_what_they_are(glsl):
    source = """layout(binding=0) uniform U { float a, b; } u; layout(location=0) out vec4 color;
        bool inside(float low) { return u.a > low && u.b < 1.0; }
        void main() { color = vec4(inside(0.5)); }"""
    told = "\n".join(
        plain(row.fragments) for row in graph_text(glsl("frag", source), 0, exact=False)
    )
    assert "u.a > 0.5" in told
    assert "one of" in told and " or " not in told
