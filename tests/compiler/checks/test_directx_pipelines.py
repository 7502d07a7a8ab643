"""DirectX stages that share a root signature, and register layouts that come with no IR."""

import pytest
from hlsl import compute, outline

from bindscope import check
from bindscope.app.state.workspace import open_workspace
from bindscope.compiler.compilers.clang.record import CLANG
from bindscope.compiler.model.declaration import Declaration, Origin
from bindscope.compiler.model.options import Options
from bindscope.compiler.model.place import RegisterClass
from bindscope.compiler.model.program import Entry, Program, Reader, usage_of
from bindscope.compiler.model.resource_type import ResourceType
from bindscope.compiler.model.target import DIRECTX
from bindscope.compiler.tracing import trace_program

from modules import DXIL, SRV, UAV, build, faults


def stage(*resources):
    return build(*(("read", "explicit", *call) for call in resources), triple=DXIL)


@pytest.mark.parametrize(("register", "count"), [(2, 1), (3, 1), (3, 5), (1, 0)])
def test_a_resource_inside_another_stages_range_is_found_and_moved(register, count):
    workspace = open_workspace(
        stage(("Maps", 0, 0, SRV, 4)) + stage(("Noise", 0, register, SRV, count))
    )
    (finding,) = workspace.findings
    assert (finding.code, sorted(finding.resources)) == ("stage-alias", ["Maps", "Noise"])
    assert finding.summary.startswith(f"t{register} is ")
    assert workspace.edited("fix", finding.changes).findings == []


@pytest.mark.parametrize(
    "other",
    [("Noise", 0, 4, SRV), ("Noise", 1, 2, SRV), ("Noise", 0, 2, UAV), ("Noise", 0, 0, UAV), ("Maps", 0, 0, SRV, 4)],
    ids=["past the end", "other space", "other class", "other class, same start", "the same"],
)  # fmt: skip
def test_ranges_that_do_not_meet_are_quiet(other):
    assert check(*stage(("Maps", 0, 0, SRV, 4)), *stage(other)) == []


def test_one_name_on_two_registers():
    assert faults(*stage(("Maps", 0, 0, SRV, 4)), *stage(("Maps", 0, 2, SRV, 4))) == [
        "stage-mismatch"
    ]


def test_overlaps_are_found_without_ir():
    type = ResourceType("Texture2D", register_class=RegisterClass.SRV)
    variables = {
        id: Declaration(id, name, name, type, length, Origin.EXPLICIT, 0, register)
        for id, (name, register, length) in enumerate([("Maps", 0, 4), ("Noise", 2, 1)], 1)
    }
    usage = usage_of([Entry("main", "pixel", frozenset(variables))])
    program = Program(
        file="a", options=Options(CLANG), target=DIRECTX, compiler=None, reader=Reader.BINARY,
        reading="DXIL", declarations=variables, find_usage=lambda: usage,
    )  # fmt: skip
    (finding,) = check(trace_program(program))
    assert (finding.code, finding.summary) == ("register-overlap", "Maps and Noise overlap at t2")
    assert finding.fix == "declare Noise : register(t4, space0)"


def namesakes(second_type, flags):
    declared = (
        "namespace A { RWBuffer<int> O : register(u1); }"
        f" namespace B {{ {second_type}<int> O : register(u1); }}"
    )
    return outline(compute(declared, "A::O[0] = B::O[0];"), flags)


@pytest.mark.parametrize("second_type", ["RWBuffer", "RWTexture1D"])
def test_dxc_refuses_namesakes_of_two_namespaces_on_one_register(second_type):
    workspace = open_workspace([namesakes(second_type, "--compiler dxc")])
    (finding,) = workspace.findings
    assert (finding.code, sorted(finding.resources)) == ("register-overlap", ["A::O", "B::O"])
    assert finding.quote.message == (
        "resource O at register 1 overlaps with resource O at register 1, space 0"
    )
    assert finding.fix == "declare B::O : register(u0, space0)"
    assert workspace.edited("fix", finding.changes).findings == []


def test_for_vulkan_dxc_lets_such_namesakes_share_their_binding():
    assert faults(namesakes("RWBuffer", "-spirv")) == ["shared-descriptor"]
    assert faults(namesakes("RWTexture1D", "-spirv")) == ["type-collision"]
