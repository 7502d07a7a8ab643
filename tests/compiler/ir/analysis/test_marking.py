"""Compares the dead-code analysis, which counts uses, with plain marking from the stores."""

import random

import pytest

from bindscope.compiler.compilers.clang.record import CLANG
from bindscope.compiler.ir.analysis.shader import read_shader
from bindscope.compiler.model.options import Options
from bindscope.compiler.reach import reachable_from


@pytest.mark.parametrize("seed", range(40))
def test_the_live_values_are_those_that_lead_to_a_store(seed):
    rng, size = random.Random(seed), 30
    name = rng.choice(["%v{}", '%"v {}"']).format
    decoy = rng.choice(["", "note", "%v3 %v4"])
    operands, lines = {}, []
    for n in range(1, size):
        is_phi = rng.random() < 0.25
        a, b = operands[n] = [rng.randrange(size if is_phi else n) for _ in range(2)]
        a, b = name(a), name(b)
        value = f"phi i32 [ {a}, %top ], [ {b}, %top ]" if is_phi else f"add i32 {a}, {b}"
        lines.append(f"  {name(n)}{rng.choice([' = ', '='])}{value}")
        if rng.random() < 0.2:
            lines.append(f"    #dbg_value(i32 {name(n)}, !0, !DIExpression(), !0)")
    stored = rng.sample(range(size), 2)
    lines += [f"  store i32 {name(n)}, ptr @out" for n in stored]
    lines.append(f'  call void @llvm.note(metadata !"{decoy}")')
    text = "\n".join([
        'target triple = "spirv-unknown-vulkan-compute"', "@out = global i32 0", "@idle = global i32 0",
        f"define void @main(i32 {name(0)}) {{", "top:", *lines, "  br label %top", "}", "!0 = !{}\n",
    ])  # fmt: skip
    shader = read_shader(text, "test.ll", Options(CLANG))
    values = shader.module.functions["@main"].values
    live = {n for n in range(size) if values[name(n)] in shader.live}
    assert live == reachable_from(stored, lambda n: operands.get(n, ()))
    assert [id in shader.live for id in shader.module.variables.values()] == [True, False]
