"""Records which pane has the focus and which report stays open, as a value without widgets."""

from collections.abc import Sequence
from typing import NamedTuple

from ..arrangement import REPORTS


class PaneState(NamedTuple):
    front: str = "sets"
    """The pane that has the focus, and so must be on screen."""
    report: str | None = None
    """The report that stays open while other panes have the focus."""
    zoomed: bool = False
    arranged_for: str | None = None
    """After a click, the pane that had the focus before. The panes stay as it had them arranged."""

    def showing(self, name: str, in_lesson: bool = False) -> "PaneState":
        """Bring a pane to the front. A pane that needs much room closes the open report."""
        if name in REPORTS:
            return PaneState(name, name, self.zoomed)
        crowded = name in ("heap", "graph") or (in_lesson and name in ("hlsl", "output"))
        return PaneState(name, None if crowded else self.report, self.zoomed)

    def clicked(self, name: str) -> "PaneState":
        """Give the focus to a pane that is on screen, without moving anything under the pointer."""
        return self._replace(front=name, arranged_for=self.arranged_for or self.front)

    def without_report(self) -> "PaneState":
        return PaneState("sets", None, self.zoomed)

    def for_stepping(self, sets_in_view: bool) -> "PaneState":
        """Close the reports so that the step can be seen. Only Stages stays open, beside Sets."""
        stays = self.front not in REPORTS or (self.front == "stages" and sets_in_view)
        report = "stages" if self.report == "stages" else None
        return PaneState(self.front if stays else "sets", report, self.zoomed)

    def limited_to(self, offered: Sequence[str]) -> "PaneState":
        usual = "sets" if "sets" in offered else offered[0]
        return PaneState(
            self.front if self.front in offered else usual,
            self.report if self.report in offered else None,
            self.zoomed,
            self.arranged_for if self.arranged_for in offered else None,
        )
