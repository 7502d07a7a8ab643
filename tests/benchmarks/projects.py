"""Times `check` on whole folders, and the reload after a save. See docs/performance.md."""

import os
import shutil
from pathlib import Path
from statistics import median

from shaders import write_project
from timing import COMMAND, in_turns, row, skipped

from terminal import Terminal

BINARIES = 350
SAVES = 11


def shell(script, *arguments):
    return ["sh", "-c", script, "sh", *map(str, arguments)]


def binaries(folder):
    work = f"`check`, {BINARIES} SPIR-V binaries"
    source, cross = os.environ.get("BINDSCOPE_BENCH_SPIRV"), shutil.which("spirv-cross")
    files = sorted(Path(source).rglob("*.spv"))[:BINARIES] if source else []
    if len(files) < BINARIES:
        return skipped(work, f"a folder of {BINARIES} or more in `BINDSCOPE_BENCH_SPIRV`")
    if not cross:
        return skipped(work, "spirv-cross")
    copies = [folder / file.relative_to(source) for file in files]
    for file, copy in zip(files, copies, strict=True):
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    # Real binaries may have findings, or an extension that spirv-cross does not know.
    ours = shell('"$@" 2>/dev/null; [ $? -le 1 ]', COMMAND, "check", folder)
    theirs = shell('for file; do spirv-cross "$file" --reflect 2>/dev/null; done; true', *copies)
    best = in_turns({"ours": ours, "theirs": theirs}, 11)
    row(work, best["ours"][0], "`spirv-cross --reflect` on each", best["theirs"][0], 0.7)


def saving(folder):
    """Time a save that moves a resource, up to the frame that reports the move."""
    shader = write_project(folder, shaders=1)[0]
    command = [COMMAND, str(shader), "--compiler", "dxc"]
    environment = os.environ | {"XDG_DATA_HOME": str(folder), "BINDSCOPE_DXC": ""}
    text, starts, saves = shader.read_text(), [], []
    for number in range(SAVES):
        shader.write_text(text)
        with Terminal(command, environment) as terminal:
            starts.append(terminal.wait_for("as read"))
            # Spread over the watcher's period, after what the start has set going is over.
            terminal.settle(1 + number * 0.01)
            terminal.press("")
            shader.write_text(text.replace("Source : register(t0)", "Source : register(t9)"))
            saves.append(terminal.wait_for("Reloaded: 1 change"))
    row("From saving HLSL to the new frame", median(saves), "a cold start", median(starts), 0.5)
