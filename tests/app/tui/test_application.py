"""Tests how the screen shows the application's Vulkan layout or root signature."""

import json
import re

import pytest
from hlsl import compute

from screen import opened


async def test_a_root_signature_is_drawn_over_the_registers():
    async with opened("sample:not-in-root-signature") as user:
        await user.press("9")
        lines = user.lines
        ruler = next(line for line in lines if "t0-t2" in line and "t3" in line)
        gap = ruler.index("t3")
        ruler_row = lines.index(ruler)
        assert [line[gap : gap + 5].strip() for line in lines[ruler_row + 1 : ruler_row + 4]] == [
            "·",
            "",
            "[Emis",
        ]


async def test_the_layout_is_a_column_and_reloads(tmp_path):
    def save(type):
        slot = {"binding": 0, "descriptorType": type, "descriptorCount": 1, "stageFlags": 32}
        (tmp_path / "a.json").write_text(
            json.dumps({"schema": 1, "sets": [{"set": 0, "bindings": [slot]}]})
        )

    save("STORAGE_TEXEL_BUFFER")
    (tmp_path / "a.hlsl").write_text(compute("RWBuffer<float> Out;", "Out[0] = 1;"))
    async with opened(tmp_path / "a.hlsl", "-spirv", "--layout", tmp_path / "a.json") as user:
        await user.sees("STORAGE_TEXEL_BUFFER COMPUTE")
        await user.sees("no findings")
        save("SAMPLER")
        await user.sees("SAMPLER COMPUTE")
        await user.sees("1 error")


@pytest.mark.parametrize("size", [(150, 38), (150, 44), (110, 44), (84, 58)])
async def test_a_finding_opens_with_the_bars_of_its_fault_in_view(size):
    async with opened("sample:not-in-root-signature", size=size) as user:
        lanes = user.pane("stages")
        assert "signature: pixel [table" in lanes
        assert re.search(r"shader: pixel \[Layers━+\]\[Emissive", lanes)


async def test_a_faulty_root_descriptor_is_drawn_as_a_fault_and_a_bar_can_be_clicked():
    async with opened("sample:bad-root-signature", size=(110, 60)) as user:
        colors = [
            segment.style.color
            for strip in user.strips
            for segment in strip
            if segment.text.startswith(("[root", "[Visible"))
        ]
        assert colors[:2] == [user.app.palette.roles["bar-collision"].color] * 2
    async with opened("sample:not-in-root-signature", size=(110, 60)) as user:
        for label, name in (("[Shadow", "Shadow"), ("[static", "Wrap")):
            await user.click(label, "stages")
            assert user.session.resource.label == name
