"""`bindscope capture` records a Vulkan application, and then checks what it recorded."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from itertools import count
from tempfile import TemporaryDirectory

from ....compiler.errors import FlagError, InputError
from ....compiler.readers.capture.read import read_capture
from ....compiler.readers.read import CAPTURE_SUFFIX
from ....compiler.tools.recorder import LAYER, RecordedRun, is_layer_missing, record
from .. import output
from ..flags import add_theme, ignores_of
from ..screen import open_screen
from ..signals import on_termination
from . import check, explore

EXAMPLES = (
    "capture -- ./app --level 3",
    "capture -o crash.gfxr --force -- cargo run",
    "capture --format json -- python render.py",
)
_INSTALL = (
    "install the Vulkan SDK and run its setup-env, or the package gfxreconstruct, or name the"
    " folder of VkLayer_gfxreconstruct.json in VK_ADD_LAYER_PATH"
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("command", nargs="+", metavar="PROGRAM", help="after --, the program and its arguments")
    add("-o", dest="output", metavar="FILE", help="the capture (default: PROGRAM.gfxr, numbered)")
    add("--force", action="store_true", help="replace FILE if it exists")
    help = "print the findings in this form, and do not open the screen"
    add("--format", choices=("text", "json", "sarif"), help=help)
    add("--strict", action="store_true", help="exit 1 on a warning too")
    add("--ignore", action="append", default=[], metavar="CODE", help="as for `check`")
    add_theme(parser)
    parser.set_defaults(patch=False, jobs=None, notes=False)  # `check.run` reads these.


def run(arguments: Namespace) -> int:
    ignores_of(arguments)  # A mistake in a flag is reported before the program runs.
    program = arguments.command[0]
    path = _destination(program, arguments.output, arguments.force)
    if is_layer_missing():
        raise FlagError("capture", f"Vulkan's loader does not find {LAYER}; {_INSTALL}")
    try:
        with TemporaryDirectory(".recording", ".", os.path.dirname(path) or os.curdir) as folder:
            recording = _record(arguments, folder)
            path, *others = _keep(recording, program, path, arguments.force)
    except OSError as error:
        raise InputError(path, f"cannot write it: {error.strerror}") from None
    output.complain(f"bindscope: {program} {recording.ending}; its capture is {path}")
    for other in others:
        output.complain(f"bindscope: another process or Vulkan instance was recorded in {other}")
    arguments.files = [path]
    if output.is_terminal() and not arguments.format:
        return open_screen(arguments, explore.start(arguments))
    return check.run(arguments)


def _destination(program: str, given: str | None, may_replace: bool) -> str:
    """Return the path for the capture, or raise if the path that -o gives cannot be used."""
    if given is None:
        stem = os.path.splitext(os.path.basename(program))[0] or "capture"
        return stem + CAPTURE_SUFFIX if may_replace else next(_free_names(stem + CAPTURE_SUFFIX))
    if not given.lower().endswith(CAPTURE_SUFFIX):
        raise FlagError("-o", f"the name of a capture must end in {CAPTURE_SUFFIX}")
    if os.path.isdir(given):
        raise InputError(given, "cannot write it: it is a folder")
    if os.path.lexists(given) and not may_replace:
        raise InputError(given, "it exists already; choose another name, or pass --force")
    return given


def _free_names(path: str) -> Iterator[str]:
    """Yield `path`, and then `path` with -2, -3 and so on, leaving out the files that exist."""
    stem, suffix = os.path.splitext(path)
    for number in count(1):
        name = path if number == 1 else f"{stem}-{number}{suffix}"
        if not os.path.lexists(name):
            yield name


def _record(arguments: Namespace, folder: str) -> RecordedRun:
    """Run the user's program and record its Vulkan calls in `folder`.

    A termination signal, as from `timeout`, ends the program and keeps what was recorded.
    """

    def interrupt(status: int) -> None:
        raise KeyboardInterrupt

    keeps_stdout_clean = arguments.format in ("json", "sarif")
    try:
        with on_termination(interrupt):
            return record(arguments.command, folder, sys.stderr if keeps_stdout_clean else None)
    except OSError as error:
        raise FlagError(arguments.command[0], f"cannot run it: {error.strerror}") from None


def _keep(recording: RecordedRun, program: str, path: str, may_replace: bool) -> Sequence[str]:
    """Move the recorded files to their final paths, and return the paths, the main one first."""
    files = [file for file in recording.files if os.path.getsize(file)]
    if not files:
        raise FlagError(
            "capture",
            f"{program} {recording.ending}, and nothing was recorded. Check that it uses Vulkan"
            " (many engines need a flag, such as --rendering-driver vulkan or WGPU_BACKEND=vulkan),"
            " that it starts no copy of itself in a sandbox or a running launcher, and that"
            " VK_LOADER_LAYERS_DISABLE is not set. VK_LOADER_DEBUG=layer shows what is loaded",
        )
    if len(files) > 1:  # Many programs open an instance only to look at the devices.
        files = list(filter(_has_shaders, files)) or files[:1]
    kept: list[str] = []
    for file in files:
        kept.append(path if may_replace and not kept else next(_free_names(path)))
        os.replace(file, kept[-1])
    return kept


def _has_shaders(file: str) -> bool:
    try:
        capture = read_capture(file)
    except InputError:
        return False
    return bool(capture.pipelines or capture.untaken_modules or capture.gaps)
