"""A finding: a fault in a shader, with every resource concerned, its cause and its goal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..model.change import Change, Fix
from ..model.place import Place
from ..model.side_by_side import SideBySide
from ..model.span import Span
from ..model.word import Word
from ..numbering.rules import Quote
from ..prose import sentences
from .goals import Goal


class Severity(Word):
    """How serious a finding is. The gravest severity comes first."""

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
    advises_layout: bool = False
    """Whether the rule only says what a layout must be like, and is silent when one is given."""
    plural: tuple[str, str] | None = None
    """The summary and the advice of one note that stands for several `{places}`."""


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
        return self.span.binary or self.span.file

    @property
    def line(self) -> int:
        """The line is 0 in a binary, even if `span` has a line of the binary's source."""
        return 0 if self.span.binary else self.span.line


@dataclass(frozen=True, slots=True)
class Finding:
    """A problem or a remark that a check reports.

    `code`, `severity`, `message`, `resources`, `locations` and `fix` are public.
    """

    rule: Rule
    summary: str
    resources: Sequence[str]
    locations: Sequence[Location]
    causes: Sequence[str] = ()
    goal: Goal | None = field(default=None, compare=False, repr=False)
    advice: Sequence[str] = ()
    """Ways out that only the user can take. Each is enough alone."""
    quote: Quote | None = None
    reference: str = ""
    """A sentence that names the fault as the validation layer does. It is shown after the fixes."""
    step: int | None = None
    """The step to show in the first location's stage, if not the one that placed its resource."""
    path: Sequence[int] = ()
    """The statements of that stage that show the cause."""
    is_about_a_path: bool = False
    """Whether the def-use graph shows the cause best."""
    root: Span | None = None
    """Where the fault must be mended. Shaders that include one faulty header have the same root."""
    place: Place | None = None
    """The binding that a note is about, if the same note may be made of other bindings."""
    comparison: SideBySide | None = None
    """Two layouts whose difference is the fault."""
    occurrences: int | None = None
    """In a capture, how many calls have this fault."""
    parts: Sequence["Finding"] = field(default=(), compare=False, repr=False)
    """The notes that were folded into this one."""
    find_fixes: Callable[[], Sequence[Fix]] = field(default=tuple, compare=False, repr=False)
    """Gives the fixes that reach the goal. `fixes.review` supplies it, and no check does."""

    @property
    def code(self) -> str:
        return self.rule.code

    @property
    def severity(self) -> Severity:
        return self.rule.severity

    @property
    def is_fault(self) -> bool:
        """Whether this is an error or a warning."""
        return self.severity != Severity.NOTE

    @property
    def message(self) -> str:
        quote = self.quote and f"{self.quote.compiler} says: {self.quote.message}"
        return sentences(f"{self.summary}.", *self.causes, self.reference, quote)

    @property
    def has_two_sides(self) -> bool:
        """Whether the finding sets one stage against another, or against the application."""
        if self.comparison:  # The finding shows both of its sides itself.
            return False
        stages = {location.stage for location in self.locations}
        return (self.is_fault and len(stages) > 1) or self.rule.judges_application

    @property
    def fixes(self) -> list[Fix]:
        """The ways to remove the finding, the best first. They are found when first asked for."""
        return [*self.find_fixes(), *(Fix([advice]) for advice in self.advice)]

    @property
    def changes(self) -> Sequence[tuple[int, Change]]:
        """The changes of the best fix, if changing the shaders is all that it takes."""
        return next((fix.changes for fix in self.fixes[:1] if fix.changes_only_shaders), ())

    @property
    def fix(self) -> str:
        """Every fix in words, an instruction on each line. `or` starts another fix."""
        return "\nor ".join("\n".join(fix.instructions) for fix in self.fixes)
