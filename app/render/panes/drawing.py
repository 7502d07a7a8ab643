"""Draws one def-use graph as text: the lanes, then each value's name and what it does."""

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ....compiler.dataflow.node import HANDLES, Node
from ....compiler.graph.picture import AddedNode, Picture
from ..rows import Fragment, Fragments, plain, widest, width_of, wrap
from .graph_slice import GraphSlice, Label
from .lanes import NODE, Cells, draw_lanes, through, touches

_LONGEST_NAME = 24
_FEW = 5
"""Up to this many nodes, an edge between two neighbours gets a line of its own."""


class Marks(NamedTuple):
    changes: dict[Node, Fragment]
    """The sign of each node that the step adds, erases or rewrites."""
    lit: Collection[Node] = ()
    """The nodes on the path of the step or the selection."""
    subjects: Collection[Node] = ()
    """The nodes that the step is about."""


class Drawing:
    """Draws a graph with a row for each node of `order`.

    Two drawings that stand side by side share one order. The row of a node that only the other
    graph has shows just the lanes that pass it.
    """

    def __init__(
        self, cut: GraphSlice, graph: Picture, order: Sequence[Node], marks: Marks, lanes: int
    ):
        self._cut, self._graph, self.marks = cut, graph, marks
        self.order = order
        self._lanes = _lanes(graph, tuple(order), lanes)
        self._margin = max(map(len, self._lanes), default=0)
        self._rows = {node: row for row, node in enumerate(order)}
        self._labels = {node: self._label(node) for node in order if node in graph}
        named = (widest([label.name]) for label in self._labels.values() if width_of(label.doing))
        self._names = max((width for width in named if width <= _LONGEST_NAME), default=0)
        self._texts = {node: self._text(node, self._names) for node in self._labels}
        self._widest = max(map(width_of, self._texts.values()), default=0)

    @property
    def needed_width(self) -> int:
        """The width below which a row would have to wrap."""
        remarks = [
            width_of(self._texts[node]) + 2 + len(label.remark)
            for node, label in self._labels.items()
            if label.remark_matters
        ]
        return 2 + self._margin + max([self._widest, *remarks])

    def _label(self, node: Node) -> Label:
        """Return a node's label, with a remark on any edge that leads upward and so has no lane."""
        label = self._cut.label(self._graph, node)
        later = [
            value
            for value in self._graph.pred[node]
            if self._rows.get(value, -1) >= self._rows[node]
        ]
        if not later:
            return label
        remark = "↺ loops back" if later[0].function == node.function else "↺ from below"
        return label._replace(remark=f"{label.remark}  {remark}".lstrip())

    def _text(self, node: Node, column: int) -> list[Fragment]:
        name, doing, *_ = self._labels[node]
        gap = " " * (max(column - widest([name]), 0) + 2) if name else ""
        return [
            (name, self._mark(node)[1] or "name"),
            *([(gap, ""), *doing] if plain(doing) else []),
        ]

    @cached_property
    def _widest_unaligned(self) -> int:
        return max((width_of(self._text(node, 0)) for node in self._labels), default=0)

    def _mark(self, node: Node) -> Fragment:
        changes, lit, subjects = self.marks
        if node in changes:
            return changes[node]
        if node in subjects:
            return "›", "accent"
        is_handle = (node.beside if isinstance(node, AddedNode) else node).op in HANDLES
        return ("*", "path") if node in lit else (" ", "heap" if is_handle else "")

    def needs_link(self, row: int) -> bool:
        return len(self.order) <= _FEW and touches(self._lanes[row - 1], self._lanes[row])

    def link(self, row: int) -> list[Fragment]:
        """Return the lanes between a row and the row above it."""
        cells = through(self._lanes[row - 1], self._lanes[row]) if row else []
        return [("  ", ""), *self._shaded(cells, "", self._margin)]

    def heading(self, row: int, function: str) -> list[Fragment]:
        name, stage = self._cut.heading(function)
        lanes = self.link(row)
        return [*(lanes if plain(lanes).strip() else []), (name, "title"), (f"  {stage}", "muted")]

    def node(self, row: int, width: int, was: Fragments = ()) -> list[list[Fragment]]:
        """Return the lines of one node. `was` is what the node did a step ago.

        Where room is short the names give up their column, then the lanes theirs, and only then
        is a row wrapped. It is never cut.
        """
        node, lanes, margin = self.order[row], self._lanes[row], self._margin
        if node not in self._labels:
            return [[("  ", ""), *self._shaded(lanes, "", margin)]]
        label, text, (mark, role) = self._labels[node], self._texts[node], self._mark(node)
        is_aligned = 2 + margin + self._widest <= width
        if not is_aligned:
            text = self._text(node, 0)
            if 2 + margin + self._widest_unaligned > width:
                margin = len("".join(glyph for glyph, _ in lanes).rstrip()) + 1
        room = max(width - 2 - margin, 12)
        indent = self._names + 2 if label.name and is_aligned else 2
        spare = room - width_of(text) - 2 - len(label.remark)
        if label.remark and (spare >= 0 or label.remark_matters):
            column = min(self._widest, room - 26) if is_aligned else 0
            align = max(min(column - width_of(text), spare), 0)
            text = [*text, (" " * (align + 2), ""), (label.remark, "comment")]
        first, *rest = wrap(text, room, indent)
        if was and was != label.doing:
            indent = max(min(indent - 4, room - 4 - width_of(was)), 2)
            old = [(" " * indent, ""), ("was ", "muted"), (plain(was), "removed")]
            rest += wrap(old, room, indent)
        below = [("  ", ""), *self._shaded(self._onward(row), "", margin)] if rest else []
        first_line = [(f"{mark} ", role), *self._shaded(lanes, role, margin), *first]
        return [first_line, *([*below, *line] for line in rest)]

    def _onward(self, row: int) -> Cells:
        """Return the lanes that go on from a row into the next."""
        return through(self._lanes[row], self._lanes[row + 1] if row + 1 < len(self.order) else [])

    def _shaded(self, cells: Cells, node_role: str, margin: int) -> list[Fragment]:
        """Give each cell of the lanes its role, and pad the lanes to `margin` cells."""
        lit = self.marks.lit
        shades = (
            (glyph, node_role if glyph == NODE else "path" if owner in lit else "lane")
            for glyph, owner in [*cells[:margin], *[(" ", None)] * (margin - len(cells))]
        )
        return [
            ("".join(glyph for glyph, _ in run), role)
            for role, run in groupby(shades, itemgetter(1))
        ]

    def function_starts(self) -> dict[int, str]:
        """Return the function that starts at each row. A global goes with the node that uses it."""
        starts: dict[str, int] = {}
        current = ""
        for row, node in reversed(list(enumerate(self.order))):
            if current := node.function or current:
                starts[current] = row
        return {row: function for function, row in starts.items()}


@lru_cache(maxsize=64)
def _lanes(graph: Picture, order: tuple[Node, ...], most: int) -> list[Cells]:
    return draw_lanes(order, lambda node: graph.successors(node) if node in graph else None, most)
