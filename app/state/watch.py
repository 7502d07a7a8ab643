"""Notices when the files behind open modules change, and reads them again."""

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
    def __init__(self, traces: Sequence[Trace], application: Application | None = None):
        self._traces = list(traces)
        self._application = application
        self._files = [set(trace.program.inputs) for trace in traces]
        """For each module, its file and its headers; and last, the application's."""
        self._files.append(set(application.files if application else ()))
        self._read = self._seen = self._stamps()
        self._stale: set[int] = set()

    def _stamps(self) -> dict[str, Stamp]:
        return {file: stamp_of(file) for files in self._files for file in files}

    def has_changed(self) -> bool:
        """Whether a file differs from what was read, and has held still since the last look."""
        now = self._stamps()
        settled, self._seen = now == self._seen, now
        if not settled or now == self._read:
            return False
        changed = {file for file, stamp in now.items() if stamp != self._read.get(file, stamp)}
        self._stale |= {at for at, files in enumerate(self._files) if files & changed}
        self._read = now
        return bool(changed)

    def reread(self, options: Sequence[Options] = ()) -> list[Trace]:
        """All the modules: anew if they changed, or if their options did. Raises `InputError`."""
        wanted = options or [trace.program.options for trace in self._traces]
        for at, (old, own) in enumerate(zip(self._traces, wanted, strict=True)):
            if at in self._stale:
                self._traces[at] = self._read_again(at, own)
                self._stale.discard(at)
            elif own != old.program.options:
                self._traces[at] = reopen(old, own)
        return list(self._traces)

    def reread_application(self) -> Application | None:
        """Raises `InputError`."""
        at = len(self._traces)
        if self._application and at in self._stale:
            from ...compiler.readers.application.read import read_application

            options = self._traces[0].program.options
            self._application = read_application(self._application.name, options)
            self._watch(at, set(self._application.files))
            self._stale.discard(at)
        return self._application

    def _read_again(self, at: int, options: Options) -> Trace:
        old = self._traces[at]
        try:
            new = trace_program(read_program(read_file(old.file), options))
        except InputError as error:
            self._watch(at, {*self._files[at], error.file})  # It may be a header that is new.
            raise
        if _has_functions(old) and not _has_functions(new):
            raise InputError(old.file, "its functions are gone; is the file half written?")
        self._watch(at, set(new.program.inputs))
        return new

    def _watch(self, at: int, files: set[str]) -> None:
        self._files[at] = files
        self._read = self._stamps() | self._read


def stamp_of(file: str) -> Stamp:
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_mtime_ns, status.st_size) if stat.S_ISREG(status.st_mode) else None


def _has_functions(trace: Trace) -> bool:
    return trace.code is None or bool(trace.code.history.module.functions)
