"""The copy of a module that LLVM 22 is given, and the skeleton on which it runs its binding pass."""

import pytest

from bindscope import legalize
from bindscope.compiler.ir.module import Module
from bindscope.compiler.tools.copy import Copy
from bindscope.compiler.tools.floats import exact_floats
from bindscope.compiler.tools.process import Failed, ask_llvm
from bindscope.compiler.tools.skeleton import llvm_places

from modules import Shader

NEWER = """\
target datalayout = "e-ve-i64:64"
@flatten = constant [6 x i8] c"noipa\\00"
declare i32 @llvm.dx.thread.id(i32)
define void @main(b32 %b8) #0 {
  %a = call i32 @llvm.dx.thread.id(i32 0)
  %b = call i32 @llvm.dx.thread.id(i32 %a)
  %c = call i64 @llvm.dx.thread.id(i64 1)
  %d = uitofp nsz i32 %b to float
  %e = fadd float %d, 0.1
  ret void
}
attributes #0 = { noinline noipa memory(read, target_mem0: none) }
"""


def test_the_copy_keeps_every_line_and_rewrites_only_what_llvm_22_cannot_read():
    lines = [" ".join(line.split()) for line in Copy(Module(NEWER, "")).text.split("\n")]
    assert lines[:12] == [
        'target datalayout = "e-v32:16-v48:16-v64:32-v96:32-v128:32-v192:64-v256:64-i64:64"',
        '@flatten = constant [6 x i8] c"noipa\\00"',
        "",
        "define void @main(i32 %b8) #0 {",
        "%a = call i32 @llvm.bindscope.0(i32 0)",
        "%b = call i32 @llvm.bindscope.0(i32 %a)",
        "%c = call i64 @llvm.bindscope.1(i64 1)",
        "%d = uitofp i32 %b to float",
        "%e = fadd float %d, 0x3FB99999A0000000",
        "ret void",
        "}",
        "attributes #0 = { noinline memory(read) }",
    ]
    assert "noinline" not in Copy(Module(NEWER, ""), optimizable=True).text


def test_llvms_print_gets_the_real_names_and_datalayout_back():
    before, after, printed = ask_llvm("crosscheck", NEWER, "define void @f() { ret i32 0 }")
    assert before == {} and after["unreadable"].startswith("line 1:")
    assert 'target datalayout = "e-ve-i64:64"' in printed["text"]
    assert "bindscope" not in printed["text"]
    assert printed["text"].count("@llvm.dx.thread.id") == 4  # Three calls and one declaration.


@pytest.mark.parametrize(
    ("written", "exact"),
    [
        ("double 0.1", "double 0x3FB999999999999A"),
        ("half -2.0e+00", "half 0xHC000"),
        ("half 1.0e+09", "half 0xH7C00"),
        ("float f0x3F800000", "float 0x3FF0000000000000"),
        ("float 0x1.8p1", "float 0x4008000000000000"),
        ("float -inf", "float 0xFFF0000000000000"),
        ("float +qnan", "float 0x7FF8000000000000"),
        ("float +snan(0x1)", "float 0x7FF0000020000000"),
        ("half 1.0, double 1.0", "half 0xH3C00, double 0x3FF0000000000000"),
        ('float %x.1.0, c"1.0" ; 1.0', 'float %x.1.0, c"1.0" ; 1.0'),
        ("float 0x3FF0000000000000", "float 0x3FF0000000000000"),
    ],
)
def test_float_literals_are_rewritten_exactly(written, exact):
    assert exact_floats(written) == exact


def test_the_skeleton_gets_llvms_numbers_for_every_kind_of_call():
    shader = Shader()
    buffer = shader.explicit("A", 3, 0)
    shader.counter(buffer, "implicitbinding", 1, 3)
    shader.implicit("B", 0, set=3)
    shader.explicit("C", 1, 7)
    handles = legalize(shader.text).code.shader.active
    places = llvm_places([handles[:2], handles[2:]])
    assert [places[handle.id] for handle in handles] == [(3, 0), (3, 2), (3, 1), (1, 7)]


def test_the_skeleton_refuses_a_set_that_would_exhaust_llvms_memory():
    shader = Shader()
    shader.explicit("A", 10**6 + 1, 0)
    with pytest.raises(Failed, match="too many here"):
        llvm_places([legalize(shader.text).code.shader.active])
