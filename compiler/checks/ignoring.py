"""Leaves out the findings that the user has said are meant."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from ..pipeline import Pipeline
from .catalog import RULES
from .excuses import excused_locations
from .finding import Finding

Check = Callable[[Pipeline], Iterable[Finding]]


class Ignore(NamedTuple):
    """A request to leave out the findings of one code."""

    code: str
    resource: str = ""
    """The resource to ignore the code for. It is empty to ignore the code for every resource."""
    origin: str = "--ignore"
    """Where the user asked for this: the flag, or a line of a project file."""

    def __str__(self) -> str:
        return f"{self.code}:{self.resource}" if self.resource else self.code

    def covers(self, finding: Finding) -> bool:
        return finding.code == self.code and self.resource in ("", *finding.resources)


def parse_ignore(text: str) -> Ignore:
    """Parse `CODE` or `CODE:Resource`, or raise `ValueError`."""
    code, colon, resource = text.partition(":")
    if code not in RULES:
        raise ValueError(f"'{code}' is not a code; there are {', '.join(RULES)}")
    if colon and not resource.strip():
        raise ValueError(f"'{text}' names no resource after its colon")
    return Ignore(code, resource.strip())


def is_ignored(finding: Finding, ignores: Collection[Ignore]) -> bool:
    """Say whether the user asks to leave a finding out, by its code or by a comment."""
    return any(ignore.covers(finding) for ignore in ignores) or bool(excused_locations(finding))


def run_with_ignores(
    check: Check, pipeline: Pipeline, ignores: Collection[Ignore]
) -> Iterator[Finding]:
    """Yield a check's findings, the ignored ones too.

    Ignoring one party to a collision must not hide a collision among the other parties. So the
    check runs again without the ignored resource, and what it finds among those parties is added.
    """
    findings = list(check(pipeline))
    yield from findings
    ignores = [*ignores, *_excused_parties(pipeline, findings)]
    wholly_ignored = {ignore.code for ignore in ignores if not ignore.resource}
    for code in dict.fromkeys(ignore.code for ignore in ignores):
        if code in wholly_ignored:
            continue
        names = {ignore.resource for ignore in ignores if ignore.code == code} - pipeline.left_out
        other_parties = [
            set(finding.resources) - names
            for finding in findings
            if finding.code == code and not names.isdisjoint(finding.resources)
        ]
        if any(other_parties):
            again = run_with_ignores(check, pipeline.without(names), ignores)
            yield from (finding for finding in again if _is_among(finding, other_parties))


def _excused_parties(pipeline: Pipeline, findings: Iterable[Finding]) -> Iterator[Ignore]:
    """Yield an `Ignore` for each resource that a comment excuses from a finding of three or more.

    The finding still stands for the other resources.
    """
    for finding in findings:
        for location in excused_locations(finding) if len(finding.resources) > 2 else ():
            if location.resource is not None:
                party = pipeline.member(location.stage, location.resource)
                yield Ignore(finding.code, party.resource.label)


def _is_among(finding: Finding, groups: list[set[str]]) -> bool:
    return bool(finding.resources) and any(group.issuperset(finding.resources) for group in groups)
