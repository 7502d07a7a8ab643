"""Notices when the files of the open modules change on disk, and reads those files again."""

import os
import stat
from collections.abc import Sequence

from ...compiler.errors import InputError
from ...compiler.model.application import Application
from ...compiler.model.options import Options
from ...compiler.readers.file import read_file
from ...compiler.readers.read import read_program
from ...compiler.trace import Trace
from ...compiler.tracing import trace_program
from ..inputs import reopen

Stamp = tuple[int, int] | None


class Watch:
    """Watches the files of one pipeline, and keeps the last version of each that could be read."""

    def __init__(self, traces: Sequence[Trace], application: Application | None = None):
        self._traces = list(traces)
        self._application = application
        # A stage that brings its layout along is part of a sample or a capture, and is no file.
        self._files = [
            set(() if trace.program.application else trace.program.inputs) for trace in traces
        ]
        """The files of each module, with its headers. The last set has the application's files."""
        self._files.append(set(application.files if application else ()))
        self._stamps_read = self._stamps_seen = self._stamps()
        self._stale: set[int] = set()
        """The positions in `_files` of the sets that have changed since they were read."""

    def _stamps(self) -> dict[str, Stamp]:
        return {file: stamp_of(file) for files in self._files for file in files}

    def has_changed(self) -> bool:
        """Return whether a file differs from what was read, and is unchanged since the last call.

        Waiting for one quiet interval avoids reading a file that an editor is still writing.
        """
        now = self._stamps()
        settled, self._stamps_seen = now == self._stamps_seen, now
        if not settled or now == self._stamps_read:
            return False
        changed = {
            file for file, stamp in now.items() if stamp != self._stamps_read.get(file, stamp)
        }
        self._stale |= {index for index, files in enumerate(self._files) if files & changed}
        self._stamps_read = now
        return bool(changed)

    def reread(self, options: Sequence[Options] = ()) -> list[Trace]:
        """Return every module, reading again those whose files or options changed.

        Raises `InputError`.
        """
        wanted = options or [trace.program.options for trace in self._traces]
        for stage, (old, stage_options) in enumerate(zip(self._traces, wanted, strict=True)):
            if stage in self._stale:
                self._traces[stage] = self._read_again(stage, stage_options)
                self._stale.discard(stage)
            elif stage_options != old.program.options:
                self._traces[stage] = reopen(old, stage_options)
        return list(self._traces)

    def reread_application(self) -> Application | None:
        """Return the application's layout, read again if its files changed. Raises `InputError`."""
        index = len(self._traces)
        if self._application and index in self._stale:
            from ...compiler.readers.application.read import read_application

            options = self._traces[0].program.options
            self._application = read_application(self._application.name, options)
            self._watch(index, set(self._application.files))
            self._stale.discard(index)
        return self._application

    def _read_again(self, stage: int, options: Options) -> Trace:
        old = self._traces[stage]
        try:
            new = trace_program(read_program(read_file(old.file), options))
        except InputError as error:
            # The error may be in a newly included header.
            self._watch(stage, {*self._files[stage], error.file})
            raise
        if _has_functions(old) and not _has_functions(new):
            raise InputError(old.file, "its functions are gone; is the file half written?")
        self._watch(stage, set(new.program.inputs))
        return new

    def _watch(self, index: int, files: set[str]) -> None:
        self._files[index] = files
        self._stamps_read = self._stamps() | self._stamps_read


def stamp_of(file: str) -> Stamp:
    """Return a regular file's modification time and size, or None for anything else."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_mtime_ns, status.st_size) if stat.S_ISREG(status.st_mode) else None


def _has_functions(trace: Trace) -> bool:
    return trace.code is None or bool(trace.code.history.module.functions)
