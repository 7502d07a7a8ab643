"""Reloads the open modules when their files change on disk."""

from textual.worker import Worker

from ....compiler.errors import InputError
from ....compiler.prose import counted, sentences
from ...garbage import while_loading
from ...state.watch import Watch
from ...state.workspace import Workspace
from ..widgets.bar import Notice
from .state import ExplorerState

WATCH_SECONDS = 0.05
"""The time between two checks of the files. A file is read after one interval without a change."""


class Reloader:
    def __init__(self, state: ExplorerState, notice: Notice):
        self._state = state
        self._session = state.session
        self._notice = notice
        workspace = state.session.workspace
        self._watch = Watch(workspace.as_read.traces, workspace.application)
        self._worker: Worker[None] | None = None

    def poll(self) -> None:
        """Start a reload if a file changed, unless the reload would show a hidden answer."""
        is_idle = self._worker is None or self._worker.is_finished
        if is_idle and not self._session.horizons and self._watch.has_changed():
            self._worker = self._notice.run_worker(self._reload, thread=True)

    @while_loading()
    def _reload(self) -> None:
        shown = self._session.workspace
        options = [trace.program.options for trace in shown.as_read.traces]
        try:
            workspace = shown.reloaded(
                self._watch.reread(options), self._watch.reread_application()
            )
        except InputError as error:
            self._notice.call_later(self._failed, error)
        else:
            self._notice.call_later(self._show, workspace)

    def _show(self, workspace: Workspace) -> None:
        had_edits, self._state.stale = self._session.workspace.edits, False
        self._session.replace(workspace)
        changes = sum(map(len, workspace.differences))
        message = sentences(
            f"Reloaded: {counted(changes, 'change')} to the layout; 0 shows them."
            if changes
            else "Reloaded: the layout is the same.",
            had_edits and "u brings your edits back.",
        )
        self._notice.say(message, "ok")

    def _failed(self, error: InputError) -> None:
        self._state.stale = True
        self._notice.say(f"Still showing the last good version. {error}", "error")
