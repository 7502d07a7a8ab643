"""The dataflow graph of a SPIR-V binary."""

import random
import struct
from pathlib import Path

import pytest

from bindscope import InputError, check
from bindscope.compiler.dataflow.accesses import accesses_to
from bindscope.compiler.dataflow.node import Op
from bindscope.compiler.dataflow.uniformity import Uniformity
from bindscope.compiler.fixes.whatif import what_if
from bindscope.compiler.model.change import Drop, MarkNonUniform
from bindscope.compiler.model.marks import MarkRule
from bindscope.compiler.readers.file import InputFile
from bindscope.compiler.readers.spirv.reflect import read_spirv

COMPUTE = """#extension GL_KHR_shader_subgroup_ballot : enable
    #extension GL_KHR_shader_subgroup_arithmetic : enable
    layout(local_size_x=8) in;
    layout(binding=0) buffer B {{ uint n; uint all[]; }} b;
    layout(binding=1) buffer T {{ uint v; }} tables[4];
    layout(push_constant) uniform P {{ uint fixed_; }} push;
    struct Two {{ uint x, y; }}; uint global;
    uint twice(uint x) {{ return 2 * x; }}
    uint first(uint x) {{ for (uint k = 0; k < 4; k++) if (k == x) return k; return 0; }}
    void lane(out uint x) {{ x = gl_LocalInvocationIndex; }}
    void set() {{ global = gl_LocalInvocationIndex; }}
    void put(uint x) {{ tables[x].v = 1; }}
    void main() {{ uint id = gl_GlobalInvocationID.x, fixed_ = push.fixed_, i = 0; {} }}"""
RULE = MarkRule.ANYWHERE


def graph_of(trace):
    return trace.program.dataflow


def lookups(graph):
    return [handle for handle in graph.handles if handle.is_element]


def kinds(graph, producer=None):
    uniformity = Uniformity(graph, RULE, producer and Uniformity(producer, RULE))
    return [uniformity.judge(handle).kind for handle in lookups(graph)]


def expression(node):
    return node.name or node.form.format(*map(expression, node.operands))


VARYING = [
    ("i = id & 3;", True), ("i = b.all[id];", True), ("i = atomicAdd(b.n, 1);", True),
    ("i = twice(id);", True), ("lane(i);", True), ("set(); i = global;", True),
    ("if (fixed_ > 1) i = id;", True), ("i = subgroupExclusiveAdd(1u);", True),
    ("Two t = Two(fixed_, id); i = t.y;", True), ("uint a[2] = uint[](0, id); i = a[fixed_];", True),
    ("for (uint k = 0, last = 0; k < fixed_; k++) { i = last; last = id; }", True),
    ("if (id > 1) i = 2;", True), ("for (; i < id; i++) b.n = 1;", True), ("i = first(id);", True),
    ("switch (id) { case 1: i = 2; break; case 2: i = 3; }", True),
    ("for (uint k = 0; k < 4; k++) { i = global; set(); }", True),
    ("for (uint k = 0; k < 4; k++) if (b.all[k] == id) { i = 1; break; }", True),
    ("i = fixed_;", False), ("i = b.n;", False), ("i = gl_WorkGroupID.x;", False),
    ("i = gl_GlobalInvocationID.y;", False), ("uvec3 v = gl_GlobalInvocationID + 1; i = v.zy.x;", False),
    ("i = id; i = subgroupBroadcastFirst(i);", False), ("i = subgroupMax(id);", False),
    ("b.n = twice(id); i = twice(fixed_);", False), ("Two t = Two(fixed_, id); i = t.x;", False),
    ("lane(i); i = 1;", False), ("for (; i < fixed_; i++) b.n = id;", False),
    ("Two t = Two(fixed_, 0); if (id > 1) t.y = 2; i = t.x;", False),
    ("Two t = Two(fixed_, 0); while (t.y < id) t.y++; i = t.x;", False),
    ("if (fixed_ > 1) { if (id > 1) return; i = 1; } else i = 2;", False),
    ("for (; i < fixed_; i++) { if (id > i) continue; b.n = 1; }", False),
    ("for (uint k = 0; k < id; k++) put(k);", False), ("i = first(fixed_);", False),
    ("for (;;) { uint u = subgroupBroadcastFirst(id); if (u == id) { put(u); break; } }", False),
    ("Two a[2] = Two[](Two(1, id), Two(2, id)); i = a[fixed_].x;", False),
]  # fmt: skip


