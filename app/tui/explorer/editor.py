"""Performs the what-if actions, and compares the open module with another file."""

import os
from collections.abc import Callable, Sequence
from functools import partial

from ....compiler.checks.finding import Finding
from ....compiler.compilers.table import next_compiler
from ....compiler.model.change import Bind, Drop, Fix
from ....compiler.model.permutation import spell_settings
from ....compiler.model.place import parse_place
from ....compiler.model.resource import Resource
from ....compiler.prose import sentences
from ...course.quiz import wrong_range
from ...inputs import read_side
from ...render.rows import Pick, PickKind
from ...state.workspace import Workspace
from ..actions import Handlers
from ..screens.dialogs import ChoiceDialog, Prompt
from ..services import AppServices
from ..widgets.bar import Notice
from .state import ExplorerState
from .stepper import Stepper

_EDITS_LEFT_OUT = "Your edits are left out; u brings them back."


class Editor:
    def __init__(
        self, state: ExplorerState, services: AppServices, notice: Notice, stepper: Stepper
    ):
        self._state = state
        self._session = state.session
        self._services = services
        self._notice = notice
        self._stepper = stepper

    def actions(self) -> Handlers:
        return {
            "bind": self._bind,
            "drop": self._drop,
            "fix": self._fix,
            "undo": lambda: self._report_history(self._session.undo(), "undo"),
            "redo": lambda: self._report_history(self._session.redo(), "redo"),
            "compare": self._compare,
            "compiler": self._switch_compiler,
            "permutation": self._next_permutation,
        }

    def _editable_resource(self) -> Resource | None:
        """Return the selected resource if an edit can act on it, or else tell the user why not."""
        resource = self._session.resource
        if resource is None:
            self._notice.say("Select a resource first: ↑ and ↓ in the Sets pane.", "warning")
        elif resource.is_absent and self._session.trace.program.is_source:
            self._notice.say(f"{resource.label} is unused, and has no place to change.", "warning")
            return None
        return resource

    def _try(self, edit: Callable[[], Workspace]) -> None:
        self._stepper.pause()

        def done(edited: Workspace) -> None:
            self._notice.say(sentences(self._show_result(edited), "u undoes the edit."), "ok")

        self._services.perform(
            "Running the passes again",
            lambda _: edit(),
            done,
            self._session.workspace.is_large,
        )

    def _show_result(self, workspace: Workspace) -> str:
        """Adopt an edited workspace, and go to the step at which the layout is final.

        Return a sentence that tells of the move, or an empty string if the step did not change.
        """
        session, left = self._session, self._session.view.step
        session.replace(workspace)
        session.go(session.trace.layouts.last_step)
        session.show_selection()
        self._state.show("changes")
        if (step := session.view.step) == left:
            return ""
        return f"Went from step {left:,} to {step:,}, where the layout is final."

    def _bind(self) -> None:
        from ....compiler.fixes.whatif import declared_alike

        self._session.select_subject()
        if (resource := self._editable_resource()) is None:
            return
        if resource.is_heap_view:
            self._notice.say("A DirectX heap has no register to change.", "warning")
            return
        session, trace = self._session, self._session.trace
        form = f"{trace.program.target.place_noun}, such as {resource.at(1, 3).start}"

        def judge(text: str) -> str | None:
            place = parse_place(text)
            if not place or place.register_class not in (None, resource.register_class):
                return f"Give {form}."
            return wrong_range(resource, resource.at(place.set, place.binding), text)

        def apply(text: str | None) -> None:
            if session.trace is not trace:
                self._notice.say(
                    "The file changed while you typed. Select the resource again.", "warning"
                )
            elif place := parse_place(text or ""):
                twins = declared_alike(session.workspace.traces, session.stage, resource)
                changes = [(stage, Bind(id, place.set, place.binding)) for stage, id in twins]
                where = resource.at(place.set, place.binding).start
                description = f"bind {resource.subject} to {where}"
                self._try(partial(session.workspace.edited, description, changes))

        question = f"What if {resource.subject}, now at {resource.where}, were at … ({form})"
        self._notice.app.push_screen(Prompt(question, judge), apply)

    def _drop(self) -> None:
        """Drop the selected resource, but never a resource that only the step is about.

        The selection is cleared first, so that it does not pass to a resource of the same name.
        """
        session = self._session
        if resource := self._editable_resource():
            session.clear()
            changes = [(session.stage, Drop(resource.id))]
            self._try(partial(session.workspace.edited, f"drop {resource.label}", changes))

    def _fix(self) -> None:
        """Try a fix of the selected finding. In Changes, try the advice that the pane gives."""
        session, workspace = self._session, self._session.workspace
        if self._state.panes.front == "changes" and workspace.can_agree:
            self._try(workspace.agreed)
            return
        session.select_first_finding()
        if not workspace.findings:
            self._notice.say("There is no finding to fix.")
        elif (finding := session.finding) is None:
            session.pick(Pick(PickKind.FINDING, 0))
            self._state.show("findings")
            self._notice.say("What was selected has no finding. Press a again to fix this one.")
        elif fixes := [fix for fix in finding.fixes if fix.can_be_tried]:
            self._choose(finding, fixes)
        else:
            advice = finding.fix and f"\nFix: {finding.fix}"
            self._notice.say(f"This needs a change that only you can make.{advice}")

    def _choose(self, finding: Finding, fixes: Sequence[Fix]) -> None:
        workspace = self._session.workspace

        def apply(position: int | None) -> None:
            if self._session.workspace is not workspace:
                self._notice.say("The file changed while you chose. Press a again.", "warning")
            elif position is not None:
                self._try(partial(workspace.fixed, fixes[position]))

        if len(fixes) == 1:
            apply(0)
        else:
            options = ["; ".join(fix.instructions) for fix in fixes]
            question = f"Which fix should be tried? {finding.summary}."
            self._notice.app.push_screen(ChoiceDialog(question, options), apply)

    def _report_history(self, moved: bool, verb: str) -> None:
        """Tell the user where an undo or a redo has led."""
        workspace, trace = self._session.workspace, self._session.trace
        if not moved:
            self._notice.say(f"There is nothing to {verb}.")
        elif workspace.edits:
            self._notice.say(f"The last edit is now: {workspace.edits[-1]}.")
        elif workspace.comparison and trace.program.hlsl:
            self._notice.say(f"There are no edits, and these are {trace.numbering.name}'s rules.")
        else:
            self._notice.say("The module is as it was read.")

    def _switch_compiler(self) -> None:
        session, program = self._session, self._session.trace.program
        if program.hlsl is None:
            self._notice.say("Only HLSL can be numbered by another compiler's rules.", "warning")
            return
        workspace, on_host = session.workspace, self._services.catalog.on_host
        other = next_compiler(program.compiler)
        self._stepper.pause()

        def done(switched: Workspace) -> None:
            moved = self._show_result(switched)
            now = f"These are now {session.trace.numbering.name}'s rules; C switches back."
            left = workspace.edits and _EDITS_LEFT_OUT
            agree = switched.can_agree and "a tries the advice."
            self._notice.say(sentences(now, left, agree, moved), "ok")

        self._services.perform(
            "Switching compilers", lambda _: workspace.switched(other, on_host), done
        )

    def _next_permutation(self) -> None:
        workspace = self._session.workspace
        if len(workspace.permutations.all) < 2:
            self._notice.say("There is one permutation. --permute NAME=A,B gives more.", "warning")
            return
        self._stepper.pause()

        def done(permuted: Workspace) -> None:
            self._show_result(permuted)
            permutations = permuted.permutations
            now = (
                f"Permutation {permutations.position + 1:,} of {len(permutations.all):,}:"
                f" {spell_settings(permutations.current)}."
            )
            left = workspace.edits and _EDITS_LEFT_OUT
            self._notice.say(sentences(now, left), "ok")

        self._services.perform("Reading the next permutation", lambda _: workspace.permuted(), done)

    def _compare(self) -> None:
        session, options = self._session, self._services.catalog.options
        workspace, stage, file = session.workspace, session.stage, session.trace.file

        def done(compared: Workspace) -> None:
            session.adopt(compared)
            self._state.show("changes")

        def compare(text: str | None) -> None:
            if name := os.path.expanduser((text or "").strip()):
                self._services.perform(
                    name,
                    lambda _: workspace.against(stage, name, read_side(name, file, options)),
                    done,
                )

        def judge(text: str) -> str | None:
            return "Give a file's name." if text.strip() == "-" else None

        question = "Compare with an older version: a module, a saved layout --json, or sample:NAME"
        self._notice.app.push_screen(Prompt(question, judge), compare)
