"""Child processes run under caps, report why they failed, and leave nothing behind."""

import sys
import threading
import time
from pathlib import Path

import pytest

from bindscope.compiler import limits
from bindscope.compiler.tools import process
from bindscope.compiler.tools.process import Failed, NoLlvm, ask_llvm, run_backend, run_capped


def python(code):
    return run_capped(
        [sys.executable, "-c", f"import os, sys, subprocess, time\nsys.stdin.read()\n{code}"]
    )


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped on Linux only")
def test_an_abort_runaway_memory_and_a_hang_leave_no_process(tmp_path, monkeypatch):
    with pytest.raises(Failed, match="crashed: Aborted"):
        python("os.abort()")
    assert "MemoryError" in python("bytearray(3 << 30)").messages
    monkeypatch.setattr(limits, "CHILD_SECONDS", 2)
    with pytest.raises(Failed, match="did not finish in 2 s"):
        python(
            f"open({str(tmp_path / 'pid')!r}, 'w').write(str(subprocess.Popen(['sleep', '99']).pid))\ntime.sleep(99)"
        )
    status = Path("/proc", (tmp_path / "pid").read_text(), "status")

    def alive():
        try:
            return "zombie" not in status.read_text()
        except OSError:
            return False

    deadline = time.monotonic() + 20
    while alive() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not alive()


def test_input_output_messages_and_status_come_through():
    code = "import sys; print(sys.stdin.read()[::-1], end=''); sys.stderr.buffer.write(b'a\\r\\n\\xff'); sys.exit(3)"
    assert run_capped([sys.executable, "-c", code], b"abc") == (3, b"cba", "a\n\ufffd")


def test_a_program_that_cannot_start_is_a_failure(tmp_path):
    with pytest.raises(Failed, match="could not be started"):
        run_capped([str(tmp_path / "none")])


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are set on Linux only")
def test_the_caps_are_the_stated_limits():
    kinds = "resource.RLIMIT_AS, resource.RLIMIT_CPU, resource.RLIMIT_CORE"
    output = python(
        f"import resource; print(*(resource.getrlimit(k)[1] for k in ({kinds})))"
    ).output
    assert list(map(int, output.split())) == [limits.CHILD_BYTES, limits.CHILD_SECONDS + 1, 0]


@pytest.mark.skipif(sys.platform == "win32", reason="an abort is a plain exit on Windows")
@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("LLVM ERROR: out of memory", "ran past 2048 MiB of memory"),
        ("a.cpp:1: void f(): Assertion x failed", "crashed: Assertion x failed"),
    ],
)
def test_a_crash_gives_its_cause(message, reason):
    with pytest.raises(Failed) as raised:
        python(f"print({message!r}, file=sys.stderr, flush=True); os.abort()")
    assert (str(raised.value), raised.value.output) == (reason, f"{message}\n")


@pytest.mark.skipif(sys.platform == "win32", reason="a killed child is a plain exit on Windows")
def test_stopping_one_threads_children_spares_the_others():
    outcomes = {}

    def wait(name, seconds):
        try:
            outcomes[name] = python(f"time.sleep({seconds})").status
        except Failed as failure:
            outcomes[name] = str(failure)

    threads = [threading.Thread(target=wait, args=job) for job in (("stopped", 50), ("spared", 1))]
    for thread in threads:
        thread.start()
    while threads[0].ident not in list(process._running.values()):
        time.sleep(0.01)
    time.sleep(0.1)
    process.stop_children(threads[0].ident)
    for thread in threads:
        thread.join()
    assert outcomes["spared"] == 0 and outcomes["stopped"].startswith("crashed: Killed")


def test_a_backends_first_error_is_its_reason():
    code = "import sys; sys.exit('note: x\\nllc: error: first\\nerror: second')"
    with pytest.raises(Failed, match=r"^cannot compile it: first$"):
        run_backend([sys.executable, "-c", code], "")


def test_a_missing_llvmlite_is_named(monkeypatch):
    monkeypatch.setattr(process, "find_spec", lambda name: None)
    with pytest.raises(NoLlvm, match="llvmlite is not installed"):
        ask_llvm("verify", "")
