"""The layouts, shaders and pipelines of a capture, as the commands report them."""

import json

import pytest
from gfxr import (
    COMPUTE,
    FRAGMENT,
    GRAPHICS,
    IMAGE,
    MISS,
    MUTABLE,
    RAY_POINT,
    RAYGEN,
    STORAGE,
    UNIFORM,
    VERTEX,
    Scene,
    Writer,
    shader,
)  # fmt: skip

VERTEX_CODE = shader((VERTEX, "main", ("Camera", 0, 0)))
FRAGMENT_CODE = shader((FRAGMENT, "main", ("Material", 1, 0)))


@pytest.fixture
def check(run, tmp_path):
    """Check a capture, and give the names of its pipelines and its findings."""

    def check(writer, *flags):
        _, out, _ = run("check", writer.save(tmp_path / "a.gfxr"), "--format", "json", *flags)
        document = json.loads(out)
        names = [pipeline["name"] for pipeline in document["pipelines"] if pipeline["files"]]
        return names, [(finding["code"], *finding["resources"]) for finding in document["findings"]]

    return check


@pytest.mark.parametrize("binding", [(0, UNIFORM, 1, COMPUTE), (0, STORAGE, 1, VERTEX)])
def test_a_mismatch_is_not_patched_because_its_fix_is_in_the_layout(run, tmp_path, binding):
    writer, code = Writer(), shader((COMPUTE, "main", ("Lights", 0, 0)))
    writer.compute(writer.layout(writer.set_layout(binding)), writer.stage(COMPUTE, code))
    _, patch, said = run("check", writer.save(tmp_path / "a.gfxr"), "--patch")
    assert (patch, "error[layout-mismatch]" in said) == ("", True)
    assert "not patched, since the fix changes the layout, which a patch cannot do" in said


@pytest.mark.parametrize(
    ("value", "expected"),
    [(None, [("layout-mismatch", "Lights")]), (2, []), (3, [("layout-mismatch", "Lights")])],
)
def test_a_specialization_value_sizes_an_array(check, value, expected):
    writer = Writer()
    code = shader((COMPUTE, "main", ("Lights", 0, 0)), length=4)
    layout = writer.layout(writer.set_layout((0, STORAGE, 2, COMPUTE)))
    writer.compute(layout, writer.stage(COMPUTE, code, value=value))
    assert check(writer)[1] == expected


@pytest.mark.parametrize(
    ("types", "expected"),
    [([IMAGE, STORAGE], []), ([IMAGE, UNIFORM], [("layout-mismatch", "Data")])],
)
def test_mutable_types_go_by_position_and_not_by_binding_number(check, types, expected):
    writer = Writer()
    sets = writer.set_layout(
        (5, MUTABLE, 1, COMPUTE), (0, MUTABLE, 1, COMPUTE), mutable=[types, [IMAGE]]
    )
    writer.compute(
        writer.layout(sets), writer.stage(COMPUTE, shader((COMPUTE, "main", ("Data", 0, 5))))
    )
    assert check(writer)[1] == expected


def test_only_the_named_entry_point_of_a_module_counts(check):
    writer = Writer()
    module = writer.module(
        shader(
            (VERTEX, "vs", ("Camera", 0, 0)),
            (FRAGMENT, "fs", ("Tint", 0, 1)),
            (FRAGMENT, "unused", ("Gone", 3, 0)),
        )
    )
    layout = writer.layout(writer.set_layout((0, STORAGE, 1, VERTEX), (1, STORAGE, 1, FRAGMENT)))
    writer.graphics(
        layout, writer.stage(FRAGMENT, module, "fs"), writer.stage(VERTEX, module, "vs")
    )
    assert check(writer) == ([f"vs + fs at call {writer.number}"], [])


def test_an_entry_point_that_the_module_lacks_is_an_error(run, tmp_path):
    writer = Writer()
    writer.graphics(writer.layout(), writer.stage(VERTEX, VERTEX_CODE, "VSMain"))
    status, out, _ = run("check", writer.save(tmp_path / "a.gfxr"))
    assert (status, "VSMain" in out, "no findings" in out) == (2, True, False)


def test_equal_pipelines_fold_and_others_get_distinct_names(check):
    writer = Writer()
    code = shader((COMPUTE, "main"))
    for name, push in [("", 0), ("blur", 0), ("blur", 4), ("", 8)]:
        module = writer.module(code, "shaders/blur.comp")
        writer.compute(writer.layout(push=push), writer.stage(COMPUTE, module), name)
    assert check(writer)[0] == ["blur", "blur (2)", f"blur.comp at call {writer.number}"]


def test_a_resource_without_a_name_goes_by_place_and_type(check):
    writer = Writer()
    writer.compute(writer.layout(), writer.stage(COMPUTE, shader((COMPUTE, "main", ("", 1, 2)))))
    ((code, label),) = check(writer)[1]
    assert (code, "1:2" in label, "buffer" in label.lower(), "%" in label) == (
        "not-in-layout",
        True,
        True,
        False,
    )


