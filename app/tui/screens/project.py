"""This screen lists the pipelines of a project, each with its findings."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import OptionList

from ...project.loaded import LoadedPipeline, LoadedProject
from ...project.query import matches
from ...render.bars import Hint, Item, footer
from ...render.reports.basis import basis_rows
from ...render.reports.project import extent_rows, mark, note_rows, pipeline_rows, verdict
from ...render.rows import Content, Row, fit, paragraph, widest, width_of, wrap
from ..services import AppServices
from ..widgets.bar import Bar, Notice
from ..widgets.offer_list import LIST_HINTS, OfferList
from ..widgets.pane import Pane
from .dialogs import Prompt
from .full_screen import FullScreen

_HELP = (
    "Project",
    "Each line is a pipeline, the gravest first: ? could not be read, ✗ has an error, ! a"
    " warning, · a note, and ✓ nothing. Enter opens it, and o comes back here. Space and b scroll"
    " its findings. Saving a file checks the project again, and r also looks for new files."
    " / searches by name, binding or VUID."
    " These keys work once a pipeline is open.",
)
_HINTS = (
    *LIST_HINTS,
    Hint("space", "more", "turn(1)"),
    Hint("/", "search", "search"),
    Hint("r", "check again", "check_again"),
    Hint("o", "gallery", "gallery"),
    Hint("?", "help", "help"),
    Hint("q", "quit", "app.quit"),
)
_GRAVEST_FIRST = "?✗!·✓"
_WATCH_SECONDS = 0.25
_WIDE_LIST = 60
_FRAME = 5
"""The cells that the list's border, padding and scroll bar take."""


class OpenProject(NamedTuple):
    """A checked project, with the functions through which its list acts on it."""

    loaded: LoadedProject
    open: Callable[[LoadedPipeline], None]
    check_again: Callable[[], None]
    has_changed: Callable[[], bool]
    last: str = ""
    """The name of the pipeline that was opened last."""


