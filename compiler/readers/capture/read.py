"""Opens a capture from a path, or from bytes that were already read."""

import io

from ...errors import InputError
from ...model.capture.values import Capture
from ...model.options import Options
from ...model.program import Program
from ...prose import listed
from ..file import InputFile
from .programs import CaptureReader
from .replay import replay


def read_capture(path: str) -> Capture:
    """Stream a capture of any size from its file. Raises `InputError`."""
    try:
        with open(path, "rb") as stream:
            return replay(stream, path)
    except OSError as error:
        raise InputError(path, f"cannot read it: {error.strerror or error}") from None


def read_only_pipeline(file: InputFile, options: Options) -> list[Program]:
    """Return the stages of a capture that has exactly one pipeline, as a sample's capture does."""
    capture = replay(io.BytesIO(file.data), file.name)
    reader = CaptureReader(capture, options)
    if len(reader.pipelines) != 1 or capture.gaps or capture.is_cut_short:
        has = f"the pipelines {listed(reader.pipelines, 3)}" if reader.pipelines else "no pipeline"
        raise InputError(
            file.name,
            f"only a whole capture of one pipeline can be used here, and this has {has}; give it"
            " alone, in a file named *.gfxr, to the screen, `check`, `layout`, `diff` or `emit`",
        )
    programs, errors = reader.read(*reader.pipelines)
    if errors:
        raise errors[0]
    return list(programs)
