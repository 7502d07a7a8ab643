"""Registers, properties, flags and lowering for DirectX."""

import re
import subprocess

import pytest

from bindscope import InputError, check, legalize
from bindscope.compiler.lowering.directx.records import find_records
from bindscope.compiler.verify.crosscheck import crosscheck
from bindscope.compiler.verify.verdict import Verdict

from modules import DXIL, QUEUE, SRV, UAV, Shader, places, sample

FLOAT4 = 'target("dx.TypedBuffer", <4 x float>, 1, 0, 0)'
SAMPLER = 'target("dx.Sampler", 0)'


def test_the_lowest_gap_that_holds_all_of_a_range():
    shader = Shader(DXIL)
    shader.explicit("X", 0, 2, UAV)
    shader.explicit("Y", 0, 6, UAV, 2)
    for order, size in enumerate([3, 1, 4, 1, 0, 1]):
        shader.implicit(f"R{order}", order, 0, UAV, size)
    shader.implicit("Read", 9, 0, SRV)
    trace = legalize(shader.text)
    found = places(trace)
    assert [found[f"R{n}"] for n in range(6)] == ["u3-u5", "u0", "u8-u11", "u1", "u12+", "unbound"]
    assert (trace.error, found["Read"]) == ("resource cannot be allocated", "t0")
    assert trace.steps[2].evidence["gaps_tried"] == [{"first": 0, "last": 1}]


def test_the_largest_numbers_need_no_room():
    shader = Shader(DXIL)
    shader.explicit("Huge", -1, 0, UAV, 4294967262)
    shader.explicit("Top", -1, -1, UAV)
    shader.implicit("Fits", 0, -1, UAV, 33)
    assert places(legalize(shader.text))["Fits"] == "u4294967262-u4294967294 space4294967295"


def words(type, layout="", counted=False):
    shader = Shader(DXIL)
    handle = shader.explicit("A", 0, 0, f"target({type})")
    if counted:
        shader.count(handle)
    text = legalize(f'target datalayout = "{layout}"\n%C = type {{ float }}\n' + shader.text).text()
    return tuple(map(int, re.search(r"Properties \{ i32 (\d+), i32 (\d+) \}", text).groups()))


PROPERTIES = [
    ('"dx.TypedBuffer", <4 x float>, 1, 0, 0', 4106, 1033),
    ('"dx.TypedBuffer", <4 x float>, 1, 1, 0', 12298, 1033),
    ('"dx.TypedBuffer", i32, 1, 0, 1', 4106, 260),
    ('"dx.TypedBuffer", <4 x i32>, 0, 0, 0', 10, 1029),
    ('"dx.TypedBuffer", <2 x double>, 1, 0, 0', 4106, 522),
    ('"dx.RawBuffer", i8, 0, 0', 11, 0),
    ('"dx.RawBuffer", float, 1, 0', 4108, 4),
    ('"dx.RawBuffer", {float, double}, 1, 0', 4876, 16),
    ('"dx.Texture", <4 x float>, 0, 0, 0, 2', 2, 1033),
    ('"dx.MSTexture", <4 x float>, 0, 8, 0, 3', 3, 525321),
    ('"dx.FeedbackTexture", 1, 17', 4113, 1),
    ('"dx.CBuffer", <{float}>', 13, 4),
    ('"dx.CBuffer", target("dx.Layout", {float, float}, 32, 0, 16)', 13, 32),
    ('"dx.Sampler", 0', 14, 0),
    ('"dx.Sampler", 1', 32782, 0),
]


@pytest.mark.parametrize(("type", "first", "second"), PROPERTIES)
def test_resource_properties(type, first, second):
    assert words(type) == (first, second)


def test_a_counter_sets_bit_15():
    assert words('"dx.RawBuffer", float, 1, 0', counted=True) == (36876, 4)


