"""Tests GLSL and Slang in folders and project files."""

import json
import subprocess
from pathlib import Path

import pytest

VERTEX = """#version 450
layout(binding = 0) uniform Camera { vec4 eye; } camera;
void main() { gl_Position = camera.eye; }
"""
PIXEL = """#version 450
#include "sky.glsl"
layout(location = 0) out vec4 color;
void main() { color = texture(sky, vec2(0)); }
"""
SLANG_PIXEL = """[[vk::binding(0)]] Sampler2D sky;
[shader("fragment")] float4 main() : SV_Target { return sky.Sample(0); }
"""


@pytest.fixture(autouse=True)
def shaders(tmp_path, monkeypatch, glslang):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BINDSCOPE_GLSLANG", glslang)
    Path("s").mkdir()
    Path("s/a.vert").write_text(VERTEX)
    Path("s/a.frag").write_text(PIXEL)
    Path("s/sky.glsl").write_text("layout(binding = 0) uniform sampler2D sky;\n")


def checked(run, *flags):
    """Return the exit status, the files that findings point at, and what was passed over."""
    status, out, _ = run("check", "s", "--format", "json", *flags)
    document = json.loads(out)
    files = [[location["file"] for location in finding["locations"]] for finding in document["findings"]]  # fmt: skip
    skipped = {skip["file"]: skip["reason"] for skip in document["skipped"]}
    return status, [sorted(set(names)) for names in files], skipped


def test_sources_of_one_stem_are_one_pipeline(run):
    assert checked(run) == (1, [["s/a.vert", "s/sky.glsl"]], {"s/sky.glsl": "header"})


@pytest.mark.parametrize("binary", ["s/a.vert.spv", "s/a.spv"])
def test_a_source_and_its_binary_are_one_shader(run, glslang, binary):
    Path("s/a.frag").rename("s/b.frag")
    subprocess.run([glslang, "-V", "--quiet", "s/a.vert", "-o", binary], check=True)
    assert checked(run) == (0, [], {"s/a.vert": "glsl", "s/sky.glsl": "header"})


def test_a_source_pairs_with_the_binary_of_another_stage_if_it_can_be_compiled(run, glslang):
    subprocess.run([glslang, "-V", "--quiet", "s/a.vert", "-o", "s/a.vert.spv"], check=True)
    assert checked(run)[:2] == (1, [["s/a.vert.spv", "s/sky.glsl"]])
    for flags in (["--glslang", "none"], ["--triple", "dxil"]):
        status, _, skipped = checked(run, *flags)
        assert (status, skipped["s/a.frag"]) == (0, "glsl")


def test_a_pipeline_may_mix_languages(run, slangc):
    Path("s/a.frag").unlink()
    Path("s/a.frag.slang").write_text(SLANG_PIXEL)
    assert checked(run)[:2] == (1, [["s/a.frag.slang", "s/a.vert"]])


def test_a_project_file_lists_sources_but_names_no_compiler(run):
    Path("s/b.vert").write_text(VERTEX)
    project = 'version = 1\n[[pipeline]]\nname = "sky"\nstages = ["a.vert", "a.frag"]\n'
    Path("s/bindscope.toml").write_text(project)
    assert checked(run) == (1, [["s/a.vert", "s/sky.glsl"]], {"s/b.vert": "unlisted"})
    for flag in ("--glslang", "--slangc"):
        Path("s/bindscope.toml").write_text(f'flags = "{flag} ./tool"\n{project}')
        status, _, err = run("check", "s")
        assert (status, "a project file cannot name a program to run" in err) == (2, True)