def test_libraries_with_independent_sets_are_judged_as_one_pipeline(check):
    writer = Writer()
    camera, material = (
        writer.set_layout((0, STORAGE, 1, VERTEX)),
        writer.set_layout((0, STORAGE, 1, FRAGMENT)),
    )
    halves = writer.layout(camera, 0, flags=2), writer.layout(0, material, flags=2)
    ignored = writer.stage(FRAGMENT, shader((FRAGMENT, "main", ("Ignored", 3, 3))))
    libraries = [
        writer.graphics(halves[0], writer.stage(VERTEX, VERTEX_CODE), ignored, parts=2),
        writer.graphics(halves[1], writer.stage(FRAGMENT, FRAGMENT_CODE), parts=4),
    ]
    writer.begin()
    writer.use(writer.graphics(0, libraries=libraries, name="linked"), GRAPHICS)
    writer.bind(halves[0], 0, writer.set(camera), point=GRAPHICS)
    writer.bind(halves[1], 1, writer.set(material), point=GRAPHICS)
    writer.draw()
    assert check(writer) == (["linked"], [])


def test_a_library_that_is_never_linked_is_checked_alone(check):
    writer = Writer()
    writer.graphics(writer.layout(), writer.stage(VERTEX, VERTEX_CODE), parts=2, name="half")
    assert check(writer) == (["half"], [("not-in-layout", "Camera")])


def test_a_ray_tracing_pipeline_has_the_shaders_of_its_libraries(check):
    writer = Writer()
    layout = writer.layout(writer.set_layout((0, STORAGE, 1, RAYGEN)))
    miss = writer.ray_tracing(
        layout, writer.stage(MISS, shader((MISS, "main", ("Scene", 0, 0)))), flags=0x800
    )
    raygen = writer.stage(RAYGEN, shader((RAYGEN, "main", ("Scene", 0, 0))))
    writer.begin()
    writer.use(writer.ray_tracing(layout, raygen, libraries=[miss], name="rays"), RAY_POINT)
    writer.trace_rays()
    assert check(writer) == (["rays"], [("layout-mismatch", "Scene"), ("set-not-bound", "Scene")])


def test_shader_objects_are_judged_as_they_are_bound_together(check):
    writer = Writer()
    sets = writer.set_layout((0, STORAGE, 1, VERTEX)), writer.set_layout((0, STORAGE, 1, FRAGMENT))
    vertex = writer.shader_object(VERTEX, VERTEX_CODE, *sets, name="skin")
    fragment = writer.shader_object(FRAGMENT, FRAGMENT_CODE, *sets, name="paint")
    writer.begin()
    writer.bind(writer.layout(*sets), 0, writer.set(sets[0]), point=GRAPHICS)
    writer.use_shaders({VERTEX: vertex, FRAGMENT: fragment})
    call = writer.number
    writer.draw()
    writer.use_shaders({FRAGMENT: 0})
    writer.draw()
    assert check(writer) == (
        ["skin", f"skin + paint at call {call}"],
        [("set-not-bound", "Material")],
    )


@pytest.mark.parametrize("kind", ["binary", "identifier", "no layout"])
def test_what_has_no_spirv_or_no_layout_is_not_called_clean(check, kind):
    writer = Writer()
    if kind == "binary":
        writer.shader_object(VERTEX, b"blob", code_type=0)
    else:
        writer.graphics(0, writer.stage(VERTEX, 0 if kind == "identifier" else VERTEX_CODE))
    warning = [] if kind == "no layout" else [("nothing-checked",)]
    assert check(writer)[1] == [*warning, ("not-checked",)]


def test_a_pipeline_whose_creation_failed_is_still_checked(check):
    writer = Writer()
    writer.compute(
        writer.layout(),
        writer.stage(COMPUTE, shader((COMPUTE, "main", ("Data", 0, 0)))),
        result=-13,
    )
    assert check(writer)[1] == [("not-in-layout", "Data")]


def crash_while_creating():
    scene = Scene()
    scene.end()
    scene.module(shader((COMPUTE, "main", ("Earlier", 2, 0))))
    scene.layout(scene.set_layout((0, STORAGE, 1, VERTEX)), name="last")
    scene.module(VERTEX_CODE)
    scene.module(FRAGMENT_CODE)
    return scene


def test_after_a_crash_the_last_modules_are_checked_against_the_last_layout(check):
    names, findings = check(crash_while_creating())
    assert names == ["lit", 'vertex + fragment with "last" (a guess)']
    assert findings == [("not-in-layout", "Material"), ("crash-guess",), ("crash-guess",)]


def test_a_run_that_ends_well_gets_no_guess(check):
    scene = crash_while_creating()
    scene.shut_down()
    assert check(scene) == (["lit"], [])


def test_a_capture_without_pipelines_is_refused(run, tmp_path):
    status, _, err = run("check", Writer().save(tmp_path / "a.gfxr"))
    assert (status, "the capture has no pipeline" in err) == (2, True)


def test_names_stay_text(run, tmp_path):
    scene = Scene()
    scene.name(scene.pipeline, "[red]\x1b[2J")
    scene.name(scene.frame, "\x1b]0;title\x07")
    scene.dispatch()
    _, out, _ = run("check", scene.save(tmp_path / "a.gfxr"))
    assert ("[red]\\1B[2J" in out, "\x1b" in out) == (True, False)


