"""`bound-set-mismatch` and `set-not-bound`, by Vulkan's rules of pipeline layout compatibility."""

import io
import json
import random

import gfxr
import pytest
from gfxr import COMBINED, COMPUTE, GRAPHICS, STORAGE, UNIFORM, VERTEX, Scene

from bindscope.compiler.model.capture.compatibility import set_faults
from bindscope.compiler.readers.capture.replay import replay


@pytest.fixture
def scene():
    return Scene()


@pytest.fixture
def dispatch(run, tmp_path, scene):
    """End the scene with a dispatch, and give the findings."""

    def dispatch(times=1):
        for _ in range(times):
            scene.dispatch()
        _, out, _ = run("check", scene.save(tmp_path / "a.gfxr"), "--format", "json")
        return json.loads(out)["findings"]

    return dispatch


def summaries(findings):
    return [(finding["code"], finding["message"].partition(". ")[0]) for finding in findings]


def differing_lines(finding):
    return [
        (line["key"], line["left"], line["right"])
        for line in finding["comparison"]["lines"]
        if line["differs"]
    ]


def test_identically_defined_layouts_are_compatible(scene, dispatch):
    frame = scene.set_layout(
        (7, UNIFORM, 0, VERTEX), (0, STORAGE, 1, COMPUTE), binding_flags=[0, 0]
    )
    scene.bind(scene.layout(frame), 0, scene.set(frame))
    scene.bind(scene.layout(frame, scene.material, scene.frame), 1, scene.material_set)
    assert dispatch() == []


def test_swapped_sets_are_one_finding_that_says_so(scene, dispatch):
    scene.bind(scene.main, 0, scene.material_set, scene.frame_set)
    (finding,) = dispatch()
    assert summaries([finding]) == [
        (
            "bound-set-mismatch",
            'sets 0 and 1 are swapped: "material set" is bound as set 0, and "frame set" as set 1',
        )
    ]
    assert finding["fix"] == 'bind "frame set" as set 0 and "material set" as set 1'
    assert finding["resources"] == ["Frame", "Material"]
    assert differing_lines(finding) == [
        ("binding 0", "STORAGE_BUFFER COMPUTE", ""),
        ("binding 1", "", "STORAGE_BUFFER COMPUTE"),
    ]
    for vuid in (
        "vkCmdDispatch-None-08600",
        "vkCmdDispatch-None-02697",
        "vkCmdBindDescriptorSets-pDescriptorSets-00358",
    ):
        assert f"VUID-{vuid}" in finding["message"]
    assert {location["line"] for location in finding["locations"]} == {
        1,
        3,
        scene.number - 1,
        scene.number,
    }


@pytest.mark.parametrize(
    ("binding", "more", "difference"),
    [
        ((1, UNIFORM, 1, COMPUTE), {}, "UNIFORM_BUFFER COMPUTE"),
        ((1, STORAGE, 2, COMPUTE), {}, "STORAGE_BUFFER ×2 COMPUTE"),
        ((1, STORAGE, 1, COMPUTE | VERTEX), {}, "STORAGE_BUFFER VERTEX|COMPUTE"),
        (
            (1, STORAGE, 1, COMPUTE),
            {"binding_flags": [4]},
            "STORAGE_BUFFER COMPUTE PARTIALLY_BOUND",
        ),
        ((1, STORAGE, 1, COMPUTE), {"flags": 2}, "UPDATE_AFTER_BIND_POOL"),
    ],
)
def test_any_difference_of_two_set_layouts_is_marked(scene, dispatch, binding, more, difference):
    scene.bind(scene.main, 0, scene.frame_set, scene.set(scene.set_layout(binding, **more)))
    (finding,) = dispatch()
    assert (finding["code"], finding["resources"]) == ("bound-set-mismatch", ["Material"])
    assert [right for _, _, right in differing_lines(finding)] == [difference]


