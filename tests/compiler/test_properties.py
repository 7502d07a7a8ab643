"""What holds for every module: the samples, and seeded random ones."""

import llvmlite.binding as llvm
import pytest

from bindscope import legalize
from bindscope.compiler.compilers.clang.verify import check_numbers
from bindscope.compiler.dataflow.accesses import Action, accesses_through
from bindscope.compiler.graph.folds import fold
from bindscope.compiler.graph.picture import Pictures, drawing_order
from bindscope.compiler.graph.slices import slice_around
from bindscope.compiler.ir.blocks import head
from bindscope.compiler.numbering.slots import Slots
from bindscope.compiler.tools import child, skeleton
from bindscope.compiler.tools.copy import Copy
from bindscope.compiler.verify.verdict import Verdict

from modules import SAMPLES, Shader, places, random_module, sample


@pytest.fixture(params=[*SAMPLES, *range(25)])
def trace(request):
    if isinstance(request.param, str):
        return sample(request.param)[-1]
    return legalize(random_module(request.param, heaps=True))


def test_a_second_run_changes_nothing(trace):
    again = legalize(trace.text(), counter_order=trace.code.shader.counter_order)
    assert again.text() == trace.text()
    if trace.target == "spirv":
        assert places(again) == places(trace)


def test_the_edits_replay_to_each_steps_module_and_back(trace):
    statements = dict(enumerate(trace.code.shader.module.statements))

    def text():
        return "".join(statements.get(id, "") for id in trace.code.history.order)

    numbers = range(1, len(trace.steps) + 1)
    for number in numbers:
        for edit in trace.code.edits(number):
            assert statements.get(edit.id, "") == edit.old
            statements[edit.id] = edit.new
        assert text() == trace.text(number)
    for number in reversed(numbers):
        statements.update({edit.id: edit.old for edit in reversed(trace.code.edits(number))})
    assert text() == trace.program.ir.text


def test_each_steps_module_passes_llvms_verifier(trace):
    texts = list(dict.fromkeys(trace.text(number) for number in range(len(trace.steps) + 1)))
    assert child.verify(*texts) == [{}] * len(texts)


def test_def_use_edges_equal_llvms_operands(trace):
    for step in (0, trace.layouts.last_step):
        module = legalize(trace.text(step)).code.shader.module
        parsed = llvm.parse_assembly(Copy(module).text, llvm.create_context())
        theirs = {
            (f"%{operand.name}", f"%{user.name}")
            for function in parsed.functions
            for block in function.blocks
            for user in block.instructions
            for operand in user.operands
            if user.name and operand.value_kind.name in ("instruction", "argument")
        }
        graph = trace.program.ir.dataflow
        picture = Pictures(fold(graph, graph.nodes, set(graph.nodes)), trace.code.history).at(step)
        names = {
            node: head(text)[0] if text else node.instruction
            for node, text in picture.nodes(data="text")
        }
        ours = {
            (names[value], names[user])
            for value, user, is_operand in picture.edges(data="operand")
            if is_operand
        }
        assert {edge for edge in ours if all(edge)} == theirs


@pytest.fixture
def numbers(monkeypatch):
    """LLVM's pass in this process: a child for each of 300 modules would take minutes."""
    monkeypatch.setattr(skeleton, "ask_llvm", lambda task, text: child.bind(text))

    def verdict(seed):
        trace = legalize(random_module(seed), counter_order="set-binding")
        return check_numbers(trace, trace.code.shader, trace.code.shader.active).verdict

    return verdict


def test_our_numbers_equal_those_of_llvms_pass(numbers):
    assert [seed for seed in range(300) if numbers(seed) != Verdict.AGREES] == []


def test_a_planted_off_by_one_is_caught(numbers, monkeypatch):
    take = Slots.take

    def skipping_zero(self, set, holder, origin):
        self.reserve(set, 0, "planted", origin)
        return take(self, set, holder, origin)

    monkeypatch.setattr(Slots, "take", skipping_zero)
    assert Verdict.DISAGREES in map(numbers, range(10))


def test_phi_and_call_cycles_end():
    shader = Shader()
    first = shader.explicit("A", 0, 0)
    type = shader.types[first]
    shader.line(f"br label %loop\nloop:\n  %p = phi {type} [ {first}, %0 ], [ %q, %loop ]")
    shader.line(
        f"%q = select i1 true, {type} %p, {type} %p\n  call void @f({type} %q)\n  br i1 true, label %loop, label %end\nend:"
    )
    shader.function("f", f"{type} %h", entry=False).line(f"call void @f({type} %h)")
    shader.types["%h"] = type
    shader.write("%h")
    trace = legalize(shader.text)
    graph = trace.graph
    (handle,) = graph.handles
    assert [access.action for access in accesses_through(graph, handle)] == [Action.WRITE]
    nodes = slice_around(graph, [handle], 8)
    order = drawing_order(graph, [Pictures(fold(graph, nodes, set(nodes)), None).at(0)])
    assert (order[0], len(order)) == (handle, len(nodes))
