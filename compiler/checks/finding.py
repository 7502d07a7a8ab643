"""A finding: a fault in a shader, with every party, the cause and the fix."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..prose import sentences
from ..whatif import Change
from .codes import SEVERITIES


class Location(NamedTuple):
    """Public: `file` and `line`. The line is 0 in a binary."""

    file: str
    line: int
    label: str
    source: str
    """The text of the line."""
    module: int
    """Which of the modules that were checked together."""
    resource: int | None = None
    statement: int | None = None


class Remedy(NamedTuple):
    """A fix in words, and as changes to the modules, where it can be made in the IR."""

    text: str = ""
    changes: Sequence[tuple[int, Change]] = ()


@dataclass(frozen=True, slots=True)
class Finding:
    """Public: `code`, `severity`, `message`, `resources`, `locations` and `fix`."""

    code: str
    summary: str
    resources: Sequence[str]
    locations: Sequence[Location]
    causes: Sequence[str] = ()
    remedy: Remedy = Remedy()
    llvm_says: str = ""
    step: int | None = None
    """In the first location's module. By default, the step that decided that resource's number."""
    path: Sequence[int] = ()
    """Statements of that module that show the cause."""

    @property
    def severity(self) -> str:
        return SEVERITIES[self.code]

    @property
    def message(self) -> str:
        quote = self.llvm_says and f"LLVM says: {self.llvm_says}"
        return sentences(f"{self.summary}.", *self.causes, quote)

    @property
    def fix(self) -> str:
        return self.remedy.text
