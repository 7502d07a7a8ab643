"""The gallery offers the samples, the lessons and the file picker."""

from itertools import groupby

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from .... import samples
from ....compiler.trace import Trace
from ...course.catalog import Offer, OfferKind
from ...render.bars import Hint, Item, footer
from ...render.panes.hlsl import hlsl_fragments
from ...render.rows import Content, Fragments, Row, paragraph, wrap
from ..services import NOT_FOR_VISITORS, AppServices
from ..widgets.bar import Bar, Notice
from ..widgets.offer_list import LIST_HINTS, OfferList
from ..widgets.pane import Pane
from .full_screen import FullScreen

_TAGLINE = " Step through LLVM's binding passes, and see why each resource got its number"


class Gallery(FullScreen):
    DEFAULT_CSS = """
    Gallery > Container { height: 1fr; }
    Gallery OfferList, Gallery OfferList:focus {
        height: 1fr; max-height: 100%; border: heavy $accent; border-title-style: bold;
        background: $background; background-tint: transparent; scrollbar-size-vertical: 1;
        & > .option-list--option-highlighted { background: $primary 25%; color: $foreground; }
        & > .option-list--option-disabled { color: $foreground; }
    }
    Gallery #about { height: 6; }
    Gallery.-wide > Container { layout: horizontal; }
    Gallery.-wide OfferList { width: 68; }
    Gallery.-wide #about { width: 1fr; height: 1fr; }
    """
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]
    BINDINGS = [
        ("L", "lessons"),
        ("o", "pick_file"),
        ("T", "present"),
        ("escape", "back"),
        ("t", "app.next_theme"),
        ("question_mark,f1", "app.help"),
        ("q", "app.quit"),
    ]

    def __init__(self, services: AppServices, at_lessons: bool = False):
        super().__init__()
        self._services = services
        self._at_lessons = at_lessons
        self._offers = list(services.catalog.offers())
        usual = next(offer for offer in self._offers if offer.kind != OfferKind.FILE)
        self._current = next(
            (offer for offer in self._offers if offer.title == services.last_offer), usual
        )
        self._list = OfferList(markup=False)
        self._list.border_title = "Gallery"
        self._about = Pane("about", self._describe)
        self._about.can_focus = False
        self.notice = Notice()

    def compose(self) -> ComposeResult:
        yield Bar("header", _header)
        yield Container(self._list, self._about)
        yield self.notice
        yield Bar("footer", self._footer)

    def _footer(self, width: int) -> list[Item]:
        hints = [*LIST_HINTS, Hint("L", "lessons", "lessons")]
        if self._services.catalog.on_host:
            hints.append(Hint("o", "open a file", "pick_file"))
        hints.append(Hint("t", "theme", "app.next_theme"))
        if self.covers_a_screen:
            hints.append(Hint("esc", "back", "back"))
        return footer([*hints, Hint("?", "help", "app.help"), Hint("q", "quit", "app.quit")], width)

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._fill())
        if self._at_lessons:
            self._current = self._first_unfinished_lesson()
        self._fill()

    def _fill(self) -> None:
        options: list[Option] = []
        for group, members in groupby(enumerate(self._offers), lambda pair: pair[1].group):
            gap = Text("\n" if options else "")
            options.append(Option(gap + self._list.styled([(group, "title")]), disabled=True))
            options += [
                Option(self._list.styled(self._label(offer)), str(index))
                for index, offer in members
            ]
        self._list.set_options(options)
        self._highlight(self._current)

    def _label(self, offer: Offer) -> Fragments:
        mark = "  ", ""
        if offer.kind == OfferKind.LESSON:
            page, done = self._services.settings.progress(offer.name)
            mark = ("✓ ", "ok") if done else ("◐ ", "changed") if page else mark
        name = f"{offer.name:<23}" if offer.kind == OfferKind.SAMPLE else ""
        return [mark, (name, "accent"), (offer.title, "")]

    def _highlight(self, offer: Offer) -> None:
        self._list.highlighted = self._list.get_option_index(str(self._offers.index(offer)))

    def _describe(self, width: int) -> Content:
        offer = self._current
        rows = paragraph(offer.description, width)
        sources = [_source(trace) for trace in offer.traces]
        if offer.kind == OfferKind.SAMPLE:
            rows.append(Row([(f"bindscope {offer.path}", "muted")]))
            sources = [module.hlsl for module in samples.modules(offer.name)]
        for text in sources if self.has_class("-wide") else ():
            lines = (wrap(hlsl_fragments(line), width, 4) for line in text.splitlines()[:100])
            rows += [Row(), *(Row(part) for parts in lines for part in parts)]
        return Content(offer.title, rows)

    def _first_unfinished_lesson(self) -> Offer:
        lessons = [offer for offer in self._offers if offer.kind == OfferKind.LESSON]
        progress = self._services.settings.progress
        return next((lesson for lesson in lessons if not progress(lesson.name).is_done), lessons[0])

    def action_lessons(self) -> None:
        self._highlight(self._first_unfinished_lesson())

    def action_pick_file(self) -> None:
        if self._services.catalog.on_host:
            self._services.actions()["pick_file"]()
        else:
            self.notice.say(NOT_FOR_VISITORS, "warning")

    def action_present(self) -> None:
        self._services.toggle_presenting()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_id and (offer := self._offers[int(event.option_id)]) is not self._current:
            self._current, self._services.last_offer = offer, offer.title
            self.notice.say("")
            self._about.repaint()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_id:
            self._services.open_offer(self._offers[int(event.option_id)])


def _header(width: int) -> list[Item]:
    return [Item([(" bindscope ", "brand"), (_TAGLINE if width > 90 else "", "muted")])]


def _source(trace: Trace) -> str:
    hlsl = trace.program.hlsl
    return hlsl.text if hlsl else trace.text(0)[:4000]
