"""SPIR-V binaries: static use, writes, types, sizes, heaps, indices and the graph."""

import random
import struct
from pathlib import Path

import pytest

from bindscope import InputError, check, load
from bindscope.compiler.dataflow.accesses import accesses_to
from bindscope.compiler.fixes.whatif import bind_changes, what_if_each
from bindscope.compiler.graph.explain import why_alive

from binaries import assemble, every_kind, function, variable
from fuzz.targets import exercise
from modules import faults

MODULE = """
OpEntryPoint GLCompute %main "main"
OpName %A "A" OpName %B "B" OpName %C "C"
OpDecorate %A Binding 0 OpDecorate %B Binding 1 OpDecorate %C Binding 2
%void = OpTypeVoid  %fn = OpTypeFunction %void  %int = OpTypeInt 32 0  %bool = OpTypeBool
%zero = OpConstant %int 0  %two = OpConstant %int 2  %yes = OpConstantTrue %bool
%S = OpTypeStruct %int  %ps = OpTypePointer StorageBuffer %S  %pi = OpTypePointer StorageBuffer %int
%pp = OpTypePointer Function %ps  %any = OpTypeUntypedPointerKHR StorageBuffer
%matrix = OpTypeCooperativeMatrixKHR %int %two %two %two %zero
%A = OpVariable %ps StorageBuffer  %B = OpVariable %ps StorageBuffer
%C = OpUntypedVariableKHR %any StorageBuffer %S
%same = OpFunction %ps None %fn  %given = OpFunctionParameter %ps  %l0 = OpLabel
OpReturnValue %given  OpFunctionEnd
%uncalled = OpFunction %void None %fn  %l1 = OpLabel  OpStore %C %zero  OpReturn  OpFunctionEnd
%main = OpFunction %void None %fn  %start = OpLabel  {}  OpReturn  OpFunctionEnd
"""
STORE = "%p = OpAccessChain %pi %x %zero  OpStore %p %zero"


@pytest.mark.parametrize(
    ("code", "used", "written"),
    [
        (f"%x = OpSelect %ps %yes %A %B  {STORE}", "AB", "AB"),
        (f"OpBranch %next  %next = OpLabel  %x = OpPhi %ps %B %start  {STORE}", "B", "B"),
        (f"%x = OpFunctionCall %ps %same %A  {STORE}", "A", "A"),
        (f"%v = OpVariable %pp Function  OpStore %v %B  %x = OpLoad %ps %v  {STORE}", "B", "B"),
        ("%v = OpVariable %pp Function  OpStore %v %B", "B", ""),
        ("%p = OpUntypedAccessChainKHR %any %S %C %zero  %v = OpLoad %int %p", "C", ""),
        ("%m = OpCooperativeMatrixLoadKHR %matrix %A %zero  OpCooperativeMatrixStoreKHR %B %m %zero", "AB", "B"),
        ("OpCopyMemory %A %B", "AB", "A"),
        ("%v = OpAtomicIAdd %int %A %two %zero %two  %w = OpAtomicLoad %int %B %two %zero", "AB", "A"),
        ("%v = OpPtrEqual %bool %A %B", "AB", ""),
        ("%v = OpCompositeExtract %int %zero 1 2 3 4 5 6  %w = OpLoad %int %zero Aligned 2", "", ""),
    ],
    ids=["select", "phi", "call", "variable", "kept", "untyped", "matrix", "copy", "atomic", "compared", "literals"],
)  # fmt: skip
def test_static_use_and_writes(spirv_as, code, used, written):
    trace = spirv_as(MODULE.format(code))
    live = [resource for resource in trace.layout() if resource.used]
    assert "".join(resource.name for resource in live) == used
    assert "".join(resource.name for resource in live if trace.writes(resource.id)) == written


def test_an_entry_point_uses_its_interface(spirv_as):
    trace = spirv_as(MODULE.format("").replace('%main "main"', '%main "main" %B'))
    assert [resource.name for resource in trace.layout() if resource.used] == ["B"]


def test_debug_information_uses_nothing(spirv_as):
    imported = '%debug = OpExtInstImport "NonSemantic.Notes"'
    trace = spirv_as(imported + MODULE.format("%n = OpExtInst %void %debug 1 %A"))
    assert not any(resource.used for resource in trace.layout())


def test_a_write_through_a_parameter_is_a_shared_descriptor(glsl):
    trace = glsl("comp", """
        layout(binding=0, rgba8) uniform readonly image2D source;
        layout(binding=0) uniform writeonly image2D target;
        void put(writeonly image2D image, vec4 v) { imageStore(image, ivec2(0), v); }
        void main() { put(target, imageLoad(source, ivec2(1))); }""")  # fmt: skip
    (finding,) = check(trace)
    assert finding.code == "shared-descriptor"
    assert "target is written in put" in [location.label for location in finding.locations]


