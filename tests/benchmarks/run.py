"""`make bench` runs this script, which times each piece of work beside its yardstick.

python tests/benchmarks/run.py [NAME ...]

Each name selects the rows of one benchmark, and `--help` lists the names. See docs/performance.md.
"""

import argparse
import compileall
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import captures
import engines
import projects
from shapes import SHAPES
from timing import COMMAND, in_turns, row, skipped

import bindscope

from terminal import Terminal

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
MINIMAL = [sys.executable, str(HERE / "minimal.py")]
SAMPLE = "sample:heap-counters"
LLC = shutil.which("llc-22")
NEEDS_LLC = "llc-22 (Debian: apt install llvm-22)"
KEYS = 40
FIRST_KEYS = 6
DOWN = "\x1b[B"


def written(scratch, script, *arguments):
    """Generate a module in another process, as our peak memory would count for our children."""
    path = Path(scratch, "-".join(map(str, arguments)) + ".ll")
    path.write_bytes(subprocess.check_output([sys.executable, HERE / script, *map(str, arguments)]))
    return str(path)


def llc(file):
    return [LLC, "-O0", "-stop-before=emit-intrinsics", file, "-o", os.devnull]


def large_module(work, target, scratch):
    title = f"`{work}`, 10,000 handles"
    if not LLC:
        return skipped(title, NEEDS_LLC)
    file = written(scratch, "generate.py", 10_000)
    best = in_turns({"ours": [COMMAND, *work.split(), file], "llc": llc(file)}, 15)
    row(title, best["ours"][0], "llc", best["llc"][0], target)


def small_inputs(scratch):
    if not LLC:
        return skipped("`layout`, a sample", NEEDS_LLC)
    turns = {
        "sample": [COMMAND, "layout", SAMPLE],
        "llc": llc(written(scratch, "generate.py", 8)),
        "hlsl": [COMMAND, "layout", "--outline", HERE.parent / "shaders" / "material.ps.hlsl"],
    }
    best = in_turns(turns, 31)
    row("`layout`, a sample", best["sample"][0], "llc, 8 handles", best["llc"][0], 5)
    row("`layout --outline`, a typical shader", best["hlsl"][0], "a sample", best["sample"][0], 2)


def growth(work, shape, scratch):
    """Compare the time and the memory for 10,000 handles with those for 1,000."""
    commands = {}
    for size in (10_000, 1_000):
        how = ("shapes.py", shape, size) if shape else ("generate.py", size, "heaps")
        commands[size] = [COMMAND, *work.split(), written(scratch, *how)]
    best, title = in_turns(commands, 3), f"`{work}`, {shape or '10,000 handles'}"
    (seconds, memory), (fewer_seconds, less_memory) = best[10_000], best[1_000]
    row(f"{title}, time", seconds, "1,000 handles", fewer_seconds, 11)
    row(f"{title}, memory", memory, "1,000 handles", less_memory, 11, "MB")


def key_times(file, steps, environment):
    """Return the median time from key to paint for next, previous and a jump."""
    rng, times = random.Random(0), {"next": [], "previous": [], "jump": []}
    with Terminal([COMMAND, file], environment) as terminal:
        terminal.wait_for("LLVM agrees")

        def timed(name, key, step):
            terminal.press(key)
            times[name].append(terminal.wait_for(f"step {step:,}/"))

        current = 0
        for _ in range(KEYS):
            current = rng.choice([step for step in range(1, steps - 1) if step != current])
            terminal.press(":")
            terminal.wait_for("Jump to")
            terminal.press(str(current))
            timed("jump", "\r", current)
            timed("next", "n", current + 1)
            timed("previous", "p", current)
    return {name: median(samples) for name, samples in times.items()}


def first_frame(scratch):
    def seconds(command, words):
        with Terminal(command, os.environ | {"XDG_DATA_HOME": scratch}) as terminal:
            return terminal.wait_for(words)

    frames = [
        (seconds([COMMAND, SAMPLE], "as read"), seconds(MINIMAL, "line 47")) for _ in range(41)
    ]
    ours, theirs = map(median, zip(*frames, strict=True))
    row("First frame, a sample", ours, "minimal app", theirs, 1.5)


def keys(scratch):
    big = written(scratch, "generate.py", 10_000, "heaps")
    environment = os.environ | {"XDG_DATA_HOME": scratch}
    sample = ROOT / "samples" / "spirv" / "heap-counters.ll"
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


def lookup_key_times(arguments, environment):
    """Open a shader, and time its first steps and the first rows of its Heap pane.

    Each is shown for the first time, so that no cache hides what it costs.
    """
    times = {"next": [], "down in Heap": []}
    with Terminal([COMMAND, *arguments], environment) as terminal:
        terminal.wait_for("as read")
        terminal.settle(2)  # The checks and the import of networkx follow the first frame.
        for step in range(1, FIRST_KEYS + 1):
            terminal.press("n")
            times["next"].append(terminal.wait_for(f"step {step}/"))
        terminal.press("3")
        terminal.wait_for("┏ Heap")
        for _ in range(FIRST_KEYS):
            terminal.press(DOWN)
            times["down in Heap"].append(terminal.wait_for("┏ Heap"))
    return times


def engine_keys(scratch):
    if not (shader := shlex.split(os.environ.get("BINDSCOPE_BENCH_SHADER", ""))):
        needs = "a bindless shader and its flags in `BINDSCOPE_BENCH_SHADER`"
        return skipped("Key to paint, an engine's shader", needs)
    environment = os.environ | {"XDG_DATA_HOME": scratch, "BINDSCOPE_DXC": ""}
    rounds = [
        [lookup_key_times(arguments, environment) for arguments in (shader, ["sample:engine"])]
        for _ in range(7)
    ]
    for key in rounds[0][0]:
        large, small = (
            median(seconds for times in side for seconds in times[key])
            for side in zip(*rounds, strict=True)
        )
        row(f"Key to paint, {key}, an engine's shader", large, "a sample", small, 2)


def in_folder(name, rows, scratch):
    rows(Path(scratch, name))


WORKS = {"legalize": "legalize", "layout": "layout --json", "check": "check", "graph": "graph"}
BENCHMARKS = {
    "captures": captures.rows,
    **{
        name: partial(large_module, WORKS[name], target)
        for name, target in (("legalize", 1.5), ("layout", 2.5), ("check", 2.5))
    },
    "small": small_inputs,
    **{f"growth-{name}": partial(growth, work, None) for name, work in WORKS.items()},
    **{
        f"growth-{work}-{shape}": partial(growth, work, shape)
        for shape in SHAPES
        for work in ("check", "graph")
    },
    "binaries": lambda scratch: projects.binaries(Path(scratch, "binaries")),
    **{name: partial(in_folder, name, rows) for name, rows in engines.ROWS.items()},
    "saving": lambda scratch: projects.saving(Path(scratch, "saving")),
    "first-frame": first_frame,
    "keys": keys,
    "engine-keys": engine_keys,
}


def main():
    parser = argparse.ArgumentParser(description="Time bindscope beside its yardsticks.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"among {', '.join(BENCHMARKS)}")
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]}; choose among {', '.join(BENCHMARKS)}")
    for folder in ("app", "compiler", "samples", "themes"):
        compileall.compile_dir(ROOT / folder, quiet=1)
    compileall.compile_dir(ROOT, maxlevels=0, quiet=1)
    print("| Work | Ours | Beside | Theirs | Ratio | Target | |\n|---|--:|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in dict.fromkeys(names):
            BENCHMARKS[name](scratch)


if __name__ == "__main__":
    main()
