"""Has the real compiler check the module on screen, in a background thread."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from textual.widget import Widget
from textual.worker import Worker, get_current_worker

from ....compiler.trace import Trace
from ...render.rows import Content, Fragment, Row, paragraph
from ...state.session import Session
from ..actions import Handlers
from ..screens.dialogs import TextDialog

if TYPE_CHECKING:
    from ....compiler.verify.verdict import Part


class Verifier:
    """Cross-checks each trace once, in the background.

    The modules that do the checking are imported only after the first frame.
    """

    def __init__(self, session: Session, on_host: bool, owner: Widget, done: Callable[[], None]):
        self._session = session
        self._on_host = on_host
        self._owner = owner
        self._done = done
        self._parts: WeakKeyDictionary[Trace, list[Part]] = WeakKeyDictionary()
        self._worker: Worker[None] | None = None

    def actions(self) -> Handlers:
        return {"verdict": lambda: self._owner.app.push_screen(TextDialog(self._page))}

    def poll(self) -> None:
        trace = self._session.trace
        is_idle = self._worker is None or self._worker.is_finished
        if is_idle and trace.program.compiler and trace not in self._parts:
            self._worker = self._owner.run_worker(partial(self._check, trace), thread=True)

    def _check(self, trace: Trace) -> None:
        from ....compiler.verify.crosscheck import each_part

        with_clang = self._on_host and not self._session.workspace.is_large
        worker = get_current_worker()
        parts = takewhile(lambda _: not worker.is_cancelled, each_part(trace, with_clang))
        self._parts[trace] = list(parts)
        self._owner.call_later(self._done)

    @property
    def _asked(self) -> str:
        """The name of the real compiler that does the checking."""
        compiler = self._session.trace.program.compiler
        return compiler.rules_title if compiler else "the compiler"

    def verdict(self) -> Fragment:
        """Return the words for the status line. A binary has none, since no compiler is asked."""
        trace = self._session.trace
        if trace.program.compiler is None:
            return "", ""
        if not (parts := self._parts.get(trace)):
            return f"asking {self._asked}…", "muted"
        from ...render.reports.verdict import verdict_fragment

        return verdict_fragment(parts)

    def _page(self, width: int) -> Content:
        from ....compiler.verify.crosscheck import crosscheck
        from ...render.reports.verdict import verdict_rows

        trace = self._session.trace
        # The verdict on a binary takes no time, since no compiler is asked.
        if parts := self._parts.get(trace) if trace.program.compiler else crosscheck(trace):
            rows = verdict_rows(parts, width)
        else:
            rows = paragraph(f"{self._asked} is still at work.", width, "muted")
        warnings = [*trace.program.warnings.splitlines(), *trace.program.notes]
        remarks = [row for line in warnings for row in paragraph(line, width)]
        return Content(f"What {self._asked} says", [*rows, Row(), *remarks])
