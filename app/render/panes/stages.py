"""Draws the Stages pane: one table with a column for each stage and one for the application."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, zip_longest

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

_MOST = 48
_NARROWEST = 22
_LEAST_MARGIN = 11
_SHORT_TITLE = len("▶ vertex shader")
Slot = tuple[Place, list[list[Resource]]]


@lru_cache(maxsize=4)
def _slots(pipeline: Pipeline) -> list[Slot]:
    """Return each place in order, with the resources that each stage has there."""
    traces = pipeline.traces
    slots: dict[Place, list[list[Resource]]] = defaultdict(lambda: [[] for _ in traces])
    slots.update((place, [[] for _ in traces]) for place in idle_places(pipeline.applications))
    everything = [
        (stage, resource)
        for stage, trace in enumerate(traces)
        for resource in trace.resources.values()
    ]
    for stage, resource in sorted(everything, key=lambda pair: place_order(pair[1])):
        if resource.place:
            slots[resource.place.start][stage].append(resource)
    return sorted(slots.items(), key=lambda slot: slot[0].rank)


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
    rows, heading = _table(pipeline, findings, unbound, current, selected, width)
    if not pipeline.applications:
        return Content("Stages", rows, heading)
    pick = None if selected is None else Pick(PickKind.RESOURCE, selected, current or 0)
    bars = signature_rows(pipeline, unbound, pick, width)
    if any(row.anchor for row in bars):
        rows = [row._replace(anchor=False) for row in rows]
    return Content("Stages", [*rows, *push_constant_rows(pipeline, width), *bars], heading)


def _table(
    pipeline: Pipeline,
    findings: Sequence[Finding],
    unbound: Faults,
    current: int | None,
    selected: int | None,
    width: int,
) -> tuple[list[Row], list[Fragment]]:
    stage, traces, applications = current or 0, pipeline.traces, pipeline.applications
    slots = _slots(pipeline)
    faults = {
        (location.stage, location.resource): finding.severity
        for finding in reversed(findings)
        if finding.has_two_sides
        for location in finding.locations
    }
    centre = next(
        (
            index
            for index, (_, sides) in enumerate(slots)
            if any(resource.id == selected for resource in sides[stage])
        ),
        0,
    )
    shown = window(len(slots), centre, _MOST)
    margin = max([_LEAST_MARGIN, *(len(str(slots[index][0])) + 4 for index in shown)])
    needs = [
        _needs([resource for index in shown for resource in slots[index][1][column]])
        for column in range(len(traces))
    ]
    bound = {
        place: bound_lines(
            applications,
            place,
            any(
                (column, resource.id) in unbound
                for column, side in enumerate(sides)
                for resource in side
            ),
        )
        for place, sides in (slots[shown.start : shown.stop] if applications else ())
    }
    wishes = [sum(need) for need in needs]
    unbroken = [max([*need, _SHORT_TITLE]) + 3 for need in needs]
    if applications:
        offered = [line for lines in bound.values() for line in lines]
        wishes.append(max(map(width_of, offered), default=0))
        unbroken.append(max(widest(text for line in offered for text, _ in line), _SHORT_TITLE) + 4)
    widths = _widths([max(wish + 4, _NARROWEST) for wish in wishes], unbroken, width - margin)
    starts = list(accumulate(widths, initial=margin))
    above, below = folds(shown, len(slots), "binding", lambda index: _pick(slots[index], stage))
    rows = [*above]
    for place, sides in slots[shown.start : shown.stop]:
        severities = {
            faults.get((column, resource.id), "")
            for column, side in enumerate(sides)
            for resource in side
        }
        severity = next((name for name in MARKS if name in severities), "")
        cells = [
            _cell(
                side,
                column,
                faults,
                selected if column == stage else None,
                needs[column],
                widths[column] - 1,
            )
            for column, side in enumerate(sides)
        ]
        if applications:
            lines = (
                part for line in bound[place] for part in wrap([("  ", ""), *line], widths[-1], 4)
            )
            cells.append(list(map(Row, lines)))
        chosen = any(resource.id == selected for resource in sides[stage])
        for number, line in enumerate(zip_longest(*cells, fillvalue=Row())):
            lead: list[Fragment] = (
                []
                if number
                else [(MARKS.get(severity, " ") + " ", severity), (str(place), "place")]
            )
            fragments = fit(lead, margin)
            for cell, room in zip(line, widths, strict=True):
                fragments += fit(cell.fragments, room)
            picks = [
                (range(*starts[column : column + 2]), pick)
                for column, cell in enumerate(line)
                if (pick := cell.pick or cells[column][-1].pick)
            ]
            pick = line[stage].pick or _pick((place, sides), stage)
            is_chosen = chosen and pick == Pick(PickKind.RESOURCE, selected or 0, stage)
            rows.append(Row(fragments, pick, "", is_chosen, chosen, picks))
    titles = zip(starts, _titles(pipeline, current, widths), strict=False)
    return [*rows, *below], columns(*((start + 2, title) for start, title in titles))


def _titles(pipeline: Pipeline, current: int | None, widths: Sequence[int]) -> Iterator[str]:
    for column, whole in enumerate(pipeline.titles):
        title, room = (
            ("▶ " if column == current else "") + whole.removeprefix("the "),
            widths[column] - 3,
        )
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
    rows = []
    for resource in resources[:8]:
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
    if len(resources) > 8:
        rows.append(Row([(f"  ⋯ {len(resources) - 8} more", "muted")]))
    return rows or [Row([("  ·", "muted")])]


def _pick(slot: Slot, stage: int) -> Pick | None:
    """Pick a resource at a slot, preferably of `stage`. Return None if no stage has one there."""
    sides = slot[1]
    column = next((column for column in (stage, *range(len(sides))) if sides[column]), None)
    return None if column is None else Pick(PickKind.RESOURCE, sides[column][0].id, column)