def test_layout_emit_and_diff_take_a_capture(run, tmp_path):
    def capture(name, binding, padding):
        writer = Writer()
        for _ in range(padding):
            writer.sampler()
        layout = writer.layout(
            writer.set_layout((0, STORAGE, 1, COMPUTE), (1, STORAGE, 1, COMPUTE))
        )
        writer.compute(
            layout, writer.stage(COMPUTE, shader((COMPUTE, "main", ("Data", 0, binding))))
        )
        writer.compute(
            layout, writer.stage(COMPUTE, shader((COMPUTE, "main", ("Other", 0, 1)))), "other"
        )
        return writer.save(tmp_path / name)

    old, new = capture("old.gfxr", 0, 0), capture("new.gfxr", 1, 3)
    (tmp_path / "lock.json").write_text(run("layout", old, "--json")[1])
    assert run("diff", tmp_path / "lock.json", old)[0] == 0
    for before in (old, tmp_path / "lock.json"):
        status, out, _ = run("diff", before, new, "--json")
        assert (
            status,
            [(change["name"], change["change"]) for change in json.loads(out)["changes"]],
        ) == (1, [("Data", "moved")])
    emitted = json.loads(run("emit", new, "--pipeline", "other")[1])
    assert [binding["binding"] for binding in emitted["sets"][0]["bindings"]] == [1]
    assert "choose with --pipeline among compute at call 6 and other" in run("emit", new)[2]
    kept = new.read_bytes()
    assert run("emit", new, "--pipeline", "other", "-o", new)[0] == 2
    assert new.read_bytes() == kept


def test_different_names_across_stages_are_no_warning(check):
    writer = Writer()
    layout = writer.layout(
        writer.set_layout((0, STORAGE, 1, VERTEX | FRAGMENT), (1, STORAGE, 1, FRAGMENT))
    )
    fragment = shader((FRAGMENT, "main", ("View", 0, 0), ("Camera", 0, 1)))
    writer.graphics(layout, writer.stage(VERTEX, VERTEX_CODE), writer.stage(FRAGMENT, fragment))
    assert check(writer)[1] == []


@pytest.mark.parametrize(("flags", "expected"), [(0, [("device-limit", "Lights")]), (1, [])])
def test_a_binding_that_is_updated_after_bind_has_other_limits(check, flags, expected):
    writer = Writer()
    layout = writer.layout(writer.set_layout((0, STORAGE, 99, COMPUTE), binding_flags=[flags]))
    writer.compute(
        layout, writer.stage(COMPUTE, shader((COMPUTE, "main", ("Lights", 0, 0)), length=99))
    )
    assert check(writer)[1] == expected


@pytest.mark.parametrize(("flags", "expected"), [([0, 8], [("layout-mismatch",)]), ([8, 0], [])])
def test_only_the_highest_binding_may_have_a_variable_count(check, flags, expected):
    writer = Writer()
    layout = writer.layout(
        writer.set_layout((3, STORAGE, 9, COMPUTE), (0, STORAGE, 9, COMPUTE), binding_flags=flags)
    )
    writer.compute(layout, writer.stage(COMPUTE, shader((COMPUTE, "main"))))
    assert check(writer)[1] == expected


def test_a_fix_that_adds_a_binding_above_a_variable_count_ends_that_count(run, tmp_path):
    """A layout in JSON may give the binding flags too."""
    binding = {
        "binding": 0,
        "descriptorType": "SAMPLER",
        "descriptorCount": 9,
        "stageFlags": "COMPUTE",
    }
    binding["bindingFlags"] = (
        "VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT | PARTIALLY_BOUND"
    )
    (tmp_path / "a.json").write_text(
        json.dumps({"schema": 1, "sets": [{"set": 0, "bindings": [binding]}]})
    )
    (tmp_path / "a.spv").write_bytes(shader((COMPUTE, "main", ("Data", 0, 1))))
    _, out, _ = run("check", tmp_path / "a.spv", "--layout", tmp_path / "a.json")
    assert "and: remove VARIABLE_DESCRIPTOR_COUNT from 0:0" in out


def test_ignoring_applies_to_the_notes_on_the_whole_capture(check):
    assert check(crash_while_creating(), "--ignore", "crash-guess")[1] == [
        ("not-in-layout", "Material")
    ]


def test_steps_prints_the_calls_of_one_pipeline(run, tmp_path):
    steps = json.loads(run("steps", "sample:disturbed-set", "--json")[1])["steps"]
    assert steps[8]["evidence"] == {
        "call": 44,
        "function": "vkCmdBindDescriptorSets",
        "before": ['"camera"', '"brick"'],
        "after": [None, '"glass"'],
    }
    path = crash_while_creating().save(tmp_path / "a.gfxr")
    assert "choose with --pipeline among lit and" in run("steps", path)[2]
    assert '4. Create: create "lit"' in run("steps", path, "--pipeline", "lit")[1]
    status, _, err = run("check", path.rename(tmp_path / "a.bin"))
    assert (status, "only a whole capture of one pipeline" in err) == (2, True)
