"""Leads a session through a lesson, page by page."""

from ...compiler.checks.codes import Severity
from ...compiler.prose import counted, sentences
from ..render.panes.why import step_rows
from ..render.rows import Content, Pick, PickKind, Row, paragraph
from ..state.session import Session
from ..state.settings import Settings
from ..state.workspace import Workspace, open_workspace
from .lesson import Lesson, Page
from .quiz import Question


class Tutor:
    def __init__(self, lesson: Lesson, settings: Settings):
        self.lesson = lesson
        self._settings = settings
        self._workspaces = [open_workspace(traces) for traces in lesson.pipelines]
        self.number = min(settings.progress(lesson.key)[0], len(lesson.pages) - 1)
        self._skipped: set[int] = set()
        self._solved: Workspace | None = None
        self.outcome = ""
        """How the page's question went, once it is over."""
        self.session = Session(self._workspaces[0])
        self.turn_to(self.number)

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.number]

    @property
    def is_last(self) -> bool:
        return self.number == len(self.lesson.pages) - 1

    @property
    def question(self) -> Question | None:
        page = self.page
        if page.ask is None or self.outcome:
            return None
        trace = self._workspaces[page.workspace].traces[page.stage]
        return Question(trace, trace.resources[page.ask])

    @property
    def unsolved(self) -> bool:
        return self.page.goal and any(
            f.severity != Severity.NOTE for f in self.session.workspace.findings
        )

    def answered(self, outcome: str) -> None:
        self.outcome = outcome

    def turn_to(self, number: int) -> None:
        """Each page starts from the lesson's own modules, whatever was tried on the last."""
        self.number, self.outcome = number, ""
        self._settings.remember_progress(self.lesson.key, number, False)
        page = self.page
        session = self.session
        session.restart(self._workspaces[page.workspace])
        session.switch(page.stage)
        session.go(page.step)
        asks_later = any(
            later.ask is not None and later.workspace == page.workspace
            for later in self.lesson.pages[number:]
        )
        session.view = session.view._replace(concealed=asks_later)
        earlier = self.lesson.pages[number - 1]
        if (
            self._solved
            and earlier.goal
            and earlier.workspace == page.workspace
            and page.ask is None
        ):
            session.adopt(self._solved)
        elif page.select is not None:
            session.pick(Pick(PickKind.RESOURCE, page.select))

    def leave_page(self) -> None:
        """Going forward: keep a solution for the pages to come, and note what was passed over."""
        passed = self.question is not None or self.unsolved
        (self._skipped.add if passed else self._skipped.discard)(self.number)
        self._solved = self.session.workspace if self.page.goal and not passed else None

    def finish(self) -> str:
        self._settings.remember_progress(self.lesson.key, 0, not self._skipped)
        if self._skipped:
            return (
                f"You skipped {counted(len(self._skipped), 'question')} of “{self.lesson.title}”."
            )
        return f"You have finished “{self.lesson.title}”."

    def content(self, width: int, with_reason: bool) -> Content:
        """`with_reason` where the Why pane is not on screen."""
        view = self.session.view
        if self.outcome:
            rows = paragraph(self.outcome, width, "ok")
            if with_reason:
                rows += step_rows(view, width)[1:]
        else:
            rows = [
                row
                for part in self.page.text.split("\n")
                for row in (Row(), *paragraph(part, width))
            ][1:]
            if with_reason and view.step != self.page.step and not self.page.goal:
                rows += [Row(), *step_rows(view, width)]
        if question := self.question:
            prompt = f"Where will {question.subject} land? Press Enter to answer."
        elif self.unsolved:
            prompt = "The lesson goes on once no error or warning is left."
        else:
            onward = "Enter ends the lesson." if self.is_last else "Enter goes on."
            prompt = sentences(self.page.goal and "Solved.", onward)
        title = f"{self.lesson.title} · {self.number + 1}/{len(self.lesson.pages)}"
        return Content(title, [*rows, *paragraph(prompt, width, "accent")])
