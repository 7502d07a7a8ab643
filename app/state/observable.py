"""State that says when it changes, so that nobody has to remember to redraw."""

from collections.abc import Callable


class Observable:
    """Assigning to any attribute calls `on_change`. Hold only immutable values in one."""

    on_change: Callable[[], None] | None = None

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        if self.on_change:
            self.on_change()
