"""A pane is a framed, scrolling list of rows. Choosing a row may select something."""

from collections.abc import Callable, Collection, Sequence

from textual import events

from ...render.frame import MARGIN, Line, framed
from ...render.rows import Content, Pick, Row, plain
from .canvas import Canvas

_WHEEL = 3
_NOTE = 18
"""A click on this many cells at the right of the bottom edge hits the "↓ N more" note."""
Clicked = Callable[[str, Pick | None, bool], None]
"""A function that is told of a click: the pane's name, what was hit, and whether it was double."""


class Pane(Canvas, can_focus=True):
    FOCUS_ON_CLICK = False  # The screen decides which pane comes to the front.

    def __init__(self, id: str, render: Callable[[int], Content], clicked: Clicked | None = None):
        super().__init__(id)
        self._make_content = render
        self._clicked = clicked
        self._content: Content | None = None
        self._content_width = 0
        self._top = 0
        self._cursor = -1
        """The row from which an arrow key moves on, since a selection may have several rows."""
        self._shown: Sequence[Row] = ()
        self.holds_still = False
        """Whether the user's last input was a click in this pane, which must then not scroll."""
        self.fold_marks: Collection[str] = ()
        """The characters on which one click does what a double click does elsewhere."""

    @property
    def page(self) -> int:
        """The number of rows that fit in the frame."""
        return max(self.outer_size.height - 2, 1)

    @property
    def is_in_front(self) -> bool:
        return self.screen.focused is self

    def forget(self) -> None:
        self._content = None
        super().forget()

    def _rescroll(self) -> None:
        """Paint the cached content again at the new scroll position."""
        super().forget()
        self.refresh()

    def content(self) -> Content:
        width = max(self.size.width - MARGIN, 8)
        if self._content is None or width != self._content_width:
            self._content, self._content_width = self._make_content(width), width
            self._reveal(self._content.rows)
        return self._content

    def on_resize(self) -> None:
        self.repaint()

    def _reveal(self, rows: Sequence[Row]) -> None:
        """Scroll as little as brings the anchored rows into view, with a margin if it fits."""
        if self.holds_still:
            return
        anchors = [index for index, row in enumerate(rows) if row.anchor]
        if not anchors:
            self._top = self._top if any(row.pick for row in rows) else 0
            return
        first, last = anchors[0], min(anchors[-1], anchors[0] + self.page - 1)
        margin = min(2, (self.page - 1 - last + first) // 2)
        self._top = max(min(self._top, first - margin), last + margin - self.page + 1)

    def lines(self, width: int, height: int) -> list[Line]:
        content = self.content()
        total = len(content.rows)
        page = self.page
        self._top = max(min(self._top, total - page), 0)
        self._shown = content.rows[self._top : self._top + page]
        below = total - self._top - page
        thumb = self._thumb(self._top, page, total)
        note = f"↓ {below} more" if below > 0 else ""
        return framed(content, self._shown, width, height, self.is_in_front, thumb, note)

    def _thumb(self, top: int, shown: int, total: int) -> range:
        """Return the rows of the frame that the scroll bar's thumb covers."""
        if shown >= total:
            return range(0)
        length = max(self.page * shown // total, 1)
        start = round((self.page - length) * min(top / (total - shown), 1))
        return range(start, start + length)

    def scroll_rows(self, rows: int) -> None:
        self._top = max(min(self._top + rows, len(self.content().rows) - self.page), 0)
        self._rescroll()

    def turn_page(self, direction: int) -> Pick | None:
        """Scroll by a page. If the pane is already at its end, return the last row's pick.

        That row may be a fold, and picking it brings the hidden rows in.
        """
        top, rows = self._top, self.content().rows
        self.scroll_rows(direction * max(self.page - 1, 1))
        return rows[-1 if direction > 0 else 0].pick if rows and top == self._top else None

    @property
    def overflows(self) -> bool:
        return len(self.content().rows) > self.page

    def neighbour(self, direction: int) -> Pick | None:
        """Return what an arrow key selects next. If there is nothing, scroll by a row instead."""
        rows = self.content().rows
        if selected := [index for index, row in enumerate(rows) if row.selected]:
            self._cursor = self._cursor if self._cursor in selected else selected[0]
            ahead = range(self._cursor + direction, len(rows) if direction > 0 else -1, direction)
        else:
            anchored = (index for index, row in enumerate(rows) if row.anchor and row.pick)
            ahead = range(next(anchored, self._top), len(rows))
        bottom = self._top + self.page
        # A selection that runs on below the pane is scrolled through before the next is picked.
        unread = direction > 0 and bottom - 1 in selected and bottom in selected
        target = next(
            (index for index in ahead if rows[index].pick and not rows[index].selected), None
        )
        if target is None or unread:
            self.scroll_rows(direction)
            return None
        self._cursor = target
        return rows[target].pick

    def scroll_to_share(self, share: float) -> None:
        """Scroll to a share of the content, from 0 for the top to 1 for the end."""
        self.scroll_rows(round(share * (len(self.content().rows) - self.page)) - self._top)

    def _is_on_bar(self, event: events.MouseEvent) -> bool:
        return event.x == self.size.width - 1 and 0 < event.y <= self.page and self.overflows

    def _follow_bar(self, event: events.MouseEvent) -> None:
        self.scroll_to_share(max(min((event.y - 1) / max(self.page - 1, 1), 1), 0))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._is_on_bar(event):
            self.capture_mouse()
            self._follow_bar(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._follow_bar(event)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def on_click(self, event: events.Click) -> None:
        if self._is_on_bar(event) or not self.display:
            return
        if event.y > self.page and event.x >= self.size.width - _NOTE and self.overflows:
            self.scroll_rows(max(self.page - 1, 1))
        elif self._clicked:
            self.lines(*self.size)  # The last paint may show a module that has been replaced.
            row = self._shown[event.y - 1] if 0 < event.y <= len(self._shown) else Row()
            if event.chain == 1:
                self._cursor = self._top + event.y - 1
            column = event.x - MARGIN // 2
            on_fold = plain(row.fragments)[column : column + 1] in self.fold_marks
            if not on_fold:
                self._clicked(self.id or "", row.pick_at(column), event.chain > 1)
            elif event.chain == 1:
                for twice in (False, True):
                    self._clicked(self.id or "", row.pick_at(column), twice)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.scroll_rows(_WHEEL)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.scroll_rows(-_WHEEL)
