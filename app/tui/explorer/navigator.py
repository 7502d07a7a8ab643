"""Performs the actions that edit nothing: moving in and between panes, and changing their view."""

from functools import partial

from ...render.rows import Pick, PickKind
from ...state.session import DEPTHS
from ..actions import Handlers
from ..arrangement import REPORTS
from .board import Board
from .pane_state import PaneState
from .state import ExplorerState
from .stepper import Stepper


class Navigator:
    def __init__(self, state: ExplorerState, board: Board, stepper: Stepper):
        self._state = state
        self._session = state.session
        self._board = board
        self._stepper = stepper
        self._last_clicked: Pick | None = None

    def actions(self) -> Handlers:
        return {
            "down": partial(self._move, 1),
            "up": partial(self._move, -1),
            "page_down": partial(self._page, 1),
            "page_up": partial(self._page, -1),
            "next_pane": partial(self._cycle, 1),
            "previous_pane": partial(self._cycle, -1),
            "back": self._back,
            "zoom": self._zoom,
            "before": self._toggle_before,
            "why": partial(self._state.show, "why"),
            "findings": self._toggle_findings,
            "exact": self._toggle_exact,
            "wider": partial(self._change_depth, 1),
            "narrower": partial(self._change_depth, -1),
        }

    def _pick(self, pane: str, pick: Pick | None) -> None:
        if pick and pick.kind == PickKind.STEP:
            self._stepper.go(pick.value)
        elif pick:
            self._session.pick(pick, recut=pane != "graph")

    def click(self, pane: str, pick: Pick | None, twice: bool) -> None:
        """Select what was clicked. A double click follows what its first click hit.

        The first click may rearrange the panes, so the second may land on something else.
        """
        if twice:
            if self._last_clicked:
                self.follow()
            return
        self._last_clicked = pick
        self._pick(pane, pick)
        if pane in self._state.offered:
            self._state.panes = self._state.panes.clicked(pane)

    def _move(self, direction: int) -> None:
        front = self._state.panes.front
        if front == "steps":
            self._stepper.move(direction)
        else:
            self._pick(front, self._board.panes[front].neighbour(direction))

    def _page(self, direction: int) -> None:
        front, panes = self._state.panes.front, self._board.panes
        if front == "steps":
            self._stepper.move(direction * panes[front].page)
        elif "lesson" in self._board.boxes and panes["lesson"].overflows:
            panes["lesson"].turn_page(direction)
        else:
            self._pick(front, panes[front].turn_page(direction))

    def follow(self) -> None:
        """Go to the step that decided the selection."""
        state, session = self._state, self._session
        front, statement = state.panes.front, session.selection.statement
        if front == "findings":
            session.select_first_finding()
        if front == "findings" and (finding := session.finding):
            session.follow_finding()
            if finding.is_about_a_path:
                state.panes = PaneState("graph")
            else:
                state.panes = PaneState("sets", "stages" if finding.has_two_sides else None)
        elif front == "graph" and statement is not None:
            self._open_or_recut(statement)
        elif front == "heap" and session.toggle_calls():
            return
        elif front != "steps":
            session.follow_selection()
            if front in REPORTS:
                state.panes = state.panes.for_stepping(sets_in_view=False)

    def _open_or_recut(self, statement: int) -> None:
        """Open or close the selected fold of the graph, or else cut the graph around the node."""
        from ...render.panes.graph import toggle_fold  # It loads networkx.

        session = self._session
        if (opened := toggle_fold(session.view)) is None:
            session.pick(Pick(PickKind.STATEMENT, statement))
        else:
            session.view = session.view._replace(opened=opened)

    def _cycle(self, direction: int) -> None:
        names = self._state.offered
        self._state.show(names[(names.index(self._state.panes.front) + direction) % len(names)])

    def _toggle_findings(self) -> None:
        if self._state.panes.front == "findings":
            self._state.panes = self._state.panes.without_report()
        else:
            self._state.show("findings")

    def _back(self) -> None:
        panes = self._state.panes
        if panes.zoomed:
            self._zoom()
        elif panes.front in REPORTS:
            self._state.panes = panes.without_report()
        else:
            self._stepper.pause()
            self._session.clear()

    def _zoom(self) -> None:
        panes = self._state.panes
        self._state.panes = PaneState(panes.front, panes.report, not panes.zoomed)

    def _toggle_before(self) -> None:
        self._session.view = self._session.view._replace(before=not self._session.view.before)

    def _toggle_exact(self) -> None:
        self._session.view = self._session.view._replace(exact=not self._session.view.exact)
        if self._state.panes.front != "graph":
            self._keep_in_view("ir")

    def _change_depth(self, by: int) -> None:
        if (depth := self._session.view.depth + by) in DEPTHS:
            self._session.view = self._session.view._replace(depth=depth)
        self._keep_in_view("graph")

    def _keep_in_view(self, name: str) -> None:
        if name not in self._board.boxes:
            self._state.show(name)
