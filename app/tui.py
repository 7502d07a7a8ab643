"""The Textual app: it opens things, runs slow work, and holds the theme and the palette."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

from textual.app import App, SystemCommand
from textual.markup import escape
from textual.screen import Screen
from textual.theme import Theme as TextualTheme

from ..compiler.errors import InputError
from ..compiler.inputs.source import Source
from ..compiler.load import Progress, trace_source
from ..themes import BUILT_IN
from .actions import ACTIONS, BY_NAME, shown_keys
from .glossary import GLOSSARY
from .lesson import Lesson, read_lesson
from .library import Choice, Library
from .opening import read_sources
from .pane_kinds import KINDS
from .panes.canvas import Canvas
from .render.help import help_page
from .render.rows import Content, paragraph, visible
from .screens.dialogs import Busy, Reader
from .screens.explorer import Explorer
from .screens.gallery import Gallery
from .session import Session
from .settings import Settings
from .theme import Theme, find_theme
from .tutor import Tutor
from .workspace import Workspace, open_workspace

T = TypeVar("T")
_WELCOME = (
    "bindscope",
    "Choose a sample or a lesson with ↑ ↓ and Enter. These keys work once a module is open.",
)


class Cancelled(Exception):
    """Raised in a worker at its next report of progress."""


class Bindscope(App[None]):
    TITLE = "bindscope"

    def __init__(
        self,
        start: Callable[["Bindscope"], None],
        library: Library,
        settings: Settings,
        theme: Theme,
        present: bool = False,
    ):
        # With NO_COLOR, Textual then leaves the terminal's colours alone, and paints no greys.
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        self.library = library
        self.settings = settings
        self.palette = theme
        self._start = start
        self._present = present
        self._themes = list(dict.fromkeys([*BUILT_IN, theme.name]))
        self.use_theme(theme)

    def on_mount(self) -> None:
        self._start(self)

    def on_unmount(self) -> None:
        self.workers.cancel_all()
        _stop_children()

    def use_theme(self, theme: Theme) -> None:
        self.palette, colors = theme, theme.colors
        self.register_theme(
            TextualTheme(
                theme.name,
                primary=colors["accent"],
                accent=colors["accent"],
                foreground=colors["text"],
                background=colors["background"],
                surface=colors["background"],
                panel=colors["panel"],
                dark=theme.dark,
            )
        )
        self.theme = theme.name
        for screen in self.screen_stack if self.is_running else ():
            for canvas in screen.query(Canvas):
                canvas.repaint()

    def action_next_theme(self) -> None:
        self.choose_theme(
            self._themes[(self._themes.index(self.palette.name) + 1) % len(self._themes)]
        )

    def choose_theme(self, name: str) -> None:
        self.perform(name, lambda _: find_theme(name), self.use_theme, slow=False)
        self.settings.remember_theme(self.palette.name)

    def perform(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        slow: bool = True,
    ) -> None:
        cancelled = threading.Event()
        threads: list[int] = []

        def progress(stage: str) -> None:
            if cancelled.is_set():
                raise Cancelled
            busy.stage = stage

        def attempt() -> Callable[[], None]:
            threads.append(threading.get_ident())
            try:
                return partial(done, work(progress))
            except InputError as error:
                return partial(self.report, error)
            except Cancelled:
                return lambda: None

        def finish(outcome: Callable[[], None]) -> None:
            if not cancelled.is_set():
                cancelled.set()
                while busy in self.screen_stack:
                    self.pop_screen()
                outcome()

        def give_up() -> None:
            for thread in threads:
                _stop_children(thread)
            self._tell("Cancelled.", "warning")

        busy = Busy(title, lambda: finish(give_up))
        if slow:
            self.push_screen(busy)
            self.run_worker(lambda: self.call_later(finish, attempt()), thread=True)
        else:
            attempt()()

    def report(self, error: InputError) -> None:
        self._tell(str(error), "error")
        if error.detail:
            lines = [str(error), "", *error.detail.splitlines()]
            self.push_screen(
                Reader(
                    lambda width: Content(
                        "Error", [row for line in lines for row in paragraph(line, width)]
                    )
                )
            )

    def _tell(self, message: str, role: str) -> None:
        if not isinstance(self.screen, Explorer | Gallery):
            self.show_gallery()
        assert isinstance(self.screen, Explorer | Gallery)
        self.screen.notice.say(message, role)

    def _show(self, screen: Screen[None]) -> None:
        while len(self.screen_stack) > 1:
            self.pop_screen()
        self.push_screen(screen)

    def explore(self, workspace: Workspace, step: int = 0) -> None:
        session = Session(workspace)
        session.go(step)
        self._show(Explorer(self, session, None, self._present))

    def teach(self, lesson: Lesson) -> None:
        tutor = Tutor(lesson, self.library.options, self.settings)
        self._show(Explorer(self, tutor.session, tutor, self._present))

    def open_sources(
        self,
        title: str,
        read: Callable[[], Sequence[Source]],
        slow: bool,
        binds: Sequence[str] = (),
        step: int = 0,
    ) -> None:
        def work(progress: Progress) -> Workspace:
            traces = [trace_source(source, self.library.options, progress) for source in read()]
            return open_workspace(traces, progress).rebound(binds)

        self.perform(title, work, partial(self.explore, step=step), slow)

    def open_choice(self, choice: Choice) -> None:
        options = self.library.options
        if choice.kind == "file":
            self.action_pick_file()
        elif choice.kind == "lesson":
            self.teach(choice.lesson or read_lesson(choice.path, options))
        elif choice.kind == "given":
            self.open_sources(choice.title, lambda: choice.sources, slow=True)
        else:
            self.open_sources(choice.path, lambda: read_sources([choice.path], options), slow=False)

    def action_pick_file(self) -> None:
        if not self.library.on_host:
            return
        from .screens.files import FilePicker

        def chosen(path: str | None) -> None:
            if path:
                self.open_sources(
                    path, lambda: read_sources([path], self.library.options), slow=True
                )

        self.push_screen(FilePicker(), chosen)

    def show_gallery(self, at_lessons: bool = False, message: str = "") -> None:
        gallery = Gallery(self, at_lessons)
        self.push_screen(gallery)
        gallery.notice.say(message, "ok")

    def action_gallery(self) -> None:
        self.show_gallery(isinstance(self.screen, Explorer) and self.screen.tutor is not None)

    def action_leave_gallery(self) -> None:
        if any(isinstance(screen, Explorer) for screen in self.screen_stack):
            self.pop_screen()

    def action_help(self) -> None:
        self.show_help(_WELCOME)

    def show_help(self, lead: tuple[str, str]) -> None:
        keys = {
            group: [
                (" ".join(shown_keys(a)), a.title)
                for a in actions
                if self.library.on_host or not a.on_host
            ]
            for group, actions in ACTIONS.items()
        }
        self.push_screen(Reader(partial(help_page, lead, keys, GLOSSARY)))

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        """Ours alone: Textual's own would let a visitor save a screenshot on the host."""
        if isinstance(screen, Explorer):
            for action in BY_NAME.values():
                applies = screen.check_action(action.name, ()) and (
                    screen.tutor or not action.name.startswith("turn")
                )
                if applies and not action.name.startswith(("move", "page", "app.command_palette")):
                    yield SystemCommand(
                        action.title,
                        escape(f"key: {shown_keys(action)[0]}"),
                        partial(self.run_action, action.name, screen),
                    )
            for name in screen.offered():
                yield SystemCommand(
                    f"Pane: {KINDS[name].tab}",
                    f"key: {KINDS[name].digit}",
                    partial(screen.bring_forward, name),
                )
        for choice in self.library.choices():
            title = escape(visible(f"{choice.group.removesuffix('s')}: {choice.title}"))
            yield SystemCommand(
                title, escape(visible(choice.name)), partial(self.open_choice, choice)
            )
        for name in self._themes:
            yield SystemCommand(
                escape(visible(f"Theme: {name}")), "", partial(self.choose_theme, name)
            )


def _stop_children(thread: int | None = None) -> None:
    from ..compiler.llvm.process import stop_children

    stop_children(thread)
