"""Leads a session through a lesson, page by page."""

from collections import Counter

from ...compiler.graph.named import Named
from ...compiler.prose import counted, sentences
from ..render.panes.why import step_rows
from ..render.rows import Content, Row, paragraph
from ..state.session import Session
from ..state.settings import Settings
from ..state.workspace import Workspace, open_workspace
from .lesson import Lesson, Page
from .quiz import Question, Result


def _resources(workspace: Workspace) -> Counter[tuple[int, str]]:
    """Count the used resources by stage and type. Names do not count, since a fix may rename."""
    return Counter(
        (stage, resource.hlsl_type)
        for stage, trace in enumerate(workspace.traces)
        for resource in trace.resources.values()
        if resource.used
    )


class Tutor:
    """Sets up the session for each page of a lesson, and records what the learner has solved."""

    def __init__(self, lesson: Lesson, settings: Settings):
        self.lesson = lesson
        self._settings = settings
        self._workspaces = [open_workspace(traces) for traces in lesson.pipelines]
        self._solved = settings.solved(lesson.key)
        """The numbers of the pages whose question was answered, or whose goal was reached."""
        self.number = self._page_to_reopen()
        self._outcomes: dict[int, str] = {}
        """For each page whose question is closed, the sentence that gives the verdict."""
        self._attempts: dict[int, Workspace] = {}
        """For each page with a goal, the workspace as the learner left it."""
        self.session = Session(self._workspaces[0])
        self._open_page()

    def _page_to_reopen(self) -> int:
        """Return the page that the learner left, unless that is the end of a finished lesson."""
        page, is_done = self._settings.progress(self.lesson.key)
        last = len(self.lesson.pages) - 1
        is_at_end = page >= last and last not in self._skipped
        return 0 if is_done and is_at_end else min(page, last)

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.number]

    @property
    def is_last(self) -> bool:
        return self.number == len(self.lesson.pages) - 1

    @property
    def outcome(self) -> str:
        """Return the verdict on the page's question, or an empty string while it is open."""
        return self._outcomes.get(self.number, "")

    @property
    def question(self) -> Question | None:
        return None if self.outcome else self._question_of(self.page)

    def _question_of(self, page: Page) -> Question | None:
        trace = self._workspaces[page.pipeline].traces[page.stage]
        return None if page.ask is None else Question(trace, trace.resources[page.ask])

    @property
    def unsolved(self) -> str:
        """The reason why the page's goal is not reached yet, or else an empty string."""
        if not self.page.goal or self._was_solved_earlier:
            return ""
        now = self.session.whole
        if _resources(self._workspaces[self.page.pipeline]) - _resources(now):
            return "The shader needs all its resources, so dropping one is no fix. Press u to undo."
        if any(finding.is_fault for finding in now.findings):
            return "The lesson goes on once no error or warning is left."
        return ""

    @property
    def _was_solved_earlier(self) -> bool:
        return self.number in self._solved and not self.session.whole.edits

    def note_goal(self) -> None:
        """Store a goal as soon as it is reached, since the learner may leave from this page."""
        if self.page.goal and self.number not in self._solved and not self.unsolved:
            self._solved.add(self.number)
            self._remember(self.number)

    def answered(self, outcome: str, result: Result) -> None:
        self._outcomes[self.number] = outcome
        if result != Result.SHOWN:
            self._solved.add(self.number)
        self._remember(self.number)
        self._hide_answers()

    def turn_to(self, number: int) -> None:
        self._leave_page()
        self.number = number
        self._remember(number)
        self._open_page()

    def _leave_page(self) -> None:
        """Record the page's result. A question whose answer was only shown will be asked again."""
        if self.page.goal:
            self._attempts[self.number] = self.session.whole
            self.note_goal()
        if self.number not in self._solved:
            self._outcomes.pop(self.number, None)

    def _open_page(self) -> None:
        """Show the page's modules, with the learner's edits if the page has or follows a goal."""
        page, session, earlier = self.page, self.session, self.number - 1
        session.restart(self._attempt(self.number) or self._workspaces[page.pipeline])
        follows_goal = earlier in self._solved and page.ask is None and not page.goal
        if follows_goal and self.lesson.pages[earlier].pipeline == page.pipeline:
            session.restart(self._attempt(earlier) or session.whole)
        session.switch(page.stage)
        session.go(page.step + 1 if self.outcome else page.step)
        self._hide_answers()
        question = self._question_of(page)
        focus = page.select or (Named(question.resource) if question else None)
        if focus and focus.resource.id in session.trace.resources and not session.whole.edits:
            session.select(focus)

    def _attempt(self, number: int) -> Workspace | None:
        """Return the workspace with the learner's edits for a page's goal, if there are any."""
        attempt = self._attempts.get(number)
        return attempt if attempt and attempt.edits else None

    def _hide_answers(self) -> None:
        """Hide the answer to the next question, unless this page needs to show the later steps."""
        page = self.page
        ahead = (
            later
            for number, later in enumerate(self.lesson.pages[self.number :], self.number)
            if later.ask is not None and number not in self._outcomes
        )
        asking = next((later for later in ahead if later.pipeline == page.pipeline), None)
        needs_all = page.goal or page.pane in ("findings", "stages") or self.session.whole.edits
        if asking is None or (needs_all and asking is not page):
            self.session.reveal_answers()
        elif asking.stage == page.stage and self.session.view.step > asking.step:
            self.session.reveal_answers()  # This page already stands past the answer.
        else:
            self.session.hide_steps_after({asking.stage: asking.step})

    @property
    def _skipped(self) -> list[int]:
        """The numbers of the pages whose question or goal is not solved yet."""
        return [
            number
            for number, page in enumerate(self.lesson.pages)
            if (page.ask is not None or page.goal) and number not in self._solved
        ]

    def _remember(self, page: int) -> None:
        """Store the learner's page and solved tasks, or else that the lesson is finished.

        A lesson is finished once its last page is open and every question and goal is solved, in
        this run or an earlier one. The learner may then leave by any key.
        """
        if self.is_last and not self._skipped:
            self._settings.remember_progress(self.lesson.key, 0, True)
        else:
            self._settings.remember_progress(self.lesson.key, page, False, self._solved)

    def finish(self) -> str:
        """End the lesson, and return the closing message."""
        self._leave_page()
        title, skipped = f"“{self.lesson.title}”", self._skipped
        self._remember(skipped[0] if skipped else 0)
        if skipped:
            return f"You skipped {counted(len(skipped), 'question')} of {title}. It reopens there."
        return f"You have finished {title}."

    def content(self, width: int, with_reason: bool) -> Content:
        """Draw the lesson pane. `with_reason` adds the step's reason, for a screen without Why."""
        view = self.session.view
        # An answer no longer holds after a what-if, or under another compiler's rules.
        if self.outcome and (self.page.goal or not self.session.whole.comparison):
            rows = paragraph(self.outcome, width, "ok")
            if with_reason:
                rows += step_rows(view, width)[1:]
        else:
            parts = self.page.text.split("\n")
            rows = [row for part in parts for row in (Row(), *paragraph(part, width))][1:]
            if with_reason and view.step != self.page.step and not self.page.goal:
                rows += [Row(), *step_rows(view, width)]
        if question := self.question:
            rows += paragraph(question.flags, width, "muted") if question.flags else []
            prompt = f"Where will {question.subject} land? Type the answer, or press Enter."
        elif self.unsolved:
            prompt = self.unsolved
        else:
            solved = "You solved this earlier." if self._was_solved_earlier else "Solved."
            onward = "Enter ends the lesson." if self.is_last else "Enter goes on."
            prompt = sentences(self.page.goal and solved, onward)
        title = f"{self.lesson.title} · {self.number + 1}/{len(self.lesson.pages)}"
        return Content(title, [*rows, *paragraph(prompt, width, "accent")])
