"""What a screen may ask of the app, so that no screen imports it."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from ...compiler.readers.file import Progress
from ..course.catalog import Catalog, Offer
from ..render.theme import Theme
from ..state.settings import Settings
from .actions import Handlers

T = TypeVar("T")
NOT_FOR_VISITORS = "That needs the host's files, so it is off in a served session."


class AppServices(Protocol):
    catalog: Catalog
    settings: Settings
    palette: Theme
    presenting: bool
    last_offer: str
    """The title of the offer on which the gallery's cursor was left."""

    def toggle_presenting(self) -> None: ...

    def leave(self) -> None:
        """Quit. A visitor is asked first."""

    def actions(self) -> Handlers:
        """The actions that belong to the app as a whole."""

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
        """Do work that may raise `InputError`. Slow work shows progress and can be cancelled."""
