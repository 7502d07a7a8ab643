"""Tests checking every permutation of a shader, by --permute and by a project file's table."""

import json
from itertools import combinations as subsets
from pathlib import Path

import pytest

from bindscope.app.project import read
from bindscope.compiler.model.permutation import combinations, spell_condition

SHADER = """RWByteAddressBuffer A : register(u0);
#if {condition}
RWByteAddressBuffer B : register(u0);
#endif
[numthreads(1,1,1)] void main() {{ A.Store(0, 1);
#if {condition}
B.Store(0, 1);
#endif
}}
"""


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def check(run):
    def check(condition, *flags):
        Path("a.hlsl").write_text(SHADER.format(condition=condition))
        return run("check", "a.hlsl", "--compiler", "dxc", *flags)

    return check


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("MODE == 1", "with MODE=1"),
        ("MODE > 0", "with MODE=1, or with MODE=2"),
        ("MODE == 2 && defined(FAST)", "with FAST=1 and MODE=2"),
        ("!defined(FAST)", "with FAST undefined"),
        ("MODE < 9", "in every permutation"),
    ],
)
def test_a_finding_is_given_once_with_the_values_under_which_it_arises(check, condition, words):
    status, out, _ = check(condition, "--permute", "MODE=0,1,2", "--permute", "FAST")
    assert status == 1
    assert out.count("error[register-overlap]") == 1
    assert f"why: It arises {words}.\n" in out
    assert "1 pipeline of 1 shader, in 6 permutations\n1 error\n" in out


def test_json_and_sarif_list_the_permutations_of_a_finding(check):
    flags = "--permute", "MODE=0,1,2", "--format"
    document = json.loads(check("MODE", *flags, "json")[1])
    (finding,) = document["findings"]
    assert finding["permutations"] == [{"MODE": "1"}, {"MODE": "2"}]
    assert finding["pipeline"] == "a.hlsl [MODE=1]"
    assert [entry["permutation"]["MODE"] for entry in document["pipelines"]] == ["0", "1", "2"]
    (result,) = json.loads(check("MODE", *flags, "sarif")[1])["runs"][0]["results"]
    assert result["properties"]["permutations"] == finding["permutations"]


def test_a_condition_holds_for_exactly_the_chosen_permutations():
    everything = combinations({"A": "012", "B": "01"})
    for size in range(1, 5):
        for chosen in subsets(everything, size):
            words = spell_condition(chosen, [other for other in everything if other not in chosen])
            cases = [
                case.split(" and ") for case in words.removeprefix("with ").split(", or with ")
            ]
            assert chosen == tuple(
                permutation
                for permutation in everything
                if any(set(case) <= set(map("=".join, permutation)) for case in cases)
            )


def test_d_keeps_its_meaning(check):
    assert check("(MODE) == 1", "-D", "MODE=1")[0] == 1
    assert check("MODE == 1 && X", "-D", "X", "--permute", "MODE=0,1")[0] == 1
    assert check("MODE == 1", "-D", "MODE=1", "--permute", "MODE=0,2")[0] == 0


def test_a_shader_is_read_again_only_for_a_macro_that_it_consults(check, monkeypatch):
    readings, open_names = [], read.open_names

    def counting(names, options):
        readings.append(options.defines)
        return open_names(names, options)

    monkeypatch.setattr(read, "open_names", counting)
    condition = "MODE == 1"
    _, out, _ = check(condition, "--permute", "TYPO=1,2,3", "--permute", "MODE=0,1", "--jobs", "1")
    assert readings == [["TYPO=1", "MODE=0"], ["TYPO=1", "MODE=1"]]
    assert "note: no shader consults TYPO" in out


