"""Tests taking a project's shaders from its build: from command lines or a ShaderMake list."""

import json
from pathlib import Path

import pytest

from bindscope.app.project.command_list import CommandList

SHADER = """RWByteAddressBuffer A : register(u0);
#if MODE == 1
RWByteAddressBuffer B : register(u0);
#else
RWByteAddressBuffer B : register(u1);
#endif
[numthreads(1,1,1)] void main() { A.Store(0, 1); B.Store(0, 1); }
[numthreads(1,1,1)] void other() { A.Store(0, 1); }
"""


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my shaders").mkdir()
    Path("my shaders/a.hlsl").write_text(SHADER)


def commands(text, name="build.log"):
    Path(name).write_bytes(text.encode())
    listed = CommandList(name)
    assert not listed.errors
    return [(folder, " | ".join(words[:-2])) for _, folder, words in listed.compilations]


@pytest.mark.parametrize(
    ("line", "folder", "words"),
    [
        ("[2/3] cd s && dxc -T cs_6_0 a.hlsl", "s", "-T | cs_6_0 | a.hlsl"),
        (r"1>C:\Program Files (x86)\Kits\DXC.exe /Tcs_6_0 s\a.hlsl", "", r"/Tcs_6_0 | s\a.hlsl"),
        (r'cmd.exe /C "cd /D s\t && "C:\a b\dxc.exe" -Tcs_6_0 "a b""', "s/t", "-Tcs_6_0 | a b"),
        (r'cd "s\" && dxc -Tcs_6_0 -I "i\" a', "s", "-Tcs_6_0 | -I | i\\ | a"),
        (r"wine dxc.exe -Tcs_6_0 a\ b -D'A=1 2' >log 2>&1", "", "-Tcs_6_0 | a b | -DA=1 2"),
        (r'dxc -Tcs_6_0 "-DN=\"x\"" -DF(x)=x a | tee b', "", '-Tcs_6_0 | -DN="x" | -DF(x)=x | a'),
        ("dxc -Tcs_6_0 \\\r\n  a ^\r\n -Zi # why\r\n", "", "-Tcs_6_0 | a | -Zi"),
        ("2026-01-02T03:04:05.6Z + \x1b[1mcd s; dxc -Tcs_6_0 a\x1b[0m", "s", "-Tcs_6_0 | a"),
        ('F="-Tcs_6_0 -Zi"\nset D=s t\ncd "%D%"\n"$DXC" $F a', "s t", "-Tcs_6_0 | -Zi | a"),
        ("make[1]: Entering directory '/s'\ndxc -Tcs_6_0 a", "/s", "-Tcs_6_0 | a"),
        ("/bin/sh -c 'cd s && dxc -Tcs_6_0 a'", "s", "-Tcs_6_0 | a"),
    ],
)
def test_a_command_is_found_however_it_is_spelled(line, folder, words):
    assert commands(line) == [(folder, words)]


def test_what_compiles_no_shader_is_left_out():
    text = (
        "-- Found dxc: /bin/dxc\ndxc --version\necho dxc -T cs_6_0 a\nREM dxc -T cs_6_0 a\n"
        "# dxc -T cs_6_0 a\n#dxc -T cs_6_0 a\nc++ -Idxc -c it's.cpp\ndxc -T rootsig_1_1 a -E RS\n"
    )
    assert commands(text) == []


def test_cd_lasts_in_a_script_and_not_from_one_job_of_a_log_to_the_next():
    compile = "dxc -Tcs_6_0 a"
    text = f"cd s && {compile}\n( cd t; {compile} )\npushd u\n{compile}\npopd\n{compile}\n"
    assert [folder for folder, _ in commands(text)] == ["s", "t", "u", ""]
    assert [folder for folder, _ in commands(text, "b.sh")] == ["s", "s/t", "s/u", "s"]


@pytest.mark.parametrize("line", ['cd "$(dirname "$0")"', "cd /d %~dp0"])
def test_a_script_may_go_to_its_own_folder(line):
    ((folder, _),) = commands(f"{line}\ndxc -Tcs_6_0 a", "my shaders/b.bat")
    assert Path(folder) == Path("my shaders").absolute()


