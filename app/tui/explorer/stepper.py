"""The actions that move through the steps."""

from collections.abc import Callable
from functools import partial

from textual.timer import Timer

from ...render.panes.timeline import phases
from ..actions import Handlers
from ..screens.dialogs import Prompt
from .board import Board
from .state import ExplorerState

_PLAY_SECONDS = 1.5


class Stepper:
    def __init__(self, state: ExplorerState, board: Board):
        self._state = state
        self._session = state.session
        self._board = board
        self._player: Timer | None = None
        self.may_pass: Callable[[], bool] = lambda: True
        """Asked before a step whose result is concealed."""

    def actions(self) -> Handlers:
        return {
            "next": partial(self.move, 1),
            "previous": partial(self.move, -1),
            "first": partial(self.go, 0),
            "last": lambda: self.go(self._last),
            "next_phase": partial(self._to_phase, 1),
            "previous_phase": partial(self._to_phase, -1),
            "jump": self._jump,
            "play": self._play,
            "module": self._next_stage,
        }

    @property
    def _last(self) -> int:
        return len(self._session.trace.steps)

    def go(self, step: int) -> None:
        self.pause()
        self._show(step)

    def move(self, by: int) -> None:
        self.go(self._session.view.step + by)

    def _show(self, step: int) -> None:
        if step > self._session.horizons.get(self._session.stage, step) and not self.may_pass():
            self.pause()
        self._session.go(step)
        self._state.panes = self._state.panes.for_stepping("sets" in self._board.boxes)

    def _to_phase(self, direction: int) -> None:
        step = self._session.view.step
        starts = [0, *(numbers[0] for _, numbers in phases(self._session.trace)), self._last]
        ahead = (start for start in starts[::direction] if (start - step) * direction > 0)
        self.go(next(ahead, step))

    def _jump(self) -> None:
        steps = self._session.trace.steps

        def find(text: str) -> int:
            wanted = text.strip().lower().replace(",", "")
            named = (number for number, step in enumerate(steps, 1) if wanted in step.title.lower())
            return int(wanted[:12]) if wanted.isdecimal() else next(named, -1)

        def accept(text: str) -> str | None:
            if 0 <= find(text) <= len(steps):
                return None
            return f"There is no step '{text}'. Give 0 to {len(steps):,}, or a name."

        def jump(text: str | None) -> None:
            if text is not None:
                self.go(find(text))

        question = f"Jump to a step: 0 to {len(steps):,}, or a resource's name"
        self._board.app.push_screen(Prompt(question, accept), jump)

    def _play(self) -> None:
        if self._player:
            self.pause()
            return
        if self._session.view.step == self._last:
            self._session.go(0)
        self._player = self._board.set_interval(_PLAY_SECONDS, self._advance)
        self._state.playing = True
        self._advance()

    def _advance(self) -> None:
        if self._session.view.step + 1 >= self._last:
            self.pause()
        self._show(self._session.view.step + 1)

    def pause(self) -> None:
        if self._player:
            self._player.stop()
            self._player, self._state.playing = None, False

    def _next_stage(self) -> None:
        self._session.switch((self._session.stage + 1) % len(self._session.workspace.traces))
