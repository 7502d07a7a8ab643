"""Performs the actions that write files, and warns before quitting with unsaved edits."""

import os
import re
from collections.abc import Callable
from typing import Any

from textual.app import App

from ....compiler.errors import InputError
from ....compiler.prose import sentences
from ....compiler.trace import Trace
from ...inputs import SAMPLE
from ...state.edited_files import EditedFile, edited_files
from ...state.saving import save
from ...state.workspace import Workspace
from ..actions import Handlers
from ..screens.dialogs import Prompt
from ..services import AppServices
from ..widgets.bar import Notice
from .state import ExplorerState


def _can_be_saved(trace: Trace) -> bool:
    return trace.code is not None or trace.program.can_be_patched


class Saver:
    def __init__(self, state: ExplorerState, services: AppServices, notice: Notice):
        self._state = state
        self._session = state.session
        self._services = services
        self._notice = notice
        self._saved: set[Trace | EditedFile] = set()
        self._warned_of: Workspace | None = None
        """The workspace whose unsaved edits the user has been told of. A second q then quits."""

    def actions(self) -> Handlers:
        return {"save": self._save, "picture": self._save_picture, "leave": self._leave}

    def _unsaved(self) -> list[Trace]:
        edited = (trace for trace in self._session.whole.traces if trace.program.is_edited)
        return [trace for trace in edited if _can_be_saved(trace) and trace not in self._saved]

    def _unsaved_files(self) -> list[EditedFile]:
        return [file for file in edited_files(self._session.whole) if file not in self._saved]

    def _save_file(self, file: EditedFile) -> None:
        def saved() -> None:
            self._saved.add(file)
            if self._unsaved_files() or self._unsaved():
                self._notice.call_later(self._save)

        self._ask(file.question, self._session.trace, file.suffix, file.text, saved)

    def _save(self) -> None:
        """Offer to save the edited application and flags, and then each edited stage, in turn."""
        if files := self._unsaved_files():
            self._save_file(files[0])
            return
        if not (unsaved := self._unsaved()):
            can_save = _can_be_saved(self._session.trace)
            why = "There are no unsaved edits." if can_save else "A binary cannot be saved."
            self._notice.say(why, "warning")
            return
        if sources := [trace for trace in unsaved if trace.program.can_be_patched]:
            self._save_patch(sources, unsaved)
        else:
            self._save_ir(unsaved)

    def _save_ir(self, unsaved: list[Trace], why: str = "") -> None:
        trace, *others = unsaved
        assert trace.code, "only IR is saved"

        def saved() -> None:
            self._saved.add(trace)
            if others:
                self._notice.call_later(self._save)

        question = f"{why}Save the edited IR of {trace.file}{' instead,' if why else ''} as"
        self._ask(question, trace, ".edited.ll", trace.code.history.module.text, saved)

    def _save_patch(self, sources: list[Trace], unsaved: list[Trace]) -> None:
        """Offer one patch for the stages that have source, or their IR if the patch is empty."""
        from ...state.edit_patch import patch_of

        patch, left_out = patch_of(self._session.whole)
        if not patch.files():
            language = sources[0].program.language.name
            why = sentences(f"There is no patch of the {language}.", *left_out)
            if with_ir := [trace for trace in unsaved if trace.code]:
                self._save_ir(with_ir, f"{why}\n")
            else:
                self._notice.say(why, "warning")
            return

        def saved() -> None:
            self._saved.update(sources)
            if len(sources) < len(unsaved):
                self._notice.call_later(self._save)

        where = "" if patch.folder() == os.curdir else f" in {patch.folder()}"
        question = " ".join([*left_out, f"Save the edits as a patch, for `git apply`{where}, as"])
        self._ask(question, sources[0], ".patch", patch.diff(), saved)

    def _leave(self) -> None:
        could_save = self._services.catalog.on_host and not self._state.tutor
        if (
            could_save
            and (self._unsaved() or self._unsaved_files())
            and self._warned_of is not self._session.whole
        ):
            self._warned_of = self._session.whole
            self._notice.say("The edits are not saved: s saves them, and q again quits.", "warning")
        else:
            self._services.leave()

    def _save_picture(self) -> None:
        suffix, svg = f".step{self._session.view.step}.svg", picture(self._notice.app)
        self._ask("Save the view as", self._session.trace, suffix, svg, lambda: None)

    def _ask(
        self, question: str, trace: Trace, suffix: str, text: str | bytes, saved: Callable[[], None]
    ) -> None:
        """Ask for a file name, suggesting the trace's with `suffix`, and write `text` there."""
        pipeline = self._session.workspace.pipeline
        inputs = [file for stage in pipeline.traces for file in stage.program.inputs]
        inputs += [file for application in pipeline.applications for file in application.files]
        if trace.file.startswith(SAMPLE):
            stem = trace.file.removeprefix(SAMPLE)
        elif calls := pipeline.calls:  # A captured shader has no file of its own.
            stem = os.path.splitext(calls.file)[0]
        else:
            stem = os.path.splitext(trace.file.strip("<>"))[0]
        warned: set[str] = set()

        def accept(name: str) -> str | None:
            path = os.path.expanduser(name.strip())
            if os.path.exists(path) and path not in warned and path not in inputs:
                warned.add(path)
                return f"{path} exists. Enter again replaces it."
            try:
                save(path, text, inputs)
            except InputError as error:
                return f"{error.file}: {error.message}"
            self._notice.say(f"Saved {path}.", "ok")
            return None

        prompt = Prompt(question, accept, stem + suffix)
        self._notice.app.push_screen(prompt, lambda name: saved() if name else None)


def picture(app: App[Any]) -> str:
    """Return the screen as SVG, without the web font that would make a viewer use the network."""
    svg = re.sub(r"@font-face \{[^}]*\}\s*", "", app.export_screenshot(title="bindscope"))
    svg = svg.replace("Fira Code,", "Fira Code, DejaVu Sans Mono, Menlo, Consolas,")
    return svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