class ProjectList(FullScreen):
    DEFAULT_CSS = f"""
    ProjectList > Container {{ height: 1fr; }}
    ProjectList OfferList, ProjectList OfferList:focus {{
        height: auto; max-height: 45%; border: heavy $accent; border-title-style: bold;
        background: $background; background-tint: transparent; scrollbar-size-vertical: 1;
        text-wrap: nowrap; text-overflow: ellipsis;
        & > .option-list--option-highlighted {{ background: $primary 25%; color: $foreground; }}
    }}
    ProjectList #about {{ height: 1fr; }}
    ProjectList.-wide > Container {{ layout: horizontal; }}
    ProjectList.-wide OfferList {{ width: {_WIDE_LIST}; height: 1fr; max-height: 100%; }}
    ProjectList.-wide #about {{ width: 1fr; }}
    """
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]
    BINDINGS = [
        ("space", "turn(1)"),
        ("b", "turn(-1)"),
        ("slash", "search"),
        ("r", "check_again"),
        ("o", "gallery"),
        ("escape", "back"),
        ("t", "app.next_theme"),
        ("question_mark,f1", "help"),
        ("q", "app.quit"),
    ]

    def __init__(self, services: AppServices, project: OpenProject):
        super().__init__()
        self._services = services
        self._project = project
        self._query = ""
        self._all = self._pipelines = sorted(
            project.loaded.pipelines, key=lambda loaded: _GRAVEST_FIRST.index(mark(loaded)[0][0])
        )
        names = [loaded.name for loaded in self._pipelines]
        self._current = names.index(project.last) if project.last in names else 0
        self._list = OfferList(markup=False)
        self._list.border_title = "Pipelines"
        self._about = Pane("about", self._describe)
        self._about.can_focus = False
        self.notice = Notice()

    def compose(self) -> ComposeResult:
        yield Bar("header", self._header)
        yield Container(self._list, self._about)
        yield Bar("extent", self._extent)
        yield self.notice
        yield Bar("footer", partial(footer, _HINTS))

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._fill())
        self.set_interval(_WATCH_SECONDS, self._poll)
        self._fill()

    def _poll(self) -> None:
        if self.app.screen is self and self._project.has_changed():
            self.action_check_again()

    def on_resize(self) -> None:
        self._fill()

    def _header(self, width: int) -> list[Item]:
        brand, total = (" bindscope ", "brand"), verdict(self._all)
        room = max(width - width_of([brand, *total]) - 1, 0)
        path = _tail(self._project.loaded.path, room - 2)
        return [Item([brand, *fit([(f" {path}", "title")], room), *total])]

    def _extent(self, width: int) -> list[Item]:
        rows = extent_rows(self._project.loaded, 1000)
        return [Item([(" ", ""), *rows[-1].fragments])]

    def _fill(self) -> None:
        width = self.app.size.width
        room = (_WIDE_LIST if width >= 120 else width) - _FRAME - 2
        verdicts = [
            [("not read", "error")] if loaded.errors else verdict([loaded])
            for loaded in self._pipelines
        ]
        longest = min(max(map(width_of, verdicts)), room // 2)
        column = min(widest(loaded.name for loaded in self._pipelines) + 2, room - longest)
        self._list.set_options(
            self._list.styled(
                [mark(loaded), *fit([(_tail(loaded.name, column - 1), "")], column), *counts]
            )
            for loaded, counts in zip(self._pipelines, verdicts, strict=True)
        )
        self._list.highlighted = self._current

    def _describe(self, width: int) -> Content:
        loaded = self._pipelines[self._current]
        traces = loaded.pipeline.traces
        calls = loaded.pipeline.calls
        lines = [
            *(row.fragments for row in basis_rows(traces)),
            *(
                [(trace.file, "muted")]
                for trace in traces
                if not (trace.program.is_source or calls)
            ),
        ]
        if loaded.plan.layout:
            lines.append([(f"against {loaded.plan.layout}", "muted")])
        rows = [Row(part) for line in lines for part in wrap(line, width, 2)]
        if calls:
            rows += [Row(), *paragraph(calls.summary, width, "muted")]
        total = map(Row, wrap(verdict([loaded]), width))
        if notes := note_rows(self._project.loaded, width):
            rows += [Row(), Row([("Notes on the whole project", "title")]), *notes]
        return Content(loaded.name, [*pipeline_rows(loaded, width), *total, *rows])

    def action_turn(self, direction: int) -> None:
        self._about.turn_page(direction)

    def action_search(self) -> None:
        def accept(query: str) -> str | None:
            is_found = any(matches(loaded, query) for loaded in self._all)
            return None if is_found else "No pipeline has that name, binding, code or VUID."

        question = "Search by name, by binding such as 1:0, or by VUID; a pasted message will do"
        self.app.push_screen(Prompt(question, accept), self._narrow)

    def _narrow(self, query: str | None) -> None:
        """List only the pipelines that match. An empty query lists them all."""
        if query is None:
            return
        current, self._query = self._pipelines[self._current].name, query.strip()
        self._pipelines = [loaded for loaded in self._all if matches(loaded, query)]
        names = [loaded.name for loaded in self._pipelines]
        self._current = names.index(current) if current in names else 0
        count = f" · {len(names):,} of {len(self._all):,} match" if self._query else ""
        self._list.border_title = f"Pipelines{count}"
        self._fill()
        self._about.repaint()
        self.notice.say("Esc lists them all again." if self._query else "", "accent")

    def action_check_again(self) -> None:
        self._project.check_again()

    def action_gallery(self) -> None:
        self._services.show_gallery()

    def action_back(self) -> None:
        if self._query:
            self._narrow("")
        else:
            super().action_back()

    def action_help(self) -> None:
        self._services.show_help(_HELP)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_index != self._current:
            self._current = event.option_index
            self.notice.say("")
            self._about.repaint()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._project.open(self._pipelines[event.option_index])


def _tail(path: str, room: int) -> str:
    """Shorten a path by cutting its start, because its end says the most."""
    return path if len(path) <= room else "…" + path[len(path) - room + 1 :]
