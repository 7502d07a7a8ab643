"""One table of sets for a pipeline, with a column for each module."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

from ...compiler.bindings.resources import Resource, spell_place
from ...compiler.checks.finding import Finding
from ...compiler.checks.scope import Scope
from ...compiler.trace import Trace, place_order
from .frame import columns
from .rows import Content, Pick, Row, Span, fit, folds, width_of, window, wrap
from .view import MARKS

_MOST = 48
Slot = tuple[str, list[list[Resource]]]


@lru_cache(maxsize=4)
def _slots(traces: tuple[Trace, ...]) -> list[Slot]:
    """Each place, with what each module has there."""
    slots: dict[str, list[list[Resource]]] = {}
    everything = [
        (module, r) for module, trace in enumerate(traces) for r in trace.resources.values()
    ]
    for module, resource in sorted(everything, key=lambda pair: place_order(pair[1])):
        if resource.set is not None and resource.binding is not None:
            place = spell_place(resource.set, resource.binding, resource.register_class)
            slots.setdefault(place, [[] for _ in traces])[module].append(resource)
    return list(slots.items())


def pipeline(
    traces: Sequence[Trace],
    findings: Sequence[Finding],
    module: int,
    selected: int | None,
    width: int,
) -> Content:
    slots = _slots(tuple(traces))
    faults = {
        (location.module, location.resource): finding.severity
        for finding in reversed(findings)
        if finding.code.startswith("stage-")
        for location in finding.locations
    }
    centre = next(
        (at for at, (_, sides) in enumerate(slots) if any(r.id == selected for r in sides[module])),
        0,
    )
    shown = window(len(slots), centre, _MOST)
    margin = max((len(slots[at][0]) for at in shown), default=0) + 4
    margin = max(margin, 11)
    column = max((width - margin) // len(traces), 8)
    above, below = folds(shown, len(slots), "binding", lambda at: _pick(slots[at], module))
    rows = [*above]
    for place, sides in slots[shown.start : shown.stop]:
        own = {faults.get((at, r.id), "") for at, side in enumerate(sides) for r in side}
        severity = next((name for name in MARKS if name in own), "")
        cells = [_cell(side, at, faults, column - 2) for at, side in enumerate(sides)]
        chosen = any(resource.id == selected for resource in sides[module])
        for number, line in enumerate(zip_longest(*cells, fillvalue=[])):
            lead: list[Span] = (
                [] if number else [(MARKS.get(severity, " ") + " ", severity), (place, "place")]
            )
            spans = [*fit(lead, margin), *(span for cell in line for span in fit(cell, column))]
            rows.append(Row(spans, _pick((place, sides), module), "", chosen, chosen))
    rows += below
    titles = [
        f"{'▶ ' * (at == module)}{title.removeprefix('the ')}"[: column - 3]
        for at, title in enumerate(Scope(traces).titles)
    ]
    return Content(
        "Stages", rows, columns(*((margin + at * column, title) for at, title in enumerate(titles)))
    )


def _cell(
    resources: list[Resource], module: int, faults: dict[tuple[int, int | None], str], width: int
) -> list[list[Span]]:
    lines = []
    for r in resources[:8]:
        name = (r.label, faults.get((module, r.id), "name" if r.used else "muted"))
        type: list[Span] = [(r.hlsl_type, "type"), ("" if r.used else "  unused", "muted")]
        category: list[Span] = [(r.type.category, "muted")]
        whole = [name, ("  ", ""), *type, ("  ", ""), *category]
        parts = [whole] if width_of(whole) <= width else [[name, ("  ", ""), *category], type]
        lines += [line for part in parts for line in wrap(part, width)]
    return lines + [[(f"⋯ {len(resources) - 8} more", "muted")]] * (len(resources) > 8) or [
        [("·", "muted")]
    ]


def _pick(slot: Slot, module: int) -> Pick:
    sides = slot[1]
    at = module if sides[module] else next(at for at, side in enumerate(sides) if side)
    return Pick("resource", sides[at][0].id, at)
