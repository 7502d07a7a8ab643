"""What the explorer, the gallery and a project's list have in common."""

from textual.screen import Screen

from ..widgets.bar import Notice


class FullScreen(Screen[None]):
    """A whole screen, with a line for messages."""

    notice: Notice
