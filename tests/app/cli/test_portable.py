"""Tests what must be the same on every system. `.ci/windows` runs this file on Windows too."""

import asyncio
import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import aiohttp
import pytest

from bindscope.compiler.compilers.clang.record import CLANG
from bindscope.compiler.model.options import Options
from bindscope.compiler.readers.hlsl.source.includes import find_include
from bindscope.compiler.shell import command_line
from bindscope.compiler.tools.clang import Job, included_headers
from bindscope.compiler.tools.process import Failed, run_capped
from bindscope.compiler.tools.programs import find_program

from modules import TEXELS, Shader, sample

MAIN = [sys.executable, "-m", "bindscope.app"]
HEADER = "RWBuffer<float> A : register(u0);\r\nRWStructuredBuffer<float> B : register(u0);\r\n"
SHADER = '#include "inc\\new.hlsli"\r\n[numthreads(1, 1, 1)] void main() { A[0] = B[0]; }\r\n'
FILE = os.path.join("sh", "é.hlsl")
LOCK = """{
  "schema": 1,
  "modules": [
    {
      "pipeline": "\\u00e9",
      "entry": null,
      "file": "sh/\\u00e9.hlsl",
      "target": "spirv",
      "reader": "outline",
      "compiler": "dxc",
      "stages": ["compute"],
      "resources": [
        {"name": "A", "set": 0, "binding": 0, "count": 1, "origin": "explicit", "descriptor_type": "STORAGE_TEXEL_BUFFER", "class": null, "counter_of": null, "used": true, "line": 1, "type": "RWBuffer<float>", "ir_type": null},
        {"name": "B", "set": 0, "binding": 0, "count": 1, "origin": "explicit", "descriptor_type": "STORAGE_BUFFER", "class": null, "counter_of": null, "used": true, "line": 1, "type": "RWStructuredBuffer<float>", "ir_type": null}
      ],
      "push_constants": [],
      "lookups": []
    }
  ],
  "pipelines": [
    {
      "name": "\\u00e9",
      "files": ["sh/\\u00e9.hlsl"],
      "error": null
    }
  ]
}
"""


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.ll").write_text(sample("counters")[0].program.ir.text, "utf-8")
    Path("sh/inc").mkdir(parents=True)
    Path("sh/inc/new.hlsli").write_bytes(HEADER.encode())
    Path(FILE).write_bytes(SHADER.encode())


def process(*words, **options):
    done = subprocess.run([*MAIN, *words], capture_output=True, **options)
    return done.returncode, done.stdout, done.stderr


def test_a_lock_file_byte_for_byte(run):
    assert process("layout", os.path.join("sh", ""), "-spirv", "--json") == (0, LOCK.encode(), b"")
    Path("lock").write_text(LOCK, "utf-16")  # As PowerShell's > writes it.
    assert run("diff", "lock", "sh", "-spirv") == (0, "no changes in 1 shader\n", "")


def test_a_file_that_is_named_keeps_its_spelling(run):
    assert json.loads(run("layout", FILE, "--outline", "--json")[1])["modules"][0]["file"] == FILE


def test_a_patch_byte_for_byte():
    assert process("check", FILE, "-spirv", "--patch")[1] == (
        b"--- a/sh/inc/new.hlsli\n+++ b/sh/inc/new.hlsli\n@@ -1,2 +1,2 @@\n"
        b" RWBuffer<float> A : register(u0);\r\n"
        b"-RWStructuredBuffer<float> B : register(u0);\r\n"
        b"+RWStructuredBuffer<float> B : register(u1);\r\n"
    )


