"""One table of sets for a pipeline, with a column for each stage."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest

from ....compiler.checks.finding import Finding
from ....compiler.model.resource import Resource, place_order
from ....compiler.pipeline import Pipeline
from ....compiler.trace import Trace
from ..frame import columns
from ..rows import Content, Pick, PickKind, Row, Span, fit, folds, width_of, window, wrap
from ..view import MARKS

_MOST = 48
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
    stage: int,
    selected: int | None,
    width: int,
) -> Content:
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
    column = max((width - margin) // len(traces), 8)
    above, below = folds(shown, len(slots), "binding", lambda at: _pick(slots[at], stage))
    rows = [*above]
    for place, sides in slots[shown.start : shown.stop]:
        own = {faults.get((at, r.id), "") for at, side in enumerate(sides) for r in side}
        severity = next((name for name in MARKS if name in own), "")
        cells = [_cell(side, at, faults, column - 2) for at, side in enumerate(sides)]
        chosen = any(resource.id == selected for resource in sides[stage])
        for number, line in enumerate(zip_longest(*cells, fillvalue=[])):
            lead: list[Span] = (
                [] if number else [(MARKS.get(severity, " ") + " ", severity), (place, "place")]
            )
            spans = [*fit(lead, margin), *(span for cell in line for span in fit(cell, column))]
            rows.append(Row(spans, _pick((place, sides), stage), "", chosen, chosen))
    rows += below
    titles = [
        f"{'▶ ' if at == stage else ''}{title.removeprefix('the ')}"[: column - 3]
        for at, title in enumerate(Pipeline(traces).titles)
    ]
    return Content(
        "Stages", rows, columns(*((margin + at * column, title) for at, title in enumerate(titles)))
    )


def _cell(
    resources: list[Resource], stage: int, faults: Mapping[tuple[int, int | None], str], width: int
) -> list[list[Span]]:
    lines = []
    for r in resources[:8]:
        name = (r.label, faults.get((stage, r.id), "name" if r.used else "muted"))
        type: list[Span] = [(r.hlsl_type, "type"), ("" if r.used else "  unused", "muted")]
        category: list[Span] = [(r.type.category, "muted")]
        whole = [name, ("  ", ""), *type, ("  ", ""), *category]
        parts = [whole] if width_of(whole) <= width else [[name, ("  ", ""), *category], type]
        lines += [line for part in parts for line in wrap(part, width)]
    if len(resources) > 8:
        lines.append([(f"⋯ {len(resources) - 8} more", "muted")])
    return lines or [[("·", "muted")]]


def _pick(slot: Slot, stage: int) -> Pick:
    sides = slot[1]
    at = stage if sides[stage] else next(at for at, side in enumerate(sides) if side)
    return Pick(PickKind.RESOURCE, sides[at][0].id, at)
