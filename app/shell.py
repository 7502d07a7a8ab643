"""What a screen may ask of the app, so that no screen imports it."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from ..compiler.load import Progress
from .library import Choice, Library
from .settings import Settings
from .theme import Theme

T = TypeVar("T")


class Shell(Protocol):
    library: Library
    settings: Settings
    palette: Theme

    def use_theme(self, theme: Theme) -> None: ...

    def open_choice(self, choice: Choice) -> None: ...

    def show_gallery(self, at_lessons: bool = False, message: str = "") -> None: ...

    def show_help(self, lead: tuple[str, str]) -> None: ...

    def perform(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        slow: bool = True,
    ) -> None:
        """Do work that may raise `InputError`. Slow work shows progress and can be cancelled."""
