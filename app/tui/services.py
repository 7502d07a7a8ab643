"""Declares what a screen may ask of the app, so that no screen has to import the app."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from ...compiler.readers.file import Progress
from ..course.catalog import Catalog, Offer
from ..render.theme import Theme
from ..state.settings import Settings
from .actions import Handlers

T = TypeVar("T")
NOT_FOR_VISITORS = "That action needs the host's files, so it is off in a served session."


class AppServices(Protocol):
    catalog: Catalog
    settings: Settings
    palette: Theme
    presenting: bool
    last_offer: str
    """The title of the offer on which the gallery's cursor was left."""

    def toggle_presenting(self) -> None: ...

    def leave(self) -> None:
        """Quit the app. A visitor of `serve` is asked to confirm first."""

    def actions(self) -> Handlers:
        """Return the handlers of the actions that belong to the whole app."""

    def open_offer(self, offer: Offer) -> None: ...

    def show_gallery(self, at_lessons: bool = False, message: str = "") -> None: ...

    def show_help(self, lead: tuple[str, str]) -> None: ...

    def perform(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        slow: bool = True,
    ) -> None:
        """Run `work`, pass its result to `done`, and show any `InputError` to the user.

        Slow work runs in a thread, shows its progress and can be cancelled.
        """
