"""A compiler is one record: registering DXC's parts under a third name gives DXC's answers."""

import json
from dataclasses import replace

import pytest
from dxc_cases import Case

import bindscope
from bindscope.compiler.compilers.dxc.record import DXC
from bindscope.compiler.compilers.table import COMPILERS, next_compiler
from bindscope.compiler.verify.crosscheck import crosscheck, summary

THIRD = replace(DXC, name="third", title="Third", rules_title="Third")


@pytest.fixture(autouse=True)
def third_compiler(monkeypatch):
    monkeypatch.setitem(COMPILERS, THIRD.name, THIRD)


@pytest.fixture(params=["spirv", "directx"])
def shader(request, tmp_path):
    source, flags = Case("numbering", request.param, 1).generate()
    path = tmp_path / "a.hlsl"
    path.write_text(source)
    return path, flags.split()


def test_the_api_gives_dxcs_layout_and_steps(shader):
    path, flags = shader
    dxc, third = (bindscope.load(path, compiler=name, flags=flags) for name in ("dxc", "third"))
    assert third.program.compiler is THIRD
    assert third.layout() == dxc.layout() != []
    assert [step.title for step in third.steps] == [step.title for step in dxc.steps]
    assert third.text() == dxc.text()


@pytest.mark.parametrize("command", ["layout --json", "steps --json", "check --format json"])
def test_the_command_line_gives_dxcs_json(run, shader, command):
    path, flags = shader
    dxc, third = (
        run(*command.split(), path, *flags, "--compiler", name) for name in ("dxc", "third")
    )
    assert third[0] == dxc[0] != 2
    assert third[1].replace('"third"', '"dxc"').replace("Third", "DXC") == dxc[1]


def test_diff_names_the_third_compiler_and_finds_it_equal_to_dxc(run, shader):
    path, flags = shader
    assert run("diff", path, path, *flags, "--compiler", "dxc", "--compiler", "third")[0] == 0
    status, out, _ = run(
        "diff", path, path, *flags, "--outline", "--compiler", "clang", "--compiler", "third"
    )
    assert status == 1 and "Third" in out and "DXC" not in out


def test_the_verdict_names_the_third_compiler(shader):
    path, flags = shader
    parts = crosscheck(bindscope.load(path, compiler="third", flags=flags), may_run_compiler=False)
    assert parts[-1].name == "third"
    assert summary(parts) == ("not checked", "not checked by Third")


def test_a_lock_file_keeps_its_compiler_and_an_unknown_one_is_named(run, shader, tmp_path):
    path, flags = shader
    lock = tmp_path / "lock.json"
    lock.write_text(run("layout", path, *flags, "--compiler", "third", "--json")[1])
    assert json.loads(lock.read_text())["modules"][0]["compiler"] == "third"
    assert run("diff", lock, path, *flags, "--compiler", "third")[0] == 0
    lock.write_text(lock.read_text().replace('"third"', '"fourth"'))
    status, _, err = run("diff", lock, path, *flags, "--compiler", "third")
    assert status == 2 and "'fourth'" in err


def test_switching_goes_round_all_compilers():
    following = [next_compiler(compiler).name for compiler in COMPILERS.values()]
    assert following == ["dxc", "third", "clang"]
