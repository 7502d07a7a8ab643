"""Holds the explorer's panes, and places them to suit its state and the screen's size."""

import sys
from functools import partial

from textual.containers import Container
from textual.geometry import Region
from textual.strip import Strip

from ...render.frame import MARGIN
from ...render.panes.findings import findings_height
from ...render.panes.heap import heap_height
from ...render.panes.occupancy import sets_height
from ...render.rows import Content, Row
from ..arrangement import Box, PaneNeeds, arrange, is_tall, is_wide
from ..pane_kinds import KINDS, import_graph_pane
from ..widgets.canvas import backdrop
from ..widgets.listing import ListingPane
from ..widgets.pane import Clicked, Pane
from .state import ExplorerState

_BORDER = 2
"""The rows that a pane's frame takes."""


class Board(Container):
    DEFAULT_CSS = "Board { height: 1fr; } Board > Pane { position: absolute; display: none; }"

    def __init__(self, state: ExplorerState, clicked: Clicked):
        self._state = state
        self.boxes: dict[str, Box] = {}
        """The place of each pane that is on screen."""
        self.listing = ListingPane("ir", lambda: state.session.view, clicked)
        names = [name for name in (*KINDS, "lesson") if name != "ir"]
        self.panes = {name: Pane(name, partial(self._content, name), clicked) for name in names}
        self.panes["ir"] = self.listing
        self.panes["graph"].fold_marks = ("▸", "▾")
        self._graph_ready = "networkx" in sys.modules
        super().__init__(*self.panes.values())

    def on_mount(self) -> None:
        self.call_after_refresh(self.set_timer, 0.05, self._import_graph)

    def on_resize(self) -> None:
        self.arrange_panes()

    def render_lines(self, crop: Region) -> list[Strip]:
        return backdrop(self, crop)

    def forget(self) -> None:
        """Discard what every pane has drawn, so that the next paint draws it again."""
        for pane in self.panes.values():
            pane.forget()

    def hold_still(self, clicked: str | None) -> None:
        """Stop the pane that was clicked from scrolling, and let all other panes scroll again."""
        for name, pane in self.panes.items():
            pane.holds_still = name == clicked

    def arrange_panes(self) -> None:
        if not self.size.area:
            return
        panes = self._state.panes
        boxes = arrange(*self.size, self._needs(panes.arranged_for or panes.front))
        if panes.front not in boxes:
            boxes = arrange(*self.size, self._needs(panes.front))
        for name, pane in self.panes.items():
            if (box := boxes.get(name)) != self.boxes.get(name):
                pane.display = box is not None
                if box:
                    pane.styles.offset = box.x, box.y
                    pane.styles.width, pane.styles.height = box.width, box.height
        self.boxes = boxes
        self.screen.set_focus(self.panes[self._state.panes.front], scroll_visible=False)

    @property
    def _is_wide(self) -> bool:
        return is_wide(*self.app.size) and not (self._state.presenting or self._state.only_pane)

    def _needs(self, front: str) -> PaneNeeds:
        state, offered = self._state, self._state.offered
        step, panes = state.session.view.current, state.panes
        side = "hlsl" if "hlsl" in offered else None
        if front in ("output", "hlsl"):
            side = front
        elif step and step.excerpt:
            side = "output"
        return PaneNeeds(
            front=front,
            offered=[*offered, "lesson"] if state.tutor else offered,
            reports=self._reports(),
            side=side,
            height=self._height,
            zoomed=panes.zoomed,
            wide=self._is_wide,
            tall=is_tall(self.app.size.height) and not state.presenting,
        )

    def _reports(self) -> list[str]:
        """Return the open reports. A finding with two sides also opens Stages, which shows both.

        The selection has no say in this, so that a click does not move the panes.
        """
        report, workspace = self._state.panes.report, self._state.session.workspace
        is_two_sided = (finding.has_two_sides for finding in workspace.findings)
        if report == "findings" and workspace.has_sides and any(is_two_sided):
            return [report, "stages"]
        if report == "changes" and (workspace.edited_applications or workspace.edited_flags):
            return [report, "stages"]
        return [report] if report else []

    def _height(self, name: str, width: int) -> int:
        """Return the height that a pane wants. Sets and Heap keep one height through all steps."""
        trace = self._state.session.trace
        if name == "sets" and (calls := self._state.session.workspace.pipeline.calls):
            from ...render.panes.bound_sets import bound_sets_height

            return bound_sets_height(calls) + _BORDER
        if name == "sets":
            return sets_height(trace) + _BORDER
        if name == "findings":
            session = self._state.session
            findings, selected = session.workspace.findings, session.selection.finding
            return findings_height(findings, selected, width - MARGIN) + _BORDER
        if name == "heap":
            return heap_height(trace, width - MARGIN) + _BORDER
        return len(self._content(name, width - MARGIN).rows) + _BORDER

    def _content(self, name: str, width: int) -> Content:
        state = self._state
        if name == "lesson":
            return state.tutor.content(width, not self._is_wide) if state.tutor else Content("", ())
        if name == "graph" and not self._graph_ready and state.panes.front != name:
            return Content("Def-use", [Row([("…", "muted")])])
        return KINDS[name].render(state.session, width)

    def _import_graph(self) -> None:
        """Import the graph's renderer in a thread after the first frame, as networkx is slow."""

        def work() -> None:
            import_graph_pane()
            self._graph_ready = True
            self.call_later(self.panes["graph"].repaint)

        if not self._graph_ready:
            self.run_worker(work, thread=True)