@pytest.mark.parametrize(("filter", "faults"), [(0, 0), (1, 1)])
def test_immutable_samplers_count_by_how_they_were_created(scene, dispatch, filter, faults):
    first, second = (
        scene.set_layout((0, STORAGE, 1, COMPUTE), (1, COMBINED, 1, COMPUTE, scene.sampler(kind)))
        for kind in (0, filter)
    )
    layout = scene.layout(first, scene.material)
    scene.use(scene.compute(layout, scene.stage(COMPUTE, scene.code)))
    scene.bind(layout, 0, scene.set(second), scene.material_set)
    assert [len(differing_lines(finding)) for finding in dispatch()] == [1] * faults


def test_push_constant_ranges_make_layouts_incompatible_for_every_set(scene, dispatch):
    scene.bind(
        scene.layout(scene.frame, scene.material, push=16, name="wider"),
        0,
        scene.frame_set,
        scene.material_set,
    )
    findings = dispatch()
    assert {finding["code"] for finding in findings} == {"bound-set-mismatch"}
    assert '"main" and "wider" have different push constant ranges' in findings[0]["message"]
    assert "00358" not in findings[0]["message"]
    assert differing_lines(findings[0]) == [("push constants", "", "16 bytes at 0 for ALL")]


def test_a_bind_disturbs_a_lower_set_and_binding_that_set_again_mends_it(scene, dispatch):
    other = scene.layout(scene.material, scene.material, name="other")
    scene.bind_both()
    scene.bind(other, 1, scene.material_set)
    disturbing = scene.number
    scene.bind(scene.main, 1, scene.material_set)
    (finding,) = dispatch()
    assert summaries([finding]) == [
        ("set-not-bound", f"Frame needs set 0, which call {disturbing} disturbed")
    ]
    assert (
        '"main" and "other" differ at set 0, where they have "frame" and "material"'
        in finding["message"]
    )
    assert finding["fix"] == f'after call {disturbing}, bind set 0 again, with "main"'
    scene.bind(scene.main, 0, scene.frame_set)
    assert [finding["occurrences"] for finding in dispatch()] == [1]


@pytest.mark.parametrize(("is_compatible", "codes"), [(True, []), (False, ["set-not-bound"])])
def test_a_bind_disturbs_a_higher_set_only_if_the_layouts_conflict_at_its_own_set(
    scene, dispatch, is_compatible, codes
):
    first, content = (
        (scene.frame, scene.frame_set) if is_compatible else (scene.material, scene.material_set)
    )
    scene.bind_both()
    scene.bind(scene.layout(first, scene.frame), 0, content)
    scene.bind(scene.main, 0, scene.frame_set)
    assert [finding["code"] for finding in dispatch()] == codes


def test_a_set_that_no_shader_uses_need_not_be_bound(scene, dispatch):
    scene.use(
        scene.compute(
            scene.main, scene.stage(COMPUTE, gfxr.shader((COMPUTE, "main", ("Material", 1, 1))))
        )
    )
    scene.bind(scene.main, 0, 0, scene.material_set)
    assert dispatch() == []


def test_a_null_handle_is_not_bound(scene, dispatch):
    scene.bind(scene.main, 0, 0, scene.material_set)
    assert summaries(dispatch()) == [
        ("set-not-bound", f"Frame needs set 0, which call {scene.number - 1} set to VK_NULL_HANDLE")
    ]


def test_each_bind_point_has_its_own_sets(scene, dispatch):
    scene.bind(scene.main, 0, scene.frame_set)
    scene.bind(scene.main, 1, scene.material_set, point=GRAPHICS)
    (finding,) = dispatch()
    assert (
        "A set 1 is bound for GRAPHICS, but each bind point has its own sets." in finding["message"]
    )


@pytest.mark.parametrize("how", ["another buffer", "a new recording", "secondary buffers"])
def test_sets_do_not_carry_over(scene, dispatch, how):
    scene.begin(buffer=4)
    scene.bind(
        scene.main,
        0,
        scene.frame_set,
        scene.material_set,
        buffer=4 if how == "another buffer" else gfxr.BUFFER,
    )
    {"another buffer": list, "a new recording": scene.begin, "secondary buffers": scene.execute}[
        how
    ]()
    scene.use(scene.pipeline)
    findings = dispatch()
    assert [finding["code"] for finding in findings] == ["set-not-bound"] * 2
    assert ("secondary command buffers" in findings[0]["message"]) == (how == "secondary buffers")


