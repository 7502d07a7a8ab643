"""A capture on the screen: the list of pipelines, its search, and the steps of the calls."""

import pytest
from gfxr import COMPUTE, STORAGE, Scene, everything, shader

from screen import LARGE, SMALL, opened


@pytest.fixture
def capture(tmp_path):
    """`lit` never binds its set 1. `blur` is right, and `tone` has a binding at 0:5."""
    scene = Scene()
    scene.bind(scene.main, 0, scene.frame_set)
    scene.dispatch()
    for name, binding in (("blur", 0), ("tone", 5)):
        layout = scene.layout(scene.set_layout((binding, STORAGE, 1, COMPUTE)))
        code = shader((COMPUTE, "main", (f"{name.title()}Source", 0, binding)))
        scene.compute(layout, scene.stage(COMPUTE, code), name)
    return scene.save(tmp_path / "app.gfxr")


def listed(user):
    return [
        name
        for name in ("lit", "blur", "tone")
        if any(f"{mark} {name} " in user.text for mark in "✗✓")
    ]


async def test_the_list_is_searched_by_name_binding_and_vuid(capture):
    searches = {
        "BLUR": ["blur"],
        "ToneSource": ["tone"],
        "0:0": ["lit", "blur"],
        "binding 5": ["tone"],
        "set 1, binding 1": ["lit"],
        "08600": ["lit"],
        "Error: [ VUID-vkCmdDispatch-None-02697 ] blur": ["lit"],
    }
    async with opened(capture) as user:
        await user.sees("3 pipelines")
        for query, names in searches.items():
            await user.press("/")
            await user.enter(query)
            assert (listed(user), f"{len(names)} of 3 match" in user.text) == (names, True), query
        await user.press("/")
        await user.enter("7:7")
        assert "No pipeline has that name, binding, code or VUID." in user.text
        await user.press("escape escape")
        assert listed(user) == ["lit", "blur", "tone"]


async def test_a_pipeline_opens_on_its_fault_and_enter_shows_the_draw(capture):
    async with opened(capture) as user:
        await user.sees("3 pipelines")
        await user.press("enter")
        await user.sees("step 7/7")
        await user.press("enter")
        assert 'set 0 "frame" "frame set" "frame set" ✓' in user.pane("sets")
        assert 'set 1 "material" nothing nothing ✗ not bound' in user.pane("sets")
        await user.press("o")
        assert listed(user) == ["lit", "blur", "tone"]


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_sets_shows_before_and_after_and_why_a_set_is_disturbed(size):
    async with opened("sample:disturbed-set", size=size) as user:
        titles = [step.title for step in user.session.trace.steps]
        assert titles == [
            'create "per-frame"', 'create "per-material"', 'create "mesh-layout"', 'create "overlay-layout"',
            'create "mesh"', 'bind "mesh"', "bind sets 0-1", "draw ×3",
            "bind set 1, which disturbs set 0", "bind set 1", "draw ×3",
        ]  # fmt: skip
        await user.press("2 g")
        assert "11 steps" in user.pane("why")
        await user.press("n")
        assert '+ "per-frame" has no set number yet' in user.pane("sets")
        await user.press("G p p")
        assert 'set 0 "per-frame" "camera" - "camera" disturbed' in user.pane("sets")
        assert 'set 1 "per-material" "brick" + "glass"' in user.pane("sets")
        assert "push constants none ≠ 16 bytes at 0 for ALL" in user.pane("sets")
        assert "have different push constant ranges" in user.pane("why")
        await user.press("m")
        assert (user.session.stage, user.session.view.step) == (1, 9)


async def test_enter_on_a_finding_goes_to_the_call_that_disturbed_the_set():
    async with opened("sample:disturbed-set", size=LARGE) as user:
        await user.press("enter")
        assert "disturbs" in user.session.view.current.title


async def test_every_step_of_every_kind_of_pipeline_is_drawn(tmp_path):
    async with opened(everything().save(tmp_path / "a.gfxr")) as user:
        await user.sees("5 pipelines")
        seen = set()
        for _ in range(6):
            await user.press("enter")
            await user.app.workers.wait_for_complete()
            await user.settle()
            if hasattr(user.app.screen, "state"):
                await user.press("2 g")
                for number, step in enumerate(user.session.trace.steps, 1):
                    await user.press("n")
                    assert f"Step {number}: {step.title}" in user.pane("why")
                    seen.add(step.rule)
                await user.press("o")
            await user.press("down")
        assert seen == {
            "set-layout",
            "pipeline-layout",
            "pipeline",
            "bind-pipeline",
            "bind-sets",
            "draw",
        }


async def test_a_layouts_fault_leads_to_its_call_and_the_fix_is_saved_beside_the_capture(tmp_path):
    scene = Scene()
    layout = scene.layout(scene.set_layout((0, STORAGE, 1, COMPUTE)))
    code = shader((COMPUTE, "main", ("Source", 0, 0), ("Target", 0, 1)))
    scene.compute(layout, scene.stage(COMPUTE, code), "blur")
    async with opened(scene.save(tmp_path / "app.gfxr")) as user:
        await user.sees("2 pipelines")
        await user.press("/")
        await user.enter("blur")
        await user.press("enter")
        await user.sees("not-in-layout")
        await user.press("enter")
        assert user.session.view.current.rule == "set-layout"
        await user.apply_best_fix()
        await user.press("s enter")
        await user.sees("Saved")
    assert '"binding": 1' in (tmp_path / "app.edited.json").read_text()
