"""The IR pane draws onward from its top statement, and never builds the rows of a whole module."""

from collections.abc import Callable

from ...render.frame import MARGIN, Line, framed
from ...render.panes.listing import IrListing
from ...render.rows import Content, Pick, PickKind, Row
from ...render.view import View
from .pane import Clicked, Pane


class ListingPane(Pane):
    """The pane of the IR. Its scroll position, `_top`, counts statements instead of rows."""

    def __init__(self, id: str, view: Callable[[], View], clicked: Clicked):
        super().__init__(id, lambda width: Content("", ()), clicked)
        self._view = view
        self._skipped = 0
        """How many rows of the top statement are scrolled out of view."""
        self._revealed: object = None
        """What was in focus at the last paint. The pane scrolls by itself only if that changes."""

    def listing(self) -> IrListing:
        return IrListing(self._view(), max(self.size.width - MARGIN, 16))

    def _fill(self, listing: IrListing, room: int) -> tuple[list[Row], range]:
        """Return the rows that fit, and the positions of the statements that they show in full."""
        rows: list[Row] = []
        self._top = end = max(min(self._top, len(listing) - 1), 0)
        for position in listing.walk(self._top):
            rows += listing.rows(position)[self._skipped if position == self._top else 0 :]
            if len(rows) > room:
                break
            end = position + 1
        return rows[:room], range(self._top, end)

    def _back_up(self, listing: IrListing, position: int, rows: int) -> None:
        """Scroll so that the statement at `position` stands `rows` rows below the top."""
        self._top, self._skipped = position, 0
        for earlier in listing.walk(position - 1, -1):
            if rows <= 0:
                break
            rows -= len(listing.rows(earlier))
            self._top, self._skipped = earlier, max(-rows, 0)

    def _shows(self, listing: IrListing, position: int, room: int) -> bool:
        cut = position == self._top and self._skipped
        return position in self._fill(listing, room)[1] and not cut

    def _reveal_focus(self, listing: IrListing, room: int) -> None:
        view = listing.view
        id = view.statement_in_focus
        if id is None and self._revealed is None:
            id = next(iter(view.code.handles), None)
        wanted = listing.history, view.step, id, view.exact, view.before, self.size
        target = listing.position(id)
        if (
            wanted != self._revealed
            and target is not None
            and not self.holds_still
            and not self._shows(listing, target, room)
        ):
            spare = room - len(listing.rows(target))
            near = abs(target - self._top) <= self.page and not view.following
            self._back_up(
                listing, target, (spare if target > self._top else 0) if near else spare // 3
            )
        self._revealed = wanted

    def lines(self, width: int, height: int) -> list[Line]:
        """Draw the statements that fit, and pin below them the step's edits that do not."""
        listing = self.listing()
        most_pinned = min(self.page // 3, 4) if listing.view.following else 0
        self._reveal_focus(listing, self.page - min(most_pinned, max(len(listing.edited) - 1, 0)))
        rows, shown = self._fill(listing, self.page)
        if most_pinned and listing.elsewhere(shown, most_pinned):
            rows, shown = self._fill(listing, self.page - most_pinned)
            begun = bool(rows) and rows[-1].pick != Pick(
                PickKind.STATEMENT, listing.history.order[max(shown.stop - 1, 0)]
            )
            pinned = listing.elsewhere(range(shown.start, shown.stop + begun), most_pinned)
            rows = self._fill(listing, self.page - len(pinned))[0]
            rows += [Row()] * (self.page - len(rows) - len(pinned)) + pinned
        self._shown = rows
        thumb = self._thumb(self._top, max(len(shown), 1), len(listing))
        return framed(Content(listing.title, ()), rows, width, height, self.is_in_front, thumb)

    @property
    def overflows(self) -> bool:
        return self._top > 0 or len(self._fill(self.listing(), self.page)[1]) < len(self.listing())

    def scroll_to_share(self, share: float) -> None:
        listing = self.listing()
        self._back_up(listing, len(listing), self.page)
        self._top, self._skipped = round(share * self._top), self._skipped if share == 1 else 0
        self._rescroll()

    def scroll_rows(self, rows: int) -> None:
        listing = self.listing()
        rows += self._skipped
        if rows < 0:
            self._back_up(listing, self._top, -rows)
        else:
            for position in listing.walk(self._top):
                size = len(listing.rows(position))
                self._top, self._skipped = position, min(rows, max(size - 1, 0))
                rows -= size
                if rows < 0:
                    break
        self._rescroll()

    def neighbour(self, direction: int) -> Pick | None:
        listing = self.listing()
        view = listing.view
        start = listing.position(view.statement_in_focus)
        if start is None or abs(start - self._top) > 2 * self.page:
            start = self._top
        moves = view.selection.statement is not None and start == listing.position(
            view.selection.statement
        )
        for position in listing.walk(start + direction if moves else start, direction):
            if listing.text(position).strip() and (rows := listing.rows(position))[0].pick:
                return rows[0].pick
            if listing.history is not view.code.history:
                break
        self.scroll_rows(direction)
        return None