@pytest.mark.parametrize("optimization", ["-Od", "-Os"])
def test_which_indices_vary(glsl, optimization):
    """Each case has a function and an array of its own, so that glslang starts only once."""
    cases = "".join(
        f"""layout(binding={number + 2}) buffer T{number} {{ uint v; }} tables{number}[4];
        void put{number}(uint x) {{ tables{number}[x].v = 1; }}
        void case{number}() {{
            uint id = gl_GlobalInvocationID.x, fixed_ = push.fixed_, i = 0; global = 0;
            {code.replace("put(", f"put{number}(")} tables{number}[i].v = id;
        }}"""
        for number, (code, _) in enumerate(VARYING)
    )
    calls = "".join(f"case{number}();" for number in range(len(VARYING)))
    source = COMPUTE.format(calls).replace("void main()", f"{cases} void main()")
    trace = glsl("comp", source, "--target-env", "vulkan1.1", optimization)
    graph = graph_of(trace)
    varying = {
        trace.resources[handle.resource].label
        for handle, kind in zip(lookups(graph), kinds(graph), strict=True)
        if kind == "unmarked"
    }
    assert [
        (code, f"tables{number}" in varying) for number, (code, _) in enumerate(VARYING)
    ] == VARYING


def test_each_call_has_a_handle_whose_id_survives_a_what_if(glsl):
    trace = glsl("comp", COMPUTE.format("put(3); put(fixed_); put(b.all[id]);"))
    graph, (buffer, _) = graph_of(trace), trace.layout()
    assert kinds(graph) == ["constant", "uniform", "unmarked"]
    assert [handle.calls[0].function for handle in lookups(graph)] == ["put"] * 3
    ids = [handle.id for handle in lookups(graph)]
    assert kinds(graph_of(what_if(trace, [MarkNonUniform(ids[2])]))) == [
        "constant",
        "uniform",
        "marked",
    ]
    dropped = graph_of(what_if(trace, [Drop(buffer.id)]))
    assert [handle.id for handle in dropped.handles] == ids
    assert not accesses_to(dropped, buffer.id)


def test_nodes_read_as_expressions(glsl):
    graph = graph_of(glsl("comp", COMPUTE.format("if (id > 2) tables[b.all[id + 1]].v = fixed_;")))
    (write,) = [node for node in graph.nodes if node.op == Op.WRITE]
    assert expression(write) == "tables[b.all[gl_GlobalInvocationID.x + 1]].v = push.fixed_"
    assert (write.member, write.function) == (".v", "main")
    assert [expression(guard) for guard in write.guards] == ["if (gl_GlobalInvocationID.x > 2)"]


@pytest.mark.parametrize(("component", "kind"), [("x", "unmarked"), ("y", "uniform")])
def test_each_component_of_an_output_meets_its_input(glsl, component, kind):
    vertex = (
        "layout(location=1) out ivec2 ids; void main() { ids = ivec2(gl_VertexIndex, gl_DrawID); }"
    )
    pixel = f"""layout(binding=0) uniform sampler2D sheets[4];
        layout(location=1) flat in ivec2 ids; layout(location=0) out vec4 color;
        void main() {{ color = texture(sheets[ids.{component}], vec2(0)); }}"""
    assert kinds(graph_of(glsl("frag", pixel)), graph_of(glsl("vert", vertex))) == [kind]


def test_calls_that_multiply_are_reported_as_not_checked(glsl):
    levels = "".join(f"void f{n + 1}() {{ f{n}(); f{n}(); }}" for n in range(30))
    trace = glsl("comp", f"void f0() {{}} {levels} void main() {{ f30(); }}")
    (finding,) = check(trace)
    assert finding.code == "not-understood"
    assert "indices and writes are not checked" in finding.message


def test_damaged_code_is_followed_or_refused(glsl):
    code = "Two t = Two(first(id), 0); while (t.y < id) t.y++; lane(i); put(t.x + b.all[i]);"
    trace = glsl("comp", COMPUTE.format(code), "-gVS")
    seed, rng, refused = Path(trace.file).read_bytes(), random.Random(0), 0
    for _ in range(250):
        data = bytearray(seed)
        struct.pack_into("<H", data, 4 * rng.randrange(5, len(data) // 4), rng.randrange(130))
        try:
            graph = read_spirv(InputFile("a.spv", bytes(data)), trace.program.options).dataflow
        except InputError:
            refused += 1
            continue
        for node in graph.nodes:
            assert node.instruction
            assert node.index is None or node.index.text in node.index.span.text
            assert all(call.function is not None for call in node.calls)
            node.form.format(*(operand.name for operand in node.operands))
    assert 12 < refused < 220
