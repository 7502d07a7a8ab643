"""HLSL that takes its resources from the heaps."""

from pathlib import Path

import pytest

from screen import LARGE, SMALL, opened

SHADER = """\
struct Material { uint albedo; uint normal; };
cbuffer Root : register(b0) { uint materials; uint visible; };
float4 main(float2 uv : TEXCOORD0, nointerpolation uint id : MATERIAL) : SV_Target {
  StructuredBuffer<Material> table = ResourceDescriptorHeap[materials];
  Material m = table[id];
  Texture2D<float4> albedo = ResourceDescriptorHeap[NonUniformResourceIndex(m.albedo + 1)];
  Texture2D<float4> normal = ResourceDescriptorHeap[m.normal];
  SamplerState smooth = SamplerDescriptorHeap[0];
  SamplerState sharp = SamplerDescriptorHeap[1];
  AppendStructuredBuffer<uint> seen = ResourceDescriptorHeap[visible];
  seen.Append(id);
  return albedo.Sample(smooth, uv) * normal.Sample(sharp, uv);
}
"""
DIRECTX, VULKAN = ["--compiler", "dxc"], ["-spirv"]
CLANG = ["--outline", "--compiler", "clang"]


@pytest.fixture(autouse=True)
def shader(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BINDSCOPE_CLANG", "none")
    Path("a.hlsl").write_text(SHADER)


async def go_to(user, name):
    await user.burst(":", *name, "enter")


async def test_indices_are_told_as_the_hlsl_has_them():
    async with opened("a.hlsl", *VULKAN) as user:
        await user.press("3")
        assert "□ m.albedo + 1 non-uniform" in user.pane("heap")
        assert "□ m.normal" in user.pane("heap")
        assert "%" not in user.pane("heap")
        await go_to(user, "normal")
        assert "◆ m.normal" in user.pane("heap")
        await user.press("w")
        assert "%normal was descriptor m.normal of the heap" in user.text
        assert "%albedo is at index NonUniformResourceIndex(m.albedo + 1)" in user.text
        await user.press("f up up up a 3")
        assert "m.normal non-uniform" in user.pane("heap")


@pytest.mark.parametrize("flags", [VULKAN, CLANG, [*CLANG, "--triple", "dxil"]])
def test_no_reason_or_finding_names_an_index_by_its_value_in_the_ir(run, flags):
    said = run("steps", "a.hlsl", *flags)[1] + run("check", "a.hlsl", *flags)[1]
    prose = [line for line in said.splitlines() if not line.startswith(("   +", "   -", "     "))]
    assert any("m.albedo + 1" in line for line in prose)
    assert not [line for line in prose if "%nonuniform" in line or "%m" in line.split()]


async def test_directx_lists_every_handle_and_tells_its_uses_in_hlsl(run):
    async with opened("a.hlsl", *DIRECTX, size=LARGE) as user:
        await user.click("%smooth", "sets")
        await user.press("down")
        assert "%sharp SamplerState Sampler Why this number? %sharp comes" in user.pane("why")
        await go_to(user, "seen")
        assert "The call of Append on line 11 keeps it alive." in user.pane("why")
    rows = [line.split() for line in run("layout", "a.hlsl", *DIRECTX)[1].splitlines()]
    assert [(row[1], row[-1]) for row in rows if row[0] == "SamplerDescriptorHeap"] == [
        ("%smooth", "8"),
        ("%sharp", "9"),
    ]


async def test_the_header_keeps_the_target_and_every_kind_of_fault():
    name = "deferred_materials_bindless.ps.hlsl"
    Path(name).write_text(SHADER)
    async with opened(name, *VULKAN, "--bind", "Root=0:5", "--bind", "counter heap=0:5") as user:
        assert " ".join(user.lines[0].split()[1:]).startswith("…")
        for words in ("less.ps.hlsl · SPIR-V", "DXC (edited)", "✗1 !1"):
            assert words in user.lines[0]


async def test_a_note_is_no_error_and_is_never_both_gone_and_new():
    async with opened("a.hlsl", *VULKAN, size=LARGE) as user:
        await go_to(user, "table")
        await user.press("d")
        assert "~ now note[heap-overlap]: the 2 arrays" in user.pane("changes")
        assert "gone note" not in user.pane("changes")
    async with opened("sample:heap-overlap", "--bind", "resource heap=0:0", size=LARGE) as user:
        assert "· new note[runtime-array-not-last]" in user.pane("changes")


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (VULKAN, "Instead, pass -fvk-bind-counter-heap 9 2."),
        (CLANG, "LLVM has no way to place it."),
    ],
)
async def test_saving_a_moved_heap_says_why_there_is_no_patch(flags, advice):
    async with opened("a.hlsl", *flags, size=SMALL) as user:
        await go_to(user, "counter heap")
        await user.burst("e", *"2:9", "enter", "s")
        assert f"since the counter heap has no declaration. {advice}" in user.text
        assert "Save the edited IR of a.hlsl instead" in user.text


async def test_a_lesson_selects_a_handle_and_asks_about_the_counter_heap():
    pages = ('select = "sharp"', 'ask = "the counter heap"', 'select = "counter heap"')
    Path("a.toml").write_text(
        'version = 1\ntitle = "Heaps"\nmodules = ["a.hlsl"]\n'
        + "".join(f'[[page]]\npane = "hlsl"\ntext = "Look."\n{own}\n' for own in pages)
    )
    async with opened("learn", "a.toml") as user:
        assert "SamplerState sharp" in next(line for line in user.lines if "›" in line)
        await user.burst("enter", *"0:3", "enter")
        assert "Right: the counter heap lands on 0:3." in user.text
        await user.press("enter")
        assert user.session.resource.subject == "the counter heap"
