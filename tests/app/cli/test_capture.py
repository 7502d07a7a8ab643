"""Tests `capture` with the real recorder, a software device and Khronos' validation layer."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import recording

from bindscope.compiler.tools.recorder import LAYER, recording_environment

from benchmarks.terminal import Terminal
from screen import LARGE, opened

VALIDATION = "VK_LAYER_KHRONOS_validation"
COMMAND = [sys.executable, "-m", "bindscope.app"]
CASES = {
    "clean": [],
    "missing-binding": ["not-in-layout"],
    "missing-set": ["not-in-layout"],
    "wrong-type": ["layout-mismatch"],
    "stage-not-visible": ["layout-mismatch"],
    "count-as-run": ["not-in-layout"],
    "push-too-small": ["layout-mismatch"],
    "swapped-sets": ["bound-set-mismatch"],
    "incompatible-set": ["bound-set-mismatch"],
    "other-layout": ["bound-set-mismatch"],
    "set-not-bound": ["set-not-bound"],
}
UNBOUND = "setlayout s 0 0 7 1 32 0\nlayout l 0 s\ncompute work l 1.comp.spv\nbegin\nuse 1 work\ndispatch\nend\n"


@pytest.fixture(scope="session")
def programs(tmp_path_factory, recorder, glslang):
    folder = tmp_path_factory.mktemp("programs")
    recording.build(folder, glslang)
    return folder


@pytest.fixture
def folder(programs, tmp_path, monkeypatch):
    """The current folder, with the programs in it. They run on the software device."""
    for file in programs.iterdir():
        (tmp_path / file.name).symlink_to(file)
    (tmp_path / "vk_layer_settings.txt").write_text(
        "khronos_validation.duplicate_message_limit = 0\nkhronos_validation.enable_message_limit = false\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VK_ICD_FILENAMES", str(next(Path("/usr/share/vulkan/icd.d").glob("lvp*"))))
    return tmp_path


def play(script):
    Path("script").write_text(script)
    return "--", "sh", "-c", "exec ./player < script"


def faults(out):
    return [finding for finding in json.loads(out)["findings"] if finding["severity"] != "note"]


def vuids(text):
    return set(re.findall(r"VUID-[\w-]+", text))


@pytest.mark.parametrize("case", CASES)
def test_each_planted_fault_is_found_and_the_validation_layer_agrees(
    run, folder, new_validation, case
):
    status, out, _ = run("capture", "--format", "json", "--", "./faulty", case)
    ours = [
        finding for finding in faults(out) if "other pipeline layout" not in finding["pipeline"]
    ]
    assert ([finding["code"] for finding in ours], status) == (CASES[case], int(case != "clean"))
    # The system's layer may be 1.3.239, which has the older VUIDs and crashes on an unbound set.
    for layer in (new_validation, {}) if case != "set-not-bound" else (new_validation,):
        environment = os.environ | layer | {"VK_INSTANCE_LAYERS": VALIDATION}
        judged = subprocess.run(["./faulty", case], env=environment, capture_output=True, text=True)
        theirs = vuids(judged.stdout + judged.stderr)
        assert bool(theirs) == bool(ours)
        assert all(theirs & vuids(finding["message"]) for finding in ours)


def test_random_binds_are_judged_as_the_validation_layer_judges_them(
    run, folder, new_validation, monkeypatch
):
    """The layer is on during the recording, which also shows that the user's layers stay on."""
    for name, value in (new_validation | {"VK_INSTANCE_LAYERS": VALIDATION}).items():
        monkeypatch.setenv(name, value)
    script = recording.random_runs(seed=1, count=300)
    _, out, err = run("capture", "--format", "json", *play(script))
    reports = re.findall(r"(?s)@(run\d+)\n(.*?)@\n", err)
    theirs = {name for name, text in reports if "VUID-vkCmdDispatch-None-08600" in text}
    # Equal pipelines fold, so the first of them stands for all.
    equal = {}
    for layout, name, used in re.findall(
        r"(?s)layout layout0 ([^\n]*).*?compute (\w+) layout0 (\d)", script
    ):
        equal.setdefault((layout.replace("twin", "a"), used), []).append(name)
    expected = {names[0] for names in equal.values() if theirs.intersection(names)}
    assert {finding["pipeline"] for finding in faults(out)} == expected
    assert 50 < len(expected) < len(equal) - 50


def test_graphics_pipelines_and_libraries_are_read_from_the_real_recorder(run, folder):
    script = (
        "\n".join(recording.frames(1000))
        + "\nlinked halves main a.vert.spv a.frag.spv\nbegin\npass\nuse 0 halves\nbind 0 main 0 camera\ndraw 0\nendpass\nend\n"
    )
    _, out, _ = run("capture", "--format", "json", *play(script))
    assert [
        (finding["code"], finding["resources"], finding["occurrences"]) for finding in faults(out)
    ] == [("set-not-bound", ["material"], 1)]


