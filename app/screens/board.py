"""The explorer's panes and bars: which are shown, which is in front, and keeping them current."""

import re
import sys
from functools import partial
from importlib import import_module

from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen

from ..actions import BY_NAME, shown_keys
from ..arrangement import REPORTS, Box, Wishes, arrange, is_wide
from ..pane_kinds import KINDS
from ..panes.bar import Bar, Notice
from ..panes.listing import ListingPane
from ..panes.pane import Pane
from ..render import bars
from ..render.frame import MARGIN
from ..render.heap import heap_height
from ..render.occupancy import sets_height
from ..render.rows import Content, Row, Span
from ..session import Session
from ..shell import Shell
from ..tutor import Tutor

_GRAPH_MODULE = __name__.replace("screens.board", "render.graph")


class Panes(Container):
    DEFAULT_CSS = "Panes { height: 1fr; } Panes > Pane { position: absolute; display: none; }"

    def on_resize(self) -> None:
        assert isinstance(self.screen, Board)
        self.screen.sync()


class Board(Screen[None]):
    """Actions change the session and then call `sync`, which is cheap: panes draw when painted."""

    def __init__(self, shell: Shell, session: Session, tutor: Tutor | None = None):
        super().__init__()
        self.shell = shell
        self.session = session
        self.tutor = tutor
        self.front = "sets"
        self.report: str | None = None
        self.zoomed = False
        self.presenting = False
        self.notice = Notice()
        self.boxes: dict[str, Box] = {}
        self._graph_ready = _GRAPH_MODULE in sys.modules
        self.listing = ListingPane("ir", lambda: self.session.view, partial(self._is_front, "ir"))
        self.panes: dict[str, Pane] = {
            name: self.listing
            if name == "ir"
            else Pane(name, partial(self._content, name), partial(self._is_front, name))
            for name in (*KINDS, "lesson")
        }
        self._area = Panes(*self.panes.values())
        self._bars = (
            Bar("header", self._header),
            Bar("tabs", self._tabs, ""),
            Bar("footer", self._footer),
        )

    def compose(self) -> ComposeResult:
        yield from (*self._bars[:2], self._area, self.notice, self._bars[2])

    def verdict(self) -> Span:
        raise NotImplementedError

    def state(self) -> str:
        """A word in the header for the mode that the screen is in."""
        raise NotImplementedError

    def offered(self) -> list[str]:
        return [name for name, kind in KINDS.items() if kind.offered(self.session)]

    def bring_forward(self, name: str) -> None:
        if name in self.offered():
            self.front = name
            hidden = name in ("heap", "graph") or (name in ("hlsl", "output") and self.tutor)
            self.report = name if name in REPORTS else None if hidden else self.report
        self.sync()

    def sync(self) -> None:
        offered = self.offered()
        self.front = self.front if self.front in offered else "sets"
        self.report = self.report if self.report in offered else None
        self._bars[1].display = not self.presenting
        if self._area.size.area:
            self._place(arrange(*self._area.size, self._wishes(offered)))
        for canvas in (*map(self.panes.__getitem__, self.boxes), *self._bars):
            canvas.forget()
        self.refresh()  # Once for all, which is quicker than a message from each.

    def repaint_bars(self) -> None:
        for bar in self._bars:
            bar.repaint()

    def picture(self) -> str:
        """The screen as SVG, less the web font that would have a viewer fetch something."""
        svg = re.sub(r"@font-face \{[^}]*\}\s*", "", self.app.export_screenshot(title="bindscope"))
        svg = svg.replace("Fira Code,", "Fira Code, DejaVu Sans Mono, Menlo, Consolas,")
        return svg.replace("<svg ", '<svg xml:space="preserve" ', 1)

    def _wishes(self, offered: list[str]) -> Wishes:
        trace, step = self.session.trace, self.session.view.current
        side = "output" if step and step.applied.excerpt else "hlsl" if "hlsl" in offered else None
        return Wishes(
            self.front,
            offered + ["lesson"] * bool(self.tutor),
            self.report,
            self.front if self.front in ("output", "hlsl") else side,
            sets_height(trace) + 2,
            heap_height(trace) + 2,
            lambda name, width: len(self._content(name, width - MARGIN).rows) + 2,
            self.zoomed,
            self._is_wide(),
        )

    def _is_wide(self) -> bool:
        return is_wide(*self.app.size) and not self.presenting

    def _place(self, boxes: dict[str, Box]) -> None:
        for name, pane in self.panes.items():
            if (box := boxes.get(name)) != self.boxes.get(name):
                pane.display = box is not None
                if box:
                    pane.styles.offset, pane.styles.width, pane.styles.height = (
                        box[:2],
                        box.width,
                        box.height,
                    )
        self.boxes = boxes

    def _is_front(self, name: str) -> bool:
        return name == self.front

    def _content(self, name: str, width: int) -> Content:
        if name == "lesson":
            alone = not self._is_wide()
            return self.tutor.content(width, alone) if self.tutor else Content("", ())
        if name == "graph" and not self._graph_ready and self.front != name:
            return Content("Def-use", [Row([("…", "muted")])])
        return KINDS[name].render(self.session, width)

    def load_graph(self) -> None:
        """Import networkx once the first frame is up."""

        def work() -> None:
            import_module(_GRAPH_MODULE)
            self._graph_ready = True
            self.call_later(self.panes["graph"].repaint)

        if not self._graph_ready:
            self.run_worker(work, thread=True)

    def _header(self, width: int) -> list[bars.Item]:
        return bars.header(
            self.session.view, self.session.workspace.findings, self.verdict(), self.state(), width
        )

    def _tabs(self, width: int) -> list[bars.Item]:
        titles = {"sets": "Sets" if self.session.trace.target == "spirv" else "Registers"}
        names = [name for name in self.offered() if name != "why" or name == self.front]
        panes = [(name, KINDS[name].digit, titles.get(name, KINDS[name].tab)) for name in names]
        return bars.tabs(panes, self.front, list(self.boxes), width)

    def _footer(self, width: int) -> list[bars.Item]:
        names = list(KINDS[self.front].actions)
        if self.session.followed:
            names = ["fix", "findings", *names]
        if len(self.session.workspace.traces) > 1:
            names.insert(2, "module")
        if self.tutor:
            names = [
                *(("findings", "bind", "fix", "undo") if self.tutor.unsolved else ()),
                "turn(-1)",
                "turn(1)",
                *names,
            ]
            names = [name for name in names if name != "enter"]
        actions = [BY_NAME[name] for name in dict.fromkeys([*names, "help", "leave"])]
        hints = [
            (shown_keys(a)[0], a.hint, a.name)
            for a in actions
            if self.shell.library.on_host or not a.on_host
        ]
        if self.tutor and not self.tutor.unsolved:
            hints.insert(0, ("enter", "answer" if self.tutor.question else "go on", "enter"))
        if "lesson" in self.boxes and self.panes["lesson"].overflows:
            hints.insert(1, ("pagedown", "read on", "page(1)"))
        return bars.footer(
            [("z", "unzoom", "zoom")] * self.zoomed
            + [h for h in hints if not self.zoomed or h[0] != "z"],
            width,
        )
