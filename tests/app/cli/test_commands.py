"""Tests the output and exit status of each command, and that no command changes its input."""

import json
import os
import subprocess
import sys

import pytest

from bindscope.app.cli.main import COMMANDS

from benchmarks.generate import generate
from binaries import assemble, every_kind
from modules import HOSTILE, Shader, hostile_module, sample

MAIN = [sys.executable, "-m", "bindscope.app"]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.ll").write_bytes(sample("counters")[0].program.ir.text.encode())


def test_layout_json(run):
    status, out, _ = run("layout", "a.ll", "--json", "--step", 3)
    document = json.loads(out)
    (module,) = document["modules"]
    assert (status, document["schema"], module["file"], module["target"]) == (0, 1, "a.ll", "spirv")
    assert module["resources"][0] == {
        "name": "Alive.counter", "set": 0, "binding": 0, "count": 1, "origin": "implicit",
        "descriptor_type": "STORAGE_BUFFER", "class": None, "counter_of": "Alive", "used": True, "line": 16,
        "type": "counter", "ir_type": 'target("spirv.VulkanBuffer", i32, 12, 1)',
    }  # fmt: skip
    assert [resource["binding"] for resource in module["resources"]] == [0, 1, 2, None, None]


def test_steps_json_and_text_agree(run):
    steps = json.loads(run("steps", "a.ll", "--json")[1])["steps"]
    text = run("steps", "a.ll")[1]
    assert all(step["reason"] in text for step in steps)
    assert "counterhandlefrombinding" in steps[2]["edits"][0]["new"]


def test_legalize_writes_whole_files_and_never_its_input(run, tmp_path):
    before = (tmp_path / "a.ll").read_bytes()
    assert run("legalize", "a.ll", "-o", "b.ll") == (0, "", "")
    assert (
        (tmp_path / "b.ll").read_text()
        == run("legalize", "a.ll")[1]
        == sample("counters")[0].text()
    )
    (os.link if sys.platform == "win32" else os.symlink)("a.ll", "link.ll")
    assert (
        run("legalize", "a.ll", "-o", "link.ll")[0]
        == run("legalize", "a.ll", "-o", "no/b.ll")[0]
        == 2
    )
    assert (tmp_path / "a.ll").read_bytes() == before
    assert sorted(os.listdir()) == ["a.ll", "b.ll", "link.ll"]


def test_graph_is_drawn_with_forks_and_joins(run):
    text = run("graph", "a.ll")[1]
    assert all(glyph in text for glyph in "●│├╯")
    assert "writes Survivors" in text
    assert run("graph", "a.ll", "--format", "dot")[1].count(" -> ") >= 12


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("layout sample:type-collision", 0), ("check sample:type-collision", 1),
        ("check sample:type-collision --ignore type-collision", 0), ("check sample:stage-alias", 0),
        ("check sample:stage-alias --strict", 1), ("check sample:heap-overlap --strict", 0),
        ("check sample:type-collision --bind Source=0:5 --bind Target=1:0", 0),
        ("layout sample:dx-register-exhausted", 1), ("legalize sample:dx-register-exhausted", 1),
        ("diff a.ll a.ll", 0), ("diff a.ll a.ll --bind Alive=0:0", 1), ("verify a.ll", 0),
        ("check a.ll --ignore nonsense", 2), ("layout a.ll --step 99", 2), ("layout a.ll --step -1", 2),
        ("layout missing.ll", 2), ("steps .", 2), ("layout sample:../x", 2), ("layout", 2),
        ("layout a.ll --bind Nobody=0:0", 2), ("layout a.ll --bind Alive=0:4294967296", 2),
        ("layout a.ll --triple x86_64", 2), ("layout a.ll --triple dxil", 2), ("steps sample:stage-alias", 2),
    ],
)  # fmt: skip
def test_exit_status(run, arguments, status):
    got, out, err = run(*arguments.split())
    assert got == status
    assert status != 2 or (out == "" and "error" in err)


def test_an_empty_module_and_a_binary_say_what_they_are(run, tmp_path):
    (tmp_path / "empty.ll").write_text(Shader().text)
    (tmp_path / "a.spv").write_bytes(assemble(every_kind()))
    assert all(
        "no resources" in run(command, "empty.ll")[1] for command in ("layout", "steps", "graph")
    )
    assert "has no steps" in run("steps", "a.spv")[1]
    assert run("legalize", "a.spv")[0] == 2


def test_a_saved_layout_is_a_lock_file(run, tmp_path):
    (tmp_path / "lock").write_text(run("layout", "a.ll", "sample:explicit", "--json")[1])
    assert run("diff", "lock", "a.ll")[:2] == (0, "no changes\n")
    status, out, _ = run("diff", "lock", "a.ll", "--json", "--bind", "Step=0:0")
    assert status == 1
    assert {change["name"]: change["reason"] for change in json.loads(out)["changes"]}[
        "Alive.counter"
    ] == "Alive.counter moved from 0:0 to 0:3 because Step went from 0:4 to 0:0"
    for broken in (
        '{"schema": 1,\n"modules": [',
        '{"schema": 2}',
        '{"schema": 1, "modules": [{"file": "a", "resources": [{"binding": "x"}]}]}',
    ):
        (tmp_path / "lock").write_text(broken)
        status, _, err = run("diff", "lock", "a.ll")
        assert (status, err[:5]) == (2, "lock:")


def test_sarif_is_read_by_a_sarif_library(run, tmp_path):
    sarif = pytest.importorskip("sarif_pydantic")
    (tmp_path / "my é.ll").write_text(sample("type-collision")[0].program.ir.text)
    log = sarif.Sarif.model_validate_json(run("check", "my é.ll", "--format", "sarif")[1])
    (result,) = log.runs[0].results
    assert (log.version, result.rule_id, result.level.value) == ("2.1.0", "type-collision", "error")
    place = result.locations[0].physical_location
    assert (place.artifact_location.uri, place.region.start_line) == ("my%20%C3%A9.ll", 16)
    assert log.runs[0].tool.driver.rules[result.rule_index].id == "type-collision"


