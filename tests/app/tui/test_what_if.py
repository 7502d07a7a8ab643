"""Tests what-ifs of the application and the flags, and that an edit is reported as an edit."""

import json

import pytest

from bindscope import samples

from screen import opened

BROWSER = 151, 40
SIGNED = """#define SIGNATURE "RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), UAV(u0), " \\
  "RootConstants(num32BitConstants = 4, b0), " \\
  "DescriptorTable(SRV(t0, numDescriptors = 2, flags = DATA_STATIC), SRV(t4, offset = 7)), " \\
  "StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_POINT, mipLODBias = -1.5)"
AppendStructuredBuffer<uint> Visible : register(u0);
[RootSignature(SIGNATURE)] [numthreads(1, 1, 1)] void main() { Visible.Append(1); }
"""
COLLIDING = """cbuffer Frame : register(b0) { float4 tint; };
Texture2D<float4> Albedo : register(t0);
float4 main() : SV_Target { return tint * Albedo.Load(0); }
"""
UNPORTABLE = """Texture2D<float4> Unused, Albedo;
RWBuffer<float4> Out;
[numthreads(1, 1, 1)] void main() { Out[0] = Albedo.Load(0); }
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def faults(user):
    return [finding.code for finding in user.session.workspace.findings if finding.is_fault]


@pytest.mark.parametrize(
    ("sample", "keys", "shown"),
    [
        ("not-in-layout", "a", "+ 0:2 STORAGE_BUFFER COMPUTE"),
        ("bad-root-signature", "a", "- u0 root descriptor + u0 descriptor table"),
        ("not-in-root-signature", "a down enter", "+ t3 descriptor table pixel"),
        ("not-in-root-signature", "a 2", "+ t3 descriptor table pixel"),
    ],
)
async def test_a_fix_of_the_application_is_shown_and_undone(sample, keys, shown):
    async with opened(f"sample:{sample}", size=BROWSER) as user:
        await user.press(keys)
        assert shown in user.pane("stages") and "gone" in user.pane("changes")
        assert faults(user) == []
        await user.press("u")
        assert faults(user) == [sample] and "Edited" not in user.text


async def test_a_choice_of_fixes_takes_a_click_and_can_be_left():
    async with opened("sample:not-in-root-signature", size=(80, 24)) as user:
        await user.press("a")
        assert "› 1 declare Emissive : register(t5, space0) 2 add DescriptorTable" in user.text
        await user.press("escape")
        assert user.session.workspace.edits == ()
        await user.press("a")
        await user.burst(user.where("2  add"))
        assert user.session.workspace.edits[0].startswith("add DescriptorTable(SRV(t3)")


async def test_an_edited_layout_is_saved_and_outlasts_an_edit_of_the_shader(run, tmp_path):
    async with opened("sample:not-in-layout", size=BROWSER) as user:
        await user.press("a q")
        assert "The edits are not saved" in user.text
        await user.press("s enter e")
        await user.enter("0:2")
        assert faults(user) == []
    (only_set,) = json.loads((tmp_path / "not-in-layout.edited.json").read_text())["sets"]
    assert [binding["binding"] for binding in only_set["bindings"]] == [0, 1, 2]
    (tmp_path / "a.hlsl").write_text(samples.modules("not-in-layout")[0].hlsl)
    assert run("check", "a.hlsl", "-spirv", "--layout", "not-in-layout.edited.json")[0] == 0


async def test_a_saved_root_signature_keeps_all_that_was_not_edited(run, tmp_path):
    (tmp_path / "a.hlsl").write_text(SIGNED)
    async with opened("a.hlsl", "--compiler", "dxc", size=BROWSER) as user:
        await user.press("a s enter")
    saved = (tmp_path / "a.edited.hlsli").read_text()
    assert "".join(saved.split('"')[1::2]) == (
        "RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), DescriptorTable(UAV(u0)),"
        " RootConstants(b0, num32BitConstants = 4), DescriptorTable(SRV(t0, numDescriptors = 2,"
        " flags = DATA_STATIC), SRV(t4, offset = 7)),"
        " StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_POINT, mipLODBias = -1.5)"
    )
    assert run("check", "a.hlsl", "--compiler", "dxc", "--layout", "a.edited.hlsli")[0] == 0


async def test_a_change_of_flags_is_shown_saved_and_undone(run, tmp_path):
    (tmp_path / "a.hlsl").write_text(COLLIDING)
    async with opened("a.hlsl", "-spirv", size=BROWSER) as user:
        await user.press("a 2")
        assert "DXC's flags -spirv -fvk-t-shift" in user.pane("stages") and faults(user) == []
        await user.press("s enter u")
        assert faults(user) == ["type-collision"]
    assert run("check", "a.hlsl", *(tmp_path / "a.flags.txt").read_text().split())[0] == 0


async def test_the_advice_makes_two_compilers_agree(tmp_path):
    (tmp_path / "a.hlsl").write_text(UNPORTABLE)
    async with opened("a.hlsl", "-spirv", "--outline", size=BROWSER) as user:
        await user.press("C")
        await user.sees("To make the two compilers agree")
        await user.press("a")
        assert "The layout is the same." in user.pane("changes")
        await user.press("s enter u")
        assert "To make the two compilers agree" in user.pane("changes")
    assert "+[[vk::binding(2, 0)]] RWBuffer<float4> Out;" in (tmp_path / "a.patch").read_text()


async def test_a_heap_that_one_compiler_cannot_place_is_moved_for_the_other(tmp_path):
    heap = "Texture2D<float4> Sky = ResourceDescriptorHeap[0]; Out[1] = Sky.Load(0); Out[0]"
    (tmp_path / "a.hlsl").write_text(UNPORTABLE.replace("Out[0]", heap))
    async with opened("a.hlsl", "-spirv", "--outline", size=BROWSER) as user:
        await user.press("C")
        await user.sees("To make the two compilers agree")
        await user.press("a")
        assert "The layout is the same." in user.pane("changes")


async def test_undoing_a_switch_of_compilers_names_the_rules():
    async with opened("sample:layout-mismatch", size=BROWSER) as user:
        for rules in ("LLVM", "DXC"):
            await user.press("C")
            await user.sees(f"now {rules}'s rules")
        await user.press("u")
        assert "There are no edits, and these are LLVM's rules." in user.text


@pytest.mark.parametrize("key", ["C", "a"])
async def test_namesakes_neither_come_nor_go(key):
    async with opened("sample:duplicate-name", size=BROWSER) as user:
        await user.press(key)
        await user.sees("The layout is the same.")


async def test_a_finding_says_that_its_quoted_line_is_from_before_the_edit():
    async with opened("sample:layout-mismatch", size=BROWSER) as user:
        await user.press("e")
        await user.enter("0:7")
        await user.press("8")
        assert "at 0:7, after a what-if; this line is as it was read" in user.pane("findings")
        assert "why: A what-if has put Noise at 0:7." in user.pane("findings")


async def test_an_edit_of_a_binary_is_not_called_a_decoration(glsl):
    source = "layout(binding=0) buffer Out { uint total; } sums; void main() { sums.total = 1; }"
    async with opened(glsl("comp", source).file, size=BROWSER) as user:
        await user.press("down e")
        await user.enter("0:9")
        assert "A what-if has put" in user.pane("why") and "decorated" not in user.pane("why")