async def test_source_that_a_module_embeds_is_quoted_and_shown(run, folder):
    script = "setlayout s 0 0 6 1 32 0\nlayout l 0 s\ncompute work l embedded.comp.spv\n"
    status, out, _ = run("capture", "-o", "a.gfxr", *play(script))
    declaration = "layout(set = 0, binding = 0) buffer Block0 { uint v; } Set0;"
    assert (status, "error[layout-mismatch]" in out) == (1, True)
    assert f"embedded.comp:2 (in a.gfxr/compute)\n 2 | {declaration}\n" in out
    async with opened("a.gfxr", size=LARGE) as user:
        await user.sees("1 pipeline")
        await user.press("enter")
        await user.sees("7 GLSL")
        await user.press("7")
        assert declaration in user.pane("hlsl") and "void main()" in user.pane("hlsl")


@pytest.mark.parametrize("compression", ["NONE", "ZLIB", "ZSTD"])
def test_the_users_settings_of_the_recorder_stay(run, folder, monkeypatch, compression):
    monkeypatch.setenv("GFXRECON_CAPTURE_COMPRESSION_TYPE", compression)
    status, out, _ = run("capture", "-o", "a.gfxr", *play(UNBOUND))
    assert (status, "error[set-not-bound]" in out) == (1, True)
    assert Path("a.gfxr").read_bytes()[20] == ["NONE", "LZ4", "ZLIB", "ZSTD"].index(compression)


def test_a_crash_keeps_every_call_before_it(run, folder):
    status, out, err = run("capture", *play(UNBOUND + "abort\n"))
    assert (status, "error[set-not-bound]" in out) == (1, True)
    assert "sh was ended by a signal (Aborted); its capture is sh.gfxr" in err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_is_stopped_and_checked(folder, number):
    command = [*COMMAND, "capture", *play(UNBOUND + "say ready\nwait\n")]
    heeds_interrupts = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=heeds_interrupts,
        process_group=0,
    ) as process:
        assert process.stdout.readline() == "ready\n"
        # A terminal's Ctrl+C reaches the application too. After SIGTERM, bindscope must stop it.
        (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, "error[set-not-bound]" in out, "was interrupted" in err) == (
        1,
        True,
        True,
    )


def test_on_a_terminal_the_screen_opens_on_the_result(folder):
    with Terminal(
        [*COMMAND, "capture", "--", "./faulty", "swapped-sets"], dict(os.environ)
    ) as terminal:
        assert terminal.wait_for("are swapped") > 0


def test_an_existing_capture_is_replaced_only_when_asked(run, folder):
    Path("faulty.gfxr").write_text("mine")
    status, _, err = run("capture", "-o", "faulty.gfxr", "--", "./faulty", "clean")
    assert (status, "pass --force" in err) == (2, True)
    assert "its capture is faulty-2.gfxr" in run("capture", "--", "./faulty", "clean")[2]
    assert run("capture", "-o", "faulty.gfxr", "--force", "--", "true")[0] == 2
    assert Path("faulty.gfxr").read_text() == "mine"
    assert run("capture", "-o", "faulty.gfxr", "--force", "--", "./faulty", "clean")[0] == 0
    assert Path("faulty.gfxr").read_bytes().startswith(b"GFXR")


def test_each_process_that_has_shaders_gets_a_file(run, folder):
    both = "./faulty clean; sleep 1.1; ./player < /dev/null; sleep 1.1; ./faulty wrong-type"
    _, _, err = run("capture", "-o", "a.gfxr", "--", "sh", "-c", both)
    assert sorted(path.name for path in folder.glob("*.gfxr")) == ["a-2.gfxr", "a.gfxr"]
    assert "was recorded in a-2.gfxr" in err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (
            ["--", "true"],
            "true exited normally, and nothing was recorded. Check that it uses Vulkan",
        ),
        (["--", "./absent"], "./absent: cannot run it: No such file or directory"),
        (["-o", "nowhere/a.gfxr", "--", "true"], "cannot write it: No such file or directory"),
        (["-o", "a.txt", "--", "true"], "must end in .gfxr"),
    ],
)
def test_a_failure_says_what_to_do_and_leaves_nothing(run, folder, words, message):
    before = sorted(folder.iterdir())
    status, _, err = run("capture", *words)
    assert (status, message in err, sorted(folder.iterdir())) == (2, True, before)


def test_a_missing_layer_is_reported_before_the_program_runs(run, folder, monkeypatch):
    monkeypatch.setenv("VK_LAYER_PATH", str(folder))
    status, _, err = run("capture", "--", "touch", "ran")
    assert (status, f"does not find {LAYER}; install" in err, Path("ran").exists()) == (
        2,
        True,
        False,
    )


def test_the_programs_arguments_reach_it_unchanged(run, folder):
    words = ["*.spv", "-spirv", "-E", "--", "--help", "a b", "@args"]
    _, out, _ = run("capture", "--", "sh", "-c", 'printf "%s|" "$@"', "sh", *words)
    assert out == "|".join(words) + "|"


def test_the_recorder_comes_first_among_the_layers_and_only_once():
    layers = os.pathsep.join(["VK_LAYER_mine", LAYER])
    environment = recording_environment({"VK_INSTANCE_LAYERS": layers}, "folder")
    assert environment["VK_INSTANCE_LAYERS"].split(os.pathsep) == [LAYER, "VK_LAYER_mine"]
