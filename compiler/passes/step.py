"""A step: one rule applied once, with its evidence and its edits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..ir.edits import Edit

Evidence = Mapping[str, Any]
"""What a rule looked at and decided, as plain JSON values."""


class Excerpt(NamedTuple):
    """What the backend makes of a step: lines of code, each with a remark."""

    title: str
    lines: list[tuple[str, str]]


class Rule(NamedTuple):
    """All words about a step are made from its evidence, so the screen and the JSON agree."""

    name: str
    phase: str
    title: str
    """A template over the evidence."""
    explain: Callable[[Evidence], str]
    excerpt: Callable[[Evidence], Excerpt] | None = None
    error: str = ""
    """For a fault that LLVM does not get past, the message."""


class Placement(NamedTuple):
    resource: int
    set: int
    binding: int
    name: str | None = None
    """A name that the pass makes up."""


@dataclass(frozen=True, slots=True)
class Step:
    """Public: `rule`, `phase`, `title`, `reason` and `evidence`."""

    applied: Rule
    evidence: Evidence
    resources: Sequence[int] = ()
    statements: Sequence[int] = ()
    edits: Sequence[Edit] = ()
    placements: Sequence[Placement] = ()
    dropped: Sequence[int] = ()
    """Handles that take no further part."""

    @property
    def rule(self) -> str:
        return self.applied.name

    @property
    def phase(self) -> str:
        return self.applied.phase

    @property
    def title(self) -> str:
        return self.applied.title.format_map(self.evidence)

    @property
    def reason(self) -> str:
        return self.applied.explain(self.evidence)

    @property
    def excerpt(self) -> Excerpt | None:
        return self.applied.excerpt(self.evidence) if self.applied.excerpt else None
