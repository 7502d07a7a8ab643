"""A finding: a fault in a shader, with every resource concerned, the cause and the fix."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..model.change import Change
from ..model.heap import Heap
from ..model.place import Place
from ..numbering.rules import Quote
from ..prose import sentences
from .codes import APPLICATION_CODES, SEVERITIES, Severity


class Location(NamedTuple):
    """Public: `file` and `line`. The line is 0 in a binary."""

    file: str
    line: int
    label: str
    source: str
    """The text of the line."""
    stage: int
    """Its position in the pipeline."""
    resource: int | None = None
    statement: int | None = None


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

    code: str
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

    @property
    def severity(self) -> Severity:
        return SEVERITIES[self.code]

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
        return between_stages or self.code in APPLICATION_CODES

    @property
    def fix(self) -> str:
        return "\n".join(filter(None, [self.remedy.text, self.remedy.alternative]))
