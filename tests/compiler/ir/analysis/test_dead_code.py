"""Tests which values the dead-code analysis keeps, and that the graph's liveness agrees."""

import pytest

from bindscope import legalize, samples

from modules import RW, Shader, random_module

IR_SAMPLES = {
    module.name: module.ir
    for name in samples.catalog()
    for module in samples.modules(name)
    if module.ir
}


def live_handles(text):
    """Return the live handle calls by the analysis of the text, and by the graph."""
    ir = legalize(text).program.ir
    graph = ir.dataflow
    assert {node.id for node in graph.handles} == set(ir.shader.handles)
    return (
        {id for id in ir.shader.handles if id in ir.shader.live},
        {node.id for node in graph.handles if node in graph.liveness},
    )


@pytest.mark.parametrize("name", IR_SAMPLES)
def test_the_graph_agrees_on_a_sample(name):
    by_text, by_graph = live_handles(IR_SAMPLES[name])
    assert by_text == by_graph


@pytest.mark.parametrize("seed", range(60))
def test_the_graph_agrees_on_a_seeded_module(seed):
    by_text, by_graph = live_handles(random_module(seed, heaps=True))
    assert by_text == by_graph


@pytest.mark.parametrize(
    ("use", "is_live"),
    [
        ("%x = load i32, {pointer}", False),
        ("%x = load volatile i32, {pointer}", True),
        ("store i32 1, {pointer}", True),
        ("%x = atomicrmw add {pointer}, i32 1 monotonic", True),
        ("%x = cmpxchg {pointer}, i32 0, i32 1 monotonic monotonic", True),
        ("call void @llvm.lifetime.start({pointer})", False),
        ("call void @llvm.memset({pointer}, i8 0, i32 4, i1 false)", True),
        ("%x = call i32 @llvm.spv.interlocked.add({pointer}, i32 1)", True),
        ("%x = call i32 @llvm.objectsize({pointer})", False),
        ("%x = call i32 @unknown({pointer})", True),
    ],
)
def test_only_a_side_effect_keeps_a_handle(use, is_live):
    shader = Shader()
    shader.line(use.format(pointer=shader.pointer(shader.explicit("A", 0, 0))))
    shader.after.append("declare i32 @unknown(ptr addrspace(11))")
    assert [len(handles) for handles in live_handles(shader.text)] == [is_live, is_live]


def test_a_counter_keeps_the_index_of_its_buffer_but_not_the_buffer():
    shader = Shader()
    index = shader.value(f"load i32, {shader.pointer(shader.explicit('Indices', 0, 0))}")
    shader.count(shader.counter(shader.explicit("Queues", 0, 1, RW, 4, index), "binding", 0, 2))
    used = {resource.name: resource.used for resource in legalize(shader.text).layout()}
    assert used == {"Indices": True, "Queues": False, "Queues.counter": True}
    by_text, by_graph = live_handles(shader.text)
    assert by_text == by_graph