def test_commands_that_differ_in_macros_are_permutations_and_nothing_is_run(run):
    Path("log").write_text(
        "touch ran\n"
        'cd "my shaders" && dxc -T cs_6_0 A.HLSL -Fo out\n'
        'dxc /T cs_6_0 /DMODE=1 "my shaders\\a.hlsl" /Fo out\n'
        'dxc -T cs_6_0 -E other "my shaders/a.hlsl"\n'
        "glslc -c b.frag\n"
    )
    status, out, _ = run("check", "--commands", "log")
    assert status == 1
    assert "It arises with MODE=1." in out
    assert "passed over 1 fxc, glslc, glslang or slangc command: log:5" in out
    assert "2 pipelines of 2 shaders, in 3 permutations" in out
    assert sorted(path.name for path in Path().rglob("*")) == ["a.hlsl", "log", "my shaders"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dxc -T cs_6_0 $file", "only running the script gives a value to $file"),
        ("dxc @flags.rsp", "the response file flags.rsp is not opened"),
        ("dxc -T cs_6_0 gone.hlsl", "there is no file gone.hlsl"),
        ("dxc -T cs_6_0 -", "there is no file ./-"),
        ("dxc -T cs_6_0 a b", "a command compiles one file, and this has 2: a, b"),
        ("dxc -T cs_6_0 a --clang evil", "--clang: a project file cannot name a program"),
    ],
)
def test_a_command_that_cannot_be_followed_is_an_error_on_its_line(run, line, message):
    Path("log").write_text(f"dxc -T cs_6_0 'my shaders/a.hlsl'\n{line}\n")
    status, out, _ = run("check", "--commands", "log")
    assert status == 2
    assert f"not read: log:2:1: error: {message}" in out
    assert "1 pipeline of 1 shader" in out


def test_a_text_without_commands_is_not_a_clean_result(run):
    Path("log").write_text("ninja: no work to do.\n")
    assert run("check", "--commands", "log")[::2] == (
        2,
        "log:1:1: error: there is no dxc command with a -T profile here\n",
    )


def shadermake(run, text, *flags):
    Path("my shaders/list.cfg").write_text(text)
    return run("layout", "my shaders/list.cfg", "--json", *flags)


def test_a_shadermake_list_opens_with_its_values_and_conditionals(run):
    text = (
        '// A comment.\na.hlsl -T cs -E {main,other} -D MODE={0,2} -O3 -o "x y"\n'
        "#ifdef EXTRA\na.hlsl --profile cs -m 6_0\n#else\n#if 0\ngone.hlsl -T cs\n#endif\n#endif\n"
    )

    def names(*flags):
        pipelines = json.loads(shadermake(run, text, *flags)[1])["pipelines"]
        return [entry["name"].removeprefix("my shaders/a.hlsl ") for entry in pipelines]

    assert names() == ["[MODE=0]", "[MODE=2]", "(other) [MODE=0]", "(other) [MODE=2]"]
    assert names("-D", "EXTRA")[4:] == ["#2"]
    assert names("-D", "MODE=3") == ["my shaders/a.hlsl", "(other)"]


@pytest.mark.parametrize(
    ("flags", "bindings"),
    [([], [0, 1]), (["-spirv"], [400, 401]), (["-fvk-u-shift", "7", "all"], [7, 8])],
)
def test_shadermake_shifts_registers_for_vulkan_unless_shifts_are_given(run, flags, bindings):
    (module,) = json.loads(shadermake(run, "a.hlsl -T cs\n", *flags)[1])["modules"]
    assert [resource["binding"] for resource in module["resources"]] == bindings


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a.hlsl -T cs -D A={0,1", "the braces of this line do not match"),
        ("a.hlsl", "the following arguments are required: -T/--profile"),
        ("#endif", "this #endif has no #if"),
        ("#ifdef A", "this #if has no #endif"),
        ("a.hlsl -T cs" + " -D A={0,1}" * 30, "that makes 1,073,741,824 permutations"),
    ],
)
def test_a_bad_shadermake_line_is_refused(run, line, message):
    status, _, err = shadermake(run, f"\n{line}\n")
    assert status == 2
    assert f"list.cfg:2:1: error: {message}" in err
