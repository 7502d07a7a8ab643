"""Why a resource lives, what if it were elsewhere, and what moved."""

import pytest
from hlsl import compute, outline

from bindscope import diff, legalize
from bindscope.compiler.fixes.whatif import what_if
from bindscope.compiler.graph.explain import why_alive
from bindscope.compiler.graph.named import resources_named
from bindscope.compiler.model.change import Bind, Drop

from modules import RO, TEXELS, Shader, build, faults, places, sample


def test_what_keeps_a_resource_alive():
    (trace,) = sample("counters")
    (counter,) = resources_named(trace, "Alive.counter")
    assert why_alive(trace, counter) == (
        "The statement `Alive.Consume()` on line 8 keeps it alive. It has 1 counter update."
    )


def changed(trace, kind, name, *place):
    return what_if(trace, [kind(resources_named(trace, name)[0].id, *place)])


def test_binding_a_buffer_takes_its_counter_along_and_keeps_lines():
    (trace,) = sample("counters")
    moved = changed(trace, Bind, "Alive", 2, 0)
    assert places(moved) == {
        "Survivors.counter": "0:0",
        "Step": "0:1",
        "Survivors": "0:2",
        "Alive": "2:0",
        "Alive.counter": "2:1",
    }
    assert {resource.name: resource.line for resource in moved.layout()} == {
        resource.name: resource.line for resource in trace.layout()
    }


def test_binding_a_heap_moves_all_its_arrays():
    moved = changed(sample("heap-counters")[0], Bind, "ResourceDescriptorHeap.1", 3, 9)
    assert [resource.where for resource in moved.layout() if resource.heap] == [
        "0:2",
        "0:2",
        "3:9",
        "3:9",
    ]
    assert faults(moved) == []


@pytest.mark.parametrize(
    "name", ["counters", "heap-counters", "explicit", "dx-heaps", "nonuniform"]
)
def test_any_resource_can_be_dropped(name):
    from bindscope.compiler.tools.child import verify

    (trace,) = sample(name)
    for resource in trace.layout():
        edited = what_if(trace, [Drop(resource.id)])
        gone = 1 + sum(other.owner == resource.id for other in trace.layout())
        assert len(edited.layout()) == len(trace.layout()) - gone
        assert verify(edited.text(0)) == [{}]


def test_a_move_is_traced_to_its_cause():
    def version(counts):
        shader = Shader()
        queue = shader.write(shader.implicit("Survivors", 0))
        if counts:
            shader.count(shader.counter(queue, "implicitbinding", 1, 0))
        shader.read(shader.implicit("Depth", 2))
        return legalize(shader.text)

    assert [
        (difference.change, difference.reason) for difference in diff(version(False), version(True))
    ] == [
        ("moved", "Depth moved from 0:1 to 0:2 because Survivors.counter became live"),
        (
            "added",
            "Survivors.counter became live, and took 0:1: see the counter update at <string>:10",
        ),
    ]
    assert diff(version(True), version(False))[0].reason.endswith(
        "because Survivors.counter is no longer used"
    )
    assert diff(version(True), version(True)) == []


def test_retyped_and_removed():
    (old,) = build(("read", "explicit", "A", 0, 0, RO), ("read", "explicit", "B", 0, 1))
    (new,) = build(("read", "explicit", "A", 0, 0, TEXELS))
    assert [(difference.name, difference.change) for difference in diff(old, new)] == [
        ("A", "retyped"),
        ("B", "removed"),
    ]


@pytest.mark.parametrize(
    ("body", "effect"),
    [
        ("Out[0] = In[0];", "write to Out"),
        ("tile[tid.x] += In[0];", "statement `tile[tid.x] += In[0]`"),
        ("InterlockedMax(Out[0], In[0]);", "atomic operation on Out"),
        ("Queue.Append(In[0]);", "write to Queue"),
        ("if (In[0] > 1) Out[0] = 1;", "write to Out"),
    ],
)
def test_in_hlsl_it_is_said_in_hlsls_words(body, effect):
    declarations = "Buffer<uint> In; RWBuffer<uint> Out; AppendStructuredBuffer<uint> Queue;"
    trace = outline(compute(f"{declarations} groupshared uint tile[8];", body))
    said = why_alive(trace, *resources_named(trace, "In"))
    assert said == f"The {effect} on line 4 keeps it alive. It has 1 read."