def test_sarif_has_what_github_requires(run, tmp_path):
    (tmp_path / "a.spv").write_bytes(assemble(every_kind(0)))
    (log,) = json.loads(run("check", "a.spv", "a.ll", "--format", "sarif")[1])["runs"]
    for rule in log["tool"]["driver"]["rules"]:
        assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    assert len(log["results"]) > 1
    for result in log["results"]:
        for location in result["locations"] + result["relatedLocations"]:
            region = location["physicalLocation"]["region"]
            assert region["endLine"] == region["startLine"] >= 1
            assert region["endColumn"] > region["startColumn"] >= 1
        assert all(
            f"]({location['id']})" in result["message"]["text"]
            for location in result["relatedLocations"]
        )
    assert (
        "[Samplers: SamplerState\\[\\], SAMPLER at 0:0](1)" in log["results"][0]["message"]["text"]
    )


@pytest.mark.parametrize("command", ["layout", "steps", "check", "graph", "graph --format dot"])
def test_users_text_stays_text(run, tmp_path, command):
    (tmp_path / "a.ll").write_text(hostile_module())
    out = run(*command.split(), "a.ll")[1]
    assert "\x1b" not in out
    assert HOSTILE[:30] in out


def test_standard_input_and_a_closed_pipe(tmp_path):
    text = generate(400).encode()
    process = subprocess.Popen(
        [*MAIN, "legalize", "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    with process:
        process.stdout.close()
        process.stdin.write(text)
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    piped = subprocess.run([*MAIN, "-"], input=text, capture_output=True, check=True).stdout
    assert piped.startswith("<stdin> · SPIR-V\nplace".encode())


@pytest.mark.parametrize("command", ["layout", "check", "legalize", "steps"])
def test_headless_commands_import_no_screen_and_no_llvm(command):
    code = f"import sys\nfrom bindscope.app.cli import main\nmain([{command!r}, 'a.ll'])\nsys.exit(str({{'textual', 'llvmlite', 'networkx'}} & set(sys.modules)))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
        == "set()\n"
    )


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_examples(run, command):
    status, out, _ = run(*command.split(), "--help")
    assert status == 0
    assert f"examples:\n  bindscope {command}".rstrip() in out


def test_version(run):
    assert run("--version")[1].startswith("bindscope 0.")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-8-sig"])
def test_a_lock_file_as_powershell_writes_it(run, tmp_path, encoding):
    text = run("layout", "a.ll", "--json")[1].replace("\n", "\r\n")
    (tmp_path / "lock").write_bytes(text.encode(encoding))
    assert run("diff", "lock", "a.ll") == (0, "no changes\n", "")


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("a.spvasm", "; SPIR-V\n", "spirv-as a.spvasm -o a.spv"),
        ("a.txt", "   OpCapability Shader\n", "spirv-as a.txt -o a.txt.spv"),
    ],
)
def test_assembly_gets_its_command(run, tmp_path, name, text, command):
    (tmp_path / name).write_text(text)
    status, _, err = run("check", name)
    if sys.platform == "win32":
        command = command.replace("'", '"')
    assert (status, err.endswith(f"`{command}`\n")) == (2, True)


def test_push_constants_and_heaps_are_listed(run, glsl):
    trace = glsl("comp", """#extension GL_EXT_descriptor_heap : require
        layout(push_constant) uniform Draw { layout(offset=16) uint slot; } draw;
        layout(descriptor_heap) buffer Out { uint n; } outs[];
        void main() { outs[3].n = draw.slot; }""", "--target-env", "vulkan1.3")  # fmt: skip
    lines = [" ".join(line.split()) for line in run("layout", trace.file)[1].splitlines()]
    assert lines[2:] == [
        "resource heap Out buffer block STORAGE_BUFFER heap",
        "push draw 4 bytes at 16 push constants",
        "",
        "Resource heap · 1 lookup",
        "buffer block · 1 lookup",
        "3 constant write",
    ]
    (module,) = json.loads(run("layout", trace.file, "--json")[1])["modules"]
    assert module["push_constants"] == [{"name": "draw", "offset": 16, "size": 4, "used": True, "line": None}]  # fmt: skip


def test_a_header_whose_name_is_not_ascii(run, tmp_path):
    (tmp_path / "é影.hlsli").write_text(
        "RWBuffer<float> A : register(u0); Buffer<float> B : register(t0);"
    )
    (tmp_path / "a.hlsl").write_text(
        '#include "é影.hlsli"\n[numthreads(1,1,1)] void main() { A[0] = B[0]; }', "utf-8"
    )
    result = json.loads(run("check", "a.hlsl", "--format", "sarif")[1])["runs"][0]["results"][0]
    assert (
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        == "%C3%A9%E5%BD%B1.hlsli"
    )


def test_hlsl_may_be_named_as_glsl_is(run, tmp_path):
    hlsl = "// layout (binding = 5)\nfloat4 main(float4 gl_FragCoord : SV_Position) : SV_Target { return 0; }"
    (tmp_path / "a.frag").write_text(hlsl)
    assert run("check", "a.frag", "--outline")[1].endswith("LLVM rules\nno findings\n")


@pytest.mark.parametrize(("step", "status"), [(1, 0), (2, 1)])
def test_a_pass_fails_from_the_step_that_cannot_be_done(run, step, status):
    assert run("layout", "sample:dx-register-exhausted", "--step", step)[0] == status