def test_what_is_newer_than_the_grammar_is_listed_as_unknown(tmp_path):
    code = [(15, 5, 100, "main"), (19, 1), (60000, 3), *variable(20, "New", 3, 0, 0, 0)]
    (tmp_path / "a.spv").write_bytes(assemble([*code, *function(100, (60001, 20))]))
    trace = load(tmp_path / "a.spv")
    (resource,) = trace.layout()
    assert (resource.hlsl_type, resource.descriptor_type, resource.used) == ("unknown (opcode 60000)", None, True)  # fmt: skip
    assert "does not know opcode 60000 and opcode 60001" in trace.program.notes[0]
    assert [finding.code for finding in check(trace)] == ["not-understood"] * 2


def test_a_resource_without_a_binding_is_not_passed_over(spirv_as):
    trace = spirv_as(MODULE.format("OpStore %B %zero").replace("OpDecorate %B Binding 1", ""))
    assert [finding.summary for finding in check(trace)] == ["B has no Binding decoration"]


def test_a_tensor(glsl):
    trace = glsl("comp", """#extension GL_ARM_tensors : require
        layout(binding=0) uniform tensorARM<int, 2> t; shared uint n;
        void main() { n = tensorSizeARM(t, 0); }""", "--target-env", "vulkan1.3")  # fmt: skip
    assert [(resource.hlsl_type, resource.descriptor_type, resource.used) for resource in trace.layout()] == [("tensor<int>", "TENSOR_ARM", True)]  # fmt: skip


def test_a_length_from_specialization_constants(glsl):
    counts = {
        "N * 2": 40, "(N + 7) / 8": 3, "-N / 3 + 10": 4, "N % 6 << 2": 8, "(-N >> 1) + 11": 1,
        "N > 10 && On ? 5 : 6": 5, "uint(N) & 6u | 1u": 5, "ivec2(N, 3).x + 1": 21,
        "(ivec2(N, 3) * 2).yx.y": 40, "gl_WorkGroupSize.y * 2": 8,
    }  # fmt: skip
    arrays = "".join(
        f"layout(binding={number}) uniform sampler2D t{number}[{length}];"
        for number, length in enumerate(counts)
    )
    trace = glsl("comp", f"""
        layout(local_size_x_id=2, local_size_y=4) in;
        layout(constant_id=0) const int N = 20; layout(constant_id=1) const bool On = true;
        {arrays} void main() {{}}""")  # fmt: skip
    assert [resource.count for resource in trace.layout()] == list(counts.values())


@pytest.mark.parametrize(
    ("members", "offset", "size"),
    [
        ("mat4 a; mat4 b; mat4 c;", 0, 192), ("float a; vec3 b;", 0, 28), ("layout(offset=64) vec2 a;", 64, 8),
        ("mat3 a;", 0, 44), ("layout(row_major) mat2x4 a;", 0, 32), ("Pair a[3]; float16_t h;", 0, 50),
    ],
)  # fmt: skip
def test_push_constants(glsl, members, offset, size):
    trace = glsl("comp", f"""#extension GL_EXT_shader_explicit_arithmetic_types : require
        struct Pair {{ vec2 x; float y; }};
        layout(push_constant) uniform Draw {{ {members} }} draw; void main() {{}}""")  # fmt: skip
    assert [block[:4] for block in trace.program.push_constants] == [("draw", offset, size, False)]
    assert trace.layout() == []


HEAP = """#extension GL_EXT_descriptor_heap : require
    layout(descriptor_heap) buffer Out {{ vec4 v; }} outs[];
    layout(descriptor_heap) uniform texture2D images[]; layout(descriptor_heap) uniform sampler samplers[];
    layout(local_size_x=8) in;
    void main() {{ outs[1].v = textureLod(sampler2D(images[{}], samplers[1]), vec2(0), 0); }}"""


def test_a_descriptor_heap(glsl):
    trace = glsl("comp", HEAP.format("gl_LocalInvocationIndex"), "--target-env", "vulkan1.3")
    assert sorted(
        (resource.descriptor_type, resource.heap.noun, resource.binding, resource.used)
        for resource in trace.layout()
    ) == [
        ("SAMPLED_IMAGE", "resource heap", None, True),
        ("SAMPLER", "sampler heap", None, True),
        ("STORAGE_BUFFER", "resource heap", None, True),
    ]
    indices = [lookup.handle.number for lookup in trace.lookups]
    assert (len(indices), indices.count(1)) == (3, 2)
    assert check(trace) == [], "with a descriptor heap, every index counts as non-uniform"
    with pytest.raises(InputError, match="no binding to change"):
        what_if_each([trace], bind_changes([trace], ["Out=0:0"]))


INDEXING = """#extension GL_KHR_shader_subgroup_ballot : enable
    #extension GL_KHR_shader_subgroup_arithmetic : enable
    layout(local_size_x=8) in;
    layout(binding=0) buffer B {{ uint n; uint all[]; }} b;
    layout(binding=1) buffer T {{ uint v; }} tables[4];
    layout(push_constant) uniform P {{ uint fixed_; }};
    struct Two {{ uint x, y; }}; uint global;
    uint twice(uint x) {{ return 2 * x; }}
    void lane(out uint x) {{ x = gl_LocalInvocationIndex; }}
    void set() {{ global = gl_LocalInvocationIndex; }}
    void main() {{ uint id = gl_GlobalInvocationID.x, i = 0; {} tables[i].v = id; }}"""


