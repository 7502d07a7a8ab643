"""Tests that every pane marks one selection, and that the keys act on what is marked."""

import random

import pytest

from bindscope.app.render.rows import PickKind

from screen import opened

BROWSER = 151, 40
TWO_ERRORS = """cbuffer Frame : register(b0) { float4 tint; };
Texture2D<float4> Albedo : register(t0);
Texture2D<float4> Normals : register(t1);
SamplerState Wrap : register(s5);
RWBuffer<uint> Stats : register(u1);
float4 main(float2 uv : TEXCOORD) : SV_Target {
  Stats[0] = 1;
  return tint * Albedo.Sample(Wrap, uv) * Normals.Sample(Wrap, uv);
}
"""
WANDERING = [*"npgG24789mu", "down", "down", "up", "tab", "enter", "escape", *["click"] * 6]


@pytest.fixture
def two_errors(tmp_path):
    (tmp_path / "two.hlsl").write_text(TWO_ERRORS)
    return tmp_path / "two.hlsl", "-spirv"


def marked(user, kind):
    """Return what the marked rows of the panes on screen stand for, among picks of one kind."""
    board, stage = user.app.screen.board, user.session.stage
    return {
        (stage if row.pick.stage is None else row.pick.stage, row.pick.value)
        for name in board.boxes
        for row in board.panes[name].content().rows
        if row.selected and row.pick and row.pick.kind == kind
    }


async def test_a_click_on_the_second_error_is_what_why_explains_and_a_fixes(two_errors):
    async with opened(*two_errors, size=BROWSER) as user:
        first, second = user.session.workspace.findings[:2]
        await user.click(second.summary[:40], "findings")
        assert "Normals" in user.pane("why") and "Albedo" not in user.pane("why").split("Step")[0]
        await user.apply_best_fix()
        remaining = [finding.summary for finding in user.session.workspace.findings]
        assert first.summary in remaining and second.summary not in remaining


async def test_a_resource_selects_its_finding(two_errors):
    async with opened(*two_errors, size=BROWSER) as user:
        await user.click("Stats : register", "hlsl")
        ((_, position),) = marked(user, PickKind.FINDING)
        assert "Stats" in user.session.workspace.findings[position].resources


async def test_a_fixes_nothing_that_is_not_marked(two_errors):
    async with opened(*two_errors, size=BROWSER) as user:
        await user.click("Wrap : register", "hlsl")
        assert marked(user, PickKind.FINDING) == set()
        await user.press("a")
        assert (user.session.workspace.edits, marked(user, PickKind.FINDING)) == ((), {(0, 0)})


@pytest.mark.parametrize("stepping", ["", "n p"])
async def test_stages_marks_what_e_and_d_act_on_after_a_fix(stepping):
    async with opened("sample:layout-mismatch", size=BROWSER) as user:
        await user.apply_best_fix()
        await user.press(f"{stepping} 9")
        assert "› Noise" in user.pane("stages") and "› Albedo" not in user.pane("stages")
        await user.press("e")
        assert "What if Noise" in user.text
        await user.press("escape d")
        assert user.session.workspace.edits[-1] == "drop Noise"


@pytest.mark.parametrize(
    ("seed", "sample"), list(enumerate([None, "layout-mismatch", "stage-collision"]))
)
async def test_the_keys_act_on_what_is_marked_after_any_keys_and_clicks(seed, sample, two_errors):
    chance, acted = random.Random(seed), set()
    async with opened(*([f"sample:{sample}"] if sample else two_errors), size=BROWSER) as user:
        for turn in range(12):
            for key in chance.choices(WANDERING, k=3):
                point = chance.randrange(2, 149), chance.randrange(3, 37)
                await user.burst(point if key == "click" else key)
            resources, findings = marked(user, PickKind.RESOURCE), marked(user, PickKind.FINDING)
            if (resource := user.session.resource) and resource.is_counter:
                resources.discard(
                    (user.session.stage, resource.owner)
                )  # They share a line of HLSL.
            assert len(resources) <= 1 and len(findings) <= 1
            key = ("a", "e", "d", "enter")[turn % 4]
            if await acts_on(user, key, resources, findings):
                acted.add(key)
    assert len(acted) >= 3, "the walk must reach something to act on"


async def acts_on(user, key, resources, findings):
    """Press a key, and check its effect on what is marked. Return whether anything was marked."""
    session, front = user.session, user.app.screen.state.panes.front
    before = session.workspace
    if key == "a":
        await user.press("8")
        for _, position in (findings := marked(user, PickKind.FINDING)):
            await user.apply_best_fix()
            assert session.workspace.edits[-1] == "; ".join(
                before.findings[position].fixes[0].instructions
            )
            await user.press("u")
        return bool(findings)
    if not resources or (key == "enter" and front in ("steps", "graph", "findings")):
        return False
    ((stage, id),) = resources
    trace, step = before.traces[stage], session.view.step
    is_direct = session.selection.is_direct
    await user.press(key)
    if key == "e":
        assert f"What if {trace.resources[id].subject}," in user.text
        await user.press("escape")
    elif key == "d":
        assert session.workspace.edits[-1] == f"drop {trace.resources[id].label}"
        await user.press("u")
    else:
        assert (session.stage, session.resource.id) == (stage, id)
        assert is_direct or session.view.step == (trace.layouts.decided_at.get(id) or step)
    return True
