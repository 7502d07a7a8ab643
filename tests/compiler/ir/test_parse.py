"""Tests that parsing IR loses nothing, takes any spacing, and gives each error a place."""

import re
from pathlib import Path

import pytest

import bindscope
from bindscope.compiler.ir.calls import value_of
from bindscope.compiler.ir.parse import parse
from bindscope.compiler.ir.types import first_type, mangle

from modules import RW, SAMPLES, Shader, places, sample

NAME = '@n = private constant [2 x i8] c"A\\00"\n'
CALL = f"call {RW} @llvm.spv.resource.handlefromimplicitbinding(i32 0, i32 2, i32 1, i32 0, ptr @n)"
LAYOUTS = {
    "one line": f"define void @f() {{ %h = {CALL} ret void }}",
    "label first": f"define void @f() {{\nentry: %h = {CALL}\nret void\n}}\n",
    "brace below": f"define void @f()\n  nounwind\n{{\n%h = {CALL}\nret void\n}}\n",
    "split anywhere": "define void @f() {\n  %h =\n  tail\n " + CALL.replace(" @llvm", "\n; why\n\n@llvm").replace(", i32", ", ; a )\n i32") + "\n ret void\n}\n",
    "no result": f"define void @f() {{\n{CALL}\nret void\n}}\n",
    "quoted": f'define void @"a }} b"() {{\n%"x ;y" = {CALL.replace("@n", chr(64) + chr(34) + "n" + chr(34))}\nret void\n}}\n',
    "newer syntax": f"novelty 3\ndefine void @f() {{\n  %h = {CALL}\n  frobnicate fast {RW} %h\n  ret void\n}}\n",
    "unnamed values": f"define void @f(i32) {{\n  %h = {CALL}\n  br label %2\n2:\n  %p = phi i32 [ %0, %1 ]\n  ret void\n}}\n",
    "switch": f"define void @f(i32 %x) {{\n  switch i32 %x, label %a [\n    i32 0, label %b\n  ]\na:\n  ret void\nb:\n  %h = {CALL}\n  ret void\n}}\n",
    "long struct and metadata": f'%S = type {{\n  i32\n}}\ndefine void @f() {{\n%h = {CALL}\nret void\n}}\n!0 = !DIFile(\n  filename: "a",\n  directory: "b")\n',
}  # fmt: skip


@pytest.mark.parametrize("body", LAYOUTS.values(), ids=LAYOUTS)
def test_any_layout_of_the_text_loads_and_is_rewritten(body):
    text = NAME + body
    assert "".join(parse(text, "a").statements) == text
    trace = bindscope.legalize(text)
    assert places(trace) == {"A": "2:0"}
    again = bindscope.legalize(trace.text())
    assert [(resource.where, resource.origin) for resource in again.layout()] == [
        ("2:0", "explicit")
    ]
    assert trace.text().count("frobnicate") == text.count("frobnicate")


@pytest.mark.parametrize("name", SAMPLES)
def test_printing_a_parsed_module_gives_the_same_bytes(name):
    for trace in sample(name):
        for text in (trace.program.ir.text, trace.program.ir.text.replace("\n", "\r\n").rstrip()):
            assert bindscope.legalize(text).text(0) == text


