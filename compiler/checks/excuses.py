"""A comment `// bindscope: ignore CODE` excuses the findings of that code on its line."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..model.span import Span
from ..pipeline import Pipeline
from .finding import Finding, Location, Rule, Severity

UNUSED_IGNORE = Rule(
    "unused-ignore", Severity.NOTE, "A `bindscope: ignore` comment excuses no finding."
)
RULES = (UNUSED_IGNORE,)

_MARKER = "bindscope:"
_COMMENT = re.compile(r"(?://|/\*).*?bindscope: *ignore\b *([\w-]*(?: *, *[\w-]+)*)")


class Excuse(NamedTuple):
    """A finding code that a `bindscope: ignore` comment names, with the comment's location."""

    file: str
    line: int
    code: str


def excuses_in(span: Span) -> Iterator[Excuse]:
    """Yield the excuses on the lines that a span touches."""
    return _excuses(span.file, span.text, span.line)


def _excuses(file: str, text: str, first_line: int) -> Iterator[Excuse]:
    if _MARKER not in text:
        return
    for number, line in enumerate(text.split("\n"), first_line):
        if _MARKER in line and (comment := _COMMENT.search(line)):
            yield from (Excuse(file, number, code.strip()) for code in comment[1].split(","))


def excused_locations(finding: Finding) -> list[Location]:
    """Return the locations of a finding whose lines have a comment that excuses it."""
    return [
        location
        for location in finding.locations
        if any(excuse.code == finding.code for excuse in excuses_in(location.span))
    ]


def used_excuses(ignored: Iterable[Finding]) -> set[Excuse]:
    return {
        excuse
        for finding in ignored
        for location in finding.locations
        for excuse in excuses_in(location.span)
        if excuse.code == finding.code
    }


def idle_excuses(
    pipeline: Pipeline, ignored: Iterable[Finding], with_headers: bool
) -> Iterator[Finding]:
    """Yield a note for each excuse that none of the ignored findings needs.

    A comment in a header may serve another shader, so only a whole project can call it idle.
    """
    settled = used_excuses(ignored)
    for stage, trace in pipeline.stages():
        for file, text in list(trace.program.sources.items())[: None if with_headers else 1]:
            for excuse in _excuses(file, text, 1):
                if excuse not in settled:
                    settled.add(excuse)
                    yield _note(excuse, text.split("\n")[excuse.line - 1], stage)


def _note(excuse: Excuse, line: str, stage: int) -> Finding:
    return Finding(
        UNUSED_IGNORE,
        f"the comment at {excuse.file}:{excuse.line} excuses nothing",
        [],
        [Location(Span(excuse.file, excuse.line, line), excuse.code or "no code", stage)],
        [
            f"No {excuse.code} finding points at this line."
            if excuse.code
            else "The comment names no code."
        ],
        advice=["remove the comment, or give it the code of a finding on its line"],
    )


def excuse_of(note: Finding) -> Excuse:
    """Return the excuse that an `unused-ignore` note is about."""
    location = note.locations[0]
    return Excuse(location.span.file, location.span.line, location.label)
