"""Defines the base class of the explorer, the gallery and the list of a project's pipelines."""

from textual.screen import Screen

from ..widgets.bar import Notice


class FullScreen(Screen[None]):
    """A screen that fills the terminal, and has a line for messages."""

    notice: Notice

    @property
    def covers_a_screen(self) -> bool:
        return len(self.app.screen_stack) > 2  # Textual's blank default screen is at the bottom.

    def action_back(self) -> None:
        """Return to the screen below this one, if there is one."""
        if self.covers_a_screen and self.is_active:
            self.app.pop_screen()
