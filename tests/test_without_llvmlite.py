"""Tests a machine without llvmlite, such as an Intel Mac. Only what needs LLVM may refuse."""

import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from modules import Shader
from screen import LARGE, opened

CAUSE = "is missing, since llvmlite is not installed (Intel Macs have none)"


@pytest.fixture(autouse=True)
def no_llvmlite(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "llvmlite", None)


@pytest.mark.parametrize(
    ("system", "machine", "wanted"),
    [("darwin", "x86_64", False), ("darwin", "arm64", True), ("linux", "x86_64", True), ("win32", "AMD64", True)],
)  # fmt: skip
def test_only_an_intel_mac_goes_without(system, machine, wanted):
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    (requirement,) = (
        Requirement(text) for text in project["dependencies"] if text.startswith("llvmlite")
    )
    assert (
        requirement.marker.evaluate({"sys_platform": system, "platform_machine": machine}) == wanted
    )


def test_verify(run):
    status, out, err = run("verify", "sample:counters")
    assert (status, err) == (0, "")
    assert out.splitlines()[1:3] == [
        f"  module     not checked  LLVM 22 {CAUSE}",
        f"  numbers    not checked  LLVM 22 {CAUSE}",
    ]


async def test_the_header():
    async with opened("sample:counters", size=LARGE) as user:
        await user.sees("not checked by LLVM")


def test_bitcode(run):
    Path("a.bc").write_bytes(b"BC\xc0\xde")
    advice = "Make text of it: `llvm-dis a.bc -o a.ll`"
    message = f"a.bc:1:1: error: this is bitcode, and LLVM 22 {CAUSE}. {advice}\n"
    assert run("layout", "a.bc") == (2, "", message)


def test_unoptimized_ir(run):
    shader = Shader()
    shader.write(shader.explicit("A", 0, shader.value("add i32 1, 2", "i32")))
    Path("a.ll").write_text(shader.text)
    assert run("check", "a.ll") == (
        2,
        "",
        "a.ll:1:1: error: a set or binding is not a constant, and LLVM 22, which would fold it,"
        f" {CAUSE}. Compile the module with -O1 or higher\n",
    )
