"""The explorer's what-if actions, and saving and comparing."""

import os
from collections.abc import Callable, Sequence

from ...compiler.bindings.resources import Resource, spell_place
from ...compiler.errors import InputError
from ...compiler.quiz import parse_place
from ...compiler.trace import Trace
from ...compiler.whatif import Bind, Change, Drop
from ..opening import SAMPLE, read_side
from ..output import save
from ..workspace import Workspace
from .dialogs import Prompt
from .navigation import Navigation


class Editing(Navigation):
    _saved: tuple[Trace, ...] = ()
    _warned_of: Workspace | None = None

    def _subject(self) -> Resource | None:
        if self.session.resource is None:
            self.notice.say("Select a resource first: ↑ and ↓ in the Sets pane.", "warning")
        return self.session.resource

    def _try(self, description: str, changes: Sequence[tuple[int, Change]]) -> None:
        workspace = self.session.workspace
        self.pause()

        def done(edited: Workspace) -> None:
            self.session.replace(edited)
            self.session.go(len(self.session.trace.rewrites))
            self.bring_forward("changes")

        self.shell.perform(
            "Running the passes again",
            lambda _: workspace.edited(description, changes),
            done,
            workspace.is_large,
        )

    def action_bind(self) -> None:
        if (resource := self._subject()) is None:
            return
        trace, kind = self.session.trace, resource.register_class
        name = resource.subject
        if kind and resource.heap:
            self.notice.say("A DirectX heap has no register to change.", "warning")
            return
        form = (
            "a register of its class, such as u3 or u3 space1"
            if kind
            else "set:binding, such as 0:4"
        )

        def judge(text: str) -> str | None:
            place = parse_place(text)
            return None if place and place.register_class in (None, kind) else f"Give {form}."

        def apply(text: str | None) -> None:
            if self.session.trace is not trace:
                self.notice.say("The file changed meanwhile; choose again.", "warning")
            elif place := parse_place(text or ""):
                where = spell_place(place.set, place.binding, kind)
                self._try(
                    f"bind {name} to {where}",
                    [(self.session.module, Bind(resource.id, place.set, place.binding))],
                )

        self.app.push_screen(
            Prompt(f"What if {name}, now at {resource.place}, were at … ({form})", judge), apply
        )

    def action_drop(self) -> None:
        if resource := self._subject():
            self._try(f"drop {resource.label}", [(self.session.module, Drop(resource.id))])

    def action_fix(self) -> None:
        finding = self.session.followed or self.session.finding
        if finding is None:
            self.notice.say("There is no finding to fix.")
        elif not finding.remedy.changes:
            self.notice.say(
                "This is not a change to the bindings, so it cannot be tried here."
                f" Fix: {finding.fix}"
            )
        else:
            self._try("; ".join(finding.fix.split("\n")), finding.remedy.changes)

    def action_undo(self) -> None:
        self._travelled(self.session.undo(), "undo")

    def action_redo(self) -> None:
        self._travelled(self.session.redo(), "redo")

    def _travelled(self, moved: bool, verb: str) -> None:
        edits = self.session.workspace.edits
        now = f"The last edit is now: {edits[-1]}." if edits else "The module is as it was read."
        self.notice.say(now if moved else f"There is nothing to {verb}.")
        self.sync()

    def _unsaved(self) -> list[Trace]:
        traces = self.session.workspace.traces
        return [trace for trace in traces if trace.source.original and trace not in self._saved]

    def action_save(self) -> None:
        """Every edited module of the pipeline, one after the other."""
        if unsaved := self._unsaved():
            trace, *others = unsaved

            def saved() -> None:
                self._saved += (trace,)
                if others:
                    self.call_later(self.action_save)

            self._ask_to_save(
                f"Save the edited IR of {trace.file} as",
                trace,
                ".edited.ll",
                trace.source.ir,
                saved,
            )
        elif self.session.trace.source.reflection:
            self.notice.say("A SPIR-V binary cannot be saved.", "warning")
        else:
            self.notice.say("There are no unsaved edits.", "warning")

    def action_leave(self) -> None:
        unsaved = self._unsaved() if self.shell.library.on_host and not self.tutor else []
        if unsaved and self._warned_of is not self.session.workspace:
            self._warned_of = self.session.workspace
            self.notice.say("The edits are not saved: s saves them, and q again quits.", "warning")
        else:
            self.app.exit()

    def action_picture(self) -> None:
        picture = self.picture()
        suffix = f".step{self.session.view.step}.svg"
        self._ask_to_save("Save the view as", self.session.trace, suffix, picture, lambda: None)

    def _ask_to_save(
        self, question: str, trace: Trace, suffix: str, text: str, saved: Callable[[], None]
    ) -> None:
        inputs = [file for own in self.session.workspace.traces for file in own.source.inputs]
        stem = (
            trace.file.removeprefix(SAMPLE)
            if trace.file.startswith(SAMPLE)
            else os.path.splitext(trace.file.strip("<>"))[0]
        )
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
            self.notice.say(f"Saved {path}.", "ok")
            return None

        self.app.push_screen(
            Prompt(question, accept, stem + suffix), lambda name: saved() if name else None
        )

    def action_compare(self) -> None:
        workspace, module, file = (
            self.session.workspace,
            self.session.module,
            self.session.trace.file,
        )

        def done(compared: Workspace) -> None:
            self.session.adopt(compared)
            self.bring_forward("changes")

        def compare(text: str | None) -> None:
            if name := os.path.expanduser((text or "").strip()):
                options = self.shell.library.options
                self.shell.perform(
                    name,
                    lambda _: workspace.against(module, name, read_side(name, file, options)),
                    done,
                )

        question = "Compare with an older version: a module, a saved layout --json, or sample:NAME"
        self.app.push_screen(
            Prompt(question, lambda text: "Give a file's name." if text.strip() == "-" else None),
            compare,
        )