@pytest.mark.parametrize(
    ("type", "expected"),
    [
        ('"dx.RawBuffer", {<4 x float>, <4 x i32>}, 0, 0', [(1036, 32), (1036, 32), (524, 32)]),
        ('"dx.RawBuffer", <3 x float>, 1, 0', [(4108, 16), (4108, 12), (4108, 12)]),
        (
            '"dx.CBuffer", <{float, target("dx.Padding", 12), <3 x float>}>',
            [(13, 32), (13, 28), (13, 28)],
        ),
    ],
)
def test_sizes_follow_the_datalayout(type, expected):
    assert [
        words(type, layout) for layout in ("", "e-v48:16:16-v96:32:32-v192:64:64", "e-ve")
    ] == expected


def test_a_type_that_contains_itself_is_refused():
    shader = Shader(DXIL)
    shader.explicit("A", 0, 0, 'target("dx.RawBuffer", %T, 0, 0)')
    with pytest.raises(InputError, match="6:3: error: type '.*' contains itself"):
        legalize("%T = type { %T, %T }\n" + shader.text)


def lowered(shader, **options):
    trace = legalize(shader.text, **options)
    assert [part.verdict for part in crosscheck(trace)[:2]] == [Verdict.AGREES, Verdict.AGREES]
    return trace.text()


def test_the_register_is_absolute():
    shader = Shader(DXIL)
    handle = shader.explicit("A", 5, 3, 'target("dx.TypedBuffer", <4 x i32>, 0, 0, 0)', 24, 4)
    index = shader.thread()
    shader.explicit("B", 0, 7, SRV, -1, index)
    text = lowered(shader)
    assert (
        f"{handle}1 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind {{ i32 3, i32 26, i32 5, i8 0 }}, i32 7, i1 false)"
        in text
    )
    assert (
        f"{handle}_annot = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle {handle}1, %dx.types.ResourceProperties {{ i32 10, i32 1029 }})"
        in text
    )
    assert re.search(
        rf"(%\w+) = add i32 {index}, 7\n.*i32 7, i32 -1, i32 0, i8 0 }}, i32 \1, i1 false", text
    )
    assert "casthandle" not in text
    assert 'c"A\\00"' not in text


def test_below_6_6_records_count_within_each_class_across_spaces():
    shader = Shader("dxil-pc-shadermodel6.0-compute")
    for space, register, type in [(3, 5, UAV), (2, 7, UAV), (4, 2, SRV), (3, 5, UAV)]:
        shader.explicit(f"R{space}", space, register, type)
    found = re.findall(
        r"createHandle\(i32 57, i8 (\d), i32 (\d), i32 (\d), i1 false\)", lowered(shader)
    )
    assert found == [("1", "1", "5"), ("1", "0", "7"), ("0", "0", "2"), ("1", "1", "5")]


def test_the_walk_back_for_the_nonuniform_flag():
    shader = Shader(DXIL)
    mark = shader.call("i32", "nonuniformindex", shader.value(f"add i32 {shader.thread()}, 1"))
    shader.line(f"store i32 {mark}, ptr @sink")
    choice = shader.value(f"select i1 {shader.value(f'icmp eq i32 {mark}, 0')}, i32 1, i32 2")
    indices = [
        shader.value(f"urem i32 {mark}, 10"),
        choice,
        mark,
        shader.value("load i32, ptr @sink"),
        3,
    ]
    for space, index in enumerate(indices):
        shader.explicit(f"R{space}", space, 1, UAV, 10, index)
    shader.explicit("One", 9, 0, UAV, 1, mark)
    shader.heap(mark, UAV)
    text = lowered(shader)
    assert re.findall(r"createHandleFrom.*, i1 (true|false)\)", text) == [
        "true",
        "true",
        "true",
        "false",
        "false",
        "false",
        "true",
    ]
    assert "nonuniformindex" not in text


def test_the_sampler_flag_is_copied_or_follows_the_type():
    shader = Shader(DXIL)
    shader.heap(0, SAMPLER)
    shader.heap(1, UAV)
    shader.heap(2, UAV, "i1 true")
    assert re.findall(r"i32 218, i32 \d, i1 (\w+)", lowered(shader)) == ["true", "false", "true"]


