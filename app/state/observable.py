"""Lets state announce its changes, so that no action has to remember to redraw the screen."""

from collections.abc import Callable


class Observable:
    """Calls `on_change` whenever an attribute is assigned.

    Attributes that the screen shows must be immutable, because a change in place goes unnoticed.
    """

    on_change: Callable[[], None] | None = None

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        if self.on_change:
            self.on_change()
