"""The modules that are checked together, and how a finding points into them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ..bindings.resources import Resource
from ..bindings.shader import Entry
from ..explain import how_numbered
from ..ir.tokens import blank_comments
from ..prose import listed
from ..trace import Trace
from .finding import Location

SHOWN = 12
"""How many parties, accesses or causes a finding spells out."""


class Party(NamedTuple):
    module: int
    resource: Resource


class Scope:
    def __init__(self, traces: Sequence[Trace]):
        self.traces = traces
        self._live: dict[tuple[int, Entry | None], list[Party]] = {}

    @cached_property
    def titles(self) -> list[str]:
        """`the pixel shader` where stages tell the modules apart, else the file's name."""
        stages = [trace.entries[0].stage for trace in self.traces]
        if len(set(stages)) == len(stages) and "library" not in stages:
            return [f"the {stage} shader" for stage in stages]
        names = [os.path.basename(trace.file) for trace in self.traces]
        return names if len(set(names)) == len(names) else [trace.file for trace in self.traces]

    def entries(self, target: str | None = None) -> Iterator[tuple[int, Trace, Entry]]:
        for module, trace in enumerate(self.traces):
            if target in (None, trace.target):
                yield from ((module, trace, entry) for entry in trace.entries)

    def live(self, module: int, entry: Entry | None = None) -> list[Party]:
        """The resources with a place that an entry point, or any of them, uses."""
        if (module, entry) not in self._live:
            trace = self.traces[module]
            ids = {id for own in ([entry] if entry else trace.entries) for id in own.resources}
            resources = map(trace.resources.__getitem__, sorted(ids))
            self._live[module, entry] = [
                Party(module, r) for r in resources if r.binding is not None
            ]
        return self._live[module, entry]

    def party(self, module: int, handle: int) -> Party:
        trace = self.traces[module]
        return Party(module, trace.resources[trace.shader.group_of[handle].id])

    def locate(self, party: Party, label: str = "", statement: int | None = None) -> Location:
        trace, resource = self.traces[party.module], party.resource
        place = "" if resource.binding is None else f" at {resource.place}"
        label = label or f"{resource.label}: {resource.hlsl_type}, {resource.type.category}{place}"
        if trace.source.reflection:
            return Location(trace.file, 0, label, "", party.module, resource.id)
        statement = resource.id if statement is None else statement
        declared = trace.locator.declaration(resource.id) if trace.source.compiled else None
        if declared and declared.file:
            return Location(
                declared.file,
                declared.line,
                label,
                declared.text,
                party.module,
                resource.id,
                statement,
            )
        line = trace.locator.line(
            statement
            if trace.locator.has_line(statement) or statement in trace.shader.handles
            else resource.id
        )
        source = trace.locator.lines[line - 1].rstrip("\r")
        own = trace.shader.module.statements[statement] if statement >= 0 else ""
        if own.count("\n") > 1 and own.startswith(source):
            source = " ".join(blank_comments(own).split())
        return Location(trace.file, line, label, source, party.module, resource.id, statement)

    def mention(self, party: Party, statements: Iterable[tuple[int, str]]) -> list[Location]:
        """Labelled instructions that concern a party, where the user's file has them."""
        locator = self.traces[party.module].locator
        return [self.locate(party, label, id) for id, label in statements if locator.has_line(id)][
            :SHOWN
        ]

    def histories(self, parties: Sequence[Party]) -> list[str]:
        """How each party got its number."""
        several = len({party.module for party in parties}) > 1
        places = {(party.resource.origin, party.resource.place) for party in parties}
        if (
            len(labels(parties)) > 1
            and not several
            and places == {("explicit", parties[0].resource.place)}
        ):
            return [f"{listed(labels(parties))} each ask for {parties[0].resource.place}."]
        told = (
            how_numbered(self.traces[module], resource, self.titles[module] if several else "")
            for module, resource in parties[:SHOWN]
        )
        return list(dict.fromkeys(told))


def labels(parties: Iterable[Party]) -> list[str]:
    return list(dict.fromkeys(party.resource.label for party in parties))


def categories(parties: Iterable[Party]) -> list[str]:
    return list(dict.fromkeys(party.resource.type.category for party in parties))


def by_slot(parties: Iterable[Party]) -> list[list[Party]]:
    """The parties that start on each binding or register."""
    slots: dict[tuple[object, ...], list[Party]] = {}
    for party in parties:
        resource = party.resource
        slots.setdefault((resource.register_class, resource.set, resource.binding), []).append(
            party
        )
    return list(slots.values())
