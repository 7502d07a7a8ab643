"""Lays out the parts of the Heap pane that are the same at every step: columns, axes and rulers."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import islice

from ....compiler.dataflow.lookups import Lookup
from ....compiler.dataflow.node import Node
from ....compiler.graph.lookup_groups import LookupGroup, TypedView, lookup_groups
from ....compiler.trace import Trace
from ..lookup_rows import group_summary, lookup_cells
from ..rows import Fragment, Pick, PickKind, fit, widest, width_of, window, wrap

_MEASURED = 300
"""Only this many rows are measured to find the widths of the columns."""
_GAP = 2
_LEAST_VIA = 12


class LookupTable:
    """An index of a trace's lookups, which also caches their rows."""

    def __init__(self, trace: Trace):
        self._trace = trace
        views = [typed for group in lookup_groups(trace) for typed in group.views]
        self.positions = {
            lookup.handle: (typed, at)
            for typed in views
            for at, fold in enumerate(typed.folds)
            for lookup in fold
        }
        """For each handle, its type and the position of its row there."""
        self.group_positions: dict[int | None, int] = {
            typed.resource.id: at
            for at, group in enumerate(lookup_groups(trace))
            for typed in group.views
        }
        """For each resource, the position of its group."""
        code = trace.code
        self.rewritten_at = {
            handle: versions[0][0]
            for handle in self.positions
            if code and handle.statement is not None and code.is_heap_call(handle.statement)
            if (versions := code.history.versions.get(handle.statement))
        }
        """For each heap call that a pass rewrites, the step at which it does so."""
        self.counters = {
            resource.owner: resource
            for resource in trace.resources.values()
            if resource.owner is not None
        }
        folds = islice((fold for typed in views for fold in typed.folds), _MEASURED)
        cells = [lookup_cells(trace, fold) for fold in folds]
        self._widths = [widest(text for text, _ in column) for column in zip(*cells, strict=True)]
        self._lines: dict[tuple[Lookup, int], list[list[Fragment]]] = {}
        self.summary = cache(group_summary)
        self.constants = cache(self._constants)
        self.axis = cache(self._axis)

    @staticmethod
    def _constants(typed: TypedView) -> dict[int, Node]:
        """Return a handle for each constant index at which a type is taken."""
        handles = (fold[0].handle for fold in reversed(typed.folds))
        return {handle.number: handle for handle in handles if handle.number is not None}

    def _axis(self, group: LookupGroup) -> list[int]:
        return sorted({index for typed in group.views for index in self.constants(typed)})

    def lines(self, fold: Sequence[Lookup], width: int) -> list[list[Fragment]]:
        """Return the lines of one row. An index too long for its column gets a line of its own."""
        if (fold[0], width) not in self._lines:
            index, *details, calls = lookup_cells(self._trace, fold)
            columns = zip(details, self._widths[1:], strict=False)
            rest = [
                fragment
                for cell, wide in columns
                if wide
                for fragment in fit([cell], max(wide, width_of([cell])) + _GAP)
            ]
            column = max(min(self._widths[0] + _GAP, width - width_of(rest)), 0)
            is_inline = width_of([index]) + _GAP <= column
            line = [*fit([index] if is_inline else [], column), *rest]
            if (room := width - width_of(line)) >= _LEAST_VIA:
                line += fit([calls], room)
            lines = [line] if width_of(line) <= width else wrap(line, width, 2)
            self._lines[fold[0], width] = lines if is_inline else [*wrap([index], width, 2), *lines]
        return self._lines[fold[0], width]


lookup_table = lru_cache(maxsize=16)(LookupTable)


def ticks_for(axis: Sequence[int], wanted: int | None, room: int) -> list[str]:
    """Return the columns of an axis: every index if all fit, else the used ones near `wanted`."""
    if not axis:
        return []
    top = max(axis[-1], 3)
    if (top + 1) * (len(str(top)) + 2) <= room:
        return [f"{index:>{len(str(top)) + 1}} " for index in range(top + 1)]
    centre = axis.index(wanted) if wanted is not None and wanted in axis else 0
    shown = window(len(axis), centre, max(room // (len(str(top)) + 3) - 1, 1))
    ticks, last = [], -1
    for index in axis[shown.start : shown.stop]:
        ticks += [f" {index} "] if index == last + 1 else ["⋯", f" {index} "]
        last = index
    return [*ticks, "⋯"] if shown.stop < len(axis) else ticks


def ruler(
    title: list[Fragment],
    ticks: Sequence[str],
    handles: Mapping[int, Node],
    sign_of: Callable[[Node], Fragment],
) -> tuple[list[Fragment], list[tuple[range, Pick]]]:
    """Return a type's ruler over its heap's axis, and the columns that pick each handle on it."""
    fragments, cells = [*title, ("├", "border")], []
    column = width_of(fragments)
    for tick in ticks:
        start, column = column, column + len(tick)
        if tick == "⋯":
            fragments.append(("┄", "border"))
            continue
        handle = handles.get(int(tick))
        sign = sign_of(handle) if handle else ("┼", "border")
        fragments += [("─" * (len(tick) - 2), "border"), sign, ("─", "border")]
        if handle:
            cells.append((range(start, column), Pick(PickKind.STATEMENT, handle.id)))
    return [*fragments, ("▸", "border")], cells
