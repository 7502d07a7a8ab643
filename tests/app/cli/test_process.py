"""Tests the command as a POSIX process: its streams, the files that it writes, and signals."""

import asyncio
import os
import select
import signal
import socket
import stat
import subprocess
import sys
import time
from pathlib import Path

import aiohttp
import pytest

from modules import sample

pty = pytest.importorskip("pty", reason="needs POSIX's terminals, signals and shell")
resource = pytest.importorskip("resource")

MAIN = [sys.executable, "-m", "bindscope.app"]
ENDING = [signal.SIGTERM, signal.SIGHUP]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.ll").write_text(sample("counters")[0].program.ir.text)


def shell(words, **options):
    command = ["sh", "-c", f'"$@" {words}', "sh", *MAIN]
    done = subprocess.run(command, capture_output=True, text=True, **options)
    return done.returncode, done.stderr


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("layout a.ll >/dev/full", 2, "standard output: cannot write it: No space left on device"),
        ("--help >/dev/full", 2, "standard output: cannot write it: No space left on device"),
        ("layout a.ll >&-", 2, "standard output: it is closed"),
        ("a.ll >&-", 2, "standard output: it is closed"),
        ("layout - <&-", 2, "cannot read it: it is closed"),
        ("layout missing.ll 2>&-", 2, ""),
        ("layout missing.ll 2>/dev/full", 2, ""),
        ("legalize a.ll -o b.ll <&- >&- 2>&-", 0, ""),
        ("legalize - -o a.ll <a.ll", 2, "never changes one; choose another name"),
    ],
)
def test_streams_that_fail(words, status, message):
    before = Path("a.ll").read_bytes()
    got, messages = shell(words)
    assert (got, messages.count("\n")) == (status, int(bool(message)))
    assert messages.strip().endswith(message)
    assert Path("a.ll").read_bytes() == before


def test_a_short_unbuffered_write_is_an_error():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    environment = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    status, messages = shell("legalize a.ll >b.ll", preexec_fn=limit, env=environment)
    assert (status, messages) == (
        2,
        "bindscope: error: standard output: cannot write it: File too large\n",
    )


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_an_output_keeps_its_mode(run, mode):
    Path("b.ll").touch()
    os.chmod("b.ll", mode)
    assert run("legalize", "a.ll", "-o", "b.ll")[0] == 0
    assert (stat.S_IMODE(os.stat("b.ll").st_mode), bool(Path("b.ll").read_text())) == (mode, True)


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


@pytest.mark.parametrize("number", ENDING)
def test_a_signal_stops_the_compiler_and_removes_its_folder(tmp_path, number):
    Path("a.hlsl").write_text("[numthreads(1, 1, 1)] void main() {}")
    Path("clang").write_text(
        '#!/bin/sh\ncase "$1" in -cc1) echo $$ >pid; exec sleep 50;; *) echo clang version 23;; esac\n'
    )
    os.chmod("clang", 0o755)
    os.mkdir("scratch")
    Path("pid").touch()
    environment = os.environ | {"TMPDIR": str(tmp_path / "scratch")}
    with subprocess.Popen([*MAIN, "legalize", "a.hlsl", "--clang", "./clang"], env=environment) as process:  # fmt: skip
        child = int(eventually(Path("pid").read_text))
        assert os.listdir("scratch")
        process.send_signal(number)
        assert process.wait(10) == 128 + number
    assert os.listdir("scratch") == []
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)


@pytest.mark.parametrize(("number", "redirects_errors"), [(ENDING[0], False), (ENDING[1], True)])
def test_the_screen_takes_the_terminal_and_a_signal_gives_it_back(number, redirects_errors):
    master, slave = pty.openpty()
    painted = bytearray()

    def shows(data):
        while select.select([master], [], [], 0)[0]:
            painted.extend(os.read(master, 1 << 16))
        return data in painted

    errors = subprocess.DEVNULL if redirects_errors else slave
    process = subprocess.Popen([*MAIN, "a.ll"], stdin=slave, stdout=slave, stderr=errors)
    try:
        eventually(lambda: shows(b"\x1b[?1000h") and shows(b"bindscope"))
        process.send_signal(number)
        eventually(lambda: shows(b"\x1b[?1000l") and process.poll() is not None)
        assert (process.returncode, shows(b"\x1b[?1049l"), shows(b"Traceback")) == (128 + number, True, False)  # fmt: skip
    finally:
        process.kill()
        process.wait()
        os.close(master)
        os.close(slave)


def test_the_screen_exits_when_its_terminal_goes_away_without_a_signal():
    master, slave = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), slave)
    # In a session of its own the process has no controlling terminal, and so gets no SIGHUP.
    process = subprocess.Popen([*MAIN, "a.ll"], start_new_session=True, **streams)
    os.close(slave)
    try:
        painted = b""
        while b"bindscope" not in painted:
            painted += os.read(master, 1 << 16)
        os.close(master)
        assert process.wait(20) == 129
    finally:
        process.kill()
        process.wait()


@pytest.mark.parametrize("number", ENDING)
async def test_serve_stops_while_a_visitor_is_connected(tmp_path, number):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    os.mkdir("scratch")
    environment = os.environ | {"TMPDIR": str(tmp_path / "scratch")}
    command = [*MAIN, "serve", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as server:
        try:
            server.stdout.readline()
            eventually(lambda: listens(port))
            async with (
                aiohttp.ClientSession() as session,
                session.ws_connect(f"http://127.0.0.1:{port}/ws") as visitor,
            ):
                await visitor.receive_bytes(timeout=30)
                server.send_signal(number)
                assert await asyncio.to_thread(server.wait, 10) == 0
        finally:
            server.kill()
    assert os.listdir("scratch") == []


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
