"""Draws the Stages pane: one table with a column for each stage and one for the application."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, zip_longest
from operator import attrgetter
from typing import NamedTuple

from ....compiler.checks.finding import Finding
from ....compiler.model.place import Place
from ....compiler.model.resource import Resource, place_order
from ....compiler.pipeline import Pipeline
from ..frame import columns
from ..rows import (
    Content,
    Fragment,
    Pick,
    PickKind,
    Row,
    fit,
    folds,
    shares,
    widest,
    width_of,
    window,
    wrap,
)
from ..view import MARKS
from .application import bound_lines, idle_places, push_constant_rows
from .signature import Faults, signature_rows

_MOST_PLACES = 48
_MOST_IN_A_CELL = 8
_NARROWEST = 22
_LEAST_MARGIN = 11
_SHORT_TITLE = len("▶ vertex shader")


class _OccupiedPlace(NamedTuple):
    """A place, with the resources that each stage has there."""

    place: Place
    by_stage: list[list[Resource]]

    def resource_keys(self) -> list[tuple[int, int]]:
        """Return the stage and the ID of each resource here."""
        return [
            (stage, resource.id)
            for stage, resources in enumerate(self.by_stage)
            for resource in resources
        ]

    def pick(self, preferred_stage: int) -> Pick | None:
        """Pick a resource here, or return None if only the application has this place."""
        for stage in (preferred_stage, *range(len(self.by_stage))):
            if resources := self.by_stage[stage]:
                return Pick(PickKind.RESOURCE, resources[0].id, stage)
        return None


@lru_cache(maxsize=4)
def _occupied_places(pipeline: Pipeline) -> list[_OccupiedPlace]:
    """Return, in order, each place that a stage or a Vulkan layout has."""
    traces = pipeline.traces
    by_place: dict[Place, list[list[Resource]]] = defaultdict(lambda: [[] for _ in traces])
    by_place.update((place, [[] for _ in traces]) for place in idle_places(pipeline.applications))
    everything = [
        (stage, resource)
        for stage, trace in enumerate(traces)
        for resource in trace.resources.values()
    ]
    for stage, resource in sorted(everything, key=lambda pair: place_order(pair[1])):
        if resource.place:
            by_place[resource.place.start][stage].append(resource)
    return [
        _OccupiedPlace(place, by_place[place]) for place in sorted(by_place, key=attrgetter("rank"))
    ]


def stages(
    pipeline: Pipeline,
    findings: Sequence[Finding],
    current: int | None,
    selected: int | None,
    width: int,
) -> Content:
    """Draw the pane. `current` is the stage that the other panes show, or None in an export."""
    unbound = {
        (location.stage, location.resource)
        for finding in findings
        if finding.rule.judges_application
        for location in finding.locations
    }
    table = _StageTable(pipeline, findings, unbound, current, selected, width)
    rows, heading = table.rows(), table.heading()
    if not pipeline.applications:
        return Content("Stages", rows, heading)
    pick = None if selected is None else Pick(PickKind.RESOURCE, selected, current or 0)
    bars = signature_rows(pipeline, unbound, pick, width)
    if any(row.anchor for row in bars):
        rows = [row._replace(anchor=False) for row in rows]
    return Content("Stages", [*rows, *push_constant_rows(pipeline, width), *bars], heading)


class _StageTable:
    """Lays out the table, which has the places near the selected resource."""

    def __init__(
        self,
        pipeline: Pipeline,
        findings: Sequence[Finding],
        unbound: Faults,
        current: int | None,
        selected: int | None,
        width: int,
    ):
        self._pipeline, self._current, self._selected = pipeline, current, selected
        self._stage = current or 0
        self._severities = {
            (location.stage, location.resource): finding.severity
            for finding in reversed(findings)
            if finding.has_two_sides
            for location in finding.locations
        }
        self._all = _occupied_places(pipeline)
        with_selection = (at for at, entry in enumerate(self._all) if self._has_selection(entry))
        self._window = window(len(self._all), next(with_selection, 0), _MOST_PLACES)
        self._shown = self._all[self._window.start : self._window.stop]
        self._needs = [
            _needs([resource for entry in self._shown for resource in entry.by_stage[stage]])
            for stage in range(len(pipeline.traces))
        ]
        self._bound = {
            entry.place: bound_lines(
                pipeline.applications,
                entry.place,
                any(key in unbound for key in entry.resource_keys()),
            )
            for entry in self._shown
            if pipeline.applications
        }
        """The lines of the application's column for each place."""
        self._margin = max([_LEAST_MARGIN, *(len(str(entry.place)) + 4 for entry in self._shown)])
        self._widths = self._column_widths(width - self._margin)
        self._starts = list(accumulate(self._widths, initial=self._margin))

    def _has_selection(self, entry: _OccupiedPlace) -> bool:
        return any(resource.id == self._selected for resource in entry.by_stage[self._stage])

    def _column_widths(self, room: int) -> list[int]:
        wishes = [sum(need) for need in self._needs]
        unbroken = [max([*need, _SHORT_TITLE]) + 3 for need in self._needs]
        if self._pipeline.applications:
            bound = [line for lines in self._bound.values() for line in lines]
            longest_word = widest(text for line in bound for text, _ in line)
            wishes.append(max(map(width_of, bound), default=0))
            unbroken.append(max(longest_word, _SHORT_TITLE) + 4)
        return _widths([max(wish + 4, _NARROWEST) for wish in wishes], unbroken, room)

    def heading(self) -> list[Fragment]:
        titles = _titles(self._pipeline, self._current, self._widths)
        return columns(*zip((start + 2 for start in self._starts), titles, strict=False))

    def rows(self) -> list[Row]:
        above, below = folds(
            self._window, len(self._all), "binding", lambda at: self._all[at].pick(self._stage)
        )
        return [*above, *(row for entry in self._shown for row in self._place_rows(entry)), *below]

    def _cells(self, entry: _OccupiedPlace) -> list[list[Row]]:
        """Return the rows that each column has for one place."""
        cells = [
            _cell(
                resources,
                stage,
                self._severities,
                self._selected if stage == self._stage else None,
                self._needs[stage],
                self._widths[stage] - 1,
            )
            for stage, resources in enumerate(entry.by_stage)
        ]
        if self._pipeline.applications:
            indented = ([("  ", ""), *line] for line in self._bound[entry.place])
            cells.append(
                [Row(part) for line in indented for part in wrap(line, self._widths[-1], 4)]
            )
        return cells

    def _place_rows(self, entry: _OccupiedPlace) -> Iterator[Row]:
        severities = {self._severities.get(key) for key in entry.resource_keys()}
        gravest = next((severity for severity in MARKS if severity in severities), "")
        lead = [(MARKS.get(gravest, " ") + " ", gravest), (str(entry.place), "place")]
        cells, has_selection = self._cells(entry), self._has_selection(entry)
        selection = Pick(PickKind.RESOURCE, self._selected or 0, self._stage)
        for number, line in enumerate(zip_longest(*cells, fillvalue=Row())):
            fragments = fit([] if number else lead, self._margin)
            for cell, room in zip(line, self._widths, strict=True):
                fragments += fit(cell.fragments, room)
            picks = [
                (range(*self._starts[column : column + 2]), pick)
                for column, cell in enumerate(line)
                if (pick := cell.pick or cells[column][-1].pick)
            ]
            pick = line[self._stage].pick or entry.pick(self._stage)
            yield Row(
                fragments, pick, "", has_selection and pick == selection, has_selection, picks
            )


