"""Defines the list from which the user opens a sample, a lesson or a project's pipeline."""

from typing import cast

from rich.text import Text
from textual import events
from textual.widgets import OptionList

from ...render.bars import Hint
from ...render.rows import Fragments, visible
from ..services import AppServices

LIST_HINTS = Hint("↑↓", "choose", "focused.cursor_down"), Hint("enter", "open", "focused.select")


class OfferList(OptionList):
    BINDINGS = [("j", "cursor_down"), ("k", "cursor_up"), ("g", "first"), ("G", "last")]

    def styled(self, fragments: Fragments) -> Text:
        """Return the text of an entry, in the styles of the app's theme."""
        roles = cast("AppServices", self.app).palette.roles
        return Text.assemble(*((visible(text), roles.get(role, "")) for text, role in fragments))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Turn paging off while the list has no room for a line, because Textual would fail."""
        return not action.startswith("page_") or self.scrollable_content_region.area > 0

    def on_click(self, event: events.Click) -> None:
        """Highlight an offer on the first click, and let a second click open it."""
        clicked = event.style.meta.get("option")
        if clicked is not None and clicked != self.highlighted:
            self.highlighted = clicked
            event.prevent_default()
