"""The explorer: its keys, and what it does in the background, asking LLVM and watching files."""

from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from textual import events
from textual.binding import Binding
from textual.worker import Worker, get_current_worker

from ...compiler.errors import InputError
from ...compiler.prose import counted
from ...compiler.trace import Trace
from ..actions import BY_NAME
from ..pane_kinds import KINDS
from ..render.rows import Content, Row, Span, paragraph
from ..session import Session
from ..shell import Shell
from ..tutor import Tutor
from ..watch import Watch
from ..workspace import Workspace
from .dialogs import Reader
from .teaching import Teaching

if TYPE_CHECKING:
    from ...compiler.crosscheck import Part

_POLL_SECONDS = 0.3


class Explorer(Teaching):
    BINDINGS = [
        *(
            Binding(action.keys, action.name, action.title, show=False)
            for action in BY_NAME.values()
        ),
        *(
            Binding(kind.digit, f"show('{name}')", show=False)
            for name, kind in KINDS.items()
            if name != "why"
        ),
    ]

    def __init__(
        self, shell: Shell, session: Session, tutor: Tutor | None = None, present: bool = False
    ):
        super().__init__(shell, session, tutor)
        self._present = present
        self._verdicts: WeakKeyDictionary[Trace, list[Part]] = WeakKeyDictionary()
        self._checking: Worker[None] | None = None
        self._reloading: Worker[None] | None = None
        self._stale = False
        self._watch = (
            Watch((session.workspace.unedited or session.workspace).traces, shell.library.options)
            if shell.library.on_host and not tutor
            else None
        )
        workspace = session.workspace
        if tutor:
            self.front = tutor.page.pane
        elif workspace.comparison:
            self.front = self.report = "changes"
        elif (
            any(finding.severity == "error" for finding in workspace.findings)
            and not session.view.step
        ):
            self.front = self.report = "findings"
            session.follow_finding()
        elif len(workspace.traces) > 1:
            self.front = self.report = "stages"

    def on_mount(self) -> None:
        self.bring_forward(self.front)
        if self._present:
            self.action_present()
        if self.session.trace.source.warnings:
            self.notice.say("clang has warnings for this file: press v to read them.", "warning")
        self.set_timer(0.05, self.load_graph)
        self.set_interval(_POLL_SECONDS, self._poll)

    def on_key(self, event: events.Key) -> None:
        if not self._stale:
            self.notice.say("")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        known = BY_NAME.get(action)
        return self.shell.library.on_host or known is None or not known.on_host

    def state(self) -> str:
        modes = {
            "stale": self._stale,
            "edited": self.session.workspace.edits,
            "playing": self.player,
            "quiz": self.quizzing,
            "before": self.session.view.before,
        }
        return " ".join(f"({word})" for word, holds in modes.items() if holds)

    def action_help(self) -> None:
        kind = KINDS[self.front]
        self.shell.show_help((f"The {kind.tab} pane", kind.help))

    def _poll(self) -> None:
        trace = self.session.trace
        if trace not in self._verdicts and (self._checking is None or self._checking.is_finished):
            self._checking = self.run_worker(partial(self._crosscheck, trace), thread=True)
        if (
            self._watch
            and (self._reloading is None or self._reloading.is_finished)
            and self._watch.has_changed()
        ):
            self._reloading = self.run_worker(partial(self._reload, self._watch), thread=True)

    def _crosscheck(self, trace: Trace) -> None:
        from ...compiler.crosscheck import each_part

        with_clang = self.shell.library.on_host and not self.session.workspace.is_large
        worker = get_current_worker()
        parts = takewhile(lambda _: not worker.is_cancelled, each_part(trace, with_clang))
        self._verdicts[trace] = list(parts)
        self.call_later(self._show_verdict)

    def _show_verdict(self) -> None:
        self.repaint_bars()
        if isinstance(self.app.screen, Reader):
            self.app.screen.pane.repaint()

    def verdict(self) -> Span:
        if not (parts := self._verdicts.get(self.session.trace)):
            return "asking LLVM…", "muted"
        from ...compiler.crosscheck import summary
        from ..render.verdict import VERDICT_ROLES

        verdict, words = summary(parts)
        return words, VERDICT_ROLES[verdict]

    def action_verdict(self) -> None:
        from ..render.verdict import verdict_rows

        def page(width: int) -> Content:
            parts = self._verdicts.get(self.session.trace)
            rows = (
                verdict_rows(parts, width)
                if parts
                else paragraph("LLVM is still at work.", width, "muted")
            )
            warnings = self.session.trace.source.warnings.splitlines()
            return Content(
                "What LLVM says",
                [*rows, Row(), *(row for line in warnings for row in paragraph(line, width))],
            )

        self.app.push_screen(Reader(page))

    def _reload(self, watch: Watch) -> None:
        try:
            self.call_later(self._reloaded, self.session.workspace.reloaded(watch.reread()))
        except InputError as error:
            self.call_later(self._reload_failed, error)

    def _reloaded(self, workspace: Workspace) -> None:
        had_edits, self._stale = bool(self.session.workspace.edits), False
        self.session.replace(workspace)
        changes = sum(map(len, workspace.differences))
        moved = (
            f"{counted(changes, 'change')} to the layout; 0 shows them"
            if changes
            else "the layout is the same"
        )
        self.notice.say(f"Reloaded: {moved}." + " u brings your edits back." * had_edits, "ok")
        self.sync()

    def _reload_failed(self, error: InputError) -> None:
        self._stale = True
        self.notice.say(f"Still showing the last good version. {error}", "error")
        self.sync()