def test_users_keep_a_cast_and_stores_go_with_their_global():
    shader = Shader(DXIL)
    handle = shader.write(shader.explicit("A", 0, 0, UAV))
    shader.line(f"store {UAV} {handle}, ptr @held")
    shader.after.append(f"@held = internal global {UAV} poison")
    shader.count(shader.explicit("Q", 0, 1, QUEUE))
    text = lowered(shader)
    assert text.count("= call target") == 1
    assert f"{handle} = call {UAV} @llvm.dx.resource.casthandle" in text
    assert "@dx.op.bufferUpdateCounter(i32 70, " in text
    assert "@held" not in text


def test_dead_handles_hold_a_register_unless_dropped():
    shader = Shader(DXIL)
    shader.implicit("Dead", 0, 0, UAV)
    shader.write(shader.implicit("Live", 1, 0, UAV))
    shader.heap(0, UAV)
    kept, dropped = legalize(shader.text), legalize(shader.text, drop_unused=True)
    assert (places(kept)["Live"], places(dropped)["Live"]) == ("u1", "u0")
    assert "createHandleFromHeap" in dropped.text()
    assert ([f.code for f in check(kept)], check(dropped)) == (["dead-handle"], [])


def module_flags(shader, validator=8, *options):
    nodes = [f'!{n} = !{{i32 1, !"{name}", i32 1}}' for n, name in enumerate(options, 1)]
    listed = ", ".join(node.partition(" ")[0] for node in nodes)
    extra = [
        f"!dx.valver = !{{!0}}\n!0 = !{{i32 1, i32 {validator}}}\n!llvm.module.flags = !{{{listed}}}",
        *nodes,
    ]
    trace = legalize(shader.text + "\n".join(extra))
    return next(step.evidence for step in trace.steps if step.rule == "module-flags")


def bits(*arguments):
    mask = int(module_flags(*arguments)["mask"], 16)
    return [bit for bit in range(64) if mask >> bit & 1]


def test_heap_flags_for_each_function_and_the_module():
    shader = Shader("dxil-pc-shadermodel6.6-library")
    shader.heap(3, FLOAT4)
    shader.function("other").heap(100, SAMPLER)
    assert module_flags(shader) == {
        "mask": "0xc0000000",
        "sfi0": "0x6000000",
        "functions": {"main": "0x40000000", "other": "0x80000000"},
    }


def test_flags_flow_to_callers_and_round_cycles():
    shader = Shader(DXIL)
    shader.line("call void @a()")
    shader.heap(0, SAMPLER)
    shader.function("a", entry=False).line("call void @b()")
    shader.explicit("R", 0, 0, SRV)
    shader.function("b", entry=False).line("call void @a()\n  call void @leaf()")
    shader.function("leaf", entry=False)
    assert module_flags(shader)["functions"] == {
        "main": "0x80000010",
        "a": "0x10",
        "b": "0x10",
        "leaf": "0x0",
    }


@pytest.mark.parametrize(
    ("triple", "size", "arguments", "expected"),
    [
        ("6.6-compute", 9, (6,), [15]), ("6.6-compute", 9, (5,), []), ("6.6-compute", 8, (8,), []),
        ("6.6-compute", 0, (8,), [15]), ("6.6-vertex", 1, (8,), [16]), ("6.6-pixel", 1, (7,), []),
        ("6.6-mesh", 1, (7,), [16]), ("6.6-mesh", 1, (8,), []), ("6.7-compute", 1, (8,), [33]),
        ("6.7-compute", 1, (7,), [33]), ("6.7-compute", 1, (8, "dx.resmayalias"), []),
        ("6.6-compute", 1, (8, "dx.allresourcesbound"), [8]),
    ],
)  # fmt: skip
def test_flags_of_the_whole_module(triple, size, arguments, expected):
    shader = Shader(f"dxil-pc-shadermodel{triple}")
    shader.explicit("A", 0, 0, UAV, size)
    assert bits(shader, *arguments) == expected


@pytest.mark.parametrize(("flag", "expected"), [((), [30, 33]), (("i1 false",), [15, 16, 30])])
def test_the_two_forms_of_heap_call_set_other_flags(flag, expected):
    shader = Shader("dxil-pc-shadermodel6.7-vertex")
    for index in range(9):
        shader.heap(index, QUEUE, *flag)
    assert bits(shader) == expected