BODY = "define void @f() {{\n  {}\n  ret void\n}}\n".format
ERRORS = {
    "": "1:1: error: the file is empty",
    "hello world\n": "1:1: error: not LLVM IR: there is no function, global or target in it",
    "define void @f() {\n  ret void\n": "1:1: error: '@f' has no closing '}'; is the file cut short?",
    '@a = constant [2 x i8] c"a': "1:1: error: a bracket or a string is left open; is the file cut short?",
    BODY("%a = add i32 %b, 1"): "2:16: error: '%b' is used but never defined",
    BODY("call void @g()"): "2:13: error: '@g' is used but never defined",
    BODY("%a = add i32 1, 1, !dbg !7"): "2:27: error: '!7' is used but never defined; is the file cut short?",
    BODY("%a = add i32 1, 1\n  %a = add i32 1, 1"): "3:3: error: '%a' is defined twice",
    BODY("<<<<<<< ours").replace("  <", "<"): "2:1: error: the file has the markers of a merge conflict",
    BODY(f"%h = call {RW} @llvm.spv.resource.handlefromheap()"): "2:3: error: malformed resource call: handlefromheap takes (i32 index)",
    BODY(f"%h = call {RW} @llvm.spv.resource.handlefromheap(i32)"): "2:3: error: malformed resource call: the index operand has no value",
    BODY("%h = call i32 @llvm.spv.resource.handlefromheap(i32 0)"): "2:3: error: malformed resource call: a handle has a target type, not 'i32'",
    BODY('%h = call target("spirv.Image", i32, 5) @llvm.spv.resource.handlefromheap(i32 0)'): "2:3: error: malformed resource call: 'spirv.Image' takes 1 type and 6 number parameters",
    BODY(f'%h = call target("spirv.VulkanBuffer", {"[1 x " * 5000}i8{"]" * 5000}, 12, 1) @llvm.spv.resource.handlefromheap(i32 0)'): "2:3: error: malformed resource call: a type is nested more than 100 deep, which is the limit",
}  # fmt: skip


@pytest.mark.parametrize(("text", "message"), ERRORS.items(), ids=ERRORS.values())
def test_unreadable_text_has_a_place_and_a_cause(text, message):
    with pytest.raises(bindscope.InputError) as raised:
        bindscope.legalize(text)
    assert str(raised.value) == f"<string>:{message}"


def test_a_module_cut_off_inside_its_function_is_refused():
    text = sample("heap-counters")[0].program.ir.text
    for end in range(text.index("define") + 6, text.index("\n}"), 23):
        with pytest.raises(bindscope.InputError):
            bindscope.legalize(text[:end])


@pytest.mark.parametrize(
    ("type", "mangled"),
    [
        ("i64", "i64"), ("half", "f16"), ("float", "f32"), ("double", "f64"), ("void", "isVoid"),
        ("[3 x <4 x float>]", "a3v4f32"), ("ptr addrspace(11)", "p11"), ("%Name", "s_Names"),
        ("%0", "s_s"), ("<{ i32, float }>", "sl_i32f32s"), ("{i32,float}", "sl_i32f32s"),
        ('target("spirv.VulkanBuffer", [0 x %S], 12, 1)', "tspirv.VulkanBuffer_a0s_Ss_12_1t"),
    ],
)  # fmt: skip
def test_mangling(type, mangled):
    assert mangle(first_type(type)) == mangled


def test_a_value_may_share_its_name_with_a_type():
    shader = Shader()
    type = 'target("spirv.VulkanBuffer", [0 x %S], 12, 1)'
    shader.line(
        f"%S = call {RW} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, {shader.name('Dead')})"
    )
    shader.write(shader.explicit("Live", 0, 1, type))
    layout = bindscope.legalize("%S = type { i32 }\n" + shader.text).layout()
    assert [(resource.name, resource.used) for resource in layout] == [
        ("Dead", False),
        ("Live", True),
    ]


@pytest.mark.parametrize(
    "value", ["splat (float 0.5)", "<float 1.0, float 2.0>", "zeroinitializer", '%"a b"']
)
def test_a_value_is_told_from_its_type(value):
    assert value_of(f"<2 x float>\tnoundef {value}") == value


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5 matches those wrongly, and then no module loads."""
    root = Path(__file__).parents[3]
    sources = [path for folder in ("app", "compiler") for path in (root / folder).rglob("*.py")]
    assert len(sources) > 100
    code = {path: re.sub(r"(?m)^#.*", "", path.read_text("utf-8")) for path in sources}
    assert [name for name, text in code.items() if re.search(r"(?<!\\)\)[*+?]\+", text)] == []
