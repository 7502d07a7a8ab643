"""Holds all that the explorer shows. A change to this state or its session redraws the screen."""

from ...course.quiz import Quiz
from ...course.tutor import Tutor
from ...state.observable import Observable
from ...state.session import Session
from ..pane_kinds import KINDS
from .pane_state import PaneState


class ExplorerState(Observable):
    def __init__(self, session: Session, tutor: Tutor | None, presenting: bool):
        self.session = session
        self.tutor = tutor
        self.presenting = presenting
        self.quiz: Quiz | None = None
        self.playing = False
        self.stale = False
        """Whether a file has become unreadable, so that the screen shows its last good version."""
        self._panes = PaneState()

    @property
    def panes(self) -> PaneState:
        return self._panes.limited_to(self.offered)

    @panes.setter
    def panes(self, panes: PaneState) -> None:
        self._panes = panes

    @property
    def only_pane(self) -> str | None:
        """Return the pane of the source, while a lesson asks for a place that the source states.

        No step decides such a place, so every other pane shows it from the start.
        """
        question = self.tutor.question if self.tutor else None
        if question is None or not question.is_stated:
            return None
        return "hlsl" if question.trace.program.hlsl else "ir"

    @property
    def offered(self) -> list[str]:
        if self.only_pane:
            return [self.only_pane]
        return [name for name, kind in KINDS.items() if kind.offered(self.session)]

    def show(self, name: str) -> None:
        if name in self.offered:
            self.panes = self.panes.showing(name, in_lesson=self.tutor is not None)

    @property
    def modes(self) -> str:
        """Return the header's words for the modes that are on, such as "(edited) (quiz)"."""
        modes = {
            "stale": self.stale,
            "edited": self.session.workspace.edits,
            "playing": self.playing,
            f"quiz{self.quiz.tally if self.quiz else ''}": self.quiz,
            "before": self.session.view.before,
        }
        return " ".join(f"({word})" for word, holds in modes.items() if holds)
