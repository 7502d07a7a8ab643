"""Tests the nodes that the reader of IR puts into the dataflow graph."""

import pytest

from bindscope import legalize

from modules import RW, Shader


def only_lookup(shader):
    """The values are named as clang names its temporaries, so that they are spelled out."""
    (lookup,) = legalize(shader.text.replace("%v", "%tmp")).lookups
    return lookup


@pytest.mark.parametrize(
    ("threads", "axis", "kind"),
    [("64,1,1", 0, "unmarked"), ("64,1,1", 1, "uniform"), ("1,8,1", 1, "unmarked")],
)
def test_a_thread_id_varies_only_along_a_wide_axis(threads, axis, kind):
    shader = Shader(threads=threads)
    shader.write(shader.heap(shader.thread(axis)))
    lookup = only_lookup(shader)
    assert (lookup.judgement.kind, lookup.index) == (kind, f"SV_DispatchThreadID.{'xy'[axis]}")


@pytest.mark.parametrize(
    ("code", "kind", "index"),
    [
        ("call i32 @llvm.spv.resource.nonuniformindex(i32 {})", "marked", "SV_DispatchThreadID.x"),
        ("add i32 {}, -2", "unmarked", "SV_DispatchThreadID.x - 2"),
        ("call i32 @llvm.spv.wave.reduce.umax(i32 {})", "uniform", "wave.reduce.umax(SV_DispatchThreadID.x)"),
    ],
)  # fmt: skip
def test_an_index_is_judged_and_spelled(code, kind, index):
    shader = Shader()
    shader.write(shader.heap(shader.value(code.format(shader.thread()))))
    lookup = only_lookup(shader)
    assert (lookup.judgement.kind, lookup.index) == (kind, index)


def test_a_lookup_has_the_actions_of_its_handle_and_its_counter():
    shader = Shader()
    handle = shader.read(shader.explicit("Queues", 0, 0, RW, 8, 5))
    shader.count(shader.counter(handle, "binding", 0, 1), -1)
    lookup = only_lookup(shader)
    assert (lookup.index, lookup.judgement.kind) == ("5", "constant")
    assert (lookup.actions, lookup.accesses[-1].node.number) == (["read", "count"], -1)


@pytest.mark.parametrize(("is_called", "kind"), [(True, "unmarked"), (False, "unknown")])
def test_a_parameter_varies_as_its_argument_does(is_called, kind):
    shader = Shader()
    if is_called:
        shader.line(f"call void @helper(i32 0, i32 {shader.thread()})")
    shader.function("helper", "i32 %other, i32 %slot", entry=False)
    shader.write(shader.heap("%slot"))
    lookup = only_lookup(shader)
    assert (lookup.judgement.kind, lookup.index, lookup.handle.function) == (kind, "slot", "helper")
