"""Gathers the findings and errors that several pipelines of a project have in common."""

import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from ..checks.finding import Finding
from ..errors import InputError
from ..model.permutation import spell_condition
from ..model.span import Span
from ..prose import counted, listed
from .reported import ReportedPipeline

_MOST_FAMILIES = 3
"""This many conditions are spelled out, and the others are counted."""


class SharedFinding(NamedTuple):
    finding: Finding
    """The finding as the first pipeline has it. Its causes say in which permutations it arises."""
    pipelines: Sequence[ReportedPipeline]
    shaders: Sequence[str]
    """The titles of the shaders that the finding points into."""


class SharedError(NamedTuple):
    errors: Sequence[InputError]
    """These errors have one message, and each has its own place."""
    pipelines: Sequence[ReportedPipeline]
    files: Sequence[str]
    """The shaders that were not read, or else the unreadable files themselves."""
    condition: str
    """The permutations in which the errors arise, in words. It is empty if nothing is permuted."""


class Occurrences:
    """Groups a project's findings and errors, so that a report gives each only once."""

    def __init__(self, pipelines: Sequence[ReportedPipeline]):
        self._pipelines = pipelines
        self._real_path = cache(os.path.realpath)
        self._families: dict[str, list[ReportedPipeline]] = {}
        for loaded in pipelines:
            self._families.setdefault(loaded.family, []).append(loaded)

    def findings(
        self,
        across_pipelines: bool,
        findings_of: Callable[[ReportedPipeline], Sequence[Finding]] = attrgetter("findings"),
    ) -> list[SharedFinding]:
        """Give each finding once for all permutations and, if asked, once for all pipelines.

        Across pipelines, findings that lead to one root count as one, since one edit mends them.
        """
        groups: dict[Hashable, list[tuple[ReportedPipeline, Finding]]] = {}
        across_pipelines = across_pipelines and len(self._families) > 1
        for loaded in self._pipelines:
            seen: set[Hashable] = set()
            for finding in findings_of(loaded):
                # Without a line, nothing shows that two pipelines have the same fault.
                is_shared = across_pipelines and finding.locations[0].span.line
                key: Hashable
                if is_shared and finding.root:
                    key = finding.code, self._position(finding.root)
                else:
                    places = frozenset(self._position(place.span) for place in finding.locations)
                    key = "" if is_shared else loaded.family, finding.code, finding.summary, places
                    while key in seen:  # Two findings of one pipeline may read alike.
                        key = (key,)
                    seen.add(key)
                groups.setdefault(key, []).append((loaded, finding))
        return list(map(self._shared_finding, groups.values()))

    def _position(self, span: Span) -> tuple[str, int, int]:
        return self._real_path(span.file), span.line, span.column

    def _shared_finding(self, group: Sequence[tuple[ReportedPipeline, Finding]]) -> SharedFinding:
        pipelines, first = [loaded for loaded, _ in group], group[0][1]
        shaders = {
            loaded.stages[location.stage].title: None
            for loaded, finding in group
            for location in finding.locations
            if loaded.stages
        }
        if (others := len({finding.summary for _, finding in group}) - 1) > 0:
            remark = f"The same fix mends {counted(others, 'other lookup')}, which JSON lists."
            first = replace(first, causes=[*first.causes, remark])
        if condition := self._condition(pipelines, lambda loaded: not loaded.errors):
            first = replace(first, causes=[*first.causes, f"It arises {condition}."])
        return SharedFinding(first, pipelines, list(shaders))

    def errors(self) -> list[SharedError]:
        """Give each message once, so that a header which stops many shaders is named once."""
        groups: dict[str, list[tuple[ReportedPipeline, InputError]]] = {}
        for loaded in self._pipelines:
            for error in loaded.errors:
                groups.setdefault(error.message, []).append((loaded, error))
        return list(map(self._shared_error, groups.values()))

    def _shared_error(self, group: Sequence[tuple[ReportedPipeline, InputError]]) -> SharedError:
        errors = {str(error): error for _, error in group}
        pipelines = [loaded for loaded, _ in group]
        condition = self._condition(pipelines, lambda _: True)
        return SharedError(list(errors.values()), pipelines, unread_files(group), condition)

    def _condition(
        self, pipelines: Sequence[ReportedPipeline], is_known: Callable[[ReportedPipeline], bool]
    ) -> str:
        """Say which values set these permutations apart from the others of their pipelines.

        Another permutation counts only if `is_known` says that its outcome is known.
        """
        chosen: dict[str, list[ReportedPipeline]] = {}
        for loaded in pipelines:
            if loaded.permutation:
                chosen.setdefault(loaded.family, []).append(loaded)
        by_condition: dict[str, list[str]] = {}
        for family, members in chosen.items():
            inside = dict.fromkeys(loaded.permutation for loaded in members)
            others = [other for other in self._families[family] if other.permutation not in inside]
            outside = [other.permutation for other in others if is_known(other)]
            condition = spell_condition(inside, outside)
            if others and not outside:
                condition += " that could be read"
            by_condition.setdefault(condition, []).append(family)
        if len(by_condition) == 1 and all(loaded.permutation for loaded in pipelines):
            return next(iter(by_condition))
        cases = [f"in {listed(names, 2)} {condition}" for condition, names in by_condition.items()]
        if len(cases) > _MOST_FAMILIES:
            more = counted(len(cases) - _MOST_FAMILIES, "other condition")
            cases[_MOST_FAMILIES:] = [f"and under {more}"]
        return "; ".join(cases)


def unread_files(errors: Iterable[tuple[ReportedPipeline, InputError]]) -> list[str]:
    """Return each shader that the errors stop. An error that stops none stands for its own file."""
    files = (loaded.stopped.get(str(error), [error.file]) for loaded, error in errors)
    return list(dict.fromkeys(file for stopped in files for file in stopped))
