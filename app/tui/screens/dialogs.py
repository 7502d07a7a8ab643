"""Dialogs open over a screen to ask a question, show a page of text, or report progress."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widgets import Input

from ...render.bars import Hint, footer
from ...render.frame import Line, tinted
from ...render.rows import Content, Pick, PickKind, Row, fit, paragraph
from ..widgets.bar import Bar, Notice
from ..widgets.canvas import Canvas

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    """A dialog that Esc or a click outside closes. A second request to close it does nothing."""

    BINDINGS = [Binding("escape", "close", show=False)]

    def close(self, result: T | None = None) -> None:
        if self.app.screen is self:
            self.dismiss(result)

    def action_close(self) -> None:
        self.close()

    def on_click(self, event: events.Click) -> None:
        """Close on a click outside, unless it ends the double click that opened the dialog."""
        if event.widget is self and event.chain == 1:
            self.close()


def buttons(*hints: Hint) -> Bar:
    """Make a bar of clickable hints that is only as wide as the hints."""
    bar = Bar("buttons", lambda width: footer(hints, width))
    bar.styles.width = sum(len(key) + len(word) + 3 for key, word, _ in hints)
    return bar


BACK = Hint("esc", "go back", "close")


class Prompt(Dialog[str]):
    """Asks for one line of text, and leaves the screen behind it readable.

    `accept` is given each answer. It returns a complaint, or None to accept the answer.
    """

    DEFAULT_CSS = """
    Prompt { background: transparent; }
    Prompt > Vertical { dock: bottom; height: auto; background: $panel; }
    Prompt Horizontal { height: 1; }
    Prompt Input, Prompt Input:focus {
        border: none; width: 1fr; height: 1; padding: 0 1; background: $primary 25%;
    }
    """

    def __init__(
        self, question: str, accept: Callable[[str], str | None], value: str = "", hint: str = ""
    ):
        """Typing replaces `value`, unless there is a `hint`: then `value` is the answer's start."""
        super().__init__()
        self._question = question
        self._accept = accept
        self._asking, self._complaint = Notice("question"), Notice("complaint")
        self._input = Input(value, hint, select_on_focus=not hint)

    def compose(self) -> ComposeResult:
        with Vertical():
            yield from (self._asking, self._complaint)
            yield Horizontal(self._input, buttons(Hint("enter", "ok", "submit"), BACK))

    def on_mount(self) -> None:
        self._asking.say(self._question)

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        if self.app.screen is not self:
            return
        if complaint := self._accept(self._input.value):
            self._complaint.say(complaint, "warning")
            self._input.select_all()
            if self._input.placeholder:
                self._input.clear()
        else:
            self.close(self._input.value)


class Confirm(Dialog[None]):
    DEFAULT_CSS = """
    Confirm { background: transparent; }
    Confirm > Vertical { dock: bottom; height: auto; background: $panel; }
    """
    BINDINGS = [Binding("y", "confirm", show=False), Binding("n", "close", show=False)]

    def __init__(self, question: str, confirmed: Callable[[], None]):
        super().__init__()
        self._question = question
        self._confirmed = confirmed

    def compose(self) -> ComposeResult:
        yield Vertical(Notice(), buttons(Hint("y", "yes", "confirm"), BACK))

    def on_mount(self) -> None:
        self.query_one(Notice).say(self._question, "warning")

    def action_confirm(self) -> None:
        self.close()
        self._confirmed()


class TextSheet(Canvas):
    """A widget that is as tall as its text, so that the container around it does the scrolling."""

    DEFAULT_CSS = "TextSheet { height: auto; }"

    def __init__(self, render: Callable[[int], Content]):
        super().__init__()
        self._make_content = render

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._make_content(max(width, 8)).rows)

    def lines(self, width: int, height: int) -> list[Line]:
        return [tinted(fit(row.fragments, width)) for row in self._make_content(width).rows]


