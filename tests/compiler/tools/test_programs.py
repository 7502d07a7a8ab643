"""Finding clang and dxc: by name, by the environment and on PATH, but never in the current folder."""

import os
import sys

import pytest

from bindscope.compiler.tools.clang import find_clang
from bindscope.compiler.tools.dxc import dxc_version, find_dxc, run_dxc
from bindscope.compiler.tools.process import Failed
from bindscope.compiler.tools.programs import find_program

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the programs are shell scripts")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Return a function that puts a script into the only folder on PATH."""
    monkeypatch.setenv("PATH", str(tmp_path))
    for variable in ("BINDSCOPE_CLANG", "BINDSCOPE_DXC", "PATHEXT"):
        monkeypatch.delenv(variable, raising=False)

    def install(name, script=""):
        path = tmp_path / name
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return str(path)

    return install


def test_the_current_folder_is_searched_only_when_named(install, tmp_path, monkeypatch):
    path = install("tool")
    assert find_program("tool") == path
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep)
    assert (find_program("tool"), find_program("./tool")) == (None, "./tool")


def test_an_extension_of_windows_is_tried(install, monkeypatch):
    monkeypatch.setenv("PATHEXT", ".COM;.EXE")
    path = install("tool.exe")
    assert find_program("tool") == path


def test_an_old_clang_is_passed_over_for_the_newest_numbered_one(install):
    old = install("clang", "echo clang version 21.1.0")
    with pytest.raises(Failed, match=f"{old} is clang 21; install clang 22 or later"):
        find_clang(None)
    oldest_usable = install("clang-22", "echo Debian clang version 22.1.8")
    assert find_clang(None) == (oldest_usable, 22)
    newest = install("clang-24", "echo clang version 24.0.0git")
    assert find_clang(None) == (newest, 24)


def test_a_name_comes_before_the_environment_and_that_before_path(install, monkeypatch):
    on_path, in_environment, named = map(install, ("dxc", "second", "third"))
    assert find_dxc(None) == on_path
    monkeypatch.setenv("BINDSCOPE_DXC", in_environment)
    assert (find_dxc(None), find_dxc(named)) == (in_environment, named)
    with pytest.raises(Failed, match="'fourth' was not found"):
        find_dxc("fourth")


@pytest.mark.parametrize(
    ("output", "version"),
    [
        ("dxcompiler.dll: 1.10 - 1.10.2605.1; dxil.dll: 1.8", (1, 10)),
        ("libdxcompiler.so: 1.8(dev;4662-416fab6b)", (1, 8)),
        ("dxc failed : Unknown argument", None),
    ],
)
def test_the_version_of_dxc(install, output, version):
    assert dxc_version(install("dxc", f"echo '{output}'")) == version


def test_dxc_compiles_the_text_of_a_file_that_is_not_on_disk(install):
    dxc = install("dxc", 'read -r line < "$2"; echo "$1 $line $3" > "$4"')
    assert run_dxc(dxc, "sample:none", "text\n", ["-Zi"], "-Fc") == b"-Zi text -Fc\n"


@pytest.mark.parametrize(
    ("messages", "reason"),
    [
        ("a.hlsl:1:2: warning: w\na.hlsl:3:4: error: first\nerror: second", "first"),
        ("error: validation errors\nerror: Bad.\nerror: Detail.\nerror: More.", "Bad. Detail."),
        ("", "no reason given"),
    ],
)
def test_the_reason_that_dxc_gives(install, messages, reason):
    with pytest.raises(Failed) as raised:
        run_dxc(install("dxc", f"printf '{messages}' >&2; exit 1"), "none", "", [], "-Fo")
    assert str(raised.value) == f"cannot compile it: {reason}"
