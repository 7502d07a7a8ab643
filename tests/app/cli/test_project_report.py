"""A project's report says each thing once, and does not depend on the number of processes."""

import json
import multiprocessing
import subprocess
from pathlib import Path

import pytest

from bindscope.app.cli import projects
from bindscope.app.project import pool

COLLISION = "RWByteAddressBuffer A : register(u0);\nRWByteAddressBuffer B : register(u0);\n"
STORES = "[numthreads(1,1,1)] void main() { A.Store(0, 1); B.Store(0, 1); }\n"
TABLES = "Buffer<float> Tables[] : register(t0, space1);\nRWBuffer<float> Out : register(u1);\n"
LOOKUP = "float look(uint id) { return Tables[id / 2][0]; }"
VARYING = "[numthreads(64,1,1)] void main(uint id : SV_DispatchThreadID) { Out[0] = look(id); }\n"
UNIFORM = "[numthreads(64,1,1)] void main() { Out[0] = look(1); }\n"
INSTANCED = "float4 main(uint id : SV_InstanceID) : SV_Position { return look(id); }\n"
EXCUSE = " // bindscope: ignore missing-nonuniform (the wave agrees)\n"


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(header, *bodies):
    Path("common.hlsli").write_text(header)
    for number, body in enumerate(bodies):
        Path(f"s{number:02}.hlsl").write_text("\n" * number + f'#include "common.hlsli"\n{body}')


@pytest.fixture
def check(run):
    return lambda *words: run("check", *words, "--compiler", "dxc")


def codes(result):
    return [finding["code"] for finding in json.loads(result[1])["findings"]]


@pytest.mark.parametrize(("header", "body"), [(COLLISION, STORES), (TABLES + LOOKUP, VARYING)])
def test_a_finding_in_a_shared_header_is_given_once_and_json_keeps_each(check, header, body):
    write(header, body, body, body)
    out = check(".")[1]
    assert out.count("--> common.hlsli") == 1
    assert "= affects: 3 shaders in 3 pipelines: s00, s01 and s02\n" in out
    assert out.endswith(("\n1 error\n", "\n1 warning\n"))
    assert len(codes(check(".", "--format", "json"))) == 3


def test_lookups_that_one_mark_mends_are_one_finding(check):
    write(TABLES + LOOKUP, VARYING, VARYING.replace("look(id)", "look(id + 1)"))
    out = check(".")[1]
    assert out.count("warning[") == 1
    assert "The same fix mends 1 other lookup" in out


def test_findings_that_read_alike_in_different_files_are_each_given(check):
    write("", COLLISION + STORES, COLLISION + STORES)
    assert check(".")[1].count("error[register-overlap]") == 2


def test_notes_are_counted_by_code_unless_they_are_asked_for(check):
    write(TABLES, f"{LOOKUP}\n{INSTANCED}", f"{LOOKUP}\n{INSTANCED}")
    out = check(".")[1]
    assert "notes: 2 instance-index; --notes shows them\n" in out
    assert "note[" not in out
    assert check(".", "--notes")[1].count("note[instance-index]") == 2
    assert codes(check(".", "--format", "json")) == ["instance-index"] * 2


def test_a_header_that_stops_many_shaders_is_named_once_with_their_number(check):
    write("#error broken\n", *[STORES] * 8)
    status, out, _ = check(".")
    assert status == 2
    assert out.count("#error broken") == 1
    assert "= stops: 8 shaders: s00.hlsl, s01.hlsl, s02.hlsl, s03.hlsl, s04.hlsl and 3 more" in out
    assert out.endswith("8 files not read, and so not checked\n")


