"""Times `check` on real engines and on large projects. See docs/performance.md.

BINDSCOPE_BENCH_ENGINES lists files with an engine's dxc commands, separated as in PATH.
BINDSCOPE_BENCH_SHADER is one real shader with its flags, and BINDSCOPE_BENCH_MACROS names six
macros that it tests.
"""

import os
import shlex
import shutil
import sys
import tempfile
from itertools import product
from pathlib import Path
from statistics import median

from timing import COMMAND, in_turns, row, skipped

from terminal import Terminal

SAVES = 5


def check(*words):
    """Return a command that runs `check`, and succeeds even if there are findings."""
    return ["sh", "-c", '"$@" 2>/dev/null; [ $? -le 1 ]', "sh", COMMAND, "check", *map(str, words)]


def engines(folder):
    lists = list(filter(None, os.environ.get("BINDSCOPE_BENCH_ENGINES", "").split(os.pathsep)))
    dxc = shutil.which(os.environ.get("BINDSCOPE_DXC") or "dxc")
    if not (lists and dxc):
        return skipped("`check`, an engine", "dxc, and its commands in `BINDSCOPE_BENCH_ENGINES`")
    for commands in map(Path, lists):
        script = f'dxc() {{ {shlex.quote(dxc)} "$@" >/dev/null 2>&1; }}; set -e; . "$0"'
        best = in_turns(
            {
                "every core": check("--commands", commands),
                "one job": check("--commands", commands, "--jobs", 1),
                "dxc": ["sh", "-c", script, str(commands.absolute())],
            },
            1,
        )
        for jobs in ("every core", "one job"):
            work = f"`check`, {commands.stem}, {jobs}"
            row(work, best[jobs][0], "dxc compiling it", best["dxc"][0], 0.2)


def write_colliding_project(folder, count):
    """Write shaders that all include one header, whose b0 and t0 collide under -spirv."""
    folder.mkdir(parents=True)
    (folder / "view.hlsli").write_text(
        "cbuffer View : register(b0) { float4 scale; };\nBuffer<float4> Table : register(t0);\n"
    )
    for number in range(count):
        (folder / f"pass{number}.hlsl").write_text(
            f'#include "view.hlsli"\nRWBuffer<float4> Target : register(u{2 + number % 5});\n'
            "[numthreads(1, 1, 1)] void main() { Target[0] = Table[0] * scale; }\n"
        )
    return folder


def growth(folder):
    small, large = (write_colliding_project(folder / str(count), count) for count in (200, 2000))
    for flags in ([], ["--patch"]):
        commands = {project: check(project, "-spirv", *flags) for project in (small, large)}
        best, work = in_turns(commands, 1), f"`{' '.join(['check', *flags])}`, 2,000 shaders"
        row(f"{work}, time", best[large][0], "200 shaders", best[small][0], 11)
        row(f"{work}, memory", best[large][1], "200 shaders", best[small][1], 11, "MB")


def permutations(folder):
    work = "`check`, 64 permutations"
    shader = shlex.split(os.environ.get("BINDSCOPE_BENCH_SHADER", ""))
    macros = os.environ.get("BINDSCOPE_BENCH_MACROS", "").split()
    if not shader or len(macros) != 6:
        return skipped(work, "`BINDSCOPE_BENCH_SHADER`, and six `BINDSCOPE_BENCH_MACROS`")
    commands = {
        chosen: check(*shader, *filter(None, chosen))
        for chosen in product(*(("", f"-D{macro}") for macro in macros))
    }
    together = check(*shader, *(f"--permute={macro}" for macro in macros))
    best = in_turns({**commands, "together": together}, 1)
    row(work, best["together"][0], "64 runs", sum(best[chosen][0] for chosen in commands), 0.25)


def saving_a_header(folder):
    """Time a save of a header that a copy of the shader includes, up to the frame that says so."""
    work = "From saving an engine's header to the new frame"
    if not (words := shlex.split(os.environ.get("BINDSCOPE_BENCH_SHADER", ""))):
        return skipped(work, "a shader and its flags in `BINDSCOPE_BENCH_SHADER`")
    original, *flags = words
    shutil.copytree(Path(original).parent, folder)
    shader = folder / Path(original).name
    header = folder / shader.read_text().partition('#include "')[2].partition('"')[0]
    environment = os.environ | {"XDG_DATA_HOME": str(folder), "BINDSCOPE_DXC": ""}
    text, starts, saves = header.read_bytes(), [], []
    for number in range(SAVES):
        with Terminal([COMMAND, str(shader), *flags], environment) as terminal:
            starts.append(terminal.wait_for("as read"))
            terminal.settle(2)
            terminal.press("")
            header.write_bytes(b"// Saved %d times.\n" % number + text)
            saves.append(terminal.wait_for("Reloaded"))
    row(work, median(saves), "a cold start", median(starts), 0.5)


ROWS = {
    "engines": engines,
    "growth-project": growth,
    "permutations": permutations,
    "saving-header": saving_a_header,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or ROWS:
        with tempfile.TemporaryDirectory() as scratch:
            ROWS[name](Path(scratch, name))
