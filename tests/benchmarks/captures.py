"""The benchmark's rows for checking a long capture. See docs/performance.md."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from timing import COMMAND, in_turns, row, skipped

sys.path.append(str(Path(__file__).parents[1]))
import recording  # noqa: E402

DRAWS = 100_000


def recorded(folder, draws):
    """Record the player on the software device. The script is streamed, to keep our memory low."""
    path = folder / f"{draws}.gfxr"
    settings = {
        "VK_INSTANCE_LAYERS": "VK_LAYER_LUNARG_gfxreconstruct",
        "GFXRECON_CAPTURE_FILE": str(path),
        "GFXRECON_CAPTURE_FILE_TIMESTAMP": "false",
        "GFXRECON_LOG_LEVEL": "error",
    }
    with subprocess.Popen(
        ["./player"], cwd=folder, env=os.environ | settings, stdin=subprocess.PIPE, text=True
    ) as player:
        player.stdin.writelines(f"{line}\n" for line in recording.frames(draws))
    return path


def rows(scratch):
    work = f"`check`, a capture of {DRAWS:,} draws"
    convert, glslang = shutil.which("gfxrecon-convert"), shutil.which("glslang")
    if not (convert and glslang and shutil.which("cc")):
        return skipped(work, "gfxreconstruct, glslang, cc, libvulkan-dev and a Vulkan device")
    folder = Path(scratch, "captures")
    folder.mkdir()
    recording.build(folder, glslang)
    capture, longer = recorded(folder, DRAWS), recorded(folder, 10 * DRAWS)
    ours = [COMMAND, "check", capture]
    best = in_turns(
        {"ours": ours, "theirs": [convert, "--output", folder / "calls.json", capture]}, 11
    )
    row(work, best["ours"][0], "`gfxrecon-convert`", best["theirs"][0], 1)
    best = in_turns({"short": ours, "long": [COMMAND, "check", longer]}, 3)
    work, beside = f"`check`, a capture of {10 * DRAWS:,} draws", f"{DRAWS:,} draws"
    row(f"{work}, time", best["long"][0], beside, best["short"][0], 11)
    row(f"{work}, memory", best["long"][1], beside, best["short"][1], 1.5, "MB")