def test_a_missing_header_is_named_once(check):
    write("", STORES, STORES, STORES)
    Path("common.hlsli").unlink()
    out = check(".")[1]
    assert out.count("cannot find the include") == 1
    assert "= also at: s01.hlsl:2 and s02.hlsl:3\n" in out


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        (EXCUSE, []),
        (" /* bindscope: ignore missing-nonuniform */\n", []),
        (" // bindscope: ignore stage-alias, missing-nonuniform\n", ["unused-ignore"]),
        (" // bindscope: ignore\n", ["missing-nonuniform", "unused-ignore"]),
        (f"\n{EXCUSE}", ["missing-nonuniform", "unused-ignore"]),
    ],
)
def test_a_comment_excuses_its_code_on_its_line(check, comment, expected):
    Path("a.hlsl").write_text(TABLES + LOOKUP + comment + VARYING)
    assert codes(check("a.hlsl", "--format", "json")) == expected


def test_a_comment_in_a_header_is_idle_only_if_no_shader_of_the_project_needs_it(check):
    write(TABLES + LOOKUP + EXCUSE, UNIFORM, VARYING)
    assert check(".")[1].endswith("no findings · 1 ignored\n")
    assert codes(check("s00.hlsl", "--format", "json")) == []
    write(TABLES + LOOKUP + EXCUSE, UNIFORM, UNIFORM)
    assert check(".", "--notes")[1].count("the comment at common.hlsli:3 excuses nothing") == 1


def test_excusing_one_party_does_not_hide_the_collision_of_two_others(check):
    third = "RWByteAddressBuffer C : register(u0); // bindscope: ignore register-overlap\n"
    Path("a.hlsl").write_text(COLLISION + third + STORES.replace("}", "C.Store(0, 1); }"))
    findings = json.loads(check("a.hlsl", "--format", "json")[1])["findings"]
    assert [sorted(finding["resources"]) for finding in findings] == [["A", "B"]]


def test_a_patch_never_reaches_a_file_of_the_same_name_in_the_current_folder(check, monkeypatch):
    for folder in ("engine", "game", "game/engine"):
        Path(folder).mkdir()
        Path(folder, "blur.hlsl").write_text(COLLISION + STORES)
    monkeypatch.chdir("game")
    _, patch, err = check("../engine/blur.hlsl", "--patch")
    apply = ["git", "apply"]
    assert subprocess.run(apply, input=patch.encode(), capture_output=True).returncode
    folder = err.partition("the paths of the patch start from ")[2].strip()
    subprocess.run(apply, input=patch.encode(), cwd=folder, check=True)
    assert check("../engine/blur.hlsl")[0] == 0
    assert {path.read_text() for path in Path().rglob("*.hlsl")} == {COLLISION + STORES}


MIXED = [VARYING, UNIFORM, INSTANCED, "#error no\n", UNIFORM, UNIFORM]


@pytest.mark.parametrize(
    "bodies",
    [
        pytest.param(
            [*MIXED * 4, STORES, "[[vk::binding(9)]] Buffer C;" + STORES], id="few trials"
        ),
        pytest.param([STORES] * 30, id="many trials"),
    ],
)
@pytest.mark.parametrize("format", ["text", "json"])
def test_the_output_does_not_depend_on_the_number_of_jobs(check, monkeypatch, bodies, format):
    pools, check_in_pool = [], pool.check_in_pool
    monkeypatch.setattr(
        pool, "check_in_pool", lambda *given: pools.append(given) or check_in_pool(*given)
    )
    write(COLLISION + TABLES + LOOKUP, *bodies)
    alone, together = (check(".", "-spirv", "--format", format, "--jobs", n) for n in "12")
    assert alone == together
    assert len(pools) == 1


def test_an_interrupt_leaves_no_worker(check, monkeypatch):
    write(TABLES + LOOKUP, *[VARYING] * 30)
    load, workers = projects.load, []

    def interrupt(done, name):
        workers.extend(multiprocessing.active_children())
        if workers:
            raise KeyboardInterrupt

    monkeypatch.setattr(projects, "load", lambda plan, _, *rest: load(plan, interrupt, *rest))
    assert check(".", "--jobs", "2") == (130, "", "")
    assert len(workers) == 2
    assert not any(worker.is_alive() for worker in workers)
