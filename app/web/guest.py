"""Runs the app for one visitor of `serve`, who cannot open files, save files or run clang."""

import pickle
import sys
from pathlib import Path

from ..course.catalog import Catalog
from ..render.theme import Theme
from ..state.settings import Settings
from ..tui.application import Bindscope


def guest_app(catalog: Catalog, theme: Theme) -> Bindscope:
    return Bindscope(
        lambda app: app.show_gallery(), catalog, Settings(), theme, catalog.for_projector
    )


if __name__ == "__main__":
    # The server wrote this file, in a folder that only its own user can enter.
    guest_app(*pickle.loads(Path(sys.argv[1]).read_bytes())).run()
