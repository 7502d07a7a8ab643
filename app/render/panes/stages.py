"""One table of sets for a pipeline, with a column for each stage."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, zip_longest

from ....compiler.checks.finding import Finding
from ....compiler.model.resource import Resource, place_order
from ....compiler.pipeline import Pipeline
from ....compiler.trace import Trace
from ..frame import columns
from ..rows import Content, Pick, PickKind, Row, Span, fit, folds, shares, width_of, window, wrap
from ..view import MARKS

_MOST = 48
_NARROWEST = 22
Slot = tuple[str, list[list[Resource]]]


@lru_cache(maxsize=4)
def _slots(traces: tuple[Trace, ...]) -> list[Slot]:
    """Each place, with what each stage has there."""
    slots: dict[str, list[list[Resource]]] = {}
    everything = [
        (stage, r) for stage, trace in enumerate(traces) for r in trace.resources.values()
    ]
    for stage, resource in sorted(everything, key=lambda pair: place_order(pair[1])):
        if resource.place:
            place = str(resource.place.start)
            slots.setdefault(place, [[] for _ in traces])[stage].append(resource)
    return list(slots.items())


def stages(
    traces: Sequence[Trace],
    findings: Sequence[Finding],
    current: int | None,
    selected: int | None,
    width: int,
) -> Content:
    """`current` is the stage that the other panes step through, if there are any."""
    stage = current or 0
    slots = _slots(tuple(traces))
    faults = {
        (location.stage, location.resource): finding.severity
        for finding in reversed(findings)
        if finding.is_between_stages
        for location in finding.locations
    }
    centre = next(
        (at for at, (_, sides) in enumerate(slots) if any(r.id == selected for r in sides[stage])),
        0,
    )
    shown = window(len(slots), centre, _MOST)
    margin = max((len(slots[at][0]) for at in shown), default=0) + 4
    margin = max(margin, 11)
    needs = [_needs([r for at in shown for r in slots[at][1][own]]) for own in range(len(traces))]
    widths = _widths([max(sum(own) + 4, _NARROWEST) for own in needs], width - margin)
    starts = list(accumulate(widths, initial=margin))
    above, below = folds(shown, len(slots), "binding", lambda at: _pick(slots[at], stage))
    rows = [*above]
    for place, sides in slots[shown.start : shown.stop]:
        own = {faults.get((at, r.id), "") for at, side in enumerate(sides) for r in side}
        severity = next((name for name in MARKS if name in own), "")
        cells = [
            _cell(side, at, faults, selected if at == stage else None, needs[at], widths[at] - 1)
            for at, side in enumerate(sides)
        ]
        chosen = any(resource.id == selected for resource in sides[stage])
        for number, line in enumerate(zip_longest(*cells, fillvalue=Row())):
            lead: list[Span] = (
                [] if number else [(MARKS.get(severity, " ") + " ", severity), (place, "place")]
            )
            spans = fit(lead, margin)
            for cell, room in zip(line, widths, strict=True):
                spans += fit(cell.spans, room)
            picks = [
                (range(*starts[at : at + 2]), pick)
                for at, cell in enumerate(line)
                if (pick := cell.pick or cells[at][-1].pick)
            ]
            pick = line[stage].pick or _pick((place, sides), stage)
            is_chosen = chosen and pick == Pick(PickKind.RESOURCE, selected or 0, stage)
            rows.append(Row(spans, pick, "", is_chosen, chosen, picks))
    rows += below
    titles = [
        f"{'▶ ' if at == current else ''}{title.removeprefix('the ')}"[: widths[at] - 3]
        for at, title in enumerate(Pipeline(traces).titles)
    ]
    heading = columns(*((start + 2, title) for start, title in zip(starts, titles, strict=False)))
    return Content("Stages", rows, heading)


def _needs(resources: Sequence[Resource]) -> list[int]:
    """The widths that line up a stage's names, types and descriptor types."""
    parts = [_parts(resource, "") for resource in resources]
    return [max(map(width_of, column)) for column in zip(*parts, strict=True)]


def _widths(needs: list[int], room: int) -> list[int]:
    spare = max(room - sum(needs), 0) // len(needs)
    return [max(width + spare, 8) for width in shares(needs, room)]


def _parts(resource: Resource, role: str) -> list[list[Span]]:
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
    for r in resources[:8]:
        mark: Span = ("› " if r.id == selected else "  ", "accent")
        role = faults.get((stage, r.id), "name" if r.used else "muted")
        name, type, category = whole = _parts(r, role)
        if sum(needs) + 2 <= width:
            name, type, category = map(fit, whole, needs)
        line = [mark, *name, *type, *category]
        parts = (
            [line] if width_of(line) <= width else [[mark, *name], [("  ", ""), *type, *category]]
        )
        pick = Pick(PickKind.RESOURCE, r.id, stage)
        rows += [Row(own, pick) for part in parts for own in wrap(part, width, 4)]
    if len(resources) > 8:
        rows.append(Row([(f"  ⋯ {len(resources) - 8} more", "muted")]))
    return rows or [Row([("  ·", "muted")])]


def _pick(slot: Slot, stage: int) -> Pick:
    sides = slot[1]
    at = stage if sides[stage] else next(at for at, side in enumerate(sides) if side)
    return Pick(PickKind.RESOURCE, sides[at][0].id, at)
