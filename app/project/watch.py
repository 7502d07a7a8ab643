"""Notices when a file of a project changes."""

from collections.abc import Iterable

from ..state.watch import Stamp, stamp_of
from .load import LoadedProject


class ProjectWatch:
    def __init__(self) -> None:
        self._read: dict[str, Stamp] = {}
        self._seen: dict[str, Stamp] = {}

    def start_reading(self) -> None:
        """What is saved from now on is a change, even if it is saved while the reading lasts."""
        self._read = self._stamps(self._read)

    def add(self, files: Iterable[str]) -> None:
        self._read = self._stamps(files) | self._read

    def has_changed(self) -> bool:
        """Whether a file differs from what was read, and has held still since the last look."""
        before, self._seen = self._seen, self._stamps(self._read)
        return before == self._seen != self._read

    def _stamps(self, files: Iterable[str]) -> dict[str, Stamp]:
        return {file: stamp_of(file) for file in files}


def inputs_of(project: LoadedProject) -> set[str]:
    """The shaders, their headers and the layouts, be they readable or not."""
    applications = (own.pipeline.application for own in project.readings)
    return {
        *(file for own in project.readings for file in own.files),
        *(file for trace in project.traces for file in trace.program.inputs),
        *(file for own in applications if own for file in own.files),
        *(error.file for error in project.errors),
    }
