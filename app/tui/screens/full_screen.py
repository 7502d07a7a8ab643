"""Defines the base class of the explorer, the gallery and the list of a project's pipelines."""

from textual.screen import Screen

from ..widgets.bar import Notice


class FullScreen(Screen[None]):
    """A screen that fills the terminal, and has a line for messages."""

    notice: Notice
