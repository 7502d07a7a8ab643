"""The findings that the user has said are meant."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from .codes import CODES
from .finding import Finding


class Ignore(NamedTuple):
    code: str
    resource: str = ""
    """Empty for every resource."""

    def covers(self, finding: Finding) -> bool:
        return finding.code == self.code and self.resource in ("", *finding.resources)


def parse_ignore(text: str) -> Ignore:
    """`CODE` or `CODE:Resource`. Raises `ValueError`."""
    code, colon, resource = text.partition(":")
    if code not in CODES:
        raise ValueError(f"'{code}' is not a code; there are {', '.join(CODES)}")
    if colon and not resource.strip():
        raise ValueError(f"'{text}' names no resource after its colon")
    return Ignore(code, resource.strip())


def heeded(findings: Iterable[Finding], ignores: Collection[Ignore]) -> list[Finding]:
    return [own for own in findings if not any(ignore.covers(own) for ignore in ignores)]