def test_findings_name_a_header_with_slashes(run, tmp_path):
    assert " --> sh/inc/new.hlsli:1\n" in run("check", FILE, "-spirv")[1]
    header = tmp_path / "sh/inc/new.hlsli"
    for file, name, uri in (
        (FILE, "sh/inc/new.hlsli", "sh/inc/new.hlsli"),
        (tmp_path / FILE, header.as_posix(), header.as_uri()),
    ):
        (finding,) = json.loads(run("check", file, "-spirv", "--format", "json")[1])["findings"]
        assert {location["file"] for location in finding["locations"]} == {name}
        assert f'"uri": "{uri}"' in run("check", file, "-spirv", "--format", "sarif")[1]


def test_a_header_is_found_under_the_name_that_reading_gives_it():
    """A patched header is looked up under this name instead of being read from disk again."""
    assert find_include("inc\\new.hlsli", ["sh"]) == "sh/inc/new.hlsli"


def test_a_header_that_clang_names_has_no_doubled_backslash(clang):
    """Clang doubles each backslash in a path, and outside Windows a name may contain one."""
    Path("sh\\inc").mkdir(exist_ok=True)
    Path("sh\\inc", "other.hlsli").touch()
    Path("a.hlsl").write_text('#include "sh\\inc/other.hlsli"\n')
    job = Job("a.hlsl", b"", "dxil-pc-shadermodel6.6-library", "main", {})
    assert Path("sh\\inc", "other.hlsli").as_posix() in included_headers(clang, job, Options(CLANG))


def test_a_macro_follows_the_last_colon(run, tmp_path):
    Path("rs.h").write_text('#define A "CBV(b0)"\n#define B "DescriptorTable(UAV(u0))"\n')
    Path("sh/inc/new.hlsli").write_text("RWBuffer<float> A;\nstatic float B[1];\n")
    words = "check", FILE, "--compiler", "dxc", "--layout"
    assert [run(*words, f"{tmp_path / 'rs.h'}:{macro}")[0] for macro in "AB"] == [1, 0]


def test_both_streams_are_utf8_whatever_the_code_page():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    status, out, err = process("layout", "影.ll", env=environment)
    assert (status, err) == (
        2,
        "影.ll:1:1: error: cannot read it: No such file or directory\n".encode(),
    )
    shutil.copy("a.ll", "影.ll")
    assert process("layout", "影.ll", env=environment)[1].startswith("影.ll · SPIR-V\n".encode())


def test_standard_input_is_read_as_bytes():
    text = Path("a.ll").read_text("utf-8").replace("\n", "\r\n").encode() + b"; \x1a\r\n"
    assert process("legalize", "-", "--step", "0", input=text) == (0, text, b"")


@pytest.mark.parametrize(
    ("words", "status"),
    [("check sample:type-collision", 1), ("a.ll", 0), (f"legalize a.ll -o {os.devnull}", 0)],
)
def test_the_null_device_is_no_terminal(words, status):
    command = [*MAIN, *words.split()]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, timeout=60)
    assert (done.returncode, done.stderr) == (status, b"")


def test_wildcards_are_expanded(run):
    for name in ("b[1].ll", "-c.ll", "sh/d.ll"):
        shutil.copy("a.ll", name)

    def files(*words):
        return [
            module["file"] for module in json.loads(run("layout", "--json", *words)[1])["modules"]
        ]

    assert files("*.ll") == files("--", "*.ll") == ["-c.ll", "a.ll", "b[1].ll"]
    assert files("b[?].ll", os.path.join("*", "?.ll"), "-D", "N=2*3") == ["b[1].ll", "sh/d.ll"]
    missing = "*.spv:1:1: error: cannot read it: No such file or directory\n"
    assert run("layout", "*.spv") == (2, "", missing)


def test_a_folder_is_no_file(run):
    message = "sh:1:1: error: cannot read it: Is a directory\n"
    assert run("check", "a.ll", "--layout", "sh") == (2, "", message)


def test_an_output_is_replaced_but_never_an_input(run):
    Path("b.ll").write_text("old")
    assert run("legalize", "a.ll", "-o", "b.ll") == (0, "", "")
    assert Path("b.ll").read_bytes() == run("legalize", "a.ll")[1].encode()
    assert run("export", FILE, "-spirv", "-o", os.path.abspath("sh/inc/new.hlsli"))[0] == 2
    assert Path("sh/inc/new.hlsli").read_bytes() == HEADER.encode()


