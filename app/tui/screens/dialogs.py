"""Small screens over another: a question on one line, a page of text, and a load in progress."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widgets import Input

from ...render.frame import Line, tinted
from ...render.rows import Content, fit
from ..widgets.bar import Notice
from ..widgets.canvas import Canvas


class Prompt(ModalScreen[str | None]):
    """The screen behind it stays readable. `accept` takes an answer, or says what is wrong."""

    DEFAULT_CSS = """
    Prompt { background: transparent; }
    Prompt > Vertical { dock: bottom; height: auto; background: $panel; }
    Prompt Input, Prompt Input:focus {
        border: none; height: 1; padding: 0 1; background: $primary 25%;
    }
    """
    BINDINGS = [Binding("escape", "dismiss", show=False)]

    def __init__(
        self, question: str, accept: Callable[[str], str | None], value: str = "", hint: str = ""
    ):
        super().__init__()
        self._question = question
        self._accept = accept
        self._notice = Notice()
        self._input = Input(value, hint)

    def compose(self) -> ComposeResult:
        with Vertical():
            yield self._notice
            yield self._input

    def on_mount(self) -> None:
        self._notice.say(f"{self._question}  (esc goes back)")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if complaint := self._accept(event.value):
            self._notice.say(complaint, "warning")
            self._input.select_all()
            if self._input.placeholder:
                self._input.clear()
        else:
            self.dismiss(event.value)


class Page(Canvas):
    """As tall as its text, so that the container around it scrolls."""

    DEFAULT_CSS = "Page { height: auto; }"

    def __init__(self, render: Callable[[int], Content]):
        super().__init__()
        self._make_content = render

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._make_content(max(width, 8)).rows)

    def lines(self, width: int, height: int) -> list[Line]:
        return [tinted(fit(row.spans, width)) for row in self._make_content(width).rows]


class Reader(ModalScreen[None]):
    DEFAULT_CSS = """
    Reader { align: center middle; }
    Reader VerticalScroll {
        max-width: 110; height: 100%; max-height: 44; padding: 0 1; background: $background;
        border: heavy $accent; border-title-style: bold; scrollbar-size-vertical: 1;
    }
    """
    BINDINGS = [
        Binding("escape,q,enter,question_mark,f1,v", "dismiss", show=False),
        Binding("j", "scroll(1)", show=False),
        Binding("k", "scroll(-1)", show=False),
        Binding("space", "scroll(16)", show=False),
    ]

    def __init__(self, render: Callable[[int], Content]):
        super().__init__()
        self._page = Page(render)
        self._scroller = VerticalScroll(self._page)
        self._scroller.border_title = f"{render(80).title} · esc closes"

    def compose(self) -> ComposeResult:
        yield self._scroller

    def update(self) -> None:
        self._page.forget()
        self._page.refresh(layout=True)

    def action_scroll(self, rows: int) -> None:
        self._scroller.scroll_relative(y=rows, animate=False)


class Busy(ModalScreen[None]):
    """Says what a worker is doing. Escape gives the work up."""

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

    def action_cancel(self) -> None:
        self._cancel()
