"""Tests how handles are followed through choices, calls and memory, and what LLVM refuses."""

import pytest

from bindscope import check, legalize
from bindscope.compiler.ir.analysis.unused import unused_handles

from modules import DXIL, QUEUE, SRV, Shader, faults


def analysed(shader):
    return legalize(shader.text).program.ir.shader


def choose(shader, opcode, type, first, second):
    if opcode == "phi":
        return shader.value(f"phi {type} [ {first}, %0 ], [ {second}, %0 ]", type)
    condition = shader.value("load i1, ptr @sink")
    return shader.value(f"select i1 {condition}, {type} {first}, {type} {second}", type)


def counted_names(shader, strict=False):
    flow = analysed(shader).flow
    (update,) = flow.counter_updates
    return [handle.name for handle in flow.origins(update.handle, strict)]


def test_a_strict_walk_stops_at_a_select():
    shader = Shader(DXIL)
    handles = [shader.explicit(name, 0, register, QUEUE) for register, name in enumerate("ABC")]
    shader.count(choose(shader, "select", QUEUE, handles[0], handles[2]))
    assert (counted_names(shader), counted_names(shader, strict=True)) == (["A", "C"], [])


def test_a_handle_is_followed_into_the_right_parameter():
    shader = Shader(DXIL)
    first, second = shader.explicit("A", 0, 0, QUEUE), shader.explicit("B", 0, 1, QUEUE)
    shader.line(f"call void @helper({QUEUE} {first}, {QUEUE} {second})")
    shader.function("helper", f"{QUEUE} %left, {QUEUE} %right", entry=False)
    shader.types["%right"] = QUEUE
    shader.count("%right")
    assert counted_names(shader, strict=True) == ["B"]


def test_a_handle_is_followed_through_its_own_cell():
    shader = Shader(DXIL)
    cells = [shader.value(f"alloca {QUEUE}") for _ in "AB"]
    for register, (name, cell) in enumerate(zip("AB", cells, strict=True)):
        shader.line(f"store {QUEUE} {shader.explicit(name, 0, register, QUEUE)}, ptr {cell}")
    shader.count(shader.value(f"load {QUEUE}, ptr {cells[1]}", QUEUE))
    assert (counted_names(shader), counted_names(shader, strict=True)) == (["B"], [])


@pytest.mark.parametrize(("operand", "delta"), [(1, 1), (-1, -1), (255, -1), (127, 127), (0, 0)])
def test_a_counters_delta_is_a_signed_byte(operand, delta):
    shader = Shader(DXIL)
    shader.count(shader.explicit("Q", 0, 0, QUEUE), operand)
    assert [update.delta for update in analysed(shader).flow.counter_updates] == [delta]


@pytest.mark.parametrize(("linkage", "unused"), [("internal", ["Idle", "Parked"]), ("", ["Idle"])])
def test_a_handle_in_an_unread_local_global_is_unused(linkage, unused):
    shader = Shader(DXIL)
    shader.explicit("Idle", 0, 0, SRV)
    shader.line(f"store {SRV} {shader.explicit('Parked', 0, 1, SRV)}, ptr @holder")
    shader.read(shader.explicit("Read", 0, 2, SRV))
    shader.heap(0, SRV)
    shader.after.append(f"@holder = {linkage} global {SRV} poison")
    flow = analysed(shader).flow
    assert [flow.handles[id].name for id in unused_handles(flow)] == unused


@pytest.mark.parametrize("opcode", ["select", "phi"])
@pytest.mark.parametrize("chooses_pointers", [False, True])
def test_an_access_through_two_resources_is_refused(opcode, chooses_pointers):
    shader = Shader(DXIL)
    handles = [shader.explicit("A", 0, 0, QUEUE), shader.implicit("B", 0, 0, QUEUE)]
    if chooses_pointers:
        pointers = [shader.pointer(handle).removeprefix("ptr ") for handle in handles]
        shader.line(f"store i32 1, ptr {choose(shader, opcode, 'ptr', *pointers)}")
    else:
        shader.write(choose(shader, opcode, QUEUE, *handles))
    (finding,) = check(legalize(shader.text))
    assert finding.summary == "one access may go to A at u0 or to B at u1"
    assert [location.label for location in finding.locations][0] == "accessed here"


def test_a_choice_within_one_array_is_allowed():
    shader = Shader(DXIL)
    elements = [shader.explicit("A", 0, 0, QUEUE, 4, index) for index in (1, 3)]
    shader.write(choose(shader, "select", QUEUE, *elements))
    assert faults(legalize(shader.text)) == []


def test_a_choice_that_no_live_access_takes_is_allowed():
    shader = Shader(DXIL)
    handles = [shader.explicit(name, 0, register, QUEUE) for register, name in enumerate("AB")]
    shader.value(f"load i32, {shader.pointer(choose(shader, 'select', QUEUE, *handles))}")
    assert faults(legalize(shader.text)) == []
