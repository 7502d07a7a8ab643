"""The actions for a workshop: lessons, the quiz and presenter mode.

Next and Enter come here first, since a question may stand in their way.
"""

from collections.abc import Callable
from functools import partial

from ....compiler.model.place import parse_place
from ...course.quiz import Question, next_question
from ...course.tutor import Tutor
from ...render.theme import find_theme
from ..actions import Handlers
from ..screens.dialogs import Prompt
from ..services import AppServices
from ..widgets.bar import Notice
from .navigator import Navigator
from .pane_state import PaneState
from .state import ExplorerState
from .stepper import Stepper

_QUIZ = "Quiz: step on with n. You are asked before a number is chosen. Q ends it."


class Teacher:
    def __init__(
        self,
        state: ExplorerState,
        services: AppServices,
        notice: Notice,
        stepper: Stepper,
        navigator: Navigator,
    ):
        self._state = state
        self._session = state.session
        self._services = services
        self._notice = notice
        self._stepper = stepper
        self._navigator = navigator
        self._usual_theme = services.palette

    def actions(self) -> Handlers:
        return {
            "next": self._next,
            "enter": self._enter,
            "quiz": self._toggle_quiz,
            "next_page": partial(self._turn, 1),
            "previous_page": partial(self._turn, -1),
            "present": self.toggle_presenting,
        }

    def toggle_presenting(self) -> None:
        state, services = self._state, self._services
        state.presenting, state.panes = not state.presenting, state.panes._replace(zoomed=False)
        if state.presenting:
            self._usual_theme = services.palette
        services.use_theme(find_theme("high-contrast") if state.presenting else self._usual_theme)

    def _toggle_quiz(self) -> None:
        state, session = self._state, self._session
        self._stepper.pause()
        if not state.quizzing and next_question(session.trace, 0) is None:
            self._notice.say("The compiler chooses no number here, so there is nothing to predict.")
            return
        state.quizzing = not state.quizzing
        if state.quizzing and next_question(session.trace, session.view.step) is None:
            session.go(0)
        session.view = session.view._replace(concealed=state.quizzing)
        self._notice.say(_QUIZ if state.quizzing else "")
        state.show("sets")

    def _next(self) -> None:
        state, step = self._state, self._session.view.step
        in_lesson = state.tutor.question if state.tutor else None
        in_quiz = next_question(self._session.trace, step) if state.quizzing else None
        if in_lesson and in_lesson.step == step + 1:
            self._enter()
        elif in_quiz and in_quiz.step == step + 1:
            self._ask(in_quiz, lambda outcome: self._notice.say(outcome, "ok"))
        else:
            self._stepper.move(1)

    def _ask(self, question: Question, done: Callable[[str], None]) -> None:
        self._session.go(question.step - 1)

        def judge(text: str) -> str | None:
            if not text.strip():
                return None
            if (guess := parse_place(text)) is None:
                return f"Answer with {question.form}."
            reason = question.judge(guess)
            return f"No: {reason} Try again." if reason else None

        def reveal(text: str | None) -> None:
            if text is not None:
                verdict = "Right" if text.strip() else "The answer"
                done(f"{verdict}: {question.subject} lands on {question.resource.where}.")
                self._stepper.go(question.step)

        hint = f"{question.form}; or leave empty to be shown"
        prompt = Prompt(f"Where will {question.subject} land?", judge, "", hint)
        self._notice.app.push_screen(prompt, reveal)

    def _enter(self) -> None:
        tutor = self._state.tutor
        if tutor is None or tutor.unsolved:
            self._navigator.follow()
        elif question := tutor.question:
            self._show_page(tutor, tutor.number)
            self._ask(question, tutor.answered)
        else:
            self._turn(1)

    def _turn(self, direction: int) -> None:
        if (tutor := self._state.tutor) is None:
            return
        if direction > 0:
            tutor.leave_page()
        if direction > 0 and tutor.is_last:
            self._services.show_gallery(True, tutor.finish())
        else:
            self._show_page(tutor, max(tutor.number + direction, 0))

    def _show_page(self, tutor: Tutor, number: int) -> None:
        self._stepper.pause()
        tutor.turn_to(number)
        self._state.panes = PaneState(self._state.panes.front)
        self._state.show(tutor.page.pane)
