"""Runs an application under GFXReconstruct's layer, which records its Vulkan calls."""

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import IO, NamedTuple

from .process import WINDOWS_CRASH

LAYER = "VK_LAYER_LUNARG_gfxreconstruct"
_DEFAULTS = {
    "GFXRECON_CAPTURE_FILE_FLUSH": "true",  # Otherwise a crash loses the last calls.
    "GFXRECON_MEMORY_TRACKING_MODE": "assisted",  # The contents of buffers are not needed.
    "GFXRECON_LOG_LEVEL": "error",
}
_LOADERS = {"win32": "vulkan-1.dll", "darwin": "libvulkan.1.dylib"}
_SECONDS_TO_QUIT = 2


class RecordedRun(NamedTuple):
    files: Sequence[str]
    """The largest comes first. There is a file for each process and each Vulkan instance."""
    ending: str
    """How the application ended, as words that can follow its name."""


class _LayerProperties(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char * 256),
        ("versions", ctypes.c_uint32 * 2),
        ("description", ctypes.c_char * 256),
    )


def is_layer_missing() -> bool:
    """Say whether Vulkan's loader lacks the recording layer.

    If no loader is found the answer is False, since the application may bring its own.
    """
    try:
        loader = ctypes.CDLL(_LOADERS.get(sys.platform, "libvulkan.so.1"))
    except OSError:
        return False
    count = ctypes.c_uint32()
    loader.vkEnumerateInstanceLayerProperties(ctypes.byref(count), None)
    layers = (_LayerProperties * count.value)()
    loader.vkEnumerateInstanceLayerProperties(ctypes.byref(count), layers)
    return all(layer.name != LAYER.encode() for layer in layers)


def recording_environment(environment: Mapping[str, str], folder: str) -> dict[str, str]:
    """Return the user's environment with the layer added. The user's layers and settings stay.

    The recorder comes first, so that it sees the application's calls and not another layer's.
    """
    enabled = environment.get("VK_INSTANCE_LAYERS", "").split(os.pathsep)
    return {
        **_DEFAULTS,
        **environment,
        "VK_INSTANCE_LAYERS": os.pathsep.join(dict.fromkeys(filter(None, [LAYER, *enabled]))),
        "GFXRECON_CAPTURE_FILE": os.path.join(os.path.abspath(folder), "capture.gfxr"),
        # Without a time in its name, a second Vulkan instance overwrites the first one's file.
        "GFXRECON_CAPTURE_FILE_TIMESTAMP": "true",
    }


def record(command: Sequence[str], folder: str, output: IO[str] | None = None) -> RecordedRun:
    """Run the command until it ends or the user interrupts it, recording into an empty folder.

    `output` takes the application's standard output. Raises `OSError` if it cannot be started.
    """
    environment = recording_environment(os.environ, folder)
    application = subprocess.Popen(command, env=environment, stdout=output)
    try:
        ending = _ending(application.wait())
    except KeyboardInterrupt:
        ending = "was interrupted"
    finally:
        _stop(application)
    files = [entry.path for entry in os.scandir(folder) if entry.name.endswith(".gfxr")]
    return RecordedRun(sorted(files, key=os.path.getsize, reverse=True), ending)


def _stop(application: subprocess.Popen[bytes]) -> None:
    """Wait for the application to quit, then terminate it, and at last kill it.

    A terminal's Ctrl+C has reached the application too, so it first gets time to quit by itself.
    """
    for insist in (application.terminate, application.kill):
        try:
            application.wait(_SECONDS_TO_QUIT)
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            insist()
    application.wait()


def _ending(status: int) -> str:
    if status < 0:
        return f"was ended by a signal ({signal.strsignal(-status)})"
    if status >= WINDOWS_CRASH:
        return f"crashed with exception {status:#x}"
    return f"exited with status {status}" if status else "exited normally"