class ChoiceDialog(Dialog[int]):
    """Lets the user choose one of a few options. The result is the position of that option."""

    DEFAULT_CSS = """
    ChoiceDialog { background: transparent; }
    ChoiceDialog > Vertical { dock: bottom; height: auto; background: $panel; }
    """
    BINDINGS = [
        Binding("down,j", "move(1)", show=False),
        Binding("up,k", "move(-1)", show=False),
        Binding("enter", "submit", show=False),
        *(Binding(str(digit), f"choose({digit - 1})", show=False) for digit in range(1, 10)),
    ]

    def __init__(self, question: str, options: Sequence[str]):
        super().__init__()
        self._question = question
        self._options = options
        self._cursor = 0
        self._sheet = TextSheet(self._listed)

    def _listed(self, width: int) -> Content:
        rows: list[Row] = []
        for position, option in enumerate(self._options):
            is_at_cursor = position == self._cursor
            lead = [(f" {'›' if is_at_cursor else ' '} {position + 1}  ", "accent")]
            lines = paragraph(option, width - 1, "name" if is_at_cursor else "", lead)
            rows += (Row(line.fragments, Pick(PickKind.COMMAND, position)) for line in lines)
        return Content("", rows)

    def compose(self) -> ComposeResult:
        yield Vertical(Notice(), self._sheet, buttons(Hint("enter", "try it", "submit"), BACK))

    def on_mount(self) -> None:
        self.query_one(Notice).say(self._question)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._sheet:
            sheet = self._sheet.region
            pick = self._listed(sheet.width).rows[event.screen_y - sheet.y].pick
            self.close(pick.value if pick else None)

    def action_move(self, by: int) -> None:
        self._cursor = (self._cursor + by) % len(self._options)
        self._sheet.repaint()

    def action_choose(self, position: int) -> None:
        if position < len(self._options):
            self.close(position)

    def action_submit(self) -> None:
        self.close(self._cursor)


class TextDialog(Dialog[None]):
    """Shows a scrolling page of text, such as the help."""

    DEFAULT_CSS = """
    TextDialog { align: center middle; }
    TextDialog VerticalScroll {
        max-width: 110; height: 100%; max-height: 44; padding: 0 1; background: $background;
        border: heavy $accent; border-title-style: bold; scrollbar-size-vertical: 1;
    }
    """
    BINDINGS = [
        Binding("q,enter,question_mark,f1,v", "close", show=False),
        Binding("j", "scroll(1)", show=False),
        Binding("k", "scroll(-1)", show=False),
        Binding("space", "scroll(16)", show=False),
    ]

    def __init__(self, render: Callable[[int], Content]):
        super().__init__()
        self._page = TextSheet(render)
        self._scroller = VerticalScroll(self._page)
        self._scroller.border_title = f"{render(80).title} · ✕ esc closes"

    def compose(self) -> ComposeResult:
        yield self._scroller

    def update(self) -> None:
        self._page.forget()
        self._page.refresh(layout=True)

    def on_click(self, event: events.Click) -> None:
        """Close on a click on the title too, because the dialog may fill a small screen."""
        if event.screen_y == self._scroller.region.y and event.chain == 1:
            self.close()

    def action_scroll(self, rows: int) -> None:
        self._scroller.scroll_relative(y=rows, animate=False)


class Busy(ModalScreen[None]):
    """Says what a background thread is doing. Esc cancels the work."""

    DEFAULT_CSS = "Busy { background: transparent; } Busy Notice { dock: bottom; }"
    BINDINGS = [Binding("escape,q", "cancel", show=False)]

    def __init__(self, title: str, cancel: Callable[[], None]):
        super().__init__()
        self.activity = "Reading"
        self._title = title
        self._cancel = cancel
        self._notice = Notice()
        self._ticks = 0

    def compose(self) -> ComposeResult:
        yield self._notice

    def on_mount(self) -> None:
        self._tick()
        self.set_interval(0.25, self._tick)

    def _tick(self) -> None:
        self._notice.say(
            f"{'◐◓◑◒'[self._ticks % 4]} {self._title}: {self.activity},"
            f" {self._ticks // 4} s. Esc cancels."
        )
        self._ticks += 1

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._notice:
            self._cancel()

    def action_cancel(self) -> None:
        self._cancel()
