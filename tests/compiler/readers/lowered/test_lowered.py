"""Tests the reading of lowered DXIL, as DXC lists it and as `legalize` writes it."""

import subprocess

import pytest

from bindscope import InputError, check, diff, legalize, load
from bindscope.compiler.readers.lowered.types import type_of_properties

from modules import DXIL, UAV, Shader, faults, sample
from screen import LARGE, opened

HANDLE = "%dx.types.Handle"
TYPES = f"""target triple = "dxil-ms-dx"
{HANDLE} = type {{ i8* }}
%dx.types.ResourceProperties = type {{ i32, i32 }}
%"class.RWBuffer<vector<unsigned int, 2> >" = type {{ <2 x i32> }}
declare {HANDLE} @dx.op.createHandle(i32, i8, i32, i32, i1)
declare {HANDLE} @dx.op.createHandleFromHeap(i32, i32, i1, i1)
declare {HANDLE} @dx.op.createHandleForLib(i32, {HANDLE})
declare {HANDLE} @dx.op.annotateHandle(i32, {HANDLE}, %dx.types.ResourceProperties)
declare i32 @dx.op.threadId.i32(i32, i32)
declare i32 @dx.op.bufferUpdateCounter(i32, {HANDLE}, i8)
declare void @dx.op.bufferStore.i32(i32, {HANDLE}, i32)
"""
SHADER = f"""; Resource Bindings:
; Outputs                               UAV     u32         buf      U0      u4,space2unbounded
{TYPES}define void @main() {{
  %1 = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %2 = add i32 %1, 4
  %3 = call {HANDLE} @dx.op.createHandle(i32 57, i8 1, i32 0, i32 %2, i1 false)
  call void @dx.op.bufferStore.i32(i32 69, {HANDLE} %3, i32 0)
  %4 = call {HANDLE} @dx.op.createHandle(i32 57, i8 1, i32 0, i32 9, i1 false)
  %5 = call {HANDLE} @dx.op.createHandleFromHeap(i32 218, i32 %1, i1 false, i1 true)
  %6 = call {HANDLE} @dx.op.annotateHandle(i32 216, {HANDLE} %5, %dx.types.ResourceProperties {{ i32 36876, i32 12 }})
  %7 = call i32 @dx.op.bufferUpdateCounter(i32 70, {HANDLE} %6, i8 1)
  %8 = call {HANDLE} @dx.op.createHandleFromHeap(i32 218, i32 3, i1 true, i1 false)
  %9 = call {HANDLE} @dx.op.annotateHandle(i32 216, {HANDLE} %8, %dx.types.ResourceProperties {{ i32 32782, i32 0 }})
  ret void
}}
!dx.shaderModel = !{{!0}}
!dx.resources = !{{!1}}
!dx.entryPoints = !{{!4}}
!0 = !{{!"cs", i32 6, i32 6}}
!1 = !{{null, !2, null, null}}
!2 = !{{!3}}
!3 = !{{i32 0, [0 x %"class.RWBuffer<vector<unsigned int, 2> >"]* undef, !"", i32 2, i32 4, i32 -1, i32 10, i1 false, i1 false, i1 false, null}}
!4 = !{{void ()* @main, !"main", null, !1, !5}}
!5 = !{{i32 4, !6}}
!6 = !{{i32 8, i32 1, i32 1}}
"""
LIBRARY = f"""{TYPES}@Outs = external constant [4 x {HANDLE}]
define void @trace() {{
  %1 = load {HANDLE}, {HANDLE}* getelementptr inbounds ([4 x {HANDLE}], [4 x {HANDLE}]* @Outs, i32 0, i32 2)
  %2 = call {HANDLE} @dx.op.createHandleForLib(i32 160, {HANDLE} %1)
  call void @dx.op.bufferStore.i32(i32 69, {HANDLE} %2, i32 0)
  ret void
}}
define void @idle() {{
  ret void
}}
!dx.shaderModel = !{{!0}}
!dx.resources = !{{!1}}
!dx.entryPoints = !{{!4, !5, !6}}
!0 = !{{!"lib", i32 6, i32 8}}
!1 = !{{null, !2, null, null}}
!2 = !{{!3}}
!3 = !{{i32 0, [4 x {HANDLE}]* @Outs, !"Outs", i32 -1, i32 -1, i32 4, i32 11, i1 false, i1 false, i1 false, null}}
!4 = !{{null, !"", null, !1, null}}
!5 = !{{void ()* @trace, !"trace", null, null, !7}}
!6 = !{{void ()* @idle, !"idle", null, null, !8}}
!7 = !{{i32 8, i32 7}}
!8 = !{{i32 8, i32 11}}
"""


def rows(trace):
    return [(resource.where, resource.hlsl_type, resource.used) for resource in trace.layout()]


def lookups(trace):
    return [(lookup.index, lookup.judgement.kind, lookup.actions) for lookup in trace.lookups]


