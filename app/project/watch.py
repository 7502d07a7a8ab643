"""Notices when a file of a project changes on disk."""

from collections.abc import Iterable

from ..state.watch import Stamp, stamp_of
from .loaded import LoadedProject


class ProjectWatch:
    """Compares the files of a project with their stamps from the time when they were read."""

    def __init__(self) -> None:
        self._read: dict[str, Stamp] = {}
        self._seen: dict[str, Stamp] = {}

    def start_reading(self) -> None:
        """Stamp the files before a load, so that a save during the load counts as a change."""
        self._read = self._stamps(self._read)

    def add(self, files: Iterable[str]) -> None:
        """Watch more files. A file that is already watched keeps its stamp."""
        self._read = self._stamps(files) | self._read

    def has_changed(self) -> bool:
        """Return whether a file differs from what was read, and is unchanged since the last call.

        Waiting for one quiet interval avoids reading a file that an editor is still writing.
        """
        before, self._seen = self._seen, self._stamps(self._read)
        return self._seen == before and self._seen != self._read

    def _stamps(self, files: Iterable[str]) -> dict[str, Stamp]:
        return {file: stamp_of(file) for file in files}


def inputs_of(project: LoadedProject) -> set[str]:
    """Return the project's shaders, headers and layout files, including the unreadable ones."""
    applications = (loaded.pipeline.application for loaded in project.pipelines)
    return {
        *(file for loaded in project.pipelines for file in loaded.files),
        *(file for trace in project.traces for file in trace.program.inputs),
        *(file for application in applications if application for file in application.files),
        *(error.file for error in project.errors),
    }