@pytest.mark.parametrize(
    "how",
    [
        "push",
        "push2",
        "push_template",
        "push_template2",
        "buffer_offsets",
        "bind2",
        "chained layout",
    ],
)
def test_every_way_to_fill_a_set_counts_as_bound(scene, dispatch, how):
    scene.bind(scene.main, 0, scene.frame_set)
    if how == "bind2":
        scene.bind2(VERTEX | COMPUTE, scene.main, 1, scene.material_set)
    elif how == "chained layout":
        layout = 30, gfxr.u32(0) + scene.layout_body([scene.frame, scene.material])
        scene.bind2(COMPUTE, 0, 1, scene.material_set, chained=[layout])
    else:
        template = [scene.template(gfxr.COMPUTE_POINT)] if "template" in how else []
        getattr(scene, how)(*template, scene.main, 1)
    assert dispatch() == []


def test_a_fault_of_every_frame_is_given_once_with_a_count(scene, dispatch):
    for frame in range(50):
        scene.begin()
        scene.use(scene.pipeline)
        scene.bind(
            scene.main if frame % 2 else scene.layout(scene.frame), 0, scene.set(scene.frame)
        )
        scene.dispatch()
    (finding,) = dispatch(0)
    assert (finding["occurrences"], "This happens at 50 dispatches" in finding["message"]) == (
        50,
        True,
    )


def test_a_run_that_stops_before_its_dispatch_gets_only_a_guess(scene, dispatch):
    scene.bind(scene.main, 0, scene.frame_set)
    assert summaries(dispatch(0)) == [
        (
            "crash-guess",
            "this is a guess: if a dispatch came next, then Material needs set 1, which is not bound at the dispatch",
        )
    ]


def test_the_calls_behind_a_fault_are_kept_through_a_long_command_buffer(scene, dispatch):
    scene.bind(scene.main, 0, scene.set(scene.set_layout((0, UNIFORM, 1, COMPUTE))))
    early = scene.number
    for _ in range(3000):
        scene.bind(scene.main, 1, scene.material_set)
    (finding,) = dispatch()
    assert finding["fix"] == f'at call {early}, bind a set of "frame" as set 0'


@pytest.mark.parametrize("seed", range(4))
def test_the_replay_counts_the_faults_that_the_specifications_own_wording_gives(seed):
    """The model below keeps a layout at every lower set number, as the specification words it."""
    rng, scene = random.Random(seed), Scene()
    kinds = {scene.frame: scene.frame_set, scene.material: scene.material_set}
    layouts = {scene.main: (scene.frame, scene.material)}
    for _ in range(4):
        sets = tuple(rng.choices(list(kinds), k=3))
        layouts[scene.layout(*sets)] = sets
    held, expected = {}, 0
    for _ in range(2500):
        layout = rng.choice([scene.main, *layouts])
        sets = layouts[layout]
        number = rng.randrange(len(sets))
        scene.bind(layout, number, kinds[sets[number]])
        if held.get(number, (None,))[0] != sets[: number + 1]:
            held = {lower: state for lower, state in held.items() if lower < number}
        for lower in range(number):
            if held.get(lower, (None,))[0] != sets[: lower + 1]:
                held[lower] = sets[: lower + 1], False
        held[number] = sets[: number + 1], True
        scene.dispatch()
        expected += any(held.get(n) != (layouts[scene.main][: n + 1], True) for n in (0, 1))
    (pipeline,) = replay(io.BytesIO(scene.data), "a").pipelines
    draws = pipeline.draws.values()
    assert (
        0
        < sum(draw.count for draw in draws if set_faults(pipeline.layout, (0, 1), draw))
        == expected
        < 2500
    )
