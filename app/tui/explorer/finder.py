"""Performs the actions that find a lookup, or find a text or a line in the IR."""

from collections.abc import Callable
from functools import partial

from ...render.panes.heap import find_lookup
from ...render.rows import Pick, PickKind
from ..actions import Handlers
from ..screens.dialogs import Prompt
from ..widgets.bar import Notice
from .board import Board
from .state import ExplorerState


class Finder:
    def __init__(self, state: ExplorerState, board: Board, notice: Notice):
        self._state = state
        self._session = state.session
        self._board = board
        self._notice = notice

    def actions(self) -> Handlers:
        actions: Handlers = {
            "find": self._ask_for_text,
            "next_match": partial(self._again, 1),
            "previous_match": partial(self._again, -1),
            "line": self._ask_for_line,
        }
        return {name: partial(self._with_ir, action) for name, action in actions.items()}

    def _with_ir(self, action: Callable[[], object]) -> None:
        if self._session.trace.code or self._is_in_heap:
            action()
        else:
            self._notice.say("There is no IR to search: this is a binary.", "warning")

    @property
    def _is_in_heap(self) -> bool:
        """Whether a search is for a lookup, and not for a text in the IR."""
        return self._state.panes.front == "heap"

    def _ask_for_text(self) -> None:
        def accept(text: str) -> str | None:
            self._session.view = self._session.view._replace(search=text)
            return self._find(1) if text else None

        what = "a lookup" if self._is_in_heap else "in the IR"
        question = f"Find {what}. Then N goes to the next match, and P to the previous."
        self._board.app.push_screen(Prompt(question, accept, self._session.view.search))

    def _again(self, direction: int) -> None:
        if not self._session.view.search:
            self._ask_for_text()
        elif complaint := self._find(direction):
            self._notice.say(complaint, "warning")

    def _find_lookup(self, direction: int) -> str | None:
        view = self._session.view
        if (lookup := find_lookup(view, view.search, direction)) is None:
            return f"No lookup has '{view.search}'."
        self._session.pick(Pick(PickKind.STATEMENT, lookup.handle.id))
        return None

    def _find(self, direction: int) -> str | None:
        """Select the next match of the search. If there is none, return a complaint."""
        if self._is_in_heap:
            return self._find_lookup(direction)
        self._leave_unoptimized()
        listing, view = self._board.listing.listing(), self._session.view
        start = listing.position(view.selection.statement)
        position = listing.find(view.search, -1 if start is None else start, direction)
        if position is None:
            return f"'{view.search}' is not in the IR at this step."
        self._select(listing.history.order[position])
        return None

    def _ask_for_line(self) -> None:
        if self._session.trace.code is None:
            self._notice.say("There is no IR to go to: this is a binary.", "warning")
            return

        def accept(text: str) -> str | None:
            self._leave_unoptimized()
            listing = self._board.listing.listing()
            line = int(text.strip()[:12]) if text.strip().isdecimal() else 0
            if not 0 < line <= listing.last_line:
                return f"Give a line from 1 to {listing.last_line:,}."
            self._select(listing.statement_at(line))
            return None

        self._board.app.push_screen(Prompt("Go to a line of the IR", accept))

    def _select(self, statement: int) -> None:
        self._session.pick(Pick(PickKind.STATEMENT, statement))
        self._state.show("ir")

    def _leave_unoptimized(self) -> None:
        """Step past clang's unoptimized IR, because only optimized statements can be selected."""
        view = self._session.view
        if view.code.unoptimized and view.shown_step == 0:
            self._session.view = view._replace(step=1, before=False)