def test_many_indices_that_share_their_history(glsl):
    uses = "".join(f"if (fixed_ > {n}) i++; tables[i + {n}].v = id;" for n in range(400))
    trace = glsl("comp", INDEXING.format(uses), "--target-env", "vulkan1.1")
    assert [lookup.judgement.kind for lookup in trace.lookups] == ["uniform"] * 401
    assert faults(trace) == []


PIXEL = """layout(binding=0) uniform texture2D sheets[4]; layout(binding=1) uniform sampler s;
    layout(location=1) flat in int sheet; layout(location=0) out vec4 o;
    void main() {{ o = texture({}, vec2(0)); }}"""


def test_the_mark_and_its_fix(glsl):
    trace = glsl("frag", PIXEL.format("sampler2D(sheets[sheet], s)"))
    (finding,) = check(trace)
    assert finding.causes[0] == "The index comes from sheet."
    assert finding.fix == "write sheets[nonuniformEXT(sheet)]"
    assert [trace.graph.node(id).op.name for id in finding.path] == ["INPUT", "HANDLE"]
    assert check(*what_if_each([trace], finding.changes)) == []
    for marked in ("sampler2D(sheets[nonuniformEXT(sheet)], s)", "nonuniformEXT(sampler2D(sheets[sheet], s))"):  # fmt: skip
        assert check(glsl("frag", PIXEL.format(marked))) == []


def test_the_vertex_shader_says_whether_an_input_varies(glsl):
    pixel = glsl("frag", PIXEL.format("sampler2D(sheets[sheet], s)"))
    cases = {
        "gl_VertexIndex": ["missing-nonuniform"],
        "gl_InstanceIndex": ["instance-index"],
        "gl_DrawID": [],
    }
    for value, codes in cases.items():
        vertex = glsl(
            "vert", f"layout(location=1) out int sheet; void main() {{ sheet = {value}; }}"
        )
        assert [finding.code for finding in check(vertex, pixel)] == codes, value


def test_the_graph_has_each_resources_accesses(glsl):
    trace = glsl("comp", INDEXING.format("i = b.all[id];"))
    actions = {
        resource.name: [access.action for access in accesses_to(trace.graph, resource.id)]
        for resource in trace.layout()
    }
    assert actions == {"b": ["read"], "tables": ["write"]}
    assert " = OpAccessChain " in trace.lookups[0].handle.instruction
    assert (trace.code, trace.steps) == (None, [])


def test_a_damaged_binary_is_read_or_refused(glsl):
    traces = glsl("comp", INDEXING.format("lane(i);")), glsl("comp", HEAP.format(2), "--target-env", "vulkan1.3")  # fmt: skip
    seeds = [assemble(every_kind()), *(Path(trace.file).read_bytes() for trace in traces)]
    rng, refused = random.Random(0), 0
    for _ in range(600):
        data = bytearray(rng.choice(seeds))
        for _ in range(rng.randint(1, 3)):
            struct.pack_into("<H", data, 4 * rng.randrange(5, len(data) // 4), rng.randrange(90))
        refused += isinstance(exercise(bytes(data)), InputError)
    assert 50 < refused < 550


def test_why_says_what_uses_a_resource_and_why_it_has_its_type(glsl):
    trace = glsl("frag", PIXEL.format("sampler2D(sheets[1], s)"))
    sheets = trace.layout()[0]
    assert why_alive(trace, sheets) == "It is used by main. It has 1 sample."  # fmt: skip
    assert (
        trace.program.declarations[sheets.id].type_reason
        == "It is an OpTypeImage with Sampled 1, which means read-only."
    )


def test_entry_points_that_share_helpers_each_use_their_own_call_tree(spirv_as):
    def defined(name, *code):
        body = "  ".join(code)
        return f"%{name} = OpFunction %void None %fn  %{name}_l = OpLabel  {body}  OpReturn  OpFunctionEnd\n"

    entries = "".join(
        f'OpEntryPoint GLCompute %{name} "{name}"\n' for name in ("near", "far", "none")
    )
    trace = spirv_as(
        entries
        + MODULE.format("")
        + defined("leaf", "OpStore %A %zero")
        + defined("ping", "%c1 = OpFunctionCall %void %pong", "OpStore %B %zero")
        + defined("pong", "%c2 = OpFunctionCall %void %ping", "%c3 = OpFunctionCall %void %leaf")
        + defined("near", "%c4 = OpFunctionCall %void %leaf")
        + defined("far", "%c5 = OpFunctionCall %void %pong")
        + defined("none")
    )
    used = {
        entry.name: sorted(trace.resources[id].label for id in entry.resources)
        for entry in trace.program.entries
    }
    assert used == {"near": ["A"], "far": ["A", "B"], "none": [], "main": []}
