"""The command palette. It searches as each key comes, so Enter never gets ahead of the results."""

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

    def __init__(self, commands: Sequence[SystemCommand]):
        super().__init__()
        self._commands = self._found = commands
        self._chosen = 0
        self._list = Pane("commands", self._content, self._clicked)
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Horizontal(Input(placeholder="An action, a sample, a lesson…"), buttons(BACK))
            yield self._list

    def _content(self, width: int) -> Content:
        if not self._found:
            return Content("Commands", paragraph("Nothing matches.", width, "muted"))
        column = max(width - widest(own.help for own in self._found) - 1, width * 2 // 3)
        rows = [
            Row(
                [*fit([(own.title, "")], column), (f" {own.help}", "accent")],
                Pick(PickKind.COMMAND, at),
                "cursor" if at == self._chosen else "",
                at == self._chosen,
                at == self._chosen,
            )
            for at, own in enumerate(self._found)
        ]
        return Content("Commands", rows)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._found, self._chosen = matching(self._commands, event.value), 0
        self._list.repaint()

    def action_move(self, by: int) -> None:
        self._chosen = max(min(self._chosen + by, len(self._found) - 1), 0)
        self._list.repaint()

    def action_page(self, direction: int) -> None:
        self.action_move(direction * self._list.page)

    def on_input_submitted(self) -> None:
        if self._found and self.app.screen is self:
            self.close()
            self.app.call_later(self._found[self._chosen].callback)

    def _clicked(self, pane: str, pick: Pick | None, twice: bool) -> None:
        if pick and not twice:
            self._chosen = pick.value
            self.on_input_submitted()


def matching(commands: Sequence[SystemCommand], query: str) -> list[SystemCommand]:
    """Those with every word in their title or name: first by that very name, then by the phrase."""
    phrase = query.strip().lower()
    texts = {own: f"{own.title} {own.help}".lower() for own in commands}
    found = [own for own in commands if all(word in texts[own] for word in phrase.split())]
    if not phrase:
        return found
    return sorted(found, key=lambda own: (own.help.lower() != phrase, phrase not in texts[own]))
