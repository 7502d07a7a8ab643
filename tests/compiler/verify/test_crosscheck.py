"""LLVM's verdict, and what happens when its process misbehaves."""

import sys
import time
from pathlib import Path

import pytest

from bindscope import legalize
from bindscope.compiler import limits
from bindscope.compiler.model.place import Binding
from bindscope.compiler.tools.process import Failed, run_capped
from bindscope.compiler.verify.crosscheck import crosscheck, summary

from modules import Shader, sample


def verdicts(trace):
    return {part.name: part.verdict for part in crosscheck(trace, may_run_compiler=False)}


def test_heaps_and_directx_are_never_called_confirmed():
    valid = {"module": "agrees", "legalized": "agrees"}
    assert verdicts(sample("counters")[0]) == valid | {"numbers": "agrees"}
    assert verdicts(sample("heap-counters")[0]) == valid | {
        "numbers": "agrees",
        "heap": "not checked",
    }
    assert verdicts(sample("dx-heaps")[0]) == valid | {"DirectX": "not checked"}


def test_a_wrong_number_is_located():
    (trace,) = sample("implicit-gaps")
    id = next(r.id for r in trace.layout() if r.name == "Frame")
    placements = trace.layouts.placements
    placements[id] = placements[id]._replace(place=Binding(0, 9))
    parts = crosscheck(trace, may_run_compiler=False)
    assert summary(parts) == ("disagrees", "LLVM disagrees")
    assert (
        parts[-1].detail == f"Frame (line {trace.resources[id].line}) is 0:9 here and 0:4 in LLVM"
    )


def test_invalid_and_unreadable_modules():
    shader = Shader()
    shader.line("%a = add i32 %b, 1\n  %b = add i32 %a, 1")
    assert verdicts(legalize(shader.text)) == {"module": "disagrees"}
    assert verdicts(legalize(shader.text.replace("add", "newop"))) == {"module": "not checked"}


def test_llvm_aborts_on_an_order_conflict_as_we_say():
    shader = Shader()
    shader.implicit("A", 0, 0)
    shader.implicit("B", 0, 1)
    assert verdicts(legalize(shader.text))["numbers"] == "agrees"


def test_huge_numbers_are_not_given_to_llvm():
    shader = Shader()
    shader.explicit("A", -1, -1)
    trace = legalize(shader.text)
    assert (trace.layout()[0].where, verdicts(trace)["numbers"]) == (
        "4294967295:4294967295",
        "not checked",
    )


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


def test_a_misread_of_ours_is_caught(monkeypatch):
    shader = Shader()
    shader.line("/*")
    shader.explicit("Old", 0, 0)
    shader.line("*/")
    shader.write(shader.implicit("New", 0))
    assert set(verdicts(legalize(shader.text)).values()) == {"agrees"}
    misread = legalize(shader.text.replace("/*", "  ").replace("*/", "  "))
    monkeypatch.setattr(misread.code.shader.module, "text", shader.text)
    part = crosscheck(misread, may_run_compiler=False)[-1]
    assert (part.name, part.verdict) == ("calls", "disagrees")
    assert (
        "name Old), LLVM reads a used STORAGE_BUFFER from handlefromimplicitbinding" in part.detail
    )
