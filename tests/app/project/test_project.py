"""Tests finding, loading and watching a project, without the commands around them."""

from pathlib import Path

import pytest

from bindscope.app.cli.main import parse
from bindscope.app.project.compare import pair_with_lock, project_modules
from bindscope.app.project.find import find_project
from bindscope.app.project.load import load
from bindscope.app.project.search import search
from bindscope.app.project.watch import ProjectWatch, inputs_of

VERTEX = "float4 main() : SV_Position { return 0; }"
PIXEL = "float4 main() : SV_Target { return 0; }"


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def find(path=".", flags="--outline", **more):
    return find_project(path, parse(["check", path, *flags.split()])[1], **more)


def test_stems_pair_only_when_there_is_a_partner_in_the_same_folder_and_language():
    names = "SkyVS.hlsl SkyPS.hlsl LonePS.hlsl sub/SkyVS.hlsl a.vert.spv a.frag.spv a.wide.frag.spv a.ll"
    write(dict.fromkeys([*names.split(), ".hidden/b.hlsl", ".c.hlsl"], ""))
    assert search(".", lambda _: False).groups == {
        "LonePS": ["LonePS.hlsl"],
        "Sky": ["SkyPS.hlsl", "SkyVS.hlsl"],
        "a (SPIR-V)": ["a.frag.spv", "a.vert.spv"],
        "a (LLVM IR)": ["a.ll"],
        "a.wide": ["a.wide.frag.spv"],
        "sub/SkyVS": ["sub/SkyVS.hlsl"],
    }


LAYERED = """version = 1
flags = "-E top -D A=top -I top"
[[pipeline]]
name = "main"
flags = "-E pipeline -D A=pipeline -I pipeline"
stages = ["a.hlsl -E stage -D A=stage -I stage", "b.hlsl"]
layout = "listed.json"
[[pipeline]]
name = "plain"
stages = ["a.hlsl"]
"""


def test_nearer_flags_win_and_the_command_line_wins_over_all():
    write({"p/bindscope.toml": LAYERED})
    plans = find("p", "-D A=command -I command").plans
    entries = [[options.entry for _, options in plan.stages] for plan in plans]
    assert entries == [["stage", "pipeline"], ["top"]]
    file, options = plans[0].stages[0]
    assert file == "p/a.hlsl"
    assert options.defines == ["A=top", "A=pipeline", "A=stage", "A=command"]
    assert options.includes == ["command", "p/stage", "p/pipeline", "p/top"]
    assert find("p", "-E command").plans[0].stages[0][1].entry == "command"


def test_the_command_lines_layout_serves_only_pipelines_that_name_none():
    write({"p/bindscope.toml": LAYERED})
    layouts = [plan.layout for plan in find("p", layout="given.json").plans]
    assert layouts == ["p/listed.json", "given.json"]


def listing(*stages, more=""):
    return f'version = 1\n{more}\n[[pipeline]]\nname = "p"\nstages = {list(stages)}\n'


@pytest.mark.parametrize(
    ("above", "names"),
    [(["sub/a.hlsl"], ["p", "sub/p"]), (["sub/a.hlsl", "sub/b.hlsl"], ["p"])],
)
def test_a_nested_pipeline_is_dropped_only_if_all_its_shaders_are_listed_above(above, names):
    write({"bindscope.toml": listing(*above), "sub/bindscope.toml": listing("a.hlsl", "b.hlsl")})
    assert [plan.name for plan in find().plans] == names


@pytest.mark.parametrize(
    ("below", "required"),
    [("", {"sub/extra.hlsl": "bindscope.toml"}), ('unlisted = "note"', {})],
)
def test_a_nested_project_file_inherits_the_rule_for_unlisted_shaders(below, required):
    write(
        {
            "bindscope.toml": listing("a.hlsl", more='unlisted = "error"'),
            "sub/bindscope.toml": listing("b.hlsl", more=below),
            "sub/extra.hlsl": PIXEL,
        }
    )
    assert find().required == required


def test_two_stages_of_one_type_are_not_guessed_to_be_a_pipeline():
    write({"a.vs.hlsl": VERTEX, "a.ps.hlsl": PIXEL, "b.ps.hlsl": PIXEL, "b.frag.hlsl": PIXEL})
    reports = []
    project = load(find(), lambda *report: reports.append(report))
    assert {loaded.name: loaded.files for loaded in project.pipelines} == {
        "a": ["a.ps.hlsl", "a.vs.hlsl"],
        "b.frag.hlsl": ["b.frag.hlsl"],
        "b.ps.hlsl": ["b.ps.hlsl"],
    }
    assert project.unpaired == ["b.frag.hlsl", "b.ps.hlsl"]
    assert reports == [(0, "a"), (1, "b")]


def test_a_pipeline_with_an_unreadable_stage_keeps_the_rest_and_all_its_files_are_watched():
    write({"a.vs.hlsl": f'#include "h.h"\n{VERTEX}', "h.h": "", "a.ps.hlsl": "#error broken"})
    project = load(find(), lambda done, name: None)
    assert [trace.file for trace in project.traces] == ["a.vs.hlsl"]
    assert [error.file for error in project.errors] == ["a.ps.hlsl"]
    assert {Path(file).name for file in inputs_of(project)} == {"a.vs.hlsl", "a.ps.hlsl", "h.h"}


def test_a_save_during_a_load_counts_as_a_change():
    write({"a.hlsl": ""})
    watch = ProjectWatch()
    watch.add(["a.hlsl"])
    assert [watch.has_changed() for _ in range(2)] == [False, False]
    watch.start_reading()
    write({"a.hlsl": "saved meanwhile"})
    watch.add(["a.hlsl"])
    assert [watch.has_changed() for _ in range(2)] == [False, True]
    watch.start_reading()
    assert not watch.has_changed()


@pytest.mark.parametrize(("flags", "entries"), [("", ["vs", "ps"]), ("-E missing", [])])
def test_every_entry_point_of_a_file_is_loaded_unless_one_is_named(flags, entries):
    write({"a.hlsl": VERTEX.replace("main", "vs") + PIXEL.replace("main", "ps")})
    project = load(find(flags=f"--outline {flags}"), lambda done, name: None)
    assert [trace.program.options.entry for trace in project.traces] == entries
    assert len(project.errors) == (0 if entries else 1)


def test_a_shared_shader_is_compared_with_the_pipeline_that_has_the_other_stages_too():
    shadow = listing("a.vs.hlsl").replace('"p"', '"shadow"')
    main = '[[pipeline]]\nname = "main"\nstages = ["a.vs.hlsl", "a.ps.hlsl"]'
    write({"bindscope.toml": shadow + main, "a.vs.hlsl": VERTEX, "a.ps.hlsl": PIXEL})
    pipelines = load(find(), lambda done, name: None).pipelines
    pairs = pair_with_lock("lock", project_modules(pipelines), pipelines[1].pipeline.traces)
    assert [old.pipeline for old, _ in pairs] == ["main", "main"]
