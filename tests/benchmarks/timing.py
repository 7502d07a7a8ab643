"""Times whole commands, and prints the rows of the benchmark's table."""

import os
import subprocess
import sys
import time
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("bindscope"))
IS_BUSY = bool(os.environ.get("BINDSCOPE_BENCH_BUSY"))
"""On a busy machine commands are timed by their CPU time, and run at most three times."""


def measure(command):
    """Run a command, and return its seconds and its peak memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    seconds = usage.ru_utime + usage.ru_stime if IS_BUSY else time.perf_counter() - started
    return seconds, usage.ru_maxrss / 1000


def in_turns(commands, rounds):
    """Return each command's best run. The commands take turns, so that noise hits them alike."""
    rounds = min(rounds, 3) if IS_BUSY else rounds
    runs = [{name: measure(command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: min(run[name] for run in runs) for name in commands}


def row(work, ours, beside, theirs, target, unit="ms"):
    scale, ratio = 1000 if unit == "ms" else 1, ours / theirs
    cells = (
        work,
        f"{ours * scale:,.0f} {unit}",
        beside,
        f"{theirs * scale:,.0f} {unit}",
        f"{ratio:.2f}x",
        f"{target}x",
    )
    print(
        "| " + " | ".join([*cells, "met" if ratio <= target else "**missed**"]) + " |", flush=True
    )


def skipped(work, needs):
    print(f"| {work} | | | | | | **skipped**: needs {needs} |", flush=True)