def test_a_listing_has_its_resources_and_lookups():
    trace = legalize(SHADER)
    assert sorted(rows(trace)) == [
        ("u4+ space2", "RWBuffer<uint2>[]", True),
        ("unbound", "RWStructuredBuffer<12 bytes>", True),
        ("unbound", "SamplerComparisonState", False),
    ]
    assert lookups(trace) == [
        ("SV_DispatchThreadID.x", "unmarked", ["write"]),
        ("5", "constant", []),
        ("SV_DispatchThreadID.x", "marked", ["count"]),
        ("3", "constant", []),
    ]
    assert [entry[:2] for entry in trace.program.entries] == [("main", "compute")]
    assert [(finding.code, finding.resources) for finding in check(trace)] == [
        ("missing-nonuniform", ["Outputs"])
    ]
    assert (trace.text(), trace.steps) == (SHADER, [])


def test_a_thread_id_of_a_narrow_group_is_uniform():
    assert faults(legalize(SHADER.replace("i32 8, i32 1, i32 1", "i32 1, i32 8, i32 1"))) == []


def test_a_library_loads_its_resources_from_globals():
    trace = legalize(LIBRARY)
    (resource,) = trace.layout()
    assert (resource.name, resource.count, resource.place) == ("Outs", 4, None)
    assert trace.program.entries == [
        ("trace", "raygeneration", {resource.id}),
        ("idle", "miss", set()),
    ]
    assert lookups(trace) == [("2", "constant", ["write"])]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("i32 -1, i32 10,", "i32 -1, i32 99,", "this record of a resource is malformed"),
        ("i8 1, i32 0, i32 9", "i8 7, i32 0, i32 9", "this createHandle is malformed"),
        ('!"main", null, !1, !5', '!"main"', "this entry point is malformed"),
    ],
)
def test_a_malformed_listing_is_refused_on_the_right_line(old, new, message):
    with pytest.raises(InputError) as raised:
        legalize(SHADER.replace(old, new))
    line = SHADER[: SHADER.index(old)].count("\n") + 1
    assert (raised.value.message, raised.value.line) == (message, line)


@pytest.mark.parametrize("name", ["dx-ranges", "dx-heaps", "dx-implicit-gaps"])
def test_what_legalize_writes_has_the_same_layout(name):
    text = legalize(sample(name)[0].text(0), triple=DXIL).text()
    before, after = legalize(sample(name)[0].text(0), triple=DXIL), legalize(text)
    assert sorted(row[::2] for row in rows(after)) == sorted(row[::2] for row in rows(before))
    assert after.text() == text


def test_a_handle_without_its_record_is_reported():
    shader = Shader("dxil-pc-shadermodel6.0-compute")
    shader.write(shader.explicit("A", 5, 3, UAV))
    trace = legalize(legalize(shader.text).text())
    assert rows(trace) == [("unbound", "RWBuffer<float>", True)]
    assert [finding.summary for finding in check(trace)] == [
        "!dx.resources has no record for 1 resource that createHandle names"
    ]


def test_a_partly_lowered_module_is_reported():
    shader = Shader(DXIL)
    for register, name in enumerate("AB"):
        shader.write(shader.explicit(name, 0, register, UAV))
    trace = legalize(shader.text)
    texts = map(trace.text, range(len(trace.steps)))
    halfway = legalize(next(text for text in texts if "createHandle" in text))
    assert [finding.summary for finding in check(halfway)] == [
        "this module is partly lowered: dx.op calls make 1 handle"
    ]


@pytest.mark.parametrize("profile", ["cs_6_0", "cs_6_6", "lib_6_3", "lib_6_6"])
def test_dxcs_listing_has_the_layout_of_its_source(dxc, tmp_path, profile):
    source, listing = tmp_path / "a.hlsl", tmp_path / "a.ll"
    source.write_text("""
        Texture2D<float2> Sheets[4] : register(t2, space1); SamplerState Wrap : register(s1);
        cbuffer Frame : register(b3) { uint sheet; }; RWBuffer<float2> Out : register(u0);
        [shader("compute")] [numthreads(8, 1, 1)] void main(uint id : SV_DispatchThreadID) {
            Out[id] = Sheets[sheet].SampleLevel(Wrap, 0, 0);
        }""")
    command = [dxc, "-T", profile, "a.hlsl", "-Fc", "a.ll"]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=120)
    trace = load(listing)
    assert diff(load(source, compiler="dxc", flags=["-T", profile]), trace) == []
    assert lookups(trace) == [("Frame[0].x", "uniform", ["sample"])]


async def test_the_screen_shows_reasons_and_the_heap(tmp_path):
    (tmp_path / "a.ll").write_text(SHADER)
    async with opened(str(tmp_path / "a.ll"), size=LARGE) as user:
        await user.press("3")
        assert "SV_DispatchThreadID.x" in user.pane("heap")
        await user.press("2")
        await user.click("Outputs", "sets")
        assert "Record 0 of the UAVs in !dx.resources says u4+ space2." in user.pane("why")
        await user.press("4")
        assert "bufferStore" in user.pane("graph")


@pytest.mark.parametrize(("width", "name"), [(1, "Buffer<float>"), (2, "Buffer<float2>")])
def test_a_texel_of_one_component_is_a_scalar(width, name):
    typed_buffer, float32 = 10, 9
    assert type_of_properties(typed_buffer, float32 | width << 8).hlsl == name
