"""Runs a compiler under caps on time and memory, and leaves no process behind."""

import atexit
import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, NamedTuple

from .. import limits

_running: dict[subprocess.Popen[bytes], int] = {}
"""The running children, each with the id of the thread that waits for it."""
WINDOWS_CRASH = 0x80000000
"""On Windows, an exit status from this value up is a crash. Elsewhere a crash is negative."""


class Failed(Exception):
    """A child process gave no answer. The message says why, and follows the program's name."""

    def __init__(self, message: str, output: str = ""):
        super().__init__(message)
        self.output = output


class NoLlvm(Failed):
    """llvmlite is not installed, because it has no build for this platform."""

    def __init__(self) -> None:
        super().__init__("is missing, since llvmlite is not installed (Intel Macs have none)")


class ProcessResult(NamedTuple):
    status: int
    output: bytes
    messages: str


def run_capped(command: Sequence[str], data: bytes = b"") -> ProcessResult:
    """Run a command with `data` as input. Raise `Failed` if it cannot start, hangs or crashes."""
    pipe = subprocess.PIPE
    try:
        child = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
    except OSError as error:
        raise Failed(f"could not be started: {error.strerror}") from None
    _running[child] = threading.get_ident()
    with child:
        try:
            _cap(child.pid)
            output, error_output = child.communicate(data, limits.CHILD_SECONDS)
        except subprocess.TimeoutExpired:
            raise Failed(f"did not finish in {limits.CHILD_SECONDS} s") from None
        finally:
            _kill(child)
            del _running[child]
    messages = error_output.decode(errors="replace").replace("\r\n", "\n")
    if not 0 <= child.returncode < WINDOWS_CRASH:
        if "out of memory" in messages or "bad_alloc" in messages:
            raise Failed(f"ran past {limits.CHILD_BYTES // limits.MIB} MiB of memory", messages)
        complaints = [
            line for line in messages.splitlines() if "ERROR" in line or "Assertion" in line
        ]
        cause = (
            complaints[0].rpartition("): ")[2][:200]
            if complaints
            else _crash_cause(child.returncode)
        )
        raise Failed(f"crashed: {cause}", messages)
    return ProcessResult(child.returncode, output, messages)


def run_backend(command: Sequence[str], ir: str) -> bytes:
    """Give IR to one of LLVM's programs, and return its output. Raise `Failed` on an error."""
    status, output, messages = run_capped(command, ir.encode())
    if status:
        errors = re.findall(r"(?i)error: (.*)", messages)
        reason = errors[0][:160] if errors else "no reason given"
        raise Failed(f"cannot compile it: {reason}", messages)
    return output


def _crash_cause(status: int) -> str | None:
    return signal.strsignal(-status) if status < 0 else f"exception {status:#x}"


def ask_llvm(task: str, *arguments: str) -> Any:
    """Have llvmlite do one of the tasks in child.py."""
    if find_spec("llvmlite") is None:
        raise NoLlvm
    command = [sys.executable, "-P", "-m", f"{__package__}.child"]
    status, output, messages = run_capped(command, json.dumps([task, *arguments]).encode())
    if status:
        last_line = messages.strip().rpartition("\n")[2]
        raise Failed(f"stopped: {last_line[:200]}", messages)
    return json.loads(output)


@atexit.register
def stop_children(thread: int | None = None) -> None:
    """Kill the children that `thread` waits for, or all children if it is None."""
    for child, waiter in list(_running.items()):
        if thread in (None, waiter):
            _kill(child)


def _kill(child: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            child.kill()
        else:
            os.killpg(child.pid, signal.SIGKILL)


def _cap(pid: int) -> None:
    """Limit a child's memory and processor time. The second limit also ends an orphaned child."""
    if sys.platform != "linux":
        return
    import resource  # Windows has no such module.

    caps = {
        resource.RLIMIT_AS: limits.CHILD_BYTES,
        resource.RLIMIT_CPU: limits.CHILD_SECONDS + 1,
        resource.RLIMIT_CORE: 0,
    }
    for kind, cap in caps.items():
        with contextlib.suppress(OSError, ValueError):
            resource.prlimit(pid, kind, (cap, cap))
    with contextlib.suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, pid, 10)
