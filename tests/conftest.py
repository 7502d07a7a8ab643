import itertools
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import bindscope
from bindscope.app.cli import main
from bindscope.compiler.tools.clang import find_clang
from bindscope.compiler.tools.dxc import find_dxc
from bindscope.compiler.tools.process import Failed
from bindscope.compiler.tools.recorder import is_layer_missing


def pytest_sessionstart():
    checkout = Path(__file__).resolve().parents[1]
    if Path(bindscope.__file__).resolve().parent != checkout:
        raise pytest.UsageError("bindscope is another checkout's: run pip install -e .")


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path / "data"))
    monkeypatch.delenv("NO_COLOR", raising=False)


def _lacking(what):
    (pytest.fail if os.environ.get("BINDSCOPE_REQUIRE_TOOLS") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def clang():
    try:
        compiler = find_clang(None)
    except Failed:
        compiler = None
    return (
        compiler
        if compiler and compiler.version >= 23
        else _lacking("clang 23 (set BINDSCOPE_CLANG)")
    )


@pytest.fixture(scope="session")
def dxc():
    """Find dxc, or skip the test. No package manager has dxc, so it is never required."""
    try:
        return find_dxc(None)
    except Failed:
        pytest.skip("needs dxc (set BINDSCOPE_DXC)")


@pytest.fixture(scope="session")
def vulkan():
    """Require a C compiler, Vulkan's headers, the validation layer and a software device."""
    patterns = ("include/vulkan/vulkan.h", "share/vulkan/*/*validation*", "share/vulkan/icd.d/lvp*")
    if not (shutil.which("cc") and all(any(Path("/usr").glob(pattern)) for pattern in patterns)):
        _lacking("gcc, libvulkan-dev, vulkan-validationlayers and mesa-vulkan-drivers")


@pytest.fixture(scope="session")
def recorder(vulkan):
    """Require GFXReconstruct's layer as well."""
    if is_layer_missing():
        _lacking("gfxreconstruct")


@pytest.fixture(scope="session")
def new_validation():
    """Give the environment that loads a recent validation layer, which conda-forge has."""
    prefix = Path(os.environ.get("BINDSCOPE_VALIDATION", "none"))
    if not (layers := prefix / "share/vulkan/explicit_layer.d").is_dir():
        _lacking("vulkan-validation-layers 1.4 (set BINDSCOPE_VALIDATION to its prefix)")
    return {"VK_ADD_LAYER_PATH": str(layers), "LD_LIBRARY_PATH": str(prefix / "lib")}


@pytest.fixture(scope="session")
def git():
    return shutil.which("git") or _lacking("git")


@pytest.fixture(scope="session")
def opt():
    return shutil.which("opt-22") or _lacking("opt-22")


def _khronos(name):
    beside = os.path.dirname(os.environ.get("BINDSCOPE_CLANG", ""))
    return shutil.which(name, path=beside or None) or shutil.which(name) or _lacking(name)


@pytest.fixture(scope="session")
def glslang():
    return _khronos("glslang")


@pytest.fixture(scope="session")
def glslc():
    return _khronos("glslc")


@pytest.fixture(scope="session")
def slangc():
    named = os.environ.get("BINDSCOPE_SLANGC", "slangc")
    return shutil.which(named) or _lacking("slangc (set BINDSCOPE_SLANGC)")


@pytest.fixture
def glsl(tmp_path, glslang):
    """Compile GLSL for a stage such as `frag`, and load the binary."""
    numbers = itertools.count()

    def glsl(stage, source, *flags):
        path = tmp_path / f"{next(numbers)}.{stage}"
        path.write_text(f"#version 460\n#extension GL_EXT_nonuniform_qualifier : enable\n{source}")
        command = [glslang, "-V", *flags, path, "-o", f"{path}.spv"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
        return bindscope.load(f"{path}.spv")

    return glsl


@pytest.fixture
def spirv_as(tmp_path):
    """Assemble SPIR-V, and load the binary."""
    assembler = _khronos("spirv-as")

    def spirv_as(text):
        path = tmp_path / "assembled.spv"
        subprocess.run([assembler, "-", "-o", path], input=text.encode(), check=True)
        return bindscope.load(path)

    return spirv_as


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or _lacking("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def run(capfd):
    """Run the command, and return its exit status, its output and its messages."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return status, *capfd.readouterr()

    return run
