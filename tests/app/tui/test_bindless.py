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
        assert "□ m.albedo + 1 marked sample line 6" in user.pane("heap")
        assert "! □ m.normal unmarked" in user.pane("heap")
        assert "%" not in user.pane("heap")
        await go_to(user, "normal")
        assert "◆ m.normal" in user.pane("heap")
        await user.press("w")
        assert "Step 7: rewrite m.normal This lookup took descriptor m.normal" in user.text
        assert "← m.normal line 7 ← m = table[id] line 5 ← id line 3" in user.text
        await user.press("f up up up a 3")
        assert "m.normal marked" in user.pane("heap")


@pytest.mark.parametrize("flags", [VULKAN, CLANG, [*CLANG, "--triple", "dxil"]])
def test_no_reason_or_finding_names_an_index_by_its_value_in_the_ir(run, flags):
    said = run("steps", "a.hlsl", *flags)[1] + run("check", "a.hlsl", *flags)[1]
    prose = [line for line in said.splitlines() if not line.startswith(("   +", "   -", "     "))]
    assert any("m.albedo + 1" in line for line in prose)
    assert not [line for line in prose if "%nonuniform" in line or "%m" in line.split()]


async def test_directx_lists_every_lookup_and_tells_its_uses_in_hlsl(run):
    async with opened("a.hlsl", *DIRECTX, size=LARGE) as user:
        await go_to(user, "sharp")
        assert "sharp SamplerState Sampler" in user.pane("why")
        assert "sample normal.Sample(sharp, uv) line 12" in user.pane("why")
        assert "□" not in user.pane("heap"), "no step rewrites a heap call under DXC's DXIL"
        await go_to(user, "seen")
        assert "count seen.Append(id) line 11" in user.pane("why")
    rows = [" ".join(line.split()) for line in run("layout", "a.hlsl", *DIRECTX)[1].splitlines()]
    assert rows[-2:] == ["0 (smooth) constant sample line 8", "1 (sharp) constant sample line 9"]


async def test_a_lookup_is_found_and_followed_down_its_calls_into_a_header():
    async with opened("sample:engine", size=LARGE) as user:
        await user.burst("3", "/", *"normal", "enter")
        assert "material.normal.Get()" in next(line for line in user.lines if "›" in line[60:])
        await user.press("enter down")
        assert "↳ Handle::Get handles.hlsli:11" in user.pane("heap")
        assert user.pane("hlsl").startswith("HLSL · handles.hlsli")
        assert "ResourceDescriptorHeap[id]" in user.pane("hlsl")
        await user.press("up")
        assert "material.normal.Get()" in user.pane("hlsl")


async def test_many_rewrites_of_one_type_are_one_row_of_the_timeline_which_opens():
    async with opened("sample:engine", size=LARGE) as user:
        assert "rewrite material.normal.id" not in user.pane("steps")
        await user.click("▸ rewrite material.albedo.id", "steps")
        assert user.session.view.current.title == "rewrite material.albedo.id"
        assert "rewrite material.normal.id" in user.pane("steps")
        await user.press("n n n n")
        assert "and 3 more" in user.pane("steps")


async def test_the_second_handle_of_a_type_is_not_taken_for_the_first():
    async with opened("sample:heap-overlap", size=LARGE) as user:
        await user.press("4")
        await user.click("fog", "graph")
        assert user.pane("why").split()[2] == "fog"
        assert "fog = " in next(line for line in user.lines if "9›" in line)


async def test_a_node_that_has_no_statement_in_the_ir_can_be_selected():
    async with opened("sample:heap-overlap", size=LARGE) as user:
        await user.press("4")
        await user.click("Lights[0]", "graph")
        assert "Lights[0]" in next(line for line in user.lines if "11›" in line)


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
        + "".join(f'[[page]]\npane = "hlsl"\ntext = "Look."\n{keys}\n' for keys in pages)
    )
    async with opened("learn", "a.toml") as user:
        assert "SamplerState sharp" in next(line for line in user.lines if "›" in line)
        await user.burst("enter", *"0:3", "enter")
        assert "Right: the counter heap lands on 0:3." in user.text
        await user.press("enter")
        assert user.session.resource.subject == "the counter heap"


async def test_a_loops_variable_is_not_shown_as_assigned_its_condition():
    Path("a.hlsl").write_text("""float4 main(uint bits : BITS) : SV_Target {
  float4 sum = 0;
  while (bits) { Buffer<float4> part = ResourceDescriptorHeap[bits & 7]; sum += part[0]; bits >>= 3; }
  return sum;
}""")
    async with opened("a.hlsl", *DIRECTX, size=LARGE) as user:
        await go_to(user, "part")
        assert "← bits, in each turn of while (bits) line 3" in user.pane("why")
