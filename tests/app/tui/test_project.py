"""Tests the list of a project's pipelines, and saving edits of HLSL as a patch."""

import shutil
import subprocess
from pathlib import Path

import pytest

from screen import LARGE, SMALL, opened

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "tests/formats/v1/project", "s/p")
    shutil.copy(ROOT / "samples/faults/type-collision.hlsl", "s/[b]blur.hlsl")


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_the_gravest_comes_first_and_any_opens(size):
    async with opened("s", "-spirv", size=size) as user:
        await user.sees("✗ [b]blur 1 error")
        assert "error[type-collision]" in user.text
        await user.press("j enter")
        await user.sees("step 0/")
        workspace = user.app.screen.state.session.workspace
        assert [trace.file for trace in workspace.traces] == [
            "s/p/deferred.vert",
            "s/p/lighting.hlsl",
        ]
        assert (workspace.findings, workspace.application.name) == ([], "s/p/layouts/deferred.json")
        await user.press("o")
        await user.sees("against s/p/layouts/deferred.json")
        await user.press("escape")
        await user.sees("step 0/")


async def test_checking_again_finds_a_file_that_cannot_be_read():
    async with opened("s", "-spirv") as user:
        await user.sees("3 pipelines")
        Path("s/bad.hlsl").write_text("(")
        await user.press("r")
        await user.sees("? bad not read")
        await user.press("enter")
        await user.sees("4 pipelines of 4 shaders s/bad.hlsl:1:1: error: this '(' is not closed")


async def test_the_list_follows_its_files_as_they_are_saved():
    project = Path("s/p/bindscope.toml")
    text = project.read_text()
    async with opened("s/p") as user:
        await user.sees("s/p no findings")
        project.write_text(text.replace("[[pipeline]]", "[[pipeline", 1))
        await user.sees("not valid TOML")
        assert "no findings" not in user.text and "✓" not in user.text
        project.write_text(text)
        await user.sees("ignoring device-limit matches no finding")
        Path("s/p/layouts/deferred.json").write_text("{")
        await user.sees("? deferred not read")


async def test_saving_edits_of_hlsl_writes_a_patch(run, git):
    async with opened("s/[b]blur.hlsl", "-spirv", "--bind", "Offsets=3:4") as user:
        await user.press("a s")
        await user.sees("Save the edits as a patch")
        await user.press("enter")
        await user.sees("Saved s/[b]blur.patch")
    subprocess.run([git, "apply", "s/[b]blur.patch"], check=True)
    assert "[[vk::binding(4, 3)]] StructuredBuffer" in Path("s/[b]blur.hlsl").read_text()
    assert run("check", "s/[b]blur.hlsl", "-spirv", "--strict")[0] == 0
