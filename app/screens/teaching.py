"""The explorer's actions for a workshop: lessons, the quiz and presenter mode."""

from collections.abc import Callable

from ...compiler.quiz import Question, next_question, parse_place
from ..theme import Theme, find_theme
from .dialogs import Prompt
from .editing import Editing


class Teaching(Editing):
    quizzing = False
    _usual_theme: Theme | None = None

    def action_present(self) -> None:
        self.presenting, self.zoomed = not self.presenting, False
        if self.presenting:
            self._usual_theme = self.shell.palette
        self.shell.use_theme(
            find_theme("high-contrast")
            if self.presenting
            else self._usual_theme or self.shell.palette
        )
        self.sync()

    def action_quiz(self) -> None:
        session = self.session
        self.pause()
        if not self.quizzing and next_question(session.trace, 0) is None:
            self.notice.say(
                "LLVM chooses no number in this module, so there is nothing to predict."
            )
            return
        self.quizzing = not self.quizzing
        if self.quizzing and next_question(session.trace, session.view.step) is None:
            session.go(0)
        session.view = session.view._replace(concealed=self.quizzing)
        self.notice.say(
            "Quiz: step on with n. You are asked before LLVM chooses a number. Q ends it."
            * self.quizzing
        )
        self.bring_forward("sets")

    def action_next(self) -> None:
        step = self.session.view.step
        if self.tutor and (question := self.tutor.question) and question.step == step + 1:
            self.action_enter()
        elif (
            self.quizzing
            and (question := next_question(self.session.trace, step))
            and question.step == step + 1
        ):
            self._ask(question, lambda outcome: self.notice.say(outcome, "ok"))
        else:
            super().action_next()

    def _ask(self, question: Question, done: Callable[[str], None]) -> None:
        self.session.go(question.step - 1)
        self.sync()

        def judge(text: str) -> str | None:
            if not text.strip():
                return None
            if (guess := parse_place(text)) is None:
                return f"Answer with {question.form}."
            return (reason := question.judge(guess)) and f"No: {reason} Try again."

        def reveal(text: str | None) -> None:
            if text is not None:
                done(
                    f"{'Right' if text.strip() else 'The answer'}: {question.subject} lands"
                    f" on {question.resource.place}."
                )
                self.action_go(question.step)

        hint = f"{question.form}; or leave empty to be shown"
        self.app.push_screen(
            Prompt(f"Where will {question.subject} land?", judge, "", hint), reveal
        )

    def action_enter(self) -> None:
        tutor = self.tutor
        if tutor is None or tutor.unsolved:
            super().action_enter()
        elif question := tutor.question:
            self.show_page()
            self._ask(question, lambda outcome: setattr(tutor, "outcome", outcome))
        else:
            self.action_turn(1)

    def action_turn(self, direction: int) -> None:
        if (tutor := self.tutor) is None:
            return
        if direction > 0:
            tutor.leave_page()
        if direction > 0 and tutor.is_last:
            self.shell.show_gallery(True, tutor.finish())
        else:
            self.show_page(tutor.number + direction)

    def show_page(self, number: int | None = None) -> None:
        assert self.tutor, "only a lesson has pages"
        self.pause()
        self.session = self.tutor.turn_to(max(self.tutor.number if number is None else number, 0))
        self.report, self.zoomed = None, False
        self.bring_forward(self.tutor.page.pane)
