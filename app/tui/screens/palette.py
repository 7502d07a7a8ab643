"""The command palette filters on every key, so Enter always acts on the results that it shows."""

from collections.abc import Sequence

from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from ...render.rows import Content, Pick, PickKind, Row, fit, paragraph, widest
from ..widgets.pane import Pane
from .dialogs import BACK, Dialog, buttons


class Palette(Dialog[None]):
    DEFAULT_CSS = """
    Palette { align: center top; }
    Palette > Vertical { max-width: 96; height: 100%; max-height: 22; background: $panel; }
    Palette Horizontal { height: 1; }
    Palette Pane { height: 1fr; }
    Palette Input, Palette Input:focus {
        border: none; width: 1fr; height: 1; padding: 0 1; background: $primary 25%;
    }
    """
    BINDINGS = [
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
    ]

    def __init__(
        self,
        commands: Sequence[SystemCommand],
        heading: str = "Commands",
        hint: str = "An action, a sample, a lesson…",
    ):
        super().__init__()
        self._heading, self._hint = heading, hint
        self._commands = self._matches = commands
        self._chosen = 0
        self._list = Pane("commands", self._content, self._clicked)
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Horizontal(Input(placeholder=self._hint), buttons(BACK))
            yield self._list

    def _content(self, width: int) -> Content:
        if not self._matches:
            return Content(self._heading, paragraph("Nothing matches.", width, "muted"))
        column = max(width - widest(command.help for command in self._matches) - 1, width * 2 // 3)
        rows = [
            Row(
                [*fit([(command.title, "")], column), (f" {command.help}", "accent")],
                Pick(PickKind.COMMAND, index),
                "cursor" if index == self._chosen else "",
                index == self._chosen,
                index == self._chosen,
            )
            for index, command in enumerate(self._matches)
        ]
        return Content(self._heading, rows)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._matches, self._chosen = matching(self._commands, event.value), 0
        self._list.repaint()

    def action_move(self, by: int) -> None:
        self._chosen = max(min(self._chosen + by, len(self._matches) - 1), 0)
        self._list.repaint()

    def action_page(self, direction: int) -> None:
        self.action_move(direction * self._list.page)

    def on_input_submitted(self) -> None:
        if self._matches and self.app.screen is self:
            self.close()
            self.app.call_later(self._matches[self._chosen].callback)

    def _clicked(self, pane: str, pick: Pick | None, twice: bool) -> None:
        if pick and not twice:
            self._chosen = pick.value
            self.on_input_submitted()


def matching(commands: Sequence[SystemCommand], query: str) -> list[SystemCommand]:
    """Return the commands whose title or name has every word of the query.

    A command with exactly that name comes first, and then the commands that have the whole phrase.
    """
    phrase = query.strip().lower()
    texts = {command: f"{command.title} {command.help}".lower() for command in commands}
    matches = [
        command for command in commands if all(word in texts[command] for word in phrase.split())
    ]
    if not phrase:
        return matches
    return sorted(
        matches, key=lambda command: (command.help.lower() != phrase, phrase not in texts[command])
    )
