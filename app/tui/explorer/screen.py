"""The explorer's screen passes each key to its handler, and redraws when the state changes."""

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Region
from textual.strip import Strip

from ....compiler.checks.finding import Severity
from ...course.tutor import Tutor
from ...render import bars
from ...render.rows import Pick
from ...state.session import Session
from ..actions import BY_NAME, Handlers
from ..pane_kinds import KINDS
from ..screens.dialogs import TextDialog
from ..screens.full_screen import FullScreen
from ..services import NOT_FOR_VISITORS, AppServices
from ..widgets.bar import Bar, Notice
from ..widgets.canvas import backdrop
from .board import Board
from .editor import Editor
from .finder import Finder
from .hints import footer_hints
from .navigator import Navigator
from .reloader import WATCH_SECONDS, Reloader
from .saver import Saver
from .state import ExplorerState
from .stepper import Stepper
from .teacher import Teacher
from .verifier import Verifier

_VERIFY_SECONDS = 0.3


class Explorer(FullScreen):
    AUTO_FOCUS = ""
    BINDINGS = [
        *(Binding(action.keys, f"do('{name}')", action.title) for name, action in BY_NAME.items()),
        *(Binding(kind.digit, f"show('{name}')") for name, kind in KINDS.items() if name != "why"),
    ]

    def __init__(
        self,
        services: AppServices,
        session: Session,
        tutor: Tutor | None = None,
    ):
        super().__init__()
        self.state = state = ExplorerState(session, tutor, services.presenting)
        self.board = board = Board(state, self._clicked)
        self.notice = notice = Notice()
        self._services = services
        self._redraw_due = False
        self._header_bar = Bar("header", self._header)
        self._tab_bar = Bar("tabs", self._tabs, "")
        self._footer_bar = Bar("footer", self._footer)
        on_host = services.catalog.on_host
        self._stepper = stepper = Stepper(state, board)
        self._navigator = Navigator(state, board, stepper)
        self._teacher = Teacher(state, services, notice, stepper, self._navigator)
        self._verifier = Verifier(session, on_host, self, self._show_verdict)
        self._reloader = Reloader(state, notice) if on_host and not tutor else None
        edits = Editor(state, services, notice, stepper).actions()
        self.handlers: Handlers = {
            **stepper.actions(),
            **self._navigator.actions(),
            **Finder(state, board, notice).actions(),
            **edits,
            **Saver(state, services, notice).actions(),
            **self._teacher.actions(),
            **self._verifier.actions(),
            **services.actions(),
            "help": self._help,
        }
        # These actions need every step of the trace, so they would reveal a hidden answer.
        self._teacher.guard(self.handlers, [*edits, "findings", "verdict"])
        state.show(self._first_pane())

    def _first_pane(self) -> str:
        """Choose the pane that opens in front. If there is an error, also go to its step."""
        session, workspace = self.state.session, self.state.session.workspace
        if self.state.tutor:
            return self.state.tutor.page.pane
        if workspace.comparison:
            return "changes"
        if session.view.step == 0 and any(
            finding.severity == Severity.ERROR for finding in workspace.findings
        ):
            session.select_first_finding()
            session.follow_finding()
            return "findings"
        has_sides = len(workspace.traces) > 1 or workspace.application
        return "stages" if has_sides and not workspace.pipeline.calls else "sets"

    def compose(self) -> ComposeResult:
        yield from (self._header_bar, self._tab_bar, self.board, self.notice, self._footer_bar)

    def render_lines(self, crop: Region) -> list[Strip]:
        return backdrop(self, crop)

    def on_mount(self) -> None:
        self.state.on_change = self.state.session.on_change = self._changed
        if self.state.session.trace.program.warnings:
            self.notice.say("clang has warnings for this file: press v to read them.", "warning")
        self.set_interval(_VERIFY_SECONDS, self._poll_verifier)
        if self._reloader:
            self.set_interval(WATCH_SECONDS, self._reloader.poll)

    def _poll_verifier(self) -> None:
        """Start the cross-check, unless answers are hidden: it needs every step of the trace."""
        if not self.state.session.horizons:
            self._verifier.poll()

    def on_screen_resume(self) -> None:
        if self.state.presenting != self._services.presenting:
            self.state.presenting = self._services.presenting

    def _changed(self) -> None:
        """Schedule one redraw for after the action, however many values the action changes."""
        self.board.forget()
        if not self._redraw_due:
            self._redraw_due = True
            self.call_next(self._redraw)

    def _redraw(self) -> None:
        self._redraw_due = False
        if self.state.tutor:
            self.state.tutor.note_goal()
        self._tab_bar.display = not self.state.presenting
        self.board.arrange_panes()
        for bar in (self._header_bar, self._tab_bar, self._footer_bar):
            bar.forget()
        self.refresh()  # One refresh of the screen is quicker than a message from each widget.

    def _show_verdict(self) -> None:
        self._header_bar.repaint()
        if isinstance(self.app.screen, TextDialog):
            self.app.screen.update()

    def allows(self, name: str) -> bool:
        return self._services.catalog.on_host or not BY_NAME[name].on_host

    def action_do(self, name: str) -> None:
        self._begin_input()
        if self.allows(name):
            self.handlers[name]()
        else:
            self.notice.say(NOT_FOR_VISITORS, "warning")

    def action_show(self, pane: str) -> None:
        self._begin_input()
        if pane == "findings" and self.state.session.horizons:
            self.action_do("findings")  # This reveals the findings, or says why they are hidden.
        elif pane in self.state.offered:
            self.state.show(pane)
        elif self.state.only_pane:
            self.notice.say("That would give the answer away: answer first.", "warning")
        else:
            self.notice.say(f"The {KINDS[pane].tab} pane has nothing to show here.")

    def action_go(self, step: int) -> None:
        self._begin_input()
        self._stepper.go(step)

    def on_key(self, event: events.Key) -> None:
        self._begin_input()
        if event.character and self._teacher.begin_answer(event.character):
            event.stop()

    def _clicked(self, pane: str, pick: Pick | None, twice: bool) -> None:
        self._begin_input(pane)
        self._navigator.click(pane, pick, twice)

    def _begin_input(self, clicked_pane: str | None = None) -> None:
        """Forget what the last key or click left: its message, and the pane that it held still."""
        self.board.hold_still(clicked_pane)
        if not self.state.stale:
            self.notice.say("")

    def _help(self) -> None:
        kind = KINDS[self.state.panes.front]
        self._services.show_help((f"The {kind.tab} pane", kind.help))

    def _header(self, width: int) -> list[bars.Item]:
        session = self.state.session
        verdict = ("", "") if session.horizons else self._verifier.verdict()
        findings = None if session.horizons else session.workspace.findings
        return bars.header(session.view, findings, verdict, self.state.modes, width)

    def _tabs(self, width: int) -> list[bars.Item]:
        state, front = self.state, self.state.panes.front
        program = state.session.trace.program
        titles = {"sets": program.target.layout_title, "hlsl": program.language.name}
        names = [name for name in state.offered if name != "why" or name == front]
        panes = [(name, KINDS[name].digit, titles.get(name, KINDS[name].tab)) for name in names]
        return bars.tabs(panes, front, list(self.board.boxes), width)

    def _footer(self, width: int) -> list[bars.Item]:
        overflows = "lesson" in self.board.boxes and self.board.panes["lesson"].overflows
        return bars.footer(
            footer_hints(self.state, self._services.catalog.on_host, overflows), width
        )
