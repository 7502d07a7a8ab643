"""Tests the screen on two Direct3D shaders with a shared header that are ported to Vulkan."""

from pathlib import Path

import pytest

from screen import LARGE, SMALL, opened

HEADER = """\
#define RS "CBV(b0), DescriptorTable(SRV(t0, numDescriptors=3)), StaticSampler(s0)"
cbuffer Camera : register(b0) { float4 eye; };
TextureCube<float4> Skybox : register(t0);
TextureCube<float4> Sky : register(t1);
SamplerState Linear : register(s0);
"""
PIXEL = """float4 main(float3 to : DIRECTION) : SV_Target {
  if (eye.w < 0) discard;
  return Skybox.Sample(Linear, to) + Sky.Sample(Linear, to);
}"""
VS, PS = "forward_lighting_vs.hlsl", "forward_lighting_ps.hlsl"


@pytest.fixture(autouse=True)
def shaders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("shared.h").write_text(HEADER)
    for name, main in ((VS, "float4 main() : SV_Position { return eye; }"), (PS, PIXEL)):
        Path(name).write_text(f'#include "shared.h"\n[RootSignature(RS)]\n{main}')


def pair(*flags, size=SMALL):
    return opened(VS, PS, "--compiler", "dxc", *flags, size=size)


async def test_stages_has_each_root_parameter_once_and_breaks_no_word():
    async with pair() as user:
        await user.press("9")
        stages = user.pane("stages")
        assert stages.count("b0 root descriptor") == stages.count("s0 static sampler") == 1
        assert stages.count("TextureCube<float4>") == 2
        assert "vertex shader" in stages
        await user.press("2 3")
        assert "b0 ? Camera" in user.pane("sets")
        assert "The Heap pane has nothing to show here." in user.text


async def test_a_name_goes_to_its_resource_in_the_stage_that_uses_it():
    async with pair() as user:
        await user.burst(":", *"Sky", "enter")
        assert (user.session.stage, user.session.view.selection.resource is None) == (1, False)
        assert user.session.view.current.title == "Sky → t1"
        assert "Sky TextureCube<float4> SRV Why this number?" in user.pane("why")
        assert "The shader's output on line 5 keeps it alive." in user.pane("why")
        await user.burst(":", *"camera", "enter")
        assert "The statement `discard` on line 4 keeps it alive." in user.pane("why")


async def test_a_headers_declarations_are_marked_and_selected_one_by_one():
    async with pair() as user:
        await user.burst(":", *"Skybox", "enter", "7")
        await user.press("down")
        assert user.session.resource.label == "Sky"
        (marked,) = (line for line in user.lines if "›" in line)
        assert "Sky : register(t1)" in marked


async def test_an_edit_reaches_every_stage_with_that_declaration_and_says_where_it_went():
    async with pair() as user:
        await user.burst(":", *"Camera", "enter", "g", "e", *"b4", "enter")
        assert user.pane("changes").count("Camera moved from b0 to b4") == 2
        assert "Went from step 0 to 2, where the layout is final. u undoes the edit." in user.text
        await user.burst("e", *"b5", "enter")
        assert "Went from" not in user.text


@pytest.mark.parametrize("keys", ["a enter", "d"])
async def test_a_fix_and_a_drop_say_where_they_went(keys):
    async with pair("-spirv") as user:
        await user.press(f"g {keys}")
        assert f"Went from step 0 to {user.session.view.step}," in user.text


async def test_a_message_of_several_lines_is_shown_as_lines():
    async with opened("sample:not-in-root-signature") as user:
        user.app.screen.notice.say("Fix: widen the table\nor add another")
        await user.settle()
        assert [line.strip() for line in user.lines[-3:-1]] == [
            "Fix: widen the table",
            "or add another",
        ]


async def test_a_shared_binding_is_not_called_freed():
    async with pair("-spirv", size=LARGE) as user:
        await user.burst(":", *"Skybox", "enter", "d", ":", *"Sky", "enter", "d")
        assert "Skybox was removed, and left 0:0" in user.pane("changes")
        assert "Sky was removed, and freed 0:1" in user.pane("changes")
