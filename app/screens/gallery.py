"""The gallery: samples, lessons, and the way to a file."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.screen import Screen

from ... import samples
from ..library import Choice
from ..panes.bar import Bar, Notice
from ..panes.pane import Pane
from ..render.bars import Item, footer
from ..render.beside import hlsl_spans
from ..render.rows import Content, Pick, Row, paragraph, wrap

if TYPE_CHECKING:
    from ..shell import Shell

_TAGLINE = " Step through LLVM's binding passes, and see why each resource got its number"


class Gallery(Screen[None]):
    DEFAULT_CSS = """
    Gallery > Container { height: 1fr; }
    Gallery #choices { height: 1fr; }
    Gallery #about { height: 6; }
    Gallery.-wide > Container { layout: horizontal; }
    Gallery.-wide #choices { width: 66; }
    Gallery.-wide #about { width: 1fr; height: 1fr; }
    """
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]
    BINDINGS = [
        Binding("down,j", "move(1)", show=False),
        Binding("up,k", "move(-1)", show=False),
        Binding("pagedown", "move(10)", show=False),
        Binding("pageup", "move(-10)", show=False),
        Binding("home,g", "move(-999)", show=False),
        Binding("end,G", "move(999)", show=False),
        Binding("enter", "open", show=False),
        Binding("L", "lessons", show=False),
        Binding("o", "app.pick_file", show=False),
        Binding("escape", "app.leave_gallery", show=False),
        Binding("t", "app.next_theme", show=False),
        Binding("question_mark,f1", "app.help", show=False),
        Binding("q", "app.quit", show=False),
    ]

    def __init__(self, shell: "Shell", at_lessons: bool = False):
        super().__init__()
        self._shell = shell
        self._choices = shell.library.choices()
        self._at = next(at for at, choice in enumerate(self._choices) if choice.kind != "file")
        self._panes = Pane("choices", self._list), Pane("about", self._about, lambda: False)
        self.notice = Notice()
        if at_lessons:
            self.action_lessons()

    def compose(self) -> ComposeResult:
        yield Bar(
            "header",
            lambda width: [Item([(" bindscope ", "brand"), (_TAGLINE * (width > 90), "muted")])],
        )
        yield Container(*self._panes)
        yield self.notice
        yield Bar("footer", self._footer)

    def _footer(self, width: int) -> list[Item]:
        hints = [("↑↓", "choose", ""), ("enter", "open", "open"), ("L", "lessons", "lessons")]
        hints += [("o", "open a file", "app.pick_file")] * self._shell.library.on_host
        return footer(
            [
                *hints,
                ("t", "theme", "app.next_theme"),
                ("?", "help", "app.help"),
                ("q", "quit", "app.quit"),
            ],
            width,
        )

    def _list(self, width: int) -> Content:
        rows: list[Row] = []
        for at, choice in enumerate(self._choices):
            if not at or choice.group != self._choices[at - 1].group:
                rows += [Row()] * bool(at) + [Row([(choice.group, "title")])]
            page, done = (
                self._shell.settings.progress(choice.name)
                if choice.kind == "lesson"
                else (0, False)
            )
            mark = ("✓ ", "ok") if done else ("◐ ", "changed") if page else ("  ", "")
            name = f"{choice.name:<23}" if choice.kind == "sample" else ""
            here = at == self._at
            rows.append(
                Row(
                    [mark, (name, "accent"), (choice.title, "name" if here else "")],
                    Pick("choice", at),
                    "",
                    here,
                    here,
                )
            )
        return Content("Gallery", rows)

    def _about(self, width: int) -> Content:
        choice = self._choices[self._at]
        rows = paragraph(choice.description, width)
        if choice.kind == "sample":
            rows.append(Row([(f"bindscope {choice.path}", "muted")]))
        modules = samples.modules(choice.name) if choice.kind == "sample" else choice.sources
        sources = [module.hlsl or module.ir[:4000] for module in modules]
        for text in sources if self.has_class("-wide") else ():
            lines = (wrap(hlsl_spans(line), width, 4) for line in text.splitlines()[:100])
            rows += [Row(), *(Row(part) for parts in lines for part in parts)]
        return Content(choice.title, rows)

    def _choose(self, at: int) -> None:
        self._at = max(0, min(at, len(self._choices) - 1))
        self.notice.say("")
        for pane in self._panes:
            pane.repaint()

    def action_move(self, by: int) -> None:
        self._choose(self._at + by)

    def action_lessons(self) -> None:
        """The first lesson that is not finished."""
        lessons = [at for at, choice in enumerate(self._choices) if choice.kind == "lesson"]
        unfinished = (
            at for at in lessons if not self._shell.settings.progress(self._choices[at].name)[1]
        )
        self._choose(next(unfinished, lessons[0]))

    def action_open(self) -> None:
        choice: Choice = self._choices[self._at]
        self._shell.open_choice(choice)

    def on_pane_picked(self, message: Pane.Picked) -> None:
        if message.pick:
            again = message.pick.value == self._at
            self._choose(message.pick.value)
            if again:
                self.action_open()
