"""Notices when the files behind open modules change, and reads them again."""

import os
from collections.abc import Sequence

from ...compiler.compilers import trace_program
from ...compiler.errors import InputError
from ...compiler.readers.file import read_file
from ...compiler.readers.read import read_program
from ...compiler.trace import Trace


class Watch:
    def __init__(self, traces: Sequence[Trace]):
        self._traces = list(traces)
        self._read = self._seen = self._stamps()
        self._stale: set[int] = set()

    def _stamps(self) -> list[tuple[int, int] | None]:
        return [_stamp(trace.file) for trace in self._traces]

    def has_changed(self) -> bool:
        """Whether a file differs from what was read, and has held still since the last look."""
        now = self._stamps()
        settled, self._seen = now == self._seen, now
        if not settled or now == self._read:
            return False
        self._stale |= {at for at, stamp in enumerate(now) if stamp != self._read[at]}
        self._read = now
        return True

    def reread(self) -> list[Trace]:
        """All the modules, the changed ones anew. Raises `InputError`."""
        for at in sorted(self._stale):
            old = self._traces[at]
            new = trace_program(read_program(read_file(old.file), old.program.options))
            if _has_functions(old) and not _has_functions(new):
                raise InputError(old.file, "its functions are gone; is the file half written?")
            self._traces[at] = new
            self._stale.discard(at)
        return list(self._traces)


def _stamp(file: str) -> tuple[int, int] | None:
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_mtime_ns, status.st_size) if os.path.isfile(file) else None


def _has_functions(trace: Trace) -> bool:
    return trace.code is None or bool(trace.code.history.module.functions)
