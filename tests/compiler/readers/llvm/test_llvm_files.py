"""Tests the files that compiler engineers hold: lit tests, dumps and unoptimized modules."""

import json

import pytest

from bindscope import legalize

from modules import COUNTER, DXIL, RW, UAV, VULKAN, Shader, faults
from screen import opened


def module(name):
    """Return a module without a triple, whose only handle call is on its fourth line."""
    shader = Shader(DXIL)
    shader.write(shader.explicit(name, 0, 3, UAV))
    return shader.text.partition("\n")[2]


SPLIT = (
    "; RUN: split-file %s %t\n"
    "; RUN: opt -mtriple=dxil--shadermodel6.0-compute %t/old.ll\n"
    "; RUN: opt -mtriple dxil--shadermodel6.7-compute %t/new.ll\n"
    f";--- notes.txt\nplain words\n;--- old.ll\n{module('Old')};--- new.ll\n{module('New')}"
)
DUMP = (
    f"; *** IR Dump After SROAPass on [module] ***\n{module('Old')}"
    "; *** IR Dump After DCEPass on main omitted because no change ***\n"
    f"*** IR Dump After DXIL Op Lowering (dxil-op-lower) ***\n{module('New')}"
    "# *** IR Dump After IRTranslator (irtranslator) ***:\n# Machine code for function main\n"
)


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "test.ll").write_bytes(text.encode())
        return str(tmp_path / "test.ll")

    return save


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "part", "name"),
    [(SPLIT, "old.ll", "Old"), (SPLIT, "2", "New"), (DUMP, "sroa", "Old"), (DUMP, "2", "New")],
)
def test_a_part_keeps_the_lines_of_its_file(run, saved, text, part, name, newline):
    _, out, _ = run("layout", saved(text.replace("\n", newline)), "--part", part, "--json")
    (resource,) = json.loads(out)["modules"][0]["resources"]
    string_line = text[: text.index(f'c"{name}')].count("\n") + 1
    assert (resource["name"], resource["line"]) == (name, string_line + 2)


def test_without_a_choice_the_parts_are_listed(run, saved):
    status, _, errors = run("layout", saved(SPLIT))
    assert status == 2
    assert errors.endswith("choose one with --part, by name or number (1: old.ll, 2: new.ll)\n")
    assert (
        "none of the modules in this file match '3'" in run("layout", saved(DUMP), "--part", "3")[2]
    )


def test_an_error_in_a_part_has_the_line_of_the_file(run, saved):
    text = SPLIT + "@broken = global ptr @missing\n"
    assert (
        f"test.ll:{text.count(chr(10))}:22: error" in run("layout", saved(text), "--part", "2")[2]
    )


def test_a_dump_of_one_function_names_the_flag(run, saved):
    text = "; *** IR Dump After DCEPass on f ***\ndefine ptr @f() {\n  ret ptr @gone\n}\n"
    assert "test.ll:3:11: error: '@gone'" in (errors := run("layout", saved(text))[2])
    assert "-print-module-scope" in errors


def test_two_parts_can_be_compared(run, saved):
    _, out, _ = run("diff", saved(DUMP), saved(DUMP), "--part", "1", "--part", "2")
    assert "Old" in out and "New" in out


@pytest.mark.parametrize(
    ("part", "model", "operation"),
    [("old", "6.0", "createHandle("), ("new", "6.7", "FromBinding(")],
)
def test_a_part_takes_the_triple_of_its_run_line(run, saved, part, model, operation):
    _, out, errors = run("legalize", saved(SPLIT), "--part", part)
    assert operation in out
    assert f"so dxil--shadermodel{model}-compute is taken from its RUN line" in errors


def test_a_triple_in_the_module_or_a_flag_beats_the_run_line():
    run_line = "; RUN: opt -mtriple=dxil--shadermodel6.0-compute %s\n"
    written = legalize(f'{run_line}target triple = "{DXIL}"\n{module("A")}')
    for trace in (written, legalize(run_line + module("A"), triple=DXIL)):
        assert (trace.program.shader_model, trace.program.notes) == ((6, 6), [])


async def test_the_screen_asks_which_part_to_open(saved):
    async with opened("sample:counters") as user:
        user.app._open_path(saved(SPLIT), slow=False)
        await user.press("n e w enter")
        await user.app.workers.wait_for_complete()
        await user.press("2")
        assert "New" in user.pane("sets")


def test_a_heap_call_in_a_constructor_is_optimized_first():
    trace = legalize(f"""target triple = "{VULKAN}"
define internal void @construct(ptr %this, i32 %index) alwaysinline {{
  %new = call {RW} @llvm.spv.resource.handlefromheap(i32 %index)
  store {RW} %new, ptr %this
  ret void
}}
define void @main() "hlsl.shader"="compute" {{
  %object = alloca {RW}
  call void @construct(ptr %object, i32 7)
  %buffer = load {RW}, ptr %object
  %counter = call {COUNTER} @llvm.spv.resource.counterhandlefromheap({RW} %buffer)
  %slot = call i32 @llvm.spv.resource.updatecounter({COUNTER} %counter, i8 1)
  ret void
}}
""")
    assert (trace.steps[0].rule, faults(trace)) == ("optimize", [])
    assert [(resource.name, resource.binding, resource.line) for resource in trace.layout()] == [
        ("ResourceDescriptorHeap", 0, 3),
        ("ResourceDescriptorHeap.counter", 1, 11),
    ]
    assert [lookup.index for lookup in trace.lookups] == ["7"]
