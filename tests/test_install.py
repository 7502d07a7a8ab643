"""Tests that a wheel has every source file, and that an install runs without a compiler."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).resolve().parents[1]
SHIPPED = ["__init__.py", "py.typed", "app", "compiler", "samples", "themes"]
OPEN_THE_SCREEN = """
import asyncio, bindscope, screen

async def main():
    async with screen.opened("heap.hlsl", size=screen.LARGE) as user:
        await user.sees("ResourceDescriptorHeap")

asyncio.run(main())
print(bindscope.__file__)
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Build the wheel from the sdist."""
    folder = tmp_path_factory.mktemp("dist")
    command = [sys.executable, "-m", "build", "--no-isolation", "-o", folder]
    subprocess.run(command, cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture
def git_url(git, tmp_path):
    """Make a repository of the files as they are now, committed or not, and return its URL."""
    subprocess.run([git, "init", "-q", tmp_path / "origin"], check=True)
    git_here = [git, f"--git-dir={tmp_path / 'origin/.git'}", f"--work-tree={ROOT}"]
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run([*git_here, "add", "."], cwd=ROOT, check=True)
    subprocess.run(
        [*git_here, *author, "commit", "-qm", "all", "--no-gpg-sign"], cwd=ROOT, check=True
    )
    return f"git+{(tmp_path / 'origin').as_uri()}"


def test_the_wheel_holds_every_source_file_and_nothing_else(wheel):
    files = [ROOT / name for name in SHIPPED[:2]] + [
        path for name in SHIPPED[2:] for path in (ROOT / name).rglob("*")
    ]
    sources = {
        f"bindscope/{path.relative_to(ROOT).as_posix()}"
        for path in files
        if path.is_file() and path.suffix != ".pyc"
    }
    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == sources


@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_an_install_opens_a_heap_shader_and_a_capture_with_no_compiler(source, request, tmp_path):
    """The dependencies are this environment's, so that nothing is downloaded."""
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-index", "--no-deps", "--no-compile"]
    pip += ["--no-build-isolation", "--target", site, request.getfixturevalue(source)]
    subprocess.run(pip, check=True)
    shutil.copy(ROOT / "samples/spirv/heap-textures.hlsl", tmp_path / "heap.hlsl")
    shutil.copy(ROOT / "tests/screen.py", tmp_path)
    environment = {
        key: value for key, value in os.environ.items() if not key.startswith("BINDSCOPE")
    }
    environment |= {"PYTHONPATH": str(site), "PATH": str(site / "bin")}

    def output(*command):
        return subprocess.check_output(command, cwd=tmp_path, env=environment, encoding="utf-8")

    command = shutil.which("bindscope", path=site / "bin")
    (module,) = json.loads(output(command, "layout", "heap.hlsl", "--json"))["modules"]
    origins = [resource["origin"] for resource in module["resources"]]
    assert (module["reader"], origins.count("heap")) == ("outline", 2)
    shutil.copy(ROOT / "samples/captures/swapped-sets.gfxr", tmp_path / "app.gfxr")
    checked = subprocess.run(
        [command, "check", "app.gfxr"], cwd=tmp_path, env=environment, stdout=subprocess.PIPE
    )
    assert checked.returncode == 1 and b"error[bound-set-mismatch]" in checked.stdout
    output(command, "export", "sample:counters", "-o", "a.html")
    assert "Survivors.counter" in (tmp_path / "a.html").read_text("utf-8")
    assert Path(output(sys.executable, "-c", OPEN_THE_SCREEN).strip()).is_relative_to(site)