def test_a_permutation_that_cannot_be_read_is_named_and_the_rest_are_checked(run):
    Path("a.hlsl").write_text("#if MODE == 2\n#error no\n#endif\n" + SHADER.format(condition="1"))
    status, out, _ = run("check", "a.hlsl", "--compiler", "dxc", "--permute", "MODE=0,1,2")
    assert status == 2
    assert "#error no\n  = when: It arises with MODE=2.\n" in out
    assert "It arises in every permutation that could be read." in out


def test_a_patch_mends_every_permutation(check):
    _, patch, _ = check("MODE == 1", "--permute", "MODE=0,1", "--patch")
    assert "+RWByteAddressBuffer B : register(u1" in patch


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["1X=2"], "'1X' is not the name of a macro"),
        (["A=1", "A=2"], "A is given twice"),
        ([f"M{n}" for n in range(40)], "1,099,511,627,776 permutations, and the limit is 1,024"),
    ],
)
def test_bad_values_are_refused(check, flags, message):
    status, out, err = check("1", *(f"--permute={flag}" for flag in flags))
    assert (status, out) == (2, "")
    assert message in err


def write_project(top, pipeline=""):
    Path("a.hlsl").write_text(SHADER.format(condition="MODE == 1 && X"))
    Path("bindscope.toml").write_text(
        f'version = 1\nflags = "--compiler dxc"\n{top}\n'
        f'[[pipeline]]\nname = "p"\nstages = ["a.hlsl"]\n{pipeline}\n'
    )


def test_the_tables_of_a_project_file_add_up_and_the_command_line_wins(run):
    write_project('[permute]\nMODE = [0, 2]\nX = ["", 1]', "permute = { MODE = [0, 1] }")
    assert "It arises with MODE=1 and X=1." in run("check", ".")[1]
    assert run("check", ".", "--permute", "MODE=2,3")[0] == 0
    assert "in 2 permutations\nno findings" in run("check", ".", "-D", "MODE=0")[1]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("MODE = 1", "'MODE' must be a list"),
        ("MODE = []", "MODE has no values"),
        ("MODE = [true]", "each value of MODE must be a whole number or text in quotes"),
        (f"MODE = {list(range(2000))}", "that makes 2,000 permutations"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(run, table, message):
    write_project(f"[permute]\n{table}")
    assert f"bindscope.toml:4:1: error: {message}" in run("check", "bindscope.toml")[2]


def test_a_lock_file_holds_every_permutation(run):
    write_project("[permute]\nMODE = [0, 2]")
    Path("lock.json").write_text(run("layout", "bindscope.toml", "--json")[1])
    assert run("diff", "lock.json", "bindscope.toml")[:2] == (0, "no changes in 2 shaders\n")


@pytest.mark.parametrize("source", [["."], ["a.hlsl"], ["--commands", "log"]])
def test_diff_takes_the_flags_with_which_a_lock_file_was_written(run, source):
    Path("a.hlsl").write_text(SHADER.format(condition="MODE == 3"))
    Path("log").write_text("dxc -T cs_6_0 a.hlsl\n")
    words = *source, "--compiler", "dxc", "--permute", "MODE=0,1"
    Path("lock.json").write_text(run("layout", *words, "--json")[1])
    assert run("diff", "lock.json", *words)[:2] == (0, "no changes in 2 shaders\n")
    Path("a.hlsl").write_text(
        SHADER.format(condition="MODE == 1").replace("B : register(u0", "B : register(u1")
    )
    status, out, _ = run("diff", "lock.json", *words)
    assert (status, out.count("[MODE=1]"), "[MODE=0]" in out) == (1, 1, False)


def test_the_frozen_project_file_with_permutations_opens(run):
    project = Path(__file__).parents[2] / "formats/project-1-permute/bindscope.toml"
    document = json.loads(run("check", str(project), "--format", "json")[1])
    assert [entry["name"] for entry in document["pipelines"]] == [
        "fill [WIDE undefined, MODE=0]",
        "fill [WIDE undefined, MODE=1]",
        "fill [WIDE=1, MODE=0]",
        "fill [WIDE=1, MODE=1]",
    ]