def _titles(pipeline: Pipeline, current: int | None, widths: Sequence[int]) -> Iterator[str]:
    for column, whole in enumerate(pipeline.titles):
        title = ("▶ " if column == current else "") + whole.removeprefix("the ")
        room = widths[column] - 3
        title = title if len(title) <= room else title.removesuffix(" shader")
        yield title if len(title) <= room else title[: room - 1] + "…"
    yield from (application.noun for application in pipeline.applications[:1])


def _needs(resources: Sequence[Resource]) -> list[int]:
    """Return the widths that line up a stage's names, types and descriptor types."""
    parts = [_parts(resource, "") for resource in resources]
    return [max(map(width_of, column)) for column in zip(*parts, strict=True)]


def _widths(wishes: list[int], unbroken: list[int], room: int) -> list[int]:
    """Share `room` among columns. Each first gets the width at which no name or type breaks."""
    least = shares(unbroken, room)
    lacking = [max(wish - given, 0) for wish, given in zip(wishes, least, strict=True)]
    more = shares(lacking, room - sum(least))
    spare = (room - sum(least) - sum(more)) // len(wishes)
    return [max(given + extra + spare, 8) for given, extra in zip(least, more, strict=True)]


def _parts(resource: Resource, role: str) -> list[list[Fragment]]:
    """Return a resource's name, type and descriptor type."""
    return [
        [(resource.label, role)],
        [(f"  {resource.hlsl_type}", "type"), ("" if resource.used else "  unused", "muted")],
        [(f"  {resource.type.category}", "muted")],
    ]


def _cell(
    resources: list[Resource],
    stage: int,
    faults: Mapping[tuple[int, int | None], str],
    selected: int | None,
    needs: list[int],
    width: int,
) -> list[Row]:
    """Draw one stage's resources at a place. `needs` has the widths that line up their parts."""
    rows = []
    for resource in resources[:_MOST_IN_A_CELL]:
        mark: Fragment = ("› " if resource.id == selected else "  ", "accent")
        role = faults.get((stage, resource.id), "name" if resource.used else "muted")
        name, type, category = whole = _parts(resource, role)
        if sum(needs) + 2 <= width:
            name, type, category = map(fit, whole, needs)
        line = [mark, *name, *type, *category]
        parts = (
            [line] if width_of(line) <= width else [[mark, *name], [("  ", ""), *type, *category]]
        )
        pick = Pick(PickKind.RESOURCE, resource.id, stage)
        rows += [Row(wrapped, pick) for part in parts for wrapped in wrap(part, width, 4)]
    if len(resources) > _MOST_IN_A_CELL:
        rows.append(Row([(f"  ⋯ {len(resources) - _MOST_IN_A_CELL} more", "muted")]))
    return rows or [Row([("  ·", "muted")])]
