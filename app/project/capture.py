"""Plans the pipelines of a capture, so that a `.gfxr` file opens wherever a project does."""

from collections.abc import Sequence
from functools import lru_cache, partial

from ...compiler.checks.ignoring import Ignore
from ...compiler.checks.rules.capture_gaps import check_capture
from ...compiler.errors import InputError
from ...compiler.model.capture.values import Capture
from ...compiler.model.options import Options
from ...compiler.readers.capture.programs import CaptureReader
from ...compiler.readers.capture.read import read_capture
from ..state.watch import Stamp, stamp_of
from .plan import Plan, ProjectPlan


def capture_project(
    path: str, options: Options, ignores: Sequence[Ignore], layout: str | None
) -> ProjectPlan:
    """Replay a capture, and plan each of its pipelines. Their shaders are read when they load."""
    capture = _replayed(path, stamp_of(path))
    reader = CaptureReader(capture, options)
    notes = list(check_capture(capture))
    if not reader.pipelines and not notes:
        raise InputError(
            path,
            "the capture has no pipeline with shaders; record a run that goes as far as a draw or"
            " a dispatch",
        )
    plans = [
        Plan(name, [(path, options)], layout, ignores, read_captured=partial(reader.read, name))
        for name in reader.pipelines
    ]
    return ProjectPlan(path, plans, files=[path], notes=notes, ignores=ignores)


@lru_cache(maxsize=1)
def _replayed(path: str, stamp: Stamp) -> Capture:
    """Replay a capture, or return the cached result if the file's `stamp` has not changed."""
    return read_capture(path)
