"""Performs the actions of a workshop: lessons, the quiz and presenter mode.

The session hides the answer to an open question. Before the stepper passes that question, it asks
the teacher, who puts the question to the learner.
"""

from collections.abc import Callable, Iterable
from functools import partial

from ....compiler.model.place import parse_place
from ....compiler.prose import sentences
from ...course.quiz import Question, Quiz, Result, next_question
from ...course.tutor import Tutor
from ...render.rows import Pick, PickKind
from ..actions import Handlers
from ..screens.dialogs import Prompt
from ..services import AppServices
from ..widgets.bar import Notice
from .navigator import Navigator
from .pane_state import PaneState
from .state import ExplorerState
from .stepper import Stepper

_QUIZ = "Quiz: step on with n. You are asked before the compiler chooses a number. Q ends it."
_SHOW_ME = "?"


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
        self._missed: set[Question] = set()
        stepper.may_pass = self._may_pass

    def actions(self) -> Handlers:
        return {
            "enter": self._enter,
            "quiz": self._toggle_quiz,
            "next_page": partial(self._turn, 1),
            "previous_page": partial(self._turn, -1),
            "present": self._toggle_presenting,
        }

    def guard(self, handlers: Handlers, names: Iterable[str]) -> None:
        """Make the named handlers, which would reveal an answer, refuse while one is hidden."""
        handlers.update({name: partial(self._guarded, handlers[name]) for name in names})

    def _guarded(self, action: Callable[[], object]) -> None:
        if self._state.quiz:
            self._notice.say("That would give the answers away. Q ends the quiz.", "warning")
        elif self._state.tutor and self._state.tutor.question:
            self._notice.say("That would give the answer away: answer first.", "warning")
        else:
            self._session.reveal_answers()
            action()

    def _may_pass(self) -> bool:
        """Say whether the stepper may show a hidden step. If a question is open, ask it instead.

        A question on a later page of the lesson does not stop the learner.
        """
        quiz, tutor = self._state.quiz, self._state.tutor
        if quiz and (question := quiz.ahead[self._session.stage]):
            self._ask(question, self._score)
        elif tutor and tutor.question:
            self._ask(tutor.question, tutor.answered)
        else:
            self._session.reveal_answers()
            return True
        return False

    def _toggle_presenting(self) -> None:
        self._services.toggle_presenting()
        self._state.presenting = self._services.presenting
        self._state.panes = self._state.panes._replace(zoomed=False)

    def _toggle_quiz(self) -> None:
        state, session = self._state, self._session
        self._stepper.pause()
        if state.quiz:
            self._notice.say(state.quiz.score if state.quiz.results else "", "ok")
            self._set_quiz(None)
            return
        if state.tutor and state.tutor.question:
            self._notice.say("Answer the lesson's question before you start the quiz.", "warning")
            return
        ahead = [next_question(trace, 0) for trace in session.whole.traces]
        if not any(ahead):
            self._notice.say("The compiler chooses no number here, so there is nothing to predict.")
            return
        if ahead[session.stage] is None:
            session.switch(next(stage for stage, question in enumerate(ahead) if question))
        session.go(0)
        self._missed.clear()
        self._set_quiz(Quiz(ahead))
        self._notice.say(_QUIZ)
        state.panes = PaneState()

    def _set_quiz(self, quiz: Quiz | None) -> None:
        self._state.quiz = quiz
        self._session.hide_steps_after(quiz.horizons if quiz else {})

    def _score(self, outcome: str, result: Result) -> None:
        assert self._state.quiz, "only the quiz keeps a score"
        stage = self._session.stage
        quiz = self._state.quiz.after(stage, result)
        goes_on = any(quiz.ahead)
        elsewhere = goes_on and not quiz.ahead[stage] and "m goes on to the next module."
        self._set_quiz(quiz if goes_on else None)
        self._notice.say(sentences(outcome, elsewhere, not goes_on and quiz.score), "ok")

    def begin_answer(self, character: str) -> bool:
        """At a lesson's question, take a key that starts an answer or asks to be shown it."""
        tutor = self._state.tutor
        if tutor is None or (question := tutor.question) is None:
            return False
        if character == _SHOW_ME:
            self._reveal(question, tutor.answered, character)
        elif question.can_start_with(character):
            self._ask(question, tutor.answered, character)
        else:
            return False
        return True

    def _ask(
        self, question: Question, done: Callable[[str, Result], None], begun: str = ""
    ) -> None:
        """Open the prompt for a question. `begun` is what the learner has typed already."""
        session = self._session
        session.switch(session.whole.traces.index(question.trace))
        session.go(question.step - 1)
        session.pick(Pick(PickKind.RESOURCE, question.resource.id))

        def judge(text: str) -> str | None:
            if text.strip() == _SHOW_ME:
                return None
            if (guess := parse_place(text)) is None:
                return f"Answer with {question.form}; or with {_SHOW_ME} to be shown."
            if reason := question.judge(guess, text):
                self._missed.add(question)
            return reason and f"No: {reason} Try again."

        asking = "\n".join(filter(None, [question.flags, f"Where will {question.subject} land?"]))
        prompt = Prompt(asking, judge, begun, f"{question.form}; {_SHOW_ME} shows it")
        self._notice.app.push_screen(prompt, partial(self._reveal, question, done))

    def _reveal(
        self, question: Question, done: Callable[[str, Result], None], text: str | None
    ) -> None:
        """Close a question with the accepted answer `text`. None leaves the question open."""
        if text is None:
            return
        if text.strip() == _SHOW_ME:
            result = Result.SHOWN
        else:
            result = Result.LATER_TRY if question in self._missed else Result.FIRST_TRY
        verdict = "The answer" if result == Result.SHOWN else "Right"
        done(f"{verdict}: {question.subject} lands on {question.resource.where}.", result)
        self._session.switch(self._session.whole.traces.index(question.trace))
        self._stepper.go(question.step)

    def _enter(self) -> None:
        tutor = self._state.tutor
        if tutor is None or tutor.unsolved:
            self._navigator.follow()
        elif tutor.question:
            self._ask(tutor.question, tutor.answered)
        else:
            self._turn(1)

    def _turn(self, direction: int) -> None:
        if (tutor := self._state.tutor) is None:
            return
        if direction > 0 and tutor.is_last:
            self._services.show_gallery(True, tutor.finish())
        else:
            self._show_page(tutor, max(tutor.number + direction, 0))

    def _show_page(self, tutor: Tutor, number: int) -> None:
        self._stepper.pause()
        self._state.quiz = None
        tutor.turn_to(number)
        self._state.panes = PaneState(self._state.panes.front)
        self._state.show(tutor.page.pane)