def test_a_reader_that_leaves_does_not_change_the_verdict():
    shader = Shader()
    for number in range(150):
        shader.write(shader.explicit(f"A{number}", 0, number))
        shader.write(shader.explicit(f"B{number}", 0, number, TEXELS))
    Path("big.ll").write_text(shader.text)
    pipe = subprocess.PIPE
    with subprocess.Popen([*MAIN, "check", "big.ll"], stdout=pipe, stderr=pipe) as process:
        assert process.stdout.readline().startswith(b"error")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


def test_a_read_only_output_is_left_alone(run):
    Path("b.ll").write_text("kept")
    os.chmod("b.ll", 0o444)
    status, _, messages = run("legalize", "a.ll", "-o", "b.ll")
    assert (status, messages) == (2, "b.ll:1:1: error: cannot write it: the file is read-only\n")
    assert Path("b.ll").read_text() == "kept"


def test_two_dashes_end_the_options(run):
    os.link("a.ll", "-x.ll")
    assert run("layout", "--", "-x.ll")[1].startswith("-x.ll · SPIR-V")
    assert run("layout", "a.ll", "--json", "--", "-x.ll")[1].count('"file"') == 2
    assert run("diff", "--", "-x.ll", "a.ll")[:2] == (0, "no changes\n")
    assert run("legalize", "--", "a.ll", "--json")[2].endswith("unrecognized arguments: --json\n")


def test_llvm_answers_from_its_process(run):
    assert "numbers    agrees" in run("verify", "a.ll")[1]


def test_a_crash_is_told_from_a_refusal():
    crash = {"nt": "os._exit(0xC0000005 - 2**32)", "posix": "os.kill(os.getpid(), 11)"}[os.name]
    with pytest.raises(Failed, match=r"^crashed: (Segmentation fault|exception 0xc0000005)"):
        run_capped([sys.executable, "-c", f"import os; {crash}"])
    assert run_capped([sys.executable, "-c", "raise SystemExit(3)"]).status == 3


def test_a_program_in_the_current_folder_runs_only_if_its_path_is_given(tmp_path, monkeypatch):
    program = Path("clang.bat" if sys.platform == "win32" else "clang")
    program.touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "sh") + os.pathsep)
    assert find_program("clang") is None
    assert program.samefile(find_program("./clang"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert program.samefile(find_program("clang"))


def test_a_command_line_reaches_the_program_as_it_was_meant():
    words = ["R&D", "a b", "it's", "(x86)", os.path.join("a", "b")]
    Path("echo.py").write_text("import sys; print(sys.argv[1:])")
    command = command_line([sys.executable, "echo.py", *words])
    assert subprocess.check_output(command, shell=True, text=True) == f"{words}\n"


async def test_serve_starts_a_visitors_screen_from_an_awkward_folder(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    os.mkdir("Ann's R&D")
    environment = os.environ | {"TMPDIR": str(tmp_path / "Ann's R&D")}
    command = [*MAIN, "serve", "a.ll", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as server:
        try:
            assert server.stdout.readline().startswith(b"Serving bindscope")
            async with asyncio.timeout(60), aiohttp.ClientSession() as session:
                visitor, painted = await visit(session, port), b""
                while b"From your instructor" not in painted:
                    message = await anext(visitor)
                    painted += message.data if message.type == aiohttp.WSMsgType.BINARY else b""
                await visitor.close()
        finally:
            server.terminate()


async def visit(session, port):
    """Connect with retries, because the server prints its address just before it listens."""
    while True:
        try:
            return await session.ws_connect(f"http://127.0.0.1:{port}/ws")
        except aiohttp.ClientConnectorError:
            await asyncio.sleep(0.05)
