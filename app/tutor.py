"""Leads a session through a lesson, page by page."""

from ..compiler.inputs.source import Options
from ..compiler.load import trace_source
from ..compiler.prose import counted
from ..compiler.quiz import Question
from .lesson import Lesson, Page
from .render.rows import Content, Pick, Row, paragraph
from .render.why import step_rows
from .session import Session
from .settings import Settings
from .workspace import Workspace, open_workspace


class Tutor:
    def __init__(self, lesson: Lesson, options: Options, settings: Settings):
        self.lesson = lesson
        self._settings = settings
        self._workspaces = [
            open_workspace([trace_source(s, options) for s in own]) for own in lesson.modules
        ]
        self.number = min(settings.progress(lesson.key)[0], len(lesson.pages) - 1)
        self._skipped: set[int] = set()
        self._solved: Workspace | None = None
        self.outcome = ""
        """How the page's question went, once it is over."""
        self.session = self.turn_to(self.number)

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
        trace = self._workspaces[page.workspace].traces[page.module]
        return Question(trace, trace.resources[page.ask])

    @property
    def unsolved(self) -> bool:
        return self.page.goal and any(f.severity != "note" for f in self.session.workspace.findings)

    def turn_to(self, number: int) -> Session:
        """Each page starts from the lesson's own modules, whatever was tried on the last."""
        self.number, self.outcome = number, ""
        self._settings.remember_progress(self.lesson.key, number, False)
        page = self.page
        session = self.session = Session(self._workspaces[page.workspace])
        session.switch(page.module)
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
            session.pick(Pick("resource", page.select))
        return session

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
            rows = paragraph(self.outcome, width, "ok") + step_rows(view, width)[1:] * with_reason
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
            prompt = "Solved. " * self.page.goal + (
                "Enter ends the lesson." if self.is_last else "Enter goes on."
            )
        title = f"{self.lesson.title} · {self.number + 1}/{len(self.lesson.pages)}"
        return Content(title, [*rows, *paragraph(prompt, width, "accent")])