def test_flags_that_instructions_set():
    def flags_of(type, use):
        shader = Shader(DXIL)
        use(shader, shader.explicit("A", 0, 0, type))
        return bits(shader)

    def status(shader, handle):
        loaded = shader.call("{float, i1}", "load.typedbuffer", shader.typed(handle), 0)
        shader.value(f"extractvalue {{float, i1}} {loaded}, 1")

    def offset(shader, handle):
        shader.call("float", "load.level", shader.typed(handle), 0, 0, shader.thread())

    def atomic(shader, handle):
        shader.call("i64", "atomic.binop", shader.typed(handle), 0, "i64 1")

    assert flags_of(FLOAT4, Shader.read) == [13]
    assert flags_of(FLOAT4, Shader.write) == flags_of(UAV, Shader.read) == []
    assert flags_of(UAV, status) == [12]
    assert flags_of('target("dx.Texture", float, 0, 0, 0, 1)', offset) == [34]
    assert flags_of('target("dx.TypedBuffer", i64, 1, 0, 0)', atomic) == [27]


@pytest.mark.parametrize(
    ("model", "pure"), [("6.5", set()), ("6.6", {"createHandleFromBinding", "annotateHandle"})]
)
def test_only_the_handle_operations_of_model_6_6_are_declared_pure(model, pure):
    """An optimizer may delete a pure call whose result is unused, so a counter must not be one."""
    shader = Shader(re.sub(r"shadermodel[\d.]+", f"shadermodel{model}", DXIL))
    shader.count(shader.explicit("Queue", 0, 0, UAV))
    text = legalize(shader.text).text()
    groups = dict(re.findall(r"attributes (#\d+) = (.*)", text))
    declared = dict(re.findall(r"declare \S+ @dx\.op\.(\w+)\(.*\) (.*)", text))
    assert "bufferUpdateCounter" in declared
    assert {
        name for name, group in declared.items() if "memory(none)" in groups.get(group, "")
    } == pure


def test_the_twins_differ_as_the_models_do():
    vulkan, directx = (places(sample(name)[0]) for name in ("implicit-gaps", "dx-implicit-gaps"))
    assert (vulkan["Probes"], vulkan["Frame"]) == ("0:2", "0:4")
    assert (directx["Probes"], directx["Frame"]) == ("t4-t6", "b0")


def test_records_equal_those_of_llvm(opt):
    shader = Shader(DXIL)
    for number, (type, _, _) in enumerate(reversed(PROPERTIES)):
        shader.explicit(f"R{number}", number % 3, 10 * number, f"target({type})", 1 + number % 4)
    for number, deltas in enumerate([[1], [-1], [1, -1], [0]]):
        for delta in deltas:
            shader.count(shader.explicit(f"Q{number}", 7, 9 - number, QUEUE), delta)
    command = [opt, "-disable-output", "-passes=print<dxil-resources>"]
    printed = subprocess.run(
        command, input=shader.text, text=True, capture_output=True, check=True
    ).stderr
    keys = (
        "Name",
        "Record ID",
        "Space",
        "Lower Bound",
        "Size",
        "Counter Direction",
        "Class",
        "Kind",
    )
    theirs = [
        tuple(re.search(rf" {key}: (\w+)", block)[1] for key in keys)
        for block in re.split(r"Resource \d+:", printed)[1:]
    ]
    trace = legalize(shader.text)
    directions = ["Unknown", "Increment", "Decrement", "Invalid"]
    ours = [
        (
            r.first.name, *map(str, (r.id, r.place.set, r.place.binding, r.first.count)),
            directions[bool(r.increments) + 2 * bool(r.decrements)], r.first.type.register_class,
            r.first.type.kind.name.replace("TypedBuffer", "Buffer"),
        )
        for r in find_records(trace.code.shader, {id: r.place for id, r in trace.resources.items()}).ordered
    ]  # fmt: skip
    assert len(ours) == len(PROPERTIES) + 4
    assert ours == theirs
