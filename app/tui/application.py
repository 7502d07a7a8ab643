"""The Textual app opens modules, lessons and projects, and holds the theme and the palette."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from textual import events
from textual.app import App, SystemCommand
from textual.screen import Screen
from textual.theme import Theme as TextualTheme

from ...compiler.errors import InputError, NoPartChosen
from ...compiler.model.application import Application
from ...compiler.readers.file import Progress, quietly
from ...compiler.readers.read import CAPTURE_SUFFIX
from ...compiler.tools.process import stop_children
from ...compiler.trace import Trace
from ...themes import BUILT_IN
from ..course.catalog import Catalog, Offer, OfferKind
from ..course.glossary import GLOSSARY
from ..course.lesson import Lesson, read_lesson
from ..course.tutor import Tutor
from ..inputs import open_names
from ..render.panes.help import help_page
from ..render.rows import Content, paragraph
from ..render.theme import Theme, find_theme
from ..state.session import Session
from ..state.settings import Settings
from ..state.workspace import Workspace, open_workspace
from .actions import ACTIONS, BY_NAME, Handlers, shown_keys
from .background import BackgroundWork
from .escape_key import separate_escape_from_next_key
from .explorer.screen import Explorer
from .input_queue import InputQueue
from .pane_kinds import KINDS
from .screens.dialogs import Confirm, TextDialog
from .screens.full_screen import FullScreen
from .screens.gallery import Gallery
from .screens.palette import Palette
from .widgets.canvas import Canvas

if TYPE_CHECKING:
    from ..project.plan import ProjectPlan
    from .project_host import ProjectHost

T = TypeVar("T")
_FOR_PROJECTORS = "high-contrast"
_WELCOME = (
    "bindscope",
    "Choose a sample or a lesson with ↑ ↓ and Enter. These keys work once a module is open.",
)


class Bindscope(App[None]):
    """The app, which gives its screens the `AppServices`. `start` opens the first screen."""

    TITLE = "bindscope"

    def __init__(
        self,
        start: Callable[["Bindscope"], None],
        catalog: Catalog,
        settings: Settings,
        theme: Theme,
        present: bool = False,
    ):
        # With NO_COLOR, this makes Textual keep the terminal's colours instead of painting greys.
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        separate_escape_from_next_key()
        self.catalog = catalog
        self.settings = settings
        self.palette = theme
        self._start = start
        self.presenting = present
        self.last_offer = ""
        self._usual_theme = theme
        """The theme that comes back when presenter mode ends."""
        self.input = InputQueue(self, super().on_event)
        self._project: ProjectHost | None = None
        self._themes = list(dict.fromkeys([*BUILT_IN, theme.name]))
        self.use_theme(find_theme(_FOR_PROJECTORS) if present else theme)

    def on_mount(self) -> None:
        self.input.start()
        self._start(self)
        self._inform_page()

    async def on_event(self, event: events.Event) -> None:
        if not self.input.takes(event):
            await super().on_event(event)

    def on_unmount(self) -> None:
        self.input.stop()
        self.workers.cancel_all()
        stop_children()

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
        if self.is_running:
            self._inform_page()

    def action_next_theme(self) -> None:
        self.choose_theme(
            self._themes[(self._themes.index(self.palette.name) + 1) % len(self._themes)]
        )

    def choose_theme(self, name: str) -> None:
        self.perform(name, lambda _: find_theme(name), self.use_theme, slow=False)
        self._usual_theme = self.palette
        self.settings.remember_theme(self.palette.name)

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        self.use_theme(find_theme(_FOR_PROJECTORS) if self.presenting else self._usual_theme)

    def _inform_page(self) -> None:
        """Tell the served page our background colour and mode, through its address."""
        if self.is_web:
            background = self.palette.colors["background"].removeprefix("#")
            mode = "&present" if self.presenting else ""
            self.open_url(f"#background={background}{mode}", new_tab=False)

    def leave(self) -> None:
        if self.catalog.on_host:
            self.exit()
        elif not isinstance(self.screen, Confirm):
            self.push_screen(Confirm("End your session? Your progress is not kept.", self.exit))

    async def action_quit(self) -> None:
        self.leave()

    def action_command_palette(self) -> None:
        if isinstance(self.screen, Explorer | Gallery):
            self.push_screen(Palette(list(self.get_system_commands(self.screen))))

    def perform(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        slow: bool = True,
    ) -> None:
        if slow:
            cancelled = partial(self._tell, "Cancelled.", "warning")
            BackgroundWork(self, title, done, self.report, cancelled).start(work)
            return
        try:
            done(work(quietly))
        except InputError as error:
            self.report(error)

    def report(self, error: InputError) -> None:
        """Show an error, with its details or with the choice of modules that would resolve it."""
        self._tell(str(error), "error")
        if isinstance(error, NoPartChosen) and os.path.isfile(error.file):
            parts = [
                SystemCommand(name, number, partial(self._open_part, error.file, number))
                for number, name in error.choices.items()
            ]
            self.push_screen(Palette(parts, "Modules", "Which module of this file?"))
        elif error.detail:
            lines = [str(error), "", *error.detail.splitlines()]

            def page(width: int) -> Content:
                return Content("Error", [row for line in lines for row in paragraph(line, width)])

            self.push_screen(TextDialog(page))

    def _tell(self, message: str, role: str) -> None:
        if not isinstance(self.screen, FullScreen):
            self.show_gallery()
        assert isinstance(self.screen, FullScreen)
        self.screen.notice.say(message, role)

    def _replace_screens(self, screen: Screen[None]) -> None:
        while len(self.screen_stack) > 1:
            self.pop_screen()
        self.push_screen(screen)

    def explore(self, workspace: Workspace, step: int = 0) -> None:
        session = Session(workspace)
        session.go(step)
        self._replace_screens(Explorer(self, session))

    def teach(self, lesson: Lesson) -> None:
        tutor = Tutor(lesson, self.settings)
        self._replace_screens(Explorer(self, tutor.session, tutor))

    def open_project(self, find: Callable[[], "ProjectPlan"]) -> None:
        from .project_host import ProjectHost

        self._project = ProjectHost(self, self, self._explore_listed, find)
        self._project.check()

    def _explore_listed(self, workspace: Workspace) -> None:
        self.explore(workspace)
        self._tell("o lists the project's pipelines again.", "accent")

    def open_traces(
        self,
        title: str,
        read: Callable[[Progress], Sequence[Trace]],
        slow: bool,
        binds: Sequence[str] = (),
        step: int = 0,
        application: Application | None = None,
    ) -> None:
        def work(progress: Progress) -> Workspace:
            return open_workspace(read(progress), progress, application).rebound(binds)

        self.perform(title, work, partial(self.explore, step=step), slow)

    def _open_path(self, path: str | None, slow: bool = True) -> None:
        if path and path.lower().endswith(CAPTURE_SUFFIX):
            from ..project.capture import capture_project

            self.open_project(partial(capture_project, path, self.catalog.options, (), None))
        elif path:
            self.open_traces(
                path, partial(open_names, [path], self.catalog.options_for(path)), slow
            )

    def _open_part(self, path: str, number: str) -> None:
        options = self.catalog.options_for(path)._replace(part=number)
        self.open_traces(path, partial(open_names, [path], options), slow=True)

    def open_offer(self, offer: Offer) -> None:
        self.last_offer = offer.title
        match offer.kind:
            case OfferKind.FILE:
                self._pick_file()
            case OfferKind.LESSON:
                read = partial(read_lesson, offer.path, self.catalog.sample_options)
                self.perform(offer.title, lambda _: offer.lesson or read(), self.teach, slow=False)
            case OfferKind.GIVEN:
                self.open_traces(offer.title, lambda _: offer.traces, slow=True)
            case OfferKind.SAMPLE:
                self._open_path(offer.path, slow=False)

    def actions(self) -> Handlers:
        return {
            "gallery": self._gallery_or_project,
            "pick_file": self._pick_file,
            "next_theme": self.action_next_theme,
            "command_palette": self.action_command_palette,
        }

    def _gallery_or_project(self) -> None:
        in_lesson = isinstance(self.screen, Explorer) and self.screen.state.tutor is not None
        if self._project and not in_lesson:
            self._project.show()
        else:
            self.show_gallery(in_lesson)

    def _pick_file(self) -> None:
        from .screens.files import FilePicker  # Textual's tree would slow the first frame.

        self.push_screen(FilePicker(), self._open_path)

    def show_gallery(self, at_lessons: bool = False, message: str = "") -> None:
        gallery = Gallery(self, at_lessons)
        self.push_screen(gallery)
        gallery.notice.say(message, "ok")

    def action_help(self) -> None:
        self.show_help(_WELCOME)

    def show_help(self, lead: tuple[str, str]) -> None:
        keys = {
            group: [
                (" ".join(shown_keys(action)), action.title)
                for action in actions
                if self.catalog.on_host or not action.on_host
            ]
            for group, actions in ACTIONS.items()
        }
        self.push_screen(TextDialog(partial(help_page, lead, keys, GLOSSARY)))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """List only our commands, as Textual's own let a visitor save a screenshot on the host."""
        if isinstance(screen, Explorer):
            yield from _explorer_commands(screen)
        for offer in self.catalog.offers():
            title = f"{offer.group.partition(':')[0].removesuffix('s')}: {offer.title}"
            yield SystemCommand(title, offer.name, partial(self.open_offer, offer))
        for name in self._themes:
            yield SystemCommand(f"Theme: {name}", "", partial(self.choose_theme, name))


def _explorer_commands(explorer: Explorer) -> Iterator[SystemCommand]:
    left_out = {"down", "up", "page_down", "page_up", "command_palette"}
    if explorer.state.tutor is None:
        left_out |= {"next_page", "previous_page"}
    for name, action in BY_NAME.items():
        if name not in left_out and explorer.allows(name):
            key = f"key: {shown_keys(action)[0]}"
            yield SystemCommand(action.title, key, partial(explorer.action_do, name))
    for name in explorer.state.offered:
        kind, show = KINDS[name], partial(explorer.state.show, name)
        yield SystemCommand(f"Pane: {kind.tab}", f"key: {kind.digit}", show)
