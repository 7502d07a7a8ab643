"""Draws the Sets pane: the descriptor sets or register spaces, before and after the step."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, groupby
from operator import attrgetter

from ....compiler.model.place import Register
from ....compiler.model.resource import Resource
from ....compiler.trace import Trace
from ..frame import columns
from ..rows import (
    Content,
    Fragment,
    Pick,
    PickKind,
    Row,
    fit,
    folds,
    paragraph,
    width_of,
    window,
    wrap,
)
from ..view import MARKS, View
from .occupancy import Occupant, Waiter, briefly, occupancy
from .registers import bar

_MOST_RESOURCES = 32
_MOST_WAITING = 8
_NARROWEST_TYPE = 24


def sets(view: View, width: int, stages: Sequence[tuple[Trace, Mapping[int, str]]] = ()) -> Content:
    """Draw the pane that shows which resource is on which binding or register.

    `stages` has each stage with its severities, since a captured pipeline is drawn whole.
    """
    if (application := view.trace.program.application) and application.calls:
        from .bound_sets import StageMarks, bound_sets

        marks = [StageMarks(*stage) for stage in stages or [(view.trace, view.severities)]]
        return bound_sets(view, application.calls, marks, width)
    title = view.trace.program.target.layout_title
    if not view.trace.program.declarations and not view.trace.program.push_constants:
        return Content(title, paragraph("This module has no resources.", width, "muted"))
    table = _SetsTable(view, width)
    rows = [*table.slots(), *table.waiting(), *table.heap_views(), *table.absent()]
    rows += table.push_constants()
    return Content(title, rows, table.heading())


def _folds(shown: range, length: int, id_at: Callable[[int], int]) -> tuple[list[Row], list[Row]]:
    return folds(shown, length, "resource", lambda index: Pick(PickKind.RESOURCE, id_at(index)))


class _SetsTable:
    """Draws the rows of the Sets pane.

    The columns are the number, a name for each step shown, the type, and remarks.
    """

    def __init__(self, view: View, width: int):
        self._view = view
        self._index = index = occupancy(view.trace)
        self._width = width
        self._target = view.trace.program.target
        self._number_width = index.widths.number + (4 if self._target.has_ranges else 3)
        name = min(index.widths.name + 5, width - self._number_width)
        spare = width - self._number_width - 2 * name - index.widths.type - index.widths.category
        if spare >= 24:
            name += 4
        brief = min(index.widths.brief_name + 5, name)
        self._columns = {view.shown_step: name}
        """Maps each step that is shown to the width of its column of names."""
        room = width - self._number_width - name - index.widths.type
        if room >= brief and view.step and not view.before:
            roomy = room > name + index.widths.category
            self._columns = {view.previous: name if roomy else brief} | self._columns
        self._steps = list(self._columns)
        self._type_start = self._number_width + sum(self._columns.values())
        self._type_fits_beside = width - self._type_start >= min(index.widths.type, _NARROWEST_TYPE)
        """If this is False, each type goes on a row below its name."""

    def heading(self) -> list[Fragment]:
        view = self._view
        titles = ["before", "after"][-len(self._steps) :] if view.step else ["name"]
        titles = ["before"] if view.before else titles
        starts = accumulate(self._columns.values(), initial=self._number_width + 4)
        type = [(self._type_start, "type")] if self._type_fits_beside else []
        return columns(*zip(starts, titles, strict=False), *type)

    def _names(self, step: int, fragments: Sequence[Fragment]) -> list[Fragment]:
        """Fit a name into a step's column, and abbreviate it if that column is narrow."""
        width = self._columns[step]
        if width < max(self._columns.values()) or width < self._index.widths.name + 4:
            fragments = [(briefly(text), role) for text, role in fragments]
        return fit(fragments, width)

    def _same_names(self, fragments: Sequence[Fragment]) -> list[Fragment]:
        return [fragment for step in self._steps for fragment in self._names(step, fragments)]

    def slots(self) -> list[Row]:
        """Draw the resources that have a place. Of many, draw those near the one in focus."""
        view, last = self._view, self._steps[-1]
        everyone, focus = self._index.occupants, view.resource_in_focus
        present = self._index.present(view.previous, last)
        focused = () if focus is None else self._index.positions.get(focus, ())
        centre = next(
            (
                bisect_left(present, position)
                for position in focused
                if everyone[position].since <= last
            ),
            0,
        )
        shown = window(len(present), centre, _MOST_RESOURCES)
        above, below = _folds(shown, len(present), lambda index: everyone[present[index]].resource)
        rows: list[Row] = []
        for set, members in groupby(
            (everyone[present[index]] for index in shown), lambda occupant: occupant.place.set
        ):
            occupants = list(members)
            rows.append(Row([(self._target.set_heading.format(set), "title")]))
            free = occupants[0].place.binding if above and len(rows) == 1 else 0
            for _, run in groupby(occupants, lambda occupant: occupant.place.number_space):
                rows += self._run(list(run), free)
        return [*above, *rows, *below]

    def _run(self, occupants: list[Occupant], free: int) -> list[Row]:
        """Draw a Vulkan set, or a class of registers in one space, from the number `free` on."""
        as_bar = self._target.has_ranges
        rows = bar(occupants, self._steps[-1], self._width) if as_bar else []
        for binding, members in groupby(occupants, lambda occupant: occupant.place.binding):
            if not as_bar and binding > free:
                gap = str(free) if binding == free + 1 else f"{free}-{binding - 1}"
                cells = self._same_names([("    free", "muted")])
                rows.append(Row([(f"{gap:>{self._number_width - 2}}  ", "muted"), *cells]))
            slot = list(members)
            rows += [row for occupant in slot for row in self._occupant(occupant, slot)]
            free = binding + 1
        return rows

    def _occupant(self, occupant: Occupant, slot: Sequence[Occupant]) -> list[Row]:
        view = self._view
        resource = view.trace.layouts.resource(
            occupant.resource, min(self._steps[-1], occupant.until - 1)
        )
        assert resource and (resource.binding is not None or occupant.heap)
        severity = "" if occupant.heap else view.severities.get(resource.id, "")
        if isinstance(occupant.place, Register):
            number = occupant.place.registers
        elif register := self._index.registers.get(resource.id):
            number = f"{register} → {occupant.place.binding}"
        else:
            number = str(occupant.place.binding) if occupant is slot[0] else ""
        lead = [
            (MARKS.get(severity, " "), severity),
            (f"{number:>{self._number_width - 3}}  ", "place"),
        ]
        cells = [
            fragment
            for step in self._steps
            for fragment in self._cell(occupant, slot, resource, step, severity)
        ]
        if occupant.heap:
            tint = "added-line" if occupant.since == view.step else ""
            fragments = [*lead, *cells, ("reserved" if self._type_fits_beside else "", "muted")]
            whole = range(self._width), Pick(PickKind.RESOURCE, resource.id)
            return [Row(fragments, None, tint, anchor=bool(tint) and view.following, cells=[whole])]
        tints = {occupant.until: "removed-line", occupant.since: "added-line"}
        tint = tints.get(view.step, "") if view.step and not view.before else ""
        return self._rows(resource, [*lead, *cells], tint)

    def _cell(
        self,
        occupant: Occupant,
        slot: Sequence[Occupant],
        resource: Resource,
        step: int,
        severity: str,
    ) -> list[Fragment]:
        """Draw an occupant's name in one step's column, with its bracket and its mark."""
        view, after = self._view, step == self._view.step and not self._view.before
        there = [other for other in slot if other.since <= step < other.until]
        if occupant not in there:
            if after and occupant.until == step:
                return self._names(step, [(f"  - {resource.label}", "removed")])
            is_free = not there and occupant is slot[0]
            return self._names(step, [("    free" if is_free else "", "muted")])
        joint = " " if len(there) == 1 else {there[0]: "┬", there[-1]: "└"}.get(occupant, "├")
        reserved = view.trace.layouts.placed_at.get(resource.id, 0)
        mark, role = " ", "heap" if occupant.heap or resource.heap else "name"
        if after and step and step == occupant.since:
            mark, role = "+", "added"
        elif (
            after
            and view.current
            and not occupant.heap
            and resource.id in view.current.resources[:_MOST_RESOURCES]
            and occupant.since < step
        ):
            mark, role = ("✓", "added") if reserved == step else ("›", "accent")
        elif reserved > step and not occupant.heap:
            mark, role = "○", "muted"
        name = f"{mark} {occupant.heap or resource.label}"
        return self._names(step, [(f"{joint} ", severity or "alias"), (name, role)])

    def _rows(self, resource: Resource, lead: list[Fragment], tint: str = "") -> list[Row]:
        """Finish a resource's row: after `lead` come its type, its category and any remarks."""
        start = self._type_start if self._type_fits_beside else self._number_width + 4
        view, room = self._view, self._width - start
        fragments: list[Fragment] = [(resource.hlsl_type, "type")]
        if resource.is_counter:
            owner = view.resource(resource.owner) if resource.owner is not None else None
            where = owner.where if owner and owner.place else None
            name = owner.label if owner else resource.counter_of or ""
            fragments = [
                ("↳ counter of ", "counter"),
                (where, "place") if where else (name, "counter"),
            ]
        column = self._index.widths.type + (2 if room > self._index.widths.type + 24 else 1)
        if room >= column + self._index.widths.category and width_of(fragments) < column:
            fragments = [*fit(fragments, column), (resource.type.category, "muted")]
        counters = self._index.counters
        counter = view.resource(counters[resource.id]) if resource.id in counters else None
        remarks: list[Fragment] = [] if resource.used else [("  unused", "muted")]
        if counter and counter.binding is not None:
            remarks.append((f"  ⇢ {counter.place}", "counter"))
        fragments += remarks if width_of([*fragments, *remarks]) <= room else []
        selected = resource.id == view.selection.resource
        anchor = resource.id == view.resource_in_focus
        lines = wrap(fragments, max(room, 12))
        first = [*lead, *lines.pop(0)] if self._type_fits_beside else lead
        lines = [first, *([(" " * start, ""), *line] for line in lines)]
        return [
            Row(line, Pick(PickKind.RESOURCE, resource.id), tint, selected, anchor)
            for line in lines
        ]

    def heap_views(self) -> list[Row]:
        """List the types that are taken from each heap. The Heap pane has their lookups."""
        view, everyone = self._view, self._index.heap_views
        in_focus = (at for at, typed in enumerate(everyone) if typed.id == view.resource_in_focus)
        shown = window(len(everyone), next(in_focus, 0), _MOST_RESOURCES)
        rows, below = folds(
            shown, len(everyone), "type", lambda at: Pick(PickKind.RESOURCE, everyone[at].id)
        )
        for heap, members in groupby(everyone[shown.start : shown.stop], attrgetter("heap")):
            rows.append(Row([(heap, "title"), (f"  needs no {self._target.slot_noun}", "muted")]))
            for typed in filter(None, (view.resource(member.id) for member in members)):
                remark = typed.type.category + ("" if typed.used else "  unused")
                line = [("    ", ""), (typed.hlsl_type, "heap"), (f"  {remark}", "muted")]
                pick = Pick(PickKind.RESOURCE, typed.id)
                is_selected = typed.id == view.selection.resource
                rows += (
                    Row(piece, pick, "", is_selected, typed.id == view.resource_in_focus)
                    for piece in wrap(line, self._width, 6)
                )
        return rows + below

    def push_constants(self) -> list[Row]:
        blocks = self._view.trace.program.push_constants[:_MOST_RESOURCES]
        rows = [Row([("Push constants", "title")])] if blocks else []
        for block in blocks:
            fragments: list[Fragment] = [(block.label, "name"), (f"  {block.extent}", "type")]
            fragments += [] if block.used else [("  unused", "muted")]
            indent = self._number_width + 4
            lines = wrap(fragments, max(self._width - indent, 12))
            rows += (Row([(" " * indent, ""), *line]) for line in lines)
        return rows

    def waiting(self) -> list[Row]:
        """Draw the resources that have no place yet, in the order in which they will get one."""
        view, waiters = self._view, self._index.waiters
        waiters = waiters[bisect_left(waiters, Waiter(self._steps[0] + 1, -1)) :]
        ids = [] if view.following else [waiter.resource for waiter in waiters]
        centre = next((index for index, id in enumerate(ids) if id == view.selection.resource), 0)
        shown = window(len(waiters), centre, _MOST_WAITING)
        above, below = _folds(shown, len(waiters), lambda index: waiters[index].resource)
        title = f"Waiting for a {self._target.slot_noun}"
        rows = [Row([(title, "title")]), *above] if waiters else []
        for until, id in waiters[shown.start : shown.stop]:
            resource = view.trace.layouts.resource(id, self._steps[0])
            assert resource, "it waits until it is placed or dropped"
            lead: list[Fragment] = [(f"{self._claim(id):>{self._number_width - 2}}  ", "muted")]
            where = f" {self._target.spell_set(resource.set)}" if resource.set else ""
            name = [(f"  ? {resource.label}", "warning"), (where, "muted")]
            for step in self._steps:
                lead += self._names(step, name if step < until else [])
            served = until <= view.step and not view.before
            rows += [
                row._replace(anchor=row.anchor and not served) for row in self._rows(resource, lead)
            ]
        return rows + below

    def _claim(self, id: int) -> str:
        """Return what decides a waiting resource's turn: its order ID, its register, or "heap"."""
        program = self._view.trace.program
        order = program.declarations[id].order
        if order is None:
            return "heap"
        if program.compiler and program.compiler.numbers_from_annotations:
            return self._index.registers.get(id, "")
        return f"ID {order}"

    def absent(self) -> list[Row]:
        """Draw the resources that are deleted as unused before the numbering."""
        view, ids = self._view, self._index.absent
        centre = ids.index(view.selection.resource) if view.selection.resource in ids else 0
        shown = window(len(ids), centre, _MOST_WAITING)
        above, below = _folds(shown, len(ids), ids.__getitem__)
        title = f"Unused, so without a {self._target.slot_noun}"
        rows = [Row([(title, "title")]), *above] if ids else []
        for resource in map(view.trace.resources.__getitem__, ids[shown.start : shown.stop]):
            cells = self._same_names([(f"    {resource.label}", "muted")])
            rows += self._rows(resource, [(" " * self._number_width, ""), *cells])
        return rows + below
