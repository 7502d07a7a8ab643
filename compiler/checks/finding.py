"""A finding: a fault in a shader, with every resource concerned, the cause and the fix."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..model.change import Change, Fix
from ..model.heap import Heap
from ..model.place import Place
from ..model.span import Span
from ..model.word import Word
from ..numbering.rules import Quote
from ..prose import sentences
from .goals import Goal


class Severity(Word):
    """The gravest severity comes first."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


class Rule(NamedTuple):
    """One kind of finding."""

    code: str
    severity: Severity
    meaning: str
    """One sentence that says what the code stands for."""
    judges_application: bool = False
    """Whether the rule holds a shader against a layout or a root signature."""


class Location(NamedTuple):
    """A place in the user's files that a finding points at. `file` and `line` are public."""

    span: Span
    label: str
    stage: int
    """The position of the shader in its pipeline."""
    resource: int | None = None
    statement: int | None = None

    @property
    def file(self) -> str:
        return self.span.file

    @property
    def line(self) -> int:
        """The line is 0 in a binary."""
        return self.span.line


class Remedy(NamedTuple):
    """A fix in words, and as changes to each stage, where it can be tried."""

    text: str = ""
    changes: Sequence[tuple[int, Change]] = ()
    alternative: str = ""
    """Another fix, which the changes do not make."""
    lowers: tuple[Heap, Place] | None = None
    """A heap that is meant to move down into a slot that the changes free, and that slot."""
    needs_application: bool = False
    """Whether it has no changes because the application would have to change too."""


@dataclass(frozen=True, slots=True)
class Finding:
    """Public: `code`, `severity`, `message`, `resources`, `locations` and `fix`."""

    rule: Rule
    summary: str
    resources: Sequence[str]
    locations: Sequence[Location]
    causes: Sequence[str] = ()
    remedy: Remedy = Remedy()
    quote: Quote | None = None
    step: int | None = None
    """In the first location's stage. By default, the step that decided that resource's number."""
    path: Sequence[int] = ()
    """Statements of that stage that show the cause."""
    is_about_a_path: bool = False
    """Whether the def-use graph shows the cause best."""
    place: Place | None = None
    """For a note that may be repeated for other bindings, the one that it is about."""

    goal: Goal | None = None
    advice: Sequence[str] = ()
    """Ways out that only the user can take. Each is enough alone."""

    @property
    def code(self) -> str:
        return self.rule.code

    @property
    def fixes(self) -> Sequence[Fix]:
        """The ways to remove the finding, the best first."""
        others = [*self.remedy.alternative.splitlines(), *self.advice]
        first = (
            [Fix(self.remedy.text.splitlines(), self.remedy.changes)] if self.remedy.text else []
        )
        return [*first, *(Fix([line.removeprefix("or ")]) for line in others)]

    @property
    def changes(self) -> Sequence[tuple[int, Change]]:
        """The changes of the best fix, if changing the shaders is all that it takes."""
        return self.remedy.changes

    @property
    def severity(self) -> Severity:
        return self.rule.severity

    @property
    def message(self) -> str:
        quote = self.quote and f"{self.quote.compiler} says: {self.quote.message}"
        return sentences(f"{self.summary}.", *self.causes, quote)

    @property
    def has_two_sides(self) -> bool:
        """Whether it sets one stage against another, or against the application."""
        between_stages = (
            self.severity != Severity.NOTE and len({at.stage for at in self.locations}) > 1
        )
        return between_stages or self.rule.judges_application

    @property
    def fix(self) -> str:
        return "\n".join(filter(None, [self.remedy.text, self.remedy.alternative, *self.advice]))
