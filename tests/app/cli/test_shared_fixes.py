"""In a project, the fix for one pipeline does not break another."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from bindscope.app.cli import main

CAMERA = "cbuffer Camera : register(b0) { float c; };\n"
SOURCE = "Buffer<float> Src : register(t0);\n"
INCLUDE = '#include "common.hlsli"\n'
UNIFORM, TEXELS = "UNIFORM_BUFFER", "UNIFORM_TEXEL_BUFFER"


@pytest.fixture
def check(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)

    def check(*words):
        main(["check", ".", *words])
        return capfd.readouterr()

    return check


@pytest.fixture
def findings(check):
    return lambda: json.loads(check("--format", "json").out)["findings"]


@pytest.fixture
def patch(check, git):
    def patch():
        out, err = check("--patch")
        if out:
            subprocess.run(
                [git, "-c", "core.autocrlf=false", "apply"], input=out.encode(), check=True
            )
        return err

    return patch


def project(header, flags="", **pipelines):
    """Write a project. Each pipeline is its declarations, its result and its layout's types."""
    Path("common.hlsli").write_text(header)
    text = f"version = 1\nflags = '-spirv -T ps_6_0 {flags}'\n"
    for name, (declarations, result, layout) in pipelines.items():
        main = f"float main() : SV_Target {{ return {result}; }}\n"
        Path(f"{name}.hlsl").write_text(declarations + main)
        text += f"[[pipeline]]\nname = '{name}'\nstages = ['{name}.hlsl']\n"
        if layout:
            bindings = [
                {
                    "binding": number,
                    "descriptorType": kind,
                    "descriptorCount": 1,
                    "stageFlags": ["ALL"],
                }
                for number, kind in layout.items()
            ]
            sets = [{"set": 0, "bindings": bindings}]
            Path(f"{name}.json").write_text(json.dumps({"schema": 1, "sets": sets}))
            text += f"layout = '{name}.json'\n"
    Path("bindscope.toml").write_text(text)


def shift_advice(findings):
    return {
        line for finding in findings for line in finding["fix"].splitlines() if "-shift" in line
    }


def edit_project(old, new):
    Path("bindscope.toml").write_text(Path("bindscope.toml").read_text().replace(old, new))


@pytest.mark.parametrize("layout", [{0: UNIFORM}, None])
def test_the_party_that_no_other_pipeline_uses_moves(findings, patch, layout):
    project(CAMERA, blur=(SOURCE + INCLUDE, "c * Src[0]", None), mesh=(INCLUDE, "c", layout))
    assert findings()[0]["fix"].startswith("declare Src with")
    assert (patch(), findings(), Path("common.hlsli").read_text()) == ("", [], CAMERA)


def test_a_shared_declaration_moves_to_a_place_that_is_free_in_all_pipelines(findings, patch):
    project(
        CAMERA + SOURCE,
        blur=(INCLUDE, "c * Src[0]", None),
        mesh=(INCLUDE + "RWBuffer<float> O : register(u1);\n", "c * Src[0] * O[0]", None),
    )
    assert (patch(), findings()) == ("", [])


def test_a_shared_declaration_moves_to_where_a_later_layout_has_it(findings, patch):
    project(
        CAMERA + SOURCE,
        blur=(INCLUDE, "c * Src[0]", None),
        mesh=(INCLUDE, "c * Src[0]", {5: UNIFORM, 0: TEXELS}),
    )
    assert (patch(), findings()) == ("", [])


def test_a_fix_that_would_break_another_pipeline_is_left_and_the_rest_are_made(findings, patch):
    project(
        CAMERA,
        sky=(INCLUDE + SOURCE.replace("t0", "t7"), "c * Src[0]", {1: UNIFORM, 2: TEXELS}),
        mesh=(INCLUDE, "c", {0: UNIFORM}),
    )
    (camera,) = [finding for finding in findings() if finding["resources"] == ["Camera"]]
    assert camera["fix"].startswith("add binding 0 (UNIFORM_BUFFER")
    assert "pipeline mesh shares the declaration, and would get error[not-in-layout]" in patch()
    assert [(finding["pipeline"], finding["resources"]) for finding in findings()] == [
        ("sky", ["Camera"])
    ]


def test_between_two_layouts_that_disagree_a_declaration_moves_only_once(patch):
    project(CAMERA, sky=(INCLUDE, "c", {1: UNIFORM}), mesh=(INCLUDE, "c", {2: UNIFORM}))
    left = "in mesh: Camera is at 0:1, which the layout does not have; left after the patch"
    assert left in patch()
    assert "not patched, since pipeline sky shares the declaration" in patch()
    assert "vk::binding(1, 0)" in Path("common.hlsli").read_text()


def test_all_pipelines_are_offered_the_one_shift_that_is_missing(findings):
    target = "RWBuffer<float> O : register(u0);\n"
    project(
        CAMERA + SOURCE,
        "-fvk-u-shift 30 all",
        blur=(INCLUDE + target, "c * Src[0] * O[0]", None),
        mesh=(INCLUDE, "c * Src[0]", {0: UNIFORM, 10: TEXELS}),
    )
    assert shift_advice(findings()) == {"or add -fvk-t-shift 10 all to your shifts"}
    edit_project("-spirv", "-spirv -fvk-t-shift 10 all")
    assert findings() == []


@pytest.mark.parametrize("flags", ["", "-fvk-u-shift 16 all"])
def test_without_layouts_one_set_of_shifts_serves_all(findings, flags):
    others = "RWBuffer<float> O : register(u0);\ncbuffer Far : register(b16) { float f; };\n"
    project(
        CAMERA + SOURCE,
        flags,
        blur=(INCLUDE, "c * Src[0]", None),
        mesh=(INCLUDE + others.replace("u0", "u1"), "c * Src[0] * O[0] * f", None),
    )
    (advice,) = shift_advice(findings())
    edit_project("-spirv", " ".join(["-spirv", *re.findall(r"-fvk-\S+ \d+ all", advice)]))
    assert findings() == []


def test_shifts_that_would_break_another_pipeline_are_for_this_one_alone(findings):
    project(
        SOURCE, blur=(INCLUDE + CAMERA, "c * Src[0]", None), mesh=(INCLUDE, "Src[0]", {0: TEXELS})
    )
    assert shift_advice(findings()) == {
        "or add -fvk-t-shift 16 all to this pipeline's own 'flags' in bindscope.toml"
        " (they do not suit mesh)"
    }
    edit_project("name = 'blur'", "name = 'blur'\nflags = '-fvk-t-shift 16 all'")
    assert findings() == []


def test_a_wrong_shift_is_replaced_and_those_that_others_need_are_kept(findings):
    project(
        CAMERA,
        "-fvk-t-shift 0 all -fvk-u-shift 30 all",
        blur=(INCLUDE + "RWBuffer<float> O : register(u0);\n", "c * O[0]", None),
        mesh=(INCLUDE + SOURCE, "c * Src[0]", {0: UNIFORM, 10: TEXELS}),
    )
    assert shift_advice(findings()) == {
        "or pass -fvk-t-shift 10 all -fvk-u-shift 30 all in place of your shifts"
    }
