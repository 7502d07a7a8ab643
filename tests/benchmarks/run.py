"""`make bench`: each piece of work beside its yardstick, in one run. See docs/performance.md."""

import compileall
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from terminal import Terminal

HERE = Path(__file__).resolve().parent
COMMAND = str(Path(sys.executable).with_name("bindscope"))
MINIMAL = [sys.executable, str(HERE / "minimal.py")]
SAMPLE = "sample:heap-counters"
KEYS = 40


def measure(command):
    """Seconds, and peak memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1000


def in_turns(commands, rounds):
    """The commands take turns, so that a busy moment of the machine hits them all alike."""
    runs = [{name: measure(command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: [median(run[name][part] for run in runs) for part in (0, 1)] for name in commands}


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


def headless(llc, files):
    def reference(file):
        return [llc, "-O0", "-stop-before=emit-intrinsics", file, "-o", os.devnull]

    works = {"legalize": 1.5, "layout --json": 2.5, "check": 2.5}
    commands = {
        (work, n): [COMMAND, *work.split(), files[n]] for work in works for n in (10_000, 1_000)
    }
    found = in_turns(commands | {"llc": reference(files[10_000])}, 7)
    for work, target in works.items():
        row(f"`{work}`, 10,000 handles", found[work, 10_000][0], "llc", found["llc"][0], target)
    small = in_turns({"ours": [COMMAND, "layout", SAMPLE], "llc": reference(files[8])}, 31)
    row("`layout`, a sample", small["ours"][0], "llc, 8 handles", small["llc"][0], 5)
    shader = str(HERE.parent / "shaders" / "material.ps.hlsl")
    both = in_turns(
        {"hlsl": [COMMAND, "layout", "--outline", shader], "sample": [COMMAND, "layout", SAMPLE]},
        31,
    )
    row("`layout --outline`, a typical shader", both["hlsl"][0], "a sample", both["sample"][0], 2)
    for work in works:
        (seconds, memory), (fewer_seconds, less_memory) = found[work, 10_000], found[work, 1_000]
        row(f"`{work}`, time", seconds, "1,000 handles", fewer_seconds, 11)
        row(f"`{work}`, peak memory", memory, "1,000 handles", less_memory, 11, "MB")


def key_times(file, steps, environment):
    """The median time from key to paint for next, previous and a jump."""
    rng, times = random.Random(0), {"next": [], "previous": [], "jump": []}
    with Terminal([COMMAND, file], environment) as terminal:
        terminal.wait_for("LLVM agrees")

        def timed(name, key, step):
            terminal.press(key)
            times[name].append(terminal.wait_for(f"step {step:,}/"))

        at = 0
        for _ in range(KEYS):
            at = rng.choice([step for step in range(1, steps - 1) if step != at])
            terminal.press(":")
            terminal.wait_for("Jump to")
            terminal.press(str(at))
            timed("jump", "\r", at)
            timed("next", "n", at + 1)
            timed("previous", "p", at)
    return {name: median(own) for name, own in times.items()}


def screen(big, environment):
    import bindscope

    def first_frame(command, words):
        with Terminal(command, environment) as terminal:
            return terminal.wait_for(words)

    frames = [
        (first_frame([COMMAND, SAMPLE], "as read"), first_frame(MINIMAL, "line 47"))
        for _ in range(11)
    ]
    ours, theirs = map(median, zip(*frames, strict=True))
    row("First frame, a sample", ours, "minimal app", theirs, 1.5)
    sample = HERE.parents[1] / "samples" / "spirv" / "heap-counters.ll"
    small = key_times(SAMPLE, len(bindscope.load(sample).steps), environment)
    large = key_times(big, len(bindscope.load(big).steps), environment)
    for key in small:
        row(f"Key to paint, {key}, 10,000 handles", large[key], "a sample", small[key], 2)
    repaints = []
    with Terminal(MINIMAL, environment) as terminal:
        terminal.wait_for("line 47")
        for number in range(1, KEYS + 1):
            terminal.press("n")
            repaints.append(terminal.wait_for(f"step {number} line 47"))
    row("Key to paint, next, a sample", small["next"], "minimal app", median(repaints), 2)


def main():
    llc = shutil.which("llc-22") or sys.exit(
        "the benchmark needs llc-22 (Debian: apt install llvm-22)"
    )
    for folder in ("app", "compiler", "samples", "themes"):
        compileall.compile_dir(HERE.parents[1] / folder, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        files = {size: f"{scratch}/{size}.ll" for size in (8, 1_000, 10_000, "heaps")}
        for size, path in files.items():
            # In another process: a child's peak memory is never reported as less than ours.
            shape = ["10000", "heaps"] if size == "heaps" else [str(size)]
            Path(path).write_bytes(
                subprocess.check_output([sys.executable, HERE / "generate.py", *shape])
            )
        print("| Work | Ours | Beside | Theirs | Ratio | Target | |\n|---|--:|---|--:|--:|--:|---|")
        if "screen" not in sys.argv:
            headless(llc, files)
        if "headless" not in sys.argv:
            screen(files["heaps"], os.environ | {"XDG_DATA_HOME": scratch})


if __name__ == "__main__":
    main()
