"""Records which pane has the focus and which report stays open, as a value without widgets."""

from collections.abc import Collection
from typing import NamedTuple

from ..arrangement import REPORTS


class PaneState(NamedTuple):
    front: str = "sets"
    """The pane that has the focus, and so must be on screen."""
    report: str | None = None
    """The report that stays open while other panes have the focus."""
    zoomed: bool = False

    def showing(self, name: str, in_lesson: bool = False) -> "PaneState":
        """Bring a pane to the front. A pane that needs much room closes the open report."""
        if name in REPORTS:
            return self._replace(front=name, report=name)
        crowded = name in ("heap", "graph") or (in_lesson and name in ("hlsl", "output"))
        return self._replace(front=name, report=None if crowded else self.report)

    def without_report(self) -> "PaneState":
        return self._replace(front="sets", report=None)

    def for_stepping(self, sets_in_view: bool) -> "PaneState":
        """Close the reports so that the step can be seen. Only Stages stays open, beside Sets."""
        stays = self.front not in REPORTS or (self.front == "stages" and sets_in_view)
        report = "stages" if self.report == "stages" else None
        return self._replace(front=self.front if stays else "sets", report=report)

    def limited_to(self, offered: Collection[str]) -> "PaneState":
        return self._replace(
            front=self.front if self.front in offered else "sets",
            report=self.report if self.report in offered else None,
        )
