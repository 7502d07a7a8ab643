"""Handles, reads and findings are told apart, and named, as the source has them."""

import re

import pytest
from hlsl import compute, outline

from bindscope import check
from bindscope.compiler.dataflow.accesses import accesses_to
from bindscope.compiler.dataflow.node import Op
from bindscope.compiler.graph.explain import why_alive, why_number
from bindscope.compiler.graph.lookup_groups import origin_of
from bindscope.compiler.graph.named import resources_named
from bindscope.compiler.graph.wording import value_name

from modules import sample

FLAGS = ["-spirv", "--compiler dxc", "--outline", "--outline --triple dxil"]


def test_each_member_of_a_struct_in_a_cbuffer_is_a_read_of_its_own():
    declared = "struct S { float a, b, c; }; cbuffer C { S s; }; RWBuffer<float> Out;"
    trace = outline(compute(declared, "Out[0] = s.a;\nOut[1] = s.b;\nOut[2] = s.c;"), "-spirv")
    (buffer,) = resources_named(trace, "C")
    reads = [(node.quote, node.span.line) for node, _ in accesses_to(trace.graph, buffer.id)]
    assert reads == [("s.a", 4), ("s.b", 5), ("s.c", 6)]
    assert "It has 3 reads." in why_alive(trace, buffer)


def test_a_load_inside_an_index_is_not_swapped_with_the_load_around_it():
    declared = "Buffer<uint> Inner, Outer; RWBuffer<uint> Out;"
    trace = outline(compute(declared, "Out[0] = Outer[Inner[tid.x]];"), "-spirv")
    quotes = {
        resource.label: [node.quote for node, _ in accesses_to(trace.graph, resource.id)]
        for resource in trace.resources.values()
    }
    assert (quotes["Inner"], quotes["Outer"]) == (["Inner[tid.x]"], ["Outer[Inner[tid.x]]"])


def test_a_function_without_a_result_has_no_output():
    trace = outline(compute("RWBuffer<uint> Out;", "Out[0] = 1;"), "-spirv")
    assert [node.op for node in trace.graph.nodes if node.has_effect] == [Op.WRITE]


@pytest.mark.parametrize("flags", FLAGS)
def test_someone_who_wrote_hlsl_reads_no_name_from_the_ir(flags):
    program = sample("engine")[0].program
    source = program.hlsl.text.replace('#include "handles.hlsli"', program.sources["handles.hlsli"])
    trace = outline(source, f"-T ps_6_6 {flags}")
    prose = [text for step in trace.steps for text in (step.title, step.reason)]
    for resource in trace.resources.values():
        prose += [resource.label, why_number(trace, resource), why_alive(trace, resource)]
    for finding in check(trace):
        prose += [finding.summary, finding.fix or "", *finding.causes]
        prose += [location.label for location in finding.locations]
    assert [text for text in prose if re.search(r"(?<!\w)%(?!dx\.types)\w", text)] == []


def test_an_array_of_arrays_is_quoted_with_all_its_subscripts():
    declared = "Buffer<uint> Grid[2][3]; RWBuffer<uint> Out;"
    (finding,) = check(outline(compute(declared, "Out[0] = Grid[1][tid.x][0];"), "--compiler dxc"))
    assert finding.summary.startswith("[1][tid.x], an index into Grid")
    assert finding.fix == "write NonUniformResourceIndex(tid.x) in Grid[1][tid.x]"


def test_the_origin_of_an_index_is_followed_through_a_macro():
    declared = """struct Push { uint material; }; ConstantBuffer<Push> push; RWBuffer<uint> Out;
        Buffer<uint> Materials, Maps[];
        #define CURRENT Materials[push.material]"""
    trace = outline(
        compute(declared + "\n", "uint map = CURRENT; Out[0] = Maps[map][0];"), "-spirv"
    )
    (lookup,) = trace.shown_lookups
    origin = [value_name(trace.program, node) for node in origin_of(lookup)]
    assert origin == ["map", "push.material"]


def test_a_heap_view_that_nothing_uses_is_listed_under_dxc():
    body = "Buffer<uint> idle = ResourceDescriptorHeap[0];"
    (view,) = outline(compute("", body), "--compiler dxc -T cs_6_6").layout()
    assert (view.label, view.used) == ("idle", False)


def test_a_subscript_in_a_macro_is_marked_there_and_not_around_the_macro(run, tmp_path):
    declared = "Buffer<uint> Tiles[8]; RWBuffer<uint> Out;\n#define TILE(at) Tiles[at + 1][0]\n"
    source = compute(declared, "Out[0] = TILE(tid.x);")
    (finding,) = check(outline(source, "-spirv"))
    assert (
        finding.fix
        == "in the macro TILE, put NonUniformResourceIndex around what becomes tid.x + 1"
    )
    (tmp_path / "a.hlsl").write_text(source)
    patch = run("check", tmp_path / "a.hlsl", "-spirv", "--patch")[1]
    assert "NonUniformResourceIndex(TILE" not in patch


def test_a_macro_that_is_the_whole_subscript_is_marked_where_it_is_used():
    declared = "Buffer<uint> Tiles[8]; RWBuffer<uint> Out;\n#define SAFE(at) (max(0, at))\n"
    (finding,) = check(outline(compute(declared, "Out[0] = Tiles[SAFE(tid.x)][0];"), "-spirv"))
    assert finding.fix == "write Tiles[NonUniformResourceIndex(SAFE(tid.x))]"


@pytest.mark.parametrize(("written", "warnings"), [("slot", 0), ("vertex", 1)])
def test_a_pixel_input_is_as_uniform_as_what_the_vertex_shader_writes(
    run, tmp_path, written, warnings
):
    (tmp_path / "a.hlsl").write_text(f"""cbuffer Draw {{ uint slot; }}; Buffer<float4> Maps[8];
        struct Link {{ float4 at : SV_Position; nointerpolation uint map : MAP; }};
        Link VS(uint vertex : SV_VertexID) {{ Link link = {{ 0, 0, 0, 1, {written} }}; return link; }}
        float4 PS(Link link) : SV_Target {{ return Maps[link.map][0]; }}""")
    report = run("check", tmp_path / "a.hlsl", "-spirv", "-E", "VS", "-E", "PS")[1]
    assert report.count("[missing-nonuniform]") == warnings
