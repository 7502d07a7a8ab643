"""The file picker lets the user type a path or browse for a shader."""

import os
from collections.abc import Iterable
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import DirectoryTree, Input

from ....compiler.readers.languages import GLSL_STAGES, HLSL_SUFFIXES
from ...inputs import SAMPLE
from ...render.rows import visible
from ..widgets.bar import Notice
from .dialogs import BACK, Dialog, buttons

_SUFFIXES = (
    ".ll",
    ".bc",
    ".spv",
    ".gfxr",
    "",
    *HLSL_SUFFIXES,
    ".glsl",
    ".slang",
    *(f".{stage}" for stage in GLSL_STAGES),
)


class ShaderTree(DirectoryTree):
    ICON_NODE, ICON_NODE_EXPANDED, ICON_FILE = "▸ ", "▾ ", "  "

    def filter_paths(self, paths: Iterable[Path]) -> Iterable[Path]:
        shown = (path for path in paths if not path.name.startswith("."))
        return [path for path in shown if path.suffix.lower() in _SUFFIXES or os.path.isdir(path)]

    def process_label(self, label: Text | str) -> Text:
        return Text(visible(str(label)))


class FilePicker(Dialog[str]):
    DEFAULT_CSS = "FilePicker { background: $background; } FilePicker ShaderTree { height: 1fr; }"
    BINDINGS = [Binding("down", "app.focus_next", show=False)]

    def compose(self) -> ComposeResult:
        yield Notice()
        yield Input(placeholder="A path to a file or a folder")
        yield ShaderTree(".")
        yield buttons(BACK)

    def on_mount(self) -> None:
        self.query_one(Notice).say(
            "Open IR, bitcode, HLSL, SPIR-V or .gfxr. Type a path, or ↓ to browse."
        )

    def on_input_submitted(self, event: Input.Submitted) -> None:
        path = os.path.expanduser(event.value.strip() or ".")
        if os.path.isdir(path):
            tree = self.query_one(ShaderTree)
            tree.path = path
            tree.focus()
        elif not os.path.exists(path) and not path.startswith(SAMPLE):
            self.query_one(Notice).say(f"There is no {path}.", "warning")
        else:
            self.close("./-" if path == "-" else path)

    def on_directory_tree_file_selected(self, event: DirectoryTree.FileSelected) -> None:
        self.close(os.path.join(".", event.path))
