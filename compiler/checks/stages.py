"""Modules of one pipeline that disagree. Each was numbered alone, yet they share one layout."""

from collections.abc import Iterator
from dataclasses import replace

from ..bindings.resources import HEAP_TITLES
from ..prose import listed
from ..whatif import Bind
from .finding import Finding, Remedy
from .remedies import Remedies, combined, is_movable
from .scope import SHOWN, Party, Scope, by_slot, categories, labels
from .sharing import COMBINABLE, mutable_descriptor


def check_stages(scope: Scope, remedies: Remedies) -> Iterator[Finding]:
    found = list(_disagreements(scope, remedies)) if len(scope.traces) > 1 else []
    changes = [change for finding in found for change in finding.remedy.changes]
    moving = {(module, change.resource) for module, change in changes if isinstance(change, Bind)}
    return (replace(f, remedy=remedies.steadied(f.remedy, moving)) for f in found)


def _disagreements(scope: Scope, remedies: Remedies) -> Iterator[Finding]:
    parties = [party for module in range(len(scope.traces)) for party in scope.live(module)]
    gaps = {module: _missing_ids(scope, module) for module in range(len(scope.traces))}
    named: dict[tuple[str, str], list[Party]] = {}
    for party in parties:
        if name := party.resource.heap or party.resource.name:
            named.setdefault((scope.traces[party.module].target, name), []).append(party)
    for slot in by_slot(parties):
        if len(sides := _by_module(slot)) > 1:
            yield from _shared_slot(scope, remedies, slot, sides, gaps)
    for (_, name), same in named.items():
        places = [{_start(party) for party in side} for side in _by_module(same)]
        if any(other != places[0] for other in places):
            yield _mismatch(scope, remedies, name, same, gaps)


def _start(party: Party) -> tuple[object, ...]:
    return party.resource.register_class, party.resource.set, party.resource.binding


def _by_module(parties: list[Party]) -> list[list[Party]]:
    sides: dict[int, list[Party]] = {}
    for party in parties:
        sides.setdefault(party.module, []).append(party)
    return list(sides.values())


def _missing_ids(scope: Scope, module: int) -> str:
    orders = sorted({h.order for h in scope.traces[module].handles if h.order is not None})
    if not orders or orders[-1] < len(orders):
        return ""
    return (
        f"In {scope.titles[module]} the order IDs are {listed(map(str, orders))}: what had the "
        "others is unused there and was optimized away, so later resources moved down."
    )


def _causes(scope: Scope, parties: list[Party], gaps: dict[int, str]) -> list[str]:
    shifted = {
        p.module: gaps[p.module]
        for p in parties
        if p.resource.origin == "implicit" and is_movable(p)
    }
    return [*scope.histories(parties), *filter(None, shifted.values())]


def _shared_slot(
    scope: Scope,
    remedies: Remedies,
    parties: list[Party],
    sides: list[list[Party]],
    gaps: dict[int, str],
) -> Iterator[Finding]:
    # The party that chose no number of its own comes first: its step is the cause.
    parties = sorted(parties, key=lambda party: party.resource.origin == "explicit")
    place, types = parties[0].resource.place, [set(categories(side)) for side in sides]
    locations = [scope.locate(party) for party in parties]
    heaps = {party.resource.heap for party in parties}
    if len(heaps) == 1 and None not in heaps:
        if all(len(own) == 1 for own in types) and len(categories(parties)) > 1:
            yield mutable_descriptor(parties, locations)
        return
    paired = COMBINABLE.issuperset(categories(parties)) and any(
        len(own) > 1 or "COMBINED_IMAGE_SAMPLER" in own for own in types
    )
    names = [{p.resource.heap or p.resource.name for p in side} - {None} for side in sides]
    if not paired and any(own != types[0] for own in types):
        code = "stage-collision"
        told = [f"{listed(categories(side))} in {scope.titles[side[0].module]}" for side in sides]
        effect = "A pipeline has one layout, and no binding of it can suit both."
    elif not paired and any(own and other and not own & other for own in names for other in names):
        code = "stage-alias"
        told = [f"{listed(labels(side))} in {scope.titles[side[0].module]}" for side in sides]
        effect = (
            "The types match, so nothing objects: with one layout, both read the same resource."
        )
    else:
        return
    fix = remedies.separate(parties)
    if not fix.text:
        fix = Remedy(
            f"give {parties[0].resource.label} one type in all stages, or two"
            " names and two bindings"
        )
    causes = [*_causes(scope, parties, gaps), effect]
    yield Finding(code, f"{place} is {listed(told)}", labels(parties), locations, causes, fix)


def _mismatch(
    scope: Scope, remedies: Remedies, name: str, parties: list[Party], gaps: dict[int, str]
) -> Finding:
    sides = [side[0] for side in _by_module(parties)]
    told = listed(f"{party.resource.place} in {scope.titles[party.module]}" for party in sides)
    sides.sort(key=lambda party: -(party.resource.binding or 0))
    causes = _causes(scope, sides, gaps)
    if name not in HEAP_TITLES:
        fix = remedies.relocate(sides[0])
    elif pushers := _pushers(scope, sides):
        causes += [
            f"In {scope.titles[p.module]}, {p.resource.label} at {p.resource.place} pushes it up."
            for p in pushers[:SHOWN]
        ]
        fix = combined([remedies.relocate(party) for party in pushers])
    else:
        fix = Remedy(f"bind the {HEAP_TITLES[name]} to one place in all stages")
    summary = f"{f'the {HEAP_TITLES[name]}' if name in HEAP_TITLES else name} is {told}"
    names = list(dict.fromkeys([name, *labels(parties)]))
    return Finding("stage-mismatch", summary, names, [scope.locate(p) for p in sides], causes, fix)


def _pushers(scope: Scope, sides: list[Party]) -> list[Party]:
    """What lies between the lowest place of a heap and its place in each other module."""
    lowest = sides[-1].resource.binding or 0
    return [
        Party(module, resource)
        for module, heap in sides
        if heap.origin == "heap"
        for resource in scope.traces[module].resources.values()
        if resource.set == 0
        and not resource.heap
        and lowest <= (resource.binding or 0) < (heap.binding or 0)
    ]
