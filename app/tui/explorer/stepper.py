"""Performs the actions that move through the steps."""

from collections.abc import Callable
from functools import partial

from textual.timer import Timer

from ....compiler.graph.named import Named, find_named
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
        """Says whether a hidden step may be shown. The teacher sets this, and asks its question."""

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
        self._close_reports()

    def _close_reports(self) -> None:
        self._state.panes = self._state.panes.for_stepping("sets" in self._board.boxes)

    def _to_phase(self, direction: int) -> None:
        step = self._session.view.step
        starts = [0, *(numbers[0] for _, numbers in phases(self._session.trace)), self._last]
        ahead = (start for start in starts[::direction] if (start - step) * direction > 0)
        self.go(next(ahead, step))

    def _jump(self) -> None:
        def accept(text: str) -> str | None:
            if self._named(text) or self._step_meant(text) is not None:
                return None
            return f"There is no step or resource '{text}'. Give 0 to {self._last:,}, or a name."

        def jump(text: str | None) -> None:
            if text and (match := self._named(text)):
                self._go_to_resource(*match)
            elif text is not None and (step := self._step_meant(text)) is not None:
                self.go(step)

        question = f"Jump to a step: 0 to {self._last:,}, or a resource's name"
        self._board.app.push_screen(Prompt(question, accept), jump)

    def _named(self, text: str) -> tuple[int, Named] | None:
        """Find a resource by name, preferring a stage that uses it, and then the current stage."""
        session, name = self._session, text.strip()
        traces = () if name.isdecimal() else session.workspace.traces
        matches = [
            (stage, named)
            for stage, trace in enumerate(traces)
            if (named := find_named(trace, name))
        ]
        matches.sort(key=lambda match: (not match[1].resource.used, match[0] != session.stage))
        return matches[0] if matches else None

    def _step_meant(self, text: str) -> int | None:
        """Find a step by its number or by words of its title."""
        wanted, steps = text.strip().lower().replace(",", ""), self._session.trace.steps
        if wanted.isdecimal():
            return int(wanted[:12]) if int(wanted[:12]) <= len(steps) else None
        return next(
            (number for number, step in enumerate(steps, 1) if wanted in step.title.lower()), None
        )

    def _go_to_resource(self, stage: int, named: Named) -> None:
        self.pause()
        self._session.switch(stage)
        self._session.select(named)
        self._session.follow_selection()
        self._close_reports()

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
