"""`make bench`: each piece of work beside its yardstick, in one run. See docs/performance.md.

python tests/benchmarks/run.py [commands] [growth] [folders] [screen]
"""

import compileall
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import projects
from shapes import SHAPES
from timing import COMMAND, in_turns, row, skipped

from terminal import Terminal

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
MINIMAL = [sys.executable, str(HERE / "minimal.py")]
SAMPLE = "sample:heap-counters"
RELEASE = "ddda13f"
KEYS = 40


def written(scratch, script, *arguments):
    """In another process: a child's peak memory is never reported as less than ours."""
    path = Path(scratch, "-".join(map(str, arguments)) + ".ll")
    path.write_bytes(subprocess.check_output([sys.executable, HERE / script, *map(str, arguments)]))
    return str(path)


def release(scratch):
    """The command of the release, if the history has it."""
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE], capture_output=True)
    if archive.returncode:
        return None
    package = Path(scratch, "release", "bindscope")
    package.mkdir(parents=True)
    subprocess.run(["tar", "-x", "-C", package], input=archive.stdout, check=True)
    compileall.compile_dir(package, quiet=1)
    return ["env", f"PYTHONPATH={package.parent}", COMMAND]


def commands(scratch):
    if not (llc := shutil.which("llc-22")):
        return skipped("The commands", "llc-22 (Debian: apt install llvm-22)")

    def reference(file):
        return [llc, "-O0", "-stop-before=emit-intrinsics", file, "-o", os.devnull]

    large, works = written(scratch, "generate.py", 10_000), ("layout --json", "check")
    turns = {work: [COMMAND, *work.split(), large] for work in ("legalize", *works)}
    if released := release(scratch):
        turns |= {(RELEASE, work): [*released, *work.split(), large] for work in works}
    found = in_turns(turns | {"llc": reference(large)}, 15)
    row("`legalize`, 10,000 handles", found["legalize"][0], "llc", found["llc"][0], 1.5)
    for work in works:
        title, ours = f"`{work}`, 10,000 handles", found[work][0]
        row(title, ours, "llc", found["llc"][0], 2.5)
        if released:
            row(title, ours, f"the release, {RELEASE}", found[RELEASE, work][0], 0.75)
        else:
            skipped(title, f"the commit {RELEASE}")
    turns = {
        "sample": [COMMAND, "layout", SAMPLE],
        "llc": reference(written(scratch, "generate.py", 8)),
        "hlsl": [COMMAND, "layout", "--outline", HERE.parent / "shaders" / "material.ps.hlsl"],
    }
    found = in_turns(turns, 31)
    row("`layout`, a sample", found["sample"][0], "llc, 8 handles", found["llc"][0], 5)
    row("`layout --outline`, a typical shader", found["hlsl"][0], "a sample", found["sample"][0], 2)


def growth(scratch):
    """Ten times the handles, in time and in memory."""

    def compare(works, shape, make):
        files = {size: make(size) for size in (10_000, 1_000)}
        for work in works:
            found = in_turns({n: [COMMAND, *work.split(), own] for n, own in files.items()}, 3)
            (seconds, memory), (fewer_seconds, less_memory) = found[10_000], found[1_000]
            row(f"`{work}`, {shape}, time", seconds, "1,000 handles", fewer_seconds, 11)
            row(f"`{work}`, {shape}, memory", memory, "1,000 handles", less_memory, 11, "MB")

    works = "legalize", "layout --json", "check", "graph"
    compare(works, "10,000 handles", lambda size: written(scratch, "generate.py", size, "heaps"))
    for shape in SHAPES:
        compare(works[2:], shape, lambda size, own=shape: written(scratch, "shapes.py", own, size))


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


def screen(scratch):
    import bindscope

    big = written(scratch, "generate.py", 10_000, "heaps")
    environment = os.environ | {"XDG_DATA_HOME": scratch}

    def first_frame(command, words):
        with Terminal(command, environment) as terminal:
            return terminal.wait_for(words)

    frames = [
        (first_frame([COMMAND, SAMPLE], "as read"), first_frame(MINIMAL, "line 47"))
        for _ in range(41)
    ]
    ours, theirs = map(median, zip(*frames, strict=True))
    row("First frame, a sample", ours, "minimal app", theirs, 1.5)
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


def main():
    parts = {"commands": commands, "growth": growth, "folders": projects.rows, "screen": screen}
    for folder in ("app", "compiler", "samples", "themes"):
        compileall.compile_dir(ROOT / folder, quiet=1)
    compileall.compile_dir(ROOT, maxlevels=0, quiet=1)
    print("| Work | Ours | Beside | Theirs | Ratio | Target | |\n|---|--:|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](scratch)


if __name__ == "__main__":
    main()
