"""The findings that the user has said are meant."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from ..pipeline import Pipeline
from .catalog import RULES
from .finding import Finding
from .remedies import Remedies


class Ignore(NamedTuple):
    code: str
    resource: str = ""
    """Empty for every resource."""
    origin: str = "--ignore"
    """Or the line of a project file."""

    def __str__(self) -> str:
        return f"{self.code}:{self.resource}" if self.resource else self.code

    def covers(self, finding: Finding) -> bool:
        return finding.code == self.code and self.resource in ("", *finding.resources)


def parse_ignore(text: str) -> Ignore:
    """`CODE` or `CODE:Resource`. Raises `ValueError`."""
    code, colon, resource = text.partition(":")
    if code not in RULES:
        raise ValueError(f"'{code}' is not a code; there are {', '.join(RULES)}")
    if colon and not resource.strip():
        raise ValueError(f"'{text}' names no resource after its colon")
    return Ignore(code, resource.strip())


def is_ignored(finding: Finding, ignores: Collection[Ignore]) -> bool:
    return any(ignore.covers(finding) for ignore in ignores)


def with_uncovered(
    check: Callable[[Pipeline, Remedies], Iterable[Finding]],
    pipeline: Pipeline,
    remedies: Remedies,
    ignores: Collection[Ignore],
) -> Iterator[Finding]:
    """A check's findings; and where a resource is ignored, what the others have without it."""
    findings = list(check(pipeline, remedies))
    yield from findings
    wholly = {own.code for own in ignores if not own.resource}
    by_resource = [own for own in ignores if own.code not in wholly]
    for code in dict.fromkeys(own.code for own in by_resource):
        names = {own.resource for own in by_resource if own.code == code} - pipeline.left_out
        others = [
            set(own.resources) - names
            for own in findings
            if own.code == code and not names.isdisjoint(own.resources)
        ]
        if any(others):
            again = with_uncovered(check, pipeline.without(names), remedies, ignores)
            yield from (own for own in again if _is_among(own, others))


def _is_among(finding: Finding, groups: list[set[str]]) -> bool:
    return bool(finding.resources) and any(own.issuperset(finding.resources) for own in groups)
