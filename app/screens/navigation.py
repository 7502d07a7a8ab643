"""The explorer's actions that only look: stepping, moving, searching and zooming."""

from bisect import bisect_left

from textual.timer import Timer

from ..arrangement import REPORTS
from ..panes.pane import Pane
from ..render.rows import Pick
from ..render.timeline import phases
from ..session import DEPTHS
from .board import Board
from .dialogs import Prompt

_PLAY_SECONDS = 1.5


class Navigation(Board):
    player: Timer | None = None

    def action_go(self, step: int) -> None:
        self.pause()
        self._go(step)

    def _go(self, step: int) -> None:
        self.session.go(step)
        if (
            self.front in REPORTS
            and self.front != "stages"
            or self.front == "stages"
            and "sets" not in self.boxes
        ):
            self.front = "sets"
        self.report = self.report if self.report == "stages" else None
        self.sync()

    def action_next(self) -> None:
        self.action_go(self.session.view.step + 1)

    def action_previous(self) -> None:
        self.action_go(self.session.view.step - 1)

    def action_first(self) -> None:
        self.action_go(0)

    def action_last(self) -> None:
        self.action_go(len(self.session.trace.steps))

    def action_phase(self, direction: int) -> None:
        step = self.session.view.step
        starts = [
            0,
            *(numbers[0] for _, numbers in phases(self.session.trace)),
            len(self.session.trace.steps),
        ]
        self.action_go(
            next((start for start in starts[::direction] if (start - step) * direction > 0), step)
        )

    def action_jump(self) -> None:
        steps = self.session.trace.steps

        def accept(text: str) -> str | None:
            wanted = text.strip().lower().replace(",", "")
            named = (number for number, step in enumerate(steps, 1) if wanted in step.title.lower())
            number = int(wanted[:12]) if wanted.isdecimal() else next(named, -1)
            if not 0 <= number <= len(steps):
                return f"There is no step '{text}'. Give 0 to {len(steps):,}, or a name."
            self.action_go(number)
            return None

        self.app.push_screen(
            Prompt(f"Jump to a step: 0 to {len(steps):,}, or a resource's name", accept)
        )

    def action_play(self) -> None:
        if self.player:
            self.pause()
        else:
            if self.session.view.step == len(self.session.trace.steps):
                self.session.go(0)
            self.player = self.set_interval(_PLAY_SECONDS, self._advance)
            self._advance()
        self.sync()

    def _advance(self) -> None:
        if self.session.view.step + 1 >= len(self.session.trace.steps):
            self.pause()
        self._go(self.session.view.step + 1)

    def pause(self) -> None:
        if self.player:
            self.player.stop()
        self.player = None

    def action_module(self) -> None:
        self.session.switch((self.session.module + 1) % len(self.session.workspace.traces))
        self.sync()

    def action_move(self, direction: int) -> None:
        if self.front == "steps":
            self.action_go(self.session.view.step + direction)
        elif pick := self.panes[self.front].neighbour(direction):
            self.session.pick(pick, recut=self.front != "graph")
            self.sync()

    def action_page(self, direction: int) -> None:
        pane = self.panes[self.front]
        if self.front == "steps":
            self.action_go(self.session.view.step + direction * pane.page)
        elif "lesson" in self.boxes and self.panes["lesson"].overflows:
            self.panes["lesson"].turn_page(direction)
        elif pick := pane.turn_page(direction):
            self.session.pick(pick, recut=self.front != "graph")
            self.sync()

    def on_pane_picked(self, message: Pane.Picked) -> None:
        name = message.pane.id or ""
        if message.pick:
            self.session.pick(message.pick, recut=name != "graph")
        self.bring_forward(name)
        if message.pick and message.twice:
            self.follow()

    def action_enter(self) -> None:
        self.follow()

    def follow(self) -> None:
        session = self.session
        if self.front == "findings" and session.finding:
            session.follow_finding()
            self.report, self.zoomed = None, False
            self.front = "graph" if session.finding.code == "missing-nonuniform" else "sets"
        elif self.front == "graph" and session.view.selection.statement is not None:
            session.pick(Pick("statement", session.view.selection.statement))
        elif self.front != "steps":
            session.follow_selection()
            if self.front in REPORTS:
                self.front, self.report = "sets", self.report if self.report == "stages" else None
        self.sync()

    def action_show(self, name: str) -> None:
        self.bring_forward(name)

    def action_cycle(self, direction: int) -> None:
        names = self.offered()
        self.bring_forward(names[(names.index(self.front) + direction) % len(names)])

    def action_findings(self) -> None:
        if self.front == "findings":
            self.front, self.report = "sets", None
        else:
            self.front = self.report = "findings"
        self.sync()

    def action_back(self) -> None:
        if self.zoomed:
            self.zoomed = False
        elif self.front in REPORTS:
            self.front, self.report = "sets", None
        else:
            self.pause()
            self.session.clear()
        self.sync()

    def action_zoom(self) -> None:
        self.zoomed = not self.zoomed
        self.sync()

    def action_before(self) -> None:
        self.session.view = self.session.view._replace(before=not self.session.view.before)
        self.sync()

    def action_exact(self) -> None:
        self.session.view = self.session.view._replace(exact=not self.session.view.exact)
        self._show_too("ir")

    def action_depth(self, by: int) -> None:
        view = self.session.view
        self.session.view = view._replace(
            depth=view.depth + by if view.depth + by in DEPTHS else view.depth
        )
        self._show_too("graph")

    def _show_too(self, name: str) -> None:
        self.bring_forward(self.front if name in self.boxes else name)

    def action_find(self) -> None:
        def accept(text: str) -> str | None:
            self.session.view = self.session.view._replace(search=text)
            return self._find(1) if text else None

        self.app.push_screen(
            Prompt(
                "Find in the IR. Then N goes to the next match, and P to the previous.",
                accept,
                self.session.view.search,
            )
        )

    def action_again(self, direction: int) -> None:
        if not self.session.view.search:
            self.action_find()
        elif complaint := self._find(direction):
            self.notice.say(complaint, "warning")

    def _find(self, direction: int) -> str | None:
        self._leave_unoptimized()
        listing, view = self.listing.listing(), self.session.view
        start = listing.position(view.selection.statement)
        found = listing.find(view.search, -1 if start is None else start, direction)
        if found is None:
            return f"'{view.search}' is not in the IR at this step."
        self.session.pick(Pick("statement", listing.history.order[found]))
        self.bring_forward("ir")
        return None

    def action_line(self) -> None:
        lines = self.session.trace.shader.module.lines

        def accept(text: str) -> str | None:
            if (
                not text.strip().isdecimal()
                or not 0 < (line := int(text.strip()[:12])) <= lines[-1]
            ):
                return f"Give a line from 1 to {max(lines[-1] - 1, 1):,}."
            self._leave_unoptimized()
            self.session.pick(
                Pick("statement", min(bisect_left(lines, line + 1), len(lines) - 1) - 1)
            )
            self.bring_forward("ir")
            return None

        self.app.push_screen(Prompt("Go to a line of the IR", accept))

    def _leave_unoptimized(self) -> None:
        """Only statements of the optimized module can be selected."""
        if (
            self.session.trace.source.unoptimized
            and self.session.view.step <= self.session.view.before
        ):
            self.session.view = self.session.view._replace(step=1, before=False)
